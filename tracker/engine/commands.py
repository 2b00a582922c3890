"""How a ruleset declares a command. Parsing, completion, usage and help follow from this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple

from typing_extensions import TypeVar

from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Step
from tracker.engine.state import Fight

FightT_contra = TypeVar("FightT_contra", bound=Fight, default=Any, contravariant=True)


class Who(NamedTuple):
    """The combatants that a command names first."""

    how_many: Literal["one", "two", "any"] = "any"
    label: str = "WHO"
    optional: bool = False


ANYONE = Who()


class Detail(NamedTuple):
    """A number or a word that follows the names. Details may be typed in any order."""

    label: str  # For the usage line. An empty one leaves it out of there.
    words: tuple[str, ...] = ()
    number: bool = False
    square: bool = False  # On a map, it may be a square's name.
    any_words: bool = False  # The rule makes sense of them, as of a weapon's name.
    needs_sign: bool = False  # So that `attack Goblin 3` never means +3.
    optional: bool = False


@dataclass(frozen=True)
class RuleCommandSpec(Generic[FightT_contra]):
    name: str
    summary: str
    rule: Callable[[FightT_contra, RuleCommand], Step]  # It refuses before it asks for any dice.
    who: Who | None = ANYONE
    details: tuple[Detail, ...] = ()
    is_about_open_step: bool = False  # As `move` is: at another step it would mean something else.
