"""Reads what befalls one who is swallowed, and an action that swallows one who is held."""

import re

from tracker.content.importing.reading.feature import Fields, Played
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    COUNT,
    DAMAGE,
    NAME,
    SIZES,
    all_of,
    count_of,
    damage_parts,
)

_ONE = "(?:the|a|any|that)(?: swallowed)? (?:target|creature)"
INSIDE = (
    rf"(?:while swallowed, )?{_ONE} (?:is blinded and restrained|has the blinded and restrained "
    r"conditions), (?:it )?has total cover against attacks and other effects outside @, "
    rf"and (?:it )?takes (?P<harm>{DAMAGE}(?: plus {DAMAGE})?) at the start of each of @'s turns"
    rf"(?:\. (?:@|an? [a-z ]{{1,30}}) can have only (?P<room>{COUNT}) [a-z]+ swallowed at a time)?"
    r"(?:\. if @ takes (?P<enough>\d{1,3}) damage or more on a single turn from (?:the swallowed "
    rf"creature|a creature inside it), @ must succeed on a dc (?P<dc>\d\d?) (?P<save>{ATTRIBUTE}) "
    r"saving throw at the end of that turn or regurgitate [a-z ]{1,30}, (?:each of )?which falls? "
    r"(?:prone )?in a space within \d\d? feet of @(?: and has the prone condition)?)?"
    rf"\. if @ dies, {_ONE} (?:is no longer restrained(?: by it)?|no longer has the restrained "
    r"condition) and can escape from the corpse (?:by )?using (?P<climb>\d\d?) feet of movement, "
    r"exiting prone"
)
_SMALL = "target is small or target is tiny"  # On a map, those take a square as the medium do.
_SIZE = "(?P<size>small|medium|large|huge) or smaller (?:target|creature)"
_BY_AN_ATTACK = re.compile(
    rf"@ makes one (?P<attack>{NAME}) attack against an? {_SIZE} it is grappling\. if the attack "
    rf"hits, {_ONE} (?:takes the {NAME}'s damage and )?is (?:also )?swallowed, and the grapple ends"
    rf"\. {INSIDE}"
)
_BY_A_SAVE = re.compile(
    rf"(?P<against>{ATTRIBUTE}) saving throw: dc (?P<difficulty>\d\d?), one {_SIZE} grappled by @ "
    rf"\((?:@|it) can have (?:only|up to) (?P<most>{COUNT}) creatures? swallowed at a time\)\. "
    r"failure: (?:@ swallows the target, which is no longer grappled|the target is swallowed by @, "
    rf"and the grappled condition ends)\. {INSIDE}"
)


def swallowed(found: re.Match[str]) -> Fields:
    """Returns the fields of an ability for a match that holds `INSIDE`."""
    fields: Fields = {
        "condition": "swallowed and blinded and restrained",
        "effects": {"inside": int(found["climb"])},
        "ongoing": " + ".join(damage_parts(found["harm"])),
    }
    if found["enough"]:
        fields["spits"] = f"{found['enough']} {found['save'][:3]} {found['dc']}"
    if room := found.groupdict().get("most") or found["room"]:
        fields["unless"] = f"swallowed {count_of(room)}"
    return fields


def read_swallow(name: str, text: str, usual: Fields, played: Played) -> bool:
    """Adds an action that swallows one who is held, and says whether the text is one."""
    how: Fields
    if found := _BY_A_SAVE.fullmatch(text):
        how = {"save": found["against"][:3], "difficulty": int(found["difficulty"])}
    elif (found := _BY_AN_ATTACK.fullmatch(text)) and (
        bite := played.attack_named(found["attack"])
    ):
        how = {"attack": bite["bonus"], "damage": bite["damage"]}
    else:
        return False
    size = f"target size {SIZES[found['size']]}" if found["size"] in SIZES else _SMALL
    facts = all_of("target held", size)
    reach = max([each.get("reach", 0) for each in played.attacks.values()], default=0)
    how |= {"range": reach} if reach > 5 and "save" in how else {}
    played.add(name, how | swallowed(found) | {"ends": "grappled", "only_if": facts} | usual)
    return True
