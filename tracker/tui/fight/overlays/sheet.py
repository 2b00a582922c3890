"""The selected card's stat block."""

from tracker.tui.drawing import Pane, wrap
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.tui.fight.sheet_lines import sheet_lines
from tracker.views.lines import Line, Span, name_span
from tracker.views.log.events import notes_line
from tracker.views.stat_block import BlockRow, standing, stat_block

_STEPS = {"up": -1, "k": -1, "down": 1, "j": 1}


class SheetPage(ScrollingPage):
    title = "Sheet"
    opened_by = "info"
    hints = (("↑ ↓", "card"), ("space", "scroll"), ("esc", "close"))

    def handle_key(self, key: str) -> bool:
        if step := _STEPS.get(self.model.keymap.navigation_key(key)):
            self.model.move_selection(step)
            self.top = 0
            return True
        return super().handle_key(key)

    def pane(self, width: int, height: int) -> Pane:
        fight, pane = self.model.fight, super().pane(width, height)
        who = fight.combatants.get(self.model.selected or 0)
        return pane._replace(lead=[name_span(fight, who, width)]) if who else pane

    def content(self, width: int, height: int) -> list[Line]:
        model, fight = self.model, self.model.fight
        lines, rows = list[Line](), list[BlockRow]()
        if who := fight.combatants.get(model.selected or 0):
            lines = [
                *wrap(standing(fight, model.ruleset, who, model.seen_as.get(who.id)), width),
                [],
            ]
            rows = stat_block(fight, model.ruleset, who)
        lines += [line for row in sheet_lines(rows, width) for line in row]
        if fight.notes:
            lines += [[], [Span(fight.name, "text bold")], *wrap(notes_line(fight.notes), width, 2)]
        return lines
