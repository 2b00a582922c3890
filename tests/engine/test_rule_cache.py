from itertools import product

import pytest

from tracker.dice.results import DiceResult
from tracker.engine.rules.questions import RollRequest, run_rule
from tracker.engine.rules.rule_cache import cached_rule
from tracker.errors import Refusal


def higher_of_two(bonus):
    """A tie takes a third roll."""
    rolls = [(yield from RollRequest(1, "test", "1d3").ask())]
    rolls.append((yield from RollRequest(2, "test", "1d3").ask()))
    if rolls[0].total == rolls[1].total:
        rolls.append((yield from RollRequest(None, "tie", "1d3").ask()))
    return max(roll.total for roll in rolls) + bonus, rolls


def answered(rule, *answers):
    remaining = iter(answers)
    return run_rule(rule, lambda _: next(remaining, None))


def test_a_cached_rule_asks_and_returns_what_the_rule_does():
    cached = cached_rule(higher_of_two)
    for _, bonus, count in product(range(2), (0, 5), (3, 1, 2, 0)):
        for totals in product((1, 2, 3), repeat=count):
            answers = [DiceResult(total) for total in totals]
            assert answered(cached(bonus)(), *answers) == answered(higher_of_two(bonus), *answers)


def test_the_same_totals_do_not_run_it_again():
    cached = cached_rule(higher_of_two)
    first, second = (answered(cached(0)(), DiceResult(1), DiceResult(3)) for _ in range(2))
    assert first is second


@pytest.mark.parametrize("fields", [{"faces": (2,)}, {"typed": True}])
def test_equal_real_rolls_stay_apart(fields):
    cached = cached_rule(higher_of_two)
    for _ in range(2):
        real = DiceResult(2, **fields)
        _, rolls = answered(cached(0)(), real, DiceResult(3))
        assert rolls[0].shown is real


def test_a_refusal_comes_every_time():
    @cached_rule
    def fails():
        yield from RollRequest(1, "test", "1d3").ask()
        raise Refusal("It divides by zero.")

    for _ in range(2):
        with pytest.raises(Refusal):
            answered(fails()(), DiceResult(1))
