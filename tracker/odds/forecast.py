"""Many fights from one starting point, and what they add up to."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from typing import NamedTuple

from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.engine.pending import MAX_AUTOMATIC_ROUNDS
from tracker.engine.rules.life import rolled_life
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import EXPLORE, SETUP, Fight
from tracker.errors import Refusal
from tracker.odds.evening import carry_over, party_has_won
from tracker.odds.playout import Answerer, on_suggestions, play_out, until_the_first_roll
from tracker.odds.rests import Rest, take_rest

_Z_95 = 1.96
GOOD_TO_SHOW = 0.10  # The margin from which a chance is worth showing without it.


class RolledLife(NamedTuple):
    """Life that an encounter gives as dice, and that is rolled anew for each fight."""

    who: int
    dice: str
    wounds: int


class ForecastStart(NamedTuple):
    fight: Fight
    ruleset: Ruleset
    rolled_lives: tuple[RolledLife, ...] = ()
    then: "ForecastStart | None" = None  # What the party meets next, if it wins.
    counts_drops: bool = False  # Looking at the PCs after each step costs a little time.
    rest: Rest | None = None  # What the party takes before this fight, if it comes from another.


@dataclass
class Forecast:
    fights: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)  # None: nobody was left.
    unfinished: int = 0
    last_rounds: Counter[int] = field(default_factory=Counter)
    down: Counter[int] = field(default_factory=Counter)
    problem: str = ""  # Why some of the unfinished could not be played on.
    then: "Forecast | None" = None  # Of the next fight, as often as the party got to it.
    drops: int = 0  # Fights in which a PC was ever at 0 life, if the start counts those.
    # Of a walk through a dungeon: how often it ended with so many fights won.
    fights_won: Counter[int] = field(default_factory=Counter)
    unreached: int = 0  # Walks that ended because no way led to the other sleepers.

    def __add__(self, other: "Forecast") -> "Forecast":
        return Forecast(
            self.fights + other.fights,
            self.wins + other.wins,
            self.unfinished + other.unfinished,
            self.last_rounds + other.last_rounds,
            self.down + other.down,
            self.problem or other.problem,
            self.then + other.then if self.then and other.then else self.then or other.then,
            self.drops + other.drops,
            self.fights_won + other.fights_won,
            self.unreached + other.unreached,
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
    def mean_fights_won(self) -> float:
        return sum(won * count for won, count in self.fights_won.items()) / self.fights

    def chances_to_get_past(self) -> list[float]:
        """Returns the chance that the party wins a dungeon's first fight, its second and so on."""
        return [
            sum(count for won, count in self.fights_won.items() if won >= number) / self.fights
            for number in range(1, max(self.fights_won, default=0) + 1)
        ]

    def interval(self, count: int) -> tuple[float, float]:
        """Returns Wilson's 95% interval for the chance of what happened in `count` fights."""
        fights, z_squared = self.fights, _Z_95**2
        centre = (count + z_squared / 2) / (fights + z_squared)
        spread = (
            _Z_95 * sqrt(count * (fights - count) / fights + z_squared / 4) / (fights + z_squared)
        )
        return max(0.0, centre - spread), min(1.0, centre + spread)

    @property
    def margin(self) -> float:
        """Returns how far the least certain side's chance to win may be from the truth."""
        return max(
            abs(bound - count / self.fights)
            for count in (0, *self.wins.values())
            for bound in self.interval(count)
        )


def play_many(start: ForecastStart, seed: int, numbers: range) -> Forecast:
    """Plays the numbered fights and adds up their results.

    A fight's dice depend on the seed and its number alone, however the work is shared out.
    """
    start.ruleset.fill_caches(start.fight)
    ruleset, forecast, opening = start.ruleset, Forecast(), start.fight.copy()
    opening.is_forecast = True
    last_round = max(1, opening.round) + MAX_AUTOMATIC_ROUNDS - 1
    opening_watch, walks = _DropWatch(opening), _is_a_walk(opening)
    # What comes before the first roll is the same in every fight, so it is played only once.
    if not opening.pending_answers and not any(life.wounds for life in start.rolled_lives):
        with suppress(Refusal):
            steps = play_out(opening.copy(), ruleset, until_the_first_roll, last_round)
            play_out(
                opening, ruleset, until_the_first_roll, last_round, False, steps, opening_watch
            )
    random = Random()
    answer = on_suggestions(random)
    ruleset.fill_caches(opening)
    for number, fight in zip(numbers, opening.copies(), strict=False):
        random.seed(seed % 2**64 << 32 | number)
        _roll_lives(fight, start, random)
        watch = _DropWatch(fight, opening_watch.has_seen_one) if start.counts_drops else None
        _play_and_count(fight, ruleset, answer, last_round, forecast, walks, watch)
        stage, tally = start, forecast
        while stage.then and party_has_won(fight):
            _play(fight, ruleset, answer, fight.round, with_aftermath=True)
            stage, tally.then = stage.then, tally.then or Forecast()
            ended, fight, tally = fight, stage.fight.copy(), tally.then
            _roll_lives(fight, stage, random)
            fight.is_forecast = True
            if stage.rest is not None:
                take_rest(ended, ruleset, stage.rest, answer)
            carry_over(ended, fight, ruleset)
            _play_and_count(fight, ruleset, answer, MAX_AUTOMATIC_ROUNDS, tally, _is_a_walk(fight))
    return forecast


def _is_a_walk(fight: Fight) -> bool:
    """Says whether a whole dungeon lies ahead. Once foes are awake, only their fight is played."""
    return fight.explores and fight.phase in (SETUP, EXPLORE)


class _DropWatch:
    """Notices a PC who drops, even one who is healed before the fight ends."""

    def __init__(self, fight: Fight, has_seen_one: bool = False) -> None:
        self._standing = [who for who in fight.order if who.player and who.life]
        self.has_seen_one = has_seen_one

    def __call__(self) -> None:
        for who in self._standing:
            if not who.life:
                self.has_seen_one = True


def _roll_lives(fight: Fight, start: ForecastStart, random: Random) -> None:
    for life in start.rolled_lives:
        who = fight.combatants[life.who]
        total = roll(parse(life.dice), lambda sides: random.randint(1, sides)).total
        who.max_life, who.life = rolled_life(total, life.wounds)


def _play_and_count(
    fight: Fight,
    ruleset: Ruleset,
    answer: Answerer,
    last_round: int,
    tally: Forecast,
    walks: bool,
    watch: _DropWatch | None = None,
) -> None:
    tally.problem = _play(fight, ruleset, answer, last_round, walks, watch) or tally.problem
    tally.fights += 1
    if watch:
        tally.drops += watch.has_seen_one
    if fight.decided:
        tally.wins[fight.winner] += 1
    else:
        tally.unfinished += 1
    tally.last_rounds[min(fight.round, last_round) + fight.earlier_rounds * walks] += 1
    if walks:
        tally.fights_won[fight.fights_won] += 1
        tally.unreached += party_has_won(fight) and any(who.is_asleep for who in fight.order)
    for who in fight.order:
        if not who.life:
            tally.down[who.id] += 1


def _play(
    fight: Fight,
    ruleset: Ruleset,
    answer: Answerer,
    last_round: int,
    with_aftermath: bool = False,
    watch: _DropWatch | None = None,
) -> str:
    """Plays the fight, and returns the reason if it had to stop, such as a failed formula."""
    try:
        play_out(fight, ruleset, answer, last_round, with_aftermath, after_step=watch)
    except Refusal as refusal:
        return str(refusal)
    return ""
