"""Plays a fight to its end on the suggestions, with no narration, validation or journal."""

from bisect import bisect
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

from tracker.dice.distribution import ways
from tracker.dice.throws import Dice, Throw
from tracker.fight.questions import Choice, Question, topic_of
from tracker.fight.running import run
from tracker.fight.state import Fight
from tracker.fight.values import MAX_UNATTENDED_ROUNDS
from tracker.rules.course import next_step
from tracker.rules.protocol import Ruleset

Answerer = Callable[[Question], Any]


@cache
def _table(dice: Dice) -> tuple[list[float], list[Throw]]:
    """Each total, and where it ends on the way from 0 to 1."""
    totals, all_ways = ways(dice), dice.sides**dice.number
    ends = [count / all_ways for count in accumulate(totals.values())]
    return ends, [Throw(total) for total in totals]


def on_suggestions(random: Callable[[], float]) -> Answerer:
    def answer(question: Question) -> Any:
        if isinstance(question, Choice):
            return question.suggestion
        ends, throws = _table(question.dice)
        return throws[bisect(ends, random())]

    return answer


def play_out(fight: Fight, ruleset: Ruleset, answer: Answerer) -> None:
    if fight.held:
        answer = _after_held(fight, answer)
    last_round = max(1, fight.round) + MAX_UNATTENDED_ROUNDS
    while not fight.decided and fight.round < last_round:
        step: Any = next_step(fight, ruleset)
        if step.__class__ is not list:
            if step is None:
                return
            step = run(step, answer)
        for event in step:
            event.apply(fight)


def _after_held(fight: Fight, answer: Answerer) -> Answerer:
    """Dice that have fallen already stay as they fell."""

    def held_first(question: Question) -> Any:
        if fight.held and (topic := topic_of(question, 0, fight.round)) in fight.held:
            return fight.held.pop(topic)
        return answer(question)

    return held_first
