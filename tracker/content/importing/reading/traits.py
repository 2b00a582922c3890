"""Reads the common traits, reactions and small actions, each by the pattern of its text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tracker.content.importing.reading.attacks import as_ability, dice_to_add
from tracker.content.importing.reading.feature import Fields, Played
from tracker.content.importing.reading.no_bearing import without_the_idle
from tracker.content.importing.reading.outcomes.reader import read_outcome
from tracker.content.importing.reading.saves import read_save
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    CONDITIONS,
    DAMAGE,
    DICE,
    FEET,
    ME,
    NAME,
    all_of,
    conditions_in,
    damage_parts,
)

Found = re.Match[str]


class Trait(NamedTuple):
    """Holds the feature that is being read."""

    name: str
    usual: Fields  # Its limits, and the kind of action that its section gives it.
    speed: int
    played: Played
    flies: bool = False

    def add(self, suffix: str = "", /, **fields: object) -> None:
        self.played.add(f"{self.name} {suffix}".strip(), self.usual | fields)

    def always(self, only_if: str | None = None, /, **effects: int | str) -> None:
        self.add(always=True, effects=effects, **({"only_if": only_if} if only_if else {}))


Handler = Callable[[Trait, Found], bool | None]  # False says that it is played only in part.
_PATTERNS: list[tuple[re.Pattern[str], Handler]] = []
_TYPES = r"[a-z]{3,12}(?:,? or [a-z]{3,12}|, [a-z]{3,12}){0,4}"
_MOST_HOLDERS = 10
_ABLE = "(?:isn't incapacitated|doesn't have the incapacitated condition)"


def _pattern(pattern: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _PATTERNS.append((re.compile(rf"(?:{pattern})(?:\. |$)"), handler))
        return handler

    return register


def read_trait(trait: Trait, text: str) -> bool:
    """Plays what the patterns know of the text, from its start. Says whether they knew any."""
    at, is_whole = 0, True
    while at < len(text):
        for pattern, handler in _PATTERNS:
            if found := pattern.match(text, at):
                before = len(trait.played.abilities)
                if handler(trait, found) is False:
                    is_whole = False
                    if not at and len(trait.played.abilities) == before:
                        return False
                at = found.end()
                break
        else:
            if not at:
                return False
            is_whole &= not without_the_idle(text[at:])
            break
    if not is_whole:
        trait.played.leave(trait.name, is_in_part=True)
    return True


# Advantage.


@_pattern(
    r"@ has advantage on (?:an )?attack rolls? against a creature if at least one of (?:@'s|its) "
    rf"allies is within 5 feet of the creature and the ally {_ABLE}"
)
def _in_a_pack(trait: Trait, found: Found) -> None:
    trait.always("friend beside target", advantage=1)


@_pattern(
    r"@ has advantage on (melee )?attack rolls against any creature (?:(that doesn't have all its "
    r"hit points)|grappled by it)"
)
def _against_the_weak(trait: Trait, found: Found) -> None:
    fact = "target hurt" if found[2] else "target held"
    trait.always(f"melee and {fact}" if found[1] else fact, advantage=1)


@_pattern(r"while bloodied, @ has advantage on (melee )?attack rolls")
def _when_bloodied(trait: Trait, found: Found) -> None:
    trait.always("melee and half life" if found[1] else "half life", advantage=1)


@_pattern(r"@ has advantage on saving throws against spells and (?:other )?magical effects")
def _against_magic(trait: Trait, found: Found) -> None:
    trait.always(magic_save_advantage=1)


@_pattern(
    r"@ has advantage on (?:wisdom \(perception\) checks and on )?saving throws (?:against being"
    rf"|to avoid or end the) ({CONDITIONS})(?: conditions?)?(, and magic can't put {ME} to sleep)?"
    rf"|@ has advantage on (?:{ATTRIBUTE} and {ATTRIBUTE} )?saving throws made against effects "
    r"that would knock it (prone)"
)
def _against_conditions(trait: Trait, found: Found) -> bool:
    names = conditions_in(found[1] or found[3])
    trait.always(None, **{f"{each}_save_advantage": 1 for each in names})
    return not found[2]


@_pattern(
    r"at the start of its turn, @ can gain advantage on all melee weapon attack "
    r"rolls (?:it makes )?"
    r"during that turn, but attack rolls against it have advantage until the start of its next turn"
)
def _reckless(trait: Trait, found: Found) -> None:
    effects = {"advantage": 1, "exposed_near": 1, "exposed_far": 1}
    trait.add(quick=True, range=0, effects=effects, until="start of my next turn")


@_pattern(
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


@_pattern(
    rf"while in sunlight, {ME} has disadvantage on ({_A_ROLL}(?:(?:,? and |, ){_A_ROLL}){{0,2}})"
    r"(?:,? (?:as well as on|and) wisdom \(perception\) checks that rely on sight)?"
)
def _shuns_the_sun(trait: Trait, found: Found) -> None:
    trait.always("is sunlit", **{each: -1 for words, each in _ROLLS.items() if words in found[1]})


# Staying up.


@_pattern(
    r"whenever @ is subjected to ([a-z]+) damage, it (?:takes no damage and instead )?regains a "
    r"number of hit points equal to the \1 damage dealt"
)
def _absorbs(trait: Trait, found: Found) -> None:
    trait.always(None, **{f"absorbs_{found[1]}": 1})


@_pattern(r"if @ fails a saving throw, it can choose to succeed instead")
def _succeeds_anyway(trait: Trait, found: Found) -> bool:
    if "uses" in trait.usual:  # With no number given, it would never fail.
        trait.add(when="fails a save", cancels=True, ask=True)
    return "uses" in trait.usual


@_pattern(
    r"@ regains (\d{1,3}) hit points at the start of (?:each of its turns|its turn)"
    r"(?: if it has at least 1 hit\.? point)?( and isn't in [a-z ]{1,40})?"
    rf"(?:\. if @ takes ({_TYPES}) damage( or damage from [a-z ]{{1,20}})?, this trait doesn't "
    r"function (?:at the start of|on) (?:@'s|its) next turn)?"
    r"(\. @ dies only if it starts its turn with 0 hit points and doesn't regenerate)?"
)
def _regenerates(trait: Trait, found: Found) -> bool:
    kinds = re.split(",? or |, ", found[3]) if found[3] else []
    unless = {"unless": " or ".join(f"took {each}" for each in kinds)} if kinds else {}
    trait.add(when="turn start", range=0, heal=int(found[1]), **unless)
    if found[5]:
        down = {"condition": "unconscious", "until": "start of its next turn"}
        trait.add(
            "(rises)", when="drops", cancels=True, do=["condition self prone"], **down, **unless
        )
    return not (found[2] or found[4])


@_pattern(
    r"if damage reduces @ to 0 hit points, it (?:must make|makes) a constitution saving throw "
    r"(?:with a dc of|\(dc) (\d\d?) ?(?:\+|plus) ?the damage taken\)?,? unless the damage is "
    r"([a-z]+) or from a critical hit\. on a success(?:ful save)?, @ drops to 1 hit point instead"
)
def _will_not_drop(trait: Trait, found: Found) -> None:
    save = {"save": "con", "difficulty": int(found[1]), "harder": True}
    trait.add(when="drops", cancels=True, unless=f"damage is {found[2]} or critical", **save)


@_pattern(
    r"if @ takes (\d{1,3}) damage or less that would reduce it to 0 hit points, it is reduced to "
    r"1 hit point instead"
)
def _shrugs_off_a_last_blow(trait: Trait, found: Found) -> None:
    trait.add(when="drops", cancels=True, only_if=f"damage at most {found[1]}")


@_pattern(r"@ can't regain hit points or gain temporary hit points")
def _never_heals(trait: Trait, found: Found) -> None:
    trait.always(no_healing=1)


@_pattern(
    r"@ adds (\d) to its ac against one melee attack that would hit it\. to do so, @ must see the "
    r"attacker and be wielding a melee weapon|trigger: @ is hit by a melee attack roll while "
    r"holding a weapon\. response: @ adds (\d) to its ac against that attack[a-z, ]{0,40}"
)
def _parries(trait: Trait, found: Found) -> None:
    ends = {"ends_when": "is attacked", "until": "end of turn"}
    when = {"action": "reaction", "when": "is hit", "only_if": "melee", "range": 0}
    trait.add(condition="parrying", effects={"ac": int(found[1] or found[2])}, **when, **ends)


@_pattern(rf"@ (?:magically )?regains ({DICE}) hit points")
def _heals_itself(trait: Trait, found: Found) -> None:
    trait.add(range=0, heal=found[1])


@_pattern(
    rf"@ touches another creature[a-z ]{{0,20}}\. the target magically regains "
    rf"({DICE}) hit points(.*)"
)
def _heals_another(trait: Trait, found: Found) -> bool:
    trait.add(heal=found[1], **({"ends": "poisoned"} if "poison" in found[2] else {}))
    return not found[2] or not re.search("blind|deaf|paraly|charm|fright", found[2])


@_pattern(
    r"if @ takes ([a-z]+) damage, (?:it partially freezes; )?its speed (?:is "
    r"reduced|decreases) by "
    rf"{FEET} until the end of its next turn"
    r"|if @ takes ([a-z]+) damage, it has disadvantage on attack rolls and ability checks until "
    r"the end of its next turn"
)
def _is_hindered_by(trait: Trait, found: Found) -> None:
    effects = {"speed": -int(found[2])} if found[2] else {"advantage": -1, "check_advantage": -1}
    when = {"when": "is hurt", "only_if": f"damage is {found[1] or found[3]}", "range": 0}
    trait.add(effects=effects, until="end of its next turn", **when)


# More damage.


@_pattern(r"@'s weapon attacks are magical(?: and deal [^.]{1,80}\(included in the attacks?\))?")
def _has_magic_weapons(trait: Trait, found: Found) -> None:
    trait.played.has_magic_weapons = True


@_pattern(
    rf"once per turn, @ can deal an extra ({DAMAGE}) to a creature it hits with a weapon attack if "
    rf"that creature is within 5 feet of an ally of @ that {_ABLE}"
)
def _beside_a_friend(trait: Trait, found: Found) -> None:
    damage = damage_parts(found[1])[0]
    trait.add(when="hits", once_a_turn=True, only_if="friend beside target", damage=damage)


@_pattern(
    rf"(?:once per turn, )?@ deals an extra ({DAMAGE}) when it hits a target with a weapon attack "
    r"and has advantage on the attack roll, or when the target is within 5 feet of an ally of "
    rf"(?:@|its) that {_ABLE} and @ doesn't have disadvantage on the attack roll"
)
def _sneaks(trait: Trait, found: Found) -> None:
    facts = {"only_if": "advantage or friend beside target", "unless": "disadvantage"}
    trait.add(when="hits", once_a_turn=True, damage=damage_parts(found[1])[0], **facts)


@_pattern(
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
        facts = f"{charged} and target is prone"
        trait.add(second["name"], **ability | {"action": "bonus", "only_if": facts})
        outcome.is_whole &= is_whole
    elif outcome.follow_up or outcome.at_once:
        outcome.is_whole = False
    if not outcome.is_whole:
        played.leave(trait.name, is_in_part=True)
    return True


# Auras, and its death.


@_pattern(rf"at the start of each of its turns, @ deals ({DAMAGE}) to any creature grappling it")
def _hurts_to_hold(trait: Trait, found: Found) -> None:
    trait.add(
        when="turn start",
        only_if="target holding",
        targets=_MOST_HOLDERS,
        damage=damage_parts(found[1])[0],
    )


@_pattern(
    r"a creature that touches @ or hits it with a melee attack while within (\d\d?) feet of it "
    rf"takes ({DAMAGE})"
)
def _hurts_to_touch(trait: Trait, found: Found) -> None:
    damage = damage_parts(found[2])[0]
    trait.add(when="is hit", only_if="melee", range=int(found[1]), damage=damage)


@_pattern(
    r"at the (start|end) of each of (?:@'s|its) turns, each creature (of @'s choice )?(?:within "
    rf"(\d\d?) feet of (?:it|@)|in a (\d\d?)-foot emanation originating from @) takes ({DAMAGE})"
    r"(?:, and flammable objects [a-z' ]{1,70})?"
)
def _hurts_those_near(trait: Trait, found: Found) -> None:
    area = {"range": 0, "area": int(found[3] or found[4])} | (
        {"spares": "friends"} if found[2] else {}
    )
    trait.add(when=f"turn {found[1]}", damage=damage_parts(found[5])[0], **area)


@_pattern(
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


@_pattern(r"(?:when @ dies, it explodes|@ explodes when it dies)(.*)")
def _bursts(trait: Trait, found: Found) -> bool:
    if not (outcome := read_save(found[1])):
        return False
    trait.add(**outcome.part, when="drops")
    return outcome.is_whole


@_pattern(r"@ can take one reaction on every turn (?:in|of) (?:a )?combat")
def _reacts_in_each_turn(trait: Trait, found: Found) -> None:
    trait.always(reacts_each_turn=1)


# Moving.

_FORM = re.compile(r"an? ([a-z]{2,20}) \(([a-z0-9 ,.]{1,60})\)")


@_pattern(
    r"@ (?:can use its action to polymorph into a beast form that resembles|shape-shifts to "
    rf"resemble) (?P<forms>(?:{_FORM.pattern},? (?:or )?){{1,6}})(?:back into|it returns to) its "
    r"true form\. its (?:game )?statistics are the same in each form, except for (?:the speed "
    r"changes noted|its speed)(?:\. any equipment [^.]{1,80})?"
    r"(?:\. it reverts to its true form if it dies)?"
)
def _changes_its_speed(trait: Trait, found: Found) -> bool:
    """Gives an action for each form, whose speed is read as that of a stat block is."""
    forms = {"true form": (trait.speed, trait.flies)}
    for name, speeds in _FORM.findall(found["forms"]):
        if not (walk := re.match(r"(?:speed )?(\d{1,3})", speeds)):
            return False
        fly = int(at[1]) if (at := re.search(r"fly (\d{1,3})", speeds)) else 0
        forms[name] = max(int(walk[1]), fly), fly >= max(1, int(walk[1]))
    differing = [name for name, (speed, _) in forms.items() if speed != trait.speed]
    for name, (speed, flies) in forms.items():
        flight = f"{'condition' if flies else 'clear'} self flying"
        lines = [f"clear self {each} form" for each in differing if each != name]
        lines += [f"condition self {name} form speed {speed - trait.speed:+}"] * (name in differing)
        trait.add(f"({name})", range=0, do=[*lines, flight])
    return True


@_pattern(
    r"@ (?:magically )?teleports(?:, along with any equipment it is wearing or carrying,)? up to "
    rf"{FEET} to an unoccupied space (?:that )?it can see"
    rf"(?:\. before or after teleporting, @ can make one ({NAME}) attack)?"
)
def _teleports(trait: Trait, found: Found) -> bool:
    trait.add(range=0, teleports=int(found[1]), **({"action": "with_attacks"} if found[2] else {}))
    # With a choice of attacks, it could then make another than the one that is named.
    return not found[2] or list(trait.played.attacks) == [found[2]]


@_pattern(
    r"when @ reduces a creature to 0 hit points with a melee attack on its turn, @ can take a "
    rf"bonus action to move up to half its speed and make an? ({NAME}) attack"
)
def _rampages(trait: Trait, found: Found) -> bool:
    if not (attack := trait.played.attack_named(found[1])):
        return False
    ability, is_whole = as_ability(attack)
    trait.add("(move)", quick=True, recharge=1, range=0, moves=trait.speed // 2, only_if="felled")
    trait.add(**ability | {"action": "bonus", "only_if": all_of(ability.get("only_if"), "felled")})
    return is_whole


@_pattern(
    r"@ doesn't provoke (?:an )?opportunity attacks? when it (?:flies|moves) out "
    r"of an enemy's reach"
)
def _slips_away(trait: Trait, found: Found) -> None:
    trait.always(disengages=1)


_MOVES = "(?:dash|disengage|hide|dodge)"
_SOME_MOVES = rf"({_MOVES}(?:(?:,? or |, ){_MOVES}){{0,3}}) action"


@_pattern(
    rf"@ can take the {_SOME_MOVES} as a bonus action(?: on each of its turns)?"
    rf"|on each of its turns, @ can use a bonus action to take the {_SOME_MOVES}"
    rf"|@ takes the {_SOME_MOVES}"
)
def _moves_quickly(trait: Trait, found: Found) -> bool:
    """Plays each but hiding, which is the GM's for every creature."""
    named = found[1] or found[2] or found[3]
    conditions = {"dash": "dashing", "disengage": "disengaging", "dodge": "dodging"}
    chosen = [each for each in conditions if each in named]
    for each in chosen:
        kind = {} if found[3] else {"action": "bonus"}
        trait.add(
            f"({each})" if len(chosen) > 1 else "", range=0, condition=conditions[each], **kind
        )
    return bool(chosen)


@_pattern(
    r"(as a bonus action, )?@ (?:can move|moves) up to (half )?its speed(?: or [a-z]+ speed)?"
    r"(?: (?:straight )?toward an? (?:hostile creature|enemy)(?: that)? it can (?:see|sense))?"
    r"(?: without provoking opportunity attacks)?"
)
def _closes_in(trait: Trait, found: Found) -> None:
    kind = {"action": "bonus"} if found[1] else {}
    trait.add(range=0, moves=trait.speed // 2 if found[2] else trait.speed, **kind)


@_pattern(
    r"@ (?:magically )?turns invisible until it attacks(?: or casts a spell)?,? or until its "
    r"concentration ends \(as if concentrating on a spell\)"
    r"(?:\. while invisible, it leaves no physical evidence [^.]{1,80})?"
    r"(?:\. any equipment [^.]{1,80})?"
    r"|@ casts invisibility on itself, requiring no [^.]{1,120}"
)
def _turns_invisible(trait: Trait, found: Found) -> None:
    trait.add(range=0, condition="invisible", ends_when="attacks", concentration=True)


@_pattern("@ is invisible")
def _is_invisible(trait: Trait, found: Found) -> None:
    trait.always(advantage=1, exposed_near=-1, exposed_far=-1)
