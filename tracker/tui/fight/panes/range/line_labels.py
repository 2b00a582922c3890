"""The names above the line: stacked where they stand, with each melee in brackets."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from tracker.engine.combatants.combatant import Combatant
from tracker.tui.drawing import fit, side_by_side, width_of
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.views.lines import MAX_NAME_WIDTH, Line, Span, shorten_name
from tracker.views.tags import as_ranges

_GAP = 2

_Label = Callable[[Combatant], str]


class Group(NamedTuple):
    """Those at one place, or the two fronts of a melee."""

    low: int
    high: int
    members: list[Combatant]
    is_melee: bool = False


def groups_on_line(frame: FrameState) -> list[Group]:
    """From left to right."""
    fight, groups = frame.fight, list[Group]()
    places = {who.id: who.position for who in fight.order}
    spans = {(places[one], places[other]) for one, other in fight.pairs}
    for low, high in sorted(map(sorted, spans)):
        if groups and low <= groups[-1].high:
            groups[-1] = groups[-1]._replace(high=max(high, groups[-1].high))
        else:
            groups.append(Group(low, high, [], is_melee=True))
    fighting = [who for who in fight.order if who.opponents]
    for melee in groups:
        melee.members.extend([who for who in fighting if melee.low <= who.position <= melee.high])
    others = sorted((who for who in fight.order if who.is_active and not who.opponents), key=_place)
    groups += [Group(place, place, list(there)) for place, there in groupby(others, _place)]
    return sorted(groups, key=lambda group: group.low + group.high)


def _rank(who: Combatant) -> int:
    return who.rank


def _place(who: Combatant) -> int:
    return who.position


def label_rows(
    frame: FrameState, groups: list[Group], cell_of: Callable[[float], int], width: int, height: int
) -> list[Line]:
    """In the fullest form that fits. The rows stand on the line, so the first may be empty."""
    for blocks in _forms(frame, groups, height):
        widths = [max(map(width_of, block)) for block in blocks]
        if sum(widths) + _GAP * (len(blocks) - 1) <= width and max(map(len, blocks)) <= height:
            break
    centres = [cell_of((group.low + group.high) / 2) for group in groups]
    rows: list[Line] = [[] for _ in range(min(height, max(map(len, blocks))))]
    for block, left, block_width in zip(
        blocks, _spread_out(centres, widths, width), widths, strict=True
    ):
        for row, line in zip(reversed(rows), reversed(block), strict=False):
            indent = left + (block_width - width_of(line)) // 2
            row += [Span(" " * max(0, indent - width_of(row))), *line]
    return rows


def _forms(frame: FrameState, groups: list[Group], height: int) -> Iterator[list[list[Line]]]:
    def name(who: Combatant) -> str:
        return shorten_name(who.name, MAX_NAME_WIDTH)

    def tag(who: Combatant) -> str:
        return frame.tags[who.id]

    def form(in_melee: _Label, elsewhere: _Label, rows_a_front: int = 0) -> list[list[Line]]:
        return [
            _melee(frame, group, in_melee, height, rows_a_front)
            if group.is_melee
            else _stack(frame, group.members, elsewhere, height)
            for group in groups
        ]

    yield from (form(*labels) for labels in ((name, name), (tag, name), (tag, tag)))
    yield from (form(tag, tag, rows_a_front) for rows_a_front in (1, height))
    yield [[_count(frame, group)] for group in groups]


def _spread_out(centres: list[int], widths: list[int], width: int) -> list[int]:
    """The left edges: as near to the centres as they can be without overlapping."""
    lefts, edge = [], 0
    for centre, each in zip(centres, widths, strict=True):
        lefts.append(max(edge, centre - each // 2))
        edge = lefts[-1] + each + _GAP
    edge = width
    for index in reversed(range(len(lefts))):
        lefts[index] = min(lefts[index], edge - widths[index])
        edge = lefts[index] - _GAP
    return lefts


def _spans(frame: FrameState, members: list[Combatant], label: _Label, as_runs: bool) -> list[Span]:
    """Like ones in a row become a range, unless one of them stands out."""
    labels = [f"({label(who)})" if who.hidden else label(who) for who in members]
    roles = map(frame.label_role, members)
    if not as_runs:
        return list(map(Span, labels, roles))
    return [
        Span(text, role)
        for role, alike in groupby(zip(roles, labels, strict=True), itemgetter(0))
        for text in as_ranges([text for _, text in alike])
    ]


def _joined(spans: list[Span]) -> Line:
    gap = Span(", " if any(" " in span.text for span in spans) else " ", "muted")
    return [each for span in spans for each in (gap, span)][1:]


def _stack(frame: FrameState, members: list[Combatant], label: _Label, height: int) -> list[Line]:
    spans = _spans(frame, members, label, as_runs=len(members) > height)
    a_row = -(-len(spans) // height)
    return [_joined(spans[start : start + a_row]) for start in range(0, len(spans), a_row)]


def _melee(
    frame: FrameState, group: Group, label: _Label, height: int, rows_a_front: int
) -> list[Line]:
    """Knot by knot or, with `rows_a_front`, as only its two fronts."""
    knots = [] if rows_a_front or len(group.members) > 8 * height else _knots(frame, group)
    knots, leftmost = knots or [group.members], min(group.members, key=_place)
    columns = [
        _bracketed(frame, knots[start : start + height], leftmost, label, rows_a_front or 1)
        for start in range(0, len(knots), height)
    ]
    rows = len(columns[0])
    return side_by_side(
        *[[fit([], width_of(each[0]))] * (rows - len(each)) + each for each in columns]
    )


def _bracketed(
    frame: FrameState,
    knots: list[list[Combatant]],
    leftmost: Combatant,
    label: _Label,
    rows_a_front: int,
) -> list[Line]:
    left: list[Line] = []
    right: list[Line] = []
    for knot in knots:
        rows = rows_a_front if len(knots) == 1 else 1
        ours = _stack(frame, [w for w in knot if w.side == leftmost.side] or knot[:1], label, rows)
        theirs = _stack(
            frame, [w for w in knot if w.side != leftmost.side] or knot[1:], label, rows
        )
        count = max(len(ours), len(theirs))
        left += ours + [[]] * (count - len(ours))
        right += theirs + [[]] * (count - len(theirs))
    left_width, right_width = max(map(width_of, left)), max(map(width_of, right))
    brackets = ["[]"] if len(left) == 1 else ["┌┐", *["││"] * (len(left) - 2), "└┘"]
    return [
        [
            Span(f"{bracket[0]}{' ' * (left_width - width_of(one))}", "warning"),
            *one,
            Span(" vs " if len(knots) > 1 or index == 0 else "    ", "muted"),
            *fit(other, right_width),
            Span(bracket[1], "warning"),
        ]
        for index, (bracket, one, other) in enumerate(zip(brackets, left, right, strict=True))
    ]


def _knots(frame: FrameState, group: Group) -> list[list[Combatant]]:
    """Those who are joined by their pairs."""
    knots: list[list[Combatant]] = []
    seen: set[int] = set()
    for first in group.members:
        knot = [] if first.id in seen else [first]
        seen.add(first.id)
        for who in knot:
            knot += [frame.fight.combatants[each] for each in who.opponents if each not in seen]
            seen.update(who.opponents)
        knots += [sorted(knot, key=_rank)] if knot else []
    return knots


def _count(frame: FrameState, group: Group) -> Line:
    sides: dict[str, list[Combatant]] = {}
    for who in group.members:
        sides.setdefault(who.side, []).append(who)
    spans = [
        Span(f"{len(there)}{frame.mark(there[0]).text}", frame.role(there[0]))
        if len(there) > 1
        else frame.label(there[0], frame.tags[there[0].id])
        for there in sides.values()
    ]
    return (
        [Span("[", "warning"), *_joined(spans), Span("]", "warning")] if group.is_melee else spans
    )
