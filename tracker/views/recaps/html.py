"""The recap as one page that needs no other file, script or network."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.files.paths import BUILT_IN
from tracker.saves.history import History
from tracker.views.recaps.story.evening import COLUMNS, Story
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


def _page(template: str, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(BUILT_IN), autoescape=True, trim_blocks=True)
    return templates.get_template(template).render(values) + "\n"


def story_as_html(story: Story) -> str:
    return _page("story.html.jinja", story=story, columns=COLUMNS)


def as_html(histories: Sequence[History], for_players: bool) -> str:
    return _page(
        "recap.html.jinja",
        summaries=[summarize(history, for_players) for history in histories],
        box=_CHART,
        life_points=_life_points,
        max_dots=_MAX_CHAPTERS_WITH_DOTS,
    )


def _life_points(who: CombatantSummary) -> list[_Point]:
    step = (_CHART.right - _CHART.left) / max(1, len(who.life_shares) - 1)
    height = _CHART.bottom - _CHART.top
    return [
        _Point(round(_CHART.left + index * step, 1), round(_CHART.bottom - share * height, 1))
        for index, share in enumerate(who.life_shares)
        if share is not None
    ]
