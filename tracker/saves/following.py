"""Follows a save as another process writes it. It takes no lock and never writes."""

import os
import time
from contextlib import suppress
from itertools import chain
from math import inf
from pathlib import Path

from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves import records
from tracker.saves.history import History
from tracker.saves.loading import load_save

_SECONDS_BETWEEN_LOOKS = 0.2  # For a newer save.


def note_playing(path: Path) -> None:
    """Tells followers of a save that is played on with no new line yet, or in another folder."""
    with suppress(OSError):
        _signpost().parent.mkdir(parents=True, exist_ok=True)
        _signpost().write_bytes(
            b"\0".join(map(os.fsencode, (paths.saves_folder(), path.absolute())))
        )


def _signpost() -> Path:
    return paths.data_folder() / ".playing"


class Follower:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file_state = self._stat()
        self.history = self._reload()

    def catch_up(self) -> bool:
        """True if the fight has changed. While the file cannot be read, it stays as it was."""
        file_state = self._stat()
        if file_state == self._file_state:
            return False
        self._file_state = file_state
        try:
            if not self._read_new_lines():
                self.history = self._reload()
        except Refusal:
            return False
        return True

    def _stat(self) -> tuple[int, int, int] | None:
        try:
            details = self.path.stat()
        except OSError:
            return None
        return details.st_ino, details.st_size, details.st_mtime_ns

    def _reload(self) -> History:
        loaded = load_save(self.path)
        self._last_line = loaded.data[loaded.data.rfind(b"\n", 0, -1) + 1 :]
        self._offset = len(loaded.data)
        return loaded.history

    def _read_new_lines(self) -> bool:
        """False if the file is no longer the known one with more lines."""
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset - len(self._last_line))
                if file.read(len(self._last_line)) != self._last_line:
                    return False
                *lines, _unfinished = file.read().split(b"\n")
            if not all(map(records.has_valid_checksum, lines)):
                return False
            fresh = records.parse_records(lines, self.history.ruleset)
            for line, record in zip(lines, fresh, strict=True):
                self.history.add_record(record)
                self._last_line = line + b"\n"
                self._offset += len(self._last_line)
        except (OSError, ValueError):
            return False
        return True


class EveningFollower:
    """Follows the fight that is being played, and goes on to the next."""

    def __init__(self, path: Path | None) -> None:
        """A save that is given is kept to until its fight is decided."""
        self._folders = {paths.saves_folder(), *([path.parent] if path else [])}
        self._follower = Follower(path) if path else None
        self._is_given = path is not None
        self._noted = self._read_signpost() if path else {}
        self._changed = self._change_times() if path else {}  # Of each save, when last looked at.
        self._looked_at = -inf
        self.catch_up()

    @property
    def history(self) -> History | None:
        return self._follower.history if self._follower else None

    def catch_up(self) -> bool:
        has_changed = bool(self._follower and self._follower.catch_up())
        if time.monotonic() - self._looked_at < _SECONDS_BETWEEN_LOOKS:
            return has_changed
        self._looked_at = time.monotonic()
        return self._go_on() or has_changed

    def _go_on(self) -> bool:
        history = self.history
        kept = history.header if self._is_given and history and not history.fight.decided else None
        before, self._changed = self._changed, self._change_times()
        played = {path: when for path, when in self._changed.items() if before.get(path) != when}
        noted_before, self._noted = self._noted, self._read_signpost()
        noted = self._noted if self._noted != noted_before else {}
        played = noted if kept else played | {at: max(noted[at], played.get(at, 0)) for at in noted}
        for path in sorted(played, key=played.__getitem__, reverse=True):
            if self._follower and path == self._follower.path.absolute():
                return False
            with suppress(Refusal):
                follower = Follower(path)
                if not kept or follower.history.header == kept:  # The same fight, saved elsewhere.
                    self._follower = follower
                    return True
        return False

    def _change_times(self) -> dict[Path, int]:
        times = {}
        in_folders = [paths.files_in(folder, paths.SAVE_SUFFIX) for folder in self._folders]
        for path in chain(self._read_signpost(), *in_folders):
            with suppress(OSError):
                times[path.absolute()] = path.stat().st_mtime_ns
        return times

    def _read_signpost(self) -> dict[Path, int]:
        """Returns the save that `note_playing` last named, if any, with the time of that."""
        with suppress(OSError, ValueError):
            folder, path = map(Path, map(os.fsdecode, _signpost().read_bytes().split(b"\0")))
            if folder in self._folders:
                return {path: _signpost().stat().st_mtime_ns}
        return {}
