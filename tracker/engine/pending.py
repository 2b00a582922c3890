"""What the state holds while a step waits for the table."""

from typing import Literal, NamedTuple


class RuleCommand(NamedTuple):
    """An order to the ruleset, such as `fall Ann 8`, with its names turned into ids."""

    name: str
    who: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


class QuestionKey(NamedTuple):
    """Identifies a question when its rule is run again, so that its stored answer is found."""

    depth: int  # How many commands are pending.
    round: int
    who: tuple[int, ...]
    purpose: str
    dice: str | None
    repeat: int = 0  # How many questions just like it the step has asked before.


class Autopilot(NamedTuple):
    """`round`, `group` or `auto` is taking the suggestions."""

    goal: Literal["round", "auto"]
    until_round: int
    group: tuple[int, ...] = ()  # If given, it runs only during their turns.
