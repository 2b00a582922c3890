"""The GM's list of triggers and zones."""

from typing import NamedTuple

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.zones import Zone
from tracker.text import pluralize
from tracker.views.abilities import ability_summary, uses_text


class TriggerRow(NamedTuple):
    title: str
    state: str  # Such as `armed` or `2 rounds left`.
    summary: str
    is_live: bool
    owner: Combatant | None = None
    ability: Ability | None = None  # None for a zone.
    zone: Zone | None = None


def trigger_rows(fight: Fight, ruleset: Ruleset) -> list[TriggerRow]:
    rows = [_trigger_row(fight, ruleset, *each) for each in fight.prepared_triggers()]
    for zone in fight.zones:
        title = f"{zone.ability.name}{zone_place(fight, zone)}"
        left = f"{pluralize(zone.timer.rounds or 0, 'round')} left"
        summary = ability_summary(zone.ability.changed(when=None, spell=None, do=()), ruleset)
        rows.append(TriggerRow(title, left, summary, True, zone=zone))
    return rows


def trigger_lines(fight: Fight, ruleset: Ruleset) -> list[str]:
    rows = trigger_rows(fight, ruleset)
    return [f"{row.title} ({row.state}): {row.summary}" for row in rows] or [
        "There are no triggers."
    ]


def zone_place(fight: Fight, zone: Zone) -> str:
    """Returns words such as ` at G5` or ` with Ann`, which are empty with no distances."""
    if zone.user and zone.anchor is not None:
        return f" with {fight.combatants[zone.user].name}"
    if not zone.area:
        return ""
    link = "at" if zone.area.shape.form == "burst" else "from"
    return f" {link} {fight.battlefield.describe(zone.area.starts[0])}"


def _trigger_row(
    fight: Fight, ruleset: Ruleset, owner: Combatant | None, ability: Ability
) -> TriggerRow:
    state, clause = uses_text(ability) or "armed", ability.clause
    is_past = bool(clause and clause.round and clause.round < fight.round)
    if owner and not owner.is_active:
        state = owner.status
    elif is_past and ability.is_available:
        state = "past"
    is_live = ability.is_available and not is_past and (owner is None or owner.is_active)
    title = f"{owner.name}: {ability.name}" if owner else ability.name
    return TriggerRow(title, state, ability_summary(ability, ruleset), is_live, owner, ability)
