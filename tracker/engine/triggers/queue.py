"""Actions that go off because something has happened, and the queue in which they wait."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple

from tracker.engine.actions.action import Use
from tracker.engine.actions.interpreter import perform
from tracker.engine.actions.mechanics import CheckResult, Mechanics
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import NO_REACTIONS, Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.combatants.when import TURN_EDGES, When
from tracker.engine.events import Event
from tracker.engine.events.abilities import SaveFailed
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import ConditionSet, LifeChanged, Marked
from tracker.engine.events.triggers import Happened, HappeningsPassed, SetOff, TriggerFired
from tracker.engine.pending import ENCOUNTER, Happening
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.state import Fight
from tracker.engine.triggers.happenings import FOUND_IN, happenings_in

MAX_CHAIN = 8  # Of triggers that set each other off.
MAX_QUEUE = 2_000
STOP_ASKING = "stop asking"
REACTION_OPTIONS = ("yes", "no", STOP_ASKING)


class Firing(NamedTuple):
    """What a trigger does on one occasion."""

    use: Use
    offer: Choice | None = None  # If the GM is asked. Its `skip` declines.
    payment: tuple[Event, ...] = ()
    ability: Ability | None = None  # If the GM has written it as one.
    undoing: tuple[Event, ...] = ()  # If it cancels what has set it off: the events that say so.
    needs: Callable[[], Asking[CheckResult]] | None = None  # A roll that it must pass to do that.
    declined: Use | None = None  # What is played in its place, if the offer is declined.
    casting: Happening | None = None  # If it is a spell, which others may counter.

    @property
    def set_off(self) -> SetOff | None:
        return next((each for each in self.payment if isinstance(each, SetOff)), None)


class Trigger(NamedTuple, Generic[SheetT]):
    name: str
    when: When
    # It is given the owner, and returns None if the trigger does not go off this time.
    plan: Callable[[Fight[SheetT], Combatant[SheetT], Happening], Firing | None]


class OwnerlessTrigger(NamedTuple):
    """A trigger of the encounter's own, or of a zone."""

    name: str
    when: When
    plan: Callable[[Fight, Happening], Firing | None]


TriggerSource = Callable[[Combatant[SheetT]], Iterable[Trigger[SheetT]]]
OwnerlessSource = Callable[[Fight], Iterable[OwnerlessTrigger]]


class _Index:
    """Everybody's triggers. An index never changes, so a fight's copies share it."""

    def __init__(
        self, by_owner: dict[int, list[Trigger]], ownerless: list[OwnerlessTrigger]
    ) -> None:
        self.by_owner, self.ownerless = by_owner, ownerless
        self.kinds = {trigger.when for each in by_owner.values() for trigger in each}
        self.kinds.update(trigger.when for trigger in ownerless)
        self.hears_turns = not self.kinds.isdisjoint(TURN_EDGES)
        if self.hears_turns:  # Both are recorded, so that each comes once in a round.
            self.kinds.update(TURN_EDGES)
        self.events = {event for when in self.kinds for event in FOUND_IN[when]}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # The forecast's process makes its own.


NO_TRIGGERS = _Index({}, [])


