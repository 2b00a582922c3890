"""`#` and a card's tag or number. The card is selected as the keys come."""

from tracker.text import fold
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.views.tags import tags_in


class CardNumberMode(Mode):
    hints = (("o6", "a tag"), ("3", "a number"), ("any other key", "acts on it"), ("esc", "cancel"))

    def __init__(self, model: FightModel) -> None:
        self.typed = ""
        self._model, self._selected_before = model, model.selected
        tags, present = tags_in(model.fight), model.fight.involved()
        self._ids = {str(who.id): who.id for who in present}
        self._ids |= {fold(tags[who.id]): who.id for who in present}

    def handle_key(self, key: str) -> bool:
        model, wanted = self._model, self.typed + fold(key)
        if key == "enter":
            model.mode = None
            return True
        if len(key) == 1 and key.isalnum() and any(each.startswith(wanted) for each in self._ids):
            self.typed = wanted
            if wanted in self._ids:
                model.select(self._ids[wanted])
            return True
        # A letter after a whole tag or number is a hotkey. Anything else is a slip.
        if not (len(key) == 1 and key.isalnum()) or (self.typed in self._ids and not key.isdigit()):
            return False
        model.show_message(f"No card has the tag or number {wanted}.", "bad")
        return True

    def cancel(self) -> None:
        self._model.select(self._selected_before)
