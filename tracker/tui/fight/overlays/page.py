"""A page that scrolls."""

from abc import abstractmethod

from tracker.tui.drawing import Pane
from tracker.tui.fight.interfaces import Overlay
from tracker.tui.fight.model import FightModel
from tracker.tui.widgets.footer import Hint
from tracker.views.lines import Line, Span

_ALL_THE_WAY = 10**6


class ScrollingPage(Overlay):
    title: str
    opened_by: str  # The action whose key also closes it.
    hints: tuple[Hint, ...] = (("↑ ↓ space", "scroll"), ("esc", "close"))

    def __init__(self, model: FightModel) -> None:
        self.model = model
        self.top = 0
        self._height = 1

    @abstractmethod
    def content(self, width: int, height: int) -> list[Line]: ...

    def pane(self, width: int, height: int) -> Pane:
        lines, self._height = self.content(max(10, width - 2), height), max(1, height)
        self.top = max(0, min(self.top, len(lines) - self._height))
        shown = lines[self.top : self.top + self._height]
        more = len(lines) - self.top - len(shown)
        return Pane(
            self.title,
            [[Span(" "), *line] for line in shown],
            [Span(f"↓ {more} more", "muted")] if more else [],
        )

    def handle_key(self, key: str) -> bool:
        key, page = self.model.keymap.navigation_key(key), max(1, self._height - 1)
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "home": -_ALL_THE_WAY, "end": _ALL_THE_WAY}
        steps |= {"pageup": -page, "[": -page, "pagedown": page, "]": page, " ": page}
        if key in steps:
            self.top = max(0, self.top + steps[key])
        elif key in ("escape", "enter", "q", *self.model.keymap.keys[self.opened_by]):
            self.model.close_overlay()
        return True
