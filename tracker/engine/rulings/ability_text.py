"""Splits an ability that is typed as words, such as `potion heal 2d6 uses 2`, into its fields."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from tracker.engine.combatants.abilities import (
    ORDER_VERBS,
    Ability,
    read_action,
    read_attack,
    read_contest,
    read_higher,
)
from tracker.engine.combatants.conditions import effect_text, read_until
from tracker.engine.combatants.facts import read_facts
from tracker.engine.combatants.when import parse_when, read_ending
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.spellings import Spellings
from tracker.text import clean_text, keyword, quoted, split_words, unquote

ABILITY_SPELLINGS = Spellings(
    {
        "damage": "dmg",
        "type": "damage_type",
        "armour": "armor",
        "heal": "healing heals",
        "rounds": "duration",
        "effects": "effect",
        "area": "radius",
        "targets": "target",
        "difficulty": "dc",
        "uses": "charges",
        "costs": "cost",
        "only_if": "if",
    }
)
# These are flags only once the name has ended, so that `magical darkness` stays a name.
_FLAGS_AFTER_A_NAME = (
    "save_ends", "concentration", "magical", "adds_bonus", "frees", "always", "cancels", "harder",
    "drains",
    "secret", "waits", "inert", "as_melee", "splits",
)  # fmt: skip
_VALUES_AFTER_A_NAME = (
    "costs", "ends", "not_played", "shares", "ongoing", "worse", "spits", "within", "transforms",
    "combines",
)  # fmt: skip
ABILITY_FLAGS = (
    "armour",
    "helpless",
    "ready",
    "quick",
    "ask",
    "armed",
    "once_a_turn",
    *_FLAGS_AFTER_A_NAME,
)
TRIGGER_FIELDS = ("on", "at", "ask", "armed", "once_a_turn")
# These start a field only if the words that follow can be its value, as `sneak attack` cannot.
_READERS: dict[str, Callable[[str], object]] = {
    "until": read_until,
    "ends_when": read_ending,
    "higher": read_higher,
    "only_if": read_facts,
    "unless": read_facts,
    "action": read_action,
    "attack": read_attack,
    "contest": read_contest,
    "times": int,
    "replaces": int,
    "escape": int,
    "push": int,
    "moves": int,
    "width": int,
    "repeats": int,
    "teleports": int,
    "roams": int,
}
# A GM's game may have had a stat of such a name before an ability had the field.
_LATER_FIELDS = {
    *_READERS, *_FLAGS_AFTER_A_NAME, *TRIGGER_FIELDS,
    "stops", "within",
    "shares", "starts_as", "costs", "ends", "not_played", "when", "do", "shape", "spares", "lasts",
    "ongoing", "ongoing_at", "worse", "worse_by", "on_drop", "spits", "transforms", "combines",
}  # fmt: skip
_LIST_ITEM = re.compile(r'(?:"[^"]*"|“[^”]*”|[^,;])+')
_TIMES = re.compile(r"[x×]([0-9]+)")
_NUMBER = re.compile(r"[-+−]?[0-9]")
_MAX_WHEN_WORDS = 30
_SIGNED = re.compile(r"[-+−][0-9]+(?:d[0-9]+)?")
AbilityFields = dict[str, Any]


def split_ability_list(text: str) -> list[str]:
    return [item.strip() for item in _LIST_ITEM.findall(text) if item.strip()]


def split_ability_text(
    text: str,
    ruleset: Ruleset,
    is_trigger: Callable[[str], bool] = lambda name: False,
    is_known: Callable[[str], bool] = lambda name: False,
) -> tuple[str, AbilityFields]:
    """Splits text into a name and fields. `damage +2` is an effect, and `damage 2` is a field."""
    words = [word for word in split_words(clean_text(text)) if word != "="]
    if len(words) > 1 and (times := _TIMES.fullmatch(words[-1])):
        words[-1:] = ["uses", times[1]]
    if not words:
        raise Refusal("Name an ability.")
    name, last_field, fields = "", "", AbilityFields()

    def is_a_stat() -> bool:
        """Says whether the next words change a stat that is named like a later field."""
        is_number = bool(words[1:] and _NUMBER.match(words[1]))
        is_later = ABILITY_SPELLINGS.field_name(words[0]) in _LATER_FIELDS
        return is_number and is_later and keyword(words[0]) in ruleset.effects

    def starts_field(phrase: Sequence[str] = ()) -> bool:
        field, following = ABILITY_SPELLINGS.field_name(words[0]), words[1:]
        if is_a_stat():
            return True
        if field == "always" and keyword("".join(following[:1])) in ruleset.effects:
            return True
        if field in TRIGGER_FIELDS:  # Elsewhere they are words of a name, as in `lay on hands`.
            has_when = "when" in fields or is_trigger(name or unquote(" ".join(phrase)))
            return has_when and bool(following or field in ABILITY_FLAGS)
        if field in (*_FLAGS_AFTER_A_NAME, *_VALUES_AFTER_A_NAME, "stops") and not name:
            so_far = " ".join(phrase)
            is_whole = unquote(so_far) != so_far or is_known(so_far) or "_" in field
            has_value = (
                following and ABILITY_SPELLINGS.field_name(following[0]) not in Ability.model_fields
            )
            if not is_whole and not (field == "costs" and has_value):
                return False
        if field in _READERS:
            return keyword("".join(following[:1])) == "none" or bool(_length_of(field, following))
        if field in ABILITY_FLAGS:
            return True
        if not following or (field == "type" and not ruleset.damage_types):
            return False
        # These may be words of a name too, as in `do or die` and `condition wild shape`.
        is_in_a_name = not name or (bool(phrase) and last_field == "condition" and field != "when")
        if field in ("when", "do", "shape", "spares", "lasts") and is_in_a_name:
            return keyword(following[0]) == "none" or fits_field(field, following)
        # In `save dex difficulty 13`, dex is no effect, though a condition may change it.
        is_effect = field in ruleset.effects and bool(_NUMBER.match(following[0]))
        return field in Ability.model_fields or is_effect

    def take_phrase() -> str:
        phrase = [words.pop(0)]
        while words and not starts_field(phrase):
            phrase.append(words.pop(0))
        return " ".join(phrase)

    name = unquote(take_phrase())
    while words:
        if is_a_stat():
            stat = last_field = keyword(words.pop(0))
            fields.setdefault("effects", {})[stat] = take_phrase()
            continue
        field = last_field = ABILITY_SPELLINGS.field_name(words.pop(0))
        if field in ABILITY_FLAGS and (not words or starts_field()):
            fields[field] = True
        elif not words:
            raise Refusal(f"Give a value for {field}.")
        elif field == "when" and (length := length_of_when(words)):
            fields[field], words[:length] = unquote(" ".join(words[:length])), []
            if words and not starts_field():
                raise Refusal(f"Cannot read {quoted(' '.join(words))} after its when.")
        elif field in _READERS and (length := _length_of(field, words)):
            fields[field], words[:length] = unquote(" ".join(words[:length])), []
            if words and not starts_field():
                raise Refusal(f"Cannot read {quoted(' '.join(words))} after its {field}.")
        elif field == "do":
            fields[field] = [*fields.get(field, ()), *_take_order(words)]
            if words and not starts_field():
                raise Refusal(f"Cannot read {quoted(' '.join(words))} after its do.")
        elif field in ruleset.effects and (
            _SIGNED.fullmatch(words[0]) or field not in Ability.model_fields
        ):
            fields.setdefault("effects", {})[field] = take_phrase()
        elif field != "effects":
            fields[field] = unquote(take_phrase())
    return name, fields


def fits_field(field: str, following: list[str]) -> bool:
    """Says whether the words suit the field. If not, its name is part of the ability's name."""
    word = keyword(unquote(following[0]).partition(" ")[0])
    if field == "when":
        return bool(length_of_when(following))
    if field == "lasts":
        return word.isdigit()
    return (
        word
        in {"do": ORDER_VERBS, "shape": ("cone", "line"), "spares": ("friends", "enemies")}[field]
    )


