"""Remembers what a rule asks and returns, since the forecast and the odds run it very often."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVarTuple, cast

from tracker.dice.results import DiceResult
from tracker.engine.rules.questions import Answer, Asking, Question, ResultT

Arguments = TypeVarTuple("Arguments")

_MAX_TREES = 128  # For each rule. The tree of two rolls of 2d6 grows to about 150 kB.


@dataclass(slots=True)
class _Node:
    """The point to which some answers have led a rule: a question, or else its result."""

    answers: tuple[Answer, ...]
    question: Question | None = None
    result: object = None
    following: dict[Answer, "_Node"] = field(default_factory=dict)


def remembered(start: Callable[[], Asking[ResultT]]) -> Callable[[], Asking[ResultT]]:
    """Keeps a tree of the answers to a rule that yields no events, and reads nothing that changes.

    Its questions and results are shared between callers, so none may change them.
    """
    first: _Node | None = None

    def run() -> "Asking[object]":
        nonlocal first
        node = first = first or _advance(start(), ())
        while node.question is not None:
            answer = yield node.question
            if (following := node.following.get(answer)) is None:
                return (yield from _resume_uncached(start(), node, answer))
            node = following
        return node.result

    return cast("Callable[[], Asking[ResultT]]", run)


def cached_rule(
    rule: Callable[[*Arguments], Asking[ResultT]],
) -> Callable[[*Arguments], Callable[[], Asking[ResultT]]]:
    """Remembers a rule for each set of its hashable arguments. `cached(*arguments)()` runs it."""

    @lru_cache(maxsize=_MAX_TREES)
    def with_arguments(*arguments: *Arguments) -> Callable[[], Asking[ResultT]]:
        return remembered(lambda: rule(*arguments))

    return cast(Callable[[*Arguments], Callable[[], Asking[ResultT]]], with_arguments)


def _resume_uncached(rule: Asking[object], node: _Node, answer: Answer) -> Asking[object]:
    """Runs the rule itself, from a node at which this answer is new."""
    next(rule)
    for earlier in node.answers:
        rule.send(earlier)
    while True:
        following = _advance(rule, (*node.answers, answer))
        if _is_bare_total(answer):
            node.following[answer] = following
        node = following
        if node.question is None:
            return node.result
        answer = yield node.question


def _advance(rule: Asking[object], answers: tuple[Answer, ...]) -> _Node:
    """Gives the rule the last of the answers, or starts it."""
    try:
        question = rule.send(answers[-1]) if answers else next(rule)
        return _Node(answers, cast(Question, question))
    except StopIteration as finished:
        return _Node(answers, result=finished.value)


def _is_bare_total(answer: Answer) -> bool:
    """Says whether an answer may be cached. A real roll may not: `amend` knows it by identity."""
    return isinstance(answer, DiceResult) and not (answer.faces or answer.typed)
