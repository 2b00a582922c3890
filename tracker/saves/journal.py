"""The one writer of a save. It appends and syncs, and retries what could not be written."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tracker.errors import Refusal, reason
from tracker.files.names import unused_path
from tracker.files.paths import ENCOUNTER_SUFFIXES, SAVE_SUFFIX
from tracker.files.reading import MEGABYTE
from tracker.files.syncing import sync_file, sync_folder
from tracker.files.writing import folder_lock, write_atomically
from tracker.saves import records
from tracker.saves.loading import LoadedSave
from tracker.saves.records import Record, encode_line

# A worker that was just being started when its app was killed holds the lock for a moment.
_LOCK_WAIT_SECONDS = 0.5
_ROOM_FOR_UNDO = 64 * 1024  # Steps stop so far short of the limit.
_TAIL = 64  # Bytes. They hold the last line's checksum.


class Journal:
    """Holds the save's lock from its making until `close`. The lock dies with the process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: str | None = None  # Why the file is behind the fight.
        self._data = bytearray()  # All that the file should hold.
        self._written = 0
        self._is_new = True  # The file is still to be made.
        self._state: tuple[int, ...] = ()  # Of the file, when we last wrote it.
        self._as_opened: tuple[int, int] | None = None  # Its size and checksum, until we write.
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
        self._data, self._is_new = bytearray(loaded.data), False
        self._as_opened = (loaded.file_size, loaded.file_checksum)

    def append(self, record: Record) -> None:
        """Refuses a record after which the save could not be opened again."""
        line = encode_line(record)
        room = records.MAX_SAVE_MEGABYTES * MEGABYTE - len(self._data)
        if len(line) > room - (_ROOM_FOR_UNDO if record.events else 0):
            raise Refusal(
                f"That would take the save past its limit of {records.MAX_SAVE_MEGABYTES} MB. "
                "Take a smaller step, or go on in a new fight with: party NAME"
            )
        self._data += line
        self.flush()

    def flush(self) -> None:
        try:
            self._write()
            self.problem = None
        except OSError as error:
            self.problem = reason(error)
        except Refusal as refusal:
            self.problem = str(refusal)

    def check(self) -> None:
        """Before closing: the file may have been replaced or removed since the last step."""
        with suppress(OSError):
            if not self.problem and self._as_opened == _size_and_checksum(self.path.read_bytes()):
                return
        self.flush()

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
            lock.acquire(timeout=_LOCK_WAIT_SECONDS)
            self._lock = lock
        except Timeout:
            raise Refusal(
                f"{self.path}: Another tracker has this fight open. Follow it with tracker watch."
            ) from None
        except (OSError, ValueError, RuntimeError):
            pass  # With no lock to be had, a second writer still shows by what it writes.

    def _write(self) -> None:
        if not self._lock:
            self._take_lock()
        if self._is_new or not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)
            self._is_new, self._state = False, ()
            sync_folder(self.path.parent)
        start = self._written if self._is_as_we_left_it() else self._bytes_to_keep()
        self._state = ()  # Until the write has gone through.
        if start is None:
            write_atomically(self.path, bytes(self._data))
        else:
            with self.path.open("r+b") as file:
                file.seek(start)
                file.write(self._data[start:])
                file.flush()
                sync_file(file.fileno())
        self._written, self._state, self._as_opened = len(self._data), _state_of(self.path), None

    def _is_as_we_left_it(self) -> bool:
        if self._state != _state_of(self.path):
            return False
        # Times can be too coarse to show a change.
        start = max(0, self._written - _TAIL)
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read() == self._data[start : self._written]

    def _bytes_to_keep(self) -> int | None:
        """None if the file must be rewritten. Refuses one that holds what our history lacks."""
        found = self.path.read_bytes()
        if self._data.startswith(found):
            return len(found)
        if _size_and_checksum(found) == self._as_opened:
            return None  # It is in an older format, say, or its last line is torn.
        raise Refusal("Another program has added to the save or replaced it")


def new_journal(folder: Path, name: str, data: bytes) -> Journal:
    """Starts a save under a free name that is made from `name`."""
    with folder_lock(folder):
        journal = Journal(unused_path(folder, name, SAVE_SUFFIX))
        journal.begin(data)
    return journal


def _state_of(path: Path) -> tuple[int, ...]:
    details = path.stat()
    return details.st_ino, details.st_size, details.st_mtime_ns, details.st_ctime_ns


def _size_and_checksum(data: bytes) -> tuple[int, int]:
    return len(data), zlib.crc32(data)
