"""`odds` and `simulate`."""

import re
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from tracker.cli.output import print_errors, print_json, print_lines
from tracker.cli.show import history_in
from tracker.commands.targets import Names
from tracker.content.encounters import Encounter
from tracker.content.parties import is_save, read_encounter_file
from tracker.dice.seeded import fresh_seed
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import MAX_COMBATANTS
from tracker.errors import Refusal, quoted, unknown_word
from tracker.odds import jobs
from tracker.odds.exact import attack_odds
from tracker.odds.forecast import Forecast, ForecastStart
from tracker.session.start import forecast_start
from tracker.text import fold
from tracker.views import charts
from tracker.views.lines import bar, pad, percent, plain

_WIDTH = 64
_RANGE = re.compile(r"(.+)=\s*([0-9]{1,9})\s*(?:(?:\.\.|-|–)\s*([0-9]{1,9}))?\s*")


def _one(fight: Fight, text: str) -> Combatant:
    found = Names(fight).resolve(text)
    if len(found) != 1:
        raise Refusal(f"{quoted(text)} names more than one combatant.")
    return fight.combatants[found[0]]


def _exact(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"


def odds(path: Path, attacker: str, defender: str, metres: int | None, as_json: bool) -> None:
    history = history_in(path)
    fight, ruleset = history.fight.copy(), history.ruleset
    fight.tested.clear()
    try:
        one, other = _one(fight, attacker), _one(fight, defender)
        if one is other:
            raise Refusal("Name two different combatants.")
        found = attack_odds(fight, ruleset, ruleset.attacks.between(one, other, metres))
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    figures = {"hit": found.hit, "be_hit": found.be_hit, "mean_damage": found.mean_damage}
    if as_json:
        return print_json({k: _exact(v) for k, v in (figures | {"defeat": found.defeat}).items()})
    how = "against" if metres is None else f"shoots over {metres} m at"
    print_lines([f"{one.name} {how} {other.name} ({other.life} {ruleset.life_unit})"])
    for label, chance in (
        ("hits", found.hit),
        ("is hit", found.be_hit),
        ("drops it", found.defeat),
    ):
        print_lines([f"  {label:<15}{float(chance):>7.1%}  {_exact(chance)}"])
    print_lines([f"  average damage {float(found.mean_damage):>7.2f}  {_exact(found.mean_damage)}"])
    print_lines(["", "Damage (a miss is 0)"])
    shares = {amount: float(chance) for amount, chance in found.damage.items()}
    return print_lines(map(plain, charts.histogram(shares, _WIDTH, most_rows=20, alone=0)))


def simulate(
    path: Path, fights: int, seed: int | None, vary: str | None, cores: int, as_json: bool
) -> None:
    name, counts = "", [0]
    if is_save(path):
        if vary:
            raise Refusal(f"{path}: --vary needs an encounter or a roster, not a save.")
        positions = [ForecastStart(history_in(path).fight)]
    else:
        encounter = read_encounter_file(path)
        print_errors(*encounter.warnings)
        name, counts, encounters = _varied(encounter, vary) if vary else ("", [0], [encounter])
        positions = [forecast_start(each) for each in encounters]
    if any(len(position.fight.sides()) < 2 for position in positions):
        raise Refusal(f"{path}: A fight needs two sides.")
    forecasts = _play(positions, fights, fresh_seed() if seed is None else seed, cores)
    results = [_as_json(*each) for each in zip(forecasts, positions, strict=True)]
    if as_json and vary:
        rows = [{"count": count} | result for count, result in zip(counts, results, strict=True)]
        return print_json({"vary": name, "results": rows})
    if as_json:
        return print_json(results[0])
    fight, forecast = positions[0].fight, forecasts[0]
    print_lines(
        [f"{fight.name}: {fights:,} fights, {charts.margin_text(forecast)}. {charts.ASSUMPTION}"]
    )
    if vary:
        return print_lines(["", *_table(name, counts, forecasts, fight.sides())])
    for chart in (
        charts.wins_chart(forecast, fight, _WIDTH),
        charts.rounds_chart(forecast, _WIDTH),
        charts.down_chart(forecast, fight, _WIDTH),
    ):
        print_lines(["", *map(plain, chart)])
    return None


def _varied(encounter: Encounter, vary: str) -> tuple[str, list[int], list[Encounter]]:
    if not (match := _RANGE.fullmatch(vary)):
        raise Refusal(f'--vary: Cannot read {quoted(vary)}. Write it as "Goblin=2..8".')
    low, high = int(match[2]), int(match[3] or match[2])
    if not low <= high <= MAX_COMBATANTS:
        raise Refusal(f"--vary: The counts must rise, and stay within {MAX_COMBATANTS}.")
    entries, wanted = encounter.entries, fold(match[1])
    names = [entry.basics.name for entry in entries]
    found = [i for i, name in enumerate(names) if fold(name) == wanted]
    found = found or [i for i, name in enumerate(names) if fold(name).startswith(wanted)]
    if not found:
        raise Refusal(f"--vary: {unknown_word('entry', match[1], names)}")
    if len(found) > 1:
        raise Refusal(f"--vary: {quoted(match[1])} could be more than one entry.")
    index, counts, encounters = found[0], list(range(low, high + 1)), []
    for count in counts:
        entry = entries[index]._replace(basics=entries[index].basics.changed(count=count))
        encounters.append(
            replace(encounter, entries=[*entries[:index], entry, *entries[index + 1 :]])
        )
    return names[index], counts, encounters


def _play(positions: list[ForecastStart], fights: int, seed: int, cores: int) -> list[Forecast]:
    forecasts: list[Forecast] = []
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=fights * len(positions), label="Fighting", file=sys.stderr, hidden=hidden
    ) as progress:
        for forecasts in jobs.simulate(positions, fights, seed, cores):
            progress.update(sum(each.fights for each in forecasts) - progress.pos)
    return forecasts


def _as_json(forecast: Forecast, position: ForecastStart) -> dict[str, Any]:
    return {
        "fights": forecast.fights,
        "wins": {side: forecast.chance(side) for side in position.fight.sides()},
        "no_winner": forecast.no_winner,
        "unfinished": forecast.unfinished / forecast.fights,
        "mean_rounds": forecast.mean_rounds,
        "combatants": [
            {"name": who.name, "down": forecast.down[who.id] / forecast.fights}
            for who in position.fight.present()
        ],
    }


def _table(name: str, counts: list[int], forecasts: list[Forecast], sides: list[str]) -> list[str]:
    titles = [name, *sides, "nobody", "rounds"]
    rows = [[*titles, f"{sides[0]} wins"]]
    for count, forecast in zip(counts, forecasts, strict=True):
        shares = [*map(forecast.chance, sides), forecast.no_winner]
        rows.append(
            [str(count), *map(percent, shares), f"{forecast.mean_rounds:.1f}", bar(shares[0], 30)]
        )
    widths = [max(6, len(title)) for title in rows[0]]
    return ["  ".join(map(pad, row, widths)) for row in rows]
