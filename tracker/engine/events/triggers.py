"""Events of triggers, and of the queue in which they wait."""

from typing import Literal

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.when import TURN_EDGES, When
from tracker.engine.events.base import event
from tracker.engine.pending import ENCOUNTER, Happening
from tracker.engine.state import Fight
from tracker.text import fold


@event
class Happened:
    happening: Happening
    kind: Literal["happened"] = "happened"

    def apply(self, fight: Fight) -> None:
        new, queue = self.happening, fight.happenings
        if new.waits:  # It replaces the last of its kind, so that an offer is not made twice.
            queue = tuple([each for each in queue if each.when != new.when])
        elif new.when in TURN_EDGES:
            fight.turn_edges |= {(new.when, new.who)}
        fight.happenings = (*queue, new)


@event
class TriggerFired:
    """The trigger is done with the oldest happening of that kind, even if it was declined."""

    when: When
    who: int
    name: str
    kind: Literal["trigger-fired"] = "trigger-fired"

    def apply(self, fight: Fight) -> None:
        queue = list(fight.happenings)
        for index, each in enumerate(queue):
            if each.when == self.when:
                queue[index] = each._replace(fired=(*each.fired, (self.who, self.name)))
                fight.chain = 0 if each.waits else each.chain + 1
                break
        fight.happenings = tuple(queue)


@event
class HappeningsPassed:
    """The oldest `count` of the happenings that do not wait leave the queue."""

    count: int = 1
    kind: Literal["happenings-passed"] = "happenings-passed"

    def apply(self, fight: Fight) -> None:
        waiting = [each for each in fight.happenings if each.waits]
        urgent = [each for each in fight.happenings if not each.waits]
        fight.happenings = (*waiting, *urgent[self.count :])
        fight.chain = 0


@event
class OrdersGiven:
    """The lines of an ability's `do` join the queue, ahead of all else."""

    who: int | None
    lines: tuple[str, ...]
    targets: tuple[int, ...] = ()
    kind: Literal["orders"] = "orders"

    def apply(self, fight: Fight) -> None:
        first = Happening("order", self.who, chain=fight.chain, pending=len(fight.pending_commands))
        orders = [first._replace(line=line, targets=self.targets) for line in self.lines]
        fight.happenings = (*orders, *fight.happenings)


@event
class TriggerSet:
    """Gives the encounter a trigger, or replaces its trigger of the same name."""

    ability: Ability
    quietly: bool = False  # It comes from the file, or has only been spent.
    kind: Literal["trigger"] = "trigger"

    def apply(self, fight: Fight) -> None:
        by_name = {fold(each.name): each for each in (*fight.triggers, self.ability)}
        fight.triggers, fight.has_triggers = tuple(by_name.values()), True
        fight.stale_triggers |= {ENCOUNTER}


@event
class SetOff:
    """A prepared trigger goes off, or a zone works. The effects are events of their own."""

    who: int | None  # Its owner.
    name: str  # It is empty for a trigger with no name of its own.
    targets: tuple[int, ...]
    subject: int | None = None  # The one who has set it off.
    deed: str = ""  # What has, as in "is hit" or "Round 2 begins". It is empty if the GM has.
    zone: int | None = None
    kind: Literal["set-off"] = "set-off"

    def apply(self, fight: Fight) -> None:
        if self.zone is not None:
            fight.zone_hits |= {(self.zone, who_id) for who_id in self.targets}
        else:
            fight.fired_this_turn |= {(self.who, self.name)}
            fight.used_abilities |= {(self.who or ENCOUNTER, self.name)}
