"""Remembers what a rule asks and returns, since the forecast and the odds run it very often."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import ParamSpec, cast

from tracker.dice.results import DiceResult
from tracker.engine.rules.questions import Answer, Asking, Question, ResultT

Arguments = ParamSpec("Arguments")

_MAX_TREES = 128  # For each rule. The tree of two rolls of 2d6 grows to about 150 kB.


@dataclass(slots=True)
class _Node:
    """The point to which some answers have led a rule: a question, or else its result."""

    answers: tuple[Answer, ...]
    question: Question | None = None
    result: object = None
    following: dict[Answer, "_Node"] = field(default_factory=dict)


def cached_rule(rule: Callable[Arguments, Asking[ResultT]]) -> Callable[Arguments, Asking[ResultT]]:
    """Caches a rule that yields no events, and reads only its hashable, positional arguments.

    Each set of arguments has a tree of answers. Its questions and results are shared between
    callers, so none may change them.
    """
    start = cast(Callable[..., Asking[ResultT]], rule)

    @lru_cache(maxsize=_MAX_TREES)
    def first_node(*arguments: Hashable) -> _Node:
        return _advance(start(*arguments), ())

    @wraps(rule)
    def cached(*arguments: Hashable) -> Asking[object]:
        node = first_node(*arguments)
        while node.question is not None:
            answer = yield node.question
            if (following := node.following.get(answer)) is None:
                return (yield from _resume_uncached(start(*arguments), node, answer))
            node = following
        return node.result

    return cast(Callable[Arguments, Asking[ResultT]], cached)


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
