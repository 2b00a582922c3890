"""Reads lists of spells, and takes from the library those that it has."""

import re
from typing import NamedTuple

from tracker.content.entries.abilities import ability_as_table, read_ability
from tracker.content.importing.reading import no_bearing
from tracker.content.importing.reading.feature import Fields, Played
from tracker.content.importing.reading.wording import ATTRIBUTE, modifier_of
from tracker.content.library.library import ABILITIES, Library
from tracker.engine.actions.costs import cast_at
from tracker.engine.combatants.abilities import Ability
from tracker.errors import Refusal

_HEADING = re.compile(
    r"(?:- )?\b(?:cantrips?(?: \(at will\))?|at will|(?P<uses>\d) ?/ ?day(?P<each> each)?"
    r"|(?:\d[a-z]{2} ?- ?)?(?P<level>\d)[a-z]{2}[ -]level \((?P<slots>\d) "
    r"(?:\d[a-z]{2}-level )?slots?\)) ?:"
)
_ONE_SPELL = re.compile(
    r"@ (?:can innately cast|casts|uses spellcasting to cast) (?:the )?(?!one of|an? )"
    r"(?P<names>[a-z'/ ,()0-9]{1,160}?)(?: spell)?(?: in response to [a-z' ]{1,30})?"
    r"(?: \(spell save dc \d+\))?(?:,? (?:requiring|using) [^.]{1,200})?(?:\. (?P<rest>.*))?"
)
_SAYS_NO_MORE = re.compile(
    r"(?:its innate spellcasting ability is [a-z]+|-? ?at will:|the spell's duration.*)?"
)
_AGAIN = "@ can't take this action again until the start of its next turn"
_DC = re.compile(r"spell save dc (\d\d?)")
_TO_HIT = re.compile(r"([-+]\d\d?) to hit")
_CASTER_LEVEL = re.compile(r"(\d\d?)[a-z]{2}[- ]level spellcaster")
_ABILITY = re.compile(rf"ability is ({ATTRIBUTE})|using ({ATTRIBUTE})")
_ITEM = re.compile(r"(?:[^,()]|\([^()]{0,80}\))+")
_VERSION = re.compile(r"level (\d) version|(\d)[a-z]{2}[- ]level")
_CANTRIP_STEPS = (5, 11, 17)
# The library has the figures of 2014, and these spells have others since.
_CHANGED_IN_2024 = {
    "cure wounds", "healing word", "mass cure wounds", "mass healing word", "inflict wounds",
    "counterspell", "spiritual weapon", "ice storm", "poison spray", "vicious mockery",
}  # fmt: skip
_OTHER_NAMES = {"blindness/deafness": "blindness", "melf's acid arrow": "acid arrow"}


class Caster(NamedTuple):
    scores: Fields  # By the first three letters.
    level: int  # For its cantrips, if its text gives no level.
    is_of_2024: bool


class SpellBook:
    """Holds the library's spells, each read once for a whole import."""

    def __init__(self, library: Library) -> None:
        self._library, self._known = library, dict[str, Ability | None]()
        self._tables: dict[tuple[str, int], Fields] = {}

    def find(self, name: str, level: int) -> Fields | None:
        if name not in self._known:
            try:
                is_there = self._library.get(ABILITIES, name)
                spell = read_ability({"from": name}, self._library) if is_there else None
            except Refusal:
                spell = None
            self._known[name] = spell if spell and spell.level is not None else None
        if not (spell := self._known[name]):
            return None
        if (name, level) not in self._tables:
            self._tables[name, level] = ability_as_table(cast_at(spell, level))
        return dict(self._tables[name, level])


