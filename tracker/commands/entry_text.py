"""Reads an entry that is typed in one line, such as `2 Ice Giants str 18 armour 3 hidden`."""

import re
from collections.abc import Callable, Container, Sequence
from typing import Any

from tracker.content.entries.entry import creature_fields, entry_fields, read_size, required_stats
from tracker.content.library.library import CREATURES, Library
from tracker.content.spellings import spellings_of
from tracker.engine.battlefield.squares import is_square_name
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Profile
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.ability_text import fits_field, length_of_when
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import read_flag
from tracker.text import fold, keyword, split_number, split_words, unquote

_COUNT = re.compile(r"[x×](\d+)|(\d+)[x×]", re.IGNORECASE)
_FLAGS = ("hidden", "holds", "cornered", "player", "at_front")
_ABILITY_FIELDS = (*Ability.model_fields.keys() - {"name", "at"}, "protection")
_CONTINUES_DICE = re.compile(r"[-+*/()\d]")


def read_entry_text(text: str, ruleset: Ruleset) -> tuple[str, dict[str, str]]:
    """The name, and the other fields as they were typed."""
    return _EntryParser(text, ruleset).parse()


def fields_for_name(
    name: str, typed: dict[str, str], library: Library, present: Sequence[Profile]
) -> dict[str, Any]:
    """Returns what the name stands for: a library's creature, one like those here, or itself."""
    ruleset = library.ruleset
    if "from" in typed:
        return {"name": name} if name else {}
    if typed.keys() >= {"lp", *required_stats(ruleset)}:
        return {"name": name}
    if item := library.implied_by(CREATURES, name):
        return {"from": item.name, "name": item.name}
    singulars = (name, name.removesuffix("s"), name.removesuffix("ves"))
    for who in present:
        if fold(split_number(who.name)[0]) in map(fold, singulars):
            return library.spellings.by_field(creature_fields(who, ruleset), {})
    items = [at for each in singulars if each for at in library.starting_with(CREATURES, each)]
    is_described = bool(typed.keys() & {"lp", *ruleset.sheet.written_fields()})
    if not is_described:
        items += [item for start in singulars for item in library.search(CREATURES, start)]
    if item := min(items, key=lambda each: each.is_on_request, default=None):
        return {"from": item.name, "name": item.name}
    if is_described:
        return {"name": name}
    refusal = unknown_word("creature", name, library.names(CREATURES))
    sheet = " ".join(
        f"{field} N" for field in (*required_stats(ruleset), ruleset.life_unit.lower())
    )
    raise Refusal(f"{refusal} For a new one, go on with: {sheet}")


def _gives(read: Callable[[object], object], word: str) -> bool:
    """Says whether the word is a value that `read` takes."""
    try:
        read(word)
    except ValueError:
        return False
    return True


def _wants_a_stat(phrase: list[str]) -> bool:
    """Says whether a stat that comes next is part of an ability, as in `save str`."""
    return keyword(phrase[-1]) in ("save", "contest", "against")


