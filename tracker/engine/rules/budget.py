"""What a game allows in a turn, and the end of a turn."""

from typing import Generic

from tracker.engine.battlefield.units import to_tenths
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.combatant import Marked
from tracker.engine.events.flow import TurnContinued, TurnEnded
from tracker.engine.state import Fight


class TurnBudget(Generic[SheetT, OptionsT]):
    """What a turn allows: by default no move, and one attack or one other action."""

    def move(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> float:
        return 0

    def attacks(self, fight: Fight[SheetT, OptionsT], latest: Attack) -> int:
        """Returns how many attacks the turn allows, which may depend on the latest one's kind."""
        return 1

    def actions(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> int:
        return 1

    def move_left(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> float:
        move = self.move(fight, who)
        return max(0, to_tenths(move - who.spent.move)) if who.spent.move else move

    def has_action_left(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> bool:
        return who.spent.actions < self.actions(fight, who)

    def spend_attack(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> list[Event]:
        who = fight.combatants[attack.attacker]
        has_another = who.spent.attacks + 1 < self.attacks(fight, attack)
        return [TurnContinued()] if has_another else end_turn(who)


def end_turn(who: Combatant, remark: str = "") -> list[Event]:
    events: list[Event] = [TurnEnded(who.id, remark)]
    if who.marks:
        events += [Marked(who.id, mark, on=False) for mark in who.marks_until("turn ends")]
    return events
