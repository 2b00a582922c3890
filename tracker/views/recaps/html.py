"""The recap as one page that needs no other file, script or network."""

from html import escape

from tracker.files.paths import BUILT_IN
from tracker.saves.history import History
from tracker.views.lines import Line, side_role
from tracker.views.summary import CombatantSummary, FightSummary, summarize

_WIDTH, _HEIGHT, _MARGIN = 200, 64, 5


def as_page(history: History, for_players: bool) -> str:
    story = summarize(history, for_players)
    style = (BUILT_IN / "recap.css").read_text(encoding="utf-8")
    charts = "".join(_chart(role, story) for role in story.roles if any(role.course))
    chapters = "".join(
        f"<section><h3>{chapter.title}</h3>\n{''.join(map(_line, chapter.lines))}</section>\n"
        for chapter in story.chapters
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="tracker">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(story.name)}</title>
<style>
{style}</style>
</head>
<body>
<h1>{escape(story.name)}</h1>
<p class="outcome">{escape(story.outcome)}</p>
<h2>Life over the rounds</h2>
<div class="charts">
{charts}</div>
<h2>Damage dealt and taken</h2>
{_table(story)}
<h2>Round by round</h2>
{chapters}</body>
</html>
"""


def _line(line: Line) -> str:
    spans = "".join(f'<span class="{span.role}">{escape(span.text)}</span>' for span in line)
    return f'<p class="log">{spans}</p>\n'


def _chart(role: CombatantSummary, story: FightSummary) -> str:
    """One small chart each: a dozen lines on one chart could not be told apart."""
    step = (_WIDTH - 2 * _MARGIN) / max(1, len(role.course) - 1)
    floor = _HEIGHT - _MARGIN
    points = [
        (round(_MARGIN + index * step, 1), round(floor - share * (floor - _MARGIN), 1))
        for index, share in enumerate(role.course)
        if share is not None
    ]
    line = " ".join(f"{x},{y}" for x, y in points)
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="2.2"/>' for x, y in points) if step > 8 else ""
    name = escape(role.name)
    return (
        f'<figure class="{side_role(role.side)}"><figcaption><b>{name}</b>'
        f"<span>{role.life} {story.life_unit}</span></figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The life of {name}">'
        f'<path d="M{_MARGIN} {_MARGIN}H{_WIDTH - _MARGIN}M{_MARGIN} {floor}H{_WIDTH - _MARGIN}"/>'
        f'<polygon points="{points[0][0]},{floor} {line} {points[-1][0]},{floor}"/>'
        f'<polyline points="{line}"/>{dots}</svg>'
        f"<footer><span>start</span><span>{story.chapters[-1].title.lower()}</span></footer>"
        "</figure>\n"
    )


def _table(story: FightSummary) -> str:
    most = max([1, *(max(role.dealt, role.taken) for role in story.roles)])

    def meter(amount: int, role: str) -> str:
        width = f"width:{80 * amount / most:.0f}%"
        return f'<td class="meter"><i class="{role}" style="{width}"></i>{amount}</td>'

    rows = "".join(
        f'<tr><th class="{side_role(role.side)}">{escape(role.name)}</th>'
        f"<td>{escape(role.side)}</td><td>{role.life}</td><td>{role.status}</td>"
        f"{meter(role.dealt, 'good')}{meter(role.taken, 'bad')}</tr>\n"
        for role in story.roles
    )
    titles = ("Combatant", "Side", story.life_unit, "Status", "Dealt", "Taken")
    return f"<table>\n<tr>{''.join(f'<th>{title}</th>' for title in titles)}</tr>\n{rows}</table>"
