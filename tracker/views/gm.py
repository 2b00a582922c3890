"""The whole of a fight, as text and as JSON."""

from rich.cells import cell_len

from tracker.engine.combatants.combatant import FOES, PARTY, Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.saves.history import History
from tracker.views.abilities import ability_label, ability_summary
from tracker.views.lines import pad
from tracker.views.maps import position_in_words
from tracker.views.players.witness import differing_names
from tracker.views.triggers import trigger_rows
from tracker.views.wording import condition_text, place_text, verdict


def flags(fight: Fight, who: Combatant, ruleset: Ruleset, seen_as: str | None = None) -> list[str]:
    """Whatever sets it apart just now, the most important first."""
    shown: list[str] = [] if who.status == "active" else [who.status]
    shown[:0] = ruleset.card_flags(fight, who)
    if who.is_asleep:
        shown.append("asleep")
    if who.hidden:
        shown.append("hidden" if who.appears is None else f"hidden to round {who.appears}")
    shown += map(condition_text, who.conditions)
    if who.is_active:
        shown += [mark for mark in ruleset.shown_marks if mark in who.marks]
        if who.spent.actions and who.opponents:
            shown.append("only parries")
        if who.flanking is not None:
            shown.append(f"flanks {fight.combatants[who.flanking].name}")
        if who.guarding is not None:
            shown.append(f"guards {fight.combatants[who.guarding].name}")
    if seen_as:
        shown.append(f"seen as {seen_as}")
    return shown


def traits(who: Combatant) -> list[str]:
    applies = {"cornered": who.cornered, "holds": who.holds, who.nature: who.nature != "sentient"}
    applies |= {f"size {who.size}": who.size > 1, "front": who.front}
    return [trait for trait, is_true in applies.items() if is_true]


def pair_names(fight: Fight, ruleset: Ruleset) -> list[list[str]]:
    return [[who.name for who in fight.in_turn_order(pair)] for pair in ruleset.facing(fight)]


def status_lines(history: History) -> list[str]:
    fight, ruleset, seen_as = history.fight, history.ruleset, differing_names(history)
    turn = "" if fight.turn is None else f" · {fight.combatants[fight.turn].name}'s turn"
    lines = [f"{fight.name} · {fight.rules} · round {fight.round} · {fight.phase}{turn}"]
    if fight.decided:
        lines.append(verdict(fight.winner))
    if fight.notes:
        lines.append(f"Notes: {fight.notes}")
    present = fight.present()
    width = min(24, max((cell_len(who.name) for who in present), default=0))
    for who in present:
        details = " · ".join(_details(fight, ruleset, who, seen_as.get(who.id)))
        lines.append(f"#{who.id:<2} {pad(who.name, width)}  {details}")
    if pairs := pair_names(fight, ruleset):
        lines.append(f"Pairs: {', '.join(' × '.join(pair) for pair in pairs)}")
    for row in trigger_rows(history):
        lines += [] if row.owner else [f"{row.title} ({row.state}): {row.summary}"]
    return lines


def _details(fight: Fight, ruleset: Ruleset, who: Combatant, seen_as: str | None) -> list[str]:
    details = [
        f"{who.life}/{who.max_life} {ruleset.life_unit}",
        f"{who.side} {'PC' if who.player else 'NPC'}",
    ]
    if place := position_in_words(fight, fight.map, who) if fight.map else place_text(fight, who):
        details.append(f"at {place}")
    details += flags(fight, who, ruleset, seen_as) + ruleset.card_facts(fight, who) + traits(who)
    details += [
        f"{ability_label(each)}: {ability_summary(each, ruleset)}".rstrip(": ")
        for each in who.abilities
    ]
    details += [f"{each.name}: {each.left}/{each.most}" for each in who.resources]
    if who.loot:
        details.append(f"loot: {', '.join(who.loot)}")
    if left := ruleset.abilities.not_played(who):
        details.append(f"not played: {', '.join(left)}")
    return [*details, f"notes: {who.notes}"] if who.notes else details


def fight_as_json(fight: Fight, ruleset: Ruleset) -> dict[str, object]:
    return {
        "name": fight.name,
        "rules": fight.rules,
        "round": fight.round,
        "phase": fight.phase,
        "turn": None if fight.turn is None else fight.combatants[fight.turn].name,
        "winner": fight.winner,
        "pairs": pair_names(fight, ruleset),
        "combatants": [
            {
                "name": who.name,
                "side": who.side,
                "player": who.player,
                "life": who.life,
                "max_life": who.max_life,
                "status": who.status,
                **fight.battlefield.as_json(who),
                "size": who.size,
                "hidden": who.hidden,
                **({"asleep": who.is_asleep} if who.wakes_with else {}),
                "conditions": [condition.name for condition in who.conditions],
                **_abilities_as_json(who),
                **_resources_as_json(who),
                "not_played": ruleset.abilities.not_played(who),
                **({"carried_loot": list(who.loot)} if who.loot else {}),
                **({"texts": dict(who.texts)} if who.texts else {}),
                **ruleset.stats_as_json(who),
            }
            for who in fight.present()
        ],
    }


def _resources_as_json(who: Combatant) -> dict[str, object]:
    return {"resources": {each.name: each.left for each in who.resources}} if who.resources else {}


def _abilities_as_json(who: Combatant) -> dict[str, object]:
    listed = [
        {"name": each.name, "uses": each.uses, "ready": each.is_available} for each in who.abilities
    ]
    return {"abilities": listed} if listed else {}


def by_side(fight: Fight) -> list[Combatant]:
    """As the cards stand: by side, the party first, and the active of each in turn order."""
    present = fight.involved()
    sides = {side: index for index, side in enumerate((PARTY, FOES, *fight.other_sides))}
    return sorted(present, key=lambda who: (not who.in_party, sides[who.side], not who.is_active))


def opponents_of_all(fight: Fight, ruleset: Ruleset) -> dict[int, list[int]]:
    """Only those who fight somebody are in it."""
    opponents: dict[int, list[int]] = {}
    for one, other in ruleset.facing(fight):
        opponents.setdefault(one, []).append(other)
        opponents.setdefault(other, []).append(one)
    return opponents
