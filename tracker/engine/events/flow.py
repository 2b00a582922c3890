"""Events that move the fight along: rounds, phases, turns and its end."""

from typing import Literal

from tracker.engine.events.base import event
from tracker.engine.rolls import RollResult
from tracker.engine.state import Fight


@event
class Reordered:
    who: int
    rank: int
    kind: Literal["reordered"] = "reordered"

    def apply(self, fight: Fight) -> None:
        fight.insert_in_order(fight.order.pop(fight.combatants[self.who].rank), self.rank)


@event
class InitiativeSet:
    who: int
    value: int
    rank: int  # Where that puts it in the turn order.
    rolls: tuple[RollResult, ...] = ()
    kind: Literal["initiative"] = "initiative"

    def apply(self, fight: Fight) -> None:
        fight.combatants[self.who].initiative = self.value
        Reordered(self.who, self.rank).apply(fight)


@event
class RoundBegan:
    round: int
    kind: Literal["round"] = "round"

    def apply(self, fight: Fight) -> None:
        fight.round = self.round
        fight.needs_upkeep |= self.round == 1  # Nothing is decided during setup.
        fight.acted, fight.fought, fight.tested, fight.left_hidden = set(), set(), set(), set()


@event
class PhaseEntered:
    phase: str
    kind: Literal["phase"] = "phase"

    def apply(self, fight: Fight) -> None:
        fight.phase = self.phase


@event
class TurnBegan:
    who: int
    passed: tuple[int, ...] = ()  # Those before it who could not take a turn.
    kind: Literal["turn"] = "turn"

    def apply(self, fight: Fight) -> None:
        fight.turn, fight.moved, fight.attacks_made = self.who, 0, 0
        fight.acted.update(self.passed)


@event
class TurnContinued:
    """Whoever has the turn has made an attack, and has another."""

    kind: Literal["turn-continued"] = "turn-continued"

    def apply(self, fight: Fight) -> None:
        fight.attacks_made += 1


@event
class TurnEnded:
    who: int
    remark: str = ""
    kind: Literal["turn-ended"] = "turn-ended"

    def apply(self, fight: Fight) -> None:
        fight.turn, fight.moved = None, 0
        fight.acted.add(self.who)


@event
class LeftHidden:
    """The GM declined to reveal it this round."""

    who: int
    kind: Literal["left-hidden"] = "left-hidden"

    def apply(self, fight: Fight) -> None:
        fight.left_hidden.add(self.who)


@event
class SideShaken:
    """The side has lost half its number."""

    side: str
    kind: Literal["side-shaken"] = "side-shaken"

    def apply(self, fight: Fight) -> None:
        fight.shaken_sides |= {self.side}


@event
class Decided:
    winner: str | None = None
    kind: Literal["decided"] = "decided"

    def apply(self, fight: Fight) -> None:
        fight.decided, fight.winner = True, self.winner
        fight.turn, fight.moved, fight.attack, fight.blows, fight.pairs = None, 0, None, (), {}
        for each in fight.order:
            each.opponents = ()


@event
class Reopened:
    kind: Literal["reopened"] = "reopened"

    def apply(self, fight: Fight) -> None:
        fight.decided, fight.winner, fight.needs_upkeep = False, None, True
        for who in fight.order:
            who.marks = {mark: end for mark, end in who.marks.items() if end != "fight reopens"}
