"""The clauses that say what the user does besides."""

from tracker.content.importing.reading.outcomes.outcome import Clauses, Found, Outcome
from tracker.content.importing.reading.wording import (
    COUNT,
    DICE,
    ME,
    NAME,
)

CLAUSES = Clauses()


@CLAUSES.add(rf"@ can make one ({NAME}) attack against it(?! as)")
def _strikes_again(outcome: Outcome, found: Found) -> bool:
    if fits := outcome.has("prone") and "save" not in outcome.part:
        outcome.at_once = found[1]
    return fits


@CLAUSES.add(
    rf"if the target is prone, {ME} can make {COUNT} (?:({NAME}) attack|attack with its ({NAME})) "
    rf"against it as a bonus action"
)
def _follows_up(outcome: Outcome, found: Found) -> None:
    outcome.follow_up = found[1] or found[2]


@CLAUSES.add(r"(?:@ )?can then (?:fly|move) up to half its (?:fly(?:ing)? )?speed")
def _then_moves(outcome: Outcome, found: Found) -> None:
    outcome.moves = 0


@CLAUSES.add(rf"@ regains ({DICE}) hit points")
def _heals_its_user(outcome: Outcome, found: Found) -> bool:
    if "damage" in outcome.part:
        outcome.part["heal"] = found[1]
    return "damage" in outcome.part


@CLAUSES.add(
    r"(?:failure or success: )?@ can't take this action again until the start of its next turn",
    stands_alone=True,
)
def _once_a_round(outcome: Outcome, found: Found) -> None:
    outcome.once_a_round = True


@CLAUSES.add(
    r"(?:failure or success: )?being underwater doesn't grant resistance (?:to|against) this"
    r"(?: [a-z]+)? damage"
    r"|(?:the [a-z]+ ignites )?flammable objects [a-z' ]{0,60}(?:ignited?|carried)"
    r"(?:, and it destroys @'s weapons)?"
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
