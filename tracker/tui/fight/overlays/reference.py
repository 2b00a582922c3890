"""Pages to read: the help, and everyone in full."""

from tracker.commands import help
from tracker.tui.drawing import fit, wrap
from tracker.tui.fight.actions import ACTIONS, Action
from tracker.tui.fight.overlays.base import Overlay
from tracker.views.gm import status_lines
from tracker.views.lines import Line, Span, pad

_KEYS_WIDTH = 12
_GLANCE_WIDTH = 18
_USAGE_WIDTH = 26


class Help(Overlay):
    title = "Help"
    opened_by = "help"

    def content(self, width: int, height: int) -> list[Line]:
        session = self.controller.session

        def section(title: str, *paragraphs: str) -> list[Line]:
            rows = [row for text in paragraphs if text for row in wrap([Span(text)], width)]
            return [[Span(title, "accent bold")], *rows]

        rule = help.phase_rule(session)
        lines = section("Notices", *self.controller.notices) if self.controller.notices else []
        lines += section(f"This phase: {session.fight.phase}", rule)
        lines += [*section("Keys at a glance"), *self._glance(width), []]
        lines += [*section("This table", help.house_rules(session), help.ANSWERS), []]
        lines += [*section("Keys"), *self._keys(width), []]
        lines += section("Commands, after a colon", help.WHO)
        for usage, summary in help.command_rows(session):
            row = [Span(pad(f"{usage} ", _USAGE_WIDTH), "dice"), Span(summary)]
            lines += wrap(row, width, _USAGE_WIDTH)
        return lines

    def _actions(self) -> list[Action]:
        return [
            each for each in ACTIONS if not each.word or each.word in self.controller.session.words
        ]

    def _glance(self, width: int) -> list[Line]:
        cells = [
            fit(
                [
                    Span(f"{self.controller.keymap.shortest_label(each.id):>5} ", "accent"),
                    Span(each.id),
                ],
                _GLANCE_WIDTH,
            )
            for each in self._actions()
        ]
        rows = -(-len(cells) // max(1, width // _GLANCE_WIDTH))
        return [[span for cell in cells[row::rows] for span in cell] for row in range(rows)]

    def _keys(self, width: int) -> list[Line]:
        keymap = self.controller.keymap
        rows = [
            [Span(pad(f"{keymap.labels(action.id)} ", _KEYS_WIDTH), "accent"), Span(action.help)]
            for action in self._actions()
        ]
        if width < 110:
            return [each for row in rows for each in wrap(row, width, _KEYS_WIDTH)]
        half, left = -(-len(rows) // 2), width * 3 // 5
        return [
            fit(row, left) + other
            for row, other in zip(rows[:half], [*rows[half:], []], strict=False)
        ]


class Status(Overlay):
    title = "Everyone in full"
    opened_by = "info"
    _has_scrolled = False

    def content(self, width: int, height: int) -> list[Line]:
        controller = self.controller
        lines: list[Line] = []
        for text in status_lines(controller.fight, controller.session.ruleset):
            is_selected = text.startswith(f"#{controller.selected} ")
            if is_selected and not self._has_scrolled:
                self.top, self._has_scrolled = len(lines) - 1, True
            lines += wrap([Span(text, "accent bold" if is_selected else "text")], width, 4)
        return lines
