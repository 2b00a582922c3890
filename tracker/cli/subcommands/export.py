"""`tracker export`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from tracker.cli.file_arguments import read_history, require_save
from tracker.cli.output import is_stdout_a_new_file, print_errors
from tracker.errors import Refusal
from tracker.views.recaps.formats import FORMATS, write_recap

MAX_SAVES = 200


def run_export(
    paths: Sequence[Path], format_name: str, output: Path | None, for_players: bool, in_full: bool
) -> None:
    if len(paths) > MAX_SAVES:
        raise Refusal(f"That is {len(paths):,} saves, and the limit for one recap is {MAX_SAVES}.")
    for path in paths:
        require_save(path)
    histories = [read_history(path) for path in paths]
    recap_format = FORMATS[format_name]
    if output and str(output) not in ("-", "/dev/stdout"):
        if earlier := write_recap(histories, recap_format, for_players, output, in_full):
            print_errors(f"The earlier {output} is now {earlier}")
    else:
        # A file gets the byte-order mark that Excel needs. In a pipe it would trip up scripts.
        encoding = recap_format.encoding if is_stdout_a_new_file() else "utf-8"
        sys.stdout.flush()
        text = recap_format.text(histories, for_players, in_full)
        sys.stdout.buffer.write(text.encode(encoding))