class _EntryParser:
    def __init__(self, text: str, ruleset: Ruleset) -> None:
        self._words = split_words(text)  # Those not yet read.
        self._ruleset = ruleset
        self._known = entry_fields(ruleset)
        self._field_name = spellings_of(ruleset).field_name

    def parse(self) -> tuple[str, dict[str, str]]:
        words, fields = self._words, {}
        if len(words) > 1 and (words[0].isdigit() or _COUNT.fullmatch(words[0])):
            fields["count"] = words.pop(0).lower().strip("x×")
        name = self._take_name()
        while words:
            field, value = self._take_field()
            if field in fields:
                raise Refusal(f"{field} is given twice.")
            fields[field] = value
        return fields.pop("name", name), fields

    def _take_name(self) -> str:
        if not self._words or self._field_name(self._words[0]) in ("from", "name"):
            return ""
        name = self._take_phrase()
        while name and self._words and self._name_goes_on():
            name += f" {self._take_phrase()}"
        return name

    def _name_goes_on(self) -> bool:
        """It may hold a field's name, as in `Animated armour str 9` or `Dark Side Cultist`."""
        word, following = self._words[0], "".join(self._words[1:2])
        if not following or _COUNT.fullmatch(word) or _CONTINUES_DICE.match(following):
            return False
        if keyword(word) == "at" and is_square_name(following):
            return False
        lacks_value = self._field_name(word) not in _FLAGS and self._starts_field(following)
        return lacks_value or word.istitle() or (word == "at" and following.istitle())

    def _take_field(self) -> tuple[str, str]:
        written = self._words.pop(0)
        field = self._field_name(written)
        if count := _COUNT.fullmatch(written):
            return "count", count[1] or count[2]
        if field not in self._known and self._ruleset.sheet.takes_further_fields and self._words:
            return unquote(written), unquote(self._words.pop(0))
        if field not in self._known:
            raise unknown_word("field", written, self._known)
        if field in _FLAGS and (not self._words or self._starts_field(self._words[0])):
            return field, "yes"
        if not self._words:
            raise Refusal(f"Give a value for {written}.")
        return field, self._take_value(field)

    def _take_value(self, field: str) -> str:
        words = self._words
        if field in self._ruleset.sheet.long_fields:
            return self._take_phrase(own_fields=("count",), is_list=True)
        if field == "notes":
            notes = unquote(" ".join(words))
            words.clear()
            return notes
        if field in self._ruleset.gear:
            return self._take_phrase(own_fields=self._ruleset.gear[field].model_fields)
        if field == "abilities":
            return self._take_abilities()
        if field in ("name", "from", "pools", "left_to_gm", "carried_loot"):
            return self._take_phrase()
        value = unquote(words.pop(0))
        while (
            field == "lp"
            and words
            and _CONTINUES_DICE.match(words[0])
            and not self._starts_field(words[0])
        ):
            value += f" {words.pop(0)}"
        return value

    def _take_abilities(self) -> str:
        """Takes the words up to the entry's next field, which is never inside a `when` or `do`."""
        words = self._words
        phrase = [words.pop(0)]
        while words and (_wants_a_stat(phrase) or not self._ends_phrase(_ABILITY_FIELDS)):
            word, following, length = keyword(words[0]), words[1:], 1
            if word == "when":
                length += length_of_when([each.rstrip(",;") for each in following])
            elif word == "do" and following and fits_field(word, following):
                is_quoted = following[0][0] in "\"“'"
                length = 2 if is_quoted else len(words)
            phrase += words[:length]
            del words[:length]
        return unquote(" ".join(phrase))

    def _ends_phrase(self, own_fields: Container[str]) -> bool:
        """Says whether the next word starts a field, other than the phrase's own."""
        word, following = self._words[0], "".join(self._words[1:2])
        field = self._field_name(word)
        # These two may be words of a name, as in `cold front damage 2d6` or `life size statue`.
        if field == "at_front" and following and not _gives(read_flag, following):
            return self._starts_field(following) and self._field_name(following) not in own_fields
        if field == "token_size" and following and not following[0].isdigit():
            return _gives(read_size, following)
        return self._starts_field(word) and field not in own_fields

    def _take_phrase(self, own_fields: Container[str] = (), is_list: bool = False) -> str:
        """The words up to the next field. In a list, `x2` belongs to an item."""
        words = self._words
        phrase = [words.pop(0)]
        while words and (
            not self._ends_phrase(own_fields) or (is_list and _COUNT.fullmatch(words[0]))
        ):
            phrase.append(words.pop(0))
            if is_list and words and keyword(" ".join(phrase[-2:])).endswith("on_hit"):
                phrase.append(self._take_abilities())  # A rider has an ability's fields.
        return unquote(" ".join(phrase))

    def _starts_field(self, word: str) -> bool:
        return self._field_name(word) in self._known or bool(_COUNT.fullmatch(word))
