"""Range bands, how far a move gets, and how hard a shot is."""

from math import inf

from tracker.engine.battlefield.protocol import Move, Mover
from tracker.engine.combatants.attack import Attack
from tracker.engine.rolls import Modifier
from tracker.engine.rules.budget import TurnBudget
from tracker.engine.rules.movement import walk
from tracker.engine.ruleset import RangeBand, RangeRules
from tracker.engine.state import Fight
from tracker.rulesets.adventure.derived_stats import REACH, derived_stats
from tracker.rulesets.adventure.melee.front import FREE, has_front
from tracker.rulesets.adventure.melee.locks import targetable_enemies
from tracker.rulesets.adventure.melee.pairing import new_pairs
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.common.conditions import condition_modifiers

COVER = "cover"


class AdventureBudget(TurnBudget[AdventureSheet, AdventureOptions]):
    def move(self, fight: AdventureFight, who: AdventureCombatant) -> float:
        return derived_stats(fight, who).move


class AdventureRanges(RangeRules[AdventureSheet, AdventureOptions]):
    bands = (
        RangeBand("locked", up_to=REACH, typical=REACH, difficulty=5),
        RangeBand("short", up_to=20, typical=10, difficulty=5),
        RangeBand("medium", up_to=50, typical=35, difficulty=7),
        RangeBand("long", up_to=inf, typical=60, difficulty=10),
    )
    is_aimed_by_band = True
    hindrances = {"dark": 2, "prone": 2, "shield": 2, COVER: 2}

    def shot_band(self, metres: float) -> RangeBand:
        """Returns the range band of a shot. One from within reach counts as at short range."""
        return self.band_at(max(metres, self.bands[1].typical))

    def shot_difficulty(self, fight: Fight, shot: Attack) -> tuple[Modifier, ...]:
        band, *raised = shot.difficulty
        conditions = condition_modifiers(fight.combatants[shot.defender], "shot")
        # A prone target counts once, whether its condition or the GM says so.
        covered = self.hindrances.keys() & dict(conditions).keys()
        by_gm = [(name, amount) for name, amount in dict(raised).items() if name not in covered]
        return band, *by_gm, *conditions

    def mover(self, fight: AdventureFight, who: AdventureCombatant) -> Mover:
        enemies, left = targetable_enemies(fight, who), self.move_left(fight, who)
        return Mover(who, enemies, fight.order, FREE in who.marks, left, who.spent.move > 0)

    def enemy_met(self, fight: AdventureFight, who: AdventureCombatant, move: Move) -> int | None:
        if not move.stopped_by:
            return None
        after = fight.copy()
        for event in walk(who, move):
            event.apply(after)
        for event in new_pairs(after):
            event.apply(after)
        opponents = after.combatants[who.id].opponents
        if opponents or has_front(fight):
            return opponents[0] if opponents else None
        return move.stopped_by


BUDGET = AdventureBudget()
RANGES = AdventureRanges(BUDGET)
