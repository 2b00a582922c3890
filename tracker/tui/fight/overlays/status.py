"""Everyone in full."""

from tracker.tui.drawing import wrap
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.views.gm import status_lines
from tracker.views.lines import Line, Span

_ROWS_OF_A_SHEET = 4  # As a rule.


class StatusPage(ScrollingPage):
    title = "Everyone in full"
    opened_by = "info"
    _has_scrolled = False

    def content(self, width: int, height: int) -> list[Line]:
        model = self.model
        lines: list[Line] = []
        for text in status_lines(model.session.history):
            is_selected = text.startswith(f"#{model.selected} ")
            if is_selected and not self._has_scrolled:
                shows_notes = model.fight.notes and len(lines) + _ROWS_OF_A_SHEET <= height
                self.top, self._has_scrolled = 0 if shows_notes else len(lines) - 1, True
            lines += wrap([Span(text, "accent bold" if is_selected else "text")], width, 4)
        return lines
