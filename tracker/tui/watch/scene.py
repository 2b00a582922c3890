"""Draws the players' screen. All that it shows comes from the players' view."""

from rich.cells import cell_len

from tracker.engine.rules.questions import Question
from tracker.saves.history import History
from tracker.tui.drawing import (
    Pane,
    fit,
    framed,
    life_bar,
    truncate,
    visible_range,
    width_of,
    with_style,
    wrap,
)
from tracker.tui.map_drawing import (
    Overlays,
    legend_line,
    map_rows,
    sign_legend_rows,
    viewport_for,
)
from tracker.views.lines import Line, Span, pad, shorten_name
from tracker.views.maps import MapPicture
from tracker.views.players.ground import focus_of, stacks_on_line
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import PlayersView, SeenCombatant, players_picture, players_view

_MAX_WIDTH = 110
_STACK_WIDTH, _STACK_HEIGHT = 7, 3
_ROWS_BESIDES_THE_LINE = 16
_HEALTH_ROLES = {"unhurt": "good", "hurt": "warning", "badly hurt": "bad"}


def draw_players_screen(
    history: History, width: int, height: int, question: Question | None = None
) -> list[Line]:
    view = players_view(history, question)
    margin = max(1, (width - _MAX_WIDTH) // 2)
    inner = width - 2 * margin
    lines = _banner(view, inner, is_tall=height >= len(view.combatants) + 16)
    if picture := players_picture(history):
        lines += _ground(picture, view, inner, (height - len(lines)) // 2)
    elif height >= len(view.combatants) + _ROWS_BESIDES_THE_LINE:
        lines += _line_picture(view, inner)
    if view.zones:
        lines.append(_centred([Span(" · ".join(view.zones), "other")], inner))
    available = height - len(lines) - 2
    is_spaced = available >= 2 * len(view.combatants) + 7
    max_rows = max(1, available - 5 if available > 12 else available)  # Leaves room for the log.
    rows = _turn_order(view, inner - 2, max_rows, is_spaced)
    lines += framed(Pane("Turn order", rows), inner, len(rows) + 2, boxed=True)
    if (log_rows := height - len(lines) - 2) > 0:
        story = PlayersLog(history).lines(last_steps=20 * log_rows)[-log_rows:]
        log = [[Span(" "), *row] for line in story for row in wrap(line, inner - 4, 2)]
        lines += framed(Pane("What happened", log[-log_rows:]), inner, log_rows + 2, boxed=True)
    return [[Span(" " * margin), *line] for line in lines]


def _ground(picture: MapPicture, seen: PlayersView, width: int, height: int) -> list[Line]:
    focus = focus_of(picture, seen)
    legend = [legend_line(rows)] if (rows := sign_legend_rows(picture)) else []
    view = viewport_for(picture, focus, (width, height - len(legend)))
    return [_centred(row, width) for row in (*map_rows(picture, view, Overlays()), *legend)]


def _line_picture(view: PlayersView, width: int) -> list[Line]:
    if not (stacks := stacks_on_line(view, width, _STACK_WIDTH)):
        return []
    rows: list[Line] = [[] for _ in range(_STACK_HEIGHT + 2)]
    room = min(_STACK_WIDTH, width // len(stacks))
    for x, place, members in stacks:
        tags = [
            Span(each.tag, "accent bold reverse" if each.acts else f"{each.role} bold")
            for each in members
        ]
        if len(tags) > _STACK_HEIGHT:
            tags[_STACK_HEIGHT - 1 :] = [
                Span(f"+{len(tags) - _STACK_HEIGHT + 1}", members[-1].role)
            ]
        column = [
            *[Span("")] * (_STACK_HEIGHT - len(tags)),
            *tags,
            Span(members[0].mark, members[0].role),
            Span(place, "muted"),
        ]
        for row, span in zip(rows, column, strict=True):
            filler = Span("─", "muted") if row is rows[-2] else Span(" ")
            span = span._replace(text=truncate(span.text, room))
            row += [
                filler._replace(
                    text=filler.text * (int(x) - cell_len(span.text) // 2 - width_of(row))
                ),
                span,
            ]
    return [fit(row, width, "─" if row is rows[-2] else " ", "muted") for row in rows]


def _centred(line: Line, width: int) -> Line:
    return fit([Span(" " * max(0, (width - width_of(line)) // 2)), *line], width)


def _banner(view: PlayersView, width: int, is_tall: bool) -> list[Line]:
    title = [
        Span(truncate(view.name, width - 14), "muted"),
        Span(f" · Round {view.round}" if view.round else "", "accent"),
    ]
    role = "accent bold reverse" if view.now else "text"
    texts = ["", view.now, ""] if is_tall else [view.now]
    band = [[Span(span.text, role) for span in _centred([Span(text)], width)] for text in texts]
    following = [Span("Next: ", "muted"), Span(view.next, "text bold")] if view.next else []
    return [_centred(title, width), *band, _centred(following, width)]


def _turn_order(view: PlayersView, width: int, max_rows: int, is_spaced: bool) -> list[Line]:
    focus = next((index for index, seen in enumerate(view.combatants) if seen.acts), 0)
    shown = [
        view.combatants[index] for index in visible_range(len(view.combatants), max_rows, focus)
    ]
    name_width = min(max([0, *(cell_len(seen.name) for seen in shown)]), width // 4)
    rows: list[Line] = []
    for seen in shown:
        if is_spaced and rows:
            rows.append([])
        row = fit(_row(seen, view.life_unit, name_width, min(20, width // 8)), width)
        rows.append(with_style(row, "highlight") if seen.acts else row)
    return rows


def _row(seen: SeenCombatant, unit: str, name_width: int, bar_width: int) -> Line:
    is_active = seen.status == "active"
    role = f"{seen.role} bold" if is_active else "muted"
    line = [Span("▶" if seen.acts else " ", "accent bold"), Span(f"{seen.mark} ", seen.role)]
    line.append(Span(pad(shorten_name(seen.name, name_width), name_width + 2), role))
    if seen.life:
        life, max_life = seen.life
        health = [
            *life_bar(life, max_life, max(2, bar_width)),
            Span(f" {life}/{max_life} {unit}", "text bold"),
        ]
    else:
        health = [Span(seen.health, _HEALTH_ROLES.get(seen.health, "muted"))]
    line += fit(health, max(width_of(health), bar_width + 10))
    if seen.place:
        line.append(Span(f"{seen.place if is_active else '':>6}  ", "muted"))
    states = seen.conditions if is_active else [seen.status, *seen.conditions]
    line += [Span(f"{state}  ", "warning") for state in (*states, *seen.flags)]
    if seen.opponents:
        line.append(Span(f"× {', '.join(seen.opponents)}  "))
    return [*line, Span(", ".join(seen.abilities), "muted")]
