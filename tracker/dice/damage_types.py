"""Damage that names its types, as in `2d10+6 piercing + 1d6 fire`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from tracker.errors import Refusal, unknown_word
from tracker.text import quoted

MAGICAL = "magical "  # Before a type of damage: it passes what stops only nonmagical attacks.

TypedPart = tuple[str, str]
"""An amount as it is written, and its type, which is empty where none is named."""

_JOINER = r" *(?:,|\bplus\b|\band\b) *"
_TYPE = re.compile(
    rf"(?:(?<=[0-9%)!])|(?<=[0-9]df)) +(?!plus\b|and\b)"
    rf"(?P<type>(?:{MAGICAL})?[^\W\d]{{3,}})(?: damage)?"
    rf"(?:(?P<joiner>{_JOINER})|(?= *(?:$|[+)]|[-−–*×/÷] *(?:[-0-9(]|d[0-9%]))| +x *[0-9(]))",
    re.IGNORECASE,
)
_MARKED_TYPE = re.compile("\0([^\0]*)\0")  # No text that was typed has this character.
_DICE = re.compile(r"d *[0-9%]|[0-9]df", re.IGNORECASE)
_MINUS = "-−–"
_SCALED_BRACKET = re.compile(r"[+ ]*((?:[0-9]+ *[*×x] *)?)\((.*)\)((?: *[*×x/÷] *[0-9]+)*) *")


@lru_cache(maxsize=1024)
def split_by_type(text: str, usual_type: str = "") -> tuple[TypedPart, ...]:
    """Splits damage into its parts. A number with no type belongs to the typed term before it.

    Dice with no type go with the next type, as in `1d8 + 3 slashing`. At the end they have
    `usual_type`, or else the last one named.
    """
    marked = _TYPE.sub(
        lambda found: f"\0{found['type'].lower()}\0{' + ' if found['joiner'] else ''}", text
    )
    parts = _split(marked.rstrip(" +") if marked != text else text, usual_type)
    return tuple((amount.strip().removeprefix("+").strip(), kind) for amount, kind in parts)


def split_by_known_type(text: str, known: Sequence[str]) -> tuple[TypedPart, ...]:
    """Splits damage that is typed in play, where a type may be `MAGICAL` or in brackets."""
    any_type = "|".join(map(re.escape, known))
    text = re.sub(rf"(?i) *[\[(]((?:{MAGICAL})?(?:{any_type}))[\])]", r" \1", text)
    parts = split_by_type(text)
    for amount, kind in parts:
        if kind and (plain := kind.removeprefix(MAGICAL)) not in known:
            raise unknown_word("type of damage", plain, known)
        if stray := type_named_in(amount, known):
            raise Refusal(
                f"Cannot read {quoted(text)}. A type stands right after its amount, and a sign "
                f"before the next, as in 2d6 {stray} / 2 + 3 {known[0]}."
            )
    return parts


def type_named_in(text: str, known: Sequence[str]) -> str:
    """Returns the first of the known types that is among the text's words, if any is."""
    return next((word for word in re.findall(r"[^\W\d]+", text.lower()) if word in known), "")


def _split(marked: str, usual_type: str) -> list[TypedPart]:
    parts: list[TypedPart] = []
    untyped = ""  # Terms that wait for the next type.
    terms = list(_terms(marked))
    for index, term in enumerate(terms):
        kinds = set(_MARKED_TYPE.findall(term))
        amount, is_subtracted = _MARKED_TYPE.sub("", term), term.lstrip().startswith(tuple(_MINUS))
        may_join_last = parts and not untyped
        if len(kinds) > 1 and not untyped:
            parts += _distributed(term, usual_type)
        elif len(kinds) > 1:
            raise Refusal(f"Give {quoted(untyped.strip(' +'))} a type, or put it last.")
        elif may_join_last and is_subtracted:
            if kinds - {parts[-1][1]}:
                raise Refusal("Damage of one type cannot be taken off another.")
            parts[-1] = (parts[-1][0] + amount, parts[-1][1])
        elif kinds:
            parts.append((untyped + amount, kinds.pop()))
            untyped = ""
        elif (
            may_join_last
            and not _DICE.search(term)
            and (not usual_type or "\0" in "".join(terms[index:]))
        ):
            parts[-1] = (parts[-1][0] + amount, parts[-1][1])
        else:
            untyped += amount
    if untyped or not parts:
        parts.append((untyped, usual_type or (parts[-1][1] if parts else "")))
    return parts


def _terms(text: str) -> Iterator[str]:
    """Yields what is added or subtracted outside of brackets, each with its sign."""
    start = depth = 0
    for index, character in enumerate(text):
        depth += _nesting(character)
        follows_a_value = text[start:index].rstrip()[-1:] not in ("", *"+*/×÷", *_MINUS)
        if character in f"+{_MINUS}" and not depth and follows_a_value:
            yield text[start:index]
            start = index
    yield text[start:]


def _nesting(character: str) -> int:
    return (character == "(") - (character == ")")


def _distributed(term: str, usual_type: str) -> list[TypedPart]:
    """Turns `(5 fire + 4 cold)/2` into `(5)/2 fire` and `(4)/2 cold`."""
    scaled = _SCALED_BRACKET.fullmatch(term)
    if not scaled or min(accumulate(map(_nesting, scaled[2]))) < 0:
        raise Refusal(
            "Damage of several types can be added, and multiplied or divided by a number, "
            "as in (2d6 fire + 4 cold) / 2."
        )
    before, inner, after = scaled.groups()
    return [
        (f"{before}({amount.strip(' +')}){after}", kind)
        for amount, kind in _split(inner, usual_type)
    ]
