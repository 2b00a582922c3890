"""Which key does what, after the GM's settings."""

from textual.keys import Keys

from tracker.errors import quoted, unknown_word
from tracker.text import keyword
from tracker.tui.fight.actions import ACTIONS, Action

_SHOWN = {" ": "space", "left": "←", "right": "→", "up": "↑", "down": "↓"}
_NAMED = {key.value for key in Keys if "<" not in key.value}
# Escape cancels, Ctrl+C quits and digits are dice, whatever the settings say.
_RESERVED = {"escape", "ctrl+c", *"0123456789"}


def key_label(key: str) -> str:
    return _SHOWN.get(key, key)


class Keymap:
    def __init__(self, chosen: dict[str, list[str]]) -> None:
        self.warnings: list[str] = []
        self.actions: dict[str, Action] = {}
        by_id = {action.id: action for action in ACTIONS}
        settled = set()
        for written, keys in chosen.items():
            if not (action := by_id.get(keyword(written).replace("_", "-"))):
                self._warn(unknown_word("action", written, by_id))
            elif [key for key in keys if self._bind(key, action)] or not keys:
                settled.add(action.id)
        for action in ACTIONS:
            for key in action.keys if action.id not in settled else ():
                if (holder := self.actions.setdefault(key, action)) is not action:
                    self._warn(f'"{key_label(key)}" is now {holder.id}, and no longer {action.id}.')
        self.keys: dict[str, list[str]] = {action.id: [] for action in ACTIONS}
        for key, action in self.actions.items():
            self.keys[action.id].append(key)

    def label(self, action_id: str) -> str:
        return key_label(self.keys[action_id][0]) if self.keys[action_id] else ""

    def shortest_label(self, action_id: str) -> str:
        return min(map(key_label, self.keys[action_id]), key=len, default="")

    def labels(self, action_id: str) -> str:
        return " ".join(map(key_label, self.keys[action_id]))

    def _bind(self, written: str, action: Action) -> bool:
        key = written if len(written) == 1 else written.strip().lower()
        key = {"space": " ", "esc": "escape", "return": "enter"}.get(key, key)
        if key in _RESERVED:
            self._warn(f"{quoted(written)} cannot be given to {action.id}: it is reserved.")
        elif key not in _NAMED and not (len(key) == 1 and key.isprintable()):
            self._warn(unknown_word("key", written, _NAMED))
        elif (holder := self.actions.setdefault(key, action)) is not action:
            self._warn(f"{quoted(written)} is given to both {holder.id} and {action.id}.")
        else:
            return True
        return False

    def _warn(self, problem: object) -> None:
        self.warnings.append(f"settings.toml, [keys]: {problem}")
