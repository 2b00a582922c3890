"""Turns a name or a typed path into the path of a file."""

import ntpath
import os
import re
import sys
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath

from tracker.errors import Refusal
from tracker.files.reading import check_is_file
from tracker.text import fold, quoted, unquote

_IS_WINDOWS = sys.platform == "win32"
_SUFFIX = re.compile(r"\.[A-Za-z]\w*")  # `Session 1.5` and `Mt. Doom` have none.
_MONTH = "(?:[0-9]{1,2}|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DATE = re.compile(
    rf"(?<![^\W_])(?:[0-9]{{4}}/{_MONTH}/[0-9]{{1,2}}|[0-9]{{1,2}}/{_MONTH}/(?:[0-9]{{2}}){{1,2}}"
    r"|[0-9]{1,2}/(?:[0-9]{4}|[0-9]{1,2}))(?![0-9/\\])",
    re.IGNORECASE,
)


def expand_path(text: str) -> str:
    """Expands `~` and variables as the platform's shell would, unless a file has that very name."""
    # The functions of `os.path` are used because, unlike those of `Path`, they never raise.
    if os.path.lexists(text):
        return text
    if _IS_WINDOWS:
        return ntpath.expanduser(ntpath.expandvars(text))
    # A terminal writes a dropped file's path with a backslash before each space or bracket.
    return re.sub(r"\\(\W)", r"\1", os.path.expanduser(os.path.expandvars(text)))  # noqa: PTH111


def check_can_be_named(path: PurePath) -> None:
    """For a file that is to be made. Windows would hide `a: b` inside a file `a`, for one."""
    from pathvalidate import ValidationError, validate_filename

    parts = PureWindowsPath(str(path)) if _IS_WINDOWS else path
    for part in parts.parts[1:] if parts.anchor else parts.parts:
        try:
            os.fsencode(part)
            if _IS_WINDOWS and ":" in part:  # The library would take `a:b` for a drive.
                raise Refusal(f"This system cannot name a file {quoted(part)}: it has a colon.")
            if part != "..":
                validate_filename(part, platform="windows" if _IS_WINDOWS else "linux")
        except UnicodeEncodeError:
            raise Refusal("This system cannot name a file so. Use plain letters.") from None
        except ValidationError as invalid:
            why = invalid.reason.description
            raise Refusal(f"This system cannot name a file {quoted(part)}: {why}.") from None


def typed_path(text: str, suffix: str) -> Path:
    """A path typed in the app, where no shell has expanded it."""
    expanded = _with_dates_as_names(expand_path(unquote(text)))
    if not os.path.isfile(expanded):  # noqa: PTH113
        check_can_be_named(PurePath(expanded))
        if variable := re.match(r"(\$\w+|%\w+%)[/\\]", expanded):
            raise Refusal(f"The variable {variable[1]} is not set.")
    path = Path(expanded).absolute()
    if os.path.isdir(path):  # noqa: PTH112
        return unused_path(path, "fight", suffix)
    has_suffix = _SUFFIX.fullmatch(path.suffix) or os.path.isfile(path)  # noqa: PTH113
    return path if has_suffix else path.with_name(path.name + suffix)


def _with_dates_as_names(path: str) -> str:
    """`Session 29/12` becomes `Session 29-12`, unless there is a folder `Session 29`."""
    ends = [slash.end() for slash in re.finditer("/", path)]
    start = max((end for end in ends if os.path.isdir(path[:end])), default=0)  # noqa: PTH112
    return path[:start] + _DATE.sub(lambda date: date[0].replace("/", "-"), path[start:])


def typed_file(text: str, suffix: str) -> Path:
    """Likewise, of a file that must be there."""
    check_is_file(path := typed_path(text, suffix))
    return path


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
