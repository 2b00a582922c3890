"""What a round of a condition is worth, as a rough guess in points of life for suggestions."""

from tracker.dice.formulas import TARGET, parse_formula
from tracker.dice.rolling import typical_total
from tracker.engine.actions.ability_targets import CHANCE_TO_HIT
from tracker.engine.actions.targets import in_range
from tracker.engine.combatants.conditions import Condition
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.game.calculator import cache_of
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Weapon

_LEAST_THREAT = 4
_FAR_BETTER = 1.3
_A_POINT = 0.08  # The share of damage that one more on a roll of a d20 is worth.
_AN_EDGE = 0.3  # Likewise advantage.
# For the effects that help their bearer's attacks, and for those that help against others'.
_OF_OWN_DAMAGE = {
    "test": _A_POINT,
    "advantage": _AN_EDGE,
    "str_attack_advantage": _AN_EDGE,
    "extra_action": 1,
    "extra_attack": 0.4,
    "spares_source": -0.25,
    "runs_away": -1,
}
_OF_DAMAGE_TAKEN = {
    "exposed_near": -_AN_EDGE / 2,
    "exposed_far": -_AN_EDGE / 2,
    "critical_near": -_AN_EDGE,
    "resists_all": 0.5,
}


class ConditionWorth:
    def __init__(self, game: Definition, mechanics: GameMechanics) -> None:
        self._arsenal, self._move = mechanics.arsenal, game.movement.move
        self._budget = mechanics.game_budget
        against = parse_formula(game.attack.against or "0").names if game.attack else ()
        self._defences = {name.removeprefix(TARGET) for name in against}

    def each_round(self, fight: GameFight, who: Fighter, condition: Condition) -> float:
        """Returns what the bearer gains in a round, which is negative for a bad condition."""
        dealt, enemies = self.threat(who), fight.enemies_of(who)
        friends = sum(each.in_play and each.side == who.side for each in fight.order)
        taken = sum(map(self.threat, enemies)) / max(1, friends)
        gain = -dealt if condition.helpless else 0.0
        for effect, written in condition.all_effects.items():
            amount = written if isinstance(written, int) else typical_total(written)
            if effect in ("extra_action", "extra_attack") and self._is_too_far(fight, who):
                continue
            if effect in _OF_OWN_DAMAGE:
                gain += amount * _OF_OWN_DAMAGE[effect] * dealt * (not condition.helpless)
            elif effect in _OF_DAMAGE_TAKEN:
                gain += amount * _OF_DAMAGE_TAKEN[effect] * taken
            elif effect in self._defences:
                gain += amount * _A_POINT * taken
            elif effect == "damage":
                gain += amount * CHANCE_TO_HIT * max(map(len, self._arsenal.routines(who)))
            elif effect.startswith("resists_"):
                gain += 0.1 * taken
            elif effect == self._move and amount < 0:
                gain -= 0.1 * dealt
        return gain

    def _is_too_far(self, fight: GameFight, who: Fighter) -> bool:
        """Says whether it fights hand to hand, and can get at no enemy in its next turn."""
        farthest = self._arsenal.reach + self._budget.move_left(fight, who)
        is_near = in_range(fight, who, fight.enemies_of(who), farthest)
        return not is_near and prefers_melee(*self._arsenal.routines(who))

    def threat(self, who: Fighter) -> float:
        """Returns the damage that it usually does in a turn."""
        cache = cache_of(who)
        if cache.threat is None:
            routines = [
                sum(map(_typical_hit, each)) * CHANCE_TO_HIT for each in self._arsenal.routines(who)
            ]
            chosen = [each for each in who.chosen_abilities if isinstance(each.damage, str)]
            cache.threat = max(
                _LEAST_THREAT, *routines, *[typical_total(str(each.damage)) / 2 for each in chosen]
            )
        return cache.threat


def prefers_melee(close: tuple[Weapon, ...], far: tuple[Weapon, ...]) -> bool:
    """Says whether a turn of blows is worth much more than one of shots."""
    return sum(map(_typical_hit, close)) > _FAR_BETTER * sum(map(_typical_hit, far))


def _typical_hit(weapon: Weapon) -> float:
    return sum(typical_total(dice) for dice, _ in weapon.parts)
