"""`tracker simulate`."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from tracker.cli.file_arguments import read_history
from tracker.cli.output import CHART_WIDTH, print_errors, print_json, print_lines
from tracker.cli.subcommands.left_out import print_not_played
from tracker.cli.subcommands.simulate_evening import chained, evening_starts, print_evening
from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.dice.seeded import fresh_seed
from tracker.engine.combatants.combatant import MAX_COMBATANTS
from tracker.engine.state import Fight
from tracker.errors import Refusal, unknown_word
from tracker.odds import jobs
from tracker.odds.forecast import Forecast, ForecastStart
from tracker.session.start import forecast_start
from tracker.text import fold, quoted, starts_words_of
from tracker.views.chances import charts
from tracker.views.lines import bar, pad, percent, plain

_RANGE = re.compile(r"(.+)=\s*([0-9]{1,9})\s*(?:(?:\.\.|-|–)\s*([0-9]{1,9}))?\s*")


def run_simulate(
    paths: Sequence[Path],
    fights: int,
    seed: int | None,
    vary: str | None,
    cores: int,
    as_json: bool,
    rules: str | None,
    rest: str | None = None,
) -> None:
    if rest is not None and len(paths) < 2:
        raise Refusal("--rest is for a rest between files, so it takes two or more.")
    name, counts = "", [0]
    path = paths[0]
    if len(paths) > 1:
        if vary:
            raise Refusal("--vary takes one file.")
        starts = evening_starts(paths, rules, rest)
    elif is_save(path):
        if vary:
            raise Refusal(f"{path}: --vary needs an encounter or a roster, not a save.")
        history = read_history(path, rules)
        starts = [ForecastStart(history.fight, history.ruleset)]
    else:
        encounter = read_encounter_file(path, rules)
        print_errors(*encounter.warnings)
        name, counts, encounters = _vary_count(encounter, vary) if vary else ("", [0], [encounter])
        starts = [forecast_start(each) for each in encounters]
    if any(len(start.fight.sides()) < 2 for start in starts):
        raise Refusal(f"{path}: A fight needs two sides.")
    if why := starts[0].ruleset.why_no_forecast(starts[0].fight):
        raise Refusal(f"{path}: There is no forecast: {why}.")
    played = [chained(starts)] if len(paths) > 1 else starts
    forecasts = _play(played, fights, fresh_seed() if seed is None else seed, cores)
    if problem := next(filter(None, [each.problem for each in forecasts]), ""):
        raise Refusal(f"{path}: There is no forecast. {problem}")
    if len(paths) > 1:
        print_evening(starts, forecasts[0], as_json)
        if not as_json:
            print_not_played(*starts)
        return
    results = [_as_json(*each) for each in zip(forecasts, starts, strict=True)]
    if as_json and vary:
        rows = [{"count": count} | result for count, result in zip(counts, results, strict=True)]
        print_json({"vary": name, "results": rows})
    elif as_json:
        print_json(results[0])
    else:
        fight, first = starts[0].fight, forecasts[0]
        print_lines([f"{fight.name}: {charts.basis_text(first)}"])
        print_not_played(starts[-1])
        if vary:
            print_lines(["", *_comparison_table(name, counts, forecasts, fight.sides())])
        else:
            _print_charts(first, fight)


def _print_charts(forecast: Forecast, fight: Fight) -> None:
    for chart in (
        charts.wins_chart(forecast, fight, CHART_WIDTH),
        (charts.how_far_chart if forecast.fights_won else charts.rounds_chart)(
            forecast, CHART_WIDTH
        ),
        charts.down_chart(forecast, fight, CHART_WIDTH),
    ):
        print_lines(["", *map(plain, chart)])


def _vary_count(encounter: Encounter, vary: str) -> tuple[str, list[int], list[Encounter]]:
    if not (match := _RANGE.fullmatch(vary)):
        raise Refusal(f'--vary: Cannot read {quoted(vary)}. Write it as "Goblin=2..8".')
    low, high = int(match[2]), int(match[3] or match[2])
    if not low <= high <= MAX_COMBATANTS:
        raise Refusal(f"--vary: The counts must rise, and stay within {MAX_COMBATANTS}.")
    entries, wanted = encounter.entries, fold(match[1])
    names = [entry.basics.name for entry in entries]
    found = [i for i, name in enumerate(names) if fold(name) == wanted]
    found = found or [i for i, name in enumerate(names) if fold(name).startswith(wanted)]
    found = found or [i for i, name in enumerate(names) if starts_words_of(name, wanted)]
    if not found:
        raise Refusal(f"--vary: {unknown_word('entry', match[1], names)}")
    if len(found) > 1:
        raise Refusal(f"--vary: {quoted(match[1])} could be more than one entry.")
    index, counts, encounters = found[0], list(range(low, high + 1)), []
    for count in counts:
        entry = entries[index].with_basics(count=count)
        encounters.append(
            replace(encounter, entries=[*entries[:index], entry, *entries[index + 1 :]])
        )
    return names[index], counts, encounters


def _play(starts: list[ForecastStart], fights: int, seed: int, cores: int) -> list[Forecast]:
    forecasts: list[Forecast] = []
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=fights * len(starts), label="Fighting", file=sys.stderr, hidden=hidden
    ) as progress:
        for forecasts in jobs.simulate(starts, fights, seed, cores):
            progress.update(sum(each.fights for each in forecasts) - progress.pos)
    return forecasts


def _as_json(forecast: Forecast, start: ForecastStart) -> dict[str, object]:
    not_played = start.ruleset.abilities.not_played
    dungeon = {
        "mean_fights_won": forecast.mean_fights_won,
        "wins_fight": forecast.chances_to_get_past(),
        "no_way_on": forecast.unreached / forecast.fights,
    }
    return {
        "fights": forecast.fights,
        "wins": {side: forecast.chance(side) for side in start.fight.sides()},
        "no_winner": forecast.no_winner,
        "unfinished": forecast.unfinished / forecast.fights,
        "mean_rounds": forecast.mean_rounds,
        **({"dungeon": dungeon} if forecast.fights_won else {}),
        "combatants": [
            {
                "name": who.name,
                "down": forecast.down[who.id] / forecast.fights,
                "not_played": not_played(who),
            }
            for who in start.fight.present()
        ],
        "not_played": {
            who.name: names for who in start.fight.present() if (names := not_played(who))
        },
    }


def _comparison_table(
    name: str, counts: list[int], forecasts: list[Forecast], sides: list[str]
) -> list[str]:
    titles = [name, *sides, "nobody", "rounds"]
    rows = [[*titles, f"{sides[0]} wins"]]
    for count, forecast in zip(counts, forecasts, strict=True):
        shares = [*map(forecast.chance, sides), forecast.no_winner]
        rows.append(
            [str(count), *map(percent, shares), f"{forecast.mean_rounds:.1f}", bar(shares[0], 30)]
        )
    widths = [max(6, len(title)) for title in rows[0]]
    return ["  ".join(map(pad, row, widths)) for row in rows]
