"""Reads an action that makes an attack roll, in the wording of 2014 or of 2024."""

import re

from tracker.content.importing.reading.feature import TWO_HANDED, Feature, Fields, Played
from tracker.content.importing.reading.outcomes.outcome import Outcome
from tracker.content.importing.reading.outcomes.reader import read_outcome
from tracker.content.importing.reading.wording import (
    CONDITION,
    DAMAGE,
    DICE,
    SIZE,
    SIZES,
    all_of,
    damage_parts,
    limits_in,
)

_USUAL_REACH = 5
_HEAD = re.compile(
    r"(?P<kind>[a-z ]{0,40}?)(?: ?(?:attack(?: roll)?)?: ?)?(?P<bonus>[-+] ?\d{1,2})"
    r"(?P<to_hit> to hit)?(?: \((?P<remark>[^()]{1,120})\))?"
)
_DISTANCES = re.compile(
    r"(?:,? ?reach (?P<reach>\d{1,3}) ?feet\.?)?"
    r"(?:(?:,| or| and)? ?ranged? (?P<range>\d{1,4})(?: "
    r"feet\.?)?(?:/(?P<long>\d{1,4}))?(?: ?feet)?)?"
    r"(?:,? (?P<whom>(?:one|two|up to) [^.:]{1,160}?)(?=\.|,? hit:|$))?[.,]* ?(?:hit: ?)?"
)
_SHORT_DAMAGE = re.compile(rf"({DICE}) (?!damage)([a-z]{{3,12}})")
_SHORT_PART = rf"{DICE} (?!damage)[a-z]{{3,12}}(?: damage)?"
_SHORT_FORM = re.compile(
    r",? (\d{1,4}(?:/\d{1,4})?)(?:'| feet\.?),? (one (?:target|creature))[,.]{0,2} "
    rf"({_SHORT_PART}(?: ?\+ ?{_SHORT_PART}){{0,3}})"
)
_ANYBODY = re.compile(r"one (?:target|creature)(?: in @'s space)?")
_OF_A_KIND = re.compile(rf"one (?:({SIZE}) or smaller|({CONDITION})) (?:target|creature)")
_DAMAGE = re.compile(rf"{DAMAGE}(?:,? (?:plus|and) {DAMAGE}(?! if| at)){{0,3}}")
_MORE = re.compile(rf",? plus ({DAMAGE})(?! if)")
_OTHERWISE = re.compile(
    rf"(?: in melee)?,? (or |plus )?({DAMAGE}(?: plus {DAMAGE})?) (?:(?P<far>at range)"
    r"|(?P<hands>if (?:used|wielded) with two hands(?: to make a melee attack)?)"
    r"|(?P<weak>if @ (?:has half of its hit points or fewer|is bloodied))"
    r"|(?P<prey>if the target is bloodied)"
    r"|(?P<edge>if the attack roll had advantage)"
    r"|if @ moved (?P<charge>\d{1,3})\+ feet straight toward the target immediately before the hit)"
)
_FRENZY = "with advantage if the target doesn't have all its hit points"
_TRIPLES = re.compile(
    r"\. if @ scores a critical hit, it rolls damage dice three times, instead of twice"
)
_BONUS = re.compile(r"[-+]\d+(?= |$)")
_DICE = re.compile(r"(?:(\d+)d(\d+))?([-+]?\d+)?(?: (\w+))?")


