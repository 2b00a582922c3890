"""Odds and forecasts as lines of text, for the shell and the app alike."""

from collections import Counter
from collections.abc import Mapping
from math import ceil, floor

from rich.cells import cell_len

from tracker.engine.pending import MAX_AUTOMATIC_ROUNDS
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.odds.forecast import Forecast
from tracker.text import pluralize, split_number
from tracker.views.lines import Line, Span, bar, pad, percent, side_role

_MAX_USEFUL_MARGIN = 5  # Percent. A wider one says little of a chance near 0 or 1.
_MAX_ROWS = 10
_DIFFICULTIES = (  # Each from so many points up.
    (95, Span("easy", "good bold")),
    (80, Span("fair", "good bold")),
    (50, Span("hard", "warning bold")),
    (0, Span("deadly", "bad bold")),
)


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


def _first_side(fight: Fight) -> str:
    return next((who.side for who in fight.present() if who.in_party), fight.sides()[0])


def _shown_percent(forecast: Forecast, side: str) -> int:
    """Returns the side's chance in whole points. No number of fights makes it 0 or 100."""
    return min(99, max(1, round(100 * forecast.chance(side))))


def chance_line(forecast: Forecast, fight: Fight, is_stale: bool = False) -> Line:
    """Returns the forecast as one figure: the party's chance, or else the first side's."""
    if not fight.sides():
        return []
    side = _first_side(fight)
    low, high = forecast.interval(forecast.wins[side])
    figure = (
        ">99%" if low > 0.99 else "<1%" if high < 0.01 else f"{_shown_percent(forecast, side)}%"
    )
    return [
        Span(f"{side} ", side_role(side, fight.other_sides)),
        Span(figure, "muted" if is_stale else "text bold"),
        Span(" to win", "muted"),
    ]


def difficulty(forecast: Forecast, fight: Fight) -> Span:
    """Returns a word for the party's chance, as `chance_line` shows it."""
    if not any(who.in_party for who in fight.present()):
        return Span("")
    shown = _shown_percent(forecast, _first_side(fight))
    return next(word for least, word in _DIFFICULTIES if shown >= least)


def not_played_text(fight: Fight, ruleset: Ruleset, with_remarks: bool = True) -> str:
    """Names what the forecast leaves out, once for each kind of combatant, or returns nothing."""
    by_kind: dict[str, list[str]] = {}
    for who in fight.involved() if fight.round else fight.present():
        if who.status not in ("dead", "fled") and (names := ruleset.abilities.not_played(who)):
            names = names if with_remarks else [name.partition(" (")[0] for name in names]
            by_kind.setdefault(split_number(who.name)[0], []).extend(names)
    lists = [f"{kind}: {', '.join(dict.fromkeys(names))}" for kind, names in by_kind.items()]
    return f"Not played, so not in the forecast. {'. '.join(lists)}." if lists else ""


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
        for who in (fight.involved() if fight.round else fight.present())
    ]
    return [[Span("Chance of going down", "accent bold")], *bars(rows, width)]


def how_far_text(forecast: Forecast) -> str:
    """Returns how far the party gets in a dungeon, and nothing for a single fight."""
    return f"{forecast.mean_fights_won:.1f} fights won on average" if forecast.fights_won else ""


def how_far_chart(forecast: Forecast, width: int) -> list[Line]:
    chances = enumerate(forecast.chances_to_get_past(), 1)
    rows = [(f"wins fight {number}", chance, "party") for number, chance in chances]
    if forecast.unreached:
        rows.append(("finds no way on", forecast.unreached / forecast.fights, "warning"))
    title = [Span(f"How far the party gets: {how_far_text(forecast)}", "accent bold")]
    return [title, *(bars(rows, width) if rows else [])]


def rounds_chart(forecast: Forecast, width: int, max_rows: int = _MAX_ROWS) -> list[Line]:
    counts: Counter[int] = forecast.last_rounds
    shares = {rounds: count / forecast.fights for rounds, count in counts.items()}
    title = Span(f"Ends in round (on average {forecast.mean_rounds:.1f})", "accent bold")
    return [[title], *histogram(shares, width, max_rows)]
