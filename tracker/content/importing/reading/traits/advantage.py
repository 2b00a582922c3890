"""The traits that give advantage or disadvantage."""

import re

from tracker.content.importing.reading.traits.trait import ABLE, Found, Patterns, Trait
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    CONDITIONS,
    ME,
    conditions_in,
)

PATTERNS = Patterns()


@PATTERNS.add(
    r"@ has advantage on (?:an )?attack rolls? against a creature if at least one of (?:@'s|its) "
    rf"allies is within 5 feet of the creature and the ally {ABLE}"
)
def _in_a_pack(trait: Trait, found: Found) -> None:
    trait.always("friend beside target", advantage=1)


@PATTERNS.add(
    r"@ has advantage on (melee )?attack rolls against any creature (?:(that doesn't have all its "
    r"hit points)|grappled by it)"
)
def _against_the_weak(trait: Trait, found: Found) -> None:
    fact = "target hurt" if found[2] else "target held"
    trait.always(f"melee and {fact}" if found[1] else fact, advantage=1)


@PATTERNS.add(r"while bloodied, @ has advantage on (melee )?attack rolls")
def _when_bloodied(trait: Trait, found: Found) -> None:
    trait.always("melee and half life" if found[1] else "half life", advantage=1)


@PATTERNS.add(r"@ has advantage on saving throws against spells and (?:other )?magical effects")
def _against_magic(trait: Trait, found: Found) -> None:
    trait.always(magic_save_advantage=1)


@PATTERNS.add(
    r"@ has advantage on (?:wisdom \(perception\) checks and on )?saving throws (?:against being"
    rf"|to avoid or end the) ({CONDITIONS})(?: conditions?)?(, and magic can't put {ME} to sleep)?"
    rf"|@ has advantage on (?:{ATTRIBUTE} and {ATTRIBUTE} )?saving throws made against effects "
    r"that would knock it (prone)"
)
def _against_conditions(trait: Trait, found: Found) -> None:
    effects = {f"{each}_save_advantage": 1 for each in conditions_in(found[1] or found[3])}
    trait.always(None, **effects, **({"never_sleeps": 1} if found[2] else {}))


@PATTERNS.add(
    r"at the start of its turn, @ can gain advantage on all melee weapon attack "
    r"rolls (?:it makes )?"
    r"during that turn, but attack rolls against it have advantage until the start of its next turn"
)
def _reckless(trait: Trait, found: Found) -> None:
    effects = {"advantage": 1, "exposed_near": 1, "exposed_far": 1, "own_blows_only": 1}
    trait.add(quick=True, range=0, effects=effects, until="start of my next turn")


@PATTERNS.add(
    rf"@ has advantage on ({ATTRIBUTE}(?:,? and {ATTRIBUTE}|, {ATTRIBUTE}){{0,5}}) saving throws "
    r"against magic"
)
def _against_some_magic(trait: Trait, found: Found) -> None:
    names = re.findall(ATTRIBUTE, found[1])
    trait.always(None, **{f"{each[:3]}_magic_save_advantage": 1 for each in names})


_ROLLS = {
    "attack rolls": "advantage",
    "ability checks": "check_advantage",
    "saving throws": "save_advantage",
}
_A_ROLL = f"(?:{'|'.join(_ROLLS)})"


@PATTERNS.add(
    rf"while in sunlight, {ME} has disadvantage on ({_A_ROLL}(?:(?:,? and |, ){_A_ROLL}){{0,2}})"
    r"(?:,? (?:as well as on|and) wisdom \(perception\) checks that rely on sight)?"
)
def _shuns_the_sun(trait: Trait, found: Found) -> None:
    trait.always("is sunlit", **{each: -1 for words, each in _ROLLS.items() if words in found[1]})


@PATTERNS.add(
    r"during its first turn, @ has advantage on attack rolls against any creature that hasn't "
    r"taken a turn"
)
def _strikes_first(trait: Trait, found: Found) -> None:
    trait.always("target yet to act", advantage=1)


@PATTERNS.add(
    r"(?:in the first round of (?:a )?combat, )?@ has advantage on attack rolls against any "
    r"creature it (?:has )?surprised"
)
def _ambushes(trait: Trait, found: Found) -> None:
    trait.always("target was surprised", advantage=1)


@PATTERNS.add(r"any hit @ scores against a surprised creature is a critical hit")
def _slays_the_surprised(trait: Trait, found: Found) -> None:
    facts = {"only_if": "target is surprised", "effects": {"always_critical": 1}}
    trait.add("(critical)", always=True, **facts)


@PATTERNS.add(r"magical darkness doesn't impede @'s darkvision")
def _sees_in_darkness(trait: Trait, found: Found) -> None:
    trait.always(sees_in_darkness=1)
