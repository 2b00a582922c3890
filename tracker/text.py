"""Users' text: made harmless, compared, numbered and put into sentences."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_TERMINAL_CODES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b\]|\x9d)[^\x07\x1b]*(?:\x07|\x1b\\)"
)
_BREAKS = re.compile(r"[\t\n\v\f\r\x85\xa0\u2028\u2029]+")
# Control characters, direction overrides, invisible spaces and halves of surrogate pairs.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
# Letters whose mark is no accent to Unicode, and marks that people leave out or type otherwise.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’‘ʼ`.\"“”", "")
    | dict.fromkeys("-‐–—_()[]", " ")
)
_MAX_COMPARED = 300  # Comparing a misspelt word with more would hold up a key.
_QUOTED = re.compile(r""""(.*)"|“(.*)”|'(.*)'""")
WORD = re.compile(r"""(?:"[^"]*"|“[^”]*”|(?<![^\s,])'[^']*'(?![^\s,])|\S)+""")
_NUMBERED = re.compile(r"(.*\S) ([0-9]{1,6})")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("", _BREAKS.sub(" ", _TERMINAL_CODES.sub("", text)))


def clean_text(text: str) -> str:
    if text.isascii() and text.isprintable() and "  " not in text:  # As most is.
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())


def split_words(text: str) -> list[str]:
    """Splits typed text into words. Whatever stands in quotes is one word."""
    return WORD.findall(text)


@lru_cache(maxsize=32_768)
def fold(text: str) -> str:
    """The form in which two names are compared."""
    return unicodedata.normalize("NFKC", clean_text(text)).casefold()


@lru_cache(maxsize=32_768)
def fold_loosely(text: str) -> str:
    """For searching: `ogremoch` finds `Ogrémoch`, and `ohara` finds `O’Hara`."""
    letters = unicodedata.normalize("NFKD", fold(text)).translate(_PLAIN_LETTERS)
    return " ".join("".join(each for each in letters if not unicodedata.combining(each)).split())


def starts_words_of(name: str, typed: str) -> bool:
    """Whether the typed words are the starts of words in a row of the name, loosely."""
    words, starts = fold_loosely(name).split(), fold_loosely(typed).split()
    return any(words_start_with(words[index:], starts) for index in range(len(words)))


def words_start_with(words: list[str], starts: list[str]) -> bool:
    """`gob 2` starts `Goblin 2`, and not `Goblin 20`."""
    return 0 < len(starts) <= len(words) and all(
        word == start if word.isdigit() else word.startswith(start)
        for word, start in zip(words, starts, strict=False)
    )


@lru_cache(maxsize=4096)
def keyword(text: str) -> str:
    """The form in which a field's name or a choice is compared: `Flees-Below.` is `flees_below`."""
    return re.sub(r"[\s_-]+", "_", fold(text).rstrip(".:"))


@lru_cache(maxsize=4096)
def split_number(name: str) -> tuple[str, int | None]:
    """`Goblin 2` is the second of the kind `Goblin`."""
    match = _NUMBERED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


def format_number(number: int) -> str:
    """With a real minus sign."""
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def quoted(value: object) -> str:
    text = str(value)
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def unquote(text: str) -> str:
    match = _QUOTED.fullmatch(text)
    return match[match.lastindex or 0] if match else text


def join_words(words: Iterable[str], joiner: str = "and") -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that a misspelt one was probably meant to be."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    if len(spellings) > _MAX_COMPARED:
        alike = [name for name in spellings if name[:1] == word[:1].casefold()]
        alike.sort(key=lambda name: abs(len(name) - len(word)))
        spellings = {name: spellings[name] for name in alike[:_MAX_COMPARED]}
    matches = get_close_matches(word.casefold()[:100], spellings, n=1, cutoff=0.6)
    return spellings[matches[0]] if matches else None


def squeezed(title: str) -> str:
    """Returns the form in which `maxHp`, `Max-HP` and `MAX H.P.s` are the same."""
    return re.sub(r"[\W_]+", "", fold(title[:200])).removesuffix("s")


def join_orders(orders: Iterable[str]) -> str:
    """Joins a trigger's `do` lines, any of which may end in a full stop of its own."""
    return " · ".join(orders)
