"""The commands that concern the players: `post`, `admit` and `drop`."""

from tracker.commands.argument import Argument, OptionalText, Scope, continue_last_word
from tracker.commands.spec import Outcome, session_command
from tracker.errors import Refusal, unknown_word
from tracker.session.seats import Seats
from tracker.session.session import Session
from tracker.text import keyword
from tracker.views.markup import MARKUPS, PostKind

_WORDS = ["exchange", "round", *MARKUPS]


class _PostKindArgument(Argument[PostKind]):
    label = f"[round] [{'|'.join(MARKUPS)}]"
    min_words = 0

    def read(self, text: str, scope: Scope) -> PostKind:
        words = [keyword(word) for word in text.split()]
        for word in set(words) - set(_WORDS):
            raise unknown_word("word", word, _WORDS)
        markup = next((word for word in words if word in MARKUPS), "markdown")
        return PostKind("round" if "round" in words else "exchange", markup)

    def complete(self, text: str, scope: Scope) -> list[str]:
        return continue_last_word(text, _WORDS)


@session_command("post", "The last exchange or round, for a chat or a forum", _PostKindArgument())
def post(session: Session, kind: PostKind) -> Outcome:
    return Outcome(request="post", post=kind)


def _seats_of(session: Session) -> Seats:
    if session.seats is None:
        raise Refusal("The fight is not being shared.")
    return session.seats


@session_command("admit", "Let in the phone that asks to play a PC", OptionalText("[NAME]"))
def admit(session: Session, name: str) -> Outcome:
    seats = _seats_of(session)
    held = set(seats.admitted.values())
    admitted = seats.admit(name)
    phone = "by the new phone, and the first is put out" if admitted in held else "by phone"
    dice = ", and the players roll their own dice" if session.let_players_roll() else ""
    return Outcome(f"{admitted} now plays {phone}{dice}.")


@session_command("drop", "Take a PC away from its phone", OptionalText("[NAME]"))
def drop(session: Session, name: str) -> Outcome:
    seats = _seats_of(session)
    if seats.is_held(dropped := seats.drop(name)):
        return Outcome(f"The second phone of {dropped} is turned away, and the first plays on.")
    return Outcome(f"The phone of {dropped} is dropped.")
