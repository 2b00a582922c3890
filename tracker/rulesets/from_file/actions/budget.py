"""How far a turn goes in a game from a file, and how many attacks it holds."""

from math import inf

from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.budget import TurnBudget
from tracker.engine.rules.commands import turn_holder
from tracker.engine.rules.movement import checked_move
from tracker.engine.ruleset import RangeBand, RangeRules
from tracker.engine.triggers.traps import take_move
from tracker.rulesets.from_file.actions.aiming import routine_against
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet

USUAL_MOVE = 6  # Squares.


class GameBudget(TurnBudget[GameSheet, Options]):
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._calculator, self.arsenal = calculator, Arsenal(game, calculator)
        self.usual_move = round(USUAL_MOVE * game.movement.measure.square)
        self._move = game.movement.move or str(self.usual_move)

    def move(self, fight: GameFight, who: Fighter) -> float:
        return max(0, self._calculator.number(self._move, who))

    def attacks(self, fight: GameFight, latest: Attack) -> int:
        who, target = fight.combatants[latest.attacker], fight.combatants[latest.defender]
        close, far = self.arsenal.routines(who)
        if len(close) <= 1 and len(far) <= 1:  # As for most, so the forecast is spared the rest.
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

    def move(self, fight: GameFight, command: RuleCommand) -> list[Event]:
        who = turn_holder(fight)
        return take_move(fight, who, checked_move(fight, self.mover(fight, who), command))
