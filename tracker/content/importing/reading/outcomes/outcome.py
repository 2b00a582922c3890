"""What has been read of a hit or a failed save, and the form of a clause that adds to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.content.importing.reading.feature import Fields
from tracker.content.importing.reading.wording import (
    CONDITION,
    all_of,
)

Found = re.Match[str]

WHO = rf"(?:(?:the|that|a|each) (?:{CONDITION} )?(?:target|creature)|it)"
EFFECTS = ("damage", "condition", "push", "heal", "drains", "on_drop")
ASLEEP = "sleeping and unconscious"  # The game has an action that ends it.
ENDINGS = ("rounds", "until", "save_ends", "ends_when")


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
        return [each for each in self.parts if each.keys() & EFFECTS]

    @property
    def facts_of_hold(self) -> str:
        """Returns the facts that tell this outcome's hold from a plain grapple."""
        holds = [
            each["condition"] for each in self.parts if "grappled" in each.get("condition", "")
        ]
        others = [at for each in holds for at in each.split(" and ") if at != "grappled"]
        return " and ".join(["target held", *[f"target is {each}" for each in others[:1]]])

    def begin(self, facts: str | None = None) -> None:
        """Starts a part that depends on these facts, unless the present one is still empty."""
        if self.part.keys() & {*EFFECTS, "save"}:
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


def lasting_facts(outcome: Outcome) -> str | None:
    """Returns a charge's facts, which hold for all of its sentences."""
    facts = str(outcome.part.get("only_if", ""))
    return facts if "charged" in facts and outcome.part.keys() & EFFECTS else None


Handler = Callable[[Outcome, Found], bool | None]  # False says that the clause does not fit here.


class Clause(NamedTuple):
    pattern: re.Pattern[str]
    handler: Handler
    stands_alone: bool


class Clauses(list[Clause]):
    def add(self, pattern: str, stands_alone: bool = False) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Clause(re.compile(rf"(?:{pattern})(?![\w'])"), handler, stands_alone))
            return handler

        return register
