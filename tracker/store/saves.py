"""The saved fights, as the home screen lists and manages them."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal, reason
from tracker.rules.shared.fields import MAX_NAME
from tracker.store import places
from tracker.store.files import SAVE
from tracker.store.journal import Journal
from tracker.store.loading import load
from tracker.store.records import Record
from tracker.store.writing import unused_path


class Save(NamedTuple):
    path: Path
    played: datetime


def saved_fights() -> list[Save]:
    """The last played first."""
    found = []
    for path in places.files_in(places.saves_folder(), SAVE):
        with suppress(OSError, ValueError, OverflowError):
            found.append(Save(path, datetime.fromtimestamp(path.stat().st_mtime)))
    return sorted(found, key=lambda save: save.played, reverse=True)


def copy_save(path: Path) -> Path:
    loaded = load(path)
    history = loaded.history
    name = f"{history.name[: MAX_NAME - 7]} (copy)"
    journal = Journal(unused_path(path.parent, name, SAVE))
    journal.begin(loaded.data)
    journal.append(Record(history.records + 1, "rename", name, history.rolled))
    journal.close()
    if journal.problem:
        raise Refusal(f"{journal.path}: Cannot write it: {journal.problem}.")
    return journal.path


def delete_file(path: Path) -> Path:
    """Moves it into the folder `deleted` beside it, so that even this can be taken back."""
    journal = Journal(path)  # Refuses a fight that is being played.
    try:
        target = unused_path(path.parent / "deleted", path.stem, path.suffix)
        target.parent.mkdir(exist_ok=True)
        return path.rename(target)
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    finally:
        journal.close()
