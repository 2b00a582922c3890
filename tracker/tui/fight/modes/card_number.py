"""`#` and a card's number. The card is selected as the digits come."""

from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel


class CardNumberMode(Mode):
    hints = (("0-9", "a card's number"), ("any other key", "acts on it"), ("esc", "cancel"))

    def __init__(self, model: FightModel) -> None:
        self.digits = ""
        self._model, self._selected_before = model, model.selected

    def handle_key(self, key: str) -> bool:
        model = self._model
        if key == "enter":
            model.mode = None
            return True
        if not (key.isascii() and key.isdigit()):
            return False
        wanted = self.digits + key
        numbers = {str(who.id) for who in model.fight.present()}
        if any(number.startswith(wanted) for number in numbers):
            self.digits = wanted
        else:
            model.show_message(f"No card has the number {wanted}.", "bad")
        if wanted in numbers:
            model.select(int(wanted))
        return True

    def cancel(self) -> None:
        self._model.select(self._selected_before)
