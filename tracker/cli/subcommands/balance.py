"""`tracker balance`."""

import sys
from contextlib import closing
from pathlib import Path

from tracker.balancing.search import (
    MOST_PROCESSES,
    USUAL_SECONDS,
    Balance,
    Search,
    Way,
    check_can_balance,
)
from tracker.cli.output import print_errors, print_json, print_lines
from tracker.cli.subcommands.left_out import print_not_played
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.content.encounters.writer import write_encounter
from tracker.dice.seeded import fresh_seed
from tracker.errors import Refusal
from tracker.odds.jobs import Crew
from tracker.session.start import forecast_start
from tracker.views.chances import balance as words
from tracker.views.lines import percent

_PROGRESS_WIDTH = 60


def run_balance(
    path: Path,
    chance: int,
    output: Path | None,
    seconds: int | None,
    seed: int | None,
    cores: int,
    rules: str | None,
    as_json: bool,
) -> None:
    if is_save(path):
        raise Refusal(f"{path}: balance needs an encounter or a roster, not a save.")
    if output and output.suffix.lower() != ".toml":
        raise Refusal(f"{output}: An encounter's file must end in .toml")
    encounter = read_encounter_file(path, rules)
    print_errors(*encounter.warnings)
    seed = fresh_seed() if seed is None else seed
    seconds = USUAL_SECONDS if seconds is None else seconds
    try:
        check_can_balance(encounter)
        with closing(Crew(min(cores, MOST_PROCESSES) if cores > 1 else 0)) as crew:
            balance = Search(encounter, chance, crew, seed, seconds, _show_progress).run()
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    finally:
        _overwrite_line("")
    if as_json:
        print_json(_as_json(balance))
    else:
        _print_ways(balance)
    if output:
        _write_first(balance, output)


def _show_progress(balance: Balance) -> None:
    _overwrite_line(words.progress_text(balance))


def _overwrite_line(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<{_PROGRESS_WIDTH}}\r", end="", file=sys.stderr, flush=True)


def _print_ways(balance: Balance) -> None:
    assert balance.now
    lines = [
        f"{balance.encounter.name}: about {words.chances_text(balance.now)}.",
        f"The aim is {percent(balance.aim)}. It assumes everyone takes the suggested moves.",
    ]
    for number, way in enumerate(balance.ways, 1):
        lines += ["", f"{number}. {words.change_text(balance, way)}"]
        lines.append(f"   {words.chances_text(way)} ({way.fights:,} fights)")
    if closing_text := words.closing_text(balance):
        lines += ["", closing_text + " --seconds gives it longer." * balance.ran_out_of_time]
    print_lines(lines)
    encounters = [way.encounter for way in balance.ways] or [balance.encounter]
    print_not_played(*map(forecast_start, encounters))


def _write_first(balance: Balance, output: Path) -> None:
    if not balance.ways:
        raise Refusal(f"{output} is not written, since nothing reaches the aim.")
    earlier = write_encounter(balance.ways[0].encounter, output)
    print_errors(f"The first is in {output}" + f". The earlier file is {earlier}" * bool(earlier))


def _as_json(balance: Balance) -> dict[str, object]:
    def way_as_json(way: Way) -> dict[str, object]:
        start = forecast_start(way.encounter)
        not_played = start.ruleset.abilities.not_played
        return {
            "kind": way.kind,
            "changes": words.changes(balance.encounter, way.encounter),
            "chance": way.chance,
            "pc_drops": way.pc_drops,
            "fights": way.fights,
            "not_played": {
                who.name: names for who in start.fight.present() if (names := not_played(who))
            },
        }

    return {
        "aim": balance.aim,
        "now": balance.now and way_as_json(balance.now),
        "ways": [way_as_json(way) for way in balance.ways],
        "nearest": balance.nearest and way_as_json(balance.nearest),
        "ran_out_of_time": balance.ran_out_of_time,
    }
