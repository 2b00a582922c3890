"""Range bands, how far a move gets, and how hard a shot is."""

from math import inf

from tracker.engine.attack import Attack
from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatant import Combatant
from tracker.engine.rolls import Modifier
from tracker.engine.ruleset import RangeBand, RangeRules
from tracker.engine.state import Fight
from tracker.rulesets.adventure.derived_stats import derived_stats
from tracker.rulesets.adventure.locks import FREE, REACH, targetable_enemies
from tracker.rulesets.adventure.options import AdventureFight, AdventureOptions
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureSheet
from tracker.rulesets.common.conditions import condition_modifiers


class AdventureRanges(RangeRules[AdventureSheet, AdventureOptions]):
    bands = (
        RangeBand("locked", up_to=REACH, typical=REACH, difficulty=5),
        RangeBand("short", up_to=20, typical=10, difficulty=5),
        RangeBand("medium", up_to=50, typical=35, difficulty=7),
        RangeBand("long", up_to=inf, typical=60, difficulty=10),
    )
    hindrances = {"dark": 2, "prone": 2, "shield": 2, "cover": 2}

    def shot_difficulty(self, fight: Fight, shot: Attack) -> tuple[Modifier, ...]:
        band, *raised = shot.difficulty
        conditions = condition_modifiers(fight.combatants[shot.defender], "shot")
        # A prone target counts once, whether its condition or the GM says so.
        covered = self.hindrances.keys() & dict(conditions).keys()
        by_gm = [(name, amount) for name, amount in dict(raised).items() if name not in covered]
        return band, *by_gm, *conditions

    def metres_left(self, fight: AdventureFight, who: AdventureCombatant) -> int:
        return max(0, derived_stats(fight, who).move - fight.moved)

    def targetable_enemies(self, fight: Fight, who: Combatant) -> list[Combatant]:
        return targetable_enemies(fight, who)

    def plan_move(self, fight: Fight, who: Combatant, metres: int) -> Move:
        enemies = targetable_enemies(fight, who)
        return fight.battlefield.plan_move(who, metres, enemies, can_pass=FREE in who.marks)


RANGES = AdventureRanges()
