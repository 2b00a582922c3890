"""Finds the place at which an area is best aimed, and the place from which to aim it."""

from functools import lru_cache

from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.battlefield.bodies import footprint
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.combatants.combatant import Place

_MAX_AIMED_NEAR = 6  # Of those worth catching, so many suggest places to aim at.
_CACHED = 2048  # The forecast meets the same positions again and again.

Squares = tuple[Place, ...]
Prize = tuple[Squares, float]
"""The places that somebody takes up, and what it is worth to catch it."""
_Catches = dict[tuple[int, ...], Place]
"""For each set of prizes that can be caught together, by index, the first place that does it."""


def best_aim(
    ground: Battlefield, shape: Shape, length: int, user: Squares, prizes: list[Prize]
) -> Place | None:
    """Returns the aim that catches most worth, of those within `length` of the user's squares."""
    everyone = tuple([squares for squares, _ in prizes])
    return _best(_catches_by_aim(ground, shape, length, user, everyone, _wanted(prizes)), prizes)[0]


def best_stand(
    ground: Battlefield, shape: Shape, size: int, stands: Squares, prizes: list[Prize]
) -> tuple[Place | None, float]:
    """Returns the first of the stands from which a cone or a line catches most, and that worth."""
    everyone = tuple([squares for squares, _ in prizes])
    return _best(_catches_by_stand(ground, shape, size, stands, everyone, _wanted(prizes)), prizes)


def _wanted(prizes: list[Prize]) -> tuple[Squares, ...]:
    best = sorted([each for each in prizes if each[1] > 0], key=lambda each: -each[1])
    return tuple(sorted(squares for squares, _ in best[:_MAX_AIMED_NEAR]))


def _best(catches: _Catches, prizes: list[Prize]) -> tuple[Place | None, float]:
    best, best_worth = None, 0.0
    for caught, place in catches.items():
        if (worth := sum([prizes[index][1] for index in caught])) > best_worth:
            best, best_worth = place, worth
    return best, best_worth


@lru_cache(maxsize=_CACHED)
def _catches_by_aim(
    ground: Battlefield,
    shape: Shape,
    length: int,
    user: Squares,
    everyone: tuple[Squares, ...],
    wanted: tuple[Squares, ...],
) -> _Catches:
    in_range, catches = Area(Shape("burst", length), user), _Catches()
    # Two opposite corners stand for a large body.
    corners = list(dict.fromkeys(at for squares in wanted for at in (squares[0], squares[-1])))
    for aim in ground.aims_near(shape, corners):
        if shape.form != "burst":
            area = ground.directed(shape, *ground.facing_squares(user, (aim,)))
        elif ground.covers(in_range, aim):
            area = Area(shape, (aim,))
        else:
            continue
        catches.setdefault(_caught(ground, area, everyone), aim)
    return catches


@lru_cache(maxsize=_CACHED)
def _catches_by_stand(
    ground: Battlefield,
    shape: Shape,
    size: int,
    stands: Squares,
    everyone: tuple[Squares, ...],
    wanted: tuple[Squares, ...],
) -> _Catches:
    catches = _Catches()
    for stand in stands:
        for squares in wanted:
            start, aim = ground.facing_squares(footprint(stand, size), squares)
            if ground.covers(area := ground.directed(shape, start, aim), aim):
                catches.setdefault(_caught(ground, area, everyone), stand)
    return catches


def _caught(ground: Battlefield, area: Area, everyone: tuple[Squares, ...]) -> tuple[int, ...]:
    return tuple(
        index
        for index, squares in enumerate(everyone)
        if any(ground.covers(area, place) for place in squares)
    )
