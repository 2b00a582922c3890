"""The dice log. It is written from the end backwards, and only as far as it is scrolled."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tracker.session.session import Session
from tracker.text import fold_loosely
from tracker.tui.drawing import Pane, wrap
from tracker.views.lines import Line, Span, plain
from tracker.views.log.entries import LogEntries, LogEntry
from tracker.views.log.events import PICKED_DICE, LogWriter, notes_line
from tracker.views.prompt import pending_roll_lines

_BRACKET_WIDTH = 3
_WHO_ROLLS = {"app": "the app rolls", "players": "players roll", "table": "the table rolls"}


class LogFilter(NamedTuple):
    who: int | None = None
    text: str = ""


class LogView:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.filter = LogFilter()
        self._entries = LogEntries()
        self._picked: object = None
        self._written_for: tuple[object, int] = (None, 0)  # Which state and width.
        self._rows: list[Line] = []  # The latest first.
        self._earlier_rows: Iterator[Line] = iter(())
        self._scrolled_back = 0
        self._height = 1

    def pick(self, shown: object) -> None:
        """Marks the dice that showed this, and keeps them in view. None ends it."""
        self._picked = shown
        self.show_only(LogFilter())

    def show_only(self, log_filter: LogFilter) -> None:
        self.filter, self._written_for, self._scrolled_back = log_filter, (None, 0), 0

    def scroll(self, rows_back: int) -> None:
        self._scrolled_back = max(0, self._scrolled_back + rows_back)

    def scroll_pages(self, pages_back: int) -> None:
        self.scroll(pages_back * max(1, self._height - 1))

    def scroll_to_start(self) -> None:
        self._scrolled_back = 10**9

    def scroll_to_end(self) -> None:
        self._scrolled_back = 0

    def pane(self, width: int, height: int, dice_key: str) -> Pane:
        session = self._session
        self._height = height = max(0, height)
        if self._written_for != (session.stepper, width):
            self._written_for = (session.stepper, width)
            self._rows, self._earlier_rows = [], self._rows_backwards(width)
            if self._picked is not None:
                self._scroll_to_picked()
        wanted = self._scrolled_back + height
        self._rows += islice(self._earlier_rows, max(0, wanted - len(self._rows)))
        back = self._scrolled_back = max(0, min(self._scrolled_back, len(self._rows) - height))
        rows = self._rows[back : back + height][::-1]
        if not (back or session.history.can_undo) and self.filter == LogFilter():
            rows = _with_notes(rows, session.fight.notes, width, height)
        if not rows and self.filter != LogFilter():
            rows = [[Span(" Nothing matches.", "muted")]]
        return Pane("Dice log", rows, self._remark(back, dice_key), lead=self._filter_text())

    def _remark(self, rows_below: int, dice_key: str) -> Line:
        if rows_below:
            state = Span(f"↓ {rows_below} more", "warning")
        else:
            state = Span("NOT SAVED" if self._session.journal.problem else "saved", "muted")
        mode = Span(f" {_WHO_ROLLS[self._session.fight.dice_mode]} · ", "muted")
        return [Span(dice_key, "accent bold"), mode, state]

    def _filter_text(self) -> Line:
        who, text = self.filter
        if who is not None:
            return [Span(f"only {self._session.fight.combatants[who].name}", "warning")]
        return [Span(f"only “{text}”", "warning")] if text else []

    def _scroll_to_picked(self) -> None:
        for row in self._earlier_rows:
            self._rows.append(row)
            if any(span.role == PICKED_DICE for span in row):
                self._scrolled_back = max(0, len(self._rows) - 1 - self._height // 2)
                return

    def _rows_backwards(self, width: int) -> Iterator[Line]:
        session = self._session
        writer = LogWriter(session.fight, session.ruleset, self._picked)
        if waiting := pending_roll_lines(session, writer):
            yield from reversed(_block(waiting, width, ending="┆"))
        entries = self._entries.backwards(session.history.steps, writer, width - _BRACKET_WIDTH)
        for entry in self._filtered(entries):
            if entry.is_block:
                yield from reversed(_block(entry.lines, width, ending="╰"))
            else:
                rows = [row for line in entry.lines for row in wrap(line, width - 1, indent=2)]
                yield from ([Span(" "), *row] for row in reversed(rows))

    def _filtered(self, entries: Iterator[LogEntry]) -> Iterator[LogEntry]:
        """With the heading of each round in which something matches."""
        who, wanted = self.filter.who, fold_loosely(self.filter.text)
        has_match = False
        for entry in entries:
            if who is not None:
                matches = entry.concerns(who)
            else:
                matches = not wanted or any(wanted in _searchable(line) for line in entry.lines)
            if matches or (entry.is_heading and has_match):
                yield entry
            has_match = (has_match or matches) and not entry.is_heading


def _with_notes(rows: list[Line], notes: str, width: int, height: int) -> list[Line]:
    """Keeps the encounter's notes in view at the start, however much the opening has logged."""
    on_top = [[Span(" "), *row] for row in wrap(notes_line(notes), width - 1, indent=2)]
    if not notes or on_top[0] in rows:
        return rows
    if len(on_top) > height:
        return [*on_top[: height - 1], [Span("   … The rest is under info.", "muted")]]
    rest = [row for row in rows if row not in on_top]
    return on_top + rest[max(0, len(rest) + len(on_top) - height) :]


def _searchable(line: Line) -> str:
    return fold_loosely(plain(line))


def _block(lines: list[Line], width: int, ending: str) -> list[Line]:
    """With a bracket down its left side."""
    rows = [row for line in lines for row in wrap(line, width - _BRACKET_WIDTH, indent=2)]
    signs = ["╭", *"│" * (len(rows) - 2), ending] if len(rows) > 1 else [ending]
    return [[Span(f" {sign} ", "muted"), *row] for sign, row in zip(signs, rows, strict=True)]
