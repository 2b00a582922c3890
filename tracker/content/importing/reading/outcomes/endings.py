"""The clauses that say how a condition ends."""

import re

from tracker.content.importing.reading.outcomes.outcome import (
    ASLEEP,
    ENDINGS,
    Clauses,
    Found,
    Outcome,
)
from tracker.content.importing.reading.wording import (
    CONDITION,
    ROUNDS_IN,
)

CLAUSES = Clauses()
_REPEATS = re.compile(r", (?:at which point|when) it repeats the save\. second failure")


@CLAUSES.add(r"(?:these effects last )?for (\d{1,3}) (round|minute|hour|day)s?")
def _for_so_long(outcome: Outcome, found: Found) -> bool:
    if "condition" in outcome.part:
        outcome.part["rounds"] = min(ROUNDS_IN["day"], int(found[1]) * ROUNDS_IN[found[2]])
    return "condition" in outcome.part


@CLAUSES.add(r"until the (start|end) of (its|@'s|the (?:target|creature)'s) next turn")
def _until(outcome: Outcome, found: Found) -> bool:
    if _REPEATS.match(found.string, found.end()):
        return False
    if "condition" in outcome.part:
        outcome.part["until"] = f"{found[1]} of {'my' if '@' in found[2] else 'its'} next turn"
    return "condition" in outcome.part


@CLAUSES.add(
    r"(?:(?:can repeat the saving throw|repeats the save) (?:at the end of|on) each of its turns"
    r"|at the end of each of its turns, the target repeats the save), "
    r"(?P<in_sight>with disadvantage if @ is within line of sight, )?ending the "
    rf"(?:effect|(?:{CONDITION} )?condition)(?: on itself)? (?:on|with) a success(?:ful save)?"
    r"(?P<a_minute>\. after 1 minute, it succeeds automatically)?",
    stands_alone=True,
)
def _save_ends(outcome: Outcome, found: Found) -> bool:
    if not ("save" in outcome.part and "condition" in outcome.part) or "until" in outcome.part:
        return False
    if found["in_sight"]:  # Fear counts only in sight of its source.
        outcome.is_whole &= outcome.has("frightened")
        outcome.set_effects("frightened", frightened_save_advantage=-1)
    outcome.part.update({"save_ends": True} | ({"rounds": 10} if found["a_minute"] else {}))
    return True


@CLAUSES.add(
    r"(?:this effect ends for (?:a creature|the target) if (?:the creature|it)|wakes up if it"
    r"|(?:or )?until it) takes damage,? or (?:if )?(?:someone|another creature|a creature within "
    r"5 feet of it) (?:uses|takes) an action to (?:wake it|shake it awake)"
)
def _ends_when_hurt(outcome: Outcome, found: Found) -> bool:
    if outcome.part.get("condition") == "unconscious":
        outcome.part.update(condition=ASLEEP, ends_when="is hurt")
    return "ends_when" in outcome.part


@CLAUSES.add(rf"while ({CONDITION})(?: in this way)?(?=,)|until this (poison) ends(?=,)")
def _while(outcome: Outcome, found: Found) -> bool:
    if outcome.has(found[1] or "poisoned"):
        outcome.part["while"] = True
    return "while" in outcome.part


@CLAUSES.add(
    r"(?:until the end of its next turn, (?:at which point|when) it repeats the save"
    r"|repeats the save at the end of its next turn if it is still [a-z]+, ending the effect on "
    r"itself on a success)\. second failure:?"
    r"|must repeat the saving throw at the end of its next turn\. on a success, the effect ends"
    r"(?: on the target)?\. on a failure"
)
def _gets_worse(outcome: Outcome, found: Found) -> bool:
    part = outcome.part
    if "save" not in part or "condition" not in part or part.keys() & {*ENDINGS, "effects"}:
        return False
    part["starts_as"] = part.pop("condition")
    return True


@CLAUSES.add(
    r"begins to turn to stone|against being magically petrified"
    rf"|instead of the {CONDITION} condition|until freed by [a-z ]{{1,60}}"
)
def _of_turning_to_stone(outcome: Outcome, found: Found) -> None:
    """Passes over words that add nothing to the conditions round them."""
    outcome.part.update({"magical": True} if "magically" in found[0] else {})
