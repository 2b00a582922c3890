"""How the builder lists an encounter's notes and triggers, and warns of those in danger."""

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.trigger_editing import (
    AbilitySlot,
    abilities_of,
    naming,
    on_places,
    slots_in,
)
from tracker.content.encounters.triggers import trigger_mistakes
from tracker.engine.combatants.abilities import Ability
from tracker.text import fold, join_words
from tracker.tui.widgets.columns import OPTIONAL
from tracker.tui.widgets.previews import paragraph
from tracker.views.abilities import ability_summary
from tracker.views.lines import Line, Span

Mistakes = dict[AbilitySlot, list[str]]


def mistakes_by_slot(encounter: Encounter) -> Mistakes:
    found: Mistakes = {}
    slots = slots_in(encounter)
    for entry, ability, _, text in trigger_mistakes(encounter):
        for slot, each in slots.items():
            if each is ability and (slot.owner is None or encounter.entries[slot.owner] is entry):
                found.setdefault(slot, []).append(text)
    return found


def rows(encounter: Encounter, mistakes: Mistakes) -> list[tuple[Line, AbilitySlot]]:
    """Returns a row for each trigger, and for any other ability that has a mistake."""
    return [
        (_row(encounter, slot, ability, slot in mistakes), slot)
        for slot, ability in slots_in(encounter).items()
        if ability.when or slot in mistakes
    ]


def _row(encounter: Encounter, slot: AbilitySlot, ability: Ability, is_wrong: bool) -> Line:
    has_when = ability.when and ability.has_own_name
    when = [OPTIONAL, Span(str(ability.when), "muted")] if has_when else []
    title = _title(encounter, slot, ability)
    return [Span(f"! {title}", "bad") if is_wrong else Span(title, "dice"), *when]


def _title(encounter: Encounter, slot: AbilitySlot, ability: Ability) -> str:
    if slot.owner is None:
        return ability.name
    return f"{encounter.entries[slot.owner].basics.name}: {ability.name}"


def slots_to_offer(encounter: Encounter, owner: int) -> list[tuple[Line, AbilitySlot]]:
    """Returns rows for the two kinds of new trigger, and for each ability of the entry."""
    name, own = encounter.entries[owner].basics.name, abilities_of(encounter, owner)
    return [
        ([Span("A new trigger for the encounter…")], AbilitySlot(None, len(encounter.triggers))),
        ([Span(f"A new trigger or ability for {name}…")], AbilitySlot(owner, len(own))),
        *[
            (
                [
                    Span(f"{each.name}  ", "dice"),
                    Span(ability_summary(each, encounter.ruleset), "muted"),
                ],
                AbilitySlot(owner, position),
            )
            for position, each in enumerate(own)
        ],
    ]


def preview(encounter: Encounter, slot: AbilitySlot, mistakes: Mistakes, width: int) -> list[Line]:
    ability = slots_in(encounter)[slot]
    lines = paragraph(_title(encounter, slot, ability), width, "dice bold")
    lines += paragraph(ability_summary(ability.changed(do=()), encounter.ruleset), width, "text")
    for order in ability.do:
        lines += paragraph(f"→ {order}", width)
    for mistake in mistakes.get(slot, ()):
        lines += paragraph(mistake, width, "bad")
    return lines


def warning_after(before: Encounter, after: Encounter, broken: list[str]) -> str:
    """Says which triggers a change has broken or may have, or returns nothing."""
    if broken:
        more = " Others are marked with ! too." if broken[1:] else ""
        return f"{broken[0]} Edit it, or undo.{more}"
    kept = {fold(each.basics.name) for each in after.entries}
    for name in (each.basics.name for each in before.entries):
        if fold(name) not in kept and (left := naming(after, name)):
            return f"{name} is gone, and is still named in {_names(left)}."
    return ""


def warning_of_new_ground(encounter: Encounter) -> str:
    placed = on_places(encounter)
    return f"The ground is new. Check the places in {_names(placed)}." if placed else ""


def _names(abilities: list[Ability]) -> str:
    names = list(dict.fromkeys(each.name for each in abilities))
    return join_words([*names[:3], "more"] if names[4:] else names)
