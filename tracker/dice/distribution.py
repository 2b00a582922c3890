"""In how many ways a dice expression makes each total."""

from collections import Counter
from functools import lru_cache
from math import comb

from tracker.dice.notation import Bracketed, Labelled, Negated, Pool, Term, parse
from tracker.dice.rolling import calculate
from tracker.errors import Refusal

Counts = dict[int, int]

_MAX_WORK = 3_000_000  # Steps of arithmetic: about a second.
_MAX_SIDES = 10_000
_RAREST_EXPLOSION = 10**9  # A chain of explosions rarer than one in so many is cut off.


class TooManyOutcomes(Refusal):
    def __init__(self) -> None:
        super().__init__("These dice have too many outcomes to count exactly.")


@lru_cache(maxsize=512)
def count_totals(dice: str) -> Counts:
    """By total, in ascending order."""
    return dict(sorted(_count(parse(dice).term).items()))


@lru_cache(maxsize=4096)
def mean_total(dice: str, bonus: int, at_least: int) -> float:
    counts = count_totals(dice)
    weighted = sum(max(at_least, total + bonus) * count for total, count in counts.items())
    return weighted / sum(counts.values())


def _count(term: Term) -> Counts:
    if isinstance(term, int):
        return {term: 1}
    if isinstance(term, Pool):
        return _count_sum(term) if term.keep is None else _count_kept(term, term.keep)
    if isinstance(term, Bracketed | Labelled):
        return _count(term.term)
    if isinstance(term, Negated):
        return {-total: count for total, count in _count(term.term).items()}
    return combine_counts(_count(term.left), term.sign, _count(term.right))


def _check_work(steps: int) -> None:
    if steps > _MAX_WORK:
        raise TooManyOutcomes


def combine_counts(left: Counts, sign: str, right: Counts) -> Counts:
    _check_work(len(left) * len(right))
    counts: Counter[int] = Counter()
    for one, one_count in left.items():
        for other, other_count in right.items():
            counts[calculate(one, sign, other)] += one_count * other_count
    return counts


def _count_sum(pool: Pool) -> Counts:
    if pool.sides > _MAX_SIDES:
        raise TooManyOutcomes
    die = _exploding_die(pool) if pool.explodes else _plain_die(pool, pool.sides)
    _check_work(pool.number * (pool.number - 1) * len(die) ** 2 // 2)
    counts = {0: 1}
    for _ in range(pool.number):
        counts = combine_counts(counts, "+", die)
    return counts


def _plain_die(pool: Pool, up_to: int) -> Counts:
    return Counter(map(pool.worth, range(1, up_to + 1)))


def _exploding_die(pool: Pool) -> Counts:
    sides = pool.sides
    counts, all_ways, stopping = _plain_die(pool, sides), sides, _plain_die(pool, sides - 1)
    while all_ways < _RAREST_EXPLOSION:
        exploded = Counter({pool.worth(sides) + total: count for total, count in counts.items()})
        counts = exploded + Counter({total: n * all_ways for total, n in stopping.items()})
        all_ways *= sides
    return counts


def _count_kept(pool: Pool, keep: int) -> Counts:
    """Goes through the faces from best to worst, choosing how many dice show each."""
    if pool.explodes:
        raise TooManyOutcomes
    _check_work(pool.number**2 * keep * pool.sides**2)
    faces = range(1, pool.sides + 1) if pool.keep_lowest else range(pool.sides, 0, -1)
    partial = Counter({(0, 0): 1})  # By the number of dice settled and their kept total.
    for face in faces:
        extended: Counter[tuple[int, int]] = Counter()
        for (settled, total), count in partial.items():
            for showing in range(pool.number - settled + 1):
                kept = min(showing, max(0, keep - settled))
                ways = count * comb(pool.number - settled, showing)
                extended[settled + showing, total + kept * pool.worth(face)] += ways
        partial = extended
    return {total: count for (settled, total), count in partial.items() if settled == pool.number}
