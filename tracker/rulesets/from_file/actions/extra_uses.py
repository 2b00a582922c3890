"""The count of a combatant's actions out of turn, such as legendary ones."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import SheetChanged
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet


class ExtraUses:
    def __init__(self, name: str, return_on_turn: bool, calculator: Calculator) -> None:
        """Takes the `name` of the stat that says how many a combatant has."""
        self.name, self._return_on_turn, self._calculator = name, return_on_turn, calculator

    def each_round(self, who: Fighter) -> int:
        value = self._calculator.stat(who, self.name)
        return value if isinstance(value, int) else 0

    def left(self, fight: GameFight, who: Fighter) -> int:
        return self.each_round(who) - self._renewed(fight, who).extra_spent

    def spent(self, fight: GameFight, who: Fighter, cost: int) -> Event:
        sheet = self._renewed(fight, who)
        summary = f"spends {cost} {self.name}, and has {max(0, self.left(fight, who) - cost)} left"
        return SheetChanged(who.id, sheet.changed(extra_spent=sheet.extra_spent + cost), summary)

    def _renewed(self, fight: GameFight, who: Fighter) -> GameSheet:
        """Returns the sheet with the uses given back, if a round or its turn has begun since."""
        has_had_turn = who.id in fight.acted and who.id not in fight.spent_early
        is_renewed = not self._return_on_turn or who.id == fight.turn or has_had_turn
        latest = fight.round if is_renewed else fight.round - 1
        if who.sheet.extra_round >= latest:
            return who.sheet
        return who.sheet.changed(extra_round=latest, extra_spent=0)
