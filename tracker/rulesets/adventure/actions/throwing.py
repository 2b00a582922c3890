"""Throwing the weapon in hand, and getting it back."""

from tracker.engine.actions.attacks import ATTACK
from tracker.engine.events import Event
from tracker.engine.events.combat import Engaged
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.events.flow import TurnSpent
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import named_in, turn_holder
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.attacks import ATTACKS
from tracker.rulesets.adventure.melee.locks import is_locked
from tracker.rulesets.adventure.phases import MACHINE, MOVE
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.common.out_of_order import give_turns
from tracker.text import join_words


def throw(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    attack = ATTACKS.aim_throw(fight, command)
    thrower = fight.combatants[attack.attacker]
    has_turn = fight.turn == thrower.id and turn_holder(fight)
    turn = [] if has_turn else give_turns(fight, [thrower], MOVE)
    if is_locked(fight, thrower):
        turn.append(TurnSpent(thrower.id))
    return [*turn, Engaged(attack), MACHINE.transition(MOVE, ATTACK)]


def pick_up(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    named = named_in(fight, command)
    if not (events := weapons_picked_up(named)):
        raise Refusal(f"{named[0].name} has thrown no weapon.")
    return events


def weapons_picked_up(among: list[AdventureCombatant]) -> list[Event]:
    return [_picked_up(who) for who in among if who.sheet.thrown]


def _picked_up(who: AdventureCombatant) -> Event:
    sheet = who.sheet
    summary = f"picks up the {join_words(weapon.name for weapon in sheet.thrown)}"
    if left := [*sheet.thrown, *filter(None, (sheet.weapon, sheet.spare))][2:]:
        summary += f", and has no room for the {join_words(weapon.name for weapon in left)}"
    return SheetChanged(who.id, sheet.after_fight(), summary)
