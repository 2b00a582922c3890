"""One line of typing, drawn on the canvas. docs/architecture.md says why it is no `Input`."""

import re

from rich.cells import cell_len

from tracker.commands.parser import MAX_LINE
from tracker.views.lines import Line, Span


class LineEditor:
    def __init__(self, text: str = "") -> None:
        self.text = ""
        self.cursor = 0
        self.insert(text)

    def insert(self, text: str) -> None:
        self._replace(self.cursor, self.cursor, text[: MAX_LINE + 1 - len(self.text)])

    def set_text(self, text: str) -> None:
        self._replace(0, len(self.text), text)

    def handle_key(self, key: str) -> None:
        if len(key) == 1:
            self.insert(key)
            return
        cursor, end = self.cursor, len(self.text)
        word_start = self.text[:cursor].rstrip().rfind(" ") + 1
        word_end = end - len(re.sub(r"^\s*\S*", "", self.text[cursor:]))
        moves = {"left": cursor - 1, "ctrl+left": word_start, "home": 0, "ctrl+a": 0}
        moves |= {"right": cursor + 1, "ctrl+right": word_end, "end": end, "ctrl+e": end}
        cuts = {
            "backspace": (max(0, cursor - 1), cursor),
            "delete": (cursor, cursor + 1),
            "ctrl+w": (word_start, cursor),
            "ctrl+backspace": (word_start, cursor),
            "ctrl+u": (0, cursor),
            "ctrl+k": (cursor, end),
        }
        if key in moves:
            self.cursor = max(0, min(moves[key], end))
        elif key in cuts:
            self._replace(*cuts[key], "")

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)

    def line(self, width: int) -> Line:
        """Scrolled so that the cursor shows."""
        before, after = self.text[: self.cursor][-width:], self.text[self.cursor :][:width]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        cursor = Span(after[:1] or " ", "text reverse")
        return [Span(before, "text bold"), cursor, Span(after[1:], "text bold")]
