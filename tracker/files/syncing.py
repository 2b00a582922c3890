"""Gets what was written onto the disk itself."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor


def sync_file(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        # There fsync stops at the drive's cache, and emptying that is too slow for a key to wait.
        _background().submit(_flush_drive, os.dup(descriptor))


def sync_folder(folder: Path) -> None:
    """Makes a new file's name last. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


@cache
def _background() -> "Executor":
    """Python waits for its work before it exits."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max_workers=1)


def _flush_drive(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Some file systems cannot.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    os.close(descriptor)
