"""Waits for Enter before a key takes somebody out of the fight."""

from tracker.engine.pending import RuleCommand
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel


class ConfirmMode(Mode):
    hints = (("enter", "yes"), ("any other key", "no"))

    def __init__(self, model: FightModel, to_confirm: RuleCommand) -> None:
        self._model, self._to_confirm = model, to_confirm
        self.question = f"{to_confirm.name} {model.fight.combatants[to_confirm.who[0]].name}"

    def handle_key(self, key: str) -> bool:
        if key != "enter":
            return False
        self._model.run_on_card(self._to_confirm)
        self._model.mode = None
        return True
