"""Waits for Enter before a key takes somebody out of the fight."""

from collections.abc import Callable

from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel


class ConfirmMode(Mode):
    hints = (("enter", "yes"), ("n esc", "no"))

    def __init__(self, model: FightModel, question: str, on_yes: Callable[[], object]) -> None:
        self.question = question
        self._model, self._on_yes = model, on_yes

    def handle_key(self, key: str) -> bool:
        if key not in ("enter", "y", "n"):
            return False
        if key != "n":
            self._on_yes()
        self._model.mode = None
        return True
