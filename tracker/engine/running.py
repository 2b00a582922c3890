"""The loop that runs a rule. Who answers its questions is the caller's business."""

from collections.abc import Callable
from typing import Any

from tracker.engine.questions import Asking, Question, Result


def run(rule: Asking[Result], answer: Callable[[Question], Any]) -> Result | Question:
    """The rule's result, or the first question to which `answer` gave None."""
    try:
        question = next(rule)
        while (reply := answer(question)) is not None:
            question = rule.send(reply)
    except StopIteration as finished:
        result: Result = finished.value
        return result
    return question
