"""The traits that work on those who are near."""

import re

from tracker.content.importing.reading.feature import Fields
from tracker.content.importing.reading.outcomes.reader import read_outcome
from tracker.content.importing.reading.saves import read_save
from tracker.content.importing.reading.traits.trait import Found, Patterns, Trait
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    DAMAGE,
    FEET,
    ROUNDS_IN,
    damage_parts,
)

PATTERNS = Patterns()
_MOST_HOLDERS = 10


@PATTERNS.add(
    rf"at the start of each of its turns, @ deals ({DAMAGE}) to any creature grappling it"
)
def _hurts_to_hold(trait: Trait, found: Found) -> None:
    trait.add(
        when="turn start",
        only_if="target holding",
        targets=_MOST_HOLDERS,
        damage=damage_parts(found[1])[0],
    )


@PATTERNS.add(
    r"a creature that touches @ or hits it with a melee attack while within (\d\d?) feet of it "
    rf"takes ({DAMAGE})"
)
def _hurts_to_touch(trait: Trait, found: Found) -> None:
    damage = damage_parts(found[2])[0]
    trait.add(when="is hit", only_if="melee", range=int(found[1]), damage=damage)


@PATTERNS.add(
    r"at the (start|end) of each of (?:@'s|its) turns, each creature (of @'s choice )?(?:within "
    rf"(\d\d?) feet of (?:it|@)|in a (\d\d?)-foot emanation originating from @) takes ({DAMAGE})"
    r"(?:, and flammable objects [a-z' ]{1,70})?"
)
def _hurts_those_near(trait: Trait, found: Found) -> None:
    area = {"range": 0, "area": int(found[3] or found[4])} | (
        {"spares": "friends"} if found[2] else {}
    )
    trait.add(when=f"turn {found[1]}", damage=damage_parts(found[5])[0], **area)


@PATTERNS.add(
    r"(?:any|each) (?:creature|enemy)( hostile to @)? that starts its turn "
    r"within (\d{1,3}) feet of "
    r"@ (must .*)"
    rf"|({ATTRIBUTE} saving throw: dc \d\d?), any (?:creature|(enemy))(?: "
    r"\(other than an? [a-z]+\))? "
    r"that starts its turn (?:within (\d{1,3}) feet of|in a (\d{1,3})-foot emanation originating "
    r"from) @(\. .*)"
)
def _affects_those_near(trait: Trait, found: Found) -> bool:
    text = found[3] or found[4] + found[8]
    text, needs_to_act = re.subn(r", unless @ is incapacitated", "", text)
    outcome = read_outcome(text)
    if not outcome.effective:
        return False
    part = outcome.effective[0]
    if needs_to_act:
        part["unless"] = " or ".join(filter(None, (part.get("unless"), "helpless")))
    who = "enemy" if found[1] or found[5] else "enemy, friend"
    trait.add(**part, when=f"{who} turn start", range=int(found[2] or found[6] or found[7]))
    return outcome.is_whole and len(outcome.effective) == 1 and "other than" not in found[0]


@PATTERNS.add(r"(?:when @ dies, it explodes|@ explodes when it dies)(.*)")
def _bursts(trait: Trait, found: Found) -> bool:
    if not (outcome := read_save(found[1])):
        return False
    trait.add(**outcome.part, when="drops")
    return outcome.is_whole


@PATTERNS.add(r"@ can take one reaction on every turn (?:in|of) (?:a )?combat")
def _reacts_in_each_turn(trait: Trait, found: Found) -> None:
    trait.always(reacts_each_turn=1)


@PATTERNS.add(
    r"for 1 minute, @ can utter a special command or warning whenever a nonhostile creature that "
    rf"it can see within {FEET} of it makes an attack roll or a saving throw\. the creature can "
    r"add a d4 to its roll provided it can hear and understand @\. a creature can benefit from "
    r"only one [a-z ]{1,30} die at a time\. this effect ends if @ is incapacitated"
)
def _leads(trait: Trait, found: Found) -> None:
    trait.add(**_zone(int(found[1]), "inspired", ROUNDS_IN["minute"]), spares="enemies")


@PATTERNS.add(
    rf"@ and any ([a-z]{{2,20}})s within {FEET} of it have advantage on saving throws against "
    r"effects that turn undead"
)
def _defies_turning(trait: Trait, found: Found) -> None:
    trait.always(turned_save_advantage=1)
    zone = _zone(int(found[2]), "defiant", ROUNDS_IN["day"])
    trait.add("(aura)", **zone, when="every round", uses=1, only_if=f"target is {found[1]}")


@PATTERNS.add(
    rf"an? {FEET}-radius cloud of [a-z]+ extends all around @(?: if it is underwater)?\. the area "
    r"is heavily obscured for 1 minute(?:, although [a-z ]{1,60})?"
    r"(\. after releasing the [a-z]+, @ can use the dash action as a bonus action)?"
)
def _clouds(trait: Trait, found: Found) -> None:
    # With a range, the cloud stays where it is laid.
    zone = _zone(int(found[1]), "obscured", ROUNDS_IN["minute"]) | {"range": 1}
    trait.add(**zone, **({"do": ["condition self dashing"]} if found[2] else {}))


def _zone(radius: int, condition: str, rounds: int) -> Fields:
    return {"range": 0, "area": radius, "lasts": rounds, "inert": True, "within": condition}


@PATTERNS.add(
    rf"(?:if|when) a creature (?:that can see @'s eyes )?starts its turn within {FEET} of @"
    r"(?: and the two of them can see each other)?, @ can force (?:the creature|it) to make a dc "
    rf"(\d\d?) ({ATTRIBUTE}) saving throw if @ isn't incapacitated(?: and can see the creature)?\. "
    r"(?:if the saving throw fails by (\d) or more, the creature is instantly petrified\. "
    r"otherwise, a creature that fails the save|on a failed save, the creature magically) begins "
    r"to turn to stone and is restrained\. (?:it|the restrained creature) must repeat the saving "
    r"throw at the end of its next turn(?:\. on a success, the effect ends\. on a failure, the "
    r"creature is petrified|, becoming petrified on a failure or ending the effect on a success\. "
    r"the petrification lasts) until [a-z ]{1,90}\. "
    r"(?:unless surprised, a creature|a creature that isn't surprised) can avert its eyes to avoid "
    r"the saving throw at the start of its turn\. if (?:it|the creature) does so, it can't see @ "
    r"until the start of its next turn, when it can avert its eyes again\. if (?:it|the creature) "
    r"looks at @ in the meantime, it must immediately make the save"
    r"(\. if @ sees (?:its reflection|itself reflected) [^.]{1,200})?"
)
def _petrifies(trait: Trait, found: Found) -> None:
    gaze: Fields = {"save": found[3][:3], "difficulty": int(found[2]), "magical": True}
    gaze |= {"condition": "petrified", "starts_as": "restrained"}
    gaze |= {"worse": "petrified", "worse_by": int(found[4])} if found[4] else {}
    unless = "helpless or is invisible or target is blinded or target is petrified"
    when = {"when": "enemy turn start", "only_if": "target seen", "unless": unless}
    trait.add(**gaze, **when, range=int(found[1]), ask=True, avoided_by="averting")
    if found[5]:  # Only the GM knows of a mirror, so it is in the menu.
        trait.add("(in a mirror)", **gaze, range=0, quick=True)
