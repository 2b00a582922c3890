"""Events of pairing off and of rolling against one another."""

from functools import lru_cache
from typing import Literal

from tracker.engine.combatants.attack import Attack, Blow, LastHit, Outcome, Pair, pair_of
from tracker.engine.events.base import event
from tracker.engine.rolls import Modifier, RollResult
from tracker.engine.state import Fight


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
            if fight.has_fliers:
                _note_swoop(fight, one, other)
                _note_swoop(fight, other, one)
        fight.sort_pairs()
        fight.needs_upkeep |= self.by_gm


@event
class Unpaired:
    pairs: tuple[Pair, ...]
    kind: Literal["unpaired"] = "unpaired"

    def apply(self, fight: Fight) -> None:
        for pair in self.pairs:
            del fight.pairs[pair]
            one, other = fight.combatants[pair[0]], fight.combatants[pair[1]]
            one.opponents = _without(one.opponents, other.id)
            other.opponents = _without(other.opponents, one.id)


@event
class Engaged:
    """An attack begins, and the next test settles it."""

    attack: Attack
    kind: Literal["engaged"] = "engaged"

    def apply(self, fight: Fight) -> None:
        attack = fight.attack = self.attack
        if attack.style != "melee":
            fight.combatants[attack.attacker].last_target = attack.defender
            if fight.has_fliers:
                _note_swoop(fight, *attack.both)


@event
class Tested:
    """An attack's test has settled whether it hits."""

    attack: Attack
    # In the order rolled. Unless it is automatic, none means a ruling.
    rolls: tuple[RollResult, ...]
    blows: tuple[Blow, ...]
    parried: tuple[int, ...] = ()  # Those who won but could not wound.
    needed: int | None = None  # The number to reach, where nobody rolls against it.
    needs_at_most: bool = False  # That number is one to stay at or under.
    is_automatic: bool = False  # The rules settle it with no dice.
    is_fumble: bool = False
    outcome: Outcome | None = None
    edges: tuple[Modifier, ...] = ()  # What gave advantage, or with −1 disadvantage.
    kind: Literal["tested"] = "tested"

    def apply(self, fight: Fight) -> None:
        fight.blows = self.blows
        attack = self.attack
        if attack.style == "melee":
            fight.tested.add(attack.attacker)
            fight.tested.add(attack.defender)
        elif self.blows and attack.style == "strike":
            is_critical, moved = (
                self.blows[0].is_critical,
                fight.combatants[attack.attacker].spent.move,
            )
            fight.last_hit = LastHit(attack, self.rolls, self.needed, is_critical, moved)
        elif fight.last_hit and fight.last_hit.attack.attacker == attack.attacker:
            fight.last_hit = None


@event
class Disengaged:
    """The attack is over. If it was cut short, `remark` says how."""

    attack: Attack
    remark: str = ""
    # The attack in the middle of which this one was made, as a riposte is, and what it had hit.
    outer: tuple[Attack, tuple[Blow, ...], LastHit | None] | None = None
    kind: Literal["disengaged"] = "disengaged"

    def apply(self, fight: Fight) -> None:
        attack = self.attack
        if attack.style == "melee":
            fight.fought.add(pair_of(attack.attacker, attack.defender))
        fight.attack, fight.blows = None, ()
        if self.outer:
            fight.attack, fight.blows, hit = self.outer
            fight.last_hit = hit or fight.last_hit


@event
class Checked:
    """The outcome of something other than an attack, such as a flight check or a spell."""

    who: tuple[int, ...]
    outcome: str  # It follows their names: "escapes".
    rolls: tuple[RollResult, ...] = ()
    heading: str = ""  # It precedes them: "DEX test".
    is_public: bool = False  # The players are told the outcome.
    band: str = ""  # The game's name for how well it went: "critical failure".
    kind: Literal["checked"] = "checked"

    @property
    def in_full(self) -> str:
        return f"{self.outcome} ({self.band})" if self.band else self.outcome

    def apply(self, fight: Fight) -> None:
        """Changes nothing, since the consequences are events of their own."""


def _note_swoop(fight: Fight, attacker: int, target: int) -> None:
    if fight.combatants[attacker].flying:
        fight.swoops |= {(attacker, target)}


@lru_cache(maxsize=1024)
def _without(ids: tuple[int, ...], gone: int) -> tuple[int, ...]:
    return tuple([each for each in ids if each != gone])
