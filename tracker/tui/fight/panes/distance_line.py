"""Everyone on the line, by card number, with the metres between them."""

from itertools import pairwise
from typing import NamedTuple

from tracker.engine.combatant import Combatant
from tracker.text import format_number
from tracker.tui.drawing import width_of
from tracker.views.lines import Line, Span, side_role

_MAX_LIST_WIDTH = 14


class _Group(NamedTuple):
    low: int
    high: int
    members: list[Combatant]


def distance_line(
    standing: list[Combatant], marked: tuple[int, ...], goal: int | None, reach: float, width: int
) -> tuple[Line, Line]:
    """The line, and the places under it. `goal` is where a move would end."""
    at: dict[int, list[Combatant]] = {} if goal is None else {goal: []}
    for who in standing:
        at.setdefault(who.position, []).append(who)
    groups = [_Group(place, place, at[place]) for place in sorted(at)]
    # Neighbours share a label until all fit.
    for max_groups in range(max(1, min(len(groups), width // 5)), 0, -1):
        groups = _merge_nearest(groups, max_groups)
        labels = [_label(group, marked, goal) for group in groups]
        links = [_link(*neighbours, reach) for neighbours in pairwise(groups)]
        spare = width - sum(map(width_of, labels)) - sum(len(link) + 2 for link in links)
        if spare >= 0:
            break
    if not groups:
        return [], []
    gaps = [after.low - before.high for before, after in pairwise(groups)]
    stretch = [0 if link == "×" else gap for gap, link in zip(gaps, links, strict=True)]
    scale = min(3.0, max(0, spare) / max(1, sum(stretch)))
    line: Line = []
    places = ""
    for index, (group, label) in enumerate(zip(groups, labels, strict=True)):
        start, place = width_of(line), f"{format_number(group.low)} m"
        start = min(start, width - len(place))
        if start > len(places) or (start == 0 and not places):
            places = places.ljust(start) + place
        line += label
        if index < len(links):
            line.append(_gap(links[index], int(stretch[index] * scale)))
    return line, [Span(places, "muted")]


def _gap(link: str, extra: int) -> Span:
    """Metres always have dots beside them, so that they are never taken for a card's number."""
    if link == "×":
        return Span(" × ", "warning")
    dotted = link.center(len(link) + max(2, extra), "·")
    return Span(f" {dotted} " if extra >= 2 else dotted, "muted")


def _merge_nearest(groups: list[_Group], max_groups: int) -> list[_Group]:
    if len(groups) <= max_groups:
        return groups
    by_gap = sorted(range(1, len(groups)), key=lambda i: groups[i - 1].high - groups[i].low)
    cuts = [0, *sorted(by_gap[: max_groups - 1]), len(groups)]
    return [
        _Group(groups[a].low, groups[b - 1].high, [who for g in groups[a:b] for who in g.members])
        for a, b in pairwise(cuts)
    ]


def _link(before: _Group, after: _Group, reach: float) -> str:
    gap = after.low - before.high
    sides = [{who.side for who in group.members if who.in_play} for group in (before, after)]
    return "×" if gap <= reach and all(sides) and len(sides[0] | sides[1]) > 1 else f"{gap}m"


def _label(group: _Group, marked: tuple[int, ...], goal: int | None) -> Line:
    kinds: dict[tuple[str, bool, bool], list[int]] = {}
    for who in group.members:
        kinds.setdefault((who.side, who.hidden, who.id in marked), []).append(who.id)
    label: Line = []
    for (side, hidden, is_marked), numbers in list(kinds.items())[:5]:
        text = _as_ranges(sorted(numbers))
        role = "muted" if hidden else f"{side_role(side)} bold"
        if is_marked and not hidden:
            role += " reverse"
        label += [Span(",", "muted"), Span(f"({text})" if hidden else text, role)]
    if goal is not None and group.low <= goal <= group.high:
        label += [Span(""), Span("◆", "accent bold")]
    return label[1:]


def _as_ranges(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for each in numbers:
        if runs and runs[-1][-1] == each - 1:
            runs[-1].append(each)
        else:
            runs.append([each])
    text = ",".join(
        f"{run[0]}-{run[-1]}" if len(run) > 2 else ",".join(map(str, run)) for run in runs
    )
    return text if len(text) <= _MAX_LIST_WIDTH else f"{len(numbers)} here"
