"""A post for the players. It is copied, and shown too, since a terminal may have no clipboard."""

from contextlib import suppress

from tracker.config.settings import save_setting
from tracker.errors import Refusal
from tracker.tui.drawing import Pane, wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.views.lines import Line, Span
from tracker.views.markup import MARKUPS, PostKind

# A terminal does not say whether it has taken the text.
_HOW_TO_COPY = "Try pasting it. If nothing comes, hold Shift and drag over it to select it."


class PostPage(ScrollingPage):
    opened_by = "post"
    is_boxed = False  # A frame would be selected along with the text.
    hints = (
        ("r", "round or exchange"),
        ("f", "format"),
        ("n", "next part"),
        ("shift+drag", "select"),
        ("esc", "close"),
    )

    def __init__(self, model: FightModel, kind: PostKind) -> None:
        super().__init__(model)
        self._copy(kind, 0)

    def _copy(self, kind: PostKind, index: int) -> None:
        from tracker.views.players.post import post_parts

        self._parts = post_parts(self.model.session.history, kind) or [""]
        self._kind, self._index, self.top = kind, index % len(self._parts), 0
        self.model.host.copy_to_clipboard(self._parts[self._index])
        part = f", part {self._index + 1} of {len(self._parts)}" if len(self._parts) > 1 else ""
        self.title = f"The last {kind.extent} as {kind.markup}{part}"

    def handle_key(self, key: str) -> bool:
        kind, names = self._kind, list(MARKUPS)
        if key == "r":
            self._copy(
                kind._replace(extent="round" if kind.extent == "exchange" else "exchange"), 0
            )
        elif key == "n":
            self._copy(kind, self._index + 1)
        elif key == "f":
            markup = self.model.host.settings.post = names[
                (names.index(kind.markup) + 1) % len(names)
            ]
            self._copy(kind._replace(markup=markup), 0)
            with suppress(Refusal):  # It then holds only until the app ends.
                save_setting("post", markup)
        else:
            return super().handle_key(key)
        return True

    def content(self, width: int, height: int) -> list[Line]:
        advice = wrap([Span(_HOW_TO_COPY, "muted")], width)
        return [*advice, []] + [
            row
            for text in self._parts[self._index].split("\n")
            for row in wrap([Span(text)], width)
        ]

    def pane(self, width: int, height: int) -> Pane:
        pane = super().pane(width, height)
        return pane._replace(lines=[line[1:] for line in pane.lines])
