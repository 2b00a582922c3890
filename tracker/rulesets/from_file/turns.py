"""A turn in a game from a file, and what is suggested on it."""

from tracker.engine.battlefield.protocol import Move
from tracker.engine.events import Event
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.errors import Refusal
from tracker.rulesets.common.ability_suggestions import first_dice_of_use, suggested_use
from tracker.rulesets.common.rounds import end_turn, skip_helpless_turn
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.abilities import GameAbilities
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.rulesets.from_file.movement import GameRanges

_CHANCE_TO_HIT = 0.6  # A rough one, against which an ability is weighed.


class Turns:
    def __init__(self, attacks: GameAttacks, abilities: GameAbilities, ranges: GameRanges) -> None:
        self._attacks, self._abilities, self._ranges = attacks, abilities, ranges

    def step(self, fight: GameFight, who: Fighter) -> Step:
        if who.id in fight.turn_spent:
            return end_turn(who)
        return skip_helpless_turn(who) if who.helpless else self._take_turn(fight, who)

    def _take_turn(self, fight: GameFight, who: Fighter) -> Asking[list[Event]]:
        command, first_roll, attack = PASS, "", None
        try:
            command = self._suggestion(fight, who)
            if command.name == "use":
                first_roll = first_dice_of_use(self._abilities, who, command)
            elif command.name == "attack":
                first_roll = "dice"
                attack = self._attacks.usual_attack(fight, who, fight.combatants[command.who[0]])
                if not fight.is_forecast:  # Only a prompt names them.
                    first_roll = self._attacks.first_dice(fight, attack)
        except Refusal:
            pass  # A formula that fails is refused when it is used, and holds up no turn.
        action = yield from Choice(
            (who.id,),
            "turn",
            (who.id, "'s next attack" if fight.attacks_made else "'s turn"),
            ("pass",) if command == PASS else (command.name, "pass"),
            command.name,
            skip="pass",
            command=command,
            first_roll=first_roll,
        ).ask()
        if action == "attack":
            return self._attacks.engage(fight, attack or self._attacks.aim(fight, command))
        if action == "use":
            return (yield from self._abilities.use(fight, command))
        return self._ranges.move(fight, command) if action == "move" else end_turn(who)

    def _suggestion(self, fight: GameFight, who: Fighter) -> RuleCommand:
        if who.abilities and (
            use := suggested_use(
                self._abilities, fight, who, self._worth_of_attacking, after_moving=True
            )
        ):
            return use
        close, far = self._attacks.arsenal.routines(who)
        if not ((close or far) and (target := self._attacks.suggested_target(fight, who))):
            return PASS
        attack = RuleCommand("attack", (target.id,))
        if not fight.battlefield.has_distances:
            return attack
        can_attack = self._attacks.can_attack(fight, who, target)
        is_shooter = self._typical(fight, who, far, target) > self._typical(
            fight, who, close, target
        )
        if can_attack and (
            is_shooter or aiming.routine_against(self._attacks.arsenal, fight, who, target) is close
        ):
            return attack
        command, move = self._move(fight, who, is_shooter)
        if move and move.length and (move.stopped_by or not can_attack):
            return command
        return attack if can_attack else PASS

    def _move(
        self, fight: GameFight, who: Fighter, is_shooter: bool
    ) -> tuple[RuleCommand, Move | None]:
        mover = self._ranges.mover(fight, who)
        if who.holds or mover.move_left <= 0:
            return PASS, None
        if not (ground := fight.map):
            move = fight.battlefield.plan_move(mover, int(mover.move_left))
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
        """The damage of a turn in which every attack hits. With no attacks, less than any."""
        attacks = [aiming.attack_with(who, target, weapon) for weapon in routine]
        return sum(self._attacks.typical_damage(fight, each) for each in attacks) if attacks else -1
