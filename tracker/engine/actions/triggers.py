"""Actions that go off because something has happened, and the queue in which they wait."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple

from tracker.engine.actions.action import Use
from tracker.engine.actions.interpreter import perform
from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.events.flow import RoundBegan, TurnEnded, TurnSpent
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
    match event:
        case RoundBegan():
            return Happening("round begins"), Happening("before the first turn")
        case TurnEnded(who) | TurnSpent(who):
            return (Happening("between turns", who),)
        case LifeChanged(who, "harm", amount=amount, by=by) if amount:
            return (Happening("is hurt", who, by, amount),)
    return ()


# The events in which each kind may be found, so that the others need not be looked at.
_FOUND_IN: dict[When, tuple[type, ...]] = {
    "round begins": (RoundBegan,),
    "before the first turn": (RoundBegan,),
    "between turns": (TurnEnded, TurnSpent),
    "is hurt": (LifeChanged,),
}


class _Index:
    """Everybody's triggers. An index never changes, so a fight's copies share it."""

    def __init__(self, by_owner: dict[int, list[Trigger]]) -> None:
        self.by_owner = by_owner
        self.kinds = {trigger.when for each in by_owner.values() for trigger in each}
        self.events = {event for when in self.kinds for event in _FOUND_IN[when]}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # The forecast's process makes its own.


NO_TRIGGERS = _Index({})


class Triggers:
    def __init__(self, mechanics: Mechanics, *sources: TriggerSource) -> None:
        self._mechanics, self._sources = mechanics, sources

    def index(self, fight: Fight) -> _Index:
        known = fight.trigger_cache
        if isinstance(known, _Index) and not fight.stale_triggers:
            return known
        by_owner = dict(known.by_owner) if isinstance(known, _Index) else {}
        for who_id in fight.stale_triggers if known else fight.combatants:
            who = fight.combatants[who_id]
            by_owner[who_id] = [trigger for source in self._sources for trigger in source(who)]
            if not by_owner[who_id]:
                del by_owner[who_id]
        index = fight.trigger_cache = _Index(by_owner) if by_owner else NO_TRIGGERS
        fight.stale_triggers = frozenset()
        return index

    def notice(self, fight: Fight, events: Iterable[Event]) -> list[Event]:
        """Returns the events that queue what has just happened, if a trigger listens for it."""
        index = self.index(fight)
        heard = [
            each
            for event in events
            if type(event) in index.events
            for each in happenings_in(event)
            if each.when in index.kinds
        ]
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
        """Returns the next step for the oldest urgent happening, unless a later command waits."""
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

    def _next_firing(self, fight: Fight, happening: Happening) -> Step | None:
        by_owner = self.index(fight).by_owner
        for owner in sorted(map(fight.combatants.__getitem__, by_owner), key=lambda who: who.rank):
            for name, when, plan in () if owner.removed else by_owner[owner.id]:
                is_due = when == happening.when and (owner.id, name) not in happening.fired
                if is_due and (firing := plan(fight, owner, happening)):
                    return self._fire(fight, TriggerFired(when, owner.id, name), firing)
        return None

    def _fire(self, fight: Fight, fired: TriggerFired, firing: Firing) -> Asking[list[Event]]:
        yield [fired]
        if firing.offer and (yield from firing.offer.ask()) == firing.offer.skip:
            return []
        yield [*firing.payment]
        return (yield from perform(self._mechanics, fight, firing.use))
