"""Events of giving and using abilities."""

from typing import Literal

from tracker.caching import cached_by_identity
from tracker.engine.combatants.abilities import Ability
from tracker.engine.events.base import event
from tracker.engine.pending import ENCOUNTER
from tracker.engine.rolls import RollResult
from tracker.engine.state import Fight
from tracker.engine.zones import Zone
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
        who.abilities = _with_ability(who.abilities, self.ability)
        fight.has_triggers |= bool(self.ability.when)
        if not self.quietly:  # A game may derive attacks and stats from it.
            who.cache = None
        fight.stale_triggers |= {who.id}


@event
class AbilityRemoved:
    who: int
    name: str
    kind: Literal["ability-removed"] = "ability-removed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.abilities = tuple(each for each in who.abilities if each.name != self.name)
        who.cache = None
        fight.stale_triggers |= {who.id}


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

    who: int | None  # None for an encounter's trigger.
    rolls: tuple[RollResult]
    kind: Literal["amount-rolled"] = "amount-rolled"

    def apply(self, fight: Fight) -> None:
        """Changes nothing, since the event is only for the log."""


@event
class SaveFailed:
    who: int
    by: int | None = None
    kind: Literal["save-failed"] = "save-failed"

    def apply(self, fight: Fight) -> None:
        """Changes nothing, since the event is only for triggers to hear."""


@event
class ZoneSet:
    """Lays a zone, or replaces the one of that number."""

    zone: Zone
    caught: tuple[int, ...] = ()  # Those on whom it has worked as it was laid.
    quietly: bool = False  # It only counts down.
    kind: Literal["zone"] = "zone"

    def apply(self, fight: Fight) -> None:
        by_number = {each.number: each for each in (*fight.zones, self.zone)}
        fight.zones, fight.has_timed_conditions = tuple(by_number.values()), True
        fight.needs_upkeep |= bool(self.zone.ability.within)
        fight.zone_hits |= {(self.zone.number, who_id) for who_id in self.caught}
        fight.stale_triggers |= {ENCOUNTER}


@event
class ZoneEnded:
    number: int
    name: str
    kind: Literal["zone-ended"] = "zone-ended"

    def apply(self, fight: Fight) -> None:
        fight.zones = tuple([each for each in fight.zones if each.number != self.number])
        fight.needs_upkeep = True
        fight.zone_hits = frozenset([hit for hit in fight.zone_hits if hit[0] != self.number])
        fight.stale_triggers |= {ENCOUNTER}


@cached_by_identity
def _with_ability(abilities: tuple[Ability, ...], new: Ability) -> tuple[Ability, ...]:
    return tuple({fold(each.name): each for each in (*abilities, new)}.values())
