"""How two states of one fight differ, in words."""

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.views.wording import verdict


def changes_between(old: Fight, new: Fight, ruleset: Ruleset) -> list[str]:
    changes = []
    for who in old.present():
        after = new.combatants.get(who.id)
        if not after:
            changes.append(f"{who.name} has not joined")
        elif parts := _changes_of(who, after, ruleset.life_unit):
            changes.append(f"{who.name} {', '.join(parts)}")
    if (old.decided, old.winner) != (new.decided, new.winner):
        changes.append(verdict(new.winner).rstrip(".") if new.decided else "the fight is on again")
    if old.round != new.round:
        changes.append(f"it is round {new.round}")
    return changes


def _changes_of(old: Combatant, new: Combatant, life_unit: str) -> list[str]:
    parts = [f"{old.life} → {new.life} {life_unit}"] if old.life != new.life else []
    if old.status != new.status:
        parts.append(new.status if new.status != "active" else f"not {old.status}")
    had, has = ([each.name for each in who.conditions] for who in (old, new))
    parts += [name for name in has if name not in had]
    return parts + [f"not {name}" for name in had if name not in has]
