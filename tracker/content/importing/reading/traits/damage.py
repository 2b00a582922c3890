"""The traits that add to the damage of a blow."""

from tracker.content.importing.reading.attacks import as_ability, dice_to_add
from tracker.content.importing.reading.outcomes.reader import read_outcome
from tracker.content.importing.reading.traits.trait import ABLE, Found, Patterns, Trait
from tracker.content.importing.reading.wording import (
    COUNT,
    DAMAGE,
    FEET,
    NAME,
    all_of,
    count_of,
    damage_parts,
)

PATTERNS = Patterns()


@PATTERNS.add(
    r"@'s weapon attacks are magical(?: and deal [^.]{1,80}\(included in the attacks?\))?"
)
def _has_magic_weapons(trait: Trait, found: Found) -> None:
    trait.played.has_magic_weapons = True


@PATTERNS.add(
    rf"once per turn, @ can deal an extra ({DAMAGE}) to a creature it hits with a weapon attack if "
    rf"that creature is within 5 feet of an ally of @ that {ABLE}"
)
def _beside_a_friend(trait: Trait, found: Found) -> None:
    damage = damage_parts(found[1])[0]
    trait.add(when="hits", once_a_turn=True, only_if="friend beside target", damage=damage)


@PATTERNS.add(
    rf"(?:once per turn, )?@ deals an extra ({DAMAGE}) when it hits a target with a weapon attack "
    r"and has advantage on the attack roll, or when the target is within 5 feet of an ally of "
    rf"(?:@|its) that {ABLE} and @ doesn't have disadvantage on the attack roll"
)
def _sneaks(trait: Trait, found: Found) -> None:
    facts = {"only_if": "advantage or friend beside target", "unless": "disadvantage"}
    trait.add(when="hits", once_a_turn=True, damage=damage_parts(found[1])[0], **facts)


@PATTERNS.add(
    rf"if @ moves at least {FEET} straight toward an? (?:target|creature) and then hits it with "
    rf"(?:an?|its) ({NAME})(?: attack)? on the same turn, (.*)"
)
def _charges(trait: Trait, found: Found) -> bool:
    played, charged = trait.played, f"charged {found[1]}"
    if not (attack := played.attack_named(found[2])):
        return False
    outcome = read_outcome(found[3])
    second = played.attack_named(outcome.follow_up) if outcome.follow_up else None
    second = second and dict(second)  # As it is before the charge's own riders join it.
    for part in outcome.effective:
        extra = part.keys() == {"damage"} and dice_to_add(part["damage"], attack["damage"])
        if extra:
            trait.always(f"{charged} and with {attack['name']}", damage=extra)
        else:
            rider = part | {"name": trait.name, "only_if": all_of(part.get("only_if"), charged)}
            attack["on_hit"] = [*attack.get("on_hit", ()), rider]
    if second:
        ability, is_whole = as_ability(second)
        facts = f"{charged} and target is prone and hit with {attack['name']}"
        trait.add(second["name"], **ability | {"action": "bonus", "only_if": facts})
        outcome.is_whole &= is_whole
    elif outcome.follow_up or outcome.at_once:
        outcome.is_whole = False
    if not outcome.is_whole:
        played.leave(trait.name, is_in_part=True)
    return True


@PATTERNS.add(
    r"if @ surprises a creature and hits it with an attack during the first round of combat, the "
    rf"target takes an extra ({DAMAGE}) from the attack"
)
def _hits_the_surprised(trait: Trait, found: Found) -> None:
    trait.add(when="hits", only_if="target was surprised", damage=damage_parts(found[1])[0])


_TENS = {"twenty": 20, "thirty": 30, "forty": 40}


@PATTERNS.add(rf"@ has (?:({'|'.join(_TENS)})[- ]?)?({COUNT})? ?({NAME})")
def _has_so_many_shots(trait: Trait, found: Found) -> bool:
    count = _TENS.get(found[1], 0) + (count_of(found[2]) if found[2] else 0)
    if not (count > 1 and (attack := trait.played.attack_named(found[3])) and "range" in attack):
        return False
    attack["uses"] = count
    return True
