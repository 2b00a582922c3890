"""The one loop of a turn: it offers steps until the budget is spent or the turn is passed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Generic, NamedTuple

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.attacks import Attacks
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.flow import PlayResumed
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.budget import end_turn
from tracker.engine.rules.phases import PHASE_DONE
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.state import Fight
from tracker.engine.triggers.endings import condition_endings
from tracker.engine.triggers.prepared import PreparedTriggers
from tracker.engine.triggers.queue import NO_TRIGGERS, Triggers, TriggerSource
from tracker.engine.triggers.zones import zone_triggers
from tracker.engine.turns.hiding import arrival, offer_reveal
from tracker.engine.turns.recharge import recharges
from tracker.engine.turns.rounds import (
    TurnTest,
    next_given_turn,
    next_to_act,
    next_turn,
    passed_place,
)


class TurnOffer(NamedTuple):
    options: tuple[RuleCommand, ...]  # The last is what `next` does.
    suggestion: RuleCommand
    first_roll: str = ""  # As in `Choice`, and so are the next two.
    is_check: bool = False
    number_hint: str = ""
    idle_remark: str = ""  # What the log says if it passes without having moved.
    left: str = ""  # What the turn still holds, in words, where it has several parts.


@lru_cache(maxsize=1024)  # The forecast makes the same few offers again and again.
def suggest(command: RuleCommand, first_roll: str = "") -> TurnOffer:
    """Returns the usual offer: to do that, or to pass."""
    return TurnOffer((PASS,) if command == PASS else (command, PASS), command, first_roll)


class TurnLoop(ABC, Generic[SheetT, OptionsT]):
    """Plays every turn. A game's subclass says what a turn offers, and who gets no turn."""

    has_enemy_in_reach: Callable[[Fight, Combatant], bool] | None = None  # Of one in hiding.

    def __init__(
        self,
        attacks: Attacks[SheetT, OptionsT],
        abilities: Abilities[SheetT, OptionsT],
        *triggers: TriggerSource[SheetT],
    ) -> None:
        self.attacks, self.abilities, self._mechanics = attacks, abilities, attacks.mechanics
        self.prepared = PreparedTriggers(abilities)
        self.triggers = Triggers(
            self._mechanics,
            (arrival, recharges, *triggers, self.prepared.of_combatant, condition_endings),
            (partial(zone_triggers, abilities), self.prepared.of_encounter),
        )

    @abstractmethod
    def offer(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> TurnOffer | None:
        """Returns the options on this turn, or None if `who` has nothing left to do."""

    def turn_loss_test(self, fight: Fight[SheetT, OptionsT]) -> TurnTest[SheetT, OptionsT] | None:
        """Returns a test of who is passed over. It holds for as long as nothing changes."""
        return None

    def owed_step(self, fight: Fight[SheetT, OptionsT]) -> Step | None:
        """Returns what the game puts before the next turn, such as a roll for initiative."""
        return None

    def take(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], command: RuleCommand
    ) -> Step:
        """Carries out an option of the turn other than passing."""
        if command.name == "use":
            return self.abilities.use(fight, command)
        return self.attacks.begin(fight, command)

    def step(self, fight: Fight[SheetT, OptionsT]) -> Step:
        if fight.turn is None:
            return self._between_turns(fight)
        who = fight.combatants[fight.turn]
        is_spent = who.spent.actions and not self._mechanics.budget.has_action_left(fight, who)
        if is_spent and not fight.options.has_full_turns:
            return end_turn(who)
        if who.helpless:
            cause = next(condition.name for condition in who.conditions if condition.helpless)
            return end_turn(who, f"is {cause} and loses the turn")
        if not (offer := self.offer(fight, who)):
            return end_turn(who)
        if fight.is_forecast and not fight.pending_answers:  # It would only take the suggestion.
            return self._take_or_pass(fight, who, offer, offer.suggestion)
        return self._ask(fight, who, offer)

    def up_next(self, fight: Fight[SheetT, OptionsT]) -> tuple[int, ...]:
        """Returns who acts after whoever does now."""
        return () if fight.turn is None else next_to_act(fight, self.turn_loss_test(fight))

    def _between_turns(self, fight: Fight[SheetT, OptionsT]) -> Step:
        if fight.interruptions:
            return [next_given_turn(fight) or PlayResumed()]
        if owed := self.owed_step(fight):
            return owed
        if fight.happenings and (
            step := self.triggers.waiting_step(fight, "before the first turn")
        ):
            return step
        if fight.hidden_ids and (offer := offer_reveal(fight, self.has_enemy_in_reach)):
            return offer
        turn = next_turn(fight, self.turn_loss_test(fight))
        is_heard = fight.trigger_cache is not NO_TRIGGERS or fight.stale_triggers
        if is_heard and self.triggers.hears_turns(fight) and (passed := passed_place(fight, turn)):
            return [passed]
        return [turn or self._mechanics.machine.transition(fight.phase, PHASE_DONE)]

    def _ask(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], offer: TurnOffer
    ) -> Asking[list[Event]]:
        options, suggestion, first_roll, is_check, number_hint, _, left = offer
        if suggestion.name == "use" and (
            ability := self.abilities.find(fight, who, suggestion.words[0])
        ):
            first_roll = self.abilities.first_dice(who, self.abilities.as_used(who, ability))
        names = tuple([option.name for option in options])
        is_over = suggestion.name == "pass" and fight.options.has_full_turns
        wording = (who.id, "'s next attack" if who.spent.attacks and not is_over else "'s turn")
        if left:
            wording = (who.id, f"'s turn ({left})")
        picked = yield Choice(
            (who.id,), "turn", wording, names, suggestion.name, names[-1],
            suggestion, first_roll, is_check, number_hint,
        )  # fmt: skip
        step = self._take_or_pass(fight, who, offer, options[names.index(str(picked))])
        return step if isinstance(step, list) else (yield from step)

    def _take_or_pass(
        self,
        fight: Fight[SheetT, OptionsT],
        who: Combatant[SheetT],
        offer: TurnOffer,
        command: RuleCommand,
    ) -> Step:
        if command == PASS:
            return end_turn(who, "" if who.spent.move else offer.idle_remark)
        return self.take(fight, who, command)
