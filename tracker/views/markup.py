"""Lines as text for a chat or a forum. Nothing that a user wrote can be markup or a mention."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from tracker.views.lines import Line

_DISCORD = re.compile(r"[\\*_~`|>#\[\]<]|:(?=\S)|^[-+]|(?<=\d)\.(?= )")
_NO_MENTIONS = str.maketrans({"@": "＠"})
_NO_TAGS = str.maketrans({"@": "＠", "[": "［", "]": "］"})


class Markup(NamedTuple):
    escape: Callable[[str], str]
    bold: str = "{}"
    italic: str = "{}"
    max_characters: int | None = None  # Of one post.

    def line(self, line: Line) -> str:
        parts = []
        for text, role in line:
            words = text.strip()
            form = self.bold if "bold" in role else self.italic if "italic" in role else "{}"
            styled = form.format(self.escape(words)) if words else ""
            parts.append(text.replace(words, styled, 1))
        return "".join(parts).strip()


MARKUPS = {
    "markdown": Markup(
        lambda text: _DISCORD.sub(r"\\\g<0>", text.translate(_NO_MENTIONS)), "**{}**", "*{}*", 2_000
    ),
    "bbcode": Markup(lambda text: text.translate(_NO_TAGS), "[b]{}[/b]", "[i]{}[/i]"),
    "plain": Markup(lambda text: text.translate(_NO_MENTIONS)),
}


class PostKind(NamedTuple):
    extent: Literal["exchange", "round"] = "exchange"
    markup: str = "markdown"
