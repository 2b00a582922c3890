"""Finds the line of any value in a TOML file, however deep in lists and inline tables it stands."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from tracker.files.toml.layout import STRING_OR_COMMENT

_Keys = tuple[str | int, ...]
_TOKEN = re.compile(rf"""{STRING_OR_COMMENT.pattern}|[][{{}},=.\n]|[^][{{}},=.\s#"']+""")


class ValueLines:
    """Finds lines by keys and indexes. A lone value counts as the first of a list."""

    def __init__(self, text: str, field_name: Callable[[str], str]) -> None:
        self._text, self._field_name = text, field_name
        self._lines: dict[_Keys, int] = {}

    def of(self, *path: str | int) -> int | None:
        """Returns the line of the value, or else of the nearest one that would hold it."""
        self._lines = self._lines or {_plain(at): line for at, line in self._values()}
        path = _plain(tuple(self._field_name(p) if isinstance(p, str) else p for p in path))
        starts = (path[:length] for length in range(len(path), 0, -1))
        return next((self._lines[start] for start in starts if start in self._lines), None)

    def _tokens(self) -> Iterator[tuple[str, int]]:
        line = 1
        for token in _TOKEN.findall(self._text):
            if not token.startswith("#"):
                yield token, line
            line += token.count("\n")

    def _values(self) -> Iterator[tuple[_Keys, int]]:
        counts: Counter[_Keys] = Counter()  # Of each list of tables so far.
        opened: list[_Keys] = [
            ()
        ]  # The table, and the lists and inline tables that are open in it.
        key: _Keys = ()
        due: _Keys | None = None  # The value that comes next.
        in_list, brackets, reads_key = [False], 0, True
        for token, line in self._tokens():
            if token == "\n":
                if brackets:
                    table: _Keys = ()
                    for depth, part in enumerate(key, 1):
                        table += (part,)
                        counts[table] += brackets > 1 and depth == len(key)
                        table += (max(0, counts[table] - 1),)
                    opened, key, brackets = [table], (), 0
                    yield table, line
                reads_key = reads_key or len(opened) == 1
            elif reads_key and len(opened) == 1 and token in "[]":
                brackets += token == "["
            elif token in "]}" and len(opened) > 1:
                del opened[-1], in_list[-1]
                due, reads_key = None, False
            elif token == "," and in_list[-1]:
                counts[opened[-1]] += 1
                due = (*opened[-1], counts[opened[-1]])
            elif token == ",":
                reads_key = True
            elif reads_key and token == "=":
                due, key, reads_key = opened[-1] + key, (), False
            elif reads_key:
                key += () if token == "." else (self._field_name(token.strip("\"'")),)
            elif due is not None:
                yield due, line
                if token in "[{":
                    opened.append(due)
                    in_list.append(token == "[")
                due, reads_key = (*due, 0) if token == "[" else None, token == "{"


def _plain(path: _Keys) -> _Keys:
    return tuple(part for part in path if part != 0)
