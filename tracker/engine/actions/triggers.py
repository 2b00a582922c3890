"""Actions that go off because something has happened, and the queue in which they wait."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple

from tracker.engine.actions.action import Use
from tracker.engine.actions.interpreter import perform
from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.events.flow import RoundBegan, TurnEnded
from tracker.engine.events.triggers import Happened, HappeningsPassed, TriggerFired
from tracker.engine.pending import Happening, When
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.state import Fight

MAX_CHAIN = 8  # Of triggers that set each other off.
MAX_QUEUE = 2_000


class Firing(NamedTuple):
    """What a trigger does on one occasion."""

    use: Use
    offer: Choice | None = None  # If the GM is asked. Its `skip` declines.
    payment: tuple[Event, ...] = ()


class Trigger(NamedTuple, Generic[SheetT]):
    name: str
    when: When
    # It is given the owner, and returns None if the trigger does not go off this time.
    plan: Callable[[Fight[SheetT], Combatant[SheetT], Happening], Firing | None]


TriggerSource = Callable[[Combatant[SheetT]], Iterable[Trigger[SheetT]]]


def happenings_in(event: Event) -> tuple[Happening, ...]:
    if isinstance(event, RoundBegan):
        return Happening("round begins"), Happening("before the first turn")
    if isinstance(event, TurnEnded):
        return (Happening("between turns", event.who),)
    if isinstance(event, LifeChanged) and event.change == "harm" and event.amount:
        return (Happening("is hurt", event.who, event.by, event.amount),)
    return ()


class Triggers:
    def __init__(self, mechanics: Mechanics, *sources: TriggerSource) -> None:
        self._mechanics, self._sources = mechanics, sources

    def listens_for(self, fight: Fight) -> frozenset[When]:
        if fight.listens_for is None:
            fight.listens_for = frozenset([trigger.when for _, trigger in self._all(fight)])
        return fight.listens_for

    def notice(self, fight: Fight, events: Iterable[Event]) -> list[Event]:
        """Returns the events that queue what has just happened, if a trigger listens for it."""
        wanted = self.listens_for(fight)
        heard = [each for event in events for each in happenings_in(event) if each.when in wanted]
        if not heard:
            return []
        urgent = [each for each in fight.happenings if not each.waits]
        chain = urgent[0].chain + 1 if urgent and urgent[0].fired else 0
        if chain > MAX_CHAIN or len(urgent) > MAX_QUEUE:
            note = Noted("Triggers keep setting each other off, and are stopped.", by_gm=False)
            return [HappeningsPassed(len(urgent)), note]
        pending = len(fight.pending_commands)
        return [Happened(each._replace(chain=chain, pending=pending)) for each in heard]

    def urgent_step(self, fight: Fight) -> Step | None:
        """Returns what the oldest happening calls for, unless a later command is pending."""
        for happening in fight.happenings:
            if not happening.waits:
                if happening.pending < len(fight.pending_commands):
                    return None
                return self._next_firing(fight, happening) or [HappeningsPassed()]
        return None

    def waiting_step(self, fight: Fight, when: When) -> Step | None:
        for happening in fight.happenings:
            if happening.when == when:
                return self._next_firing(fight, happening)
        return None

    def _all(self, fight: Fight) -> Iterator[tuple[Combatant, Trigger]]:
        for who in fight.order:
            for source in self._sources:
                for trigger in source(who):
                    yield who, trigger

    def _next_firing(self, fight: Fight, happening: Happening) -> Step | None:
        for owner, (name, when, plan) in self._all(fight):
            is_due = when == happening.when and (owner.id, name) not in happening.fired
            if is_due and not owner.removed and (firing := plan(fight, owner, happening)):
                return self._fire(fight, TriggerFired(when, owner.id, name), firing)
        return None

    def _fire(self, fight: Fight, fired: TriggerFired, firing: Firing) -> Asking[list[Event]]:
        yield [fired]
        if firing.offer and (yield from firing.offer.ask()) == firing.offer.skip:
            return []
        yield [*firing.payment]
        return (yield from perform(self._mechanics, fight, firing.use))
