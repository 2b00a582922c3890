"""The dice log. It is written from the end backwards, and only as far as it is scrolled."""

from collections.abc import Iterator
from itertools import islice

from tracker.session.session import Session
from tracker.tui.drawing import Pane, wrap
from tracker.views.lines import Line, Span
from tracker.views.log import PICKED_DICE, LogWriter
from tracker.views.prompt import pending_roll_lines


class LogView:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._written_for: tuple[object, int] = (None, 0)  # Which state and width.
        self._rows: list[Line] = []  # The latest first.
        self._earlier_rows: Iterator[Line] = iter(())
        self._scrolled_back = 0
        self._height = 1
        self._picked: object = None

    def pick(self, shown: object) -> None:
        """Marks the dice that showed this, and keeps them in view. None ends it."""
        self._picked, self._written_for, self._scrolled_back = shown, (None, 0), 0

    def scroll(self, rows_back: int) -> None:
        self._scrolled_back = max(0, self._scrolled_back + rows_back)

    def scroll_pages(self, pages_back: int) -> None:
        self.scroll(pages_back * max(1, self._height - 1))

    def scroll_to_start(self) -> None:
        self._scrolled_back = 10**9

    def scroll_to_end(self) -> None:
        self._scrolled_back = 0

    def pane(self, width: int, height: int) -> Pane:
        session = self._session
        self._height = height = max(0, height)
        if self._written_for != (session.stepper, width):
            self._written_for = (session.stepper, width)
            self._rows, self._earlier_rows = [], self._rows_backwards(width)
            if self._picked is not None:
                self._scroll_to_picked()
        self._rows += islice(
            self._earlier_rows, max(0, self._scrolled_back + height - len(self._rows))
        )
        back = self._scrolled_back = max(0, min(self._scrolled_back, len(self._rows) - height))
        remarks = [f"↓ {back} more"] if back else []
        remarks += [
            f"dice: {session.fight.dice_mode}",
            "NOT SAVED" if session.journal.problem else "saved",
        ]
        return Pane("Dice log", self._rows[back : back + height][::-1], " · ".join(remarks))

    def _scroll_to_picked(self) -> None:
        for row in self._earlier_rows:
            self._rows.append(row)
            if any(span.role == PICKED_DICE for span in row):
                self._scrolled_back = max(0, len(self._rows) - 1 - self._height // 2)
                return

    def _rows_backwards(self, width: int) -> Iterator[Line]:
        writer = LogWriter(self._session.fight, self._session.ruleset, self._picked)

        def rows(lines: list[Line]) -> list[Line]:
            wrapped = [
                row for line in lines for row in wrap(line, width - 1, writer.name_width + 1)
            ]
            return [[Span(" "), *row] for row in reversed(wrapped)]

        yield from rows(pending_roll_lines(self._session, writer))
        for step in reversed(self._session.history.steps):
            for event in reversed(step.events):
                # The cards say who was there at the start.
                if step.do != "open" or event.kind != "joined":
                    yield from rows(writer.lines([event]))
