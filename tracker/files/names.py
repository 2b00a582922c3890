"""Turns a name or a typed path into the path of a file."""

import os
import re
import sys
from itertools import count
from pathlib import Path

from tracker.errors import Refusal
from tracker.text import fold


def typed_path(text: str, suffix: str) -> Path:
    """A path typed in the app, where no shell has expanded it."""
    # The functions of `os.path` are used because, unlike those of `Path`, they never raise.
    try:
        path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111
        os.fsencode(path)
    except UnicodeEncodeError:
        raise Refusal("This system cannot name a file so. Use plain letters.") from None
    if os.path.isdir(path):  # noqa: PTH112
        return unused_path(path, "fight", suffix)
    return path if path.suffix else path.with_name(path.name + suffix)


def file_stem(name: str) -> str:
    """The name's words joined by hyphens, which is easy to type in a shell."""
    from pathvalidate import sanitize_filename

    encodable = os.fsdecode(fold(name).encode(sys.getfilesystemencoding(), "ignore"))
    return sanitize_filename("-".join(re.findall(r"\w+", encodable))[:50]) or "fight"


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    stem = file_stem(name)
    path, numbers = folder / f"{stem}{suffix}", count(2)
    while os.path.lexists(path):
        path = folder / f"{stem}-{next(numbers)}{suffix}"
    return path
