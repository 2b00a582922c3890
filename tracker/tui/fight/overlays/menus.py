"""Lists to pick from: the palette, and the recap's format."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tracker.text import fold
from tracker.tui.drawing import restyled, spread, window
from tracker.tui.fight.actions import ACTIONS
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.editor import LineEditor
from tracker.tui.fight.modes import CommandLineMode
from tracker.tui.fight.overlays.base import Overlay
from tracker.views.lines import Line, Span, pad


class MenuItem(NamedTuple):
    name: str
    help: str
    key: str
    run: Callable[[], object]


class Menu(Overlay):
    hints = (("type", "to search"), ("↑ ↓", "choose"), ("enter", "do it"), ("esc", "close"))

    def __init__(self, controller: FightController) -> None:
        super().__init__(controller)
        self._search, self._chosen = LineEditor(), 0

    def items(self) -> list[MenuItem]:
        raise NotImplementedError

    def _matches(self) -> list[MenuItem]:
        wanted = fold(self._search.text)
        found = [
            item
            for item in self.items()
            if all(word in fold(f"{item.name} {item.help}") for word in wanted.split())
        ]
        return sorted(found, key=lambda item: not item.name.startswith(wanted))

    def handle_key(self, key: str) -> bool:
        if key in ("up", "down"):
            self._chosen = (self._chosen + (1 if key == "down" else -1)) % max(
                1, len(self._matches())
            )
        elif key == "escape":
            self.controller.dismiss()
        elif key == "enter":
            if matches := self._matches():
                self.controller.dismiss()
                matches[self._chosen].run()
        else:
            self._search.handle_key(key)
            self._chosen = 0
        return True

    def paste(self, text: str) -> bool:
        self._search.insert(text)
        self._chosen = 0
        return True

    def content(self, width: int, height: int) -> list[Line]:
        matches = self._matches()
        lines = [[Span("› ", "accent bold"), *self._search.line(width - 2)]]
        for place in window(len(matches), height - 1, self._chosen):
            item, is_chosen = matches[place], place == self._chosen
            name = Span(pad(f"{'»' if is_chosen else ' '} {item.name} ", 14), "dice")
            line = spread([name, Span(item.help)], [Span(f" {item.key}", "accent")], width)
            lines.append(restyled(line, "bold lit") if is_chosen else line)
        return lines if matches else [*lines, [Span("Nothing matches.", "muted")]]


class Palette(Menu):
    title = "Actions and commands"

    def items(self) -> list[MenuItem]:
        controller, words = self.controller, self.controller.session.words
        items = [
            MenuItem(
                action.id,
                action.help,
                controller.keymap.labels(action.id),
                partial(action.run, controller),
            )
            for action in ACTIONS
            if not action.word or action.word in words
        ]
        named = {item.name for item in items}
        return items + [
            MenuItem(name, word.summary, f":{word.usage}", partial(self._begin, name))
            for name, word in words.items()
            if name not in named
        ]

    def _begin(self, name: str) -> None:
        if self.controller.session.words[name].arguments:
            self.controller.mode = CommandLineMode(self.controller, text=f"{name} ")
        else:
            self.controller.run(name)


class Export(Menu):
    title = "Write a recap"

    def height(self, room: int) -> int:
        return min(room, 9)

    def items(self) -> list[MenuItem]:
        uses = {
            "html": "A page with charts",
            "markdown": "For campaign notes",
            "csv": "A row for each roll",
        }
        audiences = {
            "": "with your notes and secrets",
            " players": "with only what the players saw",
        }
        return [
            MenuItem(
                name,
                f"{use}, {holds}",
                "",
                partial(self.controller.run, f"export {name}{audience}"),
            )
            for audience, holds in audiences.items()
            for name, use in uses.items()
        ]
