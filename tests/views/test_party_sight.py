"""The party's sight, against drawing a line from every eye to every square after every event."""

from random import Random
from types import SimpleNamespace

import pytest

from tests.support import LONG
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.sight import box_around, can_see, field_of_view, sweep
from tracker.engine.battlefield.squares import place_at, rectangle
from tracker.engine.battlefield.terrain import NEIGHBOURS, terrain_from_rows
from tracker.engine.events.combatant import Changed, Joined, Moved, Removed, StatusChanged
from tracker.engine.events.terrain import SquaresChanged
from tracker.views.players import sight

STATUSES = ("active", "active", "surrendered", "unconscious", "dead", "fled")
SEEDS = range(600 if LONG else 24)


def random_terrain(random, height, width):
    tiles = "#+S%'" + "." * random.choice([3, 8, 40])
    return terrain_from_rows(["".join(random.choices(tiles, k=width)) for _ in range(height)])


def all_squares(terrain):
    return rectangle(place_at(1, 1), place_at(terrain.height, terrain.width))


def naive_view(terrain, eye):
    open_squares = (at for at in all_squares(terrain) if terrain.tiles[at] not in "#+S")
    return {eye} | {at for at in open_squares if can_see(terrain, eye, at)}


class NaiveSight:
    def __init__(self, terrain):
        self.terrain, self.figures, self.in_sight, self.known = terrain, {}, set(), {}
        self.views = {}

    def note(self, event):
        """Returns those who are glimpsed on the way."""
        glimpsed = []
        match event:
            case SquaresChanged(places, tile):
                self.terrain, self.views = self.terrain.with_tile(places, tile), {}
            case Joined(who, _, profile):
                self.figures[who] = SimpleNamespace(**vars(profile))
            case Moved(who, _, after, via=via):
                self.figures[who].position = after
                if self.looks(self.figures[who]):
                    via = self.covered(via, self.figures[who].size)
                    self.explore(via)
                    glimpsed = [
                        each
                        for each, figure in self.figures.items()
                        if each not in self.in_sight
                        and figure.status == "active"
                        and self.is_seen(figure, via)
                    ]
            case StatusChanged(who, status):
                self.figures[who].status = status
            case Removed(who):
                self.figures[who].status = "removed"
            case Changed(who, field, value):
                setattr(self.figures[who], field, value)
        looking = filter(self.looks, self.figures.values())
        eyes = [at for each in looking for at in self.covered([each.position], each.size)]
        self.explore(eyes)
        self.in_sight = {
            who
            for who, figure in self.figures.items()
            if figure.player
            or figure.side == "party"
            or (
                who in self.in_sight
                if figure.status in ("fled", "removed")
                else self.is_seen(figure, eyes)
            )
        }
        return glimpsed

    def looks(self, figure):
        return figure.player and figure.status in ("active", "surrendered")

    def is_seen(self, figure, eyes):
        squares = self.covered([figure.position], figure.size)
        return any(can_see(self.terrain, eye, at) for eye in eyes for at in squares)

    def covered(self, corners, size):
        boxes = [rectangle(at, at + place_at(size - 1, size - 1)) for at in corners]
        return [at for box in boxes for at in box if self.terrain.contains(at)]

    def explore(self, eyes):
        tiles = self.terrain.tiles
        for eye in set(eyes) - self.views.keys():
            view = self.views[eye] = naive_view(self.terrain, eye)
            borders = {at + step for at in view for step in NEIGHBOURS if tiles[at + step] in "#+S"}
            for at in view | set(filter(self.terrain.contains, borders)):
                self.known[at] = "#" if tiles[at] == "S" else tiles[at]


def random_events(random, terrain):
    """Anybody may stand in a wall, as happens for a moment when the GM draws one."""
    squares, count = all_squares(terrain), random.choice([4, 16])
    home = squares[: random.choice([len(squares) // 4, len(squares)])]
    for who in range(count):
        player = random.random() < 0.5
        side, place = ("party", random.choice(home)) if player else ("foes", random.choice(squares))
        profile = SimpleNamespace(position=place, side=side, player=player, status="active")
        profile.size = random.choice([1, 1, 1, 1, 1, 2])
        yield Joined(who, 0, profile)
    for _ in range(40):
        who, (place, *via) = random.randrange(count), random.sample(squares, random.randint(1, 4))
        neighbour = place + random.choice([step for step in NEIGHBOURS if place + step in squares])
        yield random.choice(
            [
                *[Moved(who, 0, place, 1, via=tuple(via))] * 6,
                SquaresChanged((place,), random.choice(".'+#S")),
                SquaresChanged(rectangle(place, neighbour), random.choice(".~#")),
                StatusChanged(who, random.choice(STATUSES)),
                random.choice(
                    [Removed(who), Changed(who, "side", random.choice(["party", "foes"]))]
                ),
                Changed(who, "player", random.random() < 0.5),
                Changed(who, "size", random.randint(1, 3)),
            ]
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_party_sees_and_knows_what_lines_from_every_eye_show(seed, monkeypatch):
    random = Random(seed)
    # A small fight then takes the ways of a large one.
    monkeypatch.setattr(sight, "_FEW_EYES", random.choice([0, 2, 16]))
    monkeypatch.setattr(sight, "_ROOM_TO_MOVE", random.choice([0, 2]))
    monkeypatch.setattr(sight, "_SQUARES_FOR_AN_EYE", random.choice([0, 10, 1_000]))
    terrain = random_terrain(random, 12, 13)
    party, naive = sight.PartySight(MapBattlefield(terrain, 0, None)), NaiveSight(terrain)
    for event in random_events(random, terrain):
        before, changed = naive.in_sight, party.note(event)
        assert party.glimpsed == naive.note(event)
        assert sorted(changed) == sorted(before ^ naive.in_sight)
        assert set(filter(party.sees, naive.figures)) == naive.in_sight
        if random.random() < 0.3:
            assert party.known_squares() == naive.known
    assert party.known_squares() == naive.known


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sweep_through_a_box_finds_all_that_is_in_view_there_and_nothing_hidden(seed):
    random = Random(seed)
    terrain = random_terrain(random, *random.choice([(20, 20), (3, 200), (200, 3)]))
    squares = all_squares(terrain)
    for eye in random.sample(squares, 4):
        view, corners = naive_view(terrain, eye), random.sample(squares, 2)
        assert field_of_view(terrain, eye) == view
        found = {at for each in sweep(terrain, eye, box_around(corners)) for at in range(*each)}
        assert view & set(rectangle(*corners)) <= found <= view


@pytest.mark.parametrize("seed", SEEDS)
def test_a_change_of_the_map_shows_a_crowd_whom_lines_from_every_eye_show(seed, monkeypatch):
    monkeypatch.setattr(sight, "_FEW_EYES", 0)
    random = Random(seed)
    terrain = random_terrain(random, 7, 8)
    squares = all_squares(terrain)
    party, naive = sight.PartySight(MapBattlefield(terrain, 0, None)), NaiveSight(terrain)
    places = random.sample(squares, 30)
    profiles = [
        SimpleNamespace(position=at, side="", player=at in places[:2], status="active", size=1)
        for at in places
    ]
    events = [Joined(who, 0, profile) for who, profile in enumerate(profiles)]
    changed = random.choices([*squares, *places[:2] * 5], k=30)
    for event in events + [SquaresChanged((at,), random.choice(".#")) for at in changed]:
        party.note(event)
        naive.note(event)
        assert set(filter(party.sees, naive.figures)) == naive.in_sight
