"""The clauses that hold a target."""

from tracker.content.importing.reading.outcomes.outcome import WHO, Clauses, Found, Outcome
from tracker.content.importing.reading.swallowing import INSIDE, swallowed
from tracker.content.importing.reading.wording import (
    COUNT,
    DAMAGE,
    NAME,
    SIZE,
    SIZES,
    all_of,
    count_of,
    damage_parts,
)

CLAUSES = Clauses()


@CLAUSES.add(r"\(escape dc (\d{1,2})\)")
def _escape(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.part["escape"] = int(found[1])
    return outcome.has("grappled")


@CLAUSES.add(r"until (?:this|the) grapple ends")
def _while_grappled(outcome: Outcome, found: Found) -> bool:
    return outcome.has("grappled")


@CLAUSES.add(
    rf"from (?:one of ({COUNT})|both|all [a-z]+) [a-z]+"
    rf"|@ has ({COUNT}) [a-z]+, each of which can grapple (?:only )?one target"
    r"|if @ isn't already [a-z]+ing a creature"
)
def _holds_so_many(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        _hold_at_most(outcome, count_of(found[1] or found[2] or "one"))
    return outcome.has("grappled")


def _hold_at_most(outcome: Outcome, count: int) -> None:
    """Limits the grapple. With its limbs full it may still attack others, and hold them not."""
    outcome.part["unless"] = " or ".join(
        filter(None, (outcome.part.get("unless"), f"holding {count}"))
    )


@CLAUSES.add(
    rf"@ can't (?:[a-z]+|use its {NAME} on|make {NAME} attacks against) (?:another|other) targets?"
)
def _grips(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.grips = 1
    return outcome.has("grappled")


@CLAUSES.add(r"@ can [a-z]+ only the grappled creature and has advantage on attack rolls to do so")
def _grips_with_advantage(outcome: Outcome, found: Found) -> bool:
    outcome.grips = 1
    outcome.on_the_held.append({"always": True, "effects": {"advantage": 1}})
    return outcome.has("grappled")


@CLAUSES.add(rf"takes ({DAMAGE}) at the start of each of its turns")
def _squeezes(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.on_the_held.append(
            {"when": "enemy turn start", "damage": damage_parts(found[1])[0]}
        )
    elif "condition" in outcome.part:
        outcome.part["ongoing"] = damage_parts(found[1])[0]
    return "condition" in outcome.part


@CLAUSES.add(
    rf"if it is an? ({SIZE}) or smaller creature "
    rf"and @ doesn't have ({COUNT}) other creatures? grappled"
)
def _grips_so_many(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.part["only_if"] = all_of(
            outcome.part.get("only_if"), f"target size {SIZES[found[1]]}"
        )
        _hold_at_most(outcome, count_of(found[2]))
    return outcome.has("grappled")


@CLAUSES.add(
    rf"as an action, {WHO} can make a dc (\d\d?) strength check, (?:bursting|escaping from) "
    r"the [a-z]+ on a success"
)
def _breaks_free(outcome: Outcome, found: Found) -> bool:
    if outcome.has("restrained"):
        outcome.part["escape"] = int(found[1])
    return outcome.has("restrained")


@CLAUSES.add(rf"be swallowed by @\. {INSIDE}")
def _swallows(outcome: Outcome, found: Found) -> None:
    outcome.part.update(swallowed(found))


@CLAUSES.add(rf"@ can automatically hit the target with its ({NAME})(?=,|\.|$)")
def _cannot_miss_the_held(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.on_the_held.append({"always": True, "effects": {"always_hits": 1}})
    return outcome.has("grappled")


@CLAUSES.add(r"is pulled into @'s space(?= and has the grappled condition)")
def _pulled_in(outcome: Outcome, found: Found) -> None:
    """Passes over the words. One who is held stays beside its holder, as a swarm does."""


@CLAUSES.add(r"when @ moves, the grappled target moves with it, costing it no extra movement")
def _carries(outcome: Outcome, found: Found) -> bool:
    if outcome.has("grappled"):
        outcome.set_effects("grappled", carried=1)
    return outcome.has("grappled")


@CLAUSES.add(r"@ can have only one creature grappled by this action at a time")
def _holds_only_one(outcome: Outcome, found: Found) -> bool:
    if fits := outcome.has("grappled") and "unless" not in outcome.part:
        outcome.part["unless"] = "holding"
    return fits
