"""What the PCs have in sight on a map, and which squares they have seen, by the events alone."""

from dataclasses import dataclass

from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.sight import can_see, field_of_view
from tracker.engine.battlefield.terrain import NEIGHBOURS, OPAQUE, SECRET_DOOR, WALL, Terrain
from tracker.engine.combatant import PARTY, Place
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Joined, Moved, Removed, StatusChanged
from tracker.engine.events.terrain import SquaresChanged


@dataclass(slots=True)
class _Figure:
    place: Place
    side: str
    player: bool
    status: str

    @property
    def looks(self) -> bool:
        return self.player and self.status in ("active", "surrendered")


class PartySight:
    def __init__(self, ground: MapBattlefield) -> None:
        self._ground = ground
        self._figures: dict[int, _Figure] = {}
        self._in_sight: set[int] = set()
        self.glimpsed: list[int] = []  # By a PC on its way, in the last event.
        self._eyes: list[Place] = []
        # Their fields of view are worked out only when somebody asks for the known squares.
        self._viewpoints: list[tuple[Terrain, Place]] = []
        self._known: dict[Place, str] = {}

    def sees(self, who_id: int) -> bool:
        return who_id in self._in_sight

    def sees_square(self, place: Place) -> bool:
        return any(can_see(self._ground.terrain, eye, place) for eye in self._eyes)

    def place_of(self, who_id: int) -> Place:
        return self._figures[who_id].place

    def note(self, event: Event) -> list[int]:
        """Returns those whom it brings into sight, or takes out of it."""
        figures, self.glimpsed = self._figures, []
        match event:
            case SquaresChanged(places, tile):
                self._ground = self._ground.with_tile(places, tile)
                return self._look_round()
            case Joined(who, _, profile) if who not in figures:
                place = self._ground.place_of(profile)
                figures[who] = _Figure(place, profile.side, profile.player, profile.status)
            case Moved(who, _, after, via=via):
                figures[who].place = after
                if figures[who].looks:
                    self._viewpoints += [(self._ground.terrain, place) for place in via]
                    self.glimpsed = self._seen_from(via)
            case StatusChanged(who, status):
                figures[who].status = status
            case Removed(who):
                figures[who].status = "removed"
            case Changed(who, "side", str(side)):
                figures[who].side = side
            case Changed(who, "player", player):
                figures[who].player = bool(player)
                return self._look_round()
            case _:
                return []
        return self._look_round() if figures[who].player else self._look_at([who])

    def known_squares(self) -> dict[Place, str]:
        """Each as they last saw it, with the walls and doors that border on what they saw."""
        for terrain, eye in reversed(dict.fromkeys(reversed(self._viewpoints))):
            tiles = terrain.tiles
            for place in field_of_view(terrain, eye):
                self._known[place] = tiles[place]
                for border in (place + offset for offset in NEIGHBOURS):
                    if tiles[border] in OPAQUE and terrain.contains(border):
                        self._known[border] = tiles[border].replace(SECRET_DOOR, WALL)
        self._viewpoints.clear()
        return self._known

    def _seen_from(self, places: tuple[Place, ...]) -> list[int]:
        return [
            who_id
            for who_id, figure in self._figures.items()
            if not self.sees(who_id)
            and figure.status == "active"
            and any(can_see(self._ground.terrain, place, figure.place) for place in places)
        ]

    def _look_round(self) -> list[int]:
        self._eyes = [figure.place for figure in self._figures.values() if figure.looks]
        self._viewpoints += [(self._ground.terrain, eye) for eye in self._eyes]
        return self._look_at(list(self._figures))

    def _look_at(self, ids: list[int]) -> list[int]:
        changed = [who_id for who_id in ids if self._is_in_sight(who_id) != self.sees(who_id)]
        self._in_sight.symmetric_difference_update(changed)
        return changed

    def _is_in_sight(self, who_id: int) -> bool:
        figure = self._figures[who_id]
        if figure.player or figure.side == PARTY:
            return True
        if figure.status in ("fled", "removed"):  # What they last knew of it stands.
            return self.sees(who_id)
        return self.sees_square(figure.place)
