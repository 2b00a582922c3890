"""`tracker simulate` with several files: will the party get through the evening?"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.cli.file_arguments import read_history
from tracker.cli.output import print_errors, print_json, print_lines
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.content.encounters.saved_parties import as_party, with_party
from tracker.content.parties.survivors import survivors
from tracker.engine.pending import MAX_AUTOMATIC_ROUNDS
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.odds.forecast import Forecast, ForecastStart
from tracker.odds.rests import Rest, read_rest
from tracker.session.start import forecast_start
from tracker.views.lines import bar, pad, percent, shorten_name

MAX_FIGHTS_IN_A_ROW = 20


def evening_starts(
    paths: Sequence[Path], rules: str | None, rest: str | None
) -> list[ForecastStart]:
    """The party of the first, which may be a save, meets the others' foes."""
    if len(paths) > MAX_FIGHTS_IN_A_ROW:
        raise Refusal(f"An evening has at most {MAX_FIGHTS_IN_A_ROW} fights.")
    first, *later = paths
    if is_save(first):
        history = read_history(first, rules)
        opening, starts = survivors(history), [ForecastStart(history.fight, history.ruleset)]
    else:
        opening = read_encounter_file(first, rules)
        print_errors(*opening.warnings)
        starts = [forecast_start(opening)]
    party = as_party(opening, first)
    between = None if rest is None else read_rest(rest, party.ruleset)
    for path in later:
        if is_save(path):
            raise Refusal(f"{path}: Only the first of an evening's files can be a save.")
        encounter = read_encounter_file(path, rules)
        print_errors(*encounter.warnings)
        if encounter.ruleset is not party.ruleset:
            raise Refusal(
                f"{path}: It plays {encounter.ruleset.name}, "
                f"and the first fight {party.ruleset.name}."
            )
        starts.append(forecast_start(with_party(encounter, party))._replace(rest=between))
    return starts


def chained(starts: list[ForecastStart]) -> ForecastStart:
    first, *later = starts
    return first._replace(then=chained(later)) if later else first


class _FightChances(NamedTuple):
    """The party's chances at one fight. The fields are those of the JSON."""

    name: str
    reached: float
    won_if_reached: float | None
    through: float
    unfinished: float  # Given up after too many rounds, and so not won.


def print_evening(starts: list[ForecastStart], forecast: Forecast, as_json: bool) -> None:
    evenings, all_chances, tally = forecast.fights, [], forecast
    for start in starts:
        wins = _party_wins(start.fight, tally)
        if_reached = wins / tally.fights if tally.fights else None
        shares = tally.fights / evenings, if_reached, wins / evenings, tally.unfinished / evenings
        all_chances.append(_FightChances(start.fight.name, *shares))
        tally = tally.then or Forecast()
    through = all_chances[-1].through
    if as_json:
        encounters = [chances._asdict() for chances in all_chances]
        print_json({"fights": evenings, "through": through, "encounters": encounters})
        return
    rests = _rest_in_words(starts[-1].rest)
    print_lines(
        [
            f"The party gets through in {percent(through)} of {evenings:,} evenings, {rests}.",
            "",
            f"{'':26}{'gets there':>11}{'then wins':>11}{'is through':>12}",
            *map(_row, all_chances),
            *[_stalemate(chances) for chances in all_chances if chances.unfinished],
        ]
    )


def _rest_in_words(rest: Rest | None) -> str:
    if rest is None:
        return "with no rest"
    kind = " ".join([*rest.words, *map(str, rest.numbers)])
    return f"with rests ({kind})" if kind else "with a night's rest between fights"


def _stalemate(chances: _FightChances) -> str:
    return (
        f"In {percent(chances.unfinished)} of evenings {chances.name} has no end in "
        f"{MAX_AUTOMATIC_ROUNDS} rounds, which counts as not won. Can the sides reach each other?"
    )


def _row(chances: _FightChances) -> str:
    wins = "" if chances.won_if_reached is None else percent(chances.won_if_reached)
    shares = f"{percent(chances.reached):>11}{wins:>11}{percent(chances.through):>12}"
    return f"{pad(shorten_name(chances.name, 25), 26)}{shares} {bar(chances.through, 16)}"


def _party_wins(fight: Fight, forecast: Forecast) -> int:
    return sum(forecast.wins[side] for side in {who.side for who in fight.order if who.in_party})