class Triggers:
    def __init__(
        self,
        mechanics: Mechanics,
        sources: Sequence[TriggerSource],
        ownerless_sources: Sequence[OwnerlessSource],
    ) -> None:
        self._mechanics, self._sources = mechanics, sources
        self._ownerless_sources = ownerless_sources
        mechanics.interrupt = self.interrupt

    def index(self, fight: Fight) -> _Index:
        known = fight.trigger_cache
        if not isinstance(known, _Index):
            known, fight.stale_triggers = NO_TRIGGERS, frozenset((ENCOUNTER, *fight.combatants))
        elif not fight.stale_triggers:
            return known
        by_owner, ownerless = dict(known.by_owner), known.ownerless
        for who_id in fight.stale_triggers:
            if who_id == ENCOUNTER:
                ownerless = [each for source in self._ownerless_sources for each in source(fight)]
                continue
            who = fight.combatants[who_id]
            by_owner[who_id] = [trigger for source in self._sources for trigger in source(who)]
            if not by_owner[who_id]:
                del by_owner[who_id]
        index = _Index(by_owner, ownerless) if by_owner or ownerless else NO_TRIGGERS
        fight.trigger_cache, fight.stale_triggers = index, frozenset()
        return index

    def hears_turns(self, fight: Fight) -> bool:
        """Says whether any trigger waits for the start or the end of a turn."""
        return self.index(fight).hears_turns

    def notice(self, fight: Fight, events: Sequence[Event]) -> list[Event]:
        """Returns the events that queue what has just happened, if a trigger listens for it."""
        index = self.index(fight)
        if index.events.isdisjoint(map(type, events)):
            return []
        heard = [
            each
            for event in events
            if type(event) in index.events
            for each in happenings_in(fight, event)
            if each.when in index.kinds
        ]
        if not heard:
            return []
        urgent = [each for each in fight.happenings if not each.waits]
        if fight.chain > MAX_CHAIN or len(urgent) > MAX_QUEUE:
            note = Noted("Triggers keep setting each other off, and are stopped.", by_gm=False)
            return [HappeningsPassed(len(urgent)), note]
        pending = len(fight.pending_commands)
        sets = _set_by_the_attack(events)
        return [
            Happened(each._replace(chain=fight.chain, pending=pending, sets=sets)) for each in heard
        ]

    def urgent(self, fight: Fight) -> Happening | None:
        """Returns the oldest happening that does not wait, unless a later command goes first."""
        for happening in fight.happenings:
            if not happening.waits:
                return None if happening.pending < len(fight.pending_commands) else happening
        return None

    def urgent_step(self, fight: Fight, happening: Happening) -> Step:
        return self._step(fight, happening) or [HappeningsPassed()]

    def waiting_step(self, fight: Fight, when: When) -> Step | None:
        for happening in fight.happenings:
            if happening.when == when:
                return self._step(fight, happening)
        return None

    def next_firing(self, fight: Fight, happening: Happening) -> tuple[TriggerFired, Firing] | None:
        """Returns the first trigger that the happening has yet to set off, and what it will do."""
        index, when, fired = self.index(fight), happening.when, happening.fired
        owners = map(fight.combatants.__getitem__, index.by_owner)
        for owner in sorted(owners, key=lambda who: who.rank):
            for name, own_when, plan in () if owner.removed else index.by_owner[owner.id]:
                is_due = own_when == when and (owner.id, name) not in fired
                if is_due and (firing := plan(fight, owner, happening)):
                    return TriggerFired(when, owner.id, name), firing
        for each in index.ownerless:
            is_due = each.when == when and (ENCOUNTER, each.name) not in fired
            if is_due and (firing := each.plan(fight, happening)):
                return TriggerFired(when, ENCOUNTER, each.name), firing
        return None

    def _step(self, fight: Fight, happening: Happening) -> Step | None:
        found = self.next_firing(fight, happening)
        return self._fire(fight, *found) if found else None

    def interrupt(self, fight: Fight, happening: Happening) -> Asking[bool]:
        """Plays its triggers inside the running rule, and says whether one has cancelled it."""
        if happening.when not in self.index(fight).kinds:
            return False
        while found := self.next_firing(fight, happening):
            fired, firing = found
            if (yield from self.play(fight, firing)) and firing.undoing:
                return True
            happening = happening._replace(fired=(*happening.fired, (fired.who, fired.name)))
        return False

    def play(self, fight: Fight, firing: Firing) -> Asking[bool]:
        """Offers the firing if it asks, and plays it. Says whether it has taken effect."""
        if offer := firing.offer:
            answer = yield from offer.ask()
            if answer == STOP_ASKING:
                yield [Marked(offer.who[0], NO_REACTIONS)]
            if answer in (offer.skip, STOP_ASKING):
                if firing.declined:
                    yield from perform(self._mechanics, fight, firing.declined)
                return False
        yield [*firing.payment]
        if firing.casting and (yield from self.interrupt(fight, firing.casting)):
            return False
        if firing.needs:
            result = yield from firing.needs()
            yield result.events
            if not result.passes:
                return False
        yield [*firing.undoing]
        yield (yield from perform(self._mechanics, fight, firing.use))
        return True

    def _fire(self, fight: Fight, fired: TriggerFired, firing: Firing) -> Asking[list[Event]]:
        yield [fired]
        yield from self.play(fight, firing)
        return []


def _set_by_the_attack(events: Sequence[Event]) -> tuple[tuple[int, str], ...]:
    """Returns the conditions that these events have set, and that they are not to end again.

    One that a reaction has set before the blow, such as a parry, is meant to end with that attack.
    """
    found, is_harmed = [], False
    for event in events:
        is_harmed |= isinstance(event, (LifeChanged, SaveFailed))
        if is_harmed and isinstance(event, ConditionSet) and event.condition.ends_when:
            found.append((event.who, event.condition.name))
    return tuple(found)
