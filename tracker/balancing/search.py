"""Climbs the ladders, playing each rung only as often as it takes to judge it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import inf, log, sqrt
from typing import Literal, NamedTuple

from tracker.balancing import ladders
from tracker.balancing.ladders import Ladder
from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.triggers import trigger_mistakes
from tracker.errors import Refusal
from tracker.odds.forecast import Forecast, ForecastStart
from tracker.odds.jobs import Crew
from tracker.session.start import forecast_start

USUAL_CHANCE = 75
USUAL_SECONDS = 12
MOST_PROCESSES = 8  # A batch is too small to share among more.
# A way's chance is so near the aim, with some standard errors to spare.
_NEAR_ENOUGH, _ERRORS_TO_SPARE, _ERRORS_WHEN_LATE = 0.05, 1.96, 1.28
_STANDARD_ERROR = 0.018  # At most, of a way's chance.
_FAR_OFF = 0.3
_SLACK = 0.01  # A rung is given up once its interval misses the aim by more.
_WITHIN_REACH_OF_LIFE = 0.15  # From the end of a ladder, how far off is worth another try.
_FIRST_FIGHTS, _FEWEST_TO_SHOW, _FEWEST_FOR_A_WAY = 16, 128, 300
_SIZE_OF_AN_EDGE = _SIZE_OF_A_NEW_KIND = 0.2  # Against 1 for doubling the foes' life.

Kind = Literal["none", "count", "strength", "new kind"]


class Way(NamedTuple):
    kind: Kind
    encounter: Encounter
    chance: float
    pc_drops: float
    fights: int


@dataclass
class Balance:
    """What a search has found so far."""

    encounter: Encounter
    aim: float
    now: Way | None = None
    ways: list[Way] = field(default_factory=list)  # The smallest change first.
    nearest: Way | None = None  # If there is no way.
    trying: Kind = "none"
    fights: int = 0
    ran_out_of_time: bool = False


@dataclass
class _Trial:
    encounter: Encounter
    start: ForecastStart
    forecast: Forecast = field(default_factory=Forecast)

    @property
    def wins(self) -> int:
        sides = {who.side for who in self.start.fight.order if who.in_party}
        return sum(self.forecast.wins[side] for side in sides)

    @property
    def chance(self) -> float:
        return self.wins / self.forecast.fights

    @property
    def log_odds(self) -> float:
        return log((self.wins + 0.5) / (self.forecast.fights - self.wins + 0.5))

    def as_way(self, kind: Kind) -> Way:
        fights = self.forecast.fights
        return Way(kind, self.encounter, self.chance, self.forecast.drops / fights, fights)


class _OutOfTime(Exception):
    pass


def check_can_balance(encounter: Encounter) -> None:
    start = forecast_start(encounter)
    if not (any(who.in_party for who in start.fight.order) and ladders.foes_of(encounter)):
        raise Refusal("To tune a fight, it needs a party and foes.")
    if why := encounter.ruleset.why_no_forecast(start.fight):
        raise Refusal(f"There is no forecast: {why}.")


class Search:
    """One search. `on_progress` is called after each batch of fights."""

    def __init__(
        self,
        encounter: Encounter,
        percent: int,
        crew: Crew,
        seed: int,
        seconds: float = USUAL_SECONDS,
        on_progress: Callable[[Balance], object] = lambda balance: None,
    ) -> None:
        check_can_balance(encounter)
        self.balance = Balance(encounter, aim := percent / 100)
        self._crew, self._seed, self._on_progress = crew, seed, on_progress
        self._deadline = time.monotonic() + seconds
        self._is_late = False
        self._enough = max(_FEWEST_FOR_A_WAY, round(aim * (1 - aim) / _STANDARD_ERROR**2))
        self._known_mistakes = len(trigger_mistakes(encounter))
        self._trials: list[tuple[Kind, _Trial]] = []

    def run(self) -> Balance:
        balance = self.balance
        now = self._judge(balance.encounter)
        assert now
        self._play(now, _FEWEST_TO_SHOW)
        balance.now = now.as_way("none")
        if self._is_a_way(now):
            balance.ways = [balance.now]
            return balance
        searches: dict[Kind, Callable[[_Trial], _Trial]] = {
            "count": self._by_count,
            "strength": self._by_strength,
            "new kind": self._by_new_kind,
        }
        try:
            for balance.trying, search in searches.items():
                found = search(now)
                is_new = all(found.encounter != way.encounter for way in balance.ways)
                if self._is_a_way(found) and is_new:
                    ways = [*balance.ways, found.as_way(balance.trying)]
                    balance.ways = sorted(ways, key=self._size_of)
        except _OutOfTime:
            balance.ran_out_of_time = True
        if not balance.ways:
            self._settle_for_the_nearest()
        return balance

    def _settle_for_the_nearest(self) -> None:
        kind, nearest = min(self._trials, key=lambda each: self._miss(each[1]))
        self._deadline, self._is_late = inf, True
        if self._is_a_way(nearest):
            self.balance.ways = [nearest.as_way(kind)]
        else:
            self._play(nearest, _FEWEST_TO_SHOW)
            self.balance.nearest = nearest.as_way(kind)

    def _by_count(self, now: _Trial) -> _Trial:
        ladder = ladders.by_count(now.encounter)
        found = self._climb(now, ladder, stride=len(ladder.harder) // 3 if now.chance > 0.98 else 1)
        return self._finish(now, found, partial(ladders.by_life, within=ladders.A_LITTLE_LIFE))

    def _by_strength(self, now: _Trial) -> _Trial:
        """Life alone leaves the least to remember, so the edge comes in only if that fails."""
        found, *_ = self._climb(now, ladders.by_life(now.encounter))
        if self._is_a_way(found):
            return found
        around = self._climb(now, ladders.by_edge(now.encounter), stride=1)
        if len(around) == 1 and not self._is_a_way(around[0]):  # Neither is enough alone.
            around = self._climb(found, ladders.by_edge(found.encounter), stride=1)
            return self._finish(now, around, partial(ladders.by_life, within=ladders.A_LITTLE_LIFE))
        return self._finish(now, around, ladders.by_life)

    def _by_new_kind(self, now: _Trial) -> _Trial:
        found = self._climb(now, ladders.by_new_kind(now.encounter))
        weaker = max(found, key=lambda trial: trial.chance)
        if weaker is not now and self._miss(found[0]) > _WITHIN_REACH_OF_LIFE:
            found = self._climb(weaker, ladders.by_more_of_the_last(weaker.encounter), stride=1)
        return self._finish(now, found, partial(ladders.by_life, only=[len(now.encounter.entries)]))

    def _finish(
        self, now: _Trial, around: list[_Trial], finer: Callable[[Encounter], Ladder]
    ) -> _Trial:
        """Makes up with life for a ladder whose rungs are too far apart."""
        is_between = len(around) == 2
        for trial in around:
            if trial is not now and (is_between or self._miss(trial) < _WITHIN_REACH_OF_LIFE):
                found, *_ = self._climb(trial, finer(trial.encounter))
                if self._is_a_way(found):
                    return found
        return around[0]

    def _climb(self, start: _Trial, ladder: Ladder, stride: int = 0) -> list[_Trial]:
        """Returns a way, or else the rungs on each side of the aim, the nearer first."""
        if self._is_a_way(start):
            return [start]
        aim = self.balance.aim
        is_too_easy, goal = start.chance > aim, log(aim / (1 - aim))
        rungs = [start.encounter, *(ladder.harder if is_too_easy else ladder.easier)]
        # The aim lies beyond the rung `short`, and before the rung `past`.
        short, short_trial, past, past_trial = 0, start, len(rungs), None
        stride = stride or max(1, round(len(rungs) * min(0.25, abs(start.log_odds - goal) / 8)))
        while past - short > 1:
            if past_trial:
                whole = short_trial.log_odds - past_trial.log_odds
                share = (short_trial.log_odds - goal) / whole if whole else 0.5
                step = round((past - short) * min(0.8, max(0.2, share)))
            else:
                step, stride = stride, stride * 2
            index = min(past - 1, short + max(1, step))
            if not (trial := self._judge(rungs[index])):
                del rungs[index]
                past -= 1
            elif self._is_a_way(trial):
                return [trial]
            elif (trial.chance > aim) == is_too_easy:
                short, short_trial = index, trial
            else:
                past, past_trial = index, trial
        return sorted(filter(None, [short_trial, past_trial]), key=self._miss)

    def _judge(self, encounter: Encounter) -> _Trial | None:
        """Plays until it plainly misses the aim, or enough. Returns None if it cannot be played."""
        try:
            start = forecast_start(encounter)._replace(counts_drops=True)
        except Refusal:  # Such as for want of room on its map.
            return None
        if len(trigger_mistakes(encounter)) > self._known_mistakes:
            return None
        trial, fights = _Trial(encounter, start), _FIRST_FIGHTS
        while trial.forecast.fights < self._enough * 2 and not self._is_a_way(trial):
            is_short = trial.forecast.fights < self._enough
            self._play(trial, min(fights, self._enough) if is_short else fights)
            if self._plainly_misses(trial):
                break
            fights += min(fights, 128)
        if trial.forecast.problem:
            if not self._trials:
                raise Refusal(f"There is no forecast. {trial.forecast.problem}")
            return None
        self._trials.append((self.balance.trying, trial))
        return trial

    def _play(self, trial: _Trial, fights: int) -> None:
        """Brings the trial up to so many fights, each on dice that no other trial has had."""
        if (more := fights - trial.forecast.fights) <= 0:
            return
        balance = self.balance
        if balance.trying != "none":
            self._mind_the_time()
        numbers = range(balance.fights, balance.fights + more)
        *_, (played,) = self._crew.play([trial.start], numbers, self._seed)
        trial.forecast += played
        balance.fights += more
        self._on_progress(balance)

    def _miss(self, trial: _Trial) -> float:
        return abs(trial.chance - self.balance.aim)

    def _plainly_misses(self, trial: _Trial) -> bool:
        """Says whether to give a rung up. A wrong yes loses a way, so a few fights must agree."""
        fights, (low, high) = trial.forecast.fights, trial.forecast.interval(trial.wins)
        is_lopsided = trial.wins in (0, fights) or self._miss(trial) > _FAR_OFF
        is_outside = not low - _SLACK <= self.balance.aim <= high + _SLACK
        return is_outside and (is_lopsided or fights > 2 * _FIRST_FIGHTS)

    def _is_a_way(self, trial: _Trial) -> bool:
        if (fights := trial.forecast.fights) < self._enough:
            return False
        error = sqrt(trial.chance * (1 - trial.chance) / fights)
        errors = _ERRORS_WHEN_LATE if self._is_late else _ERRORS_TO_SPARE
        return self._miss(trial) + errors * error <= _NEAR_ENOUGH

    def _mind_the_time(self) -> None:
        """Ends a late search as soon as it has a way, which may be one that it had passed over."""
        self._is_late = time.monotonic() > self._deadline
        if self._is_late and not self.balance.ways:
            passed_over = [each for each in self._trials if self._is_a_way(each[1])]
            passed_over.sort(key=lambda each: self._miss(each[1]))
            self.balance.ways = [trial.as_way(kind) for kind, trial in passed_over[:1]]
        if self._is_late and self.balance.ways:
            raise _OutOfTime

    def _size_of(self, way: Way) -> float:
        """Returns how great a change is: mostly, the share of the foes' life that comes or goes."""
        before, after = self.balance.encounter.entries, way.encounter.entries
        foes, life = ladders.foes_of(self.balance.encounter), ladders.mean_life
        moved = sum(entry.fixed_count * life(entry) for entry in after[len(before) :])
        for old, new in ((before[index], after[index]) for index in foes):
            moved += abs(new.fixed_count - old.fixed_count) * life(old)
            moved += abs(life(new) - life(old)) * new.fixed_count
        edge = abs(ladders.edge_of(after[foes[0]]) - ladders.edge_of(before[foes[0]]))
        size = moved / sum(before[index].fixed_count * life(before[index]) for index in foes)
        return size + edge * _SIZE_OF_AN_EDGE + (len(after) > len(before)) * _SIZE_OF_A_NEW_KIND
