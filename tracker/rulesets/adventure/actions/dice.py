"""The book's opposed roll and its tie die."""

from tracker.engine.actions.mechanics import AttributeRoll
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.questions import Asking, Phrase, RollRequest


def opposed_roll(request: RollRequest, difficulty: Modifiers) -> Asking[AttributeRoll]:
    """Rolls an attribute against the GM's 2d6 + difficulty. A tie succeeds on an even die."""
    mine = yield from request.ask()
    theirs = yield from resistance_roll(request, difficulty).ask()
    if mine.total != theirs.total:
        return AttributeRoll((mine, theirs), mine.total > theirs.total)
    tie = yield from tie_die(request.involved, request.wording, request.is_check).ask()
    return AttributeRoll((mine, theirs, tie), tie.total % 2 == 0)


def resistance_roll(against: RollRequest, modifiers: Modifiers) -> RollRequest:
    involved, wording = against.involved, against.wording
    return RollRequest(
        None, "resistance", "2d6", modifiers, involved, wording, is_check=against.is_check
    )


def tie_die(involved: tuple[int, ...], wording: Phrase, is_check: bool = False) -> RollRequest:
    return RollRequest(
        None, "tie", "1d6", about=involved, wording=wording, label="tie die", is_check=is_check
    )
