"""Reads a multiattack: the ways of making it, and the abilities that go with it.

The tracker suggests one routine close up and one from afar, so of each kind the strongest way is
taken. A trait lists all the ways, so that the tracker knows what may follow another choice.
"""

import re
from collections import Counter
from itertools import combinations
from typing import NamedTuple

from tracker.content.importing.reading.feature import TWO_HANDED, Fields, Played
from tracker.content.importing.reading.wording import (
    COUNT,
    MAX_SENTENCE,
    NAME,
    all_of,
    count_of,
    sentences,
)
from tracker.dice.rolling import typical_total
from tracker.engine.combatants.combinations import Slot, parse_combinations
from tracker.text import fold

Way = Counter[Slot]


class _Swapped(NamedTuple):
    """A way that is allowed, but never the suggested one."""

    way: Way
    only_if: str = ""


_MOST = 20
_REMARK = re.compile(r" ?\([a-z0-9 ]{1,30}\)|,? if (?:it can|available),?")
_LEAD = re.compile(
    r"(?:in [a-z ]{1,30} form, |while flying, |alternatively, |or "
    r"|(?P<drawn>if it has an? [a-z]+ drawn, )"
    r"|when its (?P<ready>[a-z ]{1,40}) is available, |(?P<holds>if @ is grappling a creature, ))?"
    r"(?:(?:@|it) )?(?:then |can )?(?P<also>also )?"
)
_IN_ALL = re.compile(rf"(?:makes? )?(?:either )?{COUNT} (?:melee |weapon )*attacks(?::|--) ?")
_ONE_OF_A_KIND = re.compile(
    rf"makes? ({COUNT}) attacks, only one of which can be (?:an? |with its )({NAME})(?: attack)?"
)
_EACH_ANOTHER = re.compile(rf"makes? ({COUNT}) melee attacks, each one with a different weapon")
_ANY_MIX = re.compile(
    r"attacks,? (?:using ([a-z' ,-]{1,100}?) in any combination"
    r"|either with its ([a-z' -]{1,100}))"
)
_NEXT_WAY = re.compile(rf"(?:,|--)? ?\bor (?=(?:it |@ )?(?:makes? )?{COUNT} |uses? )")
_NEXT_ITEM = re.compile(
    rf"(?:,? and (?:also )?|, )(?=(?:it )?(?:makes? )?{COUNT} |(?:can )?uses? )"
)
_ITEM = re.compile(
    rf"(?:(?:it |@ )?makes? )?(?:either )?(?P<count>{COUNT}) (?:(?:other "
    r")?(?P<kind>melee |ranged )?"
    r"(?:weapon )?(?:attacks?)? ?(?:(?:with (?:its )?|to )(?P<with>[a-z' /-]{1,100}))?"
    r"|(?P<named>[a-z' -]{1,100}?) attacks?)"
)
_USES = re.compile(r"(?:can )?uses? (?:either )?(?:its )?([a-z' -]{1,100}?)(?: (once|twice))?")
_SWAPS = (
    re.compile(
        rf"replace (?P<count>{COUNT}|any)(?: of (?:those|its|the))? attacks? with "
        r"(?:an? |one )?(?:use of )?(?P<what>.{1,160}?)(?: attack)?"
    ),
    re.compile(
        rf"(?:use its|use|make {COUNT}) (?P<what>{NAME})(?: attack)? (?:in place|instead) of "
        rf"(?:its )?(?P<count>{COUNT}|any)?(?P<old>[a-z' ]{{1,40}})"
    ),
)
_TRADE = re.compile(rf"make ({COUNT}) ({NAME}) attacks? in place of its ({COUNT}) ({NAME}) attacks")
_IF_IT_HITS = re.compile(
    rf"if that attack hits, (?:@|it) can make one ({NAME}) attack against the same target"
)
_ANOTHER_TARGET = re.compile(r"(?:@|it) can't make both attacks against the same target")
_ONLY_COUNTS = re.compile(
    rf"(?:attack like an? [a-z]+ or )?makes? {COUNT} (?:attacks: {COUNT} )?"
    rf"(?:(?:with its [a-z]+|[a-z]+ attacks?)(?: (?:or|and) {COUNT} |$)){{1,4}}"
)
_AS_MANY = re.compile(rf"as many ({NAME}) attacks as it has ([a-z]{{1,20}})")
_HAS_SO_MANY = re.compile(rf"has ({COUNT}) ([a-z]{{1,20}})")
_ROLLED = re.compile(r"\b[1-9]d[1-9]\b")
_CASTS = re.compile(r"spellcasting to cast ")
_SAYS_NOTHING_NEW = re.compile(r"attack like an? [a-z]+(?: or an? [a-z]+)?")


