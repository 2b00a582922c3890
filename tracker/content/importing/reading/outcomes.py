"""Reads what a hit or a failed save does, clause by clause, into the fields of abilities.

Whatever no clause matches makes the outcome partial. Since later sentences may depend on it, only
a few clauses that stand alone are looked for from there on.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tracker.content.importing.reading.feature import Fields
from tracker.content.importing.reading.swallowing import INSIDE, swallowed
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    CONDITION,
    CONDITIONS,
    COUNT,
    DAMAGE,
    DICE,
    MAX_SENTENCE,
    ME,
    NAME,
    ROUNDS_IN,
    SIZE,
    SIZES,
    all_of,
    conditions_in,
    count_of,
    damage_parts,
)

Found = re.Match[str]

_WHO = rf"(?:(?:the|that|a|each) (?:{CONDITION} )?(?:target|creature)|it)"
_LINK = re.compile(
    rf"(?:[.,;]? ?(?:and |then |in addition, )?(?:{_WHO}\b(?!'))? ?(?:also |then )?)"
)
_REPEATS = re.compile(r", (?:at which point|when) it repeats the save\. second failure")
_EFFECTS = ("damage", "condition", "push", "heal", "drains", "on_drop")
_OF_BURNING = "1d4 fire"  # In the rules of 2024, where a stat block does not repeat it.
_ASLEEP = "sleeping and unconscious"  # The game has an action that ends it.
_ENDINGS = ("rounds", "until", "save_ends", "ends_when")


@dataclass
class Outcome:
    parts: list[Fields] = field(default_factory=lambda: [{}])  # Each is a rider or an ability.
    is_whole: bool = True
    grips: int | None = None
    moves: int | None = None
    follow_up: str = ""  # The attack that may then be made as a bonus action.
    on_the_held: list[Fields] = field(default_factory=list)  # Abilities that go with a grapple.
    once_a_round: bool = False
    at_once: str = ""  # The attack that may then be made for nothing.

    @property
    def part(self) -> Fields:
        return self.parts[-1]

    @property
    def effective(self) -> list[Fields]:
        return [each for each in self.parts if each.keys() & _EFFECTS]

    def begin(self, facts: str | None = None) -> None:
        """Starts a part that depends on these facts, unless the present one is still empty."""
        if self.part.keys() & {*_EFFECTS, "save"}:
            self.parts.append({})
        if facts:
            self.part["only_if"] = all_of(self.part.get("only_if"), facts)

    def has(self, condition: str) -> bool:
        return condition in self.part.get("condition", "").split(" and ")

    def set_condition(self, name: str) -> bool:
        """Adds a condition. Those of one part are one, so they must end together."""
        had = self.part.get("condition")
        if self.has(name):
            return True
        if had and ("prone" in (name, had) or name == "grappled"):
            if "save" in self.part:
                return False
            self.begin(self.part.get("only_if"))
            had = None
        self.part["condition"] = f"{had} and {name}" if had else name
        return True

    def set_effects(self, label: str, **effects: int | str) -> None:
        self.part.setdefault("condition", label)
        self.part["effects"] = self.part.get("effects", {}) | effects


Handler = Callable[[Outcome, Found], bool | None]  # False says that the clause does not fit here.
_CLAUSES: list[tuple[re.Pattern[str], Handler, bool]] = []


def _clause(pattern: str, stands_alone: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _CLAUSES.append((re.compile(rf"(?:{pattern})(?![\w'])"), handler, stands_alone))
        return handler

    return register


def read_outcome(text: str, outcome: Outcome | None = None) -> Outcome:
    outcome, at, is_lost = outcome or Outcome(), 0, False
    while True:
        link = _LINK.match(text, at)
        assert link
        if (start := link.end()) >= len(text):
            break
        if "." in link[0] and text.startswith(("is ", "has ", "takes "), start):
            is_2024 = "on_failure" in outcome.part
            if "save" in outcome.part and not is_2024 and not is_lost:
                outcome.begin()  # A new sentence no longer depends on the save.
        for pattern, handler, stands_alone in _CLAUSES:
            if (
                (stands_alone or not is_lost)
                and (found := pattern.match(text, start, start + 2 * MAX_SENTENCE))
                and handler(outcome, found) is not False
            ):
                at = found.end()
                break
        else:
            outcome.is_whole, is_lost = False, True
            if (at := text.find(". ", start)) < 0:
                break
    for part in outcome.parts:
        part.pop("on_failure", None)
        if "starts_as" in part and "condition" not in part:  # The second stage was not read.
            part.update(condition=part.pop("starts_as"), until="end of its next turn")
        if "damage" not in part:
            part.pop("on_save", None)
        if part.keys() & {"save", "contest"} and not part.keys() & _EFFECTS:
            outcome.is_whole = False
    return outcome


# On whom it works.


@_clause(
    rf"if (?:the target|it) is (?:an? )?(?:({SIZE}) or smaller(?: creature)?|creature)"
    r"(?: and @ moved (\d{1,3})\+ feet straight toward it immediately before the hit)?(?=,)"
)
def _if_target(outcome: Outcome, found: Found) -> None:
    facts = [f"target size {SIZES[found[1]]}"] if found[1] else []
    facts += [f"charged {found[2]}"] if found[2] else []
    outcome.begin(" and ".join(facts) if facts else _lasting_facts(outcome))


def _lasting_facts(outcome: Outcome) -> str | None:
    """Returns a charge's facts, which hold for all of its sentences."""
    facts = str(outcome.part.get("only_if", ""))
    return facts if "charged" in facts and outcome.part.keys() & _EFFECTS else None


