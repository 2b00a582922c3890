"""What is suggested on a turn in a game from a file."""

from math import inf

from tracker.engine.actions.ability_targets import CHANCE_TO_HIT
from tracker.engine.actions.suggesting import suggested_use
from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Place
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.rulesets.common.approach import place_to_aim_from, shapes_to_use
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.abilities import GameAbilities
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.actions.budget import GameRanges
from tracker.rulesets.from_file.actions.moving import why_not_nearer
from tracker.rulesets.from_file.actions.worth import prefers_melee
from tracker.rulesets.from_file.game.conditions import amounts
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Weapon

_MOST_OF_A_MOVE = 0.75  # A shorter move has been stopped by something, and dashing would not help.


class Suggestions:
    def __init__(self, attacks: GameAttacks, abilities: GameAbilities, ranges: GameRanges) -> None:
        self._attacks, self._abilities, self._ranges = attacks, abilities, ranges
        self._budget = attacks.game_budget

    def next_step(self, fight: GameFight, who: Fighter) -> RuleCommand:
        if who.conditions and amounts(who.conditions, "runs_away"):
            return self._getting_up(fight, who) or self._running_away(fight, who)
        if fight.options.has_full_turns:
            return self._in_a_whole_turn(fight, who)
        getting_up = self._getting_up(fight, who) if who.conditions else None
        return getting_up or self._suggestion(fight, who)

    def _running_away(self, fight: GameFight, who: Fighter) -> RuleCommand:
        """Suggests its whole move away from its enemies, and then a dash for more of that."""
        if who.holds or not fight.battlefield.has_distances:
            return PASS
        mover = self._ranges.mover(fight, who)
        if mover.move_left < fight.battlefield.unit.square:
            can_dash = fight.options.has_full_turns and who.spent.move
            return (can_dash and self._dash_command(fight, who)) or PASS
        away = RuleCommand("move", numbers=(-int(mover.move_left),))
        return away if self._ranges.plan_move(fight, who, away).length else PASS

    def _getting_up(self, fight: GameFight, who: Fighter) -> RuleCommand | None:
        """Suggests an action of everybody's that ends a condition which hinders its attacks."""
        is_whole = fight.options.has_full_turns
        hindering = [each for each in who.conditions if dict(each.effects).get("advantage", 0) < 0]
        for condition in (each for each in hindering if is_whole or each.source == who.id):
            for ability in self._abilities.of_everybody.values():
                ends_it = (
                    ability.frees
                    if condition.escape is not None
                    else ability.ends == condition.name
                )
                if ends_it and not self._abilities.why_spent(fight, who, ability):
                    return RuleCommand("use", (who.id, who.id), words=(ability.name,))
        return None

    def _in_a_whole_turn(self, fight: GameFight, who: Fighter) -> RuleCommand:
        if who.conditions and not who.spent.attacks and (command := self._getting_up(fight, who)):
            return command
        target = self._attacks.suggested_target(fight, who)
        if self._budget.attacks_left(fight, who, target) or self._budget.has_action_left(
            fight, who
        ):
            command = self._suggestion(fight, who)
            if command.name == "attack" and not self._budget.attacks_left(fight, who, target):
                return PASS
            return (command.name == "move" and self._dash(fight, who)) or command
        if who.abilities and (use := suggested_use(self._abilities, fight, who, lambda *_: inf)):
            return use
        # What is left of the move takes one who fights hand to hand to its next enemy.
        if not (target and fight.battlefield.has_distances) or self._range_of(who):
            return PASS
        if self._attacks.can_attack(fight, who, target):
            return PASS
        command, move = self._move(fight, who, is_shooter=False)
        return command if move and move.length else PASS

    def _dash(self, fight: GameFight, who: Fighter) -> RuleCommand | None:
        """Suggests dashing to one who fights hand to hand, and can reach nobody in this turn."""
        arsenal = self._attacks.arsenal
        if self._range_of(who) or arsenal.calls_totals(who) or who.spent.has_begun_turn:
            return None
        _, move = self._move(fight, who, is_shooter=False)
        if not move or move.length < self._ranges.move_left(fight, who) * _MOST_OF_A_MOVE:
            return None
        there = who.standing_at(move.end)
        if any(
            arsenal.reaches(fight, there, weapon, enemy)
            for enemy in fight.enemies_of(who)
            for weapon in arsenal.routines(who).close
        ):
            return None
        return self._dash_command(fight, who)

    def _dash_command(self, fight: GameFight, who: Fighter) -> RuleCommand | None:
        rules = self._abilities
        for ability in rules.available_to(fight, who):
            dashes = (
                ability.is_chosen
                and (condition := rules.condition_of(ability))
                and dict(condition.effects).get("dashes")
            )
            if (
                dashes
                and (who.id, ability.name) not in fight.used_abilities
                and rules.may_be_suggested(fight, who, ability)
            ):
                return RuleCommand("use", (who.id, who.id), words=(ability.name,))
        return None

    def _suggestion(self, fight: GameFight, who: Fighter) -> RuleCommand:
        shapes = shapes_to_use(self._abilities, fight, who) if who.abilities else []
        if shapes and (place := self._place_to_aim_from(fight, who, shapes)):
            return move_to(place)
        if who.abilities and (
            use := suggested_use(
                self._abilities, fight, who, self._worth_of_attacking, after_moving=True
            )
        ):
            return use
        close, far = self._attacks.arsenal.routines(who)
        if not ((close or far) and (target := self._attacks.suggested_target(fight, who))):
            if shapes and fight.battlefield.has_distances:  # They are all that it fights with.
                command, move = self._move(fight, who, is_shooter=False)
                return command if move and move.length else PASS
            return PASS
        attack = RuleCommand("attack", (target.id,))
        if fight.options.has_full_turns and self._attacks.can_attack(fight, who, target):
            if (words := self._attacks.words_for(fight, who, target)) is None:
                return PASS
            if words:
                return attack._replace(words=words)
        if not fight.battlefield.has_distances:
            return (
                PASS
                if (
                    target.flying
                    or who.conditions
                    or fight.has_holds
                    or self._attacks.arsenal.has_provisos(who)
                )
                and not self._attacks.can_attack(fight, who, target)
                else attack
            )
        can_attack = self._attacks.can_attack(fight, who, target)
        if can_attack and (not (close and far) or _is_at_hand(fight, who, target)):
            return attack
        is_shooter = bool(far) and (
            self._typical(fight, who, far, target) > self._typical(fight, who, close, target)
        )
        if can_attack and (
            is_shooter or aiming.routine_against(self._attacks.arsenal, fight, who, target) is close
        ):
            return attack
        command, move = self._move(fight, who, is_shooter)
        # In a whole turn, one who is far better hand to hand closes in, and throws on the way.
        closes_in = not can_attack or (fight.options.has_full_turns and prefers_melee(close, far))
        if move and move.length and (closes_in or _meets_an_enemy(fight, who, move)):
            return command
        return attack if can_attack else PASS

    def _place_to_aim_from(
        self, fight: GameFight, who: Fighter, shapes: list[Ability]
    ) -> Place | None:
        """Returns a better square for a cone or a line. Only a flier leaves an enemy for one."""
        mover = self._ranges.mover(fight, who)._replace(can_pass=False)
        is_held = any(fight.battlefield.in_reach(who, enemy) for enemy in mover.blockers)
        if who.holds or who.spent.has_begun_turn or is_held or mover.move_left <= 0:
            return None
        to_beat = self._worth_of_attacking(fight, who)
        place = place_to_aim_from(self._abilities, fight, mover, shapes, to_beat)
        return None if place is None or why_not_nearer(fight, who, place) else place

    def _move(
        self, fight: GameFight, who: Fighter, is_shooter: bool
    ) -> tuple[RuleCommand, Move | None]:
        command, move = self._advance(fight, who, is_shooter)
        return (PASS, None) if move and why_not_nearer(fight, who, move.end) else (command, move)

    def _advance(
        self, fight: GameFight, who: Fighter, is_shooter: bool
    ) -> tuple[RuleCommand, Move | None]:
        mover = self._ranges.mover(fight, who)
        if who.holds or mover.move_left <= 0:
            return PASS, None
        mover = mover._replace(can_pass=False)  # It would rather stop than be struck in passing.
        if not (ground := fight.battlefield.paths):
            length = mover.move_left
            if fight.has_fliers and (goal := fight.battlefield.nearest(who, mover.goals)):
                # Where either flies, nothing stops it from going past.
                gap = fight.battlefield.distance(who, goal) - self._attacks.arsenal.reach
                length = min(length, max(0, gap))
            move = fight.battlefield.plan_move(mover, int(length))
            return RuleCommand("move", numbers=(int(move.length),)), move
        # A PC whose player calls out its totals may have a bow too.
        calls_totals = self._attacks.arsenal.calls_totals
        shooters = [at for at in fight.enemies_of(who) if self._range_of(at) or calls_totals(at)]
        if not calls_totals(who) and (
            sheltered := ground.shelter(mover, shooters, self._range_of(who))
        ):
            return move_to(sheltered.end), sheltered
        has_no_view = is_shooter and not any(ground.can_see(who, each) for each in mover.enemies)
        move = (has_no_view and ground.advance_to_a_view(mover)) or ground.advance(
            mover, mover.move_left
        )
        return move_to(move.end), move

    def _range_of(self, who: Fighter) -> int:
        far = self._attacks.arsenal.routines(who).far
        return max([who.ability_range, *[each.range or 0 for each in far]])

    def _worth_of_attacking(self, fight: GameFight, who: Fighter) -> float:
        target = self._attacks.suggested_target(fight, who)
        if not (target and self._attacks.can_attack(fight, who, target)):
            return 0
        if fight.options.has_full_turns and self._attacks.words_for(fight, who, target) is None:
            return 0
        routine = aiming.routine_against(self._attacks.arsenal, fight, who, target)
        return CHANCE_TO_HIT * self._typical(fight, who, routine, target)

    def _typical(
        self, fight: GameFight, who: Fighter, routine: tuple[Weapon, ...], target: Fighter
    ) -> float:
        """Returns the damage of a turn in which every attack hits, or -1 with no attacks."""
        total = 0 if routine else -1
        for weapon in routine:
            total += self._attacks.typical_damage(fight, aiming.attack_with(who, target, weapon))
        return total


def _is_at_hand(fight: GameFight, who: Fighter, target: Fighter) -> bool:
    return fight.battlefield.in_reach(who, target) and fight.can_strike(who, target)


def _meets_an_enemy(fight: GameFight, who: Fighter, move: Move) -> bool:
    if not who.flying:
        return move.stopped_by is not None
    there = who.standing_at(move.end)  # Nobody stops a flier.
    return any(fight.battlefield.in_reach(there, enemy) for enemy in fight.enemies_of(who))
