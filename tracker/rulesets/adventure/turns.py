"""The move phase: one turn each for those who are not locked."""

from tracker.engine.combatants.attack import Attack, pair_of
from tracker.engine.events import Event
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.budget import end_turn
from tracker.engine.rules.commands import named_in, turn_holder
from tracker.engine.rules.movement import checked_move
from tracker.engine.rules.questions import Phrase, Step
from tracker.engine.triggers.traps import take_move
from tracker.engine.turns.loop import TurnLoop, TurnOffer, suggest
from tracker.engine.turns.rounds import TurnTest, next_to_act
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.abilities import ABILITIES
from tracker.rulesets.adventure.actions.attacks import ATTACKS, swoops
from tracker.rulesets.adventure.melee import placing
from tracker.rulesets.adventure.melee.front import can_be_locked
from tracker.rulesets.adventure.melee.locks import (
    has_enemy_in_reach,
    is_locked,
    lock_test,
)
from tracker.rulesets.adventure.phases import MOVE
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.adventure.suggestions import suggested_ability, suggested_action
from tracker.rulesets.common.out_of_order import give_turns
from tracker.text import signed


class AdventureTurns(TurnLoop[AdventureSheet, AdventureOptions]):
    has_enemy_in_reach = staticmethod(has_enemy_in_reach)

    def offer(self, fight: AdventureFight, who: AdventureCombatant) -> TurnOffer | None:
        if is_locked(fight, who):
            use, is_given = (
                suggested_ability(fight, who),
                fight.interruptions and not who.spent.move,
            )
            return suggest(use or PASS) if use or is_given else None
        command = suggested_action(fight, who)
        return TurnOffer(
            (PASS,) if command == PASS else (command, PASS),
            command,
            first_roll="2d6" if command.name == "attack" and not swoops(who) else "",
            number_hint="To move so far, type move first." if command.name == "move" else "",
            idle_remark="stays put",
        )

    def take(self, fight: AdventureFight, who: AdventureCombatant, command: RuleCommand) -> Step:
        return (
            _move(fight, command) if command.name == "move" else super().take(fight, who, command)
        )

    def turn_loss_test(self, fight: AdventureFight) -> TurnTest[AdventureSheet, AdventureOptions]:
        """Returns a test of who loses the turn: the locked, and NPCs waiting for a place in melee.

        Either keeps the turn if an ability is to be suggested.
        """
        is_locked, has_frontage = lock_test(fight), fight.options.frontage > 0

        def loses_turn(fight: AdventureFight, who: AdventureCombatant) -> bool:
            if not who.opponents:
                may_be_idle = has_frontage and not (who.player or who.sheet.can_shoot)
                is_idle = may_be_idle and can_be_locked(who) and has_enemy_in_reach(fight, who)
                if not (is_idle or is_locked(fight, who)):
                    return False
            return not (who.abilities and suggested_ability(fight, who))

        return loses_turn

    def up_next(self, fight: AdventureFight) -> tuple[int, ...]:
        if fight.turn is not None or fight.phase == MOVE:
            return next_to_act(fight, self.turn_loss_test(fight))
        if not fight.attack:
            return ()
        done = {*fight.fought, pair_of(*fight.attack.both)}
        return next((pair for pair in fight.pairs if pair not in done), ())


TURNS = AdventureTurns(ATTACKS, ABILITIES)


def disengage(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    return placing.free(fight, command) + give_turns(fight, named_in(fight, command), MOVE)


def move(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    if is_locked(fight, who := turn_holder(fight)):
        raise Refusal(f"{who.name} is locked. To get away: disengage #{who.id}")
    return _move(fight, command)


def _move(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    who = turn_holder(fight)
    events = take_move(fight, who, checked_move(fight, RANGES.mover(fight, who), command))
    return events if who.sheet.can_shoot or who.flying else events + end_turn(who)


def describe_move(fight: AdventureFight, command: RuleCommand) -> Phrase:
    who = turn_holder(fight)
    planned = RANGES.plan_move(fight, who, command)
    doing = f"move {planned.length} m"
    if paths := fight.battlefield.paths:
        door = "open the door, " if planned.doors else ""
        doing = f"{door}move to {paths.describe(planned.end)}"
    if enemy := RANGES.enemy_met(fight, who, planned):
        return f"{doing} and lock with ", enemy
    if planned.stopped_by:
        return (f"{doing} and wait for a place in the melee",)
    if not planned.length:
        return ("stay",)
    return (doing if paths else f"{doing} {'closer' if command.numbers[0] > 0 else 'away'}",)


def describe_shot(fight: AdventureFight, shot: Attack) -> Phrase:
    if shot.style == "melee":
        return "swoop, and lock with ", shot.defender
    verb = f"throw the {shot.thrown[0]} at " if shot.thrown else "shoot "
    difficulty = sum(amount for _, amount in RANGES.shot_difficulty(fight, shot))
    if fight.options.dex_roll == "opposed":
        return verb, shot.defender, f" (opposed: beat 2d6{signed(difficulty)})"
    return verb, shot.defender, f" (target: reach {difficulty})"
