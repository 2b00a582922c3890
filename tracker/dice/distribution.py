"""In how many ways dice make each total."""

from functools import cache

from tracker.dice.results import Dice


@cache
def count_totals(dice: Dice) -> dict[int, int]:
    counts = {0: 1}
    for _ in range(dice.number):
        following: dict[int, int] = {}
        for total, count in counts.items():
            for face in range(1, dice.sides + 1):
                following[total + face] = following.get(total + face, 0) + count
        counts = following
    return counts
