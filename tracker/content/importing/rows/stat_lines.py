"""Reads the lines of a stat block's head: speed, saves, skills, challenge, size and defences."""

import re
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from tracker.content.entries.entry import read_size
from tracker.content.importing.reading.defences import read_defences
from tracker.content.importing.reading.feature import Feature, Fields
from tracker.content.importing.reading.reader import USUAL_LEGENDARY_USES
from tracker.content.importing.reading.wording import modifier_of, proficiency_at
from tracker.content.importing.sources.block import CHALLENGE, CONDITION_IMMUNITIES, SAVES, SKILLS
from tracker.content.importing.sources.markup import in_words
from tracker.engine.combatants.conditions import FLYING_CONDITION
from tracker.engine.ruleset import Ruleset
from tracker.files.fields import METRES_IN_A_FOOT

LENGTHS = ("speed", "move")
_DECIMAL = re.compile(r"[0-9]+[.,][0-9]+(?:e[-+]?[0-9]+)?", re.IGNORECASE)
_METRES = re.compile(r"\b([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?m\b")
_SPEED = re.compile(r"(?:\b([a-z]{1,20}):? ?)?([0-9]{1,9})( ?(?:ft|feet|m)\b)?", re.IGNORECASE)
_HOVERS = re.compile(r"\bhover\b(?!:? (?:false|no)\b)", re.IGNORECASE)
_OTHER_WAYS = ("swim", "burrow", "climb")
_BONUS = re.compile(r"\b([a-z]{3,12}):? ?([-+−–]?) ?(\d{1,2})\b")
_SKILLS = {"athletics": "str", "acrobatics": "dex", "stealth": "dex", "perception": "wis"}
_CHALLENGE = re.compile(r"\d{1,2}(?:/[1-9]|\.\d{1,3})?")
_MAX_LINE = 1_000
_HARDLY_WALKS = 10  # Feet.


class StatLines:
    """Turns a row's lines into the game's fields, and keeps what they leave over."""

    def __init__(self, fields: Fields, ruleset: Ruleset, known: Collection[str]) -> None:
        self._fields, self._ruleset, self._known = fields, ruleset, known
        self.not_played, self.texts = list[str](), list[Feature]()
        self.notes, self.level, self.hovers = list[str](), 0, False

    def read(self, is_a_stat_block: bool) -> None:
        for key in self._fields.keys() & LENGTHS:
            self._read_speed(key, is_a_stat_block)
        self._read_bonuses()
        self._read_challenge()
        self._read_defences()
        fields = self._fields
        if str(fields.get("legendary")).lower() in ("legendary", "yes", "true", "y", "x"):
            fields["legendary"] = USUAL_LEGENDARY_USES
        if isinstance(size := fields.get("token_size"), str):
            try:
                fields["token_size"] = read_size(size.partition(" or ")[0])
            except ValueError:
                self.notes.append(f"size: {fields.pop('token_size')}")

    def _take(self, key: str) -> str:
        """Takes a line out of the fields, unless the game has a stat of that name."""
        return "" if key in self._known else in_words(self._fields.pop(key, None))

    def _read_speed(self, key: str, is_a_stat_block: bool) -> None:
        """Takes the faster of walking and flying. One that hardly walks is taken to swim."""
        if not isinstance(self._fields[key], str | dict):
            return
        text = in_words(self._fields[key])[:_MAX_LINE]
        if _DECIMAL.fullmatch(text):
            self._fields[key] = text
            return
        self.hovers = is_a_stat_block and bool(_HOVERS.search(text))
        by_way: dict[str, re.Match[str]] = {}
        for each in _SPEED.finditer(_in_whole_numbers(text)):
            way = (each[1] or "").lower()
            by_way.setdefault(way if way in ("fly", *_OTHER_WAYS) else "walk", each)
        usual = [each for way, each in by_way.items() if way not in _OTHER_WAYS and int(each[2])]
        if "swim" in by_way and all(int(each[2]) <= _HARDLY_WALKS for each in usual):
            usual += [by_way["swim"]] if is_a_stat_block else []
        if not (best := max(usual or by_way.values(), key=lambda at: int(at[2]), default=None)):
            return
        speed = self._fields[key] = f"{best[2]}{best[3] or ''}"
        if "fly" in by_way and int(by_way["fly"][2]) >= max(1, int(best[2])):
            self._fields["conditions"] = [FLYING_CONDITION]
        if text.removeprefix("walk ").strip(". ") == speed or text == f"walk {best[2]}":
            return
        if is_a_stat_block:
            self.texts.append(Feature("other", "Speed", text))
        else:
            self.notes.append(f"{key}: {text}")

    def _read_bonuses(self) -> None:
        fields = self._fields
        for key in (SAVES, SKILLS):
            text, is_used = self._take(key), False
            for word, sign, digits in _BONUS.findall(text[:_MAX_LINE].lower()):
                stat = f"{word[:3]}_save" if key == SAVES else word
                bonus = int(digits) if sign in ("", "+") else -int(digits)
                score = str(fields.get(word[:3] if key == SAVES else _SKILLS.get(word, "")))
                if stat in self._known and (key == SAVES or word in _SKILLS):
                    is_used = True
                    if modifier_of(score) != bonus:
                        fields.setdefault(stat, bonus)
            if text.strip("-–—⏤") and (key == SKILLS or not is_used):
                self.texts.append(Feature("other", key.replace("_", " ").capitalize(), text))

    def _read_challenge(self) -> None:
        text = self._take(CHALLENGE)
        if not (found := _CHALLENGE.match(text)):
            self.notes += [f"CR: {text}"] if text else []
            return
        challenge = Fraction(found[0]).limit_denominator(8)
        self.texts.append(Feature("other", "Challenge", str(challenge)))
        self.level = int(challenge)
        if "proficiency" in self._known:
            self._fields.setdefault("proficiency", proficiency_at(self.level))

    def _read_defences(self) -> None:
        fields, kinds = self._fields, self._ruleset.damage_types
        if conditions := self._take(CONDITION_IMMUNITIES):
            if "immune" not in self._known:
                self.not_played.append(f"immune: {conditions}")
                self.notes.append(f"immune: {conditions}")
            else:
                fields["immune"] = [fields.get("immune"), conditions]
        for key in ("resists", "immune", "vulnerable") if kinds else ():
            if key in fields:
                known = (*kinds, *self._ruleset.conditions) if key == "immune" else kinds
                fields[key], unknown = read_defences(in_words(fields[key]), known)
                self.not_played += [f"{key}: {each}" for each in unknown]
                self.texts += [Feature("other", key.title(), "; ".join(unknown))] if unknown else []

    @property
    def speed(self) -> int:
        with suppress(ValueError):
            return int(re.split("[^0-9]", str(self._fields.get("speed", 30))[:9])[0])
        return 0


def _in_whole_numbers(speeds: str) -> str:
    """Turns a translated speed such as `7,5 m` into feet, since a length must be a whole number."""
    if not _DECIMAL.search(speeds):
        return speeds
    return _METRES.sub(
        lambda metres: f"{round(Decimal(metres[1].replace(',', '.')) / METRES_IN_A_FOOT)} ft",
        speeds,
    )
