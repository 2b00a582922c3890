"""Follows a save as another process writes it. It takes no lock and never writes."""

from pathlib import Path

from tracker.errors import Refusal
from tracker.saves import records
from tracker.saves.history import History
from tracker.saves.loading import load_save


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
