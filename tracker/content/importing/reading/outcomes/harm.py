"""The clauses that deal damage, set conditions and push."""

from tracker.content.importing.reading.outcomes.outcome import (
    ASLEEP,
    ENDINGS,
    WHO,
    Clauses,
    Found,
    Outcome,
)
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    CONDITION,
    CONDITIONS,
    DAMAGE,
    DICE,
    ROUNDS_IN,
    conditions_in,
    damage_parts,
)

CLAUSES = Clauses()
_OF_BURNING = "1d4 fire"  # In the rules of 2024, where a stat block does not repeat it.


@CLAUSES.add(
    rf"(?:tak(?:es?|ing) (?:an extra )?)?({DAMAGE}(?:,? plus {DAMAGE}){{0,3}})(?! at the| for)"
)
def _damage(outcome: Outcome, found: Found) -> bool:
    if "damage" in outcome.part:
        return False
    outcome.part["damage"] = " + ".join(damage_parts(found[1]))
    return True


@CLAUSES.add(
    rf"(?:(?:is|be|becomes?|falls?) (?:also )?(?:magically |knocked )?|knocked )?({CONDITIONS})"
    rf"(?: by (?:@|webbing))?|(?:has|have) the ({CONDITIONS}) conditions?"
)
def _condition(outcome: Outcome, found: Found) -> bool:
    is_timed = bool(outcome.part.keys() & ENDINGS)
    if " or " in found[0] or (is_timed and "while" not in outcome.part):
        return False
    outcome.part.pop("while", None)
    return all(map(outcome.set_condition, conditions_in(found[1] or found[2])))


@CLAUSES.add(
    r"(?:is |be )?(pushed|pulled) (?:up to )?(\d{1,3}) feet(?: straight)? "
    r"(?:away|towards?)(?: from)?(?: @)?"
)
def _pushed(outcome: Outcome, found: Found) -> None:
    outcome.part["push"] = int(found[2]) * (1 if found[1] == "pushed" else -1)


@CLAUSES.add(
    r"@ (pushes|pulls) the target (?:up to )?(\d{1,3}) feet straight (?:away from|toward) itself"
)
def _pushes(outcome: Outcome, found: Found) -> None:
    outcome.part["push"] = int(found[2]) * (1 if found[1] == "pushes" else -1)


@CLAUSES.add(r"can't regain hit points(?! (?:except|unless))")
def _no_healing(outcome: Outcome, found: Found) -> None:
    outcome.part.pop("while", None)
    outcome.set_effects("unhealing", no_healing=1)


