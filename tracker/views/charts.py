"""Odds and forecasts as lines of text, for the shell and the app alike."""

from collections import Counter
from collections.abc import Mapping
from math import ceil, floor

from rich.cells import cell_len

from tracker.engine.combatants.combatant import PARTY
from tracker.engine.pending import MAX_AUTOMATIC_ROUNDS
from tracker.engine.state import Fight
from tracker.odds.forecast import Forecast
from tracker.text import pluralize
from tracker.views.lines import Line, Span, bar, pad, percent, side_role

_MAX_USEFUL_MARGIN = 5  # Percent. A wider one says little of a chance near 0 or 1.
_MAX_ROWS = 10
_MAX_SIDES_ON_A_LINE = 4


def bars(rows: list[tuple[str, float, str]], width: int, full: float = 1.0) -> list[Line]:
    """A row each of label, share and role. `full` is the share that fills the width."""
    label_width = max((cell_len(label) for label, _, _ in rows), default=0)
    room = max(4, width - label_width - 7)
    return [
        [
            Span(pad(label, label_width)),
            Span(f" {percent(share):>4} ", "text bold"),
            Span(bar(share / full, room), role),
        ]
        for label, share, role in rows
    ]


def histogram(
    shares: Mapping[int, float], width: int, max_rows: int = _MAX_ROWS, alone: int | None = None
) -> list[Line]:
    """Neighbours share a row where there are too many. `alone` keeps a row to itself."""
    others = sorted(shares.keys() - {alone})
    rows = [(str(alone), shares[alone], "muted")] if alone is not None and alone in shares else []
    if others:
        # The thin end of a long tail goes into the last row.
        left, last = sum(shares[value] for value in others), others[-1]
        for last in others:
            left -= shares[last]
            if left < 0.01 and len(others) > max_rows:
                break
        size = ceil((last - others[0] + 1) / max_rows)
        for low in range(others[0], last + 1, size):
            high = low + size - 1 if low + size <= last else others[-1]
            share = sum(shares[value] for value in others if low <= value <= high)
            rows.append((str(low) if low == high else f"{low}–{high}", share, "dice"))
    return bars(rows, width, full=max(share for _, share, _ in rows))


def basis_text(forecast: Forecast) -> str:
    low, high = forecast.interval(forecast.fights // 2)
    margin = max(1, round(50 * (high - low)))
    accuracy = f"±{margin}% at most" if margin <= _MAX_USEFUL_MARGIN else "a rough guess"
    assumption = "It assumes everyone takes the suggested moves."
    return f"{pluralize(forecast.fights, 'fight')}, {accuracy}. {assumption}"


def interval_text(forecast: Forecast, count: int) -> str:
    low, high = forecast.interval(count)
    return f"{floor(100 * low)}–{ceil(100 * high)}%"


def _estimate_text(forecast: Forecast, count: int) -> str:
    """What always or never happened is not certain, so its interval's bound is given."""
    low, high = forecast.interval(count)
    if count == forecast.fights:
        return f">{floor(100 * low)}%"
    return percent(count / forecast.fights) if count else f"<{ceil(100 * high)}%"


def chances_line(forecast: Forecast, fight: Fight) -> Line:
    """Its last span is the first side's interval."""
    line: Line = []
    sides = sorted(fight.sides(), key=lambda side: side != PARTY)[:_MAX_SIDES_ON_A_LINE]
    for side in sides:
        line += [
            Span(f"{side} ", side_role(side, fight.other_sides)),
            Span(f"{_estimate_text(forecast, forecast.wins[side])} "),
        ]
    if forecast.no_winner >= 0.03:
        line += [Span("no winner ", "muted"), Span(f"{percent(forecast.no_winner)} ")]
    first = [f"({side} {interval_text(forecast, forecast.wins[side])})" for side in sides[:1]]
    return [*line, Span("".join(first), "muted")]


def difficulty(forecast: Forecast, fight: Fight) -> Span:
    """For the party: by its chance to win, and by how many of it go down."""
    party = [who for who in fight.present() if who.in_party]
    if not party:
        return Span("")
    wins = forecast.chance(party[0].side)
    down = sum(forecast.down[who.id] for who in party) / forecast.fights / len(party)
    if wins < 0.5:
        return Span("deadly", "bad bold")
    if wins < 0.8:
        return Span("hard", "warning bold")
    return Span("easy" if wins >= 0.95 and down < 0.1 else "fair", "good bold")


def wins_chart(forecast: Forecast, fight: Fight, width: int) -> list[Line]:
    rows = [
        (
            f"{side} ({interval_text(forecast, forecast.wins[side])})",
            forecast.chance(side),
            side_role(side, fight.other_sides),
        )
        for side in fight.sides()
    ]
    if forecast.wins[None]:
        rows.append(("nobody", forecast.wins[None] / forecast.fights, "muted"))
    if forecast.unfinished:
        label = f"no end in {MAX_AUTOMATIC_ROUNDS} rounds"
        rows.append((label, forecast.unfinished / forecast.fights, "muted"))
    return [[Span("Chance to win", "accent bold")], *bars(rows, width)]


def down_chart(forecast: Forecast, fight: Fight, width: int) -> list[Line]:
    rows = [
        (who.name, forecast.down[who.id] / forecast.fights, side_role(who.side, fight.other_sides))
        for who in fight.present()
    ]
    return [[Span("Chance of going down", "accent bold")], *bars(rows, width)]


def rounds_chart(forecast: Forecast, width: int, max_rows: int = _MAX_ROWS) -> list[Line]:
    counts: Counter[int] = forecast.last_rounds
    shares = {rounds: count / forecast.fights for rounds, count in counts.items()}
    title = Span(f"Ends in round (on average {forecast.mean_rounds:.1f})", "accent bold")
    return [[title], *histogram(shares, width, max_rows)]
