"""One row for many combatants, where there is no room for their cards."""

from rich.cells import cell_len

from tracker.engine.combatants.combatant import Combatant
from tracker.text import split_number
from tracker.tui import drawing
from tracker.tui.drawing import fit
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.views.lines import MAX_NAME_WIDTH, Line, Span, shorten_name
from tracker.views.tags import as_ranges

_LOW_BARS = "▁▂▃▄▅▆▇█"


def all_fallen_row(frame: FrameState, fallen: list[Combatant], width: int) -> Line:
    statuses = dict.fromkeys(who.status for who in fallen)
    texts = [
        f"{status}: {' '.join(as_ranges(frame.tags[w.id] for w in fallen if w.status == status))}"
        for status in statuses
    ]
    if cell_len(" · ".join(texts)) > width - 2:
        texts = [f"{sum(who.status == each for who in fallen)} {each}" for each in statuses]
    return fit([Span(f"✗ {' · '.join(texts)}", "muted")], width)


def folded_row(frame: FrameState, alike: list[Combatant], kind: str, width: int) -> Line:
    """Each one's life is a bar of one cell, after its number if there is room."""
    name = Span(f"{shorten_name(kind, MAX_NAME_WIDTH)} ×{len(alike)} ", frame.role(alike[0]))
    room = width - 2 - cell_len(name.text)
    numbers = [str(split_number(who.name)[1] or "") for who in alike]
    if sum(len(number) + 2 for number in numbers) > room:
        numbers = []
        alike = sorted(alike, key=lambda who: who.life / who.max_life)[: max(0, room)]
    line = [frame.mark(alike[0]) if alike else Span(" "), Span(" "), name]
    for index, who in enumerate(alike):
        bar = _LOW_BARS[(len(_LOW_BARS) * who.life - 1) // who.max_life]
        line += [Span(f" {numbers[index]}", "muted")] if numbers else []
        line.append(Span(bar, drawing.life_role(who.life, who.max_life)))
    return fit(line, width)
