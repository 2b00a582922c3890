"""Turns a snapshot into HTML. Every value goes through the templates' escaping."""

from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker.engine.battlefield.squares import column_name, row_and_column
from tracker.engine.battlefield.terrain import TILE_NAMES
from tracker.files.paths import BUILT_IN
from tracker.sharing.snapshot import Snapshot
from tracker.views.maps import UNKNOWN, MapPicture
from tracker.views.players.ground import stacks_on_line

FOLDER = BUILT_IN / "web"

_LINE_WIDTH, _TOKEN_ROOM = 400, 44
_MAX_SQUARES_ACROSS = 32

_templates = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    trim_blocks=True,
    undefined=StrictUndefined,
    auto_reload=False,
)


class _Stretch(NamedTuple):
    """Like squares in a row."""

    row: int
    column: int
    length: int
    kind: str


class Pages:
    """Of one snapshot. What everyone sees is rendered once, however many look."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._seats: dict[str | None, str] = {}

    def parts(self, phone: str) -> dict[str, str]:
        """By the id of the element that each fills."""
        key = phone if phone in self._snapshot.seats else None
        if key not in self._seats:
            self._seats[key] = _render(
                "seat", seat=self._snapshot.seats.get(phone), pcs=self._snapshot.pcs
            )
        return self._shared | {"seat": self._seats[key]}

    def whole(self, phone: str, base: str) -> str:
        view = self._snapshot.view
        return _render(
            "page", title=view.name if view else "tracker", base=base, parts=self.parts(phone)
        )

    @cached_property
    def _shared(self) -> dict[str, str]:
        view, story, picture, *_ = self._snapshot
        if picture:
            ground = _map(picture)
        else:
            stacks = stacks_on_line(view, _LINE_WIDTH, _TOKEN_ROOM) if view else []
            ground = _render("line", stacks=stacks, width=_LINE_WIDTH, zones=view and view.zones)
        return {
            "banner": _render("banner", view=view),
            "order": _render("order", view=view),
            "ground": ground,
            "story": _render("story", story=story),
        }


def _render(name: str, **values: Any) -> str:
    return _templates.get_template(f"{name}.html.jinja").render(values).strip()


def _map(picture: MapPicture) -> str:
    """Of a large one, the part round the party."""
    tokens = [(*row_and_column(each.corner), each) for each in picture.tokens.values()]
    tokens = sorted(dict.fromkeys(tokens), key=lambda each: -each[2].size)  # The small on top.
    middle = next(
        (each for each in tokens if each[2].role == "party bold"), (picture.top, picture.left)
    )
    rows, columns = _around(picture.rows, middle[0]), _around(picture.columns, middle[1])
    stretches = []
    for row in rows:
        column, tiles = columns.start, picture.tiles[row - picture.top]
        for tile, alike in groupby(
            tiles[columns.start - picture.left : columns.stop - picture.left]
        ):
            length = len(list(alike))
            if tile != UNKNOWN:
                stretches.append(_Stretch(row, column, length, TILE_NAMES[tile].replace(" ", "-")))
            column += length

    def is_shown(row: int, column: int, size: int = 1) -> bool:
        return rows.start - size < row < rows.stop and columns.start - size < column < columns.stop

    return _render(
        "map",
        rows=rows,
        columns=columns,
        names=[column_name(column) for column in columns],
        stretches=stretches,
        tokens=[each for each in tokens if is_shown(*each[:2], each[2].size)],
        zones=[
            (zone.name, [at for at in map(row_and_column, sorted(zone.squares)) if is_shown(*at)])
            for zone in picture.zones
        ],
    )


def _around(whole: range, middle: int) -> range:
    start = max(
        whole.start, min(middle - _MAX_SQUARES_ACROSS // 2, whole.stop - _MAX_SQUARES_ACROSS)
    )
    return range(start, min(whole.stop, start + _MAX_SQUARES_ACROSS))
