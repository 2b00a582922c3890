"""How far a turn goes in a game from a file, and how many attacks it holds."""

from math import ceil, inf

from tracker.engine.battlefield.protocol import Mover
from tracker.engine.battlefield.units import to_tenths
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.flow import TurnContinued
from tracker.engine.rules.budget import TurnBudget
from tracker.engine.ruleset import RangeBand, RangeRules
from tracker.rulesets.from_file.actions.aiming import routine_against
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.actions.multiattack import attacks_to_come, progress
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of
from tracker.rulesets.from_file.game.definition import MAX_ACTIONS, Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.text import join_words

USUAL_MOVE = 6  # Squares.
# Marks.
HALF_MOVE_SPENT, BONUS_SPENT, REACTION_SPENT = "half move spent", "bonus spent", "reaction spent"


class GameBudget(TurnBudget[GameSheet, Options]):
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._calculator, self.arsenal = calculator, Arsenal(game, calculator)
        self.usual_move = round(USUAL_MOVE * game.movement.measure.square)
        self._move = game.movement.move or str(self.usual_move)
        self._turn = game.turn

    def speed(self, who: Fighter) -> float:
        cache = cache_of(who)
        if cache.speed is None:
            cache.speed = self._work_out_speed(who)
        return cache.speed

    def _work_out_speed(self, who: Fighter) -> float:
        speed = max(0, self._calculator.number(self._move, who))
        speed *= 2 if self._calculator.modifiers(who, "move_doubled") else 1
        return speed // 2 if self._calculator.modifiers(who, "move_halved") else speed

    def move(self, fight: GameFight, who: Fighter) -> float:
        speed = self.speed(who)
        if self._moves_by_actions(fight):
            return speed * max(0, self._allowed(fight, who) - self._actions_spent(fight, who))
        if not (who.conditions or who.marks):
            return speed
        move = speed * (1 + self._calculator.total(who, "dashes"))
        return to_tenths(move - speed / 2) if HALF_MOVE_SPENT in who.marks else move

    def crawls(self, fight: GameFight, who: Fighter) -> bool:
        """Says whether each step takes twice as much of its move."""
        is_hindered = who.conditions and fight.options.has_full_turns
        return bool(is_hindered and self._calculator.modifiers(who, "crawls"))

    def move_left(self, fight: GameFight, who: Fighter) -> float:
        left = super().move_left(fight, who)
        return to_tenths(left / 2) if self.crawls(fight, who) else left

    def actions(self, fight: GameFight, who: Fighter) -> int:
        """Returns the actions of its turn, less those that it has spent on moving."""
        if BONUS_SPENT in who.marks and self.has_one_deed(who):
            return 0
        speed = self.speed(who) if who.spent.move and self._moves_by_actions(fight) else 0
        return self._allowed(fight, who) - (ceil(to_tenths(who.spent.move) / speed) if speed else 0)

    def _allowed(self, fight: GameFight, who: Fighter) -> int:
        usual = 1
        if self._turn and fight.options.has_full_turns:
            usual = min(self._calculator.number(self._turn.actions, who), MAX_ACTIONS)
        return usual + (self._calculator.total(who, "extra_action") if who.conditions else 0)

    def _moves_by_actions(self, fight: GameFight) -> bool:
        return bool(self._turn and self._turn.move_is_action and fight.options.has_full_turns)

    def takes_opportunities(self, who: Fighter) -> bool:
        return not self._turn or self._calculator.number(self._turn.opportunity_attacks, who) > 0

    def has_one_deed(self, who: Fighter) -> bool:
        """Says whether its turn holds only one attack, one other action or one bonus action."""
        return bool(who.conditions and self._calculator.modifiers(who, "one_deed"))

    def has_action_left(self, fight: GameFight, who: Fighter) -> bool:
        return self.actions_left(fight, who) > 0

    def actions_left(self, fight: GameFight, who: Fighter) -> int:
        return self.actions(fight, who) - self._actions_spent(fight, who)

    def _actions_spent(self, fight: GameFight, who: Fighter) -> int:
        if who.spent.attacks and fight.options.has_full_turns:
            return who.spent.actions + len(progress(self.arsenal, fight, who).by_action)
        return who.spent.actions

    def attacks_left(self, fight: GameFight, who: Fighter, target: Fighter | None) -> int:
        """Returns how many more attacks a whole turn allows, at that target or at any."""
        close, far = self.arsenal.routines(who)
        routine = (
            routine_against(self.arsenal, fight, who, target)
            if target
            else max(close, far, key=len)
        )
        actions = max(0, self.actions(fight, who) - who.spent.actions)
        left = self._calculator.total(who, "extra_attack") if routine and who.conditions else 0
        if who.spent.attacks and fight.options.has_full_turns:
            by_action, ways_on, _ = progress(self.arsenal, fight, who)
            left += len(routine) * max(0, actions - len(by_action)) - sum(by_action[actions:])
            if ways_on and len(by_action) <= actions and target:
                left += len(attacks_to_come(self.arsenal, fight, who, target, routine))
            elif ways_on and len(by_action) <= actions:
                left += max(map(len, ways_on))
        else:
            left += len(routine) * actions - who.spent.attacks
        return max(0, min(left, 1 - who.spent.attacks) if self.has_one_deed(who) else left)

    def why_no_place(self, fight: GameFight, who: Fighter, name: str) -> str | None:
        """Says so if the attack or the ability does not go with the turn's earlier attacks."""
        if not (who.spent.attacks and progress(self.arsenal, fight, who, name).is_last_a_misfit):
            return None
        made = join_words(filter(None, who.spent.weapons))
        return f"{who.name}'s multiattack has no {name} after {made or 'that'}."

    def spend_attack(self, fight: GameFight, attack: Attack) -> list[Event]:
        if fight.options.has_full_turns and fight.turn == attack.attacker:
            weapon = self.arsenal.weapon_of(fight.combatants[attack.attacker], attack.weapon)
            return [TurnContinued(weapon.name)] * (weapon.replaces or 1)
        return super().spend_attack(fight, attack)

    def attacks(self, fight: GameFight, latest: Attack) -> int:
        who, target = fight.combatants[latest.attacker], fight.combatants[latest.defender]
        close, far = self.arsenal.routines(who)
        if len(close) <= 1 and len(far) <= 1:  # As for most, so the forecast is spared the rest.
            return 1
        if self.has_one_deed(who):
            return 1
        if not self.arsenal.weapon_of(who, latest.weapon).is_close:
            return len(far)
        return len(routine_against(self.arsenal, fight, who, target) or close)


class GameRanges(RangeRules[GameSheet, Options]):
    def __init__(self, budget: GameBudget) -> None:
        super().__init__(budget)
        reach, move = budget.arsenal.reach, budget.usual_move
        self.bands = (
            RangeBand("reach", reach, reach, 0),
            RangeBand("near", move + reach, move, 0),
            RangeBand("far", inf, 3 * move, 0),
        )

    def mover(self, fight: GameFight, who: Fighter) -> Mover:
        """Returns a mover, who passes enemies in a whole turn. On the line it first meets one."""
        mover, ground = super().mover(fight, who), fight.battlefield
        if not mover.move_left:  # With no speed, it does not get the one step that is always free.
            mover = mover._replace(has_moved=True)
        if not fight.options.has_full_turns:
            return mover
        can_pass = bool(ground.paths) or any(ground.in_reach(who, each) for each in mover.enemies)
        return mover._replace(can_pass=can_pass)
