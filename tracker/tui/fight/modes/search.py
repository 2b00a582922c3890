"""Typing words to look for in the log. It narrows as they come."""

from tracker.tui.fight.log_view import LogFilter
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.text_entry import TextEntryMode


class SearchMode(TextEntryMode):
    hints = (("↑ ↓", "scroll"), ("enter", "keep until play goes on"), ("esc", "show all"))

    def __init__(self, model: FightModel) -> None:
        super().__init__("Search the log", "")
        self._model = model

    def handle_key(self, key: str) -> bool:
        if key == "enter":
            self._model.mode = None
        elif key in ("up", "down"):
            self._model.log.scroll(1 if key == "up" else -1)
        elif key in ("pageup", "pagedown"):
            self._model.log.scroll_pages(1 if key == "pageup" else -1)
        else:
            self.editor.handle_key(key)
            self._search()
        return True

    def paste(self, text: str) -> None:
        super().paste(text)
        self._search()

    def cancel(self) -> None:
        self._model.log.show_only(LogFilter())

    def _search(self) -> None:
        self._model.log.show_only(LogFilter(text=self.editor.text.strip()))
