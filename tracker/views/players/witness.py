"""Whom the players have seen, and under which names.

It goes by the events alone, in order. So what they have seen stays as they saw it, and someone
whom they have never seen changes nothing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from weakref import WeakKeyDictionary

from tracker.content.entries.numbering import unique_names
from tracker.engine.combatants.combatant import PARTY, with_side
from tracker.engine.events import Event
from tracker.engine.events.abilities import ZoneSet
from tracker.engine.events.combatant import (
    Changed,
    ConditionEnded,
    ConditionSet,
    Joined,
    StatusChanged,
)
from tracker.saves.history import History
from tracker.saves.records import Record
from tracker.text import fold, split_number
from tracker.views.lines import side_role
from tracker.views.players.sight import PartySight

_NAMELESS_ZONE = "something"


@dataclass(slots=True)
class _Known:
    side: str
    gm_name: str
    entered_as: str  # Empty in a save of format 1.
    is_hidden: bool
    alias: str | None
    secrets: set[str]  # The names of its secret conditions.
    is_player: bool
    has_fled: bool = False
    needs_name: bool = True  # It is yet to be seen, or has been renamed in hiding.


class Witness:
    def __init__(self, history: History) -> None:
        ground = history.empty_fight().map
        self.sight = PartySight(ground) if ground else None
        # By the last event.
        self.came_into_sight: list[int] = []
        self.went_out_of_sight: list[int] = []
        self.glimpsed: list[int] = []
        self.is_secret = False  # It is about a secret condition, or about a foe who has fled.
        self.names: dict[int, str] = {}  # Of all whom they have seen, hidden since or not.
        self.former_name = ""  # If the last event renamed somebody in sight.
        self.other_sides: tuple[str, ...] = ()  # As in the fight, but as they first saw them.
        self.zone_names: dict[int, str] = {}  # By number. None of them tells of a `when`.
        self._combatants: dict[int, _Known] = {}
        self._used_names: list[str] = []
        self._hidden_kinds: set[str] = set()
        self._sight_changes: list[int] = []  # From those who join in or after the event in hand.

    def sees(self, *ids: int | None) -> bool:
        return all(
            not self._combatants[who_id].is_hidden and self._is_in_line_of_sight(who_id)
            for who_id in ids
            if who_id is not None
        )

    def _is_in_line_of_sight(self, who_id: int) -> bool:
        return not self.sight or self.sight.sees(who_id)

    def has_fled(self, who_id: int) -> bool:
        """Says whether it is a foe who has run off, so that they learn no more of it."""
        return self._combatants[who_id].has_fled

    def side_of(self, who_id: int) -> str:
        return self._combatants[who_id].side

    def role_of(self, who_id: int) -> str:
        return side_role(self.side_of(who_id), self.other_sides)

    def watch(self, steps: Iterable[Record]) -> Iterator[Event]:
        """Takes note of each event, and then yields it."""
        for step in steps:
            for index, event in enumerate(step.events):
                self.went_out_of_sight, self.is_secret = [], self._note_secrets(event)
                if isinstance(event, Joined | Changed):
                    self._note(event, step.events, index)
                elif isinstance(event, ZoneSet):
                    ability = event.zone.ability
                    name = ability.name if ability.has_own_name else _NAMELESS_ZONE
                    self.zone_names[event.zone.number] = name
                if self.sight:
                    self._note_sight(self._sight_changes + self.sight.note(event))
                    self._sight_changes = []
                yield event

    def skip(self, steps: Iterable[Record]) -> None:
        for _ in self.watch(steps):
            pass

    def _note_secrets(self, event: Event) -> bool:
        """Says whether the event is kept from them even if they know of whom it is about."""
        if not (who := self._combatants.get(getattr(event, "who", 0))):
            return False
        was_gone = who.has_fled
        match event:
            case StatusChanged(_, status):
                who.has_fled = status == "fled" and not who.is_player and who.side != PARTY
            case ConditionSet(_, condition) if condition.is_secret:
                who.secrets.add(condition.name)
                return True
            case ConditionSet(_, condition):
                who.secrets.discard(condition.name)
            case ConditionEnded(_, name) if name in who.secrets:
                return True
        return was_gone and who.has_fled

    def _note(self, event: Joined | Changed, events: list[Event], index: int) -> None:
        self.former_name = ""
        if isinstance(event, Joined):
            self._note_joined(event)
        who = self._combatants[event.who]
        match event:
            case Changed(_, "side", str(side)):
                who.side = side
            case Changed(_, "hidden", hidden):
                self.went_out_of_sight = [event.who] if hidden and self.sees(event.who) else []
                who.is_hidden = bool(hidden)
            case Changed(_, "name", str(name)):
                who.gm_name = who.entered_as = name
                if not who.alias:
                    self._forget_name(event.who)
            case Changed(_, "known_as", str() | None as alias) if alias != who.alias:
                who.alias = alias
                self._forget_name(event.who)
        if self.sees(event.who):
            self.other_sides = with_side(self.other_sides, who.side)
        if who.needs_name and self.sees(event.who):
            self._give_names(list(dict.fromkeys([event.who, *self._arriving_with(events, index)])))

    def _forget_name(self, who_id: int) -> None:
        self._combatants[who_id].needs_name = True
        self.former_name = self.names[who_id] if self.sees(who_id) else ""

    def _note_sight(self, changed: list[int]) -> None:
        unhidden = sorted(each for each in set(changed) if not self._combatants[each].is_hidden)
        self.came_into_sight = [each for each in unhidden if self.sees(each)]
        self.went_out_of_sight += [each for each in unhidden if not self.sees(each)]
        passed = self.sight.glimpsed if self.sight else []
        self.glimpsed = [
            each for each in passed if not (self._combatants[each].is_hidden or self.sees(each))
        ]
        self.went_out_of_sight += self.glimpsed
        met = self.came_into_sight + self.glimpsed
        for who_id in met:
            self.other_sides = with_side(self.other_sides, self.side_of(who_id))
        if unnamed := [each for each in met if self._combatants[each].needs_name]:
            self.former_name = ""
            self._give_names(unnamed)

    def _note_joined(self, event: Joined) -> None:
        profile = event.profile
        known = _Known(
            profile.side,
            profile.name,
            profile.entered_as,
            profile.hidden,
            profile.known_as,
            {each.name for each in profile.conditions if each.is_secret},
            profile.player,
        )
        self._combatants.setdefault(event.who, known)
        if self.sight:
            self._sight_changes += self.sight.note(event)
        if profile.hidden:
            self._hidden_kinds.add(fold(split_number(profile.name)[0]))

    def _arriving_with(self, events: list[Event], index: int) -> Iterator[int]:
        """Those who come into sight together are numbered together."""
        for event in takewhile(
            lambda each: isinstance(each, Joined | Changed), events[index + 1 :]
        ):
            match event:
                case Joined(who_id):
                    self._note_joined(event)
                    if self.sees(who_id):
                        yield who_id
                case Changed(who_id, "hidden", False) if self._combatants[who_id].needs_name:
                    yield from [who_id] if self._is_in_line_of_sight(who_id) else ()

    def _give_names(self, ids: list[int]) -> None:
        if self.former_name:  # The GM has chosen the name, so it is numbered only if it is in use.
            used = [name for who_id, name in self.names.items() if who_id not in ids]
            name = self._wanted_name(ids[0])
            is_free = fold(name) not in map(fold, used)
            names = [name] if is_free else unique_names([name], self._used_names)
            ids = ids[:1]
        else:
            names = unique_names([self._wanted_name(who_id) for who_id in ids], self._used_names)
        for who_id, name in zip(ids, names, strict=True):
            self.names[who_id], self._combatants[who_id].needs_name = name, False
        self._used_names += names

    def _wanted_name(self, who_id: int) -> str:
        who = self._combatants[who_id]
        kind = split_number(who.gm_name)[0]
        own = who.entered_as or (kind if fold(kind) in self._hidden_kinds else who.gm_name)
        return who.alias or own


_following: WeakKeyDictionary[History, tuple[Witness, int, Record]] = WeakKeyDictionary()


def current_witness(history: History) -> Witness:
    """As of the last step. It is asked at every key, so it reads only the steps that are new."""
    steps = history.steps
    witness, read, last = _following.get(history, (None, 0, None))
    if not witness or read > len(steps) or steps[read - 1] is not last:
        witness, read = Witness(history), 0
    witness.skip(steps[read:])
    keep_witness(history, witness)
    return witness


def keep_witness(history: History, witness: Witness) -> None:
    """Hands over a witness that has seen every step, so that they need not be watched again."""
    _following[history] = (witness, len(history.steps), history.steps[-1])


def differing_names(history: History) -> dict[int, str]:
    """The players' name for each whom the GM calls otherwise."""
    combatants, names = history.fight.combatants, current_witness(history).names
    return {who_id: name for who_id, name in names.items() if name != combatants[who_id].name}
