"""Finds the named traits and actions in prose, or in a list of objects with `name` and `desc`."""

import re
from collections.abc import Iterable
from contextlib import suppress

from tracker.content.importing.reading.feature import Feature, Section
from tracker.content.importing.sources import fields
from tracker.content.importing.sources.markup import in_words, with_words_mended, without_markup
from tracker.text import clean_text

SECTION_NAMES: dict[Section, str] = {
    "trait": "Traits",
    "action": "Attack",
    "bonus": "Bonus action",
    "reaction": "Reaction",
    "legendary": "Legendary actions",
    "lair": "Lair action",
    "other": "Description",
}
_SMALL = "of|the|and|or|a|an|in|on|to|from|with|for|by|at|into|as"
_WORD = r"[^\W\d_a-z][\w'’/-]{0,24}"
_REMARK = r"(?: ?\([^()]{1,80}\))?"
_TITLE = re.compile(rf"({_WORD}(?:,? (?:{_WORD}|{_SMALL})){{0,6}}{_REMARK})[.!](?: |$)")
# Before an attack, a title may be in any case and end in any way.
_ATTACKS_TITLE = re.compile(
    rf"(?!(?:Melee|Ranged)\b)([^.:()]{{1,40}}?{_REMARK})[.:]? ?"
    r"(?=(?:Melee|Ranged)\b[A-Za-z ]{0,30}:|[-+]\d\d? to hit)"
)
_AN_ATTACK = re.compile(r"(?:Melee|Ranged)\b")
# Where a cell has lost its line breaks.
_BEFORE_A_TITLE = re.compile(
    r"(?<=\.) (?=[A-Z][^.:]{0,40}\. (?:Melee|Ranged)\b|[A-Z][A-Za-z ]{1,40} \((?:Recharge|\d/Day))"
)
_EMPHASISED = re.compile(
    r"(?m)^[> ]{0,4}(?:[-*] )?(?:\*{2,3}|_\*\*)([^*\n]{1,100}?)(?:\.(?:\*{2,3}|"
    r"\*\*_)|(?:\*{2,3}|\*\*_)\.)"
)
_ALONE_IN_BOLD = re.compile(r"(?m)^[> ]{0,4}\*{3}([^*\n.:]{1,60})\*{3}(?= \w)")
_MARK = "\ue000"  # It stands after a title that the markup has made certain.
_LISTS_SPELLS = re.compile(r"(?i)(?:at will\)?|/ ?day(?: each)?|slots?\)) ?:")
_ENDS_A_SENTENCE = (".", "!", ")", "”", '"')
_LONGEST_TITLE = 120
_BULLET = ("• ", "- ", "* ")


def plain_lines(text: str) -> list[str]:
    """Returns the lines without markup. A title that was in bold is marked as one."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for title in (_EMPHASISED, _ALONE_IN_BOLD) if "**" in text else ():
        text = title.sub(rf"\1.{_MARK} ", text)
    text = without_markup(text)
    return [clean_text(each) for each in with_words_mended(text).splitlines()]


def features_in_lines(lines: Iterable[str], section: Section) -> list[Feature]:
    """Returns the features of a section. Text before any title is named for the section."""
    found: list[tuple[str, list[str]]] = []
    may_start, in_a_list = True, False
    for line in (
        part for each in _with_brackets_closed(lines) for part in _BEFORE_A_TITLE.split(each)
    ):
        title, mark, rest = line.partition(f".{_MARK}")
        is_awaited = bool(found) and not any(found[-1][1][:2])  # Its title stood alone.
        if mark:
            found.append((title, [rest]))
        elif section == "lair" and line.startswith(_BULLET):
            found.append((f"Lair action {len(found) or 1}", [line[2:]]))
        elif (may_start or in_a_list) and not is_awaited and (start := _title_of(line)):
            found.append((start[1], [line[start.end() :]]))
        elif found:
            found[-1][1].append(line)
        elif line:
            found.append((SECTION_NAMES[section], [line]))
        is_new = bool(found) and len(found[-1][1]) == 1
        in_a_list = bool(_LISTS_SPELLS.search(line)) or (in_a_list and not is_new)
        may_start = not line or (line.endswith(_ENDS_A_SENTENCE) and not line.endswith(" ft."))
        may_start = may_start or line.endswith("damage")
        if line.endswith(" ft.") and "Attack" not in line:
            may_start = True
    return [
        Feature(section, title, clean_text(" ".join(texts).replace(_MARK, "")))
        for title, texts in found
    ]


def _with_brackets_closed(lines: Iterable[str]) -> list[str]:
    """Joins a line that ends inside brackets to the next, since a title may be broken there."""
    joined: list[str] = []
    for line in lines:
        last = joined[-1] if joined and len(joined[-1]) < _LONGEST_TITLE else ""
        if last.rfind("(") > last.rfind(")") and ")" in line:
            joined[-1] = f"{last} {line}"
        else:
            joined.append(line)
    return joined


def _title_of(line: str) -> re.Match[str] | None:
    return None if _AN_ATTACK.match(line) else _TITLE.match(line) or _ATTACKS_TITLE.match(line)


def features_in(value: object, section: Section) -> list[Feature]:
    """Returns the features in a cell or under a key, whether that holds prose or a list."""
    features = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            features.append(_from_object(item, section))
        elif isinstance(item, str):
            features += features_in_lines(plain_lines(item), section)
        elif text := in_words(item):
            features.append(Feature(section, SECTION_NAMES[section], text))
    return features


def _from_object(item: dict[str, object], section: Section) -> Feature:
    title = in_words(item.get("name")).strip(". ") or SECTION_NAMES[section]
    text = in_words(item.get("desc") or item.get("description") or item.get("text"))
    feature = Feature(section, title, text)
    if len(item) > 2:
        with suppress(AttributeError, LookupError, TypeError, ValueError, OverflowError):
            feature = fields.with_fields(feature, item)
    return feature