def with_counts_settled(text: str, traits: str) -> str:
    """Puts a number in place of dice, or of a count of limbs that a trait gives."""

    def limbs(found: re.Match[str]) -> str:
        counts = {limb: count for count, limb in _HAS_SO_MANY.findall(traits)}
        return f"{counts[found[2]]} {found[1]} attacks" if found[2] in counts else found[0]

    text = _ROLLED.sub(lambda dice: str(int(typical_total(dice[0]))), text)
    return _AS_MANY.sub(limbs, text, count=1)


def read_multiattack(text: str, played: Played) -> bool | None:
    """Sets the counts and the kinds of action. Says whether all was read, or None for nothing."""
    ways, swapped, is_whole = list[Way](), list[_Swapped](), True
    for sentence in sentences(_REMARK.sub("", text)):
        lead = _LEAD.match(sentence)
        assert lead
        rest = sentence[lead.end() :]
        if lead["ready"]:  # It is then called by its last word.
            rest = rest.replace(f"the {lead['ready'].split()[-1]} ", f"its {lead['ready']} ")
        if lead["holds"]:
            used = _USES.fullmatch(rest)
            is_whole &= "target held" in played.abilities.get(used[1] if used else "", {}).get(
                "only_if", ""
            )
        if len(rest) > MAX_SENTENCE:
            is_whole = False
        elif (trade := _TRADE.fullmatch(rest)) and (traded := _traded(trade, ways, played)):
            ways += traded
        elif swap := next(filter(None, (each.fullmatch(rest) for each in _SWAPS)), None):
            others, is_read = _swap(swap, ways, played)
            facts = "is flying" if "while flying" in lead[0] else ""
            swapped += [_Swapped(each, facts) for each in others]
            is_whole &= is_read
        elif follows := _IF_IT_HITS.fullmatch(sentence):
            is_whole &= _follow_a_hit(follows[1], ways, played)
        elif _ANOTHER_TARGET.fullmatch(sentence) and len(ways) == 1:
            for name in _names_in(ways[0]):
                _limit(played.attacks[name], "new target")
        elif not _SAYS_NOTHING_NEW.fullmatch(rest):
            new, is_read = _ways_in(_SAYS_NOTHING_NEW.sub("", rest).removeprefix(" or "), played)
            is_whole &= is_read or _is_for_other_forms(rest, text, played)
            if lead["drawn"] and ways:  # The second weapon needs a free hand.
                swapped.append(_Swapped(Way(ways[-1])))
                ways[-1] = Way({_in_one_hand(slot): count for slot, count in ways[-1].items()})
            if lead["also"] and ways:
                ways[-1] += new[0] if new else Way()
            else:
                ways += new
    set_counts(ways, played)
    if ways and is_whole:
        return _add_the_trait([*map(_Swapped, ways), *swapped], played)
    return is_whole if ways else None


def _add_the_trait(ways: list[_Swapped], played: Played) -> bool:
    """Lists the ways in a trait, if there is any choice. Says whether a trait can hold them."""
    if len(played.attacks) == 1 and len(ways) == 1:
        return True
    texts = [
        ", ".join(
            "/".join(slot) + (f" x{count}" if count > 1 else "") for slot, count in way.items()
        )
        + (f" if {facts}" if facts else "")
        for way, facts in ways
    ]
    try:
        read_back = parse_combinations(text := "; ".join(dict.fromkeys(texts)))
    except ValueError:
        return False
    names = {fold(name) for way, _ in ways for name in _names_in(way)}
    if names != {name for each in read_back for slot in each.slots for name in slot}:
        return False  # A name holds a comma, or the like.
    played.add("multiattack", {"always": True, "combines": text})
    return True


def _names_in(way: Way) -> list[str]:
    return [name for slot in way for name in slot]


def _slot(names: list[str], played: Played) -> Slot:
    """Returns the attacks' names, and after them those of the same weapons in both hands."""
    both_hands = [
        f"{TWO_HANDED} {name}" for name in names if f"{TWO_HANDED} {name}" in played.attacks
    ]
    return tuple(dict.fromkeys([*names, *both_hands]))


