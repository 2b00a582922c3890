"""`amend N VALUE`: changes a past roll."""

from tracker.commands.argument import OneWord, Scope, Text
from tracker.commands.replay import Replay
from tracker.commands.spec import CommandSpec, Outcome
from tracker.dice.results import DiceResult, read_typed_dice
from tracker.dice.rolling import ExpressionResult
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.rolls import RollResult
from tracker.engine.rules.questions import RollRequest
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE, read_number
from tracker.saves.past_rolls import PastRoll, past_rolls
from tracker.session.session import Session
from tracker.text import pluralize
from tracker.views.changes import changes_between
from tracker.views.log.rolls import faces_text

MAX_ROLLS_BACK = 200
_MAX_ROLLS_PLAYED_AGAIN = 2_000  # One `auto` may hold very many.
_MAX_INPUTS_PLAYED_AGAIN = 1_000


class _RollsBack(OneWord[int]):
    label = "N"

    def read(self, text: str, scope: Scope) -> int:
        return read_number("How many rolls back", text, 1, MAX_ROLLS_BACK)


def amendable_rolls(rolls: list[PastRoll]) -> list[PastRoll]:
    """The last comes first."""
    return [each for each in reversed(rolls) if not each.is_dropped][:MAX_ROLLS_BACK]


def roll_text(session: Session, past: PastRoll) -> str:
    """Such as `Ann's test [4][5]`."""
    if isinstance(past.shown, ExpressionResult):
        return str(past.shown)
    result = _result_of(session, past)
    roller = "the GM" if result.who is None else session.fight.combatants[result.who].name
    return f"{roller}'s {result.purpose} {faces_text(result)}"


def _result_of(session: Session, past: PastRoll) -> RollResult:
    assert past.key and isinstance(past.shown, DiceResult)
    for _, question, answer in () if past.result else session.answered:
        if isinstance(question, RollRequest) and answer is past.shown:
            return question.result(past.shown)
    key = past.key
    return past.result or RollResult(
        key.who, key.purpose, key.dice, past.shown, (), past.shown.total
    )


def _replay(session: Session, rolls_back: int, value: str) -> tuple[Replay, str]:
    """With what is changed, in words."""
    rolls = past_rolls(session.history)
    amendable = amendable_rolls(rolls)
    if rolls_back > len(amendable):
        raise Refusal(f"The fight has {pluralize(len(amendable), 'roll')} so far.")
    past = amendable[rolls_back - 1]
    too_many_rolls = sum(each.step >= past.step for each in rolls) > _MAX_ROLLS_PLAYED_AGAIN
    if too_many_rolls or len(session.history.steps) - past.step > _MAX_INPUTS_PLAYED_AGAIN:
        raise Refusal(
            "Too much would have to be played again. Use undo, or set the result by hand."
        )

    new: DiceResult | ExpressionResult
    if isinstance(past.shown, ExpressionResult):
        total = read_number("Its total", value.removeprefix("="), -MAX_LIFE, MAX_LIFE)
        new, new_text = (
            ExpressionResult(f"{past.shown.breakdown} → amended", total, past.shown.label),
            str(total),
        )
    else:
        old = _result_of(session, past)
        types = session.ruleset.damage_types if old.purpose == "damage" else ()
        new = read_typed_dice(value, old.dice, old.own_bonus, damage_types=types)
        new_text = faces_text(old._replace(shown=new))
    return Replay(session, rolls, past, new), f"{roll_text(session, past)} → {new_text}"


def _consequences(session: Session, replay: Replay) -> str:
    changes = changes_between(session.fight, replay.fight, session.ruleset)
    text = f"{'; '.join(changes)}." if changes else "Nobody's state changes."
    return f"{_stop_text(replay)} {text}".strip()


def _stop_text(replay: Replay) -> str:
    if not replay.why_stopped:
        return ""
    left = pluralize(replay.inputs_left, "later input")
    return f"Play stops, with {left} not played again: {replay.why_stopped.rstrip('.')}."


def _amend(session: Session, rolls_back: int, value: str) -> Outcome:
    replay, change = _replay(session, rolls_back, value)
    consequences = _consequences(session, replay)
    replay.close(Noted(f"Amended: {change}. {_stop_text(replay)}".strip(), by_gm=False))
    session.amend(f"amend {rolls_back} {value}", replay.replaces, replay.steps)
    return Outcome(f"Amended. {consequences}")


def _describe(session: Session, rolls_back: int, value: str) -> str:
    replay, change = _replay(session, rolls_back, value)
    return f"{change}. {_consequences(session, replay)}"


amend: CommandSpec[[int, str]] = CommandSpec(
    "amend",
    "Change the Nth roll back, and play on from it again",
    (_RollsBack(), Text("VALUE")),
    _amend,
    is_step=False,
    describe=_describe,
)