def read_attack(feature: Feature, text: str, played: Played) -> bool:
    """Adds the attack, and says whether the text is one."""
    head = _HEAD.match(text)
    if not head or not (head["to_hit"] or "attack" in head[0]):
        return False
    if "hit:" not in text:
        text = text[: head.end()] + _in_full(text[head.end() :], "ranged" in head["kind"])
    where = _DISTANCES.match(text, head.end())
    assert where
    name, rest = feature.name, text[where.end() :]
    if name in played.attacks:
        name = " ".join(re.findall(r"[\w']+", feature.title.lower()))[:60].strip()
    hit = _DAMAGE.match(rest)
    damage, rest = (damage_parts(hit[0]), rest[hit.end() :]) if hit else ([], rest)
    attack: Fields = {"name": name, "bonus": int(head["bonus"].replace(" ", "")), "count": 0}
    attack |= {key: int(where[key]) for key in ("reach", "range", "long") if where[key]}
    if "range" not in attack and attack.get("reach", 0) <= _USUAL_REACH:
        attack.pop("reach", None)
    attack |= {"magical": True} if "spell" in head["kind"] else {}

    other = _OTHERWISE.match(rest) if damage else None
    rest = rest[other.end() :] if other else rest
    more = _MORE.match(rest) if other else None
    added, rest = (damage_parts(more[1]), rest[more.end() :]) if more else ([], rest)
    rest, triples = _TRIPLES.subn("", rest)
    outcome = read_outcome(rest)
    if triples:
        dice = " + ".join(_BONUS.sub("", each) for each in damage)
        outcome.parts.append({"only_if": "critical", "damage": dice})
    if name in played.attacks or not (damage or outcome.effective):
        return False
    outcome.is_whole &= _limit_targets(where["whom"], attack)
    outcome.is_whole &= head["remark"] in (None, _FRENZY)
    attack["damage"] = " + ".join(damage + added) or "0"
    if damage and feature.section == "action" and not limits_in(feature.title):
        _join_a_charge_to_the_blow(attack, outcome, played)
    attack |= {"on_hit": outcome.effective} if outcome.effective else {}
    attack |= {"grips": outcome.grips} if outcome.grips else {}
    if feature.listed_bonus not in (None, 0, attack["bonus"]):
        played.overruled.append(name)

    if (limits := limits_in(feature.title)) or feature.section != "action":
        ability, is_whole = as_ability(attack)
        kind = {"action": feature.section} if feature.section in ("bonus", "legendary") else {}
        played.add(name, ability | limits | kind)
        outcome.is_whole &= is_whole and not (other or outcome.on_the_held)
    else:
        played.attacks[name] = attack
        if other:
            outcome.is_whole &= _add_other_damage(attack, other, added, played)
        for each in outcome.on_the_held:
            facts = f"target held and with {name}" if "always" in each else outcome.facts_of_hold
            played.add(f"{name} hold", each | {"only_if": facts})
    if outcome.at_once and (second := played.attack_named(outcome.at_once)):
        ability, is_whole = as_ability(second)
        # The blow that it follows was the first attack.
        needs = [
            at for at in outcome.part.get("only_if", "").split(" and ") if at != "first attack"
        ]
        facts = all_of(" and ".join(needs), f"hit with {name}")
        once = {"quick": True, "recharge": 1, "only_if": facts}
        played.add(f"{second['name']} after {name}", ability | once)
        outcome.is_whole &= is_whole
    elif outcome.at_once:
        outcome.is_whole = False
    if head["remark"] == _FRENZY:
        _add_trait(played, name, "frenzy", "target hurt", advantage=1)
    if not outcome.is_whole or outcome.follow_up or outcome.moves is not None:
        played.leave(name, is_in_part=True)
    return True


def _in_full(rest: str, is_ranged: bool) -> str:
    """Spells out the short form that some books have: `5 feet, one target, 1d6 fire + 1d4 cold`."""
    if not (found := _SHORT_FORM.match(rest)):
        return rest
    damage = " plus ".join(
        f"{dice} {kind} damage" for dice, kind in _SHORT_DAMAGE.findall(found[3])
    )
    distance = f"{'range' if is_ranged else 'reach'} {found[1]} feet"
    return f", {distance}, {found[2]}. hit: {damage}{rest[found.end() :]}"


def _join_a_charge_to_the_blow(attack: Fields, outcome: Outcome, played: Played) -> None:
    """Moves a charge's extra damage from its rider to a trait, so that the two are one wound."""
    for part in outcome.parts:
        is_sure = "charged" in part.get("only_if", "") and not part.keys() & {"save", "unless"}
        if is_sure and (extra := dice_to_add(part.get("damage", "-"), attack["damage"])):
            _add_trait(played, attack["name"], "charge", part["only_if"], damage=extra)
            del part["damage"]


def as_ability(attack: Fields) -> tuple[Fields, bool]:
    """Returns the attack as an ability that rolls to hit, and whether that holds all of it."""
    first, *others = attack["damage"].split(" + ")
    ability = {"attack": attack["bonus"], "damage": first}
    ability |= {key: attack[key] for key in ("range", "magical", "only_if") if key in attack}
    riders = attack.get("on_hit", [])
    is_simple = len(riders) == 1 and not riders[0].keys() & {"damage", "only_if", "push"}
    ability |= riders[0] if is_simple else {}
    is_near = attack.get("reach", 0) <= _USUAL_REACH and "long" not in attack
    return ability, is_near and not others and (is_simple or not riders)


