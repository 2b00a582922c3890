"""The help: this phase's rule, the keys and the commands."""

from collections.abc import Sequence
from math import ceil

from tracker.commands import help
from tracker.tui.drawing import fit, two_columns, wrap
from tracker.tui.fight.action import Action
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.views.lines import Line, Span, pad

_KEYS_WIDTH = 12
_GLANCE_WIDTH = 18
_USAGE_WIDTH = 26
_MIN_WIDTH_FOR_TWO_COLUMNS = 110


class HelpPage(ScrollingPage):
    title = "Help"
    opened_by = "help"

    def __init__(self, model: FightModel, actions: Sequence[Action]) -> None:
        super().__init__(model)
        self._actions = actions

    def content(self, width: int, height: int) -> list[Line]:
        session = self.model.session

        def section(title: str, *paragraphs: str) -> list[Line]:
            rows = [row for text in paragraphs if text for row in wrap([Span(text)], width)]
            return [[Span(title, "accent bold")], *rows]

        lines = section("Notices", *self.model.notices) if self.model.notices else []
        lines += section(f"This phase: {session.fight.phase}", help.phase_rule(session))
        lines += [*section("Keys at a glance"), *self._keys_at_a_glance(width), []]
        lines += [*section("This table", help.house_rules(session), help.ANSWERS_HELP), []]
        share = self.model.keymap.label("share")
        for_players = (
            f"{share} shares a page for phones or a TV. "
            "In another terminal, tracker watch shows the same."
        )
        lines += [*section("For the players", for_players), []]
        lines += [*section("Keys"), *self._keys_in_full(width), []]
        lines += section("Commands, after a colon", help.WHO_HELP)
        for usage, summary in help.command_rows(session):
            row = [Span(pad(f"{usage} ", _USAGE_WIDTH), "dice"), Span(summary)]
            lines += wrap(row, width, _USAGE_WIDTH)
        return lines

    def _keys_at_a_glance(self, width: int) -> list[Line]:
        label = self.model.keymap.shortest_label
        cells = [
            fit([Span(f"{label(action.id):>5} ", "accent"), Span(action.id)], _GLANCE_WIDTH)
            for action in self._actions
        ]
        rows = ceil(len(cells) / max(1, width // _GLANCE_WIDTH))
        return [[span for cell in cells[row::rows] for span in cell] for row in range(rows)]

    def _keys_in_full(self, width: int) -> list[Line]:
        labels = self.model.keymap.labels
        rows = [
            [Span(pad(f"{labels(action.id)} ", _KEYS_WIDTH), "accent"), Span(action.help)]
            for action in self._actions
        ]
        if width < _MIN_WIDTH_FOR_TWO_COLUMNS:
            return [each for row in rows for each in wrap(row, width, _KEYS_WIDTH)]
        half = ceil(len(rows) / 2)
        return two_columns(rows[:half], rows[half:], width * 3 // 5)
