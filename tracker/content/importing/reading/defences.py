"""Reads a stat block's resistances, immunities and vulnerabilities."""

import re
from collections.abc import Collection

_PHYSICAL = "(?:bludgeoning|piercing|slashing)"
_SOME = rf"{_PHYSICAL}(?:(?:,? and |,? or |, ?|/){_PHYSICAL}){{0,2}}"
_NONMAGICAL = re.compile(
    rf"(?:non[- ]?magical ({_SOME})(?: damage)?|({_SOME})(?: damage)? (?:from|"
    r"that is) non[- ]?magic(?:al)?"
    r"(?: weapons| attacks)?)(?: (?:that (?:aren't|are not)|not made with) "
    r"(silver|adamantine)(?:ed)?"
    r"(?: weapons)?)?"
)
# A phrase that follows a list of physical types is about all of them.
_ITEM = re.compile(rf"(?:non[- ]?magical )?{_SOME}[^,]*|[^,]+")
_BETWEEN = re.compile(r",? and |, ?|/")
_COMMA = re.compile(", ?(?:and )?")
_SPELLINGS = {"exhausted": "exhaustion", "paralysed": "paralyzed"}
_SHORT_FORM = "nonmagic b/p/s attacks", "nonmagical bludgeoning, piercing, slashing"
_MAX_LENGTH = 1_000


def read_defences(text: str, known: Collection[str]) -> tuple[list[str], list[str]]:
    """Returns the defences that the game can play, and the phrases that it cannot."""
    found, unknown = list[str](), [text[_MAX_LENGTH:]] if text[_MAX_LENGTH:] else []
    in_full = text[:_MAX_LENGTH].lower().replace("’", "'").replace(*_SHORT_FORM)
    for group in in_full.split(";"):
        for part in _ITEM.findall(_COMMA.sub(",", group.strip())):
            item = part.strip(" .")
            words = [_SPELLINGS.get(each, each) for each in _BETWEEN.split(item)]
            words = [each.removesuffix(" damage") for each in words]
            if plain := _NONMAGICAL.fullmatch(item):
                found += [
                    f"nonmagical {each}" for each in re.findall(_PHYSICAL, plain[1] or plain[2])
                ]
                found += [f"except {plain[3].replace('silver', 'silvered')}"] if plain[3] else []
            elif all(each in known for each in words):
                found += words
            elif item not in ("", "none", "-", "—", "–", "⏤"):
                unknown.append(item.replace(",", ", "))
    return list(dict.fromkeys(found)), unknown
