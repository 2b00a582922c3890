"""Opposed pools of d3, and damage in d6."""

from collections import Counter

from tracker.dice.results import Dice
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.questions import TOTAL, Asking, RollRequest
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Attack, Blow, Modifiers, RollResult, RuleCommand
from tracker.errors import Refusal
from tracker.rulesets.common.attacks import Attacks, check_enemies, turn_holder
from tracker.rulesets.common.conditions import effects
from tracker.rulesets.common.life import hurt
from tracker.rulesets.common.rounds import enemies
from tracker.rulesets.pool.phases import MACHINE
from tracker.text import signed

MIN_DAMAGE = 1


def agility_roll(who: Combatant, purpose: str, against: Combatant) -> Asking[RollResult]:
    modifiers = Modifiers.of(*effects(who, "test"))
    roll = RollRequest(who.id, purpose, Dice(who.sheet.agl, 3), modifiers, (against.id,))
    return roll.tally((yield roll))


def _test(fight: Fight, attack: Attack) -> Asking[Tested]:
    attacker, defender = fight.combatants[attack.attacker], fight.combatants[attack.defender]
    mine = yield from agility_roll(attacker, "attack", defender)
    theirs = yield from agility_roll(defender, "defence", attacker)
    lead = mine[TOTAL] - theirs[TOTAL]
    hits = lead > 0 or (lead == 0 and fight.options.tie == "hit")
    return Tested(attack, (mine, theirs), ((attacker.id, defender.id),) if hits else ())


def _dealt(who: Combatant) -> Modifiers:
    weapon = who.sheet.weapon
    return Modifiers.of(*[(weapon.name, weapon.damage)] if weapon else [], *effects(who, "damage"))


def _stopped(who: Combatant) -> Modifiers:
    armour = who.sheet.armour
    worn = [(armour.name, -armour.protection)] if armour else []
    return Modifiers.of(("defense", -who.sheet.defense), *worn, *effects(who, "protection", -1))


def _strike(fight: Fight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
    striker, struck = fight.combatants[blow[0]], fight.combatants[blow[1]]
    modifiers = _dealt(striker).plus(_stopped(struck))
    roll = RollRequest(
        striker.id, "damage", Dice(striker.sheet.str, 6), modifiers, (struck.id,), True
    )
    tally = roll.tally((yield roll))
    return hurt(struck, max(MIN_DAMAGE, tally[TOTAL]), "blow", (tally,), striker.id)


def faced_by(fight: Fight, who: Combatant) -> Combatant | None:
    """Its last target, while both are still in the fight."""
    target = fight.combatants.get(who.last_target or 0)
    return target if target and who.in_play and target.in_play and target.side != who.side else None


def suggested_target(fight: Fight, who: Combatant) -> Combatant | None:
    if target := faced_by(fight, who):
        return target
    attackers = Counter(each.last_target for each in fight.order if each.in_play)
    return min(enemies(fight, who), key=lambda enemy: attackers[enemy.id], default=None)


def _aim(fight: Fight, command: RuleCommand) -> Attack:
    who = turn_holder(fight)
    target = fight.combatants[command.who[0]] if command.who else suggested_target(fight, who)
    if not target:
        raise Refusal("No enemy is in sight.")
    check_enemies(who, target)
    return _between(who, target, None)


def _between(attacker: Combatant, defender: Combatant, metres: int | None) -> Attack:
    if metres is not None:
        raise Refusal("The pool rules have no distances.")
    return Attack(attacker.id, defender.id, "strike")


def facts(fight: Fight, who: Combatant) -> list[str]:
    sheet, dealt = who.sheet, _dealt(who).total
    gear = [item.name for item in (sheet.weapon, sheet.armour) if item]
    return [
        f"AGL {sheet.agl}d3",
        f"STR {sheet.str}d6{signed(dealt) if dealt else ''}",
        f"defense {-_stopped(who).total}",
        *gear,
        *([f"spare {sheet.spare.name}"] if sheet.spare else []),
    ]


ATTACKS = Attacks(MACHINE, _test, _strike, _aim, _between)
