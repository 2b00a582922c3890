"""The clauses that say on whom an outcome works."""

from tracker.content.importing.reading.outcomes.outcome import (
    Clauses,
    Found,
    Outcome,
    lasting_facts,
)
from tracker.content.importing.reading.wording import (
    SIZE,
    SIZES,
)

CLAUSES = Clauses()


@CLAUSES.add(
    rf"if (?:the target|it) is (?:an? )?(?:({SIZE}) or smaller(?: creature)?|creature)"
    r"(?: and @ moved (\d{1,3})\+ feet straight toward it immediately before the hit)?(?=,)"
)
def _if_target(outcome: Outcome, found: Found) -> None:
    facts = [f"target size {SIZES[found[1]]}"] if found[1] else []
    facts += [f"charged {found[2]}", "first attack"] if found[2] else []
    outcome.begin(" and ".join(facts) if facts else lasting_facts(outcome))


@CLAUSES.add(
    r"if (?:the target|it) is a creature (?:other than|that isn't) an? ([a-z]{3,12})"
    r"(?: or (?:an? )?([a-z]{3,12}))?(?=,)"
)
def _unless_of_a_kind(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    outcome.part["unless"] = " or ".join(f"target is {each}" for each in found.groups() if each)


@CLAUSES.add(r"if (?:the target|it) is a humanoid(?=,)(?![^.]{1,100} lycanthropy)")
def _if_a_humanoid(outcome: Outcome, found: Found) -> None:
    outcome.begin("target may be humanoid")
