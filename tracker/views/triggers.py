"""Triggers, traps and zones in words."""

from operator import itemgetter
from typing import NamedTuple

from tracker.engine.battlefield.areas import Area
from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.when import WhenClause
from tracker.engine.events.abilities import AbilitySet
from tracker.engine.events.combatant import Moved
from tracker.engine.events.triggers import SetOff, TriggerSet
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.triggers.prepared import DEEDS
from tracker.engine.triggers.traps import Trap, armed_traps, take_move, traps_on_the_way
from tracker.engine.zones import Zone
from tracker.saves.history import History
from tracker.text import join_orders, pluralize
from tracker.views.abilities import ability_summary, uses_text

_NOT_OF_A_ZONE = dict.fromkeys(("when", "spell", "range", "lasts", "at", "on", "recharge")) | {
    "do": (),
    "ask": False,
}


class TriggerRow(NamedTuple):
    title: str
    state: str  # Such as `armed` or `2 rounds left`.
    summary: str
    is_live: bool
    owner: Combatant | None = None
    ability: Ability | None = None  # None for a zone.
    zone: Zone | None = None
    when: str = ""  # In whole words, as are those of the effect.
    effect: str = ""


def trigger_rows(history: History) -> list[TriggerRow]:
    fight, ruleset, gone_off = history.fight, history.ruleset, _gone_off(history)
    rows = [
        _trigger_row(fight, ruleset, owner, each, (owner and owner.id, each.name) in gone_off)
        for owner, each in fight.prepared_triggers()
    ]
    for zone in fight.zones:
        title = f"{zone.ability.name}{zone_place(fight, zone)}"
        left = f"{pluralize(zone.timer.rounds or 0, 'round')} left"
        summary = ability_summary(zone.ability.changed(when=None, spell=None, do=()), ruleset)
        when = "when somebody enters it or starts a turn in it"
        when = "when it is used again" if zone.ability.roams else when
        effect = ability_summary(zone.ability.changed(**_NOT_OF_A_ZONE), ruleset)
        rows.append(TriggerRow(title, left, summary, True, None, None, zone, when, effect))
    return rows


def trigger_lines(history: History) -> list[str]:
    rows = trigger_rows(history)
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


def has_had_its_round(fight: Fight, ability: Ability) -> bool:
    """Says whether the trigger waits for the start of a round that has begun already."""
    is_beginning = any(each.when == "round begins" for each in fight.happenings)
    clause = ability.clause
    return bool(clause and clause.round and clause.round + is_beginning <= fight.round)


def _gone_off(history: History) -> set[tuple[int | None, str]]:
    """Returns the owners and names of the triggers that going off has disarmed, and not the GM."""
    is_spent: dict[tuple[int | None, str], bool] = {}
    has_any_gone_off = False  # Until then, a quiet change is the file's.
    for event in history.events():
        has_any_gone_off |= isinstance(event, SetOff)
        if isinstance(event, AbilitySet | TriggerSet):
            key = event.who if isinstance(event, AbilitySet) else None, event.ability.name
            is_spent[key] = has_any_gone_off and event.quietly and not event.ability.armed
    return {key for key, spent in is_spent.items() if spent}


def _trigger_row(
    fight: Fight, ruleset: Ruleset, owner: Combatant | None, ability: Ability, has_gone_off: bool
) -> TriggerRow:
    state, clause = uses_text(ability) or "armed", ability.clause
    is_past = has_had_its_round(fight, ability)
    if owner and not owner.is_active:
        state = owner.status
    elif has_gone_off and not ability.armed:
        state = "gone off"
    elif is_past and ability.is_available:
        state = "past"
    is_live = ability.is_available and not is_past and (owner is None or owner.is_active)
    title = f"{owner.name}: {ability.name}" if owner else ability.name
    summary = ability_summary(ability, ruleset)
    when = _when_in_words(owner, clause) if clause else ""
    when += ", if you agree" if ability.ask else ""
    at_once = ability_summary(ability.changed(when=None, ask=False, do=()), ruleset)
    effect = ". Then: ".join(filter(None, (at_once, join_orders(ability.do))))
    return TriggerRow(title, state, summary, is_live, owner, ability, None, when, effect)


def _when_in_words(owner: Combatant | None, clause: WhenClause) -> str:
    if clause.kind == "round begins":
        return f"as round {clause.round} begins" if clause.round else "as each round begins"
    if clause.kind == "door opens" and not clause.who:
        return f"when the door at {clause.where} opens"
    who = clause.who or (owner.name if owner else "anyone")
    return f"when {who} {DEEDS.get(clause.kind, clause.deed)}"


def stretch_on_line(area: Area) -> tuple[Place, Place]:
    """Returns the lowest and the highest place that an area covers on the line."""
    (form, length, _), (start, *_), (_, way) = area
    if form == "burst":
        return start - length, start + length
    return min(start + way, start + way * length), max(start + way, start + way * length)


def stretch_in_words(fight: Fight, area: Area) -> str:
    return " to ".join(dict.fromkeys(map(fight.battlefield.describe, stretch_on_line(area))))


def names_at(fight: Fight, place: Place) -> list[str]:
    """Returns the names of the armed traps and of the zones at that place."""
    areas = [(zone.ability.name, fight.area_of(zone)) for zone in fight.zones]
    return [trap_name(trap) for trap in armed_traps(fight) if place in trap.places] + [
        name for name, area in areas if area and fight.battlefield.covers(area, place)
    ]


def trap_name(trap: Trap) -> str:
    return trap.ability.name if trap.ability.has_own_name else "a trigger"


def stopped_by_trap(fight: Fight, who: Combatant, move: Move) -> tuple[Move, str]:
    """Returns as much of the move as will be made, and the name of a trap that it sets off."""
    if not (met := traps_on_the_way(fight, who, move)):
        return move, ""
    moved = take_move(fight, who, move)[-1]
    assert isinstance(moved, Moved)
    made = move if moved.after == move.end else fight.battlefield.stop_at(who, move, moved.after)
    return made, trap_name(min(met, key=itemgetter(0))[1])
