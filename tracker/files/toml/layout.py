"""Where things stand in a TOML file, which its parser does not tell."""

import re
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from tracker.text import keyword

STRING_OR_COMMENT = re.compile(
    r"""#.*|"{3}(?:\\.|\\\n|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
)
_HEADER = re.compile(r"\s*\[\[?([^\[\]=,]*)\]")
_KEY = re.compile(r"""\s*["']?([^="'.#]{1,80})["']?\s*[=.]""")
_MAX_LINE = 200


class Block(NamedTuple):
    """A table with its own tables and the comments just above it. The first block is the top."""

    table: str  # As a keyword. It is empty for the top.
    text: str
    key_lines: dict[str, int]  # The header's line is under the empty key.


def code_lines(text: str) -> list[str]:
    """Returns the lines, of which those inside a long string are empty."""
    return STRING_OR_COMMENT.sub(_blank_later_lines, text).split("\n")


def split_into_blocks(text: str) -> list[Block]:
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
    code = code_lines(text)
    starts: list[tuple[str, int, dict[str, int]]] = [("", 0, {})]
    in_subtable = False
    for index, line in enumerate(code):
        table, _, key_lines = starts[-1]
        if header := _HEADER.match(line[:_MAX_LINE]):
            name, *below = [keyword(part.strip(" \"'")) for part in header[1].split(".")]
            in_subtable = bool(below)
            if below and name == table:
                key_lines.setdefault(below[0], index + 1)
                continue
            start = index
            while start and code[start - 1].lstrip().startswith("#"):
                start -= 1
            starts.append((header[1].strip() if below else name, start, {"": index + 1}))
        elif not in_subtable and (key := _KEY.match(line[:_MAX_LINE])):
            key_lines.setdefault(keyword(key[1]), index + 1)
    ends = [start for _, start, _ in starts[1:]] + [len(lines)]
    return [
        Block(table, "".join(lines[start:end]), key_lines)
        for (table, start, key_lines), end in zip(starts, ends, strict=True)
    ]


def comments_below(block: Block) -> str:
    """Those at its end that an empty line sets apart from the table."""
    lines = block.text.split("\n")
    ending = list(takewhile(lambda line: line.strip()[:1] in ("", "#"), reversed(lines)))
    return "\n".join(dropwhile(str.strip, reversed(ending)))


def _blank_later_lines(match: re.Match[str]) -> str:
    """So that nothing inside a long string is taken for a key or a header."""
    first, *later = match[0].split("\n")
    return first + "\n" * len(later)


class TomlLines:
    """Finds the line of a key, for an error message."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _blocks(self) -> dict[str, list[Block]]:
        by_table: dict[str, list[Block]] = {}
        for block in split_into_blocks(self._text):
            by_table.setdefault(block.table, []).append(block)
        return by_table

    def of(self, key: str, table: str = "", index: int = 0) -> int | None:
        """Of a key that is not written, the line of its table."""
        key, table = keyword(key), keyword(table)
        blocks = self._blocks.get(table, [])
        if index >= len(blocks):
            return self.of(table)  # The table is written inline.
        if not table and key in self._blocks and key not in blocks[0].key_lines:
            return self._blocks[key][0].key_lines.get("")
        return blocks[index].key_lines.get(key) or blocks[index].key_lines.get("")