def length_of_when(words: list[str]) -> int:
    """Returns how many of the words make a `when`, the fewest that do, or 0 if none do."""
    counts = range(1, min(len(words), _MAX_WHEN_WORDS) + 1)
    return next((each for each in counts if parse_when(unquote(" ".join(words[:each])))), 0)


def _length_of(field: str, words: list[str]) -> int:
    """Returns how many of the words make a value of the field, the most that do."""
    for count in range(min(len(words), _MAX_WHEN_WORDS), 0, -1):
        text = " ".join(words[:count])
        # An attack's name may have several words, and then needs quotes.
        if count == 1 or not re.search(r"\bwith \S+ (?!or |and )|took \S+ damage$", text):
            with suppress(ValueError):
                _READERS[field](unquote(text))
                return count
    return 0


def _take_order(words: list[str]) -> list[str]:
    """Takes one line of `do`: what stands in quotes, or all up to the next `do` and its verb."""
    if keyword(words[0]) == "none":
        words.pop(0)
        return []
    if unquote(words[0]) != words[0]:
        return [unquote(words.pop(0))]
    line = [words.pop(0)]
    while words and not (keyword(words[0]) == "do" and words[1:] and fits_field("do", words[1:])):
        line.append(words.pop(0))
    return [" ".join(line)]


Splitter = Callable[[str], tuple[str, AbilityFields]]


def field_words(ability: Ability, usual: Ability, split: Splitter) -> list[str]:
    """Returns the words for each field in which the ability differs from the usual one."""
    words = []
    # `when` goes first, since the fields of a trigger are known as such only after it.
    for field, value in sorted(ability, key=lambda each: each[0] != "when"):
        if field == "name" or value == getattr(usual, field):
            continue
        if field == "do":
            words += [f"do {in_quotes(line)}" for line in value] or ["do none"]
        elif field == "when":
            words.append(f"when {in_quotes(value) if ',' in (value or '') else value or 'none'}")
        elif field == "effects":
            effects = (dict.fromkeys(usual.effects, 0) | value).items()
            changed = [(name, each) for name, each in effects if usual.effects.get(name) != each]
            words += [f"{name} {effect_text(each).replace('−', '-')}" for name, each in changed]
        elif field in ABILITY_FLAGS:
            words.append(field if value else f"{field} no")
        else:
            text, is_trigger = (
                "none" if value is None else str(value),
                bool(ability.when or usual.when),
            )
            words.append(f"{field} {as_one_phrase(field, text, split, is_trigger)}")
    return words


def as_one_phrase(field: str, text: str, split: Splitter, is_trigger: bool) -> str:
    """Returns the field's text, in quotes if a word of it would be read as another field."""
    start = "" if field == "name" else f'"-" {"when hits " if is_trigger else ""}{field} '
    try:
        name, fields = split(f"{start}{text} quick")
    except Refusal:
        return in_quotes(text)
    is_plain = not re.search("[,;]", text) and ({"name": name} | fields).get(field) == text
    return text if is_plain else in_quotes(text)


def in_quotes(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'
