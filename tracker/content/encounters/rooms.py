"""Gives an encounter that explores the rooms, the story and the entrance of its dungeon."""

from contextlib import suppress
from dataclasses import replace

from tracker.content.encounters.dungeons import Dungeon
from tracker.content.encounters.encounter import Encounter, read_title
from tracker.content.encounters.triggers import read_encounter_trigger
from tracker.content.library.library import Library
from tracker.engine.combatants.abilities import MAX_TRIGGERS
from tracker.errors import Refusal
from tracker.text import fold


def with_rooms(encounter: Encounter, dungeon: Dungeon, is_named: bool) -> Encounter:
    """Adds what the GM has not written. A trigger with a room's name stands for that room."""
    library, own = Library(encounter.ruleset), {fold(each.name) for each in encounter.triggers}
    rooms = [
        read_encounter_trigger(room, library, ())
        for room in dungeon.rooms
        if fold(str(room["name"])) not in own
    ]
    if len(own) + len(rooms) > MAX_TRIGGERS:
        raise Refusal(f"With its rooms, there are more than the limit of {MAX_TRIGGERS} triggers.")
    if not is_named:
        with suppress(Refusal):  # It has no title, or none that can be a name.
            encounter = replace(encounter, name=read_title({"name": dungeon.title}))
    return replace(
        encounter,
        explore=True,
        triggers=(*encounter.triggers, *rooms),
        notes=encounter.notes or dungeon.story,
        entrance=encounter.entrance or dungeon.entrance,
    )
