"""Reads a multiattack: the ways of making it, and the abilities that go with it.

The tracker suggests one routine close up and one from afar, so of each kind the strongest way is
taken. Any other attack may be made in the place of one of those, which covers the choices.
"""

import re
from collections import Counter
from itertools import product

from tracker.content.importing.reading.feature import Fields, Played
from tracker.content.importing.reading.wording import (
    COUNT,
    MAX_SENTENCE,
    NAME,
    all_of,
    count_of,
    sentences,
)
from tracker.dice.rolling import typical_total

Way = Counter[str]

_MOST = 20
_COUNTED = ("recharge", "uses", "shares", "costs")
_REMARK = re.compile(r" ?\([a-z0-9 ]{1,30}\)|,? if (?:it can|available),?")
_LEAD = re.compile(
    r"(?:in [a-z ]{1,30} form, |while flying, |alternatively, |or |if it has an? [a-z]+ drawn, "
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
    ways, is_whole = list[Way](), True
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
            facts = ["is flying"] * ("while flying" in lead[0])
            is_whole &= _swap(swap["what"], swap["count"] or "one", played, facts)
            _keep_a_place_for(swap["what"], swap.groupdict().get("old", ""), ways, played)
        elif follows := _IF_IT_HITS.fullmatch(sentence):
            is_whole &= _follow_a_hit(follows[1], ways, played)
        elif _ANOTHER_TARGET.fullmatch(sentence) and len(ways) == 1:
            for name in ways[0]:
                _limit(played.attacks[name], "new target")
        elif not _SAYS_NOTHING_NEW.fullmatch(rest):
            new, is_read = _ways_in(_SAYS_NOTHING_NEW.sub("", rest).removeprefix(" or "), played)
            is_whole &= is_read or _is_for_other_forms(rest, text, played)
            if lead["also"] and ways:
                ways[-1] += new[0] if new else Way()
            else:
                ways += new
    set_counts(ways, played)
    if ways and is_whole:
        _give_the_rest_the_whole_action(ways, played)
    return is_whole if ways else None


def _give_the_rest_the_whole_action(ways: list[Way], played: Played) -> None:
    """Has each attack that is no part of the multiattack take the place of all of it."""
    inside = played.stand_ins.union(*ways)
    for name, others in played.variants.items():
        inside |= {name, *others} if inside & {name, *others} else set()
    most = min(max(way.total() for way in ways), _MOST)
    for name, attack in played.attacks.items():
        if name not in inside and most > 1:
            attack.setdefault("replaces", most)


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
    for name in ways[0]:
        _limit(played.attacks[name], "first attack")
    ways[0][attack["name"]] += 1
    _limit(attack, "first attack or target just hit")
    played.attacks[attack["name"]] = played.attacks.pop(attack["name"])  # It goes last.
    return True


def _traded(trade: re.Match[str], ways: list[Way], played: Played) -> list[Way]:
    """Returns the further ways that come of making some attacks in the place of several others."""
    new, old = played.attack_named(trade[2]), played.attack_named(trade[4])
    if not (new and old):
        return []
    if count_of(trade[1]) == 1 < count_of(trade[3]) <= _MOST:
        new["replaces"] = count_of(trade[3])
    gained, given = Way({new["name"]: count_of(trade[1])}), Way({old["name"]: count_of(trade[3])})
    return [way - given + gained for way in ways[:_MOST] if way >= given]


def _ways_in(text: str, played: Played) -> tuple[list[Way], bool]:
    close = [name for name, each in played.attacks.items() if _is_close(each)]
    if found := _ONE_OF_A_KIND.fullmatch(text):
        once, count = played.attack_named(found[2]), count_of(found[1])
        plain = _plain(played, list(played.attacks))
        others = [name for name in plain if not once or name != once["name"]]
        ways = [Way({name: count}) for name in others]
        ways += [Way({once["name"]: 1, name: count - 1}) for name in others if once]
        if once:
            _limit(once, "unused")
        return ways, bool(ways)
    if found := _EACH_ANOTHER.fullmatch(text):
        best = sorted(_plain(played, close), key=lambda name: -_worth(Way([name]), played))
        return [Way(best[: count_of(found[1])])], True
    text = _ANY_MIX.sub(
        lambda mix: "attacks with " + re.sub(",? or (?:its )?|, ", "/", mix[1] or mix[2]), text
    )
    ways, is_whole = [], True
    for way in _NEXT_WAY.split(text.replace("makes either ", "makes "))[:_MOST]:
        in_all = _IN_ALL.match(way)
        items = _NEXT_ITEM.split(way[in_all.end() :] if in_all else way)[:6]
        choices = [_choices(each.strip(), played) for each in items]
        is_whole &= all(choices)
        picks = product(*[each[:4] for each in choices if each])
        ways += [way for each in picks if (way := sum(each, Way()))]
    return ways, is_whole


def _plain(played: Played, names: list[str]) -> list[str]:
    """Returns the names without a weapon's second way of use, and attacks with a proviso."""
    variants = {each for listed in played.variants.values() for each in listed}
    plain = [name for name in names if name not in variants]
    return [name for name in plain if "only_if" not in played.attacks[name]] or plain


def _choices(item: str, played: Played) -> list[Way]:
    """Returns the ways to make one item such as `two with its claws`. None, if it is unknown."""
    if uses := _USES.fullmatch(item):
        return _uses(uses[1], count_of(uses[2] or "once"), played)
    if not (found := _ITEM.fullmatch(item)):
        return []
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
        return [Way({_thrown(name, played): count}) for name in names]
    # With no kind stated, a weapon that can be thrown may be thrown as often.
    can_throw = [
        name for name in names if not found["kind"] and count > 1 and _is_both(name, played)
    ]
    return [Way({name: count}) for name in names + [_thrown(each, played) for each in can_throw]]


def _uses(words: str, count: int, played: Played) -> list[Way]:
    """Returns the ways to use one of the named actions. An ability is marked to go with them."""
    ways = []
    for name in words.split(" or "):
        if attack := played.attack_named(name):
            ways.append(Way({attack["name"]: count}))
        elif name in played.abilities and count == 1:
            played.abilities[name]["action"] = "with attacks"
            ways.append(Way())
        elif name not in played.not_played:  # What is left to the GM is named already.
            return []
    return ways or [Way()]


def _swap(what: str, count: str, played: Played, facts: list[str]) -> bool:
    """Lets the named actions stand in for one attack, and says whether that is all it says."""
    is_whole, is_one = True, count in ("one", "any", "an", "a")
    for name in _CASTS.sub("", what).split(" or "):
        if name in played.not_played:
            continue
        if is_one and (attack := played.attack_named(name)):
            played.stand_ins.add(attack["name"])
            if limits := [*facts, *(["unused"] * (count != "any"))]:
                _limit(attack, f"first attack or {' and '.join(limits)}")
            continue
        if is_one and name in played.abilities:
            played.abilities[name]["action"] = "attack"
            if count != "any" and not played.abilities[name].keys() & _COUNTED:
                played.abilities[name]["recharge"] = 1
        elif name in played.abilities and count != "any" and 1 < count_of(count) <= _MOST:
            played.abilities[name] |= {"action": "attack", "replaces": count_of(count)}
        else:
            is_whole = False
    return is_whole


def _keep_a_place_for(name: str, old: str, ways: list[Way], played: Played) -> None:
    """Lets an ability that stands in for certain attacks be used only while one is left."""
    named = [played.attack_named(each.strip()) for each in old.split(" or ")]
    single = [at["name"] for at in named if at and all(way[at["name"]] <= 1 for way in ways)]
    if name in played.abilities and len(single) == len(named):
        _limit(played.abilities[name], " or ".join(f"unused {each}" for each in single))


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


def _worth(way: Way, played: Played) -> float:
    def typical(attack: Fields) -> float:
        parts = attack["damage"].split(" + ")
        parts += [each["damage"] for each in attack.get("on_hit", ()) if "damage" in each]
        has_rider = any("condition" in each for each in attack.get("on_hit", ()))
        damage = sum(typical_total(each.partition(" ")[0]) for each in parts) + 3 * has_rider
        return float(damage * (10 + attack["bonus"]))

    return sum(count * typical(played.attacks[name]) for name, count in way.items())


def set_counts(ways: list[Way], played: Played) -> None:
    """Gives the attacks the counts of the best way of each kind. With no way, it makes one."""
    attacks = played.attacks
    for is_close in (True, False):
        alike = [name for name, each in attacks.items() if _is_close(each) == is_close]
        own = [Way({name: way[name] for name in alike if way[name]}) for way in ways]
        own = [way for way in own if way] or [
            Way([name]) for name in _plain(played, alike) or alike
        ]
        best = max(own, key=lambda way: _worth(way, played), default=Way())
        for name in alike:
            attacks[name]["count"] = min(best[name], _MOST)
    has_far = not all(map(_is_close, attacks.values()))
    for name, attack in list(attacks.items()) if not has_far else ():
        # Otherwise it would be thrown as often as it strikes.
        if attack["count"] > 1 and "range" in attack:
            attacks[_thrown(name, played)]["count"] = 1