def _in_one_hand(slot: Slot) -> Slot:
    return tuple([name for name in slot if not name.startswith(f"{TWO_HANDED} ")]) or slot


def _is_for_other_forms(sentence: str, text: str, played: Played) -> bool:
    """Says whether the sentence only counts attacks, in one of several blocks for a creature."""
    has_forms = any("transforms" in each for each in played.abilities.values())
    return has_forms and " form" in text and bool(_ONLY_COUNTS.fullmatch(sentence))


def _limit(attack: Fields, facts: str) -> None:
    attack["only_if"] = all_of(attack.get("only_if"), facts)


def _follow_a_hit(words: str, ways: list[Way], played: Played) -> bool:
    """Adds an attack that needs a hit before it, unless it is the whole action."""
    if not (len(ways) == 1 and (attack := played.attack_named(words))):
        return False
    for name in _names_in(ways[0]):
        _limit(played.attacks[name], "first attack")
    ways[0][attack["name"],] += 1
    _limit(attack, "first attack or target just hit")
    played.attacks[attack["name"]] = played.attacks.pop(attack["name"])  # It goes last.
    return True


def _traded(trade: re.Match[str], ways: list[Way], played: Played) -> list[Way]:
    """Returns the further ways that come of making some attacks in the place of several others."""
    new, old = played.attack_named(trade[2]), played.attack_named(trade[4])
    if not (new and old):
        return []
    gained = Way({_slot([new["name"]], played): count_of(trade[1])})
    given = Way({_slot([old["name"]], played): count_of(trade[3])})
    return [way - given + gained for way in ways[:_MOST] if way >= given]


def _ways_in(text: str, played: Played) -> tuple[list[Way], bool]:
    if found := _ONE_OF_A_KIND.fullmatch(text):
        once, count = played.attack_named(found[2]), count_of(found[1])
        others = [
            at for at in _plain(played, list(played.attacks)) if not once or at != once["name"]
        ]
        if not others:
            return [], False
        free = _slot([once["name"], *others] if once else others, played)
        return [Way([free]) + Way({_slot(others, played): count - 1})], True
    if found := _EACH_ANOTHER.fullmatch(text):
        close = _plain(played, [name for name, each in played.attacks.items() if _is_close(each)])
        picks = combinations(close[:6], min(count_of(found[1]), len(close[:6])))
        return [Way(_slot([name], played) for name in each) for each in picks if each], True
    text = _ANY_MIX.sub(
        lambda mix: "attacks with " + re.sub(",? or (?:its )?|, ", "/", mix[1] or mix[2]), text
    )
    ways, is_whole = [], True
    for way in _NEXT_WAY.split(text.replace("makes either ", "makes "))[:_MOST]:
        in_all = _IN_ALL.match(way)
        items = _NEXT_ITEM.split(way[in_all.end() :] if in_all else way)[:6]
        parts = [_part(each.strip(), played) for each in items]
        is_whole &= None not in parts
        ways.append(sum(filter(None, parts), Way()))
    return list(filter(None, ways)), is_whole


def _plain(played: Played, names: list[str]) -> list[str]:
    """Returns the names without a weapon's second way of use, and attacks with a proviso."""
    variants = {each for listed in played.variants.values() for each in listed}
    plain = [name for name in names if name not in variants]
    return [name for name in plain if "only_if" not in played.attacks[name]] or plain


def _part(item: str, played: Played) -> Way | None:
    """Returns the attacks of one item such as `two with its claws`, or None if it is unknown."""
    if uses := _USES.fullmatch(item):
        return _uses(uses[1], count_of(uses[2] or "once"), played)
    if not (found := _ITEM.fullmatch(item)):
        return None
    count, is_far = count_of(found["count"]), found["kind"] == "ranged "
    if words := found["with"] or found["named"]:
        named = [played.attack_named(each) for each in re.split(" or |/", words)]
        if not all(named):
            return _uses(words, count, played)
        names = [each["name"] for each in named if each]
    else:
        names = _plain(played, list(played.attacks))
        if found["kind"]:
            suits = (lambda each: "range" in each) if is_far else _is_close
            names = [name for name in names if suits(played.attacks[name])]
    if is_far:
        names = [_thrown(name, played) for name in names]
    elif not found["kind"] and count > 1:  # A weapon that can be thrown may be thrown as often.
        names += [_thrown(name, played) for name in names if _is_both(name, played)]
    return Way({_slot(names, played): count}) if names else None


