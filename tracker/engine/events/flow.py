"""Events that move the fight along: rounds, phases, turns and its end."""

from typing import Literal, Never

from tracker.engine.combatants.combatant import NOTHING_SPENT, Combatant, Spent
from tracker.engine.combatants.when import When
from tracker.engine.events.base import event
from tracker.engine.pending import Interruption
from tracker.engine.rolls import RollResult
from tracker.engine.state import EXPLORE, Fight

_NONE: frozenset[Never] = frozenset()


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
        who = fight.combatants[self.who]
        who.initiative, who.initiative_round = self.value, fight.round
        Reordered(self.who, self.rank).apply(fight)


@event
class RoundBegan:
    round: int
    kind: Literal["round"] = "round"

    def apply(self, fight: Fight) -> None:
        fight.round = self.round
        fight.needs_upkeep |= self.round == 1  # Nothing is decided during setup.
        fight.acted, fight.fought, fight.tested, fight.left_hidden = set(), set(), set(), set()
        fight.delayed, fight.count_reached = (), None
        fight.used_abilities, fight.turn_edges, fight.spent_early = _NONE, _NONE, _NONE
        fight.zone_hits, fight.fired_this_turn, fight.ended_this_round = _NONE, _NONE, _NONE
        if fight.swoops:
            fight.swoops, fight.needs_upkeep = frozenset(), True
        for who in fight.order:
            who.spent = NOTHING_SPENT
        _let_waiting_triggers_lapse(fight)


@event
class PhaseEntered:
    phase: str
    kind: Literal["phase"] = "phase"

    def apply(self, fight: Fight) -> None:
        fight.phase = self.phase
        if fight.explores:  # Sleepers may be in sight from the start.
            fight.needs_upkeep |= self.phase == EXPLORE


@event
class TurnBegan:
    who: int
    passed: tuple[int, ...] = ()  # Those before it who could not take a turn.
    kind: Literal["turn"] = "turn"

    def apply(self, fight: Fight) -> None:
        fight.turn = self.who
        if (who := fight.combatants[self.who]).spent is not NOTHING_SPENT:
            _renew_turn(who)
        fight.acted.update(self.passed)
        if fight.zone_hits or fight.fired_this_turn:
            fight.zone_hits, fight.fired_this_turn = frozenset(), frozenset()
        if who.marks:
            kept = {mark: end for mark, end in who.marks.items() if end != "turn starts"}
            who.marks = kept | dict.fromkeys(who.marks_until("next turn ends"), "turn ends")
        if fight.interruptions:
            *earlier, latest = fight.interruptions
            waiting = tuple(each for each in latest.waiting if each not in (self.who, *self.passed))
            fight.interruptions = (*earlier, latest._replace(waiting=waiting))
        elif fight.happenings:
            _let_waiting_triggers_lapse(fight)


@event
class TurnPassed:
    """Play reaches or leaves the place of one who gets no turn. It is only for triggers to hear."""

    who: int
    edge: When
    kind: Literal["turn-passed"] = "turn-passed"

    def apply(self, fight: Fight) -> None:
        if self.edge == "turn start":
            fight.zone_hits, fight.fired_this_turn = frozenset(), frozenset()
        else:
            fight.acted.add(self.who)


@event
class CountReached:
    """The turn order has come down to an initiative at which a trigger waits."""

    count: int
    kind: Literal["count-reached"] = "count-reached"

    def apply(self, fight: Fight) -> None:
        fight.count_reached = self.count


@event
class TurnContinued:
    """Whoever has the turn has made an attack, and has another."""

    weapon: str = ""
    kind: Literal["turn-continued"] = "turn-continued"

    def apply(self, fight: Fight) -> None:
        who = fight.combatants[fight.turn or 0]
        move, attacks, actions, weapons, stops = who.spent
        who.spent = Spent(move, attacks + 1, actions, (*weapons, self.weapon), stops)
        fight.needs_upkeep = True  # It may have left the fight during that attack.


@event
class TurnEnded:
    who: int
    remark: str = ""
    kind: Literal["turn-ended"] = "turn-ended"

    def apply(self, fight: Fight) -> None:
        fight.turn = None
        _renew_turn(fight.combatants[self.who])
        fight.acted.add(self.who)


@event
class TurnSpent:
    """A combatant has spent this round's turn on something else, and wounds nobody in a melee."""

    who: int
    kind: Literal["turn-spent"] = "turn-spent"

    def apply(self, fight: Fight) -> None:
        if self.who != fight.turn and self.who not in fight.acted:
            fight.spent_early |= {self.who}
        fight.acted.add(self.who)
        who = fight.combatants[self.who]
        who.spent = who.spent._replace(actions=who.spent.actions + 1)


@event
class TurnDelayed:
    who: int
    kind: Literal["turn-delayed"] = "turn-delayed"

    def apply(self, fight: Fight) -> None:
        fight.turn = None
        fight.acted.discard(self.who)
        fight.delayed = (*[each for each in fight.delayed if each != self.who], self.who)


@event
class PlayInterrupted:
    """Some combatants act out of order. What was under way is set aside until they are done."""

    interruption: Interruption
    kind: Literal["interrupted"] = "interrupted"

    def apply(self, fight: Fight) -> None:
        fight.interruptions += (self.interruption,)
        for who_id in self.interruption.waiting:
            fight.combatants[who_id].spent = NOTHING_SPENT
        fight.turn, fight.attack, fight.blows = None, None, ()


@event
class PlayResumed:
    kind: Literal["resumed"] = "resumed"

    def apply(self, fight: Fight) -> None:
        before, fight.interruptions = fight.interruptions[-1], fight.interruptions[:-1]
        fight.phase, fight.turn, fight.attack = before.phase, before.turn, before.attack
        fight.blows, fight.needs_upkeep = before.blows, True
        if before.turn:
            who = fight.combatants[before.turn]
            who.spent = who.spent._replace(move=before.moved, attacks=before.attacks_made)


@event
class LeftHidden:
    """The GM has declined to reveal a hidden combatant in this round."""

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
        fight.turn, fight.attack, fight.blows, fight.pairs = None, None, (), {}
        fight.interruptions = ()
        _let_waiting_triggers_lapse(fight)
        for each in fight.order:
            each.opponents = ()


@event
class Reopened:
    kind: Literal["reopened"] = "reopened"

    def apply(self, fight: Fight) -> None:
        fight.decided, fight.winner, fight.needs_upkeep = False, None, True
        for who in fight.order:
            who.marks = {mark: end for mark, end in who.marks.items() if end != "fight reopens"}


def _renew_turn(who: Combatant) -> None:
    who.spent = Spent(actions=who.spent.actions) if who.spent.actions else NOTHING_SPENT


def _let_waiting_triggers_lapse(fight: Fight) -> None:
    if fight.happenings:
        fight.happenings = tuple([each for each in fight.happenings if not each.waits])
