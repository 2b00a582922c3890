"""Events of giving and using abilities."""

from typing import Literal

from tracker.engine.combatants.abilities import Ability
from tracker.engine.events.base import event
from tracker.engine.rolls import RollResult
from tracker.engine.state import Fight
from tracker.text import fold


@event
class AbilitySet:
    """Gives a combatant an ability, or replaces the ability of the same name."""

    who: int
    ability: Ability
    quietly: bool = False  # Only its uses or its readiness have changed, by the rules.
    kind: Literal["ability"] = "ability"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        by_name = {fold(each.name): each for each in (*who.abilities, self.ability)}
        who.abilities = tuple(by_name.values())
        fight.stale_triggers |= {who.id}


@event
class AbilityRemoved:
    who: int
    name: str
    kind: Literal["ability-removed"] = "ability-removed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.abilities = tuple(each for each in who.abilities if each.name != self.name)


@event
class AbilityUsed:
    """A combatant uses an ability. Its cost and its effects are events of their own."""

    who: int
    name: str
    targets: tuple[int, ...]
    kind: Literal["ability-used"] = "ability-used"

    def apply(self, fight: Fight) -> None:
        fight.used_abilities |= {(self.who, self.name)}


@event
class AmountRolled:
    """An ability's damage or healing, rolled once for all its targets."""

    who: int
    rolls: tuple[RollResult]
    kind: Literal["amount-rolled"] = "amount-rolled"

    def apply(self, fight: Fight) -> None:
        """Changes nothing, since the event is only for the log."""