def _uses(words: str, count: int, played: Played) -> Way | None:
    """Returns the use of one of the named actions. An ability is marked to go with the attacks."""
    names = []
    for name in words.split(" or "):
        if attack := played.attack_named(name):
            names.append(attack["name"])
        elif name in played.abilities and count == 1:
            played.abilities[name]["action"] = "with attacks"
        elif name not in played.not_played:  # What is left to the GM is named already.
            return None
    return Way({_slot(names, played): count} if names else {})


def _swap(swap: re.Match[str], ways: list[Way], played: Played) -> tuple[list[Way], bool]:
    """Returns the ways in which the named actions stand in, and whether that is all it says."""
    is_any, is_whole, names = swap["count"] == "any", True, list[str]()
    count = 1 if is_any else count_of(swap["count"] or "one")
    for name in _CASTS.sub("", swap["what"]).split(" or "):
        if name in played.not_played:
            continue
        if count == 1 and (attack := played.attack_named(name)):
            names.append(attack["name"])
        elif name in played.abilities and 0 < count <= _MOST:
            names.append(name)
            ability = played.abilities[name]
            ability |= {"action": "attack"} | ({"replaces": count} if count > 1 else {})
        else:
            is_whole = False
    if not names:
        return [], is_whole
    if is_any:
        return [
            Way({(*slot, *names): n for slot, n in way.items()}) for way in ways[:_MOST]
        ], is_whole
    named = [
        played.attack_named(at.strip().removesuffix(" attack"))
        for at in swap.groupdict().get("old", "").split(" or ")
    ]
    old = {each["name"] for each in named if each}
    return [
        way - Way({slot: count}) + Way({_slot(names, played): count})
        for way in ways[:_MOST]
        for slot in way
        if way[slot] >= count and (not old or old.intersection(slot))
    ], is_whole


def _is_close(attack: Fields) -> bool:
    return "range" not in attack or "reach" in attack


def _is_both(name: str, played: Played) -> bool:
    return played.attacks[name].keys() >= {"reach", "range"} or f"thrown {name}" in played.attacks


def _thrown(name: str, played: Played) -> str:
    """Returns the name of the attack as it is made from afar, which is added if need be."""
    attack, thrown = played.attacks[name], f"thrown {name}"
    if attack.keys() >= {"reach", "range"} and thrown not in played.attacks:
        played.attacks[thrown] = {key: each for key, each in attack.items() if key != "reach"}
        played.attacks[thrown]["name"] = thrown
        played.variants.setdefault(name, []).append(thrown)
    return thrown if thrown in played.attacks else name


def _worth(name: str, played: Played) -> float:
    attack = played.attacks[name]
    parts = attack["damage"].split(" + ")
    parts += [each["damage"] for each in attack.get("on_hit", ()) if "damage" in each]
    has_rider = any("condition" in each for each in attack.get("on_hit", ()))
    damage = sum(typical_total(each.partition(" ")[0]) for each in parts) + 3 * has_rider
    return float(damage * (10 + attack["bonus"]))


def _best_counts(way: Way, among: list[str], played: Played) -> Counter[str]:
    """Fills each of the way's slots with the strongest of these attacks that fits it."""
    counts = Counter[str]()
    for slot, count in way.items():
        if fitting := [name for name in _in_one_hand(slot) if name in among]:
            counts[max(fitting, key=lambda name: _worth(name, played))] += count
    return counts


def set_counts(ways: list[Way], played: Played) -> None:
    """Gives the attacks the counts of the best way of each kind. With no way, it makes one."""
    attacks = played.attacks
    for is_close in (True, False):
        alike = [name for name, each in attacks.items() if _is_close(each) == is_close]
        own = [counts for way in ways if (counts := _best_counts(way, alike, played))]
        best = max(
            own or [Counter([name]) for name in _plain(played, alike) or alike],
            key=lambda counts: sum(_worth(name, played) for name in counts.elements()),
            default=Counter[str](),
        )
        for name in alike:
            attacks[name]["count"] = min(best[name], _MOST)
    has_far = not all(map(_is_close, attacks.values()))
    for name, attack in list(attacks.items()) if not has_far else ():
        # Otherwise it would be thrown as often as it strikes.
        if attack["count"] > 1 and "range" in attack:
            attacks[_thrown(name, played)]["count"] = 1
