"""The help: this phase's rule, the keys and the commands."""

from collections.abc import Sequence
from math import ceil

from tracker.commands import help
from tracker.tui.drawing import two_columns, width_of, wrap
from tracker.tui.fight.action import Action
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.views.lines import Line, Span, pad

_KEYS_WIDTH = 12
_USAGE_WIDTH = 26
_MIN_WIDTH_FOR_TWO_COLUMNS = 110
# What a first fight needs: the actions whose keys a row shows, and what it says of them.
_FIRST_KEYS = (
    (("step",), "Take the step that the bottom rows show"),
    ((), "Type what real dice showed, then Enter"),
    (("left", "right"), "Choose where to move"),
    (("attack",), "Choose whom to attack"),
    (("abilities",), "Use an ability, or do something else"),
    (("next",), "Pass the turn"),
    (("undo",), "Undo, as often as you like"),
    (("up", "down"), "Select a card"),
    (("damage", "heal"), "Damage it, or heal it"),
    (("info",), "Show its stat block"),
    (("round",), "Play the rest of the round"),
    (("command",), "Type a command"),
    (("quit",), "Quit; the fight is saved"),
)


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

        lines = [*section("Notices", *self.model.notices), []] if self.model.notices else []
        lines += [*section("Keys for a first fight"), *self._first_keys()]
        lines.append([Span("Space shows the other keys, and then the commands.", "muted")])
        lines += [[], *section(f"This phase: {session.fight.phase}", help.phase_rule(session)), []]
        lines += [[]] * (height - 1 - len(lines))  # A page overlaps the last by a row.
        lines += [*section("All keys"), *self._keys_in_full(width), []]
        lines += [*section("This table", help.house_rules(session), help.ANSWERS_HELP), []]
        share = self.model.keymap.label("share")
        for_players = (
            f"{share} shares a page for phones or a TV. "
            "In another terminal, tracker watch shows the same."
        )
        lines += [*section("For the players", for_players), []]
        lines += section("Commands, after a colon", help.WHO_HELP)
        for title, rows in help.command_groups(session).items():
            lines += [[], *section(title)]
            for usage, summary in rows:
                row = [Span(pad(f"{usage} ", _USAGE_WIDTH), "dice"), Span(summary)]
                lines += wrap(row, width, _USAGE_WIDTH)
        return lines

    def _first_keys(self) -> list[Line]:
        label, offered = self.model.keymap.label, {action.id for action in self._actions}
        return [
            [
                Span(pad(" ".join(map(label, ids)) if ids else "0–9", _KEYS_WIDTH), "accent"),
                Span(text),
            ]
            for ids, text in _FIRST_KEYS
            if offered.issuperset(ids)
        ]

    def _keys_in_full(self, width: int) -> list[Line]:
        labels = self.model.keymap.labels
        rows = [
            [Span(pad(f"{labels(action.id)} ", _KEYS_WIDTH), "accent"), Span(action.help)]
            for action in self._actions
        ]
        if width < _MIN_WIDTH_FOR_TWO_COLUMNS:
            return [each for row in rows for each in wrap(row, width, _KEYS_WIDTH)]
        half = ceil(len(rows) / 2)
        left_width = max(map(width_of, rows[:half]))
        right = [
            each for row in rows[half:] for each in wrap(row, width - left_width - 2, _KEYS_WIDTH)
        ]
        return two_columns(rows[:half], right, left_width, gap=2)
