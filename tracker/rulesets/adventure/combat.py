"""The combat test, the shot and their damage."""

from tracker.dice.results import ONE_D6, TWO_D6
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.questions import TOTAL, Asking, RollRequest
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Attack, Blow, Modifier, Modifiers, RollResult, RuleCommand
from tracker.errors import Refusal
from tracker.rulesets.adventure.derived_stats import can_shoot, derived_stats
from tracker.rulesets.adventure.locks import (
    BANDS,
    Locks,
    apart,
    band_at,
    nearest,
    targetable_enemies,
)
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.common.attacks import Attacks, check_enemies, turn_holder
from tracker.rulesets.common.conditions import effects
from tracker.rulesets.common.life import hurt

HINDRANCES = {"dark": 2, "prone": 2, "shield": 2, "cover": 2}


def opposed_roll(
    roll: RollRequest, difficulty: Modifiers
) -> Asking[tuple[tuple[RollResult, ...], bool]]:
    """The book's attribute roll, against the GM's 2d6 + difficulty."""
    involved = (roll.who or 0, *roll.about)
    resistance = RollRequest(None, "resistance", TWO_D6, difficulty, involved)
    mine = roll.tally((yield roll))
    theirs = resistance.tally((yield resistance))
    if mine[TOTAL] != theirs[TOTAL]:
        return (mine, theirs), mine[TOTAL] > theirs[TOTAL]
    tie, is_even = yield from _tie_die(involved)
    return (mine, theirs, tie), is_even


def _tie_die(involved: tuple[int, ...]) -> Asking[tuple[RollResult, bool]]:
    roll = RollRequest(None, "tie", ONE_D6, about=involved)
    tally = roll.tally((yield roll))
    return tally, tally[TOTAL] % 2 == 0


def _test(fight: Fight, attack: Attack) -> Asking[Tested]:
    return _melee(fight, attack) if attack.style == "melee" else _shot(fight, attack)


def _melee(fight: Fight, attack: Attack) -> Asking[Tested]:
    one, other = attack.attacker, attack.defender
    first, second = fight.combatants[one], fight.combatants[other]
    roll = RollRequest(one, "test", TWO_D6, derived_stats(fight, first).melee_test, (other,), True)
    mine = roll.tally((yield roll))
    roll = RollRequest(other, "test", TWO_D6, derived_stats(fight, second).melee_test, (one,))
    theirs = roll.tally((yield roll))
    tallies: tuple[RollResult, ...] = (mine, theirs)
    blows: tuple[Blow, ...]
    if mine[TOTAL] != theirs[TOTAL]:
        blows = ((one, other),) if mine[TOTAL] > theirs[TOTAL] else ((other, one),)
    else:
        tie, is_even = yield from _tie_die((one, other))
        tallies += (tie,)
        blows = () if is_even else ((one, other), (other, one))
    if first.helpless or second.helpless or fight.options.outnumbered == "parry":
        parried = tuple([winner for winner, _ in blows if _only_parries(fight, winner)])
        landed = tuple([blow for blow in blows if blow[0] not in parried])
        return Tested(attack, tallies, landed, parried)
    return Tested(attack, tallies, blows)


def _only_parries(fight: Fight, number: int) -> bool:
    has_fought = fight.options.outnumbered == "parry" and number in fight.tested
    return has_fought or fight.combatants[number].helpless


def _shot(fight: Fight, attack: Attack) -> Asking[Tested]:
    shooter, target = attack.attacker, attack.defender
    modifiers = derived_stats(fight, fight.combatants[shooter]).shot_test
    roll = RollRequest(shooter, "shot", TWO_D6, modifiers, (target,))
    difficulty = Modifiers.of(*_difficulty(fight, attack))
    needed = None
    tallies: tuple[RollResult, ...]
    if fight.options.dex_roll == "opposed":
        tallies, hits = yield from opposed_roll(roll, difficulty)
    else:
        tallies, needed = (roll.tally((yield roll)),), difficulty.total
        hits = tallies[0][TOTAL] >= needed
    attack = attack._replace(difficulty=difficulty.named)
    return Tested(attack, tallies, ((shooter, target),) if hits else (), (), needed)


def _difficulty(fight: Fight, attack: Attack) -> tuple[Modifier, ...]:
    # By name, so that a prone target counts once whether a condition or the GM says so.
    conditions = effects(fight.combatants[attack.defender], "shot")
    return tuple((dict(attack.difficulty) | dict(conditions)).items())


def difficulty_of(fight: Fight, command: RuleCommand) -> tuple[Modifier, ...]:
    return _difficulty(fight, _aim(fight, command))


def _strike(fight: Fight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
    striker, target = blow
    struck = fight.combatants[target]
    known = derived_stats(fight, fight.combatants[striker])
    dealt = known.melee_damage if attack.style == "melee" else known.shot_damage
    stopped = derived_stats(fight, struck).protection
    opens_step = not fight.blows or blow == fight.blows[0]
    roll = RollRequest(striker, "damage", TWO_D6, dealt.plus(stopped), (target,), opens_step)
    tally = roll.tally((yield roll))
    return hurt(struck, max(fight.options.min_damage, tally[TOTAL]), "blow", (tally,), striker)


def suggested_target(fight: Fight, who: Combatant) -> Combatant | None:
    enemies, locks = targetable_enemies(fight, who), Locks(fight)
    return nearest(who, [enemy for enemy in enemies if locks.spares(enemy)] or enemies)


def _check_can_shoot(who: Combatant) -> None:
    if not who.sheet.ranged:
        raise Refusal(
            f"{who.name} has nothing to shoot or throw. Move, or: set #{who.id} ranged NAME"
        )
    if not can_shoot(who):
        raise Refusal(f"{who.name} is out of ammunition. To overrule: set #{who.id} ammo 1")


def _aim(fight: Fight, command: RuleCommand) -> Attack:
    shooter = turn_holder(fight)
    _check_can_shoot(shooter)
    target = fight.combatants[command.who[0]] if command.who else suggested_target(fight, shooter)
    if not target:
        raise Refusal("No enemy is in sight.")
    check_enemies(shooter, target)
    bands = [band for band in BANDS if band.name in command.words]
    if len(bands) > 1:
        raise Refusal("A shot has one range band.")
    attack = _between(shooter, target, bands[0].typical if bands else apart(shooter, target))
    raised = [(word, HINDRANCES[word]) for word in command.words if word in HINDRANCES]
    raised += [("GM", number) for number in command.numbers]
    return attack._replace(difficulty=(*attack.difficulty, *raised))


def _between(attacker: Combatant, defender: Combatant, metres: int | None) -> Attack:
    if metres is None:
        return Attack(attacker.id, defender.id, "melee")
    _check_can_shoot(attacker)
    band = band_at(max(metres, BANDS[1].typical))
    return Attack(attacker.id, defender.id, "shot", ((f"{band.name} range", band.difficulty),))


def _spend(fight: Fight, attack: Attack) -> list[Event]:
    sheet = fight.combatants[attack.attacker].sheet
    if not (sheet.ranged and sheet.ranged.ammo):
        return []
    ranged = sheet.ranged.changed(ammo=sheet.ranged.ammo - 1)
    summary = "" if ranged.ammo else "is out of ammunition"
    return [SheetChanged(attack.attacker, sheet.changed(ranged=ranged), summary)]


ATTACKS = Attacks(MACHINE, _test, _strike, _aim, _between, _spend)
