"""What is worked out about a combatant, and kept until its stats change."""

from dataclasses import dataclass, field
from typing import Any

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import Node
from tracker.engine.attack import Attack
from tracker.engine.combatant import Combatant, Profile
from tracker.rulesets.from_file.weapons import Routines


@dataclass(slots=True, eq=False)
class Cache:
    stats: dict[str, Node] = field(default_factory=dict)
    routines: Routines | None = None
    initiative: RollPlan | None = None
    # By the target's id, and the number of attacks already made in the turn.
    usual_attacks: dict[tuple[int, int], Attack] = field(default_factory=dict)
    # By the attack, and whether it is within reach: its `AttackPlans`, and the target's cache.
    attack_plans: dict[tuple[Attack, bool], Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, ()  # The forecast's process fills its own.


def cache_of(who: Profile) -> Cache:
    if not isinstance(who, Combatant):
        return Cache()
    if not isinstance(who.cache, Cache):
        who.cache = Cache()
    return who.cache
