"""Many fights from one position, and what they add up to."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from typing import NamedTuple

from tracker.dice.notation import Expression
from tracker.dice.rolling import roll
from tracker.engine.state import Fight
from tracker.engine.values import MAX_UNATTENDED_ROUNDS
from tracker.odds.playout import on_suggestions, play_out, until_the_first_roll
from tracker.rulesets.common.life import rolled_life
from tracker.rulesets.registry import ruleset_named

_Z_95 = 1.96


class ForecastStart(NamedTuple):
    fight: Fight
    lives: tuple[tuple[int, Expression, int], ...] = ()  # Rolled for each fight: who, dice, wounds.


@dataclass
class Forecast:
    fights: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)  # None: nobody was left.
    unfinished: int = 0
    last_rounds: Counter[int] = field(default_factory=Counter)
    down: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: "Forecast") -> "Forecast":
        return Forecast(
            self.fights + other.fights,
            self.wins + other.wins,
            self.unfinished + other.unfinished,
            self.last_rounds + other.last_rounds,
            self.down + other.down,
        )

    def chance(self, side: str) -> float:
        return self.wins[side] / self.fights

    @property
    def no_winner(self) -> float:
        return (self.wins[None] + self.unfinished) / self.fights

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.last_rounds.items()) / self.fights

    @property
    def margin(self) -> float:
        """The 95% margin of error of any of its shares, at its widest."""
        return _Z_95 * sqrt(0.25 / (self.fights + _Z_95**2))


def play_many(position: ForecastStart, seed: int, numbers: range) -> Forecast:
    """Each fight's dice depend on the seed and its number alone, however the work is shared out."""
    ruleset, found = ruleset_named(position.fight.rules), Forecast(len(numbers))
    start = position.fight.copy()
    last_round = max(1, start.round) + MAX_UNATTENDED_ROUNDS - 1
    # What comes before the first roll is the same in every fight, so it is played only once.
    if not start.pending_answers and not any(wounds for _, _, wounds in position.lives):
        play_out(start, ruleset, until_the_first_roll, last_round)
    for who in start.order:
        ruleset.facts(start, who)  # Fills the ruleset's cache for every copy.
    dice = Random()
    answer = on_suggestions(dice.random)
    for number in numbers:
        dice.seed(seed % 2**64 << 32 | number)
        fight = start.copy()
        for who_id, expression, wounds in position.lives:
            who = fight.combatants[who_id]
            total = roll(expression, lambda sides: dice.randint(1, sides)).total
            who.max_life, who.life = rolled_life(total, wounds)
        play_out(fight, ruleset, answer, last_round)
        if fight.decided:
            found.wins[fight.winner] += 1
        else:
            found.unfinished += 1
        found.last_rounds[min(fight.round, last_round)] += 1
        found.down.update([who.id for who in fight.order if not who.life])
    return found
