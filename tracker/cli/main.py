"""The command line. Each command imports what it needs only when it runs."""

import errno
import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli.output import prepare_streams, print_errors
from tracker.errors import Refusal

if TYPE_CHECKING:
    from tracker.dice.modes import DiceMode

_OBJECTS_BEFORE_COLLECTING = 100_000


class _PathType(click.ParamType[Path]):
    """Windows' shells leave `~` to the program, and others do in `--save=~/x`."""

    name = "path"

    def __init__(self, is_new: bool) -> None:
        self._is_new = is_new

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        from tracker.files.names import check_can_be_named, expand_path

        path = Path(expand_path(str(value)))
        if self._is_new:
            check_can_be_named(path)
        return path


_FILE, _NEW_FILE = _PathType(is_new=False), _PathType(is_new=True)
_SEEDS = click.IntRange(-(2**63), 2**63 - 1)
_seed = click.option("--seed", type=_SEEDS, metavar="N", help="Makes the dice repeatable.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_rules = click.option(
    "--rules", metavar="NAME", help="A game's name or file, in place of the file's own."
)


def _renew_address(_context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given:
        from tracker.sharing.kept import renew_address

        renew_address()


_new_address = click.option(
    "--new-address",
    is_flag=True,
    expose_value=False,
    callback=_renew_address,
    help="Give the players' page a new address, which puts every phone out.",
)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tracker")
@click.pass_context
def tracker(context: click.Context) -> int:
    """A combat tracker for tabletop role-playing games. With no command, the home screen.

    FILE is an encounter (.toml), a roster (.csv, .xlsx, .ods) or a save (.jsonl).
    """
    if context.invoked_subcommand:
        return 0
    from tracker.cli.subcommands.play import open_home

    return open_home()


@tracker.command()
@click.argument("file", type=_FILE)
@click.option("--save", type=_NEW_FILE, help="The new save. It never overwrites a file.")
@click.option(
    "--dice", type=click.Choice(["app", "players", "table"], False), help="Who rolls the dice."
)
@_seed
@click.option("--party", type=_FILE, help="A file or saved party to use as the party.")
@click.option("--rest", is_flag=True, help="Give the party a night's rest first.")
@_rules
@click.option(
    "--share",
    is_flag=False,
    flag_value="",
    metavar="[HOST:PORT]",
    help="Serve the players' page to this machine or, with the host `network`, to phones.",
)
@_new_address
@click.option("--plain", is_flag=True, help="Read commands and print lines; no full screen.")
def play(
    file: Path,
    save: Path | None,
    dice: "DiceMode | None",
    seed: int | None,
    party: Path | None,
    rest: bool,
    rules: str | None,
    share: str | None,
    plain: bool,
) -> int:
    """Start an encounter in a new save, or resume a save."""
    from tracker.cli.subcommands.play import PlayRequest, play_file

    return play_file(PlayRequest(file, save, dice, seed, party, rest, rules, share), plain)


@tracker.command()
@click.argument("file", type=_FILE)
@_rules
@_json
def show(file: Path, rules: str | None, as_json: bool) -> None:
    """Print what a file holds."""
    from tracker.cli.subcommands.show import run_show

    run_show(file, as_json, rules)


@tracker.command()
@click.argument("file", type=_FILE)
@_rules
@_seed
def check(file: Path, rules: str | None, seed: int | None) -> None:
    """Report the mistakes in a game or an encounter. For a game, play one sample attack."""
    from tracker.cli.subcommands.check import run_check

    run_check(file, rules, seed or 0)


@tracker.command(context_settings={"ignore_unknown_options": True})
@click.argument("expression", nargs=-1, required=True)
@_seed
def roll(expression: tuple[str, ...], seed: int | None) -> None:
    """Roll dice, such as 2d6+1 or 4d6kh3."""
    from tracker.dice import notation, rolling, seeded

    dice = seeded.SeededDice(seeded.fresh_seed() if seed is None else seed)
    print(rolling.roll(notation.parse(" ".join(expression)), dice.face))


@tracker.command()
@click.argument("file", type=_FILE)
@click.argument("attacker")
@click.argument("defender")
@click.option("--distance", type=click.IntRange(0), metavar="M", help="A shot over so many metres.")
@click.option("--shot", is_flag=True, help="A shot from where the two stand.")
@click.option("--ability", metavar="NAME", help="One of the attacker's abilities.")
@_rules
@_json
def odds(
    file: Path,
    attacker: str,
    defender: str,
    distance: int | None,
    shot: bool,
    ability: str | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Print the exact odds of one exchange, one shot or one ability."""
    from tracker.cli.subcommands.odds import run_odds

    run_odds(file, attacker, defender, distance, shot, ability, as_json, rules)


@tracker.command()
@click.argument("files", type=_FILE, nargs=-1, required=True, metavar="FILE...")
@click.option("--fights", type=click.IntRange(1, 10**9), default=2000, metavar="N", help="[2000]")
@_seed
@click.option("--vary", metavar='"Goblin=2..8"', help="Try each of these counts of one entry.")
@click.option("--rest", metavar="KIND", help='Between files: night, care, long, "short 8"…')
@click.option("--cores", type=click.IntRange(1, 256), metavar="N", help="[all of them]")
@_rules
@_json
def simulate(
    files: tuple[Path, ...],
    fights: int,
    seed: int | None,
    vary: str | None,
    rest: str | None,
    cores: int | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Play a fight many times on the suggestions; or several in a row, carrying wounds on."""
    from tracker.cli.subcommands.simulate import run_simulate

    run_simulate(files, fights, seed, vary, cores or os.cpu_count() or 1, as_json, rules, rest)


@tracker.command()
@click.argument("file", type=_FILE)
@click.option(
    "--chance",
    type=click.IntRange(1, 99),
    default=75,
    metavar="N",
    help="The party's chance to win, in percent. [75]",
)
@click.option("-o", "--output", type=_NEW_FILE, help="Write the first way as an encounter (.toml).")
@click.option(
    "--seconds",
    type=click.IntRange(0, 10**6),
    metavar="N",
    help="With one way found, when to stop looking for others. [12]",
)
@_seed
@click.option("--cores", type=click.IntRange(1, 256), metavar="N", help="[all of them]")
@_rules
@_json
def balance(
    file: Path,
    chance: int,
    output: Path | None,
    seconds: int | None,
    seed: int | None,
    cores: int | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Find changes to the foes that give the party a chosen chance to win."""
    from tracker.cli.subcommands.balance import run_balance

    run_balance(file, chance, output, seconds, seed, cores or os.cpu_count() or 1, rules, as_json)


@tracker.command()
@click.argument("save", type=_FILE, required=False)
@click.option("--once", is_flag=True, help="Print the view as text and exit.")
def watch(save: Path | None, once: bool) -> int:
    """Show the players' view, following the save or whatever is being played."""
    from tracker.cli.subcommands.watch import run_watch

    return run_watch(save, once)


@tracker.command()
@click.argument("save", type=_FILE, required=False)
@click.option(
    "--host",
    default="",
    metavar="H",
    help="`network` for the table's. [the last one; at first this machine only]",
)
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=0, metavar="N", help="[the last one]"
)
@_new_address
def serve(save: Path | None, host: str, port: int) -> None:
    """Serve the players' view as a page, and print its address."""
    from tracker.cli.subcommands.serve import run_serve

    run_serve(save, host, port)


@tracker.command()
@click.argument("saves", type=_FILE, nargs=-1, required=True, metavar="SAVE...")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["markdown", "html", "csv", "bbcode"], False),
    default="markdown",
)
@click.option("-o", "--output", type=_NEW_FILE, help="A file to write instead of standard output.")
@click.option("--players", is_flag=True, help="Only what the players may see.")
@click.option("--full", is_flag=True, help="Every step, in place of the story.")
def export(
    saves: tuple[Path, ...], format_name: str, output: Path | None, players: bool, full: bool
) -> None:
    """Write one recap of a fight, or of several."""
    from tracker.cli.subcommands.export import run_export

    run_export(saves, format_name, output, players, full)


