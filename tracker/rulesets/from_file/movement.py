"""Moving on the line or a map, in a game from a file."""

from math import inf

from tracker.engine.battlefield.protocol import Mover
from tracker.engine.battlefield.units import to_tenths
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import turn_holder
from tracker.engine.rules.movement import checked_move, walk
from tracker.engine.ruleset import RangeBand, RangeRules
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet

USUAL_MOVE = 6  # Squares.


class GameRanges(RangeRules[GameSheet, Options]):
    def __init__(self, game: Definition, calculator: Calculator, reach: int) -> None:
        self._calculator = calculator
        self.usual_move = round(USUAL_MOVE * game.movement.measure.square)
        self._move = game.movement.move or str(self.usual_move)
        self.bands = (
            RangeBand("reach", reach, reach, 0),
            RangeBand("near", self.usual_move + reach, self.usual_move, 0),
            RangeBand("far", inf, 3 * self.usual_move, 0),
        )

    def move_of(self, who: Fighter) -> int:
        return max(0, self._calculator.number(self._move, who))

    def move_left(self, fight: GameFight, who: Fighter) -> float:
        return max(0, to_tenths(self.move_of(who) - fight.moved))

    def mover(self, fight: GameFight, who: Fighter) -> Mover:
        left = self.move_left(fight, who)
        return Mover(who, fight.enemies_of(who), fight.order, False, left, fight.moved > 0)

    def move(self, fight: GameFight, command: RuleCommand) -> list[Event]:
        who = turn_holder(fight)
        return walk(who, checked_move(fight, self.mover(fight, who), command))
