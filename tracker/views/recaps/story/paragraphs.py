"""Sentences as they are gathered into paragraphs, under headings."""

from dataclasses import dataclass, field
from typing import Literal

from tracker.text import join_words, split_number
from tracker.views.tags import as_ranges


@dataclass
class Paragraph:
    kind: Literal["told", "narration", "note", "verdict"]
    lead: str = ""  # Such as `Round 2`.
    sentences: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass
class Scene:
    heading: str
    paragraphs: list[Paragraph] = field(default_factory=list)


class Page:
    """Takes sentences in order, and makes one of several that differ only in a list."""

    def __init__(self) -> None:
        self.scenes = [Scene("")]
        self._lead, self._is_open = "", False
        self._form: tuple[str, str, str] | None = None
        self._items: list[str] = []

    def begin_scene(self, heading: str) -> None:
        self.scenes.append(Scene(heading))
        self.begin_paragraph()

    def begin_paragraph(self, lead: str = "") -> None:
        self._lead, self._is_open, self._form = lead, False, None

    def set_apart(self, kind: Literal["narration", "note", "verdict"], text: str) -> None:
        self.scenes[-1].paragraphs.append(Paragraph(kind, sentences=[text]))
        self._is_open, self._form = False, None

    def tell(self, sentence: str) -> None:
        paragraphs = self.scenes[-1].paragraphs
        if not self._is_open:
            paragraphs.append(Paragraph("told", self._lead))
            self._lead, self._is_open = "", True
        paragraphs[-1].sentences.append(f"{sentence}.")
        self._form = None

    def tell_of(self, start: str, item: str, of_one: str = "", of_many: str = "") -> None:
        """Tells `start`, the item and an ending, or adds the item to the last such sentence."""
        form = (start, of_one, of_many or of_one)
        if form == self._form:
            self.scenes[-1].paragraphs[-1].sentences.pop()
        else:
            self._items = []
        self._items += [item] if item not in self._items else []
        self.tell(f"{start}{names_text(self._items)}{form[2] if self._items[1:] else of_one}")
        self._form = form

    def tell_under(self, opening: str, item: str) -> None:
        """Tells the opening once, with the items after a colon. An item may be empty."""
        form = (opening, "", ":")
        if form == self._form:
            self.scenes[-1].paragraphs[-1].sentences.pop()
        else:
            self._items = []
        self._items += [item] if item else []
        self.tell(f"{opening}: {join_words(self._items)}" if self._items else opening)
        self._form = form


def kinds_text(names: list[str]) -> str:
    """Returns `Orc ×2 and Wolf 3` for `Orc 1`, `Orc 2` and `Wolf 3`."""
    kinds: dict[str, list[str]] = {}
    for name in names:
        kinds.setdefault(split_number(name)[0], []).append(name)
    return join_words(f"{kind} ×{len(of)}" if of[1:] else of[0] for kind, of in kinds.items())


def names_text(names: list[str]) -> str:
    return join_words(as_ranges(names)) if names else ""