@tracker.command("import")
@click.argument("file", type=_FILE)
@click.option("--rules", metavar="NAME", required=True, help="The game that they are for.")
@click.option(
    "--column", "columns", metavar="THEIRS=OURS", multiple=True, help="Which field a column holds."
)
@click.option("--roll-life", is_flag=True, help="Take the dice for life, and not the fixed number.")
@_json
def import_creatures(
    file: Path, rules: str, columns: tuple[str, ...], roll_life: bool, as_json: bool
) -> None:
    """Add stat blocks or a bestiary to your library.

    FILE is .txt, .md, .json, .csv, .xlsx or .ods, or - for standard input.
    """
    from tracker.cli.subcommands.import_creatures import run_import

    run_import(file, rules, columns, roll_life, as_json)


@tracker.command()
def locate() -> None:
    """Print where saves, library, themes and settings are."""
    from tracker.files import paths

    for name, path in (
        ("saves", paths.saves_folder()),
        ("library", paths.library_folder()),
        ("games", paths.games_folder()),
        ("themes", paths.themes_folder()),
        ("settings", paths.settings_file()),
        ("encounters", paths.encounters_folder()),
        ("parties", paths.parties_folder()),
        ("recaps", paths.recaps_folder()),
        ("built-in themes", paths.built_in_themes_folder()),
        ("examples", paths.BUILT_IN / "examples"),
        ("built-in games", paths.BUILT_IN / "games"),
    ):
        print(f"{name + ':':<17}{path}")


def run(arguments: list[str] | None = None) -> int:
    try:
        status = tracker.main(
            arguments, "tracker", standalone_mode=False, windows_expand_args=False
        )
        sys.stdout.flush()
    except Refusal as refusal:
        print_errors(refusal)
        return 1
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        print_errors("Stopped.")
        return 130
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            print_errors(error)
        # Otherwise Python would try once more, on its way out, to write what is left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 1
    except Exception as error:
        from tracker.config.crash_reports import report_error

        print_errors(report_error(error))
        return 70
    return int(status or 0)


def main() -> None:
    # Starting makes many lasting objects, and collecting among them takes a tenth of its time.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Spares a search for them.
    prepare_streams()
    sys.exit(run())
