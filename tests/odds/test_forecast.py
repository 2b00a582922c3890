from collections import Counter
from functools import cache
from math import sqrt
from pathlib import Path
from queue import SimpleQueue

import pytest
from icepool import d

from tests.support import DUEL, SKIRMISH, Table, encounter, foe, pc, trigger, written
from tracker.content.encounters.files import read_encounter_file
from tracker.odds import jobs
from tracker.odds.forecast import Forecast, ForecastStart, play_many
from tracker.session.start import forecast_start
from tracker.tui.forecaster import Forecaster
from tracker.views.chances.charts import chance_line, difficulty
from tracker.views.lines import plain


def position(text):
    return forecast_start(read_encounter_file(written(text)))


def test_a_duel_agrees_with_its_exact_solution():
    """Equal tests; A does 2d6 − 4 to 9 LP, and B does 2d6 − 6 to 6 LP."""
    tie = float((2 @ d(6) - 2 @ d(6)).probability(0))
    one, both = (1 - tie) / 2, tie / 2
    by_a, by_b = (
        [(max(0, n - armour), float((2 @ d(6)).probability(n))) for n in range(2, 13)]
        for armour in (4, 6)
    )
    rounds = [(0, dealt, one * p) for dealt, p in by_a] + [(t, 0, one * p) for t, p in by_b]
    rounds += [(taken, dealt, both * p * q) for dealt, p in by_a for taken, q in by_b]
    rounds = [each for each in rounds if each[0] or each[1]]
    something = sum(p for _, _, p in rounds)

    @cache
    def solved(a, b):
        if a <= 0 or b <= 0:
            return float(a > 0), 0.0
        after = [(p, *solved(a - taken, b - dealt)) for taken, dealt, p in rounds]
        wins = sum(p * win for p, win, _ in after) / something
        return wins, (1 + sum(p * left for p, _, left in after)) / something

    duel = encounter(pc("A", lp=6, armour=6), foe("B", lp=9, armour=4))
    forecast, (wins, length) = play_many(position(duel), 1, range(8_000)), solved(6, 9)
    assert forecast.chance("party") == pytest.approx(wins, abs=0.02)  # 3.6 deviations.
    assert forecast.mean_rounds == pytest.approx(length, rel=0.03)
    assert forecast.down[1] == forecast.fights - forecast.wins["party"]


def test_a_fight_that_never_ends_is_counted_as_such():
    forecast = play_many(position(encounter(pc("A", armour=99), foe("B", armour=99))), 1, range(3))
    assert (forecast.unfinished, forecast.no_winner, forecast.mean_rounds) == (3, 1, 200)


def test_life_given_as_dice_is_rolled_for_each_fight():
    # A always hits for 12, and B's life is 12 or 24.
    text = encounter(pc("A", dex=99), foe("B", lp="12*d2", armour=99), min_damage=12)
    assert play_many(position(text), 1, range(400)).mean_rounds == pytest.approx(1.5, abs=0.1)


def test_dice_that_have_fallen_stay_as_they_fell():
    table = Table(DUEL).say("set Kobold life 1", 12, 12)
    assert play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(200)).last_rounds[
        1
    ] == pytest.approx(100, abs=28)


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores():
    *_, one = jobs.simulate([position(SKIRMISH)], 600, 7, cores=1)
    *_, three = jobs.simulate([position(SKIRMISH)], 600, 7, cores=3)
    assert one == three
    assert one[0].fights == 600


def test_a_newer_job_cancels_the_one_in_hand_and_a_failure_is_reported():
    reports = SimpleQueue()
    worker = jobs.Worker(reports.put)
    worker.submit(jobs.Job(1, (position(SKIRMISH),), range(10**9)))
    assert reports.get(timeout=60).job_id == 1
    worker.submit(jobs.Job(2, (position(DUEL),), range(5)))
    while not (report := reports.get(timeout=60)).done:
        pass
    assert (report.job_id, report.forecast.fights) == (2, 5)
    worker.submit(jobs.Job(3, (ForecastStart(None, None),), range(5)))
    (report,) = reports.get(timeout=60).message.partition("is in ")[2:]
    assert "AttributeError: 'NoneType' object has no attribute" in Path(report).read_text()
    worker.close()


@pytest.mark.parametrize(("wins", "fights"), [(81, 263), (0, 20), (1, 29), (6, 6)])
def test_the_interval_is_wilsons(wins, fights):
    """At each bound, the share that was seen lies 1.96 deviations away."""
    for bound in Forecast(fights).interval(wins):
        deviation = sqrt(bound * (1 - bound) / fights)
        assert abs(wins / fights - bound) == pytest.approx(1.96 * deviation, abs=1e-6)


@pytest.mark.parametrize(
    ("wins", "fights", "figure", "word"),
    [
        (0, 400, "<1%", "deadly"),
        (0, 40, "1%", "deadly"),
        (494, 1000, "49%", "deadly"),
        (496, 1000, "50%", "hard"),
        (796, 1000, "80%", "fair"),
        (946, 1000, "95%", "easy"),
        (40, 40, "99%", "easy"),  # The lower bound is 40 / (40 + 1.96²), or 91%.
        (400, 400, ">99%", "easy"),
    ],
)
def test_one_figure_claims_no_certainty_and_the_word_follows_it(wins, fights, figure, word):
    forecast = Forecast(fights, Counter(party=wins, foes=fights - wins), down=Counter({1: fights}))
    fight = Table(DUEL).fight
    assert plain(chance_line(forecast, fight)) == f"party {figure} to win"
    assert difficulty(forecast, fight).text == word


def test_the_figure_waits_until_it_is_good_to_ten_points(monkeypatch):
    monkeypatch.setattr(jobs.Worker, "_send", lambda worker: None)
    forecaster = Forecaster(lambda callback: callback(), lambda: None)

    def figure_after(fights):
        forecast = Forecast(fights, Counter(party=fights // 2, foes=fights // 2))
        forecaster._on_report(jobs.Report(forecaster._job_id, 0, forecast, done=False))
        return forecaster.figure and (forecaster.figure.fights, forecaster.is_stale)

    forecaster.request([position(DUEL)])
    # At evens the margin is 0.98 / √(n + 3.84), which is 0.1 at 92.2 fights.
    assert [figure_after(92), figure_after(94)] == [None, (94, False)]
    forecaster.request([position(DUEL)])
    assert [figure_after(n) for n in (2, 4, 6, 8)] == [(94, True)] * 3 + [None]
    forecaster.close()


def test_a_job_rests_once_it_is_good_to_its_margin():
    even = position(encounter(pc("A", lp=1), foe("B", lp=1)))
    *_, last = jobs.play_job(jobs.Job(0, (even,), range(10**6), margin=0.04, batch_seconds=0))
    assert 550 < last.forecast.fights < 680  # (0.98 / 0.04)² is 600.


def test_a_pc_who_drops_and_is_healed_is_counted():
    text = encounter(
        pc("A", lp=5, abilities=[{"name": "grit", "when": "drops", "heal": 5}]),
        pc("C", dex=99, lp=99),
        foe("B", lp=1),
        trigger("round 1", damage=5, on="A"),
    )
    forecast = play_many(position(text)._replace(counts_drops=True), 1, range(20))
    assert forecast.drops == 20 > forecast.down[1]
