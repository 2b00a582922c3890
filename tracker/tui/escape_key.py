"""Keeps Escape from being lost when another key follows it at once.

Textual reads Escape and the next key as one Alt sequence, or drops the Escape. Then `d5`, Escape,
Enter typed quickly would do the damage that was cancelled. The tracker has no Alt keys, so an
Escape that starts no terminal sequence is rewritten into a form that cannot be mistaken.
"""

import re
import sys
import time
from collections.abc import Iterable

from textual._xterm_parser import XTermParser  # There is no public way to the raw input.
from textual.message import Message

_ESCAPE = "\x1b"
_UNMISTAKABLE = "\x1b[27u"
_ON_ITS_OWN = re.compile(r"\x1b(?=[^\[O])")
_WAIT_SECONDS = 0.05


class EscapeAwareParser(XTermParser):
    _held_since: float | None = None

    def feed(self, data: str) -> Iterable[Message]:
        if not data:
            return super().feed(data)
        if self._held_since:
            data = _ESCAPE + data
        data = _ON_ITS_OWN.sub(_UNMISTAKABLE, data)
        self._held_since = time.monotonic() if data.endswith(_ESCAPE) else None
        data = data.removesuffix(_ESCAPE)
        return super().feed(data) if data else ()

    def tick(self) -> Iterable[Message]:
        if self._held_since and time.monotonic() - self._held_since > _WAIT_SECONDS:
            self._held_since = None
            yield from super().feed(_UNMISTAKABLE)
        yield from super().tick()


def install() -> None:
    """Call it once the app has chosen its driver."""
    for name in ("textual.drivers.linux_driver", "textual.drivers.win32"):
        if name in sys.modules:
            setattr(sys.modules[name], "XTermParser", EscapeAwareParser)  # noqa: B010