class Spellcasting:
    def __init__(self, book: SpellBook, caster: Caster, played: Played) -> None:
        self._book, self._caster, self._played = book, caster, played
        self._numbers: Fields = {}  # Those of the last list, which single spells share.
        self._level = caster.level

    def read_list(self, text: str, usual: Fields) -> bool:
        """Adds the spells of a list by level or by uses, and says whether the text is one."""
        if "spell" not in text or ":" not in text:
            return False
        headings = list(_HEADING.finditer(text))
        if not headings or "spell" not in (lead := text[: headings[0].start()]):
            return False
        ends = [each.start() for each in headings[1:]] + [len(text)]
        lists = [text[each.end() : end] for each, end in zip(headings, ends, strict=True)]
        if not any(each.strip() for each in lists):
            return False
        self._numbers = self._numbers_in(lead)
        for heading, listed in zip(headings, lists, strict=True):
            listed, _, remark = listed.partition(". ")
            listed, cast_already, _ = listed.partition("@ casts these spells")
            if remark or cast_already:
                self._played.leave("spellcasting", is_in_part=True)
            if heading["slots"]:
                self._played.resources[f"slot {heading['level']}"] = int(heading["slots"])
            limit: Fields = {"uses": int(heading["uses"])} if heading["uses"] else {}
            for item in _ITEM.findall(listed):
                name = self._add(item, usual | limit, bool(heading["slots"]))
                if name and limit and not heading["each"]:  # They have those uses between them.
                    limit = limit if "shares" in limit else {"shares": name}
        return True

    def read_single(self, text: str, usual: Fields, title: str) -> bool:
        """Adds the spells of an action that casts one of a few, and says whether it does that."""
        if not (found := _ONE_SPELL.fullmatch(text)):
            return False
        rest = found["rest"] or ""
        if rest == _AGAIN:
            usual, rest = usual | {"recharge": 1}, ""
        if numbers := self._numbers_in(text):
            self._numbers = numbers
        for item in re.split(",? or |, ", found["names"]):
            is_legendary = usual.get("action") == "legendary"
            name = self._add(item, usual, False, title if is_legendary else "")
            if name and usual.keys() & {"uses", "recharge"}:
                kept = {key: each for key, each in usual.items() if key not in ("uses", "recharge")}
                usual = kept | {"shares": name}
        if not _SAYS_NO_MORE.fullmatch(rest):
            self._played.leave(title, is_in_part=True)
        return True

    def _numbers_in(self, text: str) -> Fields:
        numbers, stats = Fields(), self._played.stats
        if found := _DC.search(text):
            numbers["difficulty"] = int(found[1])
            stats.setdefault("spell_dc", int(found[1]))
        if found := _TO_HIT.search(text):
            numbers["attack"] = int(found[1])
        elif numbers:
            numbers["attack"] = numbers["difficulty"] - 8
        if numbers.get("attack") is not None:
            stats.setdefault("spell_attack", numbers["attack"])
        if found := _CASTER_LEVEL.search(text):
            self._level = int(found[1])
        found = _ABILITY.search(text)
        score = self._caster.scores.get((found[1] or found[2])[:3]) if found else None
        if (modifier := modifier_of(str(score))) is not None:
            stats.setdefault("spell_bonus", modifier)
        return numbers

    def _add(self, item: str, usual: Fields, has_slots: bool, title: str = "") -> str | None:
        """Adds one spell and returns its name, or else names it as not played."""
        name, _, remark = (each.strip(" .-)") for each in item.partition("("))
        name, version = name.removeprefix("and ")[:60], _VERSION.search(remark)
        if not name or name in no_bearing.SPELLS:
            return None
        level = int(version[1] or version[2]) if version else 0
        if not (spell := self._book.find(_OTHER_NAMES.get(name, name), level)):
            self._played.leave(name)
            return None
        if not has_slots:
            spell = {key: each for key, each in spell.items() if key not in ("costs", "higher")}
        if spell.get("spell") == 0:
            spell |= _grown(spell, 1 + sum(self._level >= each for each in _CANTRIP_STEPS))
        if "save" in spell and "difficulty" in self._numbers and not spell.get("cancels"):
            spell["difficulty"] = self._numbers["difficulty"]
        if spell.get("attack") == "spell" and "attack" in self._numbers:
            spell["attack"] = self._numbers["attack"]
        if remark == "self only":
            spell["range"] = 0
        elif remark and not version:
            self._played.leave(name, is_in_part=True)
        if self._caster.is_of_2024 and name in _CHANGED_IN_2024:
            self._played.leave(f"{name} (played as in 2014)")
        if "when" in spell or usual.get("action") == "reaction":  # Its own moment stands.
            usual = {key: each for key, each in usual.items() if key != "action"}
        if title and "uses" in self._played.abilities.get(name, {}):  # It is the listed spell.
            usual = usual | {"shares": name}
        return self._played.add(f"{title} ({name})" if title else name, spell | usual)


def _grown(cantrip: Fields, steps: int) -> Fields:
    """Returns the fields of a cantrip that change with its caster's level."""
    if cantrip["name"] == "eldritch blast":
        return {"times": steps}
    damage = str(cantrip.get("damage"))
    return {"damage": f"{steps}{damage[1:]}"} if damage.startswith("1d") else {}
