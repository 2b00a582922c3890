"""`--plain`: commands from standard input, and the log as lines."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from tracker.cli.output import print_errors, print_lines
from tracker.commands import help
from tracker.commands.parser import MAX_LINE
from tracker.engine.events import Event
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.views.gm import status_lines
from tracker.views.lines import plain
from tracker.views.log import LogWriter
from tracker.views.odds import odds_for_question
from tracker.views.prompt import pending_roll_lines, prompt_for


def play_plain(session: Session) -> int:
    try:
        refused = _converse(session)
    finally:
        print_lines([session.close()])
    return int(bool(session.journal.problem) or (refused and not sys.stdin.isatty()))


def _converse(session: Session) -> bool:
    print_errors(*session.notices)
    print_lines(status_lines(session.fight, session.ruleset))
    _tell(session, [])
    refused = False
    for count, line in enumerate(_lines(), start=1):
        try:
            events, notice, request = session.enter(line)
        except Refusal as refusal:
            print_errors(refusal if sys.stdin.isatty() else f"Line {count}: {refusal}")
            refused = True
            continue
        if request == "quit":
            break
        print_lines([notice] if notice else [])
        print_lines(status_lines(session.fight, session.ruleset) if request == "status" else [])
        print_lines(_help(session) if request == "help" else [])
        _tell(session, events)
    return refused


def _lines() -> Iterator[str]:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - Gives input() its editing and history.
        with suppress(EOFError):
            while True:
                yield input("> ")
        return
    while line := sys.stdin.readline(MAX_LINE + 2):
        yield line.rstrip("\r\n")
        while line and not line.endswith("\n"):
            line = sys.stdin.readline(MAX_LINE)


def _tell(session: Session, events: list[Event]) -> None:
    log_writer = LogWriter(session.fight, session.ruleset)
    print_lines(map(plain, log_writer.lines(events)))
    print_lines(f"  so far: {plain(line)}" for line in pending_roll_lines(session, log_writer))
    about, space, typed, options = prompt_for(session)
    if ahead := odds_for_question(session):
        about += f": {ahead(None)}"
    offers = [f"Enter: {space}"] * bool(space) + [f"or type {typed}"] * bool(typed)
    offers += [f"{letter}: {option}" for letter, option in (options or {}).items()]
    print_lines([f"? {about}. {' · '.join(offers)}" if offers else about])
    sys.stdout.flush()
    print_errors(*session.library.warnings)
    session.library.warnings.clear()
    if problem := session.journal.problem:
        print_errors(f"NOT SAVED: {problem}. To save it elsewhere: save PATH")


def _help(session: Session) -> list[str]:
    rows = [f"  {usage:<40} {summary}" for usage, summary in help.command_rows(session)]
    rule = [help.phase_rule(session)] * bool(help.phase_rule(session))
    first = "An empty line takes the step that the prompt shows."
    return [first, help.ANSWERS, *rows, help.WHO, help.house_rules(session), *rule]
