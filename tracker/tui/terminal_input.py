"""Turns what the terminal sends into keys, where Textual's own parser would get it wrong.

That parser drops an Escape that another key follows at once, types out a sequence that it does not
know, and waits for ever in a paste that is never closed. In a fight, each stray letter is a hotkey.
So the input is cut into whole sequences here, and only those are given to it, one at a time.
"""

import codecs
import re
import sys
import time
from collections.abc import Iterator
from functools import partial

from textual._xterm_parser import XTermParser  # There is no public way to the raw input.
from textual.events import Key, Paste
from textual.keys import _character_to_key
from textual.message import Message

_ESC = "\x1b"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_CTRL_C = ("\x03", "\x1b[99;5u")

_SEQUENCE_WAIT_SECONDS = 0.05
_PASTE_WAIT_SECONDS = 2.0

# An old-style mouse report has three raw bytes, two of which may have been decoded as one letter.
_OLD_MOUSE = re.compile(r"\x1b\[M.(?:[\x80-\u07ff]|..)", re.DOTALL)
_SEQUENCE = re.compile(r"\x1b\[\[[A-E]|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\[[0-9]+\$|\x1bO[0-9]?[@-~]")
_UNFINISHED = re.compile(r"\x1b(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O[0-9]?)?", re.DOTALL)
_KITTY_TEXT = re.compile(r"\x1b\[[0-9:]*;[0-9:]*;([0-9]{1,7}(?::[0-9]{1,7})+)u")
_ALT_KEYS_ONLY = re.compile(r"(?:\x1b[^\x1b\r\[])+")

# Alt has no other use here. These names are the ones that Textual's inputs know too.
_WORD_KEYS = {
    "f": "ctrl+right",
    "b": "ctrl+left",
    "right": "ctrl+right",
    "left": "ctrl+left",
    "backspace": "ctrl+w",
    "\x7f": "ctrl+w",
    "\x08": "ctrl+w",
}
_ALT_ARROWS = {
    f"{start}{letter}": _WORD_KEYS[arrow]
    for start in ("\x1b[1;3", "\x1b[1;9", "\x1b\x1b[")
    for letter, arrow in (("C", "right"), ("D", "left"))
}
_KEYPAD = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "decimal": ".",
    "separator": ",",
    "equal": "=",
}


class InputParser:
    """Stands in for Textual's parser, and has its two methods."""

    def __init__(self, debug: bool = False) -> None:
        self._textual = XTermParser()
        self._unread = ""  # An unfinished sequence, or all of an open paste.
        self._last_input = 0.0

    def feed(self, data: str) -> Iterator[Message]:
        if self._unread == _ESC and not data.startswith(("[", "O")):
            yield from self._give_up_waiting()  # It came on its own, so it was the Escape key.
        self._last_input = time.monotonic()
        text, self._unread = self._unread + data, ""
        if text in _ALT_ARROWS:
            yield Key(_ALT_ARROWS[text], None)
            return
        index = 0
        while index < len(text):
            length, messages = self._read_one(text, index)
            if not length:
                self._unread = text[index:]
                return
            index += length
            yield from messages

    def tick(self) -> Iterator[Message]:
        is_pasting = self._unread.startswith(_PASTE_START)
        wait = _PASTE_WAIT_SECONDS if is_pasting else _SEQUENCE_WAIT_SECONDS
        if self._unread and time.monotonic() - self._last_input > wait:
            yield from self._give_up_waiting()

    def _give_up_waiting(self) -> Iterator[Message]:
        unread, self._unread = self._unread, ""
        if unread == _ESC:
            yield _escape()
        elif unread.startswith(_PASTE_START):
            yield Paste(unread.removeprefix(_PASTE_START))

    def _read_one(self, text: str, index: int) -> tuple[int, list[Message]]:
        """How long the input that starts here is, and what it means. 0 if more is to come."""
        if text[index] != _ESC:
            is_bad_byte = "\udc80" <= text[index] <= "\udcff"
            return 1, [] if is_bad_byte else self._ask_textual(text[index])
        if text.startswith(_PASTE_START, index):
            return _read_paste(text[index:])
        if match := _OLD_MOUSE.match(text, index):
            return len(match[0]), []
        if _UNFINISHED.fullmatch(text, index):
            return 0, []
        if match := _SEQUENCE.match(text, index):
            return len(match[0]), self._read_sequence(match[0])
        # Alt and a key arrive as Escape and that key. Only a burst has more keys after them.
        key = text[index + 1]
        if key in _WORD_KEYS:
            return 2, [Key(_WORD_KEYS[key], None)]
        return (2, []) if _ALT_KEYS_ONLY.fullmatch(text, index) else (1, [_escape()])

    def _read_sequence(self, sequence: str) -> list[Message]:
        if sequence in _ALT_ARROWS:
            return [Key(_ALT_ARROWS[sequence], None)]
        if match := _KITTY_TEXT.fullmatch(sequence):  # From an input method, and of any length.
            codes = [int(code) for code in match[1].split(":")]
            return [_character_key(chr(code)) for code in codes if code <= sys.maxunicode]
        if len(sequence) > 32:  # Textual would give up on it, and type it out.
            return []
        messages = self._ask_textual(sequence)
        # Without kitty's protocol, Textual reads some Alt keys as Escape and another key.
        return [] if len(messages) > 1 else messages

    def _ask_textual(self, text: str) -> list[Message]:
        try:
            messages = list(self._textual.feed(text))
        except (ValueError, OverflowError):  # A key's code that is no character.
            messages = []
        if not messages:
            self._restart_textual()
        return [kept for message in messages if (kept := _translated(message))]

    def _restart_textual(self) -> None:
        """It may be waiting for the rest of what it did not understand."""
        old, new = self._textual, XTermParser()
        new.mouse_pixels = old.mouse_pixels
        new.terminal_size, new.terminal_pixel_size = old.terminal_size, old.terminal_pixel_size
        self._textual = new


def _read_paste(text: str) -> tuple[int, list[Message]]:
    pasted, end, _ = text.removeprefix(_PASTE_START).partition(_PASTE_END)
    if end:
        return len(_PASTE_START + pasted + end), [Paste(pasted)]
    return (len(text), [Key("ctrl+c", None)]) if text.endswith(_CTRL_C) else (0, [])


def _translated(message: Message) -> Message | None:
    if not isinstance(message, Key):
        return message
    *modifiers, name = message.key.split("+")
    if "alt" in modifiers or "meta" in modifiers:
        return Key(_WORD_KEYS[name], None) if name in _WORD_KEYS else None
    return _character_key(_KEYPAD[name]) if name in _KEYPAD else message


def _character_key(character: str) -> Key:
    return Key(_character_to_key(character), character)


def _escape() -> Key:
    return Key("escape", _ESC)


def install() -> None:
    """Call it once the app has chosen its driver."""
    for name in ("textual.drivers.linux_driver", "textual.drivers.win32"):
        if driver := sys.modules.get(name):
            vars(driver)["XTermParser"] = InputParser
            vars(driver)["getincrementaldecoder"] = _forgiving_decoder


def _forgiving_decoder(encoding: str) -> object:
    """The driver's own ends the app at the first byte that is not UTF-8."""
    return partial(codecs.getincrementaldecoder(encoding), errors="surrogateescape")
