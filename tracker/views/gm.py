"""The whole of a fight, as text and as JSON."""

from typing import Any

from rich.cells import cell_len

from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Combatant, Fight
from tracker.views.lines import pad
from tracker.views.log import condition_text, number, verdict


def flags(who: Combatant) -> list[str]:
    """Whatever sets it apart just now, the weightiest first."""
    shown: list[str] = [] if who.status == "active" else [who.status]
    if who.hidden:
        shown.append("hidden" if who.appears is None else f"hidden to round {who.appears}")
    shown += map(condition_text, who.conditions)
    if who.standing:
        shown += [mark for mark in ("free", "fleeing") if mark in who.marks]
        shown += [] if who.flanking is None else [f"flanks #{who.flanking}"]
    return shown


def traits(who: Combatant) -> list[str]:
    shown = ["cornered"] * who.cornered + ["holds"] * who.holds
    return shown if who.nature == "sentient" else [*shown, who.nature]


def pair_names(fight: Fight, ruleset: Ruleset) -> list[list[str]]:
    return [[who.name for who in fight.in_turn_order(pair)] for pair in ruleset.facing(fight)]


def status_lines(fight: Fight, ruleset: Ruleset) -> list[str]:
    turn = "" if fight.turn is None else f" · {fight.combatants[fight.turn].name}'s turn"
    lines = [f"{fight.name} · {fight.rules} · round {fight.round} · {fight.phase}{turn}"]
    lines += [verdict(fight.winner)] if fight.decided else []
    present = fight.present()
    width = min(24, max((cell_len(who.name) for who in present), default=0))
    for who in present:
        parts = [f"{who.life}/{who.max_life} {ruleset.life_unit}"]
        parts.append(f"{who.side} {'PC' if who.player else 'NPC'}")
        parts += [f"at {number(who.position)} m"] if ruleset.ground else []
        parts += flags(who) + ruleset.facts(fight, who) + traits(who)
        parts += [f"notes: {who.notes}"] if who.notes else []
        lines.append(f"#{who.id:<2} {pad(who.name, width)}  {' · '.join(parts)}")
    if pairs := pair_names(fight, ruleset):
        lines.append(f"Pairs: {', '.join(' × '.join(pair) for pair in pairs)}")
    return lines


def as_json(fight: Fight, ruleset: Ruleset) -> dict[str, Any]:
    return {
        "name": fight.name,
        "rules": fight.rules,
        "round": fight.round,
        "phase": fight.phase.value,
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
                "position": who.position,
                "hidden": who.hidden,
                "conditions": [condition.name for condition in who.conditions],
            }
            for who in fight.present()
        ],
    }
