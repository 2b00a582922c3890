"""Events of the walk between a dungeon's fights."""

from typing import Literal

from tracker.engine.events.base import event
from tracker.engine.events.flow import Reopened, RoundBegan
from tracker.engine.state import Fight


@event
class ExploringSet:
    """The encounter is a dungeon to be walked, or the GM has ended the walk."""

    explores: bool
    kind: Literal["exploring"] = "exploring"

    def apply(self, fight: Fight) -> None:
        fight.explores, fight.needs_upkeep = self.explores, True
        fight.is_dungeon |= self.explores


@event
class FellAsleep:
    who: tuple[int, ...]  # Those of one entry.
    kind: Literal["asleep"] = "asleep"

    def apply(self, fight: Fight) -> None:
        for who in map(fight.combatants.__getitem__, self.who):
            who.dormant, who.wakes_with = "asleep", self.who
            fight.refresh(who)


@event
class Woke:
    who: tuple[int, ...]
    kind: Literal["woke"] = "woke"

    def apply(self, fight: Fight) -> None:
        for who in map(fight.combatants.__getitem__, self.who):
            who.dormant = ""
            fight.refresh(who)


@event
class FightLeft:
    """The party leaves a fight and its foes behind. The next will begin at round 1."""

    kind: Literal["fight-left"] = "fight-left"

    def apply(self, fight: Fight) -> None:
        fight.fights_won += fight.winner is not None
        fight.earlier_rounds += fight.round
        Reopened().apply(fight)
        RoundBegan(0).apply(fight)
        fight.shaken_sides = frozenset()
        for who in fight.involved():
            who.initiative, who.initiative_round, who.last_target = None, 0, None
            who.marks = {
                mark: end for mark, end in who.marks.items() if end in (None, "status is set")
            }
            who.dormant = "" if who.in_party else "done"
            fight.refresh(who)


@event
class MarchSet:
    who: tuple[int, ...]
    kind: Literal["march"] = "march"

    def apply(self, fight: Fight) -> None:
        fight.march = self.who
