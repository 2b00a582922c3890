"""`--plain`: commands from standard input, and the log as lines."""

import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from tracker.cli.output import print_errors, print_lines
from tracker.commands import help
from tracker.commands.parser import MAX_LINE, run_line
from tracker.config.crash_reports import report_error
from tracker.engine.events import Event
from tracker.errors import Refusal
from tracker.odds.exact import TooSlow
from tracker.session.session import Session
from tracker.sharing.address import Address
from tracker.views.chances.odds import odds_for_question
from tracker.views.gm import status_lines
from tracker.views.lines import plain
from tracker.views.log.events import LogWriter
from tracker.views.maps import gm_map_lines
from tracker.views.players.post import post_parts
from tracker.views.players.table import players_map_lines
from tracker.views.prompt import pending_roll_lines, prompt_for
from tracker.views.triggers import trigger_lines

_MAX_PATHS_AT_A_PROMPT = 30_000  # About half a second of work on the odds.


def play_plain(session: Session, share: Address | None = None) -> int:
    unprinted: list[Event] = []
    session.subscribe(lambda update: unprinted.extend(update.events))
    lock, sharing, has_refused = threading.Lock(), None, False
    print_news = partial(_print_log_and_prompt, session, unprinted)
    try:
        with lock:
            if share:
                from tracker.cli.plain_sharing import PlainSharing

                sharing = PlainSharing(session, share, lock, print_news)
            print_errors(*session.notices)
            print_lines(status_lines(session.history))
            print_news()
        for number, line in enumerate(_input_lines(), start=1):
            with lock:
                try:
                    if not _run(session, line):
                        break
                except Refusal as refusal:
                    print_errors(refusal if sys.stdin.isatty() else f"Line {number}: {refusal}")
                    has_refused = True
                else:
                    print_news()
    finally:
        if sharing:
            sharing.close()
        print_lines([session.close()])
    return int(bool(session.journal.problem) or (has_refused and not sys.stdin.isatty()))


def _run(session: Session, line: str) -> bool:
    """False if it is to quit."""
    notice, request, post = run_line(session, line)
    if notice:
        print_lines([notice])
    if request == "status":
        print_lines(status_lines(session.history))
    elif request == "triggers":
        print_lines(trigger_lines(session.history))
    elif request == "map":
        print_lines(gm_map_lines(session.fight))
    elif request == "players' map":
        print_lines(players_map_lines(session.history))
    elif request == "post":
        print_lines("\n\n".join(post_parts(session.history, post)).split("\n"))
    elif request == "help":
        print_lines(_help_lines(session))
    return request != "quit"


def _input_lines() -> Iterator[str]:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - Gives input() its editing and history.
        with suppress(EOFError):
            while True:
                yield input("> ")
        return
    while line := sys.stdin.readline(MAX_LINE + 2):
        yield line.rstrip("\r\n")
        while line and not line.endswith("\n"):  # Skips the rest of a line that is too long.
            line = sys.stdin.readline(MAX_LINE)


def _print_log_and_prompt(session: Session, events: list[Event]) -> None:
    try:
        log_writer = LogWriter(session.fight, session.ruleset)
        lines = [plain(line) for line in log_writer.lines(events)]
        lines += [f"  so far: {plain(line)}" for line in pending_roll_lines(session, log_writer)]
        lines.append(_prompt_line(session))
    except Exception as error:  # It must not keep the GM from playing on, or from undoing.
        lines = report_error(error, "This cannot be shown").split("\n")
    events.clear()
    print_lines(lines)
    sys.stdout.flush()
    print_errors(*session.library.warnings)
    session.library.warnings.clear()
    if problem := session.journal.problem:
        print_errors(f"NOT SAVED: {problem}. To save it elsewhere: save PATH")


def _prompt_line(session: Session) -> str:
    prompt = prompt_for(session)
    about, space, typed, options, abilities, *_ = prompt
    if not (space or typed):
        return about
    about += "."
    with suppress(TooSlow):
        if job := odds_for_question(session):
            about = f"{about} {job(_MAX_PATHS_AT_A_PROMPT)}".strip()
    offers = [f"Enter: {space}"] if space else []
    if typed:
        offers.append(f"{'or type' if space else 'Type'} {typed}")
    offers += [f"{letter}: {option}" for letter, option in (options or {}).items()]
    if abilities:
        offers.append(f"can use: {abilities}")
    if prompt.not_played:
        offers.append(f"not played: {prompt.not_played}")
    return f"? {about} {' · '.join(offers)}"


def _help_lines(session: Session) -> list[str]:
    lines = [
        "An empty line takes the step that the prompt shows.",
        help.ANSWERS_HELP,
    ]
    for title, rows in help.command_groups(session).items():
        lines += [f"{title}:", *[f"  {usage:<40} {summary}" for usage, summary in rows]]
    lines += [help.WHO_HELP, help.house_rules(session), help.phase_rule(session)]
    return [line for line in lines if line]
