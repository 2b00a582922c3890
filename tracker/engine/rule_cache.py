"""Remembers what a rule asks and returns, since the forecast and the odds run it very often."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any, ParamSpec, cast

from tracker.dice.results import DiceResult
from tracker.engine.questions import Answer, Asking, Question, ResultT

Arguments = ParamSpec("Arguments")

_MAX_CALLS_KEPT = 128  # Of each rule. One with two rolls of 2d6 may grow to 150 kB.


@dataclass(slots=True)
class _Point:
    """Where some answers have led: to a question, or else to the result."""

    answers: tuple[Answer, ...]
    question: Question | None = None
    result: Any = None
    following: dict[Answer, "_Point"] = field(default_factory=dict)


def cached_rule(rule: Callable[Arguments, Asking[ResultT]]) -> Callable[Arguments, Asking[ResultT]]:
    """For a rule that reads only its arguments. Nobody may change its questions or its result."""
    start = cast(Callable[..., Asking[ResultT]], rule)

    @lru_cache(maxsize=_MAX_CALLS_KEPT)
    def first_point(*arguments: Any) -> _Point:
        return _advance(start(*arguments), ())

    @wraps(rule)
    def cached(*arguments: Any) -> Asking[Any]:
        point = first_point(*arguments)
        while point.question is not None:
            answer = yield point.question
            if (following := point.following.get(answer)) is None:
                return (yield from _run_on(start(*arguments), point, answer))
            point = following
        return point.result

    return cast(Callable[Arguments, Asking[ResultT]], cached)


def _run_on(rule: Asking[Any], point: _Point, answer: Answer) -> Asking[Any]:
    """From a point at which this answer is new."""
    next(rule)
    for earlier in point.answers:
        rule.send(earlier)
    while True:
        following = _advance(rule, (*point.answers, answer))
        if _is_bare_total(answer):
            point.following[answer] = following
        point = following
        if point.question is None:
            return point.result
        answer = yield point.question


def _advance(rule: Asking[Any], answers: tuple[Answer, ...]) -> _Point:
    """Gives the rule the last of the answers, or starts it."""
    try:
        return _Point(answers, rule.send(answers[-1]) if answers else next(rule))
    except StopIteration as finished:
        return _Point(answers, result=finished.value)


def _is_bare_total(answer: Answer) -> bool:
    """Real rolls are never shared, since `amend` tells equal ones apart by their identity."""
    return isinstance(answer, DiceResult) and not (answer.faces or answer.typed)
