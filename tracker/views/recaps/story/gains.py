"""What a member of the party has gained from one moment to another, in words."""

from tracker.engine.combatants.combatant import Profile
from tracker.engine.combatants.loot import loot_changes
from tracker.engine.combatants.sheet import Sheet
from tracker.engine.ruleset import Ruleset
from tracker.text import fold, join_words


def level_gained(before: Sheet, after: Sheet) -> list[str]:
    """Returns a phrase such as `reaches level 4`, or none."""
    old, new = (dict(each).get("level") for each in (before, after))
    has_risen = isinstance(old, int) and isinstance(new, int) and new > old
    return [f"reaches level {new}"] if has_risen else []


def gains_between_saves(before: Profile, after: Profile, ruleset: Ruleset) -> list[str]:
    """Returns what a rest, a level or loot has changed between two saves."""
    recovered = (before.max_life - before.life) - (after.max_life - after.life)
    gains = [f"recovers {recovered} {ruleset.life_unit}"] if recovered > 0 else []
    gains += level_gained(before.sheet, after.sheet)
    changes = loot_changes(before.loot, after.loot)
    found = [str(each) for each in changes if each.amount > 0]
    found += _new_gear(before, after, ruleset) + _new_uses(before, after)
    return [*gains, f"gets {join_words(found)}"] if found else gains


def _new_gear(before: Profile, after: Profile, ruleset: Ruleset) -> list[str]:
    had = {item.name for slot in ruleset.gear if (item := getattr(before.sheet, slot, None))}
    found = []
    for slot in ruleset.gear:
        old, new = getattr(before.sheet, slot, None), getattr(after.sheet, slot)
        if new and new.name and new.name not in had:
            found.append(new.name)
        elif (more := (getattr(new, "ammo", 0) or 0) - (getattr(old, "ammo", 0) or 0)) > 0:
            found.append(f"{more} ammunition")
    return found


def _new_uses(before: Profile, after: Profile) -> list[str]:
    """Leaves out triggers, of which their bearer may know nothing."""
    had = {fold(each.name): each.after_fight().uses or 0 for each in before.abilities}
    found = []
    for each in after.chosen_abilities:
        more = (each.uses or 0) - had.get(fold(each.name), 0)
        if more > 0 or fold(each.name) not in had:
            found.append(f"{each.name} ×{more}" if more > 1 else each.name)
    return found
