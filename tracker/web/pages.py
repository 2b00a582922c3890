"""Turns a snapshot into HTML. Every value goes through the templates' escaping."""

from functools import cached_property
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker.files.paths import BUILT_IN
from tracker.sharing.snapshot import SeatView, Snapshot
from tracker.views.players.ground import focus_of, stacks_on_line
from tracker.views.players.table import SeenCombatant
from tracker.web import maps
from tracker.web.cards import cards_of

FOLDER = BUILT_IN / "web"

_LINE_WIDTH, _TOKEN_ROOM, _MOST_STACKS = 400, 44, 10

_templates = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    trim_blocks=True,
    undefined=StrictUndefined,
    auto_reload=False,
)


class Pages:
    """The pages of one snapshot. What everyone sees is rendered once, however many look."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._own: dict[str | None, dict[str, str]] = {}

    def parts(self, phone: str) -> dict[str, str]:
        """Returns the HTML of each part, by the id of the element that it fills."""
        snapshot = self._snapshot
        key = phone if phone in snapshot.seats or phone in snapshot.receipts else None
        if key not in self._own:
            seat = snapshot.seats.get(phone)
            own = next((each for each in self._combatants if seat and each.name == seat.name), None)
            self._own[key] = {
                "seat": _render("seat", seat=seat, pcs=snapshot.pcs),
                "receipt": _render("receipt", receipt=snapshot.receipts.get(phone)),
                "ground": self._ground(seat),
                "sheet": _render("sheet", sheet=seat and seat.sheet, who=own, view=snapshot.view),
            }
        return self._shared | self._own[key]

    def whole(self, phone: str, base: str) -> str:
        view = self._snapshot.view
        return _render(
            "page", title=view.name if view else "tracker", base=base, parts=self.parts(phone)
        )

    @property
    def _combatants(self) -> list[SeenCombatant]:
        return self._snapshot.view.combatants if self._snapshot.view else []

    @cached_property
    def _shared(self) -> dict[str, str]:
        view = self._snapshot.view
        return {
            "banner": _render("banner", view=view),
            "order": _render("order", view=view, cards=cards_of(self._combatants)),
            "story": _render("story", story=self._snapshot.story),
        }

    def _ground(self, seat: SeatView | None) -> str:
        """Returns the line, or a map: round the seat's PC, or else round whoever acts."""
        view, picture = self._snapshot.view, self._snapshot.picture
        if not view:
            return ""
        if not picture:
            stacks = stacks_on_line(view, _LINE_WIDTH, _TOKEN_ROOM, _MOST_STACKS)
            for stack in stacks:  # A stack shows only its first few.
                stack.members.sort(key=lambda who: (not who.acts, not who.is_player))
            return _render("line", stacks=stacks, width=_LINE_WIDTH, zones=view.zones)
        acting = [who.square for who in view.combatants if who.acts]
        middle = focus_of(picture, view, seat.name if seat else "")
        if seat:
            window = maps.window_for_reach(middle, seat.reach)
            values = maps.map_values(picture, window, middle, acting, seat.reach, seat.tapped)
            return _render("map", screen="for-phone", **values)
        return "".join(
            _render("map", screen=screen, **maps.map_values(picture, window, middle, acting))
            for screen, window in (("for-phone", maps.PHONE), ("for-tv", maps.TV))
        )


def _render(name: str, **values: Any) -> str:
    return _templates.get_template(f"{name}.html.jinja").render(values).strip()
