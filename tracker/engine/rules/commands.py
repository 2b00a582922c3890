"""How a ruleset declares a command, and what a command checks before it does anything."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple

from typing_extensions import TypeVar

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Step
from tracker.engine.state import Fight
from tracker.errors import Refusal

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


ANYWAY = "anyway"  # The word with which the GM overrules the need for sight.


def named_in(fight: Fight[SheetT], command: RuleCommand) -> list[Combatant[SheetT]]:
    return [fight.combatants[who_id] for who_id in command.who]


def number_in(command: RuleCommand, what: str, lowest: int, highest: int) -> int:
    if not command.numbers or not lowest <= command.numbers[0] <= highest:
        raise Refusal(f"Give {what}, from {lowest:,} to {highest:,}.")
    return command.numbers[0]


def turn_holder(fight: Fight[SheetT]) -> Combatant[SheetT]:
    """Returns whoever has the turn. Refuses if nobody has, or if an attack is under way."""
    if fight.turn is None:
        raise Refusal("It is nobody's turn now.")
    if fight.attack:
        raise Refusal("An attack is under way. Finish it, skip it with next, or undo.")
    return fight.combatants[fight.turn]


def check_in_play(who: Combatant[SheetT]) -> Combatant[SheetT]:
    if who.dormant and who.status == "active":
        raise Refusal(f"{who.name} takes no part yet. To bring it in: reveal #{who.id}")
    if not who.in_play:
        verb = "has" if who.status in ("fled", "surrendered") else "is"
        raise Refusal(f"{who.name} {verb} {'hidden' if who.is_active else who.status}.")
    return who


def check_enemies(one: Combatant, other: Combatant) -> None:
    if check_in_play(one).side == check_in_play(other).side:
        raise Refusal(
            f"{other.name} is no enemy of {one.name}. Use damage, or set another side first."
        )


def check_sight(fight: Fight, who: Combatant, target: Combatant) -> None:
    if not fight.battlefield.can_see(who, target):
        raise Refusal(f"{who.name} cannot see {target.name}. To overrule, add the word {ANYWAY}.")


def check_can_strike(fight: Fight, who: Combatant, target: Combatant, overrule: str) -> None:
    if not fight.can_strike(who, target):
        raise Refusal(
            f"{target.name} is flying, and has not attacked {who.name} in this round. {overrule}"
        )


def check_undecided(fight: Fight) -> None:
    if fight.decided:
        raise Refusal("The fight is decided. To change a status now: set WHO status STATUS")
