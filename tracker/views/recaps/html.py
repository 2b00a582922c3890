"""The recap as one page that needs no other file, script or network."""

from typing import NamedTuple

from tracker.files.paths import BUILT_IN
from tracker.saves.history import History
from tracker.views.summary import CombatantSummary, summarize


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class _Point(NamedTuple):
    x: float
    y: float


_CHART = _Box(left=5, top=5, right=195, bottom=59)
_MAX_CHAPTERS_WITH_DOTS = 23


def as_html(history: History, for_players: bool) -> str:
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(BUILT_IN), autoescape=True, trim_blocks=True)
    summary = summarize(history, for_players)
    page = templates.get_template("recap.html.jinja").render(
        summary=summary,
        box=_CHART,
        charts=[(who, _life_points(who)) for who in summary.combatants if any(who.life_shares)],
        has_room_for_dots=len(summary.chapters) <= _MAX_CHAPTERS_WITH_DOTS,
        most_damage=summary.most_damage,
    )
    return page + "\n"


def _life_points(who: CombatantSummary) -> list[_Point]:
    step = (_CHART.right - _CHART.left) / max(1, len(who.life_shares) - 1)
    height = _CHART.bottom - _CHART.top
    return [
        _Point(round(_CHART.left + index * step, 1), round(_CHART.bottom - share * height, 1))
        for index, share in enumerate(who.life_shares)
        if share is not None
    ]
