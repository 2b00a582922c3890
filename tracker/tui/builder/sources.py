"""Where the builder's combatants come from, and how it lists them."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from tracker.content import parties
from tracker.content.encounters import Encounter
from tracker.content.entries import Entry, read_entry
from tracker.content.library import CREATURES, Library
from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.dice.seeded import SeededDice, fresh_seed
from tracker.errors import Refusal
from tracker.files import paths
from tracker.session.start import forecast_start
from tracker.tui.drawing import truncate
from tracker.views.gm import flags, traits
from tracker.views.lines import Line, Span, pad, side_role

Recruits = list[Entry] | Literal["blank", "roll up"]


def entry_row(entry: Entry, encounter: Encounter, placed: bool = True) -> Line:
    basics, ruleset = entry.basics, encounter.ruleset
    single = entry._replace(basics=basics.changed(count=1))
    fight = forecast_start(replace(encounter, entries=[single])).fight
    (who,) = fight.order
    name = truncate(basics.name, 16) + f" ×{basics.count}" * (basics.count != 1)
    life = f"{who.life}/{basics.lp}" if basics.wounds else basics.lp
    facts = ruleset.facts(fight, who)[:4] + traits(who)
    own_side = [who.side] * (side_role(who.side) == "other")
    return [
        Span(pad(name, 21), side_role(who.side)),
        Span(f"{life:>5} {ruleset.life_unit} "),
        Span(f"{who.position:>4} m " if placed and ruleset.ground else "", "dice"),
        Span("".join(f" {flag} ·" for flag in own_side + flags(who)), "warning"),
        Span(f" {' · '.join(facts)}", "muted"),
    ]


def creatures(encounter: Encounter, library: Library) -> list[tuple[Line, Recruits]]:
    rows: list[tuple[Line, Recruits]] = []
    for item in sorted(library.section(CREATURES).values(), key=lambda item: item.name.casefold()):
        try:
            entry = read_entry({"from": item.name}, library)
        except Refusal as refusal:
            library.warnings.append(f"The library's {item.name}: {refusal}")
            continue
        yours = [Span(" · yours", "accent")] * (item.source == "yours")
        rows.append((entry_row(entry, encounter, placed=False) + yours, [entry]))
    return [*rows, ([Span("A new sheet…")], "blank")]


def party_sources(encounter: Encounter) -> list[tuple[Line, Recruits]]:
    rows: list[tuple[Line, Recruits]] = []
    if encounter.ruleset.roll_up:
        rows.append(([Span("Roll up a character")], "roll up"))
    rows.append(([Span("A new sheet…")], "blank"))
    for path in (*paths.files_in(paths.parties_folder(), ".toml", ".csv"), *parties.examples()):
        with suppress(Refusal):
            party = parties.read_party(path)
            names = ", ".join(entry.basics.name for entry in party.entries)
            is_own = path.parent == paths.parties_folder()
            label = f"Party: {party.name}" if is_own else f"From {party.name}"
            if party.ruleset is encounter.ruleset:
                rows.append(([Span(pad(f"{label} ", 30)), Span(names, "muted")], party.entries))
    return rows


def rolled_up(encounter: Encounter, library: Library) -> Entry:
    assert encounter.ruleset.roll_up
    dice = SeededDice(fresh_seed())
    fields = encounter.ruleset.roll_up(lambda notation: roll(parse(notation), dice.face).total)
    return read_entry({"name": f"Hero {len(encounter.party()) + 1}", **fields}, library, True)
