"""Reads what a hit or a failed save does, clause by clause, into the fields of abilities.

Whatever no clause matches makes the outcome partial. Since later sentences may depend on it, only
a few clauses that stand alone are looked for from there on.
"""

import re

from tracker.content.importing.reading.outcomes import (
    endings,
    grapples,
    harm,
    saving,
    targets,
    user,
)
from tracker.content.importing.reading.outcomes.outcome import (
    EFFECTS,
    WHO,
    Outcome,
)
from tracker.content.importing.reading.wording import (
    MAX_SENTENCE,
)

_LINK = re.compile(rf"(?:[.,;]? ?(?:and |then |in addition, )?(?:{WHO}\b(?!'))? ?(?:also |then )?)")
# The first that fits is taken.
_CLAUSES = [
    each for kind in (targets, saving, harm, endings, grapples, user) for each in kind.CLAUSES
]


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
        if part.keys() & {"save", "contest"} and not part.keys() & EFFECTS:
            outcome.is_whole = False
    return outcome