@CLAUSES.add(
    r"can't make more than one attack on its turn\. in addition, the (?:creature|target) can "
    r"(?:use|take) either an action or a bonus action on its turn,(?: but)? not both"
)
def _one_deed(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("slowed", one_deed=1)
    outcome.part["condition"] = outcome.part["condition"].replace("shaken", "slowed")


@CLAUSES.add(r"can't (?:take|use) reactions")
def _no_reactions(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("shaken", no_reactions=1)


@CLAUSES.add(r"(?:its|the target's) speed (?:is halved|(?:decreases|is reduced) by (\d\d?) feet)")
def _slowed(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("slowed", **({"speed": -int(found[1])} if found[1] else {"move_halved": 1}))


@CLAUSES.add(
    r"the next attack roll made against the target before the (start|end) of @'s next turn "
    r"has advantage"
)
def _exposed(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("exposed", exposed_near=1, exposed_far=1)
    outcome.part.update(until=f"{found[1]} of my next turn", ends_when="is attacked")


@CLAUSES.add(r"has disadvantage on the next attack roll it makes before the end of its next turn")
def _hindered(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("off balance", advantage=-1)
    outcome.part.update(until="end of its next turn", ends_when="attacks")


@CLAUSES.add(
    r"have disadvantage on strength-based attack rolls, strength checks, and strength saving throws"
    rf"|has disadvantage on strength-based d20 tests?"
    rf"(?: and subtracts ({DICE}) from its damage rolls)?"
)
def _weakened(outcome: Outcome, found: Found) -> None:
    rolls = ("str_attack", "str_check", "athletics_check", "str_save")
    outcome.set_effects("weakened", **{f"{each}_advantage": -1 for each in rolls})
    if found[1]:
        outcome.set_effects("weakened", damage=f"-{found[1]}")


@CLAUSES.add(rf"must succeed on an? ({ATTRIBUTE}) contest against @ or")
def _contest(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    outcome.part["contest"] = f"{found[1][:3]} against {found[1][:3]}"


_BY_ANOTHER = (
    r"(?:someone|another creature|a creature within 5 feet of it) (?:uses|takes) an action to "
    r"(?:wake it|shake it awake)"
)


@CLAUSES.add(
    r"(?:if (?:the saving throw fails|the target fails the saving throw) by (?P<by>[1-9]) or more"
    r"|failure by (?P<since>[1-9]) or more:? while poisoned"
    r"|if its saving throw result is (?P<result>[1-9]) or lower), "
    rf"{WHO} (?:(?:is also|falls|also has the"
    r"|is instead poisoned for (?P<dice>\dd\d\d?) minutes and) "
    rf"(?P<condition>{CONDITION})(?: condition| for the same duration| while poisoned in this way))"
    rf"(?P<wakes>(?:, or until it|, which ends early if the target|\. the target wakes up if it) "
    rf"takes damage,? or (?:if )?{_BY_ANOTHER})?"
)
def _fails_badly(outcome: Outcome, found: Found) -> bool:
    part, name = outcome.part, conditions_in(found["condition"])[0]
    if not part.keys() >= {"save", "condition"} or (found["wakes"] and name != "unconscious"):
        return False
    by = (
        part["difficulty"] - int(found["result"])
        if found["result"]
        else found["by"] or found["since"]
    )
    part.update(worse=ASLEEP if found["wakes"] else name, worse_by=int(by))
    outcome.is_whole &= not found["dice"]  # The longer time is not rolled.
    return True


_FOR_AN_HOUR = f"poisoned and paralyzed {ROUNDS_IN['hour']}"
_STABLE = (
    r"is stable but poisoned for 1 hour, even after regaining hit points, and (?:is )?paraly[sz]ed "
    r"while poisoned in this way"
)


@CLAUSES.add(
    rf"if the [a-z]+ damage reduces the target to 0 hit points, the target {_STABLE}"
    rf"|(?P<by_the_blow>reduced to 0 hit points by [a-z@ ]{{1,40}}? {_STABLE}"
    r"|dies(?: and turns to dust)? if reduced to 0 hit points by this attack)"
)
def _if_it_drops(outcome: Outcome, found: Found) -> bool:
    if found["by_the_blow"]:
        outcome.begin()
    elif "damage" not in outcome.part:
        return False
    outcome.part["on_drop"] = _FOR_AN_HOUR if "stable" in found[0] else "dead"
    return True


@CLAUSES.add(
    r"(?:its|the target's) hit point maximum (?:is reduced|decreases) by an amount equal to the "
    r"damage taken(?:\. this reduction lasts until the (?:target|creature) finishes a long rest)?"
    r"(?:\. the target dies if this effect reduces its hit point maximum to 0)?"
)
def _drains(outcome: Outcome, found: Found) -> None:
    outcome.part["drains"] = True


@CLAUSES.add(
    r"(?:be cursed with [a-z ]{1,30}\. the cursed target|is cursed\. while cursed, the target) "
    r"can't regain hit points(?:, its hit point maximum doesn't return to normal when finishing a "
    rf"long rest)?, and its hit point maximum decreases by {DICE} "
    r"(?:for )?every 24 hours that elapse"
)
def _rots(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("cursed", no_healing=1)


@CLAUSES.add(
    r"if the target is a creature or a flammable object(?: that isn't being worn or carried)?, it "
    r"(?:starts burning|ignites\. until a (?:creature|target) takes an action to douse the fire, "
    rf"the (?:creature|target) takes ({DAMAGE}) at the (start|end) of each of its turns)"
)
def _sets_alight(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    damage = damage_parts(found[1])[0] if found[1] else _OF_BURNING
    outcome.part.update(condition="burning", ongoing=damage, ongoing_at=found[2] or "start")


@CLAUSES.add(
    r"contract a disease\. until the disease is cured, the target can't regain hit points except "
    rf"by magical means, and the target's hit point maximum decreases by {DICE} every 24 hours"
    r"(?:\. if the target's hit point maximum drops to 0 [^.]{1,80})?"
)
def _sickens(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("diseased", only_magic_heals=1)
