"""The saved fights, as the home screen lists and manages them."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal, reason
from tracker.files import paths
from tracker.files.fields import MAX_NAME
from tracker.files.names import unused_path
from tracker.files.paths import SAVE_SUFFIX
from tracker.files.writing import folder_lock
from tracker.saves.journal import Journal, new_journal
from tracker.saves.loading import load_save
from tracker.saves.records import Record


class SaveFile(NamedTuple):
    path: Path
    played: datetime


def saved_fights() -> list[SaveFile]:
    """The last played first."""
    found = []
    for path in paths.files_in(paths.saves_folder(), SAVE_SUFFIX):
        with suppress(OSError, ValueError, OverflowError):
            found.append(SaveFile(path, datetime.fromtimestamp(path.stat().st_mtime)))
    return sorted(found, key=lambda save: save.played, reverse=True)


def copy_save(path: Path) -> Path:
    loaded = load_save(path)
    history = loaded.history
    name = f"{history.name[: MAX_NAME - 7]} (copy)"
    journal = new_journal(path.parent, name, loaded.data)
    journal.append(Record(history.record_count + 1, "rename", name, history.dice_rolled))
    journal.close()
    if journal.problem:
        with suppress(OSError):
            journal.path.unlink()
        raise Refusal(f"{journal.path}: Cannot write it: {journal.problem}.")
    return journal.path


def delete_file(path: Path) -> Path:
    """Moves it into the folder `deleted` beside it, so that even this can be taken back."""
    journal = Journal(path)  # Refuses a fight that is being played.
    try:
        with folder_lock(path.parent):
            target = unused_path(path.parent / "deleted", path.stem, path.suffix)
            target.parent.mkdir(exist_ok=True)
            return path.rename(target)
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    finally:
        journal.close()
