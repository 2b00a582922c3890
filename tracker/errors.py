"""The one kind of error that is meant for the GM's eyes."""

from collections.abc import Iterable

from tracker.text import join_words, nearest, quoted


class Refusal(Exception):
    """Input that cannot be taken. The message names the cause, and nothing has changed."""


class IncompleteCommand(Refusal):
    """A command that lacks a part."""

    def __init__(self, usage: str) -> None:
        super().__init__(f"Write it as: {usage}")


def unknown_word(kind: str, word: str, known: Iterable[str]) -> Refusal:
    """A refusal of a misspelt word that offers the nearest right one, or else a short list."""
    names = list(known)
    if match := nearest(word, names):
        advice = f' Did you mean "{match}"?'
    else:
        advice = f" Use {join_words(names, 'or')}." if 0 < len(names) <= 8 else ""
    return Refusal(f"Unknown {kind} {quoted(word)}.{advice}")


def reason(error: OSError) -> str:
    return error.strerror or str(error)