def _limit_targets(whom: str | None, attack: Fields) -> bool:
    """Keeps the attack to those targets, and says whether it could."""
    if not whom or _ANYBODY.fullmatch(whom):
        return True
    if whom in ("one target not grappled by @", "one creature not grappled by @"):
        attack["only_if"] = "target free"
        return True
    if found := _OF_A_KIND.fullmatch(whom):
        attack["only_if"] = (
            f"target size {SIZES[found[1]]}" if found[1] else f"target is {found[2]}"
        )
    return bool(found)


def _add_other_damage(
    attack: Fields, other: re.Match[str], added: list[str], played: Played
) -> bool:
    """Plays a second figure for the damage, and says whether it could."""
    name, parts = attack["name"], damage_parts(other[2])
    if other["hands"] or other["far"]:
        label, dropped = ("thrown", ["reach"]) if other["far"] else (TWO_HANDED, ["range", "long"])
        variant = {key: each for key, each in attack.items() if key not in dropped}
        variant |= {"name": f"{label} {name}", "damage": " + ".join(parts + added)}
        if "range" not in variant and variant.get("reach") == _USUAL_REACH:
            del variant["reach"]
        played.attacks[variant["name"]] = variant
        played.variants.setdefault(name, []).append(variant["name"])
        for key in ("range", "long") if other["far"] else ():
            attack.pop(key, None)
        return True
    usual = attack["damage"]
    if other["weak"]:
        if not (extra := _difference(usual, parts[0])) or len(parts) > 1:
            return False
        attack["damage"] = parts[0]
        _add_trait(played, name, "above half", None, "half life", damage=extra)
        return True
    extra = _difference(parts[0], usual) if other[1] == "or " else dice_to_add(parts[0], usual)
    label, fact = "charge", f"charged {other['charge']} and first attack"
    if other["edge"] or other["prey"]:
        label, fact = ("edge", "advantage") if other["edge"] else ("prey", "target half life")
    if len(parts) > 1:
        return False
    if extra:
        _add_trait(played, name, label, fact, damage=extra)
    elif other[1] == "or " and " + " not in usual:
        return _add_instead(attack, parts[0], label, fact, played)
    return bool(extra)


def _add_instead(attack: Fields, damage: str, label: str, fact: str, played: Played) -> bool:
    """Plays dice of another size: the attack keeps what both share, and traits add the rest."""
    name, usual, other = attack["name"], _DICE.fullmatch(attack["damage"]), _DICE.fullmatch(damage)
    if not (usual and other and other[1]) or usual[4] != other[4]:
        return False
    own, theirs = int(usual[3] or 0), int(other[3] or 0)
    if own < 1 or (usual[1] and own != theirs):
        return False
    attack["damage"] = f"{own} {usual[4] or ''}".strip()
    _add_trait(played, name, label, fact, damage=f"{other[1]}d{other[2]}")
    if usual[1]:
        _add_trait(played, name, "as a rule", None, fact, damage=f"{usual[1]}d{usual[2]}")
    elif own != theirs:
        _add_trait(played, name, f"{label}, instead", fact, damage=theirs - own)
    return True


def dice_to_add(extra: str, usual: str) -> str | int | None:
    """Returns extra damage as an effect's amount, if it is plain dice of the weapon's own type."""
    found, own = _DICE.fullmatch(extra), usual.split(" + ")[0].partition(" ")[2]
    if not found or found[4] not in (None, own) or (found[1] and found[3]):
        return None
    return f"{found[1]}d{found[2]}" if found[1] else int(found[3])


def _difference(more: str, less: str) -> str | int | None:
    """Returns the dice by which one damage exceeds another, if that is all they differ in."""
    high, low = _DICE.fullmatch(more), _DICE.fullmatch(less)
    if not (high and low and high[1] and low[1]) or high.groups()[1:] != low.groups()[1:]:
        return None
    return f"{count}d{high[2]}" if (count := int(high[1]) - int(low[1])) > 0 else None


def _add_trait(
    played: Played,
    attack: str,
    label: str,
    fact: str | None,
    unless: str | None = None,
    **effects: int | str,
) -> None:
    facts = {"only_if": " and ".join(filter(None, (fact, f"with {attack}")))}
    facts |= {"unless": unless} if unless else {}
    played.add(f"{attack} ({label})", {"always": True, "effects": effects} | facts)
