"""The range pane of the line: a picture to scale, seen from whoever acts."""

from bisect import bisect_left
from itertools import cycle, groupby
from operator import attrgetter

from tracker.engine.battlefield.areas import Area
from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.ruleset import RangeRules
from tracker.engine.state import Fight
from tracker.engine.triggers.traps import armed_traps
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.fight.panes.range.line_labels import Group, groups_on_line, label_rows
from tracker.tui.map_drawing import legend_line
from tracker.views.lines import Line, Span
from tracker.views.maps import TRAP, ZONE_SIGNS
from tracker.views.triggers import stretch_in_words, stretch_on_line, trap_name

_SHADES = "█▒░·"  # Of the bands, from near to far.
_MAX_CELLS_A_METRE = 5
_MARGIN = 6
_ROWS_FOR_A_ROW_OF_DISTANCES = 4

_Stretch = tuple[int, list[int]]  # A band's index, and cells in a row that lie in it.


class _Axis:
    """The line's cells. Later drawing covers earlier, and words go only where nothing else is."""

    def __init__(self, low: int, high: int, width: int) -> None:
        self._middle, self._width = (low + high) / 2, width
        self._scale = min(_MAX_CELLS_A_METRE, max(1, width - 2 * _MARGIN) / max(1, high - low))
        self.cells = [Span(" ")] * width
        self._taken: set[int] = set()

    def cell_of(self, place: float) -> int:
        cell = self._width // 2 + round((place - self._middle) * self._scale)
        return max(0, min(cell, self._width - 1))

    def place_of(self, cell: int) -> float:
        return self._middle + (cell - self._width // 2) / self._scale

    def draw(self, cell: int, span: Span) -> None:
        self.cells[cell] = span
        self._taken.add(cell)

    def fill(self, low: int, high: int, span: Span) -> None:
        """Draws on as much of the stretch between two places as is in view."""
        if high >= self.place_of(0) and low <= self.place_of(self._width - 1):
            for cell in range(self.cell_of(low), self.cell_of(high) + 1):
                self.draw(cell, span)

    def write(self, start: int, text: str, role: str) -> bool:
        cells = range(start, start + len(text))
        if start < 0 or cells.stop > self._width or self._taken.intersection(cells):
            return False
        for cell, character in zip(cells, text, strict=True):
            self.draw(cell, Span(character, role))
        return True

    def line(self) -> Line:
        return [
            Span("".join([span.text for span in alike]), role)
            for role, alike in groupby(self.cells, attrgetter("role"))
        ]


def line_rows(
    frame: FrameState,
    ranges: RangeRules,
    viewer: Combatant,
    move: Move | None,
    size: tuple[int, int],
) -> list[Line]:
    (width, height), groups = size, groups_on_line(frame)
    if not groups or width < 12 or height < 1:
        return []
    places = [viewer.position, *[each for group in groups for each in (group.low, group.high)]]
    places += [move.end] if move else []
    aimed = None if frame.area and frame.area.lies_round_somebody else frame.area
    places += stretch_on_line(aimed.area) if aimed else ()
    axis, below = (_Axis(min(places), max(places), width) for _ in range(2))
    stretches = _band_stretches(axis, ranges, viewer)
    _shade_bands(axis, stretches)
    for sign, _, area in _zones(frame.fight):
        axis.fill(*stretch_on_line(area), Span(sign, "other bold"))
    if aimed:
        axis.fill(*stretch_on_line(aimed.area), Span("×", "warning bold"))
        if (aim := aimed.place) is not None:
            axis.fill(aim, aim, Span("×", "text bold reverse"))
    else:
        _draw_arrow(axis, frame, viewer, move)
    for place in {place for trap in armed_traps(frame.fight) for place in trap.places}:
        axis.fill(place, place, Span(TRAP, "bad bold"))
    for who in {who.position: who for group in groups for who in group.members}.values():
        axis.draw(axis.cell_of(who.position), frame.mark(who))
    axis.draw(axis.cell_of(viewer.position), Span(frame.mark(viewer).text, "accent bold"))

    has_row_below = height >= _ROWS_FOR_A_ROW_OF_DISTANCES
    _write_distances(
        below if has_row_below else axis, groups, viewer, frame.fight.unit, is_below=has_row_below
    )
    _name_bands(axis, ranges, stretches)
    bottom = [axis.line(), below.line()] if has_row_below else [axis.line()]
    room = height - len(bottom)
    return (label_rows(frame, groups, axis.cell_of, width, room) if room else []) + bottom


def line_legend(fight: Fight) -> Line:
    """Names the traps and the zones on the line, each with its sign and its place."""
    parts = [
        (Span(TRAP, "bad bold"), f"{trap_name(trap)} {fight.battlefield.describe(place)}")
        for trap in armed_traps(fight)
        for place in trap.places
    ] + [
        (Span(sign, "other bold"), f"{name} {stretch_in_words(fight, area)}")
        for sign, name, area in _zones(fight)
    ]
    return legend_line([[sign, Span(f" {text}", "muted")] for sign, text in parts])


def _zones(fight: Fight) -> list[tuple[str, str, Area]]:
    return [
        (sign, zone.ability.name, area)
        for sign, zone in zip(cycle(ZONE_SIGNS), fight.zones)
        if (area := fight.area_of(zone))
    ]


def _band_stretches(axis: _Axis, ranges: RangeRules, viewer: Combatant) -> list[_Stretch]:
    limits = [band.up_to for band in ranges.bands]

    def band_index(cell: int) -> int:
        return bisect_left(limits, abs(axis.place_of(cell) - viewer.position))

    return [(index, list(cells)) for index, cells in groupby(range(len(axis.cells)), band_index)]


def _shade_bands(axis: _Axis, stretches: list[_Stretch]) -> None:
    axis.cells = []
    for index, cells in stretches:
        axis.cells += [Span(_SHADES[min(index, len(_SHADES) - 1)], "shade")] * len(cells)


def _name_bands(axis: _Axis, ranges: RangeRules, stretches: list[_Stretch]) -> None:
    """Each once, in the widest stretch of it that has room."""
    named = {0}
    for index, stretch in sorted(stretches, key=lambda each: -len(each[1])):
        text = f" {ranges.bands[index].name} "
        starts = stretch[1 : max(1, len(stretch) - len(text))]
        from_the_middle = sorted(starts, key=lambda start: abs(start - starts[len(starts) // 2]))
        if index not in named and any(axis.write(at, text, "muted") for at in from_the_middle):
            named.add(index)


def _draw_arrow(axis: _Axis, frame: FrameState, viewer: Combatant, move: Move | None) -> None:
    if move:
        goal, shaft = move.end, "━"
    elif frame.command and frame.targets:
        aimed_at = [frame.fight.combatants[each].position for each in frame.targets]
        goal, shaft = min(aimed_at, key=lambda place: abs(place - viewer.position)), "╌"
    else:
        return
    start, end = axis.cell_of(viewer.position), axis.cell_of(goal)
    way = 1 if end > start else -1
    cells = range(start + way, end + way if move else end, way)
    for cell in cells if start != end else ():
        head = "▶" if way > 0 else "◀"
        axis.cells[cell] = Span(head if cell == cells[-1] else shaft, "accent bold")
    if cells and start != end:
        axis.draw(cells[-1], axis.cells[cells[-1]])


def _write_distances(
    axis: _Axis, groups: list[Group], viewer: Combatant, unit: str, is_below: bool
) -> None:
    """From the viewer to the nearest of each group, the farthest first."""
    nearest = {
        min((who.position for who in group.members), key=lambda at: abs(at - viewer.position))
        for group in groups
    }
    for place in sorted(nearest - {viewer.position}, key=lambda at: -abs(at - viewer.position)):
        text, cell = f" {abs(place - viewer.position)} {unit} ", axis.cell_of(place)
        outward, inward = cell + 1, cell - len(text)
        if place < viewer.position:
            outward, inward = inward, outward
        for start in (cell - len(text) // 2, outward, inward)[0 if is_below else 1 :]:
            if axis.write(start, text, "text"):
                break
