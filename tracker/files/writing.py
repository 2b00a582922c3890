"""Writes files so that neither a crash nor a second program can cost what they hold."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tracker.errors import Refusal, reason
from tracker.files.names import unused_path
from tracker.files.syncing import sync_file

_LOCK_NAME = ".tracker-folder.lock"
# Only the lock's holder writes it, so the next write replaces one that a crash has left.
_DRAFT_NAME = ".tracker-draft.tmp"
_LOCK_WAIT_SECONDS = 30


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Keeps other trackers from writing in the folder. Read, change and write within one.

    It covers the whole folder because a free name, or the file that holds a name, is found by
    looking at all of it. It may be nested, and it dies with the process.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(Path(os.path.realpath(folder), _LOCK_NAME), is_singleton=True)
    with ExitStack() as held:
        try:
            held.enter_context(lock.acquire(timeout=_LOCK_WAIT_SECONDS))
        except Timeout:
            raise Refusal(f"{folder}: Another tracker is writing there. Try again.") from None
        except OSError:
            pass  # The folder cannot be written, and a write will say why.
        if lock.lock_counter == 1:
            # filelock notices a lock file that is unlinked under it, so none need stay behind.
            held.callback(_remove, Path(lock.lock_file))
        yield


def write_atomically(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one after a crash, never half of either."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(_DRAFT_NAME)
    with folder_lock(target.parent):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            # Earlier releases named a draft after its file and their process.
            for stray in (draft, *target.parent.glob(f".{glob.escape(target.name)}.[0-9]*.tmp")):
                _remove(stray)
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                sync_file(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            _remove(draft)
            raise Refusal(f"{path}: Cannot write it: {reason(error)}.") from None


def write_new_file(folder: Path, name: str, suffix: str, data: bytes) -> Path:
    """Writes a file under a free name that is made from `name`, and returns its path."""
    with folder_lock(folder):
        write_atomically(path := unused_path(folder, name, suffix), data)
    return path


def back_up(path: Path) -> Path:
    """Copies a file that is about to lose something into the folder `earlier` beside it."""
    try:
        return write_new_file(path.parent / "earlier", path.stem, path.suffix, path.read_bytes())
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
