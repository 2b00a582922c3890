"""What the GM can do to a party between fights."""

from dataclasses import replace
from random import Random

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.abilities import ability_as_table, read_ability
from tracker.content.entries.entry import Entry, written_fields
from tracker.content.entries.loot import Belongings, read_found, with_found
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import ABILITIES, Library
from tracker.content.parties.survivors import carried_entry
from tracker.dice.seeded import fresh_seed
from tracker.engine.rules.questions import Answer, Question, RollRequest
from tracker.odds.playout import on_suggestions
from tracker.odds.rests import Rest, take_rest
from tracker.session.start import can_rest, forecast_start
from tracker.text import fold


def rested(entry: Entry, encounter: Encounter, rest: Rest, dice: str = "") -> Entry:
    """Returns a member after the game's rest. In a game without one, all wounds heal.

    `dice` is what the table has rolled for it. Without that, the app rolls.
    """
    if not can_rest(encounter.ruleset):
        return entry.healed()
    by_the_app = on_suggestions(Random(fresh_seed()))

    def answer(question: Question) -> Answer | None:
        if dice and isinstance(question, RollRequest):
            return question.read(dice)
        return by_the_app(question)

    alone = replace(encounter, entries=[entry.with_basics(count=1, at=None)], map=None)
    fight = forecast_start(replace(alone, triggers=(), explore=False)).fight
    take_rest(fight, encounter.ruleset, rest, answer)
    basics = carried_entry(fight.order[0], encounter.ruleset).basics
    entry = entry if basics.wounds or "short" in rest.words else entry.healed()
    return entry.with_basics(wounds=basics.wounds, conditions=basics.conditions, pools=basics.pools)


def with_found_loot(entry: Entry, library: Library, text: str) -> Entry:
    """Returns a member with what the GM has typed, such as `30 gold, 12 arrows`."""
    had = Belongings(entry.sheet, entry.basics.abilities, entry.basics.carried_loot)
    has = with_found(entry.basics.name, had, read_found(text), library)
    changed = entry.with_basics(abilities=has.abilities, carried_loot=has.loot)
    return replace(changed, sheet=has.sheet)


def has_levels(encounter: Encounter) -> bool:
    return "level" in encounter.ruleset.sheet.written_fields()


def with_fields(entry: Entry, library: Library, **fields: object) -> Entry:
    written = library.spellings.by_field(written_fields(entry, library.ruleset), {})
    return replace(
        read_entry(written | fields, library, entry.in_party), table_index=entry.table_index
    )


def with_loot(entry: Entry, library: Library, field: str, name: str) -> Entry:
    """`field` is a slot for gear, or the library's section of abilities, whose uses add up."""
    if field != ABILITIES:
        return with_fields(entry, library, **{field: name})
    new = read_ability({"from": name}, library)
    abilities = {fold(each.name): each for each in entry.basics.abilities}
    if old := abilities.get(fold(new.name)):
        new = old if old.uses is None or new.uses is None else old.changed(uses=old.uses + new.uses)
    tables = [ability_as_table(each) for each in (abilities | {fold(new.name): new}).values()]
    return with_fields(entry, library, abilities=tables)
