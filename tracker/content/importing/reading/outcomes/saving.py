"""The clauses that call for a save."""

from tracker.content.importing.reading.outcomes.outcome import (
    EFFECTS,
    WHO,
    Clauses,
    Found,
    Outcome,
    lasting_facts,
)
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    CONDITION,
    NAME,
)

CLAUSES = Clauses()


@CLAUSES.add(
    rf"must (?:succeed on|make(?: on)?) an? dc (\d{{1,2}}) ({ATTRIBUTE}) sav(?:ing throw|e)"
    r"(?: against (?:(this magic)|disease|poison))?(?:,? or|(?=[.,]| against being))"
)
def _save(outcome: Outcome, found: Found) -> None:
    outcome.begin(lasting_facts(outcome))
    outcome.part.update(save=found[2][:3], difficulty=int(found[1]), on_save="none")
    outcome.part.update({"magical": True} if found[3] else {})


@CLAUSES.add(
    rf"(?:is subjected to the following effect\. )?({ATTRIBUTE}) saving throw: dc (\d{{1,2}})"
)
def _save_of_2024(outcome: Outcome, found: Found) -> None:
    outcome.begin()
    outcome.part.update(save=found[1][:3], difficulty=int(found[2]), on_save="none")


@CLAUSES.add(r"(?:first )?failure:|first failure|on a (?:failed save|failure)(?=,)")
def _failure(outcome: Outcome, found: Found) -> bool:
    outcome.part["on_failure"] = True
    return "save" in outcome.part and not outcome.part.keys() & EFFECTS


@CLAUSES.add(
    r"(?:on a failed save,? )?(?:or|and) half as much(?: damage)? on a success(?:ful (?:one|save))?"
    r"|success: half damage(?: only)?"
    rf"|on a success(?:ful save)?, {WHO} takes (?:only )?half (?:as much|the)(?: [a-z]+)? damage"
    rf"(?: and isn't (?:knocked )?(?:{CONDITION}|pushed))?",
    stands_alone=True,
)
def _half(outcome: Outcome, found: Found) -> bool:
    if "save" in outcome.part:
        outcome.part["on_save"] = "half"
    return "save" in outcome.part


@CLAUSES.add(
    r"(?:if (?:a|the) (?:creature|target)'s saving throw is successful"
    r"(?: or the effect ends for it)?, (?:the creature|the target|it)|on a successful "
    r"sav(?:e|ing throw), the creature|success: the target|that succeeds on the saving throw)"
    rf" is immune to (?:@'s|this [a-z]+'s|the) {NAME}"
    r"(?P<of_all> of all [a-z ]{1,30}?(?: \(but not [a-z ]{1,30}\))?)? for (?:the next )?\d+ hours",
    stands_alone=True,
)
def _immune_afterwards(outcome: Outcome, found: Found) -> bool:
    if "save" in outcome.part:
        fact = "target saved before" if found["of_all"] else "target saved"
        outcome.part["unless"] = " or ".join(filter(None, (outcome.part.get("unless"), fact)))
    return "save" in outcome.part
