"""The players' screen. All that it shows comes from the players' view."""

from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.config.settings import Settings
from tracker.saves.following import Follower
from tracker.tui.base_app import BaseApp
from tracker.tui.drawing import (
    Pane,
    fit,
    framed,
    life_bar,
    restyled,
    truncate,
    width_of,
    window,
    wrap,
)
from tracker.tui.widgets.canvas import Canvas
from tracker.views.lines import Line, Span, pad, shorten_name, side_role
from tracker.views.log import number
from tracker.views.players import PlayersLog, PlayersView, SeenCombatant, players_view

_LOOK_EVERY = 0.1
_HEALTH_ROLES = {"unhurt": "good", "hurt": "warning", "badly hurt": "bad", "down": "muted"}


class WatchApp(BaseApp):
    TITLE = "tracker"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,ctrl+c", "quit", "quit", id="quit")]

    def __init__(self, settings: Settings, follower: Follower) -> None:
        super().__init__(settings)
        self._follower = follower
        self.canvas = Canvas(self._draw, lambda: self.colours)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.set_interval(_LOOK_EVERY, self.look)

    def look(self) -> None:
        if self._follower.catch_up():
            self.canvas.redraw()

    def _draw(self, width: int, height: int) -> list[Line]:
        history = self._follower.history
        view = players_view(history.fight, history.ruleset)
        margin = max(1, (width - 110) // 2)
        inner = width - 2 * margin
        lines = _banner(view, inner, roomy=height >= len(view.combatants) + 16)
        room = height - len(lines) - 2
        airy = room >= 2 * len(view.combatants) + 7
        rows = _roll_call(view, inner - 2, max(1, room - (5 if room > 12 else 0)), airy)
        lines += framed(Pane("Turn order", rows), inner, len(rows) + 2, boxed=True)
        if (left := height - len(lines)) > 2:
            told = PlayersLog(history.fight).last_lines(
                [e for s in history.steps for e in s.events], left - 2
            )
            log = [[Span(" "), *row] for line in told for row in wrap(line, inner - 4, 2)]
            lines += framed(Pane("What happened", log[2 - left :]), inner, left, boxed=True)
        return [[Span(" " * margin), *line] for line in lines]


def _centred(line: Line, width: int) -> Line:
    return fit([Span(" " * max(0, (width - width_of(line)) // 2)), *line], width)


def _banner(view: PlayersView, width: int, roomy: bool) -> list[Line]:
    title = [
        Span(truncate(view.name, width - 14), "muted"),
        Span(f" · Round {view.round}", "accent"),
    ]
    now = view.now
    band = [_centred([Span(text)], width) for text in (["", now, ""] if roomy else [now])]
    band = [
        [Span(span.text, "accent bold reverse" if view.now else "text") for span in row]
        for row in band
    ]
    following = [Span("Next: ", "muted"), Span(view.next, "text bold")] if view.next else []
    return [_centred(title, width), *band, _centred(following, width)]


def _roll_call(view: PlayersView, width: int, room: int, airy: bool) -> list[Line]:
    focus = next((place for place, seen in enumerate(view.combatants) if seen.acts), 0)
    shown = [view.combatants[place] for place in window(len(view.combatants), room, focus)]
    name_width = min(max([0, *(cell_len(seen.name) for seen in shown)]), width // 4)
    rows: list[Line] = []
    for seen in shown:
        row = fit(_row(seen, view.life_unit, name_width, min(20, width // 8)), width)
        rows += [[]] * (airy and bool(rows)) + [restyled(row, "lit") if seen.acts else row]
    return rows


def _row(seen: SeenCombatant, unit: str, name_width: int, bar_width: int) -> Line:
    is_active = seen.status == "active"
    role = f"{side_role(seen.side)} bold" if is_active else "muted"
    line = [Span(" ▶ " if seen.acts else "   ", "accent bold")]
    line.append(Span(pad(shorten_name(seen.name, name_width), name_width + 2), role))
    if seen.life:
        life = [
            *life_bar(*seen.life, max(2, bar_width)),
            Span(f" {seen.life[0]}/{seen.life[1]} {unit}", "text bold"),
        ]
    else:
        life = [Span(seen.health, _HEALTH_ROLES[seen.health])]
    line += fit(life, max(width_of(life), bar_width + 10))
    if seen.position is not None:
        line.append(Span(f"{number(seen.position) + ' m' if is_active else '':>6}  ", "muted"))
    line += [
        Span(f"{text}  ", "warning")
        for text in ([] if is_active else [seen.status]) + seen.conditions
    ]
    return [*line, Span(f"× {', '.join(seen.opponents)}" * bool(seen.opponents))]
