"""Events of pairing off and of rolling against one another."""

from typing import Literal

from tracker.engine.events.base import event
from tracker.engine.state import Fight
from tracker.engine.values import Attack, Blow, Pair, RollResult, pair_of


@event
class Paired:
    pairs: tuple[Pair, ...]
    by_gm: bool = False
    kind: Literal["paired"] = "paired"

    def apply(self, fight: Fight) -> None:
        for one, other in self.pairs:
            if (one, other) not in fight.pairs:
                fight.combatants[one].opponents += (other,)
                fight.combatants[other].opponents += (one,)
            fight.pairs[one, other] = self.by_gm
        fight.sort_pairs()
        fight.needs_upkeep |= self.by_gm


@event
class Unpaired:
    pairs: tuple[Pair, ...]
    kind: Literal["unpaired"] = "unpaired"

    def apply(self, fight: Fight) -> None:
        for pair in self.pairs:
            del fight.pairs[pair]
            for number, other in (pair, pair[::-1]):
                who = fight.combatants[number]
                place = who.opponents.index(other)
                who.opponents = who.opponents[:place] + who.opponents[place + 1 :]


@event
class Engaged:
    """This attack is the one that the next test settles."""

    attack: Attack
    kind: Literal["engaged"] = "engaged"

    def apply(self, fight: Fight) -> None:
        attack = fight.attack = self.attack
        if attack.style == "strike":
            fight.combatants[attack.attacker].last_target = attack.defender


@event
class Tested:
    attack: Attack
    tallies: tuple[RollResult, ...]  # In the order rolled; a third is the tie die. Empty if ruled.
    blows: tuple[Blow, ...]
    parried: tuple[int, ...] = ()  # Those who won but could not wound.
    needed: int | None = None  # The number to reach, where nobody rolls against it.
    kind: Literal["tested"] = "tested"

    def apply(self, fight: Fight) -> None:
        fight.blows = self.blows
        if self.attack.style == "melee":
            fight.tested.update(self.attack[:2])


@event
class Disengaged:
    """The attack is over. If it was cut short, `remark` says how."""

    attack: Attack
    remark: str = ""
    kind: Literal["disengaged"] = "disengaged"

    def apply(self, fight: Fight) -> None:
        attacker, defender, style, _ = self.attack
        if style == "melee":
            fight.fought.add(pair_of(attacker, defender))
        fight.attack, fight.blows = None, ()


@event
class Checked:
    """A roll that is no attack: a flight check, an escape, an action test or a spell."""

    who: tuple[int, ...]
    purpose: str
    tallies: tuple[RollResult, ...]
    outcome: str
    needed: int | None = None  # The number to reach, where nobody rolls against it.
    kind: Literal["checked"] = "checked"

    def apply(self, fight: Fight) -> None:
        """Its consequences are events of their own."""
