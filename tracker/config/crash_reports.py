"""Keeps the traceback of an unexpected error, so that the GM need not look at it."""

import platform
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import unused_path
from tracker.files.writing import write_atomically


def report(error: BaseException) -> str:
    """Writes the report, and says what happened and where it is."""
    said = f"An unexpected error stopped the tracker: {type(error).__name__}: {error}"
    text = f"Python {platform.python_version()} on {platform.platform()}\n"
    text += "".join(traceback.format_exception(error))
    for folder in (paths.reports_folder, lambda: Path(tempfile.gettempdir())):
        with suppress(Refusal, OSError):
            path = unused_path(folder(), "tracker-error", ".txt")
            write_atomically(path, text.encode(errors="replace"))
            return f"{said}\nThe report is in {path}"
    return f"{said}\nThe report could not be written."
