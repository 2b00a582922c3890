"""Picking a past roll in the log, and typing what it should have been."""

from tracker.commands.amend import amend, amendable_rolls, roll_text
from tracker.commands.spec import Command
from tracker.errors import Refusal
from tracker.saves.past_rolls import past_rolls
from tracker.text import clean_text
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.text_entry import TextEntryMode


class AmendMode(TextEntryMode):
    hints = (
        ("↑ ↓", "pick a roll"),
        ("4 5", "type its dice"),
        ("enter", "amend"),
        ("esc", "cancel"),
    )

    def __init__(self, model: FightModel) -> None:
        super().__init__("", "")
        self._model, self._rolls = model, amendable_rolls(past_rolls(model.session.history))
        if not self._rolls:
            raise Refusal("No dice have fallen yet.")
        self._pick(0)

    @property
    def amendment(self) -> Command | None:
        value = clean_text(self.editor.text)
        return amend(self._index + 1, value) if value else None

    def handle_key(self, key: str) -> bool:
        if key in ("up", "down"):
            self._pick(self._index + (1 if key == "up" else -1))
        elif key != "enter":
            self.editor.handle_key(key)
        elif self.amendment and self._model.run(self.amendment):
            self.cancel()
        return True

    def cancel(self) -> None:
        self._model.log.pick(None)

    def _pick(self, index: int) -> None:
        self._index = max(0, min(index, len(self._rolls) - 1))
        self.label = f"Amend {roll_text(self._model.session, self._rolls[self._index])}"
        self._model.log.pick(self._rolls[self._index].shown)
