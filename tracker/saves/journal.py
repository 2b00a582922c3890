"""The one writer of a save. It appends, syncs, and keeps whatever the disk will not take."""

import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tracker.errors import Refusal, reason
from tracker.files.paths import ENCOUNTER_SUFFIXES
from tracker.files.writing import write_atomically
from tracker.saves.loading import LoadedSave
from tracker.saves.records import Header, Record, encode_line

# A worker that was just being started when its app was killed holds the lock for a moment.
_WAIT_SECONDS = 0.5


class Journal:
    """Holds the save's lock from its making until `close`. The lock dies with the process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: str | None = None  # Why the file is behind the fight.
        self._data = bytearray()
        self._on_disk = 0
        self._longest = 0  # A longer file holds what somebody else has written.
        self._rewrite = False
        self._exists = False
        self._lock: FileLock | None = None
        self._take_lock()

    def begin(self, data: bytes) -> None:
        """Starts a new file, and never overwrites one."""
        if os.path.lexists(self.path):
            self.close()
            raise Refusal(f"{self.path}: The file exists, and a save never overwrites one.")
        if self.path.suffix.lower() in ENCOUNTER_SUFFIXES:
            self.close()
            raise Refusal(f"{self.path}: Under this name it would not open. End it in .jsonl.")
        self._data = bytearray(data)
        self.flush()

    def resume(self, loaded: LoadedSave) -> None:
        """The file is not touched until there is something to add."""
        self._data, self._on_disk = bytearray(loaded.data), len(loaded.data)
        self._exists, self._rewrite, self._longest = True, loaded.needs_rewrite, loaded.file_size

    def append(self, line: Header | Record) -> None:
        self._data += encode_line(line)
        self.flush()

    def flush(self) -> None:
        try:
            self._write()
            self.problem = None
        except OSError as error:
            self.problem = reason(error)
        except Refusal as refusal:
            self.problem = str(refusal)

    def copied_to(self, path: Path) -> "Journal":
        other = Journal(path)
        other.begin(bytes(self._data))
        if other.problem:
            other.close()
            with suppress(OSError):
                path.unlink()
            raise Refusal(f"{path}: Cannot write it: {other.problem}.")
        return other

    def close(self) -> None:
        if lock := self._lock:
            self._lock = None
            # filelock notices a lock file that is unlinked under it, so none need stay behind.
            with suppress(OSError):
                Path(lock.lock_file).unlink()
            lock.release()

    def _take_lock(self) -> None:
        try:
            target = self.path.resolve()
            lock = FileLock(target.with_name(f".{target.name}.lock"), thread_local=False)
            lock.acquire(timeout=_WAIT_SECONDS)
            self._lock = lock
        except Timeout:
            raise Refusal(
                f"{self.path}: Another tracker has this fight open. Follow it with tracker watch."
            ) from None
        except (OSError, ValueError, RuntimeError):
            pass  # With no lock to be had, a second writer still shows by the file's length.

    def _write(self) -> None:
        if not self._lock:
            self._take_lock()
        if self._exists and not self.path.exists():
            self._exists, self._on_disk = False, 0
        if not self._exists:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)
            self._exists, self._rewrite = True, False
            _sync_folder(self.path.parent)
        if (size := self.path.stat().st_size) > self._longest:
            raise Refusal("Another program has added to the save")
        self._longest = max(self._longest, len(self._data))
        if self._rewrite or size < self._on_disk:
            write_atomically(self.path, bytes(self._data))
        else:
            with self.path.open("r+b") as file:
                file.seek(self._on_disk)
                file.truncate()  # Takes off a line that was torn.
                file.write(self._data[self._on_disk :])
                file.flush()
                os.fsync(file.fileno())
        self._on_disk = self._longest = len(self._data)
        self._rewrite = False


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
