"""Events that happen to one combatant."""

from typing import Literal

from tracker.engine.events.base import event
from tracker.engine.state import Combatant, Fight, Profile, Sheet, profile_values
from tracker.engine.values import Condition, Mark, RollResult, Status

PlainField = Literal[
    "name",
    "side",
    "player",
    "max_life",
    "hidden",
    "appears",
    "holds",
    "cornered",
    "flees_below",
    "nature",
    "notes",
    "flanking",
    "last_target",
]
LifeCause = Literal["blow", "damage", "fall", "fire", "heal", "recovery", "rest", "set"]
HARMS: tuple[LifeCause, ...] = ("blow", "damage", "fall", "fire")


@event
class Joined:
    who: int
    rank: int
    profile: Profile
    kind: Literal["joined"] = "joined"

    def apply(self, fight: Fight) -> None:
        newcomer = Combatant(*profile_values(self.profile))
        newcomer.id, newcomer.rank = self.who, self.rank
        fight.combatants[self.who] = newcomer
        fight.seat(newcomer, self.rank)
        fight.refresh(newcomer)


@event
class Removed:
    who: int
    kind: Literal["removed"] = "removed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.removed = True
        fight.refresh(who)


@event
class Changed:
    who: int
    field: PlainField
    value: bool | int | str | None = None
    kind: Literal["changed"] = "changed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        if self.field == "name":
            fight.former_names = fight.former_names | {who.name: who.hidden}
        setattr(who, self.field, self.value)
        fight.refresh(who)


@event
class SheetChanged:
    who: int
    sheet: Sheet
    summary: str
    kind: Literal["sheet"] = "sheet"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.sheet, who.derived = self.sheet, None
        fight.needs_upkeep = True


@event
class LifeChanged:
    who: int
    cause: LifeCause
    amount: int  # Before life was held between 0 and its maximum.
    before: int
    after: int
    by: int | None = None
    tallies: tuple[RollResult, ...] = ()
    kind: Literal["life"] = "life"

    def apply(self, fight: Fight) -> None:
        fight.combatants[self.who].life = self.after


@event
class StatusChanged:
    who: int
    status: Status
    cause: str = ""
    kind: Literal["status"] = "status"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.status = self.status
        fight.refresh(who)


@event
class Moved:
    who: int
    before: int
    after: int
    on_foot: bool  # False when the GM placed it.
    kind: Literal["moved"] = "moved"

    def apply(self, fight: Fight) -> None:
        fight.combatants[self.who].position = self.after
        if self.on_foot:
            fight.moved += abs(self.after - self.before)
        fight.needs_upkeep = True


@event
class Marked:
    who: int
    mark: Mark
    on: bool = True
    kind: Literal["marked"] = "marked"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.marks = who.marks | {self.mark} if self.on else who.marks - {self.mark}
        if self.mark == "free":
            fight.needs_upkeep = True


@event
class ConditionSet:
    who: int
    condition: Condition
    quietly: bool = False  # It only counts down, or the log has said it already.
    kind: Literal["condition"] = "condition"

    def apply(self, fight: Fight) -> None:
        by_name = {each.name: each for each in fight.combatants[self.who].conditions}
        _set_conditions(fight, self.who, by_name | {self.condition.name: self.condition})
        fight.has_timers |= self.condition.rounds is not None


@event
class ConditionEnded:
    who: int
    name: str
    kind: Literal["condition-ended"] = "condition-ended"

    def apply(self, fight: Fight) -> None:
        conditions = fight.combatants[self.who].conditions
        _set_conditions(fight, self.who, {c.name: c for c in conditions if c.name != self.name})


def _set_conditions(fight: Fight, number: int, by_name: dict[str, Condition]) -> None:
    who = fight.combatants[number]
    who.conditions, who.derived = tuple(by_name.values()), None
    who.helpless = any(each.helpless for each in who.conditions)
    fight.needs_upkeep = True
