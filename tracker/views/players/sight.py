"""What the PCs have in sight on a map, and which squares they have seen, by the events alone."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

from tracker.engine.battlefield.bodies import footprint
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.sight import (
    WHOLE_MAP,
    Box,
    Stretch,
    box_around,
    can_see,
    opaque_squares,
    sweep,
)
from tracker.engine.battlefield.terrain import NEIGHBOURS, OPAQUE, SECRET_DOOR, WALL, Terrain
from tracker.engine.combatants.combatant import PARTY, Place
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Joined, Moved, Removed, StatusChanged
from tracker.engine.events.terrain import SquaresChanged

_FEW_EYES = 16  # A line to each of so many costs less than a field of view.
_ROOM_TO_MOVE = 8  # In squares, round the party, so that not every move widens its area.
_EYES_FOR_A_COUNT = 50  # On a long walk, counting what is unseen costs more than a look.
_SQUARES_FOR_AN_EYE = 3  # Looking back from a square ends at the first eye, so it costs less.


@dataclass(slots=True)
class _Figure:
    place: Place
    side: str
    player: bool
    status: str
    size: int
    seen_from: Place | None = None  # While a PC stands there, no other needs to look.
    # Kept once a crowd has failed to see it: 0 for the places in their area that cannot see it.
    exposed_to: bytearray | None = None

    @property
    def looks(self) -> bool:
        return self.player and self.status in ("active", "surrendered")


class PartySight:
    def __init__(self, ground: MapBattlefield) -> None:
        self._ground = ground
        self._figures: dict[int, _Figure] = {}
        self._in_sight: set[int] = set()
        self.glimpsed: list[int] = []  # By a PC on its way, in the last event.
        self._eyes: set[Place] = set()
        self._area = Box(0, 0, 0, 0)  # The eyes are all in it, and so are their ways.
        self._explored = _Explored(ground.terrain)

    def sees(self, who_id: int) -> bool:
        return who_id in self._in_sight

    def sees_square(self, place: Place) -> bool:
        return any(can_see(self._ground.terrain, eye, place) for eye in self._eyes)

    def place_of(self, who_id: int) -> Place:
        return self._figures[who_id].place

    def known_squares(self) -> dict[Place, str]:
        """Returns each as they last saw it, with the walls and doors that border on it."""
        return self._explored.squares()

    def note(self, event: Event) -> list[int]:
        """Returns those whom it brings into sight, or takes out of it."""
        figures, self.glimpsed = self._figures, []
        match event:
            case SquaresChanged(places, tile):
                return self._change_squares(places, tile)
            case Joined(who, _, profile) if who not in figures:
                place = self._ground.place_of(profile)
                figures[who] = _Figure(
                    place, profile.side, profile.player, profile.status, profile.size
                )
            case Moved(who, _, after, via=via):
                figures[who].place, figures[who].exposed_to = after, None
                if figures[who].looks:
                    passed = self._squares(via, figures[who].size)
                    self._add_viewpoints(passed)
                    self.glimpsed = self._seen_from(passed)
            case StatusChanged(who, status):
                figures[who].status = status
            case Removed(who):
                figures[who].status = "removed"
            case Changed(who, "side", str(side)):
                figures[who].side = side
            case Changed(who, "size", int(size)):
                figures[who].size, figures[who].exposed_to = size, None
            case Changed(who, "player", player):
                figures[who].player = bool(player)
                return self._look_round(who)
            case _:
                return []
        return self._look_round(who) if figures[who].player else self._look_at([who], self._eyes)

    def _squares(self, places: tuple[Place, ...], size: int) -> tuple[Place, ...]:
        """Returns the squares that a body covers at those places, as far as the map goes."""
        if size == 1:
            return places
        covered = dict.fromkeys(each for place in places for each in footprint(place, size))
        return tuple(filter(self._ground.terrain.contains, covered))

    def _change_squares(self, places: tuple[Place, ...], tile: str) -> list[int]:
        self._ground = self._ground.with_tile(places, tile)
        terrain = self._ground.terrain
        self._explored.change(terrain, places)
        self._explored.look_from(self._eyes)
        changed = box_around(places).widened(1)
        for figure in self._figures.values():
            figure.seen_from = None
            if figure.exposed_to is not None:
                for place in places:
                    figure.exposed_to[place] = tile in OPAQUE
                _mark(figure.exposed_to, sweep(terrain, figure.place, changed))
        return self._look_at(self._figures, self._eyes)

    def _add_viewpoints(self, places: Collection[Place]) -> None:
        self._explored.look_from(places)
        if not all(map(self._area.contains, places)):
            self._area = box_around([*self._eyes, *places]).widened(_ROOM_TO_MOVE)
            for figure in self._figures.values():
                figure.exposed_to = None

    def _seen_from(self, places: tuple[Place, ...]) -> list[int]:
        unseen = {who_id: self._figures[who_id] for who_id in self._unseen_exposed_to(places)}
        active = {who_id: each for who_id, each in unseen.items() if each.status == "active"}
        terrain = self._ground.terrain
        if len(places) <= _FEW_EYES or any(terrain.tiles[place] in OPAQUE for place in places):
            return [at for at, each in active.items() if self._watcher(each, places) is not None]
        # Sight is mutual, so for a long walk each of them looks round once.
        is_walked, through = bytearray(len(terrain.tiles)), box_around(places)
        for place in places:
            is_walked[place] = 1
        return [
            who_id
            for who_id, figure in active.items()
            if any(
                is_walked.find(1, *stretch) >= 0
                for eye in self._squares((figure.place,), figure.size)
                for stretch in sweep(terrain, eye, through)
            )
        ]

    def _unseen_exposed_to(self, places: Collection[Place]) -> list[int]:
        if not places:
            return []
        return [
            who_id
            for who_id, figure in self._figures.items()
            if who_id not in self._in_sight
            and (figure.exposed_to is None or any(map(figure.exposed_to.__getitem__, places)))
        ]

    def _look_round(self, changed_id: int) -> list[int]:
        """Looks again only for those whose watcher has gone, and from where nobody stood before."""
        looking = [figure for figure in self._figures.values() if figure.looks]
        eyes = {eye for each in looking for eye in self._squares((each.place,), each.size)}
        new, gone, self._eyes = eyes - self._eyes, self._eyes - eyes, eyes
        self._add_viewpoints(new)
        unwatched = [each for each, figure in self._figures.items() if figure.seen_from in gone]
        changed = self._look_at([changed_id, *unwatched], [*new, *eyes])
        return changed + self._look_at(self._unseen_exposed_to(new), new)

    def _look_at(self, ids: Iterable[int], eyes: Collection[Place]) -> list[int]:
        changed = {each for each in ids if self._is_in_sight(each, eyes) != self.sees(each)}
        self._in_sight ^= changed
        return list(changed)

    def _is_in_sight(self, who_id: int, eyes: Collection[Place]) -> bool:
        figure = self._figures[who_id]
        if figure.player or figure.side == PARTY:
            return True
        if figure.status in ("fled", "removed"):  # What they last knew of it stands.
            return self.sees(who_id)
        figure.seen_from = self._watcher(figure, eyes)
        return figure.seen_from is not None

    def _watcher(self, figure: _Figure, eyes: Collection[Place]) -> Place | None:
        """Returns one of the eyes that sees the figure, if any does."""
        terrain = self._ground.terrain
        if figure.size > 1:
            squares = self._squares((figure.place,), figure.size)
            return next(filter(None, (_first_to_see(terrain, eyes, at) for at in squares)), None)
        if figure.exposed_to is None:
            is_crowd = len(self._eyes) > _FEW_EYES
            eye = _first_to_see(
                terrain, islice(eyes, _FEW_EYES if is_crowd else None), figure.place
            )
            if eye is not None or not is_crowd:
                return eye
            figure.exposed_to = bytearray(opaque_squares(terrain))  # A PC may stand in a wall.
            _mark(figure.exposed_to, sweep(terrain, figure.place, self._area))
        return _first_to_see(terrain, filter(figure.exposed_to.__getitem__, eyes), figure.place)


def _first_to_see(terrain: Terrain, eyes: Iterable[Place], place: Place) -> Place | None:
    for eye in eyes:
        if can_see(terrain, place, eye):
            return eye
    return None


def _mark(flags: bytearray, stretches: Iterable[Stretch]) -> None:
    for start, stop in stretches:
        flags[start:stop] = b"\1" * (stop - start)


class _Period(NamedTuple):
    """The time from one change of the map to the next."""

    terrain: Terrain
    changed: tuple[Place, ...]  # At its start.
    eyes: set[Place]


class _Explored:
    """The squares that the PCs have seen. They are worked out only when somebody asks for them."""

    def __init__(self, terrain: Terrain) -> None:
        self._periods = [_Period(terrain, (), set())]
        self._swept: set[Place] = set()  # The eyes whose whole view is known.
        self._known: dict[Place, str] = {}
        self._settled = bytearray(opaque_squares(terrain))  # 0 for the squares yet to be seen.

    def look_from(self, eyes: Iterable[Place]) -> None:
        self._periods[-1].eyes.update(eyes)

    def change(self, terrain: Terrain, changed: tuple[Place, ...]) -> None:
        self._periods.append(_Period(terrain, changed, set()))

    def squares(self) -> dict[Place, str]:
        for terrain, changed, eyes in self._periods:
            if changed:
                self._swept &= eyes
                self._look_again(terrain, changed)
            self._look(terrain, eyes - self._swept)
            self._swept |= eyes
        self._periods = [_Period(self._periods[-1].terrain, (), set())]
        return self._known

    def _look_again(self, terrain: Terrain, changed: tuple[Place, ...]) -> None:
        """Those who have not moved can see something new only along lines that pass the change."""
        opaque, through = opaque_squares(terrain), box_around(changed).widened(1)
        for place in {place + offset for place in changed for offset in (0, *NEIGHBOURS)}:
            self._settled[place] = opaque[place]
        for eye in self._swept:
            self._look_out(terrain, eye, through)

    def _look(self, terrain: Terrain, eyes: set[Place]) -> None:
        """Sight is mutual, so once few squares are left, it looks from them to the other eyes."""
        waiting = Random(0).sample(list(eyes), len(eyes))  # Neighbours see much the same.
        while waiting and self._settled.count(0) > _SQUARES_FOR_AN_EYE * len(waiting):
            for _ in range(1 + len(waiting) // _EYES_FOR_A_COUNT):
                self._look_out(terrain, waiting.pop(), WHOLE_MAP)
        if waiting:
            self._look_back(terrain, waiting)

    def _look_back(self, terrain: Terrain, eyes: list[Place]) -> None:
        is_eye, through = bytearray(len(self._settled)), box_around(eyes)
        for eye in eyes:
            is_eye[eye] = 1
            if terrain.tiles[eye] in OPAQUE:  # No sweep would find it there.
                self._look_out(terrain, eye, WHOLE_MAP)
        place = 0
        while (place := self._settled.find(0, place + 1)) >= 0:
            if any(is_eye.find(1, *stretch) >= 0 for stretch in sweep(terrain, place, through)):
                self._learn(terrain, place)

    def _look_out(self, terrain: Terrain, eye: Place, through: Box) -> None:
        self._learn(terrain, eye)
        for start, stop in sweep(terrain, eye, through):
            while (start := self._settled.find(0, start, stop)) >= 0:
                self._learn(terrain, start)

    def _learn(self, terrain: Terrain, place: Place) -> None:
        tiles = terrain.tiles
        self._known[place], self._settled[place] = tiles[place].replace(SECRET_DOOR, WALL), 1
        for offset in NEIGHBOURS:
            if tiles[border := place + offset] in OPAQUE and terrain.contains(border):
                self._known[border] = tiles[border].replace(SECRET_DOOR, WALL)