@_clause(
    r"if (?:the target|it) is a creature (?:other than|that isn't) an? ([a-z]{3,12})"
    r"(?: or (?:an? )?([a-z]{3,12}))?(?=,)"
)
def _unless_of_a_kind(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    outcome.part["unless"] = " or ".join(f"target is {each}" for each in found.groups() if each)


@_clause(r"if (?:the target|it) is a humanoid(?=,)(?![^.]{1,100} lycanthropy)")
def _if_a_humanoid(outcome: Outcome, found: Found) -> None:
    outcome.is_whole = False  # Few entries say that they are one.
    outcome.begin()


# Saves.


@_clause(
    rf"must (?:succeed on|make(?: on)?) an? dc (\d{{1,2}}) ({ATTRIBUTE}) sav(?:ing throw|e)"
    r"(?: against (?:(this magic)|disease|poison))?(?:,? or|(?=[.,]| against being))"
)
def _save(outcome: Outcome, found: Found) -> None:
    outcome.begin(_lasting_facts(outcome))
    outcome.part.update(save=found[2][:3], difficulty=int(found[1]), on_save="none")
    outcome.part.update({"magical": True} if found[3] else {})


@_clause(rf"(?:is subjected to the following effect\. )?({ATTRIBUTE}) saving throw: dc (\d{{1,2}})")
def _save_of_2024(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    outcome.part.update(save=found[1][:3], difficulty=int(found[2]), on_save="none")


@_clause(r"(?:first )?failure:|first failure|on a (?:failed save|failure)(?=,)")
def _failure(outcome: Outcome, found: Found) -> bool:
    outcome.part["on_failure"] = True
    return "save" in outcome.part and not outcome.part.keys() & _EFFECTS


@_clause(
    r"(?:on a failed save,? )?(?:or|and) half as much(?: damage)? on a success(?:ful (?:one|save))?"
    r"|success: half damage(?: only)?"
    rf"|on a success(?:ful save)?, {_WHO} takes (?:only )?half (?:as much|the)(?: [a-z]+)? damage"
    rf"(?: and isn't (?:knocked )?(?:{CONDITION}|pushed))?",
    stands_alone=True,
)
def _half(outcome: Outcome, found: Found) -> bool:
    if "save" in outcome.part:
        outcome.part["on_save"] = "half"
    return "save" in outcome.part


@_clause(
    r"(?:if (?:a|the) (?:creature|target)'s saving throw is successful"
    r"(?: or the effect ends for it)?, (?:the creature|the target|it)|on a successful "
    r"sav(?:e|ing throw), the creature|success: the target|that succeeds on the saving throw)"
    rf" is immune to (?:@'s|this [a-z]+'s|the) {NAME} for (?:the next )?\d+ hours",
    stands_alone=True,
)
def _immune_afterwards(outcome: Outcome, found: Found) -> bool:
    if "save" in outcome.part:
        outcome.part["unless"] = " or ".join(
            filter(None, (outcome.part.get("unless"), "target saved"))
        )
    return "save" in outcome.part


# Damage, conditions and pushes.


@_clause(
    rf"(?:tak(?:es?|ing) (?:an extra )?)?({DAMAGE}(?:,? plus {DAMAGE}){{0,3}})(?! at the| for)"
)
def _damage(outcome: Outcome, found: Found) -> bool:
    if "damage" in outcome.part:
        return False
    outcome.part["damage"], *others = damage_parts(found[1])
    outcome.is_whole &= not others  # An ability's damage has one type.
    return True


@_clause(
    rf"(?:(?:is|be|becomes?|falls?) (?:also )?(?:magically |knocked )?|knocked )?({CONDITIONS})"
    rf"(?: by (?:@|webbing))?|(?:has|have) the ({CONDITIONS}) conditions?"
)
def _condition(outcome: Outcome, found: Found) -> bool:
    is_timed = bool(outcome.part.keys() & _ENDINGS)
    if " or " in found[0] or (is_timed and "while" not in outcome.part):
        return False
    outcome.part.pop("while", None)
    return all(map(outcome.set_condition, conditions_in(found[1] or found[2])))


@_clause(
    r"(?:is |be )?(pushed|pulled) (?:up to )?(\d{1,3}) feet(?: straight)? "
    r"(?:away|towards?)(?: from)?(?: @)?"
)
def _pushed(outcome: Outcome, found: Found) -> None:
    outcome.part["push"] = int(found[2]) * (1 if found[1] == "pushed" else -1)


@_clause(
    r"@ (pushes|pulls) the target (?:up to )?(\d{1,3}) feet straight (?:away from|toward) itself"
)
def _pushes(outcome: Outcome, found: Found) -> None:
    outcome.part["push"] = int(found[2]) * (1 if found[1] == "pushes" else -1)


@_clause(r"can't regain hit points(?! (?:except|unless))")
def _no_healing(outcome: Outcome, found: Found) -> None:
    outcome.part.pop("while", None)
    outcome.set_effects("unhealing", no_healing=1)


@_clause(
    r"can't make more than one attack on its turn\. in addition, the (?:creature|target) can "
    r"(?:use|take) either an action or a bonus action on its turn,(?: but)? not both"
)
def _one_deed(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("slowed", one_deed=1)
    outcome.part["condition"] = outcome.part["condition"].replace("shaken", "slowed")


@_clause(r"can't (?:take|use) reactions")
def _no_reactions(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("shaken", no_reactions=1)


@_clause(r"(?:its|the target's) speed (?:is halved|(?:decreases|is reduced) by (\d\d?) feet)")
def _slowed(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("slowed", **({"speed": -int(found[1])} if found[1] else {"move_halved": 1}))


@_clause(
    r"the next attack roll made against the target before the (start|end) of @'s next turn "
    r"has advantage"
)
def _exposed(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("exposed", exposed_near=1, exposed_far=1)
    outcome.part.update(until=f"{found[1]} of my next turn", ends_when="is attacked")


@_clause(r"has disadvantage on the next attack roll it makes before the end of its next turn")
def _hindered(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("hindered", advantage=-1)
    outcome.part.update(until="end of its next turn", ends_when="attacks")


@_clause(
    r"have disadvantage on strength-based attack rolls, strength checks, and strength saving throws"
    rf"|has disadvantage on strength-based d20 tests?"
    rf"(?: and subtracts ({DICE}) from its damage rolls)?"
)
def _weakened(outcome: Outcome, found: Found) -> None:
    rolls = ("str_attack", "str_check", "athletics_check", "str_save")
    outcome.set_effects("weakened", **{f"{each}_advantage": -1 for each in rolls})
    if found[1]:
        outcome.set_effects("weakened", damage=f"-{found[1]}")


@_clause(rf"must succeed on an? ({ATTRIBUTE}) contest against @ or")
def _contest(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    outcome.part["contest"] = f"{found[1][:3]} against {found[1][:3]}"


_BY_ANOTHER = (
    r"(?:someone|another creature|a creature within 5 feet of it) (?:uses|takes) an action to "
    r"(?:wake it|shake it awake)"
)


@_clause(
    r"(?:if (?:the saving throw fails|the target fails the saving throw) by (?P<by>[1-9]) or more"
    r"|failure by (?P<since>[1-9]) or more:? while poisoned"
    r"|if its saving throw result is (?P<result>[1-9]) or lower), "
    rf"{_WHO} (?:(?:is also|falls|also has the"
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
    part.update(worse=_ASLEEP if found["wakes"] else name, worse_by=int(by))
    outcome.is_whole &= not found["dice"]  # The longer time is not rolled.
    return True


_STABLE = (
    r"is stable but poisoned for 1 hour, even after regaining hit points, and (?:is )?paraly[sz]ed "
    r"while poisoned in this way"
)


@_clause(
    rf"if the [a-z]+ damage reduces the target to 0 hit points, the target {_STABLE}"
    rf"|(?P<by_the_blow>reduced to 0 hit points by [a-z@ ]{{1,40}}? {_STABLE}"
    r"|dies(?: and turns to dust)? if reduced to 0 hit points by this attack)"
)
def _if_it_drops(outcome: Outcome, found: Found) -> bool:
    if found["by_the_blow"]:
        outcome.begin()
    elif "damage" not in outcome.part:
        return False
    outcome.part["on_drop"] = "poisoned and paralyzed" if "stable" in found[0] else "dead"
    return True


@_clause(
    r"(?:its|the target's) hit point maximum (?:is reduced|decreases) by an amount equal to the "
    r"damage taken(?:\. this reduction lasts until the (?:target|creature) finishes a long rest)?"
    r"(?:\. the target dies if this effect reduces its hit point maximum to 0)?"
)
def _drains(outcome: Outcome, found: Found) -> None:
    outcome.part["drains"] = True


@_clause(
    r"(?:be cursed with [a-z ]{1,30}\. the cursed target|is cursed\. while cursed, the target) "
    r"can't regain hit points(?:, its hit point maximum doesn't return to normal when finishing a "
    rf"long rest)?, and its hit point maximum decreases by {DICE} "
    r"(?:for )?every 24 hours that elapse"
)
def _rots(outcome: Outcome, found: Found) -> None:
    outcome.set_effects("cursed", no_healing=1)


@_clause(
    r"if the target is a creature or a flammable object(?: that isn't being worn or carried)?, it "
    r"(?:starts burning|ignites\. until a (?:creature|target) takes an action to douse the fire, "
    rf"the (?:creature|target) takes ({DAMAGE}) at the (start|end) of each of its turns)"
)
def _sets_alight(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    damage = damage_parts(found[1])[0] if found[1] else _OF_BURNING
    outcome.part.update(condition="burning", ongoing=damage, ongoing_at=found[2] or "start")


# How a condition ends.


@_clause(r"(?:these effects last )?for (\d{1,3}) (round|minute|hour|day)s?")
def _for_so_long(outcome: Outcome, found: Found) -> bool:
    if "condition" in outcome.part:
        outcome.part["rounds"] = min(ROUNDS_IN["day"], int(found[1]) * ROUNDS_IN[found[2]])
    return "condition" in outcome.part


@_clause(r"until the (start|end) of (its|@'s|the (?:target|creature)'s) next turn")
def _until(outcome: Outcome, found: Found) -> bool:
    if _REPEATS.match(found.string, found.end()):
        return False
    if "condition" in outcome.part:
        outcome.part["until"] = f"{found[1]} of {'my' if '@' in found[2] else 'its'} next turn"
    return "condition" in outcome.part


@_clause(
    r"(?:(?:can repeat the saving throw|repeats the save) (?:at the end of|on) each of its turns"
    r"|at the end of each of its turns, the target repeats the save), ending the "
    rf"(?:effect|(?:{CONDITION} )?condition)(?: on itself)? (?:on|with) a success(?:ful save)?"
    r"(\. after 1 minute, it succeeds automatically)?",
    stands_alone=True,
)
def _save_ends(outcome: Outcome, found: Found) -> bool:
    if not ("save" in outcome.part and "condition" in outcome.part) or "until" in outcome.part:
        return False
    outcome.part.update({"save_ends": True} | ({"rounds": 10} if found[1] else {}))
    return True


@_clause(
    r"(?:this effect ends for (?:a creature|the target) if (?:the creature|it)|wakes up if it"
    r"|(?:or )?until it) takes damage,? or (?:if )?(?:someone|another creature|a creature within "
    r"5 feet of it) (?:uses|takes) an action to (?:wake it|shake it awake)"
)
def _ends_when_hurt(outcome: Outcome, found: Found) -> bool:
    if outcome.part.get("condition") == "unconscious":
        outcome.part.update(condition=_ASLEEP, ends_when="is hurt")
    return "ends_when" in outcome.part


@_clause(rf"while ({CONDITION})(?: in this way)?(?=,)|until this (poison) ends(?=,)")
def _while(outcome: Outcome, found: Found) -> bool:
    if outcome.has(found[1] or "poisoned"):
        outcome.part["while"] = True
    return "while" in outcome.part


@_clause(
    r"(?:until the end of its next turn, (?:at which point|when) it repeats the save"
    r"|repeats the save at the end of its next turn if it is still [a-z]+, ending the effect on "
    r"itself on a success)\. second failure:?"
    r"|must repeat the saving throw at the end of its next turn\. on a success, the effect ends"
    r"(?: on the target)?\. on a failure"
)
def _gets_worse(outcome: Outcome, found: Found) -> bool:
    part = outcome.part
    if "save" not in part or "condition" not in part or part.keys() & {*_ENDINGS, "effects"}:
        return False
    part["starts_as"] = part.pop("condition")
    return True


@_clause(
    r"begins to turn to stone|against being magically petrified"
    rf"|instead of the {CONDITION} condition|until freed by [a-z ]{{1,60}}"
)
def _of_turning_to_stone(outcome: Outcome, found: Found) -> None:
    """Passes over words that add nothing to the conditions round them."""
    outcome.part.update({"magical": True} if "magically" in found[0] else {})


# Grapples.


@_clause(r"\(escape dc (\d{1,2})\)")
def _escape(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.part["escape"] = int(found[1])
    return outcome.has("grappled")


@_clause(r"until (?:this|the) grapple ends")
def _while_grappled(outcome: Outcome, found: Found) -> bool:
    return outcome.has("grappled")


@_clause(
    rf"from (?:one of ({COUNT})|both|all [a-z]+) [a-z]+"
    rf"|@ has ({COUNT}) [a-z]+, each of which can grapple (?:only )?one target"
    rf"|@ can't (?:[a-z]+|use its {NAME} on|make {NAME} attacks against) (?:another|other) targets?"
    r"|if @ isn't already [a-z]+ing a creature"
)
def _grips(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.grips = count_of(found[1] or found[2] or "one")
    return outcome.has("grappled")


@_clause(r"@ can [a-z]+ only the grappled creature and has advantage on attack rolls to do so")
def _grips_with_advantage(outcome: Outcome, found: Found) -> bool:
    outcome.grips = 1
    outcome.on_the_held.append({"always": True, "effects": {"advantage": 1}})
    return outcome.has("grappled")


@_clause(rf"takes ({DAMAGE}) at the start of each of its turns")
def _squeezes(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.on_the_held.append(
            {"when": "enemy turn start", "damage": damage_parts(found[1])[0]}
        )
    elif "condition" in outcome.part:
        outcome.part["ongoing"] = damage_parts(found[1])[0]
    return "condition" in outcome.part


@_clause(
    rf"if it is an? ({SIZE}) or smaller creature "
    rf"and @ doesn't have ({COUNT}) other creatures? grappled"
)
def _grips_so_many(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.part["only_if"] = all_of(
            outcome.part.get("only_if"), f"target size {SIZES[found[1]]}"
        )
        outcome.grips = count_of(found[2])
    return outcome.has("grappled")


@_clause(
    rf"as an action, {_WHO} can make a dc (\d\d?) strength check, (?:bursting|escaping from) "
    r"the [a-z]+ on a success"
)
def _breaks_free(outcome: Outcome, found: Found) -> bool:
    if outcome.has("restrained"):
        outcome.part["escape"] = int(found[1])
    return outcome.has("restrained")


@_clause(rf"be swallowed by @\. {INSIDE}")
def _swallows(outcome: Outcome, found: Found) -> None:
    outcome.part.update(swallowed(found))


@_clause(rf"@ can automatically hit the target with its ({NAME})(?=,|\.|$)")
def _cannot_miss_the_held(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.on_the_held.append({"always": True, "effects": {"always_hits": 1}})
    return outcome.has("grappled")


@_clause(r"is pulled into @'s space(?= and has the grappled condition)")
def _pulled_in(outcome: Outcome, found: Found) -> None:
    """Passes over the words. One who is held stays beside its holder, as a swarm does."""


@_clause(r"when @ moves, the grappled target moves with it, costing it no extra movement")
def _carries(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.set_effects("grappled", carried=1)
    return outcome.has("grappled")


@_clause(r"@ can have only one creature grappled by this action at a time")
def _holds_only_one(outcome: Outcome, found: Found) -> bool:
    if fits := outcome.has("grappled") and "unless" not in outcome.part:
        outcome.part["unless"] = "holding"
    return fits


# What its user does.


@_clause(rf"@ can make one ({NAME}) attack against it(?! as)")
def _strikes_again(outcome: Outcome, found: Found) -> bool:
    if fits := outcome.has("prone") and "save" not in outcome.part:
        outcome.at_once = found[1]
    return fits


@_clause(
    rf"if the target is prone, {ME} can make {COUNT} (?:({NAME}) attack|attack with its ({NAME})) "
    rf"against it as a bonus action"
)
def _follows_up(outcome: Outcome, found: Found) -> None:
    outcome.follow_up = found[1] or found[2]


@_clause(r"(?:@ )?can then (?:fly|move) up to half its (?:fly(?:ing)? )?speed")
def _then_moves(outcome: Outcome, found: Found) -> None:
    outcome.moves = 0


@_clause(rf"@ regains ({DICE}) hit points")
def _heals_its_user(outcome: Outcome, found: Found) -> bool:
    if "damage" in outcome.part:
        outcome.part["heal"] = found[1]
    return "damage" in outcome.part


@_clause(
    r"(?:failure or success: )?@ can't take this action again until the start of its next turn",
    stands_alone=True,
)
def _once_a_round(outcome: Outcome, found: Found) -> None:
    outcome.once_a_round = True


@_clause(
    r"(?:failure or success: )?being underwater doesn't grant resistance (?:to|against) this"
    r"(?: [a-z]+)? damage"
    r"|(?:the [a-z]+ ignites )?flammable objects [a-z' ]{0,60}(?:ignited?|carried)"
    r"|if the target is a flammable object that isn't being worn or carried, it also catches fire"
    r"|until the disease is cured\. every 24 hours that elapse, .*"
    r"|if the curse reduces the target's hit point maximum to 0, the target dies[a-z, ]{0,40}"
    r"|the curse lasts until removed by [a-z ]{1,60}"
    r"|a humanoid slain by this attack rises 24 hours later [^.]{1,200}"
    r"(?:\. @ can have no more than [a-z ]{1,30} under its control at one time)?"
    r"|if the target is a humanoid, it must succeed on a dc \d\d? constitution saving throw or be "
    r"cursed with [a-z]+ lycanthropy"
    r"|the poison lasts until it is removed by [a-z ]{1,60}"
    rf"|(?:hit or miss: ?|hitom)the {NAME} magically returns to @'s hand [a-z ]{{1,50}}"
)
def _has_no_bearing(outcome: Outcome, found: Found) -> None:
    """Passes over what concerns objects, water or the time after the fight."""
