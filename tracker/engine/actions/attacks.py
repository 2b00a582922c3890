"""The course of one attack, from aiming through its test to its damage."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from tracker.engine.actions.action import BLOW
from tracker.engine.actions.interpreter import blow_scope, run_effects, strike
from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.combatants.attack import Attack, Blow, pair_of
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.combat import Disengaged, Engaged, Tested
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import RuleCommandSpec, Who, check_enemies, turn_holder
from tracker.engine.rules.questions import Asking
from tracker.engine.state import Fight
from tracker.errors import Refusal

# The exits of the phases that an attack takes.
ATTACK = "attack"  # To the phase of its test.
HIT = "hit"  # From there to the phase of its damage.
BACK_TO_TURNS = "back to turns"  # From either, after a shot or a strike.
EXCHANGE_OVER = "exchange over"  # From either, after a melee.


class Attacks(ABC, Generic[SheetT, OptionsT]):
    """Plays attacks. On a turn, the test and the hit are two steps that the GM can overrule."""

    switches: tuple[str, ...] = ()  # Words for `attack` that one key each turns on and off.

    def __init__(
        self, mechanics: Mechanics[SheetT, OptionsT], test_phase: str, damage_phase: str
    ) -> None:
        self.mechanics, self._machine = mechanics, mechanics.machine
        self._test_phase, self._damage_phase = test_phase, damage_phase

    def weapon_names(self, who: Combatant[SheetT]) -> list[str]:
        """Returns the names of the weapons among which `attack` may choose."""
        return []

    @abstractmethod
    def suggested_target(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]
    ) -> Combatant[SheetT] | None: ...

    def spend(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> list[Event]:
        """Returns the events of what a shot or a strike uses up, whether it hits or not."""
        return []

    def hypothetical_attack(
        self, one: Combatant[SheetT], other: Combatant[SheetT], length: int | None
    ) -> Attack:
        """Returns an attack that is only imagined, for its odds. With `length`, it is a shot."""
        return Attack(one.id, other.id, "strike")

    def aim(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Attack:
        """Returns the attack that whoever has the turn would make."""
        attacker = turn_holder(fight)
        return self.hypothetical_attack(attacker, self.target_of(fight, attacker, command), None)

    def attack_for_command(
        self, fight: Fight[SheetT, OptionsT], command: RuleCommand
    ) -> Attack | None:
        return self.aim(fight, command) if command.name == "attack" else None

    def target_of(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], command: RuleCommand
    ) -> Combatant[SheetT]:
        if command.who:
            target = fight.combatants[command.who[0]]
        elif suggested := self.suggested_target(fight, who):
            target = suggested
        else:
            raise Refusal("No enemy is in sight.")
        if (
            target.in_play
            or target.side == who.side
            or not self.mechanics.can_be_attacked(fight, target)
        ):
            check_enemies(who, target)
        return target

    def begin(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> list[Event]:
        return self.engage(fight, self.aim(fight, command))

    def test_step(self, fight: Fight[SheetT, OptionsT]) -> Asking[list[Event]]:
        attack = fight.attack
        assert attack
        tested = yield from self.mechanics.attack_test(fight, attack)
        outcome = None if tested.blows else tested.outcome
        if not (outcome and (effects := self.mechanics.on_outcome(fight, attack, outcome))):
            return self._after_test(fight, tested)
        yield [tested, *self.spend(fight, attack)]
        yield from run_effects(
            blow_scope(self.mechanics, fight, attack, Blow(*attack.both)), effects
        )
        return self._finish(fight, attack, self._test_phase)

    def damage_step(self, fight: Fight[SheetT, OptionsT]) -> Asking[list[Event]]:
        attack = fight.attack
        assert attack
        if fight.has_triggers or self.mechanics.has_triggers:
            yield from self.mechanics.settle_hit(fight)
        effects = self.mechanics.on_hit(fight, attack)
        if fight.blows and (outcome := fight.blows[0].outcome):
            effects = self.mechanics.on_outcome(fight, attack, outcome, effects)
        blows: Sequence[Blow] = fight.blows
        if effects is not BLOW or len(blows) > 1:  # Else upkeep has dropped one that cannot land.
            # Settled beforehand, so that both blows of a tie land even if the first kills.
            blows = [blow for blow in blows if self._can_land(fight, blow)]
        for blow in blows:
            if effects is BLOW:
                events, _ = yield from strike(self.mechanics, fight, attack, blow)
                if blow is blows[-1]:
                    return events + self._finish(fight, attack, self._damage_phase)
                yield events
            else:
                yield from run_effects(blow_scope(self.mechanics, fight, attack, blow), effects)
        return self._finish(fight, attack, self._damage_phase)

    def skip(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> list[Event]:
        return self._finish(fight, attack, fight.phase, "skipped")

    def drop_if_invalid(self, fight: Fight[SheetT, OptionsT]) -> list[Event] | None:
        """Drops an attack that a ruling between two rolls has made senseless, as upkeep."""
        if not (attack := fight.attack):
            return None
        if fight.blows:
            is_valid = any(self._can_land(fight, blow) for blow in fight.blows)
        elif attack.style == "melee":
            is_valid = pair_of(attack.attacker, attack.defender) in fight.pairs
        elif self._can_attack(
            fight, fight.combatants[attack.attacker], fight.combatants[attack.defender]
        ):
            is_valid = True
        else:
            return self.drop_untried(fight, attack)
        return None if is_valid else self._finish(fight, attack, fight.phase, "dropped")

    def drop_untried(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> list[Event]:
        """Drops an attack before its test, so that the attacker keeps the turn."""
        return [Disengaged(attack, "dropped"), self._machine.transition(fight.phase, BACK_TO_TURNS)]

    def commands(self) -> list[RuleCommandSpec[Fight[SheetT, OptionsT]]]:
        who = Who(optional=True)
        return [
            RuleCommandSpec(name, summary, rule, who, is_about_open_step=True)
            for name, summary, rule in (
                ("hit", "Rule that the attack hits WHO", self._rule_hit),
                ("miss", "Rule that the attack misses", self._rule_miss),
            )
        ]

    def _rule_hit(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> list[Event]:
        attack = fight.attack or self.aim(fight, command)
        blows = [self.ruled_blow(fight, attack, command)]
        if attack.style == "melee":
            blows.append(Blow(attack.defender, attack.attacker))
        struck = set(command.who or [attack.defender])
        if outsiders := struck - {blow.target for blow in blows}:
            raise Refusal(f"{fight.combatants[min(outsiders)].name} is no target of this attack.")
        return self.ruled(fight, attack, tuple(blow for blow in blows if blow.target in struck))

    def ruled_blow(
        self, fight: Fight[SheetT, OptionsT], attack: Attack, command: RuleCommand
    ) -> Blow:
        """Returns the attacker's blow, for the command that rules a hit."""
        return Blow(*attack.both)

    def _rule_miss(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> list[Event]:
        return self.ruled(fight, fight.attack or self.aim(fight, command), ())

    def ruled(
        self, fight: Fight[SheetT, OptionsT], attack: Attack, blows: tuple[Blow, ...]
    ) -> list[Event]:
        engaged = [] if fight.attack else self.engage(fight, attack)
        outcome = blows[0].outcome if blows else None
        return engaged + self._after_test(fight, Tested(attack, (), blows, outcome=outcome))

    def engage(self, fight: Fight, attack: Attack) -> list[Event]:
        return [Engaged(attack), self._machine.exits[fight.phase][ATTACK]]

    def _after_test(self, fight: Fight[SheetT, OptionsT], tested: Tested) -> list[Event]:
        attack = tested.attack
        # If blows have landed already, the GM is overruling a test that has been paid for.
        spent = () if attack.style == "melee" or fight.blows else self.spend(fight, attack)
        if tested.blows:
            return [tested, *spent, self._machine.exits[self._test_phase][HIT]]
        return [tested, *spent, *self._finish(fight, attack, self._test_phase)]

    def _finish(
        self, fight: Fight[SheetT, OptionsT], attack: Attack, phase: str, remark: str = ""
    ) -> list[Event]:
        over, exits = Disengaged(attack, remark), self._machine.exits[phase]
        if attack.style == "melee":
            return [over, exits[EXCHANGE_OVER]]
        return [over, *self.mechanics.budget.spend_attack(fight, attack), exits[BACK_TO_TURNS]]

    def _can_attack(
        self, fight: Fight[SheetT, OptionsT], attacker: Combatant, defender: Combatant[SheetT]
    ) -> bool:
        is_able = attacker.in_play and not attacker.helpless and attacker.side != defender.side
        return is_able and (defender.in_play or self.mechanics.can_be_attacked(fight, defender))

    def _can_land(self, fight: Fight[SheetT, OptionsT], blow: Blow) -> bool:
        target = fight.combatants[blow.target]
        is_there = target.in_play or self.mechanics.can_be_attacked(fight, target)
        return is_there and not fight.combatants[blow.striker].removed
