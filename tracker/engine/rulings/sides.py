"""Changing sides, and deciding the fight."""

from typing import NamedTuple

from tracker.engine.combatants.attack import pair_of
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combat import Unpaired
from tracker.engine.events.combatant import Changed
from tracker.engine.events.flow import Decided
from tracker.engine.exploring.steps import exploring_ended
from tracker.engine.rules.phases import DECIDED, PHASE_DONE, PhaseMachine
from tracker.engine.state import EXPLORE, OVER, Fight
from tracker.errors import Refusal, unknown_word
from tracker.text import fold, unquote


class Winner(NamedTuple):
    side: str | None  # None for nobody.


def read_winner(fight: Fight, text: str) -> Winner | None:
    """Reads a side or `nobody`. With no text, it is left to `fight_ended` to say who has won."""
    if not (wanted := fold(unquote(text))):
        return None
    sides = {fold(side): side for side in fight.sides()}
    if wanted not in sides and wanted != "nobody":
        raise unknown_word("side", text, [*fight.sides(), "nobody"])
    return Winner(sides.get(wanted))


def fight_ended(fight: Fight, machine: PhaseMachine, winner: Winner | None) -> list[Event]:
    if fight.phase == OVER:
        raise Refusal("The fight is over already.")
    if fight.phase == EXPLORE:
        party = next((who.side for who in fight.order if who.in_party and who.is_active), None)
        return exploring_ended(winner.side if winner else party)
    if fight.decided:
        corrected = [Decided(winner.side)] if winner else []
        return [*corrected, machine.transition(fight.phase, PHASE_DONE)]
    if not winner:
        in_sight = {who.side for who in fight.order if who.in_play}
        winner = Winner(in_sight.pop() if len(in_sight) == 1 else None)
    return [Decided(winner.side), machine.transition(fight.phase, DECIDED)]


def side_changed(fight: Fight, who: Combatant, name: str) -> list[Event]:
    """Puts `who` on that side, as the others spell it, and parts it from its new allies."""
    others = [each.side for each in fight.present() if each is not who]
    side = next((each for each in others if fold(each) == fold(name)), name)
    allies = [each for each in who.opponents if fight.combatants[each].side == side]
    return [Changed(who.id, "side", side), *[Unpaired((pair_of(who.id, at),)) for at in allies]]
