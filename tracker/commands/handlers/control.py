"""Undo and redo, and the commands that only the front end can carry out."""

from tracker.commands.spec import Outcome, session_command
from tracker.session.session import Session


@session_command("undo", "Take back one input and all that followed from it")
def undo(session: Session) -> Outcome:
    return Outcome(f"Undone: {session.undo().said or 'one step'}")


@session_command("redo", "Bring it back, with the same dice")
def redo(session: Session) -> Outcome:
    return Outcome(f"Redone: {session.redo().said or 'one step'}")


@session_command("status", "Show everyone in full")
def show_status(session: Session) -> Outcome:
    return Outcome(request="status")


@session_command("help", "Show the commands and the rule of this phase")
def show_help(session: Session) -> Outcome:
    return Outcome(request="help")


@session_command("quit", "Leave; the fight is saved")
def leave(session: Session) -> Outcome:
    return Outcome(request="quit")
