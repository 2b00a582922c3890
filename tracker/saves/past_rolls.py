"""Every roll of a fight, in the order in which the dice fell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tracker.dice.results import DiceResult
from tracker.dice.rolling import ExpressionResult
from tracker.engine.events import Event, abilities, bookkeeping, combat, combatant, flow
from tracker.engine.events.exploring import FightLeft
from tracker.engine.pending import QuestionKey, RollKey
from tracker.engine.rolls import RollResult
from tracker.saves.history import History


@dataclass(slots=True)
class PastRoll:
    step: int  # The index of the step in which it fell.
    key: RollKey | None  # None if no rule asked for it, as with `roll`.
    shown: DiceResult | ExpressionResult  # The very object that the log shows.
    result: RollResult | None = None  # None while its step waits for more.
    is_dropped: bool = False


def rolls_in(event: Event) -> tuple[tuple[RollResult, ...], tuple[int | None, ...]]:
    """Its rolls, and whom it concerns."""
    match event:
        case combat.Tested(attack, rolls):
            return rolls, attack.both
        case combat.Checked(who, rolls=rolls):
            return rolls, who
        case combatant.LifeChanged(who, by=by, rolls=rolls, subtracted=subtracted):
            return rolls + subtracted, (who, by)
        case flow.InitiativeSet(who, rolls=rolls) | abilities.AmountRolled(who, rolls):
            return rolls, (who,)
    return (), ()


def past_rolls(history: History) -> list[PastRoll]:
    """From the first input on. Those of the opening cannot be played again."""
    found: list[PastRoll] = []
    held: dict[QuestionKey, PastRoll] = {}
    finishing: list[PastRoll] = []  # They were held, and their step's events come next.
    for step, round_number, event in _events_by_round(history):
        match event:
            case bookkeeping.AnswerStored(key, DiceResult() as shown):
                roller = key.who[0] or None
                roll_key = RollKey(key.round, roller, _ids(key.who), key.purpose, key.dice or "")
                held[key] = PastRoll(step, roll_key, shown)
                found.append(held[key])
            case bookkeeping.AnswerRemoved(key, used) if key in held:
                held[key].is_dropped = not used
                finishing += [held.pop(key)] if used else []
            case bookkeeping.DiceRolled(rolled):
                found.append(PastRoll(step, None, rolled))
        rolls, concerned = rolls_in(event)
        for roll in rolls:
            involved = _ids([*concerned, *[each.who for each in rolls]])
            roll_key = RollKey(round_number, roll.who, involved, roll.purpose, roll.dice)
            earlier = (each for each in finishing if each.key and roll_key.covers(each.key))
            if past := next(earlier, None):
                finishing.remove(past)
                past.shown, past.result = roll.shown, roll
            else:
                found.append(PastRoll(step, roll_key, roll.shown, roll))
    return [each for each in found if each.step]


def _ids(ids: Iterable[int | None]) -> tuple[int, ...]:
    return tuple(sorted({each for each in ids if each}))


def _events_by_round(history: History) -> Iterator[tuple[int, int, Event]]:
    round_number = 0
    for index, step in enumerate(history.steps):
        for event in step.events:
            if isinstance(event, flow.RoundBegan):
                round_number = event.round
            elif isinstance(event, FightLeft):
                round_number = 0
            yield index, round_number, event
