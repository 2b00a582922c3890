"""The traits that heal, ward or keep their owner from dropping."""

import re

from tracker.content.importing.reading.traits.trait import TYPES, Found, Patterns, Trait
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    DICE,
    FEET,
)

PATTERNS = Patterns()


@PATTERNS.add(
    r"whenever @ is subjected to ([a-z]+) damage, it (?:takes no damage and instead )?regains a "
    r"number of hit points equal to the \1 damage dealt"
)
def _absorbs(trait: Trait, found: Found) -> None:
    trait.always(None, **{f"absorbs_{found[1]}": 1})


@PATTERNS.add(r"if @ fails a saving throw, it can choose to succeed instead")
def _succeeds_anyway(trait: Trait, found: Found) -> bool:
    if "uses" in trait.usual:  # With no number given, it would never fail.
        trait.add(when="fails a save", cancels=True, ask=True)
    return "uses" in trait.usual


@PATTERNS.add(
    r"@ regains (\d{1,3}) hit points at the start of (?:each of its turns|its turn)"
    r"(?: if it has at least 1 hit\.? point)?( and isn't in [a-z ]{1,40})?"
    rf"(?:\. if @ takes ({TYPES}) damage( or damage from [a-z ]{{1,20}})?, this trait doesn't "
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


@PATTERNS.add(
    r"if damage reduces @ to 0 hit points, it (?:must make|makes) a constitution saving throw "
    r"(?:with a dc of|\(dc) (\d\d?) ?(?:\+|plus) ?the damage taken\)?,? unless the damage is "
    r"([a-z]+) or from a critical hit\. on a success(?:ful save)?, @ drops to 1 hit point instead"
)
def _will_not_drop(trait: Trait, found: Found) -> None:
    save = {"save": "con", "difficulty": int(found[1]), "harder": True}
    trait.add(when="drops", cancels=True, unless=f"damage is {found[2]} or critical", **save)


@PATTERNS.add(
    r"if @ takes (\d{1,3}) damage or less that would reduce it to 0 hit points, it is reduced to "
    r"1 hit point instead"
)
def _shrugs_off_a_last_blow(trait: Trait, found: Found) -> None:
    trait.add(when="drops", cancels=True, only_if=f"damage at most {found[1]}")


@PATTERNS.add(r"@ can't regain hit points or gain temporary hit points")
def _never_heals(trait: Trait, found: Found) -> None:
    trait.always(no_healing=1)


@PATTERNS.add(
    r"@ adds (\d) to its ac against one melee attack that would hit it\. to do so, @ must see the "
    r"attacker and be wielding a melee weapon|trigger: @ is hit by a melee attack roll while "
    r"holding a weapon\. response: @ adds (\d) to its ac against that attack[a-z, ]{0,40}"
)
def _parries(trait: Trait, found: Found) -> None:
    ends = {"ends_when": "is attacked", "until": "end of turn"}
    facts = "melee and target seen" if "must see" in found[0] else "melee"
    when = {"action": "reaction", "when": "is hit", "only_if": facts, "range": 0}
    trait.add(condition="parrying", effects={"ac": int(found[1] or found[2])}, **when, **ends)


@PATTERNS.add(rf"@ (magically )?regains ({DICE}) hit points")
def _heals_itself(trait: Trait, found: Found) -> None:
    trait.add(range=0, heal=found[2], magical=bool(found[1]))


@PATTERNS.add(
    rf"@ touches another creature[a-z ]{{0,20}}\. the target magically regains "
    rf"({DICE}) hit points(.*)"
)
def _heals_another(trait: Trait, found: Found) -> bool:
    trait.add(heal=found[1], magical=True, **({"ends": "poisoned"} if "poison" in found[2] else {}))
    return not found[2] or not re.search("blind|deaf|paraly|charm|fright", found[2])


@PATTERNS.add(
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


@PATTERNS.add(
    rf"if @ is subjected to an effect that allows it to make an? ({ATTRIBUTE}) saving throw to "
    r"take only half damage, (?:@|it) instead takes no damage if it succeeds on the sav(?:e|ing "
    r"throw),? and only half damage if it fails"
)
def _evades(trait: Trait, found: Found) -> None:
    trait.always(None, **{f"{found[1][:3]}_evasion": 1})


@PATTERNS.add(
    r"if an? ([a-z]{2,20}) or similar object is hurled at @, @ can, with a successful dc (\d\d?) "
    rf"({ATTRIBUTE}) saving throw, catch the missile and take no [a-z]+ damage from it"
)
def _catches(trait: Trait, found: Found) -> None:
    save = {"save": found[3][:3], "difficulty": int(found[2])}
    trait.add(when="is hit", only_if=f"struck by {found[1]}", cancels=True, **save)
