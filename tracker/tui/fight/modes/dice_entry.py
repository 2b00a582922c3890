"""Typing what real dice showed."""

from tracker.engine.rules.questions import TypedDice
from tracker.text import clean_text
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.text_entry import TextEntryMode
from tracker.views.prompt import wants_called_total

_FOR_DICE = (("9", "a total"), ("4 5", "the faces"), ("=12", "with modifiers"))
_FOR_CALLED_TOTAL = (("9", "what its player calls out"),)


class DiceEntryMode(TextEntryMode):
    def __init__(
        self, model: FightModel, label: str, text: str, aiming: Mode | None = None
    ) -> None:
        """With `aiming`, the dice are for the attack that is aimed there."""
        super().__init__(label, text)
        forms = _FOR_CALLED_TOTAL if wants_called_total(model.session) else _FOR_DICE
        self.hints = (*forms, ("enter", "done"), ("esc", "cancel"))
        self.command = aiming.command if aiming else None
        self._model, self._aiming, self._was_refused = model, aiming, False

    def handle_key(self, key: str) -> bool:
        was_refused, self._was_refused = self._was_refused, key == "enter"
        if key == "enter":
            self._submit(TypedDice(clean_text(self.editor.text)))
        elif was_refused and (key.isdigit() or key in ("=", "-")):
            self.editor.set_text(key)  # The dice are typed anew; any other key edits what is there.
        else:
            self.editor.handle_key(key)
            if not self.editor.text:
                self._model.mode = self._aiming
        return True

    def _submit(self, dice: TypedDice) -> None:
        if self.command:
            self._model.run(self.command, dice)
        else:
            self._model.run(dice)
