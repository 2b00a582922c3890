"""The dice log. It is told from the end backwards, and only as far as it is scrolled."""

from collections.abc import Iterator
from itertools import islice

from tracker.session.session import Session
from tracker.tui.drawing import Pane, wrap
from tracker.views.lines import Line, Span
from tracker.views.log import LogWriter
from tracker.views.prompt import pending_roll_lines


class Log:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._told: tuple[object, int] = (None, 0)  # For which state and width.
        self._rows: list[Line] = []  # The latest first.
        self._more: Iterator[Line] = iter(())
        self._back = 0
        self._height = 1

    def scroll(self, rows: int) -> None:
        self._back = max(0, self._back + rows)

    def page(self, pages: int) -> None:
        self.scroll(pages * max(1, self._height - 1))

    def to_start(self) -> None:
        self._back = 10**9

    def to_end(self) -> None:
        self._back = 0

    def pane(self, width: int, height: int) -> Pane:
        session, self._height = self._session, max(0, height)
        if self._told != (session.now, width):
            self._told, self._rows, self._more = (session.now, width), [], self._backwards(width)
        self._rows += islice(self._more, max(0, self._back + self._height - len(self._rows)))
        self._back = max(0, min(self._back, len(self._rows) - self._height))
        lines = self._rows[self._back : self._back + self._height][::-1]
        saved = "NOT SAVED" if session.journal.problem else "saved"
        remark = [f"↓ {self._back} more"] * bool(self._back) + [
            f"dice: {session.fight.dice_mode}",
            saved,
        ]
        return Pane("Dice log", lines, " · ".join(remark))

    def _backwards(self, width: int) -> Iterator[Line]:
        log_writer = LogWriter(self._session.fight, self._session.ruleset)

        def rows(lines: list[Line]) -> list[Line]:
            wrapped = [row for line in lines for row in wrap(line, width - 1, log_writer.width + 1)]
            return [[Span(" "), *row] for row in reversed(wrapped)]

        yield from rows(pending_roll_lines(self._session, log_writer))
        for step in reversed(self._session.history.steps):
            for event in reversed(step.events):
                # The cards say who was there at the start.
                if step.do != "open" or event.kind != "joined":
                    yield from rows(log_writer.lines([event]))
