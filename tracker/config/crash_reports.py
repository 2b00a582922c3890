"""Keeps the traceback of an unexpected error, so that the GM need not look at it."""

import platform
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.writing import write_new_file


def report_error(
    error: BaseException, what: str = "An unexpected error stopped the tracker"
) -> str:
    """Writes the report, and says what happened and where it is."""
    details = "".join(traceback.format_exception(error))
    return f"{what}: {type(error).__name__}: {error}\n{write_report(details)}"


def write_report(details: str) -> str:
    """Says where it is."""
    text = f"Python {platform.python_version()} on {platform.platform()}\n{details}"
    for folder in (paths.reports_folder, lambda: Path(tempfile.gettempdir())):
        with suppress(Refusal, OSError):
            path = write_new_file(folder(), "tracker-error", ".txt", text.encode(errors="replace"))
            return f"The report is in {path}"
    return "The report could not be written."
