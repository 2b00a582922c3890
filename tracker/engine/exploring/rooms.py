"""Rooms: triggers that only tell something as the party comes in, and so are no traps."""

import re
from typing import NamedTuple

from tracker.engine.battlefield.sight import box_around
from tracker.engine.battlefield.squares import place_at, straight_length
from tracker.engine.battlefield.terrain import STANDABLE
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Place
from tracker.engine.events.triggers import SetOff
from tracker.engine.state import Fight
from tracker.engine.triggers.traps import places_or_none


class Room(NamedTuple):
    trigger: Ability
    floor: list[Place]  # From the middle outward.

    @property
    def number(self) -> str:
        """Returns the number in its name, which is empty if it has none."""
        found = re.search(r"\b[0-9]{1,2}\b", self.trigger.name)
        return found[0] if found else ""


def is_room_note(trigger: Ability) -> bool:
    """Says whether it waits on squares, and then does nothing but note or say."""
    only_tells = all(line.partition(" ")[0] in ("note", "say") for line in trigger.do)
    is_entered = trigger.clause is not None and trigger.clause.kind == "enters"
    return is_entered and bool(trigger.do) and only_tells and not trigger.has_effect


def rooms_of(fight: Fight) -> list[Room]:
    """Returns the rooms of a dungeon. In any other fight there are none."""
    rooms = []
    for trigger in filter(is_room_note, fight.triggers if fight.is_dungeon else ()):
        assert trigger.clause and fight.map
        places, tiles = places_or_none(fight.map, trigger.clause.where), fight.map.terrain.tiles
        if floor := [place for place in places if tiles[place] in STANDABLE]:
            box = box_around(places)
            middle = place_at((box.top + box.bottom) // 2, (box.left + box.right) // 2)
            by_distance = sorted((straight_length(middle, place), place) for place in floor)
            rooms.append(Room(trigger, [place for _, place in by_distance]))
    return rooms


def is_a_room(fight: Fight, name: str) -> bool:
    return any(room.trigger.name == name for room in rooms_of(fight))


def room_set_off(fight: Fight, event: SetOff) -> Room | None:
    """Returns the room that has gone off. One with no name is known by who stands in it."""
    subject = fight.combatants.get(event.subject or 0)
    for room in rooms_of(fight) if event.who is None and event.zone is None else ():
        if room.trigger.has_own_name:
            if room.trigger.name == event.name:
                return room
        elif not event.name and subject and fight.battlefield.place_of(subject) in room.floor:
            return room
    return None
