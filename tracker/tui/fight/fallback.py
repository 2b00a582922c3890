"""What shows if the panes cannot be drawn. The keys still work, so the fight can go on."""

from contextlib import suppress

from tracker.tui.drawing import fit, wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.panes.prompt import prompt_rows
from tracker.views.lines import Line, Span


def fallback_lines(model: FightModel, report: str, width: int, height: int) -> list[Line]:
    undo = model.keymap.label("undo")
    texts = [
        *report.split("\n"),
        f"The fight is safe. Play on, or press {undo} to undo the last step.",
    ]
    lines = [row for text in texts for row in wrap([Span(text, "warning")], width)]
    lines += [
        [Span(f"#{who.id} {who.name} {who.life}/{who.max_life} {who.status}")]
        for who in model.fight.involved()
    ]
    bottom: list[Line] = []
    with suppress(Exception):  # The prompt may be the very thing that fails.
        bottom = prompt_rows(model, width, max_rows=3)
    rows = max(0, height - len(bottom))
    return [*[fit(line, width) for line in (lines + [[]] * rows)[:rows]], *bottom]
