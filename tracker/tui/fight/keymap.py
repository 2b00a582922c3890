"""Which key does what, after the GM's settings."""

import re
from collections.abc import Mapping, Sequence

from textual.keys import Keys

from tracker.errors import unknown_word
from tracker.text import keyword, quoted

_LABELS = {" ": "space", "left": "←", "right": "→", "up": "↑", "down": "↓"}
_ALIASES = {"space": " ", "esc": "escape", "return": "enter"}
_NAMED_KEYS = {key.value for key in Keys if "<" not in key.value}
# Escape cancels, Ctrl+C quits and digits are dice, whatever the settings say.
_RESERVED = {"escape", "ctrl+c", *"0123456789"}


# Some terminals report these on their own. Windows reports each as ctrl+@.
_MODIFIER = re.compile(
    r"(?:^|\+)(?:(?:left|right)_(?:shift|control|alt|super|hyper|meta)|iso_level._shift|\w+_lock|@)$"
)
# The actions whose keys also work inside modes and pages, and what they are called there.
_NAVIGATION = {
    "left": "left",
    "right": "right",
    "up": "up",
    "down": "down",
    "step": "enter",
    "log-back": "pageup",
    "log-on": "pagedown",
    "log-start": "home",
    "log-end": "end",
}


def is_modifier(key: str) -> bool:
    return len(key) > 1 and _MODIFIER.search(key) is not None


def key_label(key: str) -> str:
    return _LABELS.get(key, key)


class Keymap:
    def __init__(
        self, defaults: Mapping[str, Sequence[str]], chosen: Mapping[str, Sequence[str]]
    ) -> None:
        """Both give keys by the id of their action."""
        self.warnings: list[str] = []
        self._defaults = defaults
        self._action_by_key: dict[str, str] = {}
        rebound = set()
        for written, keys in chosen.items():
            action = keyword(written).replace("_", "-")
            if action not in defaults:
                self._warn(unknown_word("action", written, defaults))
                continue
            accepted = [key for key in keys if self._bind(key, action)]
            if accepted or not keys:
                rebound.add(action)
        for action, keys in defaults.items():
            for key in () if action in rebound else keys:
                if (holder := self._action_by_key.setdefault(key, action)) != action:
                    self._warn(f'"{key_label(key)}" is now {holder}, and no longer {action}.')
        self.keys: dict[str, list[str]] = {action: [] for action in defaults}
        for key, action in self._action_by_key.items():
            self.keys[action].append(key)

    def action_for(self, key: str) -> str | None:
        return self._action_by_key.get(key)

    def navigation_key(self, key: str) -> str:
        """If the GM has made `y` the key for left, modes take it as ←. Others are unchanged."""
        action = self.action_for(key) or ""
        is_rebound = action in _NAVIGATION and key not in self._defaults[action]
        return _NAVIGATION[action] if is_rebound else key

    def label(self, action: str) -> str:
        return key_label(self.keys[action][0]) if self.keys[action] else ""

    def last_label(self, action: str) -> str:
        return key_label(self.keys[action][-1]) if self.keys[action] else ""

    def shortest_label(self, action: str) -> str:
        return min(map(key_label, self.keys[action]), key=len, default="")

    def labels(self, action: str) -> str:
        return " ".join(map(key_label, self.keys[action]))

    def _bind(self, written: str, action: str) -> bool:
        key = written if len(written) == 1 else written.strip().lower()
        key = _ALIASES.get(key, key)
        if key in _RESERVED:
            self._warn(f"{quoted(written)} cannot be given to {action}: it is reserved.")
        elif key not in _NAMED_KEYS and not (len(key) == 1 and key.isprintable()):
            self._warn(unknown_word("key", written, _NAMED_KEYS))
        elif (holder := self._action_by_key.setdefault(key, action)) != action:
            self._warn(f"{quoted(written)} is given to both {holder} and {action}.")
        else:
            return True
        return False

    def _warn(self, problem: object) -> None:
        self.warnings.append(f"settings.toml, [keys]: {problem}")
