"""The conditions that `adventure` and `pool` share, and what a condition adds to a roll."""

from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.conditions import PRONE, Condition
from tracker.engine.rolls import Modifier

EFFECTS = ("test", "damage", "protection", "shot")

BOUND = Condition("bound", effects=(("test", -4),), helpless=True)
ENSLAVED = Condition("enslaved")
CONDITIONS = {
    condition.name: condition
    for condition in (
        Condition(PRONE, effects=(("test", -2), ("shot", 2))),
        Condition("stunned", helpless=True),
        Condition("shielded", effects=(("protection", 1), ("shot", 2))),
        BOUND,
    )
}


def condition_modifiers(who: Profile, effect: str, sign: int = 1) -> list[Modifier]:
    """Returns what the combatant's conditions add to `effect`, each under its condition's name."""
    return [
        (condition.name, sign * amount)
        for condition in who.conditions
        for name, amount in condition.effects
        if name == effect
    ]


def has_condition(who: Combatant, name: str) -> bool:
    return any(condition.name == name for condition in who.conditions)


def is_prisoner(who: Combatant) -> bool:
    return has_condition(who, BOUND.name) or has_condition(who, ENSLAVED.name)
