"""The one kind of error that is meant for the GM's eyes."""

from collections.abc import Iterable


class Refusal(Exception):
    """Input that cannot be taken. The message names the cause, and nothing has changed."""


class IncompleteCommand(Refusal):
    """A command that lacks a part."""

    def __init__(self, usage: str) -> None:
        super().__init__(f"Write it as: {usage}")


def nearest(word: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold()[:100], spellings, n=1, cutoff=0.6)
    return spellings[matches[0]] if matches else None


def unknown_word(kind: str, word: str, known: Iterable[str]) -> Refusal:
    """A refusal of a misspelt word that offers the nearest right one, or else a short list."""
    names = list(known)
    if match := nearest(word, names):
        advice = f' Did you mean "{match}"?'
    else:
        advice = f" Use {join_words(names, 'or')}." if 0 < len(names) <= 8 else ""
    return Refusal(f"Unknown {kind} {quoted(word)}.{advice}")


def quoted(value: object) -> str:
    text = str(value)
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def join_words(words: Iterable[str], joiner: str = "and") -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def reason(error: OSError) -> str:
    return error.strerror or str(error)
