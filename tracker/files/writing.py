"""Writes files so that a crash leaves the old one or the new one, never half of either."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tracker.errors import Refusal, reason
from tracker.files.names import unused_path
from tracker.files.syncing import sync_file


def write_atomically(path: Path, data: bytes) -> None:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(f"{path}: Cannot write it: {reason(error)}.") from None


def back_up(path: Path) -> Path:
    """Copies a file that is about to lose something into the folder `earlier` beside it."""
    copy = unused_path(path.parent / "earlier", path.stem, path.suffix)
    try:
        write_atomically(copy, path.read_bytes())
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    return copy
