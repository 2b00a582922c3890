"""The course of one attack, from its test through its damage."""

from collections.abc import Callable
from dataclasses import dataclass

from tracker.engine.events import Event
from tracker.engine.events.combat import Disengaged, Engaged, Tested
from tracker.engine.phases import PhaseMachine
from tracker.engine.questions import Asking
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Attack, Blow, Phase, RuleCommand, pair_of
from tracker.errors import Refusal
from tracker.rulesets.common.rounds import end_turn

# Looking up a member of an enum is slow, and the forecast does it for every blow.
_TEST, _DAMAGE = Phase.TEST, Phase.DAMAGE


@dataclass(frozen=True, slots=True)
class Attacks:
    machine: PhaseMachine
    # The test and the damage stay apart, so that their odds multiply.
    test: Callable[[Fight, Attack], Asking[Tested]]
    strike: Callable[[Fight, Attack, Blow], Asking[list[Event]]]
    aim: Callable[[Fight, RuleCommand], Attack]  # The attack of whoever has the turn.
    between: Callable[[Combatant, Combatant, int | None], Attack]  # One imagined at a distance.
    spend: Callable[[Fight, Attack], list[Event]] | None = None

    def engage(self, fight: Fight, attack: Attack) -> list[Event]:
        return [Engaged(attack), self.machine.fire(fight.phase, "attack")]

    def test_step(self, fight: Fight, attack: Attack) -> Asking[list[Event]]:
        return self._concluded(fight, (yield from self.test(fight, attack)))

    def damage_step(self, fight: Fight) -> Asking[list[Event]]:
        attack = fight.attack
        assert attack
        events: list[Event] = []
        # Applied together, so that both blows of a tie land even if the first kills.
        for blow in fight.blows:
            if _can_land(fight, blow):
                events += yield from self.strike(fight, attack, blow)
        return events + self.finish(fight, attack, _DAMAGE)

    def finish(self, fight: Fight, attack: Attack, phase: Phase, remark: str = "") -> list[Event]:
        over = Disengaged(attack, remark)
        if attack.style == "melee":
            return [over, self.machine.fire(phase, "exchange over")]
        attacker = fight.combatants[attack.attacker]
        return [over, *end_turn(attacker), self.machine.fire(phase, "turn over")]

    def drop_invalid_attack(self, fight: Fight) -> list[Event] | None:
        """Drops an attack that no longer makes sense."""
        if not (attack := fight.attack):
            return None
        if fight.phase is _DAMAGE:
            if any(_can_land(fight, blow) for blow in fight.blows):
                return None
            return self.finish(fight, attack, _DAMAGE, "dropped")
        attacker, defender = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        if attack.style == "melee":
            if pair_of(attacker.id, defender.id) in fight.pairs:
                return None
            return self.finish(fight, attack, _TEST, "dropped")
        opposed = attacker.in_play and defender.in_play and attacker.side != defender.side
        if opposed and not attacker.helpless:
            return None
        # Nothing was tried yet, so the attacker keeps the turn.
        return [Disengaged(attack, "dropped"), self.machine.fire(_TEST, "turn over")]

    def rule_hit(self, fight: Fight, command: RuleCommand) -> list[Event]:
        attack, engaging = self._current_attack(fight, command)
        blows = [(attack.attacker, attack.defender)]
        if attack.style == "melee":
            blows.append((attack.defender, attack.attacker))
        struck = set(command.who or [attack.defender])
        if strangers := struck - {target for _, target in blows}:
            raise Refusal(f"{fight.combatants[min(strangers)].name} is no target of this attack.")
        landed = tuple(blow for blow in blows if blow[1] in struck)
        return engaging + self._concluded(fight, Tested(attack, (), landed))

    def rule_miss(self, fight: Fight, command: RuleCommand) -> list[Event]:
        attack, engaging = self._current_attack(fight, command)
        return engaging + self._concluded(fight, Tested(attack, (), ()))

    def _current_attack(self, fight: Fight, command: RuleCommand) -> tuple[Attack, list[Event]]:
        if fight.attack:
            return fight.attack, []
        attack = self.aim(fight, command)
        return attack, self.engage(fight, attack)

    def _concluded(self, fight: Fight, tested: Tested) -> list[Event]:
        events: list[Event] = [tested]
        attack = tested.attack
        if attack.style != "melee" and self.spend and fight.phase is not _DAMAGE:
            events += self.spend(fight, attack)
        if tested.blows:
            events.append(self.machine.fire(_TEST, "hit"))
            return events
        return events + self.finish(fight, attack, _TEST)


def _can_land(fight: Fight, blow: Blow) -> bool:
    return fight.combatants[blow[1]].in_play and not fight.combatants[blow[0]].removed


def turn_holder(fight: Fight) -> Combatant:
    """Whoever has the turn and is still to use it."""
    if fight.turn is None:
        raise Refusal("It is nobody's turn now.")
    if fight.attack:
        raise Refusal("An attack is under way. Finish it, skip it with next, or undo.")
    return fight.combatants[fight.turn]


def check_in_play(who: Combatant) -> Combatant:
    if not who.in_play:
        verb = "has" if who.status in ("fled", "surrendered") else "is"
        raise Refusal(f"{who.name} {verb} {'hidden' if who.standing else who.status}.")
    return who


def check_enemies(one: Combatant, other: Combatant) -> None:
    if check_in_play(one).side == check_in_play(other).side:
        raise Refusal(
            f"{other.name} is no enemy of {one.name}. Use damage, or set another side first."
        )
