"""Brings a feature's text into one plain wording, and names the phrases that patterns share.

In the plain wording all is in lower case, the creature is `@`, and `7 (2d6 + 1)` is `2d6+1`.
A pattern is only ever tried on a bounded stretch of text, so reading takes linear time.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from tracker.content.importing.reading.feature import Feature, Fields

MAX_READ = 2_500  # Of one feature's text. One that is longer is not played in full.
MAX_SENTENCE = 500

COUNTS = {"a": 1, "an": 1, "another": 1, "once": 1, "twice": 2} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}
SIZES = {"medium": 1, "large": 2, "huge": 3, "gargantuan": 4}
ROUNDS_IN = {"round": 1, "minute": 10, "hour": 600, "day": 9_999}

COUNT = rf"(?:{'|'.join(COUNTS)}|\d\d?)\b"
SIZE = f"(?:{'|'.join(SIZES)})"
DICE = r"\d{1,4}(?:d\d{1,3}(?:[-+]\d{1,3}d\d{1,3})?(?:[-+]\d{1,4})?)?"
ATTRIBUTE = "(?:strength|dexterity|constitution|intelligence|wisdom|charisma)"
CONDITION = (
    "(?:blinded|charmed|deafened|frightened|grappled|incapacitated|invisible|paraly[sz]ed"
    "|petrified|poisoned|prone|restrained|stunned|unconscious)"
)
CONDITIONS = f"{CONDITION}(?:(?:,? and |,? or |, )(?:knocked )?{CONDITION}){{0,9}}"
DAMAGE = rf"{DICE}(?: [a-z]{{3,12}})? damage"
FEET = r"(?<!\d)(?<!\d )(\d{1,4}) ?-?(?:feet|foot)"  # Not the end of a broken number.
ME = "(?:@|it)"
NAME = r"[a-z][a-z' -]{0,40}?"

_SIGNS = str.maketrans(
    {"’": "'", "−": "-", "–": "-", "‑": "-", "—": "--", "•": "-", "@": "", "*": ""}
)
_FEET = re.compile(r"\bft\b(?:\.(?! [A-Z]|$))?")
_AVERAGE = re.compile(
    r"\b\d{1,4} ?\( ?(\d{1,3} ?d ?\d{1,3}(?: ?[-+] ?\d{1,4}(?:d\d{1,3})?){0,2}) ?\)"
)
_HAS_DICE = re.compile(r"d ?\d")
_HAS_PRONOUN = re.compile(r"h(?<![a-rt-z]h)(?:e\b|er|im|is)")  # Quicker to rule out.
_FEW_NAMES = 8
_LOOSE_DICE = re.compile(r"(\dd\d{1,3}) ?([-+]) ?(?=\d)")
_PRONOUN = re.compile(r"\b(?:(s?he|him|her(?=[.,]| that| must))|(her|his)|(herself|himself))\b")
_THE = re.compile(r"\b(?:the|this)((?: (?!the\b)[\w-]{1,30}(?:'-\w{1,30})?){1,5})")
_SUBJECT = re.compile(
    r"(?:\b[Ii]f t|\bT)he ([a-z-]{2,30}) (?:moves at|makes|can|has adv|uses|"
    r"casts|exhales|regains|fails)"
)
_NEVER_ITSELF = {
    "target", "creature", "spell", "attack", "effect", "damage", "start", "end", "poison", "save",
    "grapple", "same", "next", "following", "of", "the", "and", "ally", "weapon", "wearer",
    "webbing", "curse", "attacker", "rider", "area",
}  # fmt: skip
_DAMAGE_PART = re.compile(rf"({DICE})(?: ([a-z]{{3,12}}))? damage")
_RECHARGE = re.compile(r"recharge (\d)")
_USES = re.compile(r"(\d{1,3}) ?/ ?(?:day|rest|short|long)")
_COSTS = re.compile(r"costs? (\d) action|\((\d) actions\)")
_CONDITION = re.compile(CONDITION)


class Wording:
    """Knows the words by which one stat block speaks of its creature."""

    def __init__(self, name: str, features: Iterable[Feature]) -> None:
        words = re.findall(r"[\w-]+(?:'-\w+)?", name.replace("’", "'")[:100].lower())
        texts = " ".join(each.text[:MAX_READ] for each in features)
        self._own = {*words, *_SUBJECT.findall(texts)} - _NEVER_ITSELF
        lower = texts.lower()
        has_article = any(f"the {each}" in lower for each in self._own)
        self._proper = [] if has_article else [" ".join(words), *words[:1], *words[-1:]]

    def plain(self, text: str) -> str:
        text = _in_plain_signs(text[:MAX_READ])
        if len(self._own) > _FEW_NAMES or any(each in text for each in self._own):
            text = _THE.sub(self._itself, text)
        for name in self._proper:
            if len(name) > 2 and name in text and name not in _NEVER_ITSELF:
                text = re.sub(rf"(?<!the )\b{re.escape(name)}\b", "@", text)
        if _HAS_PRONOUN.search(text):
            text = _PRONOUN.sub(lambda at: "it" if at[1] else "its" if at[2] else "itself", text)
        return text.replace(" .", ".").replace("..", ".").strip(" .")

    def _itself(self, found: re.Match[str]) -> str:
        words, count = found[1].split(), 0
        while count < len(words) and (
            words[count] in self._own
            or (count and words[count] == "of" and self._own & {*words[count + 1 : count + 2]})
        ):
            count += 1
        if not count or words[count : count + 1] == ["damage"]:
            return found[0]
        return " ".join(["@", *words[count:]])


@lru_cache(maxsize=2048)
def _in_plain_signs(text: str) -> str:
    if not text.isascii() or "@" in text or "*" in text:
        text = text.translate(_SIGNS)
    text = (_FEET.sub("feet", text) if "ft" in text else text).lower()
    if not _HAS_DICE.search(text):
        return text
    text = _AVERAGE.sub(lambda found: found[1].replace(" ", ""), text)
    return _LOOSE_DICE.sub(r"\1\2", text)


def sentences(text: str) -> list[str]:
    return [each for part in text.split(". ") if (each := part.strip(" ."))]


def count_of(word: str) -> int:
    return COUNTS.get(word) or int(word)


def damage_parts(text: str) -> list[str]:
    """Returns each damage in the text, in the form `2d6+1 fire`."""
    return [f"{dice} {kind}".strip() for dice, kind in _DAMAGE_PART.findall(text)]


def conditions_in(text: str) -> list[str]:
    return [each.replace("lysed", "lyzed") for each in _CONDITION.findall(text)]


def limits_in(title: str) -> Fields:
    """Returns the recharge or the uses that a feature's title states."""
    remark = title[:200].lower().partition("(")[2]
    if found := _RECHARGE.search(remark):
        return {"recharge": int(found[1])}
    if found := _USES.search(remark):
        return {"uses": int(found[1])}
    return {"uses": 1} if "recharges after" in remark else {}


def cost_in(title: str) -> int:
    found = _COSTS.search(title[:200].lower())
    return int(found[1] or found[2]) if found else 1


def all_of(facts: str | None, more: str) -> str:
    """Joins two texts of facts so that both must hold."""
    if not facts:
        return more
    return " or ".join(f"{a} and {b}" for a in facts.split(" or ") for b in more.split(" or "))


def modifier_of(score: str) -> int | None:
    """Returns an ability score's modifier, or None if the text is no score."""
    return (int(score[:9]) - 10) // 2 if score.isdecimal() else None


def proficiency_at(challenge: int) -> int:
    return 2 + max(0, challenge - 1) // 4
