"""The range pane of a game without distances: who attacks whom."""

from collections.abc import Callable

from tracker.engine.combatants.combatant import Combatant
from tracker.tui.drawing import width_of
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.views.lines import MAX_NAME_WIDTH, Line, Span, shorten_name

_GAP = Span("    ")


def facing_rows(frame: FrameState, width: int, height: int) -> list[Line]:
    fight = frame.fight
    pairs = [
        fight.in_turn_order(pair) for pair in frame.model.ruleset.facing(fight)[: width * height]
    ]
    if not pairs:
        return [[Span("Nobody faces anybody yet.", "muted")]]
    rows = _rows(frame, pairs, lambda who: shorten_name(who.name, MAX_NAME_WIDTH), width, height)
    if len(rows) > height:
        rows = _rows(frame, pairs, lambda who: frame.tags[who.id], width, height)
    if len(rows) > height > 0:
        rows[height - 1].append(Span(" …", "muted"))
    return rows


def _rows(
    frame: FrameState,
    pairs: list[tuple[Combatant, Combatant]],
    label: Callable[[Combatant], str],
    width: int,
    height: int,
) -> list[Line]:
    rows: list[Line] = []
    for one, other in pairs:
        if other.in_party:
            one, other = other, one
        arrow = "←"
        if one.last_target == other.id:
            arrow = "↔" if other.last_target == one.id else "→"
        line = [
            frame.label(one, label(one)),
            Span(f" {arrow} ", "warning"),
            frame.label(other, label(other)),
        ]
        if rows and len(pairs) > height and width_of([*rows[-1], _GAP, *line]) <= width - 2:
            rows[-1] += [_GAP, *line]
        else:
            rows.append(line)
    return rows
