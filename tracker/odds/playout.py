"""Plays a fight to its end on the suggestions, with no log, validation or journal."""

from bisect import bisect
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from random import Random

from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.dice.results import DiceResult, roll_dice
from tracker.engine.events import Event
from tracker.engine.rules.questions import Answer, Asking, Choice, Question, RollRequest, run_rule
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.stepping.next_step import next_step
from tracker.engine.triggers.queue import NO_TRIGGERS
from tracker.errors import Refusal

_MAX_STEPS_EACH = 200  # For a combatant in a round. Twenty attacks take 60.

Answerer = Callable[[Question], Answer | None]

# The totals of some dice, and for each the chance of it or less. One random number picks a total.
_Table = tuple[list[DiceResult], list[float]]


@cache
def _table_for(dice: str) -> _Table | None:
    try:
        counts = count_totals(dice)
    except TooManyOutcomes:
        return None
    all_ways = sum(counts.values())
    results = [DiceResult(total) for total in counts]
    return results, [ways / all_ways for ways in accumulate(counts.values())]


def on_suggestions(random: Random) -> Answerer:
    """Returns an answerer that takes every suggestion and rolls every die."""
    next_random = random.random

    def answer(question: Question) -> Answer:
        if not isinstance(question, RollRequest):
            return question.suggestion
        if table := _table_for(question.dice):
            results, cumulative = table
            return results[bisect(cumulative, next_random())]
        return roll_dice(question.dice, lambda sides: random.randint(1, sides))

    return answer


def until_the_first_roll(question: Question) -> str | None:
    return question.suggestion if isinstance(question, Choice) else None


def play_out(
    fight: Fight,
    ruleset: Ruleset,
    answer: Answerer,
    last_round: int,
    with_aftermath: bool = False,
    max_steps: int | None = None,
    after_step: Callable[[], None] | None = None,
) -> int:
    """Plays to the end, or to a question that gets no answer, and returns the steps completed.

    The step of such a question may be left half done.
    """
    if fight.pending_answers:
        answer = _with_pending_answers(fight, answer)
    most_steps = max(1, last_round - fight.round + 2) * (len(fight.order) + 1) * _MAX_STEPS_EACH
    triggers = ruleset.turns.triggers
    done: list[Event] = []

    def apply(events: "list[Event]") -> None:
        for event in events:
            event.apply(fight)
        if fight.trigger_cache is not NO_TRIGGERS or fight.stale_triggers:
            done.extend(events)

    count = 0

    # As one long rule, since ending each step with an exception would cost 3% of the time.
    def play() -> "Asking[None]":
        nonlocal count
        for count in range(most_steps if max_steps is None else max_steps):  # noqa: B007
            if fight.round > last_round or (fight.decided and not with_aftermath):
                return
            if (step := next_step(fight, ruleset)) is None:
                return
            events = step if isinstance(step, list) else (yield from step)
            for event in events:
                event.apply(fight)
            if fight.trigger_cache is not NO_TRIGGERS or fight.stale_triggers:
                for event in triggers.notice(fight, done + events):
                    event.apply(fight)
                done.clear()
            if after_step:
                after_step()
        if max_steps is None:
            raise Refusal(f"On the suggestions, round {fight.round} never ends.")
        count = max_steps

    run_rule(play(), answer, apply)
    return count


def _with_pending_answers(fight: Fight, answer: Answerer) -> Answerer:
    """Returns an answerer that first uses each stored answer once, so fallen dice stand."""

    def pending_first(question: Question) -> Answer | None:
        for key in fight.pending_answers:
            if key._replace(repeat=0) == question.key(fight.depth, fight.round):
                return fight.pending_answers.pop(key)
        return answer(question)

    return pending_first
