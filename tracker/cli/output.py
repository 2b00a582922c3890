"""The standard streams."""

import io
import json
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from tracker.errors import Refusal
from tracker.text import printable

CHART_WIDTH = 64


def prepare_streams() -> None:
    """Pipes carry UTF-8 whatever the locale, and nothing fails over one character."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_its_own = stream.isatty() and stream.encoding.lower() != "ascii"
            stream.reconfigure(encoding=None if keeps_its_own else "utf-8", errors="replace")


def is_stdout_a_new_file() -> bool:
    try:
        details = os.fstat(sys.stdout.fileno())
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(details.st_mode) and details.st_size == 0


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line).rstrip())


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_errors(*messages: object) -> None:
    with suppress(OSError):
        for message in messages:
            for line in str(message).split("\n"):
                print(printable(line), file=sys.stderr, flush=True)


def require_terminal(instead: str) -> None:
    # Textual draws on standard error.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise Refusal(f"The full-screen app needs a terminal. Without one, use: {instead}")
