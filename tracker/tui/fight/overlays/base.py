"""A scrolling page over the panes."""

from typing import TYPE_CHECKING

from tracker.tui.drawing import Pane
from tracker.views.lines import Line, Span

if TYPE_CHECKING:
    from tracker.tui.fight.controller import FightController


class Overlay:
    title = ""
    hints: tuple[tuple[str, str], ...] = (("↑ ↓ space", "scroll"), ("esc", "close"))
    takes_every_key = True
    opened_by = ""  # The action whose key also closes it.

    def __init__(self, controller: "FightController") -> None:
        self.controller = controller
        self.top = 0
        self._page = 1

    def content(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def height(self, room: int) -> int:
        return room

    def pane(self, width: int, height: int) -> Pane:
        lines, self._page = self.content(max(10, width - 2), height), max(1, height)
        self.top = max(0, min(self.top, len(lines) - self._page))
        shown = lines[self.top : self.top + self._page]
        more = len(lines) - self.top - len(shown)
        return Pane(
            self.title, [[Span(" "), *line] for line in shown], f"↓ {more} more" * bool(more)
        )

    def handle_key(self, key: str) -> bool:
        page = self._page - 1 or 1
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "home": -(10**6), "end": 10**6}
        steps |= {"pageup": -page, "[": -page, "pagedown": page, "]": page, " ": page}
        if key in steps:
            self.top = max(0, self.top + steps[key])
        elif key in ("escape", "enter", "q", *self.controller.keymap.keys.get(self.opened_by, ())):
            self.controller.dismiss()
        return True

    def paste(self, text: str) -> bool:
        return self.takes_every_key

    def close(self) -> None:
        """Lets go of whatever it holds."""
