"""`tracker import`."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tracker.cli.output import print_errors, print_json, print_lines
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.content.importing.sources.files import MAX_MEGABYTES
from tracker.content.library.imported import STANDARD_INPUT
from tracker.files.reading import MEGABYTE


def run_import(
    path: Path, rules: str, columns: Sequence[str], rolls_life: bool, as_json: bool
) -> None:
    ruleset, text = find_ruleset(rules, Path()), None
    if str(path) == "-":
        path, text = STANDARD_INPUT, _standard_input()
    gc.disable()  # All that is made is kept to the end, which comes soon.
    try:
        plan = plan_import(path, ruleset, columns, rolls_life, text, os.cpu_count() or 1)
        written = plan.write()
    finally:
        gc.enable()
    print_errors(*plan.warnings, *plan.skipped)
    if as_json:
        print_json(plan.as_json() | {"file": str(written)})
    else:
        print_lines([*plan.summary(), f"They are in {written}"])


def _standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_MEGABYTES * MEGABYTE + 1) if sys.stdin else b""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return data.decode("utf-16" if is_wide else "cp1252", errors="replace")
