"""The range selector on a move. The arrows go the way that they point on the line."""

from tracker.commands.handlers.pacing import play_group
from tracker.engine.battlefield.line import LineBattlefield
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import turn_holder
from tracker.engine.ruleset import RangeRules
from tracker.engine.state import Fight
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel


def heading(fight: Fight, ranges: RangeRules, who: Combatant) -> int:
    """The way toward its nearest enemy: 1 is right, and -1 is left."""
    assert isinstance(fight.battlefield, LineBattlefield)
    return fight.battlefield.heading(who, ranges.mover(fight, who).enemies)


class MoveMode(Mode):
    command: RuleCommand

    def __init__(self, model: FightModel, ranges: RangeRules, suggested: RuleCommand) -> None:
        self._model, self._ranges = model, ranges
        label = model.keymap.label
        self.hints = (
            (f"{label('left')} {label('right')}", "how far"),
            ("enter", "move"),
            (label("group"), "move the group"),
            ("esc", "cancel"),
        )
        self.command = suggested if suggested.name == "move" else RuleCommand("move", numbers=(0,))

    def handle_key(self, key: str) -> bool:
        if key in ("left", "right"):
            self._shift(1 if key == "right" else -1)
        elif key in ("enter", " "):
            self._model.run(self.command)
        elif key in self._model.keymap.keys["group"]:
            self._model.run(play_group(self.command.numbers[0]))
        else:
            return False
        return True

    def _shift(self, direction: int) -> None:
        fight, ranges = self._model.fight, self._ranges
        who = turn_holder(fight)
        length = self.command.numbers[0] + direction * heading(fight, ranges, who) * int(
            fight.battlefield.unit.square
        )
        command = RuleCommand("move", numbers=(length,))
        gets_there = ranges.plan_move(fight, who, command).length == abs(length)
        if gets_there and abs(length) <= ranges.move_left(fight, who):
            self.command = command
