"""A turn in a game from a file, and what is suggested on it."""

from collections.abc import Mapping
from dataclasses import replace

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.targets import in_range
from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Place
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import Options
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.engine.rules.questions import Step
from tracker.engine.triggers.queue import TriggerSource
from tracker.engine.turns.loop import TurnLoop, TurnOffer, suggest
from tracker.errors import Refusal
from tracker.rulesets.common.approach import place_to_aim_from, shapes_to_use
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.actions.budget import GameRanges
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.dying import DeathSaves
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.rulesets.from_file.initiative import Initiative

_CHANCE_TO_HIT = 0.6  # A rough one, against which an ability is weighed.


class GameAbilities(Abilities[GameSheet, Options]):
    def __init__(self, mechanics: GameMechanics, conditions: Mapping[str, Condition]) -> None:
        super().__init__(mechanics, conditions)
        self._arsenal = mechanics.arsenal

    def fights_this_turn(self, fight: GameFight, who: Fighter) -> bool:
        close, far = self._arsenal.routines(who)
        reaches = [each.range or each.reach or 0 for each in (*close, *far)]
        move = 0 if who.holds else self.mechanics.budget.move(fight, who)
        farthest = max([self._arsenal.reach, *reaches]) + move
        return bool(in_range(fight, who, fight.enemies_of(who), farthest))


class GameTurns(TurnLoop[GameSheet, Options]):
    def __init__(
        self,
        attacks: GameAttacks,
        abilities: Abilities[GameSheet, Options],
        ranges: GameRanges,
        initiative: Initiative,
        saves: DeathSaves | None,
        *triggers: TriggerSource[GameSheet],
    ) -> None:
        super().__init__(attacks, abilities, *triggers)
        self._attacks, self._ranges = attacks, ranges
        self._initiative, self._saves = initiative, saves

    def owed_step(self, fight: GameFight) -> Step | None:
        step = self._initiative.due(fight)
        if not step and fight.happenings:
            step = self.triggers.waiting_step(fight, "between turns")
        return step or (self._saves.due(fight) if self._saves else None)

    def offer(self, fight: GameFight, who: Fighter) -> TurnOffer:
        command, first_roll = PASS, ""
        try:
            command = self._suggestion(fight, who)
            if command.name == "attack" and not fight.is_forecast:  # Only a prompt names dice.
                first_roll = "dice"
                first_roll = self._attacks.first_dice(
                    fight, self._attacks.usual_attack(fight, who, command)
                )
        except Refusal:
            pass  # A formula that fails is refused when it is used, and holds up no turn.
        return suggest(command, first_roll)

    def take(self, fight: GameFight, who: Fighter, command: RuleCommand) -> Step:
        if command.name == "attack":
            return self._attacks.engage(fight, self._attacks.usual_attack(fight, who, command))
        if command.name == "move":
            return self._ranges.move(fight, command)
        return super().take(fight, who, command)

    def _suggestion(self, fight: GameFight, who: Fighter) -> RuleCommand:
        shapes = shapes_to_use(self.abilities, fight, who) if who.abilities else []
        if shapes and (place := self._place_to_aim_from(fight, who, shapes)):
            return move_to(place)
        if who.abilities and (
            use := self.abilities.suggested_use(
                fight, who, self._worth_of_attacking, after_moving=True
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
        if not fight.battlefield.has_distances:
            return (
                PASS
                if target.flying and not self._attacks.can_attack(fight, who, target)
                else attack
            )
        can_attack = self._attacks.can_attack(fight, who, target)
        is_shooter = bool(far) and (
            self._typical(fight, who, far, target) > self._typical(fight, who, close, target)
        )
        if can_attack and (
            is_shooter or aiming.routine_against(self._attacks.arsenal, fight, who, target) is close
        ):
            return attack
        command, move = self._move(fight, who, is_shooter)
        if move and move.length and (not can_attack or _meets_an_enemy(fight, who, move)):
            return command
        return attack if can_attack else PASS

    def _place_to_aim_from(
        self, fight: GameFight, who: Fighter, shapes: list[Ability]
    ) -> Place | None:
        """Returns a better square for a cone or a line. Only a flier leaves an enemy for one."""
        mover = self._ranges.mover(fight, who)
        is_held = any(fight.battlefield.in_reach(who, enemy) for enemy in mover.blockers)
        if who.holds or who.spent.has_begun_turn or is_held or mover.move_left <= 0:
            return None
        to_beat = self._worth_of_attacking(fight, who)
        return place_to_aim_from(self.abilities, fight, mover, shapes, to_beat)

    def _move(
        self, fight: GameFight, who: Fighter, is_shooter: bool
    ) -> tuple[RuleCommand, Move | None]:
        mover = self._ranges.mover(fight, who)
        if who.holds or mover.move_left <= 0:
            return PASS, None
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
        routine = aiming.routine_against(self._attacks.arsenal, fight, who, target)
        return _CHANCE_TO_HIT * self._typical(fight, who, routine, target)

    def _typical(
        self, fight: GameFight, who: Fighter, routine: tuple[Weapon, ...], target: Fighter
    ) -> float:
        """Returns the damage of a turn in which every attack hits, or -1 with no attacks."""
        attacks = [aiming.attack_with(who, target, weapon) for weapon in routine]
        return sum(self._attacks.typical_damage(fight, each) for each in attacks) if attacks else -1


def _meets_an_enemy(fight: GameFight, who: Fighter, move: Move) -> bool:
    if not who.flying:
        return move.stopped_by is not None
    there = replace(who, position=move.end)  # Nobody stops a flier.
    return any(fight.battlefield.in_reach(there, enemy) for enemy in fight.enemies_of(who))
