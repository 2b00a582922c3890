"""Whose turn it is for the players, as if those whom they do not see were not there."""

from typing import NamedTuple

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.rules.questions import Choice, Question, RollRequest
from tracker.engine.state import Fight
from tracker.engine.stepping.stepper import Stepper
from tracker.engine.turns.rounds import next_to_act
from tracker.saves.history import History
from tracker.views.players.witness import Witness, current_witness

_OFFER_OF = "offer of "


class SeenTurn(NamedTuple):
    now: tuple[int, ...]
    next: tuple[int, ...]
    doing: str = ""  # What is being rolled outside any turn, such as a death save.


def paused_stepper(history: History) -> Stepper:
    """Returns a stepper at the open question, for a fight that is only followed."""
    stepper = Stepper(history.fight, history.ruleset, history.dice_rolled)
    stepper.advance()
    return stepper


def seen_turn(history: History, witness: Witness, question: Question | None) -> SeenTurn:
    fight, turns = _without_the_unseen(history.fight, witness), history.ruleset.turns
    acting = (fight.turn,) if fight.turn is not None else fight.attack.both if fight.attack else ()
    if seen := tuple(filter(witness.sees, acting)):
        return SeenTurn(seen, turns.up_next(fight))
    if not (acting or (question and question.involved)) or fight.decided:
        return SeenTurn((), turns.up_next(fight))
    if not acting and question and (askers := tuple(filter(witness.sees, _askers(question)))):
        is_public = isinstance(question, RollRequest) and fight.combatants[askers[0]].player
        return SeenTurn(askers[:1], (), question.purpose if is_public else "")
    # The unseen are at it, so the turn is shown as that of the next one in sight.
    fight = fight.copy()
    if not (coming := next_to_act(fight, turns.turn_loss_test(fight))):
        fight.acted = set()
        coming = next_to_act(fight)
    fight.turn = coming[0] if coming else None
    return SeenTurn(coming, turns.up_next(fight))


def _without_the_unseen(fight: Fight, witness: Witness) -> Fight:
    if not (unseen := {who.id for who in fight.order if who.in_play and not witness.sees(who.id)}):
        return fight
    fight = fight.copy()
    for who_id in unseen:
        fight.combatants[who_id].in_play = False
    fight.fought = fight.fought | {pair for pair in fight.pairs if unseen.issuperset(pair)}
    return fight


def _askers(question: Question) -> tuple[int, ...]:
    is_own_roll = isinstance(question, RollRequest) and question.who is not None
    return question.involved[:1] if is_own_roll else question.involved


def offered_ability(who: Combatant, offer: Choice) -> Ability | None:
    return who.find_ability(offer.purpose.removeprefix(_OFFER_OF))


def player_with_offer(stepper: Stepper, witness: Witness) -> Combatant | None:
    """Returns the PC whose own reaction is on offer. What the GM has prepared is nobody's."""
    offer = stepper.question
    if not (isinstance(offer, Choice) and offer.is_offer and offer.who):
        return None
    who = stepper.fight.combatants[offer.who[0]]
    if not (who.player and witness.sees(*offer.who)):
        return None
    if not offer.purpose.startswith(_OFFER_OF):
        return who
    ability, firing = offered_ability(who, offer), stepper.firing
    is_anothers = firing and firing.set_off and firing.set_off.who is None
    return who if ability and not ability.do and not is_anothers else None


def is_behind_the_screen(stepper: Stepper, witness: Witness) -> bool:
    """Says whether play waits at a question of which the players must not know."""
    question, fight = stepper.question, stepper.fight
    if not question or fight.decided:
        return False
    if isinstance(question, Choice) and question.is_offer:
        return not player_with_offer(stepper, witness)
    if not (askers := _askers(question)) or any(map(witness.sees, askers)):
        return False
    return any(who.in_play and witness.sees(who.id) for who in fight.order)


class Curtain:
    """Keeps what the players see as it was, while play waits at something that they must not know.

    So they get the same views in the same order, with and without it. What the GM narrates or
    changes in their sight meanwhile does show.
    """

    def __init__(self, history: History) -> None:
        self.history = history
        self._point: object = None
        self._seen: object = None

    def is_drawn(self, stepper: Stepper, seen: object) -> bool:
        """Says whether the last view is to stay. `seen` is what they would be shown now."""
        fight, before, seen_before = stepper.fight, self._point, self._seen
        question = stepper.question
        self._point = (fight.round, fight.phase, question and question.key(0, 0), fight.turn)
        self._seen = seen
        is_ruling = self._point == before and seen != seen_before
        if before is None or is_ruling or self.history.last_record_kind == "undo":
            return False
        return is_behind_the_screen(stepper, current_witness(self.history))
