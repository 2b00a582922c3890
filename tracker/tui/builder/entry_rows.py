"""How the builder lists an entry."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import Entry
from tracker.engine.combatants.combatant import FOES, PARTY
from tracker.engine.state import Fight
from tracker.session.start import forecast_start
from tracker.tui.widgets.columns import OPTIONAL, columns
from tracker.views.gm import flags
from tracker.views.lines import Line, Span, pad, side_role

_NAME_WIDTH = 22


def alone_in_a_fight(entry: Entry, encounter: Encounter) -> Fight:
    alone = entry.with_basics(count=1, at=None)
    return forecast_start(
        replace(encounter, entries=[alone], map=None, explore=False, entrance="")
    ).fight


def place_text(entry: Entry, encounter: Encounter) -> str:
    """Empty on a map, unless it has a square of its own."""
    if encounter.map:
        return str(entry.basics.at or "")
    ((start,),) = encounter.battlefield.starting_places([entry.start(1)], [])
    return encounter.battlefield.describe(start)


def life_text(entry: Entry) -> str:
    basics = entry.basics
    return f"{basics.lp} less {basics.wounds}" if basics.wounds else str(basics.lp)


def entry_rows(entries: Sequence[Entry], encounter: Encounter, width: int) -> list[Line]:
    """Returns a row for each entry, in columns. Its sheet is shown beside the list."""
    rows = []
    for entry in entries:
        fight = alone_in_a_fight(entry, encounter)
        place = place_text(entry, encounter) if encounter.battlefield.has_distances else ""
        marks = _marks(entry, fight, encounter)
        rows.append(
            [
                _name_cell(entry, encounter),
                Span(_life_cell(entry, encounter)),
                Span(place, "dice"),
                *[Span(mark, "warning") for mark in marks],
            ]
        )
    return columns(rows, width, aligned=3, to_the_right=(1, 2))


def library_row(entry: Entry, encounter: Encounter) -> Line:
    """Returns a row that tells of the sheet too, in parts that a narrow list can leave out."""
    ruleset, fight = encounter.ruleset, alone_in_a_fight(entry, encounter)
    (who,) = fight.order
    name = _name_cell(entry, encounter)
    facts = ruleset.card_facts(fight, who)[:3] + [each.name for each in who.abilities]
    marks = _marks(entry, fight, encounter)
    facts = [fact for fact in facts if fact.partition(" ")[0] not in marks]
    parts = [Span(mark, "warning") for mark in marks]
    parts += [Span(fact, "muted") for fact in facts]
    line = [
        Span(pad(name.text, _NAME_WIDTH), name.role),
        Span(f" {_life_cell(entry, encounter):>9}"),
    ]
    return line + [span for part in parts for span in (OPTIONAL, part)]


def _marks(entry: Entry, fight: Fight, encounter: Encounter) -> list[str]:
    """Returns what sets the entry apart. A PC with no weapon is likely to be an oversight."""
    slots = [slot for slot in ("weapon", "ranged") if slot in encounter.ruleset.gear]
    is_unarmed = entry.player and slots and not any(getattr(entry.sheet, at) for at in slots)
    marks = [*fight.other_sides, *flags(fight, fight.order[0], encounter.ruleset)]
    return ["unarmed", *marks] if is_unarmed else marks


def _name_cell(entry: Entry, encounter: Encounter) -> Span:
    basics = entry.basics
    others = [each.side for each in encounter.entries if each.side not in (PARTY, FOES)]
    count = f" ×{basics.count}" if basics.count != 1 else ""
    return Span(basics.name + count, side_role(entry.side, others))


def _life_cell(entry: Entry, encounter: Encounter) -> str:
    life, wounds = entry.basics.lp, entry.basics.wounds
    text = f"{life - wounds}/{life}" if wounds and isinstance(life, int) else life_text(entry)
    return f"{text} {encounter.ruleset.life_unit}"
