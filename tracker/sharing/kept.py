"""What the table keeps from one evening to the next: its address and its seats."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from tracker.errors import Refusal, reason
from tracker.files import paths
from tracker.files.writing import folder_lock, write_atomically
from tracker.sharing.address import LOOPBACK, TOKEN_LENGTH, TOKEN_LETTERS, new_token
from tracker.sharing.requests import Receipt

_Token = Annotated[str, Field(pattern=f"^[{TOKEN_LETTERS}]{{{TOKEN_LENGTH}}}$")]


class KeptTable(BaseModel):
    token: _Token = Field(default_factory=new_token)
    salt: str = Field(default_factory=secrets.token_hex)  # For the names of questions.
    host: str = LOOPBACK
    port: Annotated[int, Field(ge=0, le=65_535)] = 0
    shown_host: str = ""  # Which of the machine's addresses the GM has picked.
    seats: dict[str, str] = {}  # The PC's name, by the phone's secret.
    answers: dict[str, Receipt] = {}  # Each phone's last that was taken.


def _path() -> Path:
    return paths.data_folder() / "table.json"


def _read() -> KeptTable | None:
    with suppress(OSError, ValidationError):
        return KeptTable.model_validate_json(_path().read_bytes())
    return None


def _write(table: KeptTable) -> None:
    _path().parent.mkdir(parents=True, exist_ok=True)
    _path().touch(0o600)  # It holds the phones' secrets.
    write_atomically(_path(), table.model_dump_json().encode())


def kept_table() -> KeptTable:
    """Returns what is kept, or a new table if there is none or its file cannot be read."""
    return _read() or KeptTable()


def keep(table: KeptTable, **changes: object) -> KeptTable:
    """Writes the changes, unless another tracker has made a new address meanwhile.

    Sharing goes on if the file cannot be written. The address then lasts only until the app ends.
    """
    with suppress(OSError, Refusal), folder_lock(_path().parent):
        if (on_disk := _read() or table).token == table.token:
            _write(on_disk.model_copy(update=changes))
    return table.model_copy(update=changes)


def renew_address() -> KeptTable:
    """Makes a new token, which puts out every page and every phone."""
    with folder_lock(_path().parent):
        old = kept_table()
        new = KeptTable(host=old.host, port=old.port, shown_host=old.shown_host)
        try:
            _write(new)
        except OSError as error:
            raise Refusal(f"{_path()}: Cannot write it: {reason(error)}.") from None
    return new
