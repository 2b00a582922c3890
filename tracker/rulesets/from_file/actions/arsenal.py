"""Which attacks a turn holds, and whom each can reach."""

from tracker.engine.actions.facts import holds_of_target
from tracker.engine.actions.targets import is_in_range
from tracker.engine.combatants.combinations import MAX_ATTACKS_A_TURN
from tracker.engine.combatants.facts import Fact
from tracker.rulesets.from_file.actions.spells import Spells
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Routines, Weapon
from tracker.text import fold

# For one who lists none: the game's own attack, or whatever its player calls out.
UNNAMED = Weapon.model_construct(name="", damage="0")


class Arsenal:
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._rule, self._calculator = game.attack, calculator
        self.spells = Spells(game, calculator)
        self._game_lists_attacks = game.lists_attacks
        self.reach = (
            game.movement.measure.reach if game.movement.reach is None else game.movement.reach
        )

    def listed(self, who: Fighter) -> tuple[Weapon, ...]:
        return who.sheet.attacks if self._game_lists_attacks else ()

    def weapon_of(self, who: Fighter, name: str, level: int = 0) -> Weapon:
        for weapon in self.listed(who):
            if weapon.name == name:
                return weapon
        if name and (ability := who.find_ability(name)) and ability.attack is not None:
            return self.spells.as_weapon(who, ability, level)
        return UNNAMED if name else (*self.routines(who).far, UNNAMED)[0]

    def has_provisos(self, who: Fighter) -> bool:
        """Says whether any of its attacks is only for some targets."""
        cache = cache_of(who)
        if cache.has_provisos is None:
            cache.has_provisos = any(each.only_if for each in self.listed(who))
        return cache.has_provisos

    def charges(self, who: Fighter) -> list[tuple[int, Weapon]]:
        """Returns each attack that is better after a charge, with the length of that charge."""
        cache = cache_of(who)
        if cache.charges is None:
            cache.charges = []
            for weapon in self.listed(who):
                own = [
                    each for each in who.abilities if Fact("with", fold(weapon.name)) in each.facts
                ]
                facts = [fact for each in (*own, *(weapon.on_hit or ())) for fact in each.facts]
                cache.charges += [(int(at.detail), weapon) for at in facts if at.kind == "charged"]
        return cache.charges

    def calls_totals(self, who: Fighter) -> bool:
        return who.player and self.lists_none(who)

    def lists_none(self, who: Fighter) -> bool:
        """Says whether the combatant has no attacks, in a game where each lists its own."""
        return self._game_lists_attacks and not who.sheet.attacks

    def routines(self, who: Fighter) -> Routines:
        cache = cache_of(who)
        if cache.routines is None:
            cache.routines = self._work_out(who)
        return cache.routines

    def _work_out(self, who: Fighter) -> Routines:
        if not self._rule:
            return Routines((), ())
        if weapons := self.listed(who):
            weapons = tuple([each for each in weapons if each.uses != 0])
            close = [each for each in weapons if each.is_close]
            far = [each for each in weapons if not each.is_close]
            return Routines(
                _routine(close), _routine(far or [each for each in close if each.range])
            )
        if self._game_lists_attacks and not who.player:
            return Routines((), ())
        count = max(0, min(self._calculator.number(self._rule.count, who), MAX_ATTACKS_A_TURN))
        reach = self._calculator.number(self._rule.range, who)
        far_one = (UNNAMED.changed(range=reach),) if reach > self.reach else ()
        return Routines(() if far_one else (UNNAMED,) * count, far_one * count)

    def reaches(self, fight: GameFight, who: Fighter, weapon: Weapon, target: Fighter) -> bool:
        if who.inside or target.inside:
            return not who.is_cut_off_from(target)
        if target.flying and not (weapon.range or fight.can_strike(who, target)):
            return False
        if (weapon.grips or weapon.only_if or weapon.uses == 0) and why_not_at(
            fight, who, weapon, target
        ):
            return False
        if fight.battlefield.in_reach(who, target):
            return True
        long = weapon.long if weapon.long and fight.options.has_full_turns else 0
        return is_in_range(
            fight, who, target, max(weapon.range or 0, long, weapon.reach or self.reach)
        )

    def is_melee(self, fight: GameFight, who: Fighter, weapon: Weapon, target: Fighter) -> bool:
        """Says whether the attack is a blow, and neither a shot nor a throw."""
        if weapon.range is None or not weapon.is_close or not fight.battlefield.has_distances:
            return weapon.is_close
        ground = fight.battlefield
        return ground.in_reach(who, target) or ground.distance(who, target) <= (weapon.reach or 0)


def why_not_at(fight: GameFight, who: Fighter, weapon: Weapon, target: Fighter) -> str | None:
    """Says what keeps the weapon from this target, apart from the distance."""
    if who.is_cut_off_from(target):
        away = target if target.inside else who
        return f"{away.name} is {next(each.name for each in away.conditions if each.encloses)}."
    if weapon.uses == 0:
        return f"{who.name} has no {weapon.name} left."
    if weapon.only_if and not holds_of_target(fight, weapon.only_if, who, target, weapon.name):
        return f"{who.name} attacks with its {weapon.name} only if {weapon.only_if}."
    if not weapon.grips or target.is_held_by(who.id):
        return None
    held = sum(each.in_play and each.is_held_by(who.id) for each in fight.order)
    return f"{who.name} holds another with its {weapon.name}." if held >= weapon.grips else None


def _routine(weapons: list[Weapon]) -> tuple[Weapon, ...]:
    made = tuple(each for each in weapons for _ in range(each.count))
    return made[:MAX_ATTACKS_A_TURN] or tuple(weapons[:1])
