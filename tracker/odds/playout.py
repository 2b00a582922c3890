"""Plays a fight to its end on the suggestions, with no narration, validation or journal."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from tracker.dice.distribution import count_totals
from tracker.dice.results import Dice, DiceResult
from tracker.engine.questions import Choice, Question, key_of
from tracker.engine.ruleset import Ruleset
from tracker.engine.running import run
from tracker.engine.state import Fight
from tracker.engine.stepping import next_step

Answerer = Callable[[Question], Any]


class _Tables(dict[Dice, tuple[list[float], list[DiceResult]]]):
    """For any dice: where each total ends on the way from 0 to 1, and its throw."""

    def __missing__(self, dice: Dice) -> tuple[list[float], list[DiceResult]]:
        totals, all_ways = count_totals(dice), dice.sides**dice.number
        ends = [count / all_ways for count in accumulate(totals.values())]
        self[dice] = ends, [DiceResult(total) for total in totals]
        return self[dice]


_TABLES = _Tables()


def on_suggestions(random: Callable[[], float]) -> Answerer:
    def answer(question: Any) -> Any:
        if question.__class__ is Choice:
            return question.suggestion
        ends, throws = _TABLES[question.dice]
        return throws[bisect(ends, random())]

    return answer


def until_the_first_roll(question: Question) -> str | None:
    return question.suggestion if isinstance(question, Choice) else None


def play_out(fight: Fight, ruleset: Ruleset, answer: Answerer, last_round: int) -> None:
    """It stops sooner at a question that gets no answer."""
    if fight.pending_answers:
        answer = _with_pending_answers(fight, answer)
    while not fight.decided and fight.round <= last_round:
        step: Any = next_step(fight, ruleset)
        if step.__class__ is not list and (
            step is None or (step := run(step, answer)).__class__ is not list
        ):
            return
        for event in step:
            event.apply(fight)


def _with_pending_answers(fight: Fight, answer: Answerer) -> Answerer:
    """Dice that have fallen already stay as they fell."""

    def pending_first(question: Question) -> Any:
        if (
            fight.pending_answers
            and (topic := key_of(question, 0, fight.round)) in fight.pending_answers
        ):
            return fight.pending_answers.pop(topic)
        return answer(question)

    return pending_first
