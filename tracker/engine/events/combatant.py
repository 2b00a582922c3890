"""Events that happen to one combatant."""

from typing import Literal

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import (
    Combatant,
    MarkEnd,
    Place,
    Profile,
    Spent,
    Status,
    profile_values,
    with_side,
)
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.facts import LAST_AMOUNT, LAST_HARM, TOOK
from tracker.engine.combatants.resources import Resource
from tracker.engine.combatants.sheet import SavedSheet
from tracker.engine.events.base import event
from tracker.engine.rolls import RollResult
from tracker.engine.state import Fight

ChangeableField = Literal[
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
    "tactics",
    "size",
    "front",
    "flanking",
    "guarding",
    "last_target",
    "known_as",
]


@event
class Joined:
    who: int
    rank: int
    profile: Profile
    kind: Literal["joined"] = "joined"

    def apply(self, fight: Fight) -> None:
        newcomer: Combatant = Combatant(*profile_values(self.profile))
        newcomer.id, newcomer.rank = self.who, self.rank
        fight.refresh_conditions(newcomer)
        fight.combatants[self.who] = newcomer
        fight.insert_in_order(newcomer, self.rank)
        fight.other_sides = with_side(fight.other_sides, newcomer.side)
        fight.stale_triggers |= {self.who}
        fight.has_triggers |= any(each.when for each in newcomer.abilities)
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
    field: ChangeableField
    value: bool | int | str | None = None
    kind: Literal["changed"] = "changed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        if self.field == "name":
            fight.former_names += (who.name,)
        if self.field == "player":
            who.cache = None
        setattr(who, self.field, self.value)
        fight.other_sides = with_side(fight.other_sides, who.side)
        fight.has_guards |= self.field == "guarding"
        fight.has_flankers |= self.field == "flanking"
        fight.stale_triggers |= {self.who}
        fight.refresh(who)


@event
class SheetChanged:
    who: int
    sheet: SavedSheet
    summary: str
    kind: Literal["sheet"] = "sheet"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.sheet, who.cache = self.sheet, None
        fight.needs_upkeep = True
        fight.stale_triggers |= {who.id}


@event
class Transformed:
    """A combatant takes another creature's form, or with no `form` its own again."""

    who: int
    form: str
    sheet: SavedSheet
    abilities: tuple[Ability, ...]
    size: int
    resources: tuple[Resource, ...]
    not_played: tuple[str, ...]
    texts: tuple[tuple[str, str], ...]
    kind: Literal["transformed"] = "transformed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.true_form = (who.true_form or Profile(*profile_values(who))) if self.form else None
        who.abilities, who.size, who.resources = self.abilities, self.size, self.resources
        who.not_played, who.texts = self.not_played, self.texts
        fight.has_triggers |= any(each.when for each in self.abilities)
        SheetChanged(self.who, self.sheet, "").apply(fight)


@event
class LifeChanged:
    who: int
    change: Literal["harm", "heal", "set"]
    cause: str  # Such as "blow", "fall" or "rest".
    amount: int  # In full, even where life stops at 0 or at its maximum.
    before: int
    after: int
    by: int | None = None  # Whose attack it was.
    rolls: tuple[RollResult, ...] = ()
    subtracted: tuple[RollResult, ...] = ()  # Rolls that count against the amount.
    working: str = ""  # How the amount follows from an earlier roll: "21 −6 mail, halved".
    spares_life: bool = False  # The blow moves a track instead.
    kind: Literal["life"] = "life"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.life = self.after
        if self.after > self.before and who.conditions:  # One of them may limit its life.
            fight.needs_upkeep = True


@event
class Harmed:
    """Records the types of damage that one has taken, if an ability of its own asks about them."""

    who: int
    types: tuple[str, ...]
    is_critical: bool = False
    amount: int = 0
    kind: Literal["harmed"] = "harmed"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        marks = {mark: end for mark, end in who.marks.items() if not mark.startswith(LAST_HARM)}
        for each in (*self.types, *(["critical"] if self.is_critical else [])):
            marks[LAST_HARM + each], marks[TOOK + each] = None, "next turn ends"
        who.marks = marks | {f"{LAST_AMOUNT}{self.amount}": None}


@event
class ResourcesSet:
    who: int
    resources: tuple[Resource, ...]
    summary: str = ""
    kind: Literal["resources"] = "resources"

    def apply(self, fight: Fight) -> None:
        fight.combatants[self.who].resources = self.resources


@event
class NotPlayedSet:
    who: int
    names: tuple[str, ...]
    kind: Literal["not-played"] = "not-played"

    def apply(self, fight: Fight) -> None:
        fight.combatants[self.who].not_played = self.names


@event
class LootSet:
    who: int
    loot: tuple[str, ...]
    summary: str
    kind: Literal["loot"] = "loot"

    def apply(self, fight: Fight) -> None:
        fight.combatants[self.who].loot = self.loot


@event
class StatusChanged:
    who: int
    status: Status
    cause: str = ""
    kind: Literal["status"] = "status"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.status = self.status
        if who.player:  # The dying may count as having a condition.
            who.cache = None
        fight.refresh(who)


@event
class Moved:
    who: int
    before: Place
    after: Place
    length: int | float | None = None  # How far it walked. None when the GM placed it.
    via: tuple[Place, ...] = ()  # On a map, the squares that it passed.
    how: str = ""  # Such as "lands", where the rules moved it and it did not walk.
    kind: Literal["moved"] = "moved"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        who.position = self.after
        if fight.unseen_doors:
            fight.notice_doors([who], self.via)
        if self.length:
            move, attacks, actions, weapons, stops = who.spent
            who.spent = Spent(move + self.length, attacks, actions, weapons, (*stops, self.before))
        fight.needs_upkeep |= (
            bool(fight.pairs or fight.zones)
            or fight.has_flankers
            or fight.has_holds
            or fight.explores
        )


@event
class Marked:
    """Puts one of the ruleset's marks on a combatant, or takes it off."""

    who: int
    mark: str
    on: bool = True
    until: MarkEnd | None = None
    kind: Literal["marked"] = "marked"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[self.who]
        # A new dictionary, since copies of the fight share the old one.
        marks = who.marks = dict(who.marks)
        until = marks.pop(self.mark, None) or self.until
        if self.on:
            marks[self.mark] = self.until
        fight.needs_upkeep |= until is not None  # One that never ends is only a record.


@event
class ConditionSet:
    who: int
    condition: Condition
    quietly: bool = False  # It only counts down, or the log has said it already.
    kind: Literal["condition"] = "condition"

    def apply(self, fight: Fight) -> None:
        by_name = {each.name: each for each in fight.combatants[self.who].conditions}
        _set_conditions(fight, self.who, by_name | {self.condition.name: self.condition})
        fight.has_timed_conditions |= self.condition.rounds is not None
        fight.has_holds |= self.condition.escape is not None


@event
class ConditionEnded:
    who: int
    name: str
    kind: Literal["condition-ended"] = "condition-ended"

    def apply(self, fight: Fight) -> None:
        conditions = fight.combatants[self.who].conditions
        _set_conditions(fight, self.who, {c.name: c for c in conditions if c.name != self.name})
        fight.ended_this_round |= {(self.who, self.name)}


def _set_conditions(fight: Fight, who_id: int, by_name: dict[str, Condition]) -> None:
    who = fight.combatants[who_id]
    who.conditions, who.cache = tuple(by_name.values()), None
    fight.refresh_conditions(who)
    fight.needs_upkeep = True
    fight.stale_triggers |= {who.id}
