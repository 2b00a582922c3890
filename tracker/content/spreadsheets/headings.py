"""Matches the headings of a table to fields, in whatever style they are written."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tracker.content.entries.entry import entry_fields
from tracker.content.modifiers.numbers import MODIFIER_WORDS
from tracker.content.spellings import spellings_of
from tracker.engine.ruleset import Ruleset
from tracker.files.spellings import Spellings
from tracker.text import keyword, squeezed

LIFE_LEFT = "life left"  # No field of an entry, which gives its maximum and its wounds.

_MAXIMUM = ("max", "maximum")
_CURRENT = ("current", "curr", "cur", "left", "remaining", "now")
_IN_BRACKETS = re.compile(r"(.+?)[(\[]([^()\[\]]*)[)\]]\s*")
# Titles that stand for `name` in a table that has no such column.
_NAME_TITLES = re.compile(
    r"(?:character|char|monster|creature|combatant|npc|enemy|enemie|hero|heroe)(?:s?name)?|pcname"
)


class Heading(NamedTuple):
    field: str  # If it is none of the known ones, the title as a keyword.
    is_exact: bool  # An encounter could spell the field so.


def says_maximum(title: str) -> bool:
    return squeezed(title).startswith(_MAXIMUM) or squeezed(title).endswith(_MAXIMUM)


def can_be_further_field(title: str, ruleset: Ruleset) -> bool:
    """Says whether a title is free for a further field. An entry's own, such as `Side`, is not."""
    if not (title and ruleset.sheet.takes_further_fields):
        return False
    return spellings_of(ruleset).field_name(title) not in entry_fields(ruleset)


class Headings:
    def __init__(
        self,
        spellings: Spellings,
        fields: Iterable[str],
        scores: Iterable[str] = (),
        further_spellings: Mapping[str, str] | None = None,
    ) -> None:
        """Takes the known fields, and the `scores` that may also be headed like `STR mod`."""
        self._spellings, self._fields = spellings, set(fields)
        self._further_spellings = {
            spelling: field
            for spelling, field in (further_spellings or {}).items()
            if spelling not in self._fields
        }
        plain = spellings.fields_by_spelling | self._further_spellings
        plain |= {field: field for field in sorted(self._fields)}
        qualified = [("lp", _MAXIMUM, "lp"), ("lp", _CURRENT, LIFE_LEFT)]
        qualified += [("player", ("name", "is"), "player")]
        qualified += [(score, MODIFIER_WORDS, score) for score in scores]
        self._by_squeezed = {
            squeezed(title): meant
            for field, words, meant in qualified
            for spelling in plain
            if plain[spelling] == field
            for word in words
            for title in (spelling + word, word + spelling)
            if not _NAME_TITLES.fullmatch(title)
        } | {squeezed(title): field for title, field in plain.items() if field in self._fields}

    def match(self, titles: list[str]) -> list[Heading]:
        """Returns each title's field. An inexact title gets a field only if no other has it."""
        guesses = [self._guess(title) for title in titles]
        taken = {guess.field for guess in guesses if guess.is_exact}
        headings = []
        for title, guess in zip(titles, guesses, strict=True):
            is_second = not guess.is_exact and guess.field in taken
            headings.append(Heading(keyword(title), is_exact=False) if is_second else guess)
            taken.add(guess.field)
        if "lp" not in taken and LIFE_LEFT in taken:
            headings[headings.index(Heading(LIFE_LEFT, False))] = Heading("lp", False)
        if not taken & {"name", "from"}:
            for index, heading in enumerate(headings):
                if _NAME_TITLES.fullmatch(squeezed(heading.field)):
                    headings[index] = Heading("name", False)
                    break
        return headings

    def field_meant_by(self, title: str) -> str:
        """Returns the field that the title would have if it stood alone."""
        return self._guess(title).field

    def _guess(self, title: str) -> Heading:
        spelt = self._spellings.field_name(title)
        if spelt not in self._fields:
            spelt = self._further_spellings.get(keyword(title)) or self._further_spellings.get(
                spelt, spelt
            )
        # The words in brackets may make it another field, as in `Init (bonus)` or `HP (temp)`.
        if parts := _IN_BRACKETS.fullmatch(title[:200]):
            for whole in (parts[1] + parts[2], parts[2] + parts[1]):
                if field := self._by_squeezed.get(squeezed(whole)):
                    return Heading(field, is_exact=False)
        if spelt in self._fields:
            return Heading(spelt, is_exact=True)
        return Heading(self._by_squeezed.get(squeezed(spelt), spelt), is_exact=False)
