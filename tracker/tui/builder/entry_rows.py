"""How the builder lists an entry."""

from dataclasses import replace

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import Entry
from tracker.engine.combatants.combatant import FOES, PARTY
from tracker.engine.state import Fight
from tracker.session.start import forecast_start
from tracker.views.gm import flags
from tracker.views.lines import Line, Span, pad, shorten_name, side_role


def alone_in_a_fight(entry: Entry, encounter: Encounter) -> Fight:
    alone = entry.with_basics(count=1, at=None)
    return forecast_start(replace(encounter, entries=[alone], map=None)).fight


def place_text(entry: Entry, encounter: Encounter) -> str:
    """Empty on a map, unless it has a square of its own."""
    if encounter.map:
        return str(entry.basics.at or "")
    ((start,),) = encounter.battlefield.starting_places([entry.start(1)], [])
    return encounter.battlefield.describe(start)


def life_text(entry: Entry) -> str:
    basics = entry.basics
    return f"{basics.lp} less {basics.wounds}" if basics.wounds else str(basics.lp)


def entry_row(entry: Entry, encounter: Encounter, placed: bool = True) -> Line:
    basics, ruleset, fight = entry.basics, encounter.ruleset, alone_in_a_fight(entry, encounter)
    (who,) = fight.order
    name_width = 19 if placed else 25
    name = shorten_name(basics.name, name_width - 1 if basics.count == 1 else name_width - 5)
    if basics.count != 1:
        name += f" ×{basics.count}"
    place = (
        f"{place_text(entry, encounter):>6} "
        if placed and encounter.battlefield.has_distances
        else ""
    )
    life = f"{who.life}/{basics.lp}" if basics.wounds else basics.lp
    # In the builder's own list, the sheet is shown beside it.
    facts = (
        [] if placed else ruleset.card_facts(fight, who)[:3] + [each.name for each in who.abilities]
    )
    own_side = list(fight.other_sides)
    return [
        Span(
            pad(name, name_width),
            side_role(
                who.side,
                [each.side for each in encounter.entries if each.side not in (PARTY, FOES)],
            ),
        ),
        Span(f"{life:>5} {ruleset.life_unit} "),
        Span(place, "dice"),
        Span("".join(f" {flag} ·" for flag in own_side + flags(fight, who, ruleset)), "warning"),
        Span(f" {' · '.join(facts)}", "muted"),
    ]
