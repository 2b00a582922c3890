"""Who can see whom, as far as conditions and zones decide that."""

from tracker.engine.combatants.conditions import Condition, condition_named
from tracker.engine.rolls import Modifier
from tracker.engine.zones import Zone
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.conditions import amounts, conditions_of
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight

CANNOT_SEE, UNSEEN = "cannot see", "unseen"  # The circumstances of an attack through a zone.


class Sight:
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._calculator, self._conditions = calculator, conditions_of(game)

    def can_make_out(self, fight: GameFight, who: Fighter, other: Fighter) -> bool:
        in_force = self._calculator.in_force
        if who is other or not (in_force(who) or in_force(other) or fight.zones):
            return True
        own = [each for each in in_force(who) if _is_toward(each, other)]
        is_hindered = amounts(own, "sees_nothing") or (
            self._calculator.total(other, UNSEEN) > 0 and not self._sees_through(fight, who, other)
        )
        if is_hindered and not self._senses(fight, who, other):
            return False
        return not self._is_obscured(fight, who, other)

    def lapsed(self, fight: GameFight, who: Fighter, other: Fighter) -> list[str]:
        """Returns the names of those conditions of `who` that do not count against the other."""
        names = []
        for each in self._calculator.in_force(who):
            effects = dict(each.effects)
            fools_sight = effects.get(UNSEEN, 0) > 0 or "illusion" in effects
            if (
                not _is_toward(each, other)
                or (fools_sight and self._sees_through(fight, other, who))
                or ("sees_nothing" in effects and self._senses(fight, who, other))
            ):
                names.append(each.name)
        return names

    def through_zones(self, fight: GameFight, who: Fighter, target: Fighter) -> list[Modifier]:
        """Returns the edges of an attack along a line that a zone obscures."""
        edges = [(CANNOT_SEE, -1)] if self._is_obscured(fight, who, target) else []
        return [*edges, (UNSEEN, 1)] if self._is_obscured(fight, target, who) else edges

    def _sees_through(self, fight: GameFight, who: Fighter, other: Fighter) -> bool:
        """Says whether `who` perceives the other even when the other is invisible or hiding."""
        return self._senses(fight, who, other) or self._senses(fight, who, other, "sees_invisible")

    def _senses(
        self, fight: GameFight, who: Fighter, other: Fighter, sense: str = "sees_unseen"
    ) -> bool:
        """Says whether the other is near enough for a sense. The usual one needs no sight."""
        squares = max([each for _, each in self._calculator.modifiers(who, sense)] or [0])
        ground = fight.battlefield
        return squares > 0 and ground.distance(who, other) <= squares * ground.unit.square

    def _is_obscured(self, fight: GameFight, who: Fighter, other: Fighter) -> bool:
        for zone in fight.zones:
            effects = condition_named(zone.ability.within or "", self._conditions).all_effects
            hinders = "obscures" in effects or (
                "darkens" in effects and not self._calculator.total(who, "sees_in_darkness")
            )
            if hinders and _lies_between(fight, zone, who, other):
                return not self._senses(fight, who, other)
        return False


def _is_toward(condition: Condition, other: Fighter) -> bool:
    return "toward_source" not in condition.all_effects or condition.source == other.id


def _lies_between(fight: GameFight, zone: Zone, who: Fighter, other: Fighter) -> bool:
    if not (area := fight.area_of(zone)):
        return who.id in zone.members or other.id in zone.members
    ground = fight.battlefield
    ends = ground.facing_squares(ground.squares_of(who), ground.squares_of(other))
    return any(ground.covers(area, place) for place in ground.line_between(*ends))
