"""Finds the place at which an area is best aimed."""

from functools import lru_cache

from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.battlefield.squares import straight_length
from tracker.engine.combatants.combatant import Place

_MAX_AIMED_NEAR = 6  # Of those worth catching, so many suggest places to aim at.

Prize = tuple[tuple[Place, ...], float]
"""The places that somebody takes up, and what it is worth to catch it."""


@lru_cache(maxsize=4096)  # The forecast meets the same positions again and again.
def best_place(
    ground: Battlefield,
    shape: Shape,
    length: float,
    user: tuple[Place, ...],
    prizes: tuple[Prize, ...],
) -> Place | None:
    """Returns the aim that catches most worth, of those within `length` of the user's squares."""
    wanted = sorted([each for each in prizes if each[1] > 0], key=lambda each: -each[1])
    in_range = Area(Shape("burst", int(length)), user)
    best, best_worth = None, 0.0
    for aim in ground.aims_near(shape, [places[0] for places, _ in wanted[:_MAX_AIMED_NEAR]]):
        if shape.form != "burst":
            start = min(user, key=lambda place: straight_length(place, aim))
            area = ground.directed(shape, start, aim)
        elif ground.covers(in_range, aim):
            area = Area(shape, (aim,))
        else:
            continue
        worth = sum(
            each for places, each in prizes if any(ground.covers(area, at) for at in places)
        )
        if worth > best_worth:
            best, best_worth = aim, worth
    return best
