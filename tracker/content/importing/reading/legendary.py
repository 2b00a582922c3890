"""Reads the legendary actions that name another action of the creature's."""

import re

from tracker.content.importing.reading.feature import Fields, Played
from tracker.content.importing.reading.wording import COUNT
from tracker.dice.rolling import typical_total

_HOW_MANY = re.compile(rf"can take ({COUNT}) legendary actions|legendary action uses: (\d)")
_ACTS = re.compile(
    r"@ (?:(?:moves|flies) up to (?P<half>half )?(?P<moves>its (?:fly )?speed)"
    r"(?: without provoking opportunity attacks)?,? and (?:it )?)?"
    r"(?P<deeds>(?:makes|uses) [a-z' -]{1,100})"
    r"(?P<once>\. @ can't take this action again until the start of its next turn)?"
)
_DEED = re.compile(r"(?:makes (?:an?|one) (?:attack with its )?|uses (?:its )?)?(.*?)(?: attack)?")
_LIMITS = ("uses", "recharge")


def uses_in(text: str) -> str | None:
    """Returns the word for how many legendary actions the text allows, if it says."""
    return (found[1] or found[2]) if (found := _HOW_MANY.search(text)) else None


def read_reference(name: str, text: str, usual: Fields, speed: int, played: Played) -> bool:
    """Makes legendary options of the actions that the text names, and says whether it names any."""
    if text == "@ casts a cantrip":
        cantrips = [each for each in played.abilities.values() if each.get("spell") == 0]
        cantrips = [each for each in cantrips if each["damage"] != "none"] if cantrips else []
        for each in sorted(cantrips, key=lambda each: -typical_total(each["damage"].split()[0]))[
            :2
        ]:
            played.add(f"{name} ({each['name']})", each | usual)
        return bool(cantrips)
    if not (found := _ACTS.fullmatch(text)):
        return False
    moves = {"moves": speed // 2 if found["half"] else speed} if found["moves"] else {}
    deeds, known = found["deeds"].split(" or "), 0
    for deed in deeds:
        words = deed_found[1] if (deed_found := _DEED.fullmatch(deed)) else deed
        if attack := played.attack_named(words):
            cost = {"costs": int(usual["costs"])} if "costs" in usual else {}
            if not attack.get("extra"):
                attack |= {"extra": True} | cost | moves
                known += not found["once"]
        elif ability := played.abilities.get(words):
            own = {key: each for key, each in ability.items() if key not in (*_LIMITS, "quick")}
            own |= {"shares": words} if ability.keys() & _LIMITS else {}
            played.add(
                name if len(deeds) == 1 and name != words else f"{words} (legendary)",
                own | usual | moves | ({"recharge": 1} if found["once"] else {}),
            )
            known += 1
        elif words in played.not_played:
            known += 1
    if known < len(deeds):
        played.leave(name, is_in_part=bool(known))
    return True
