"""Turns `attack WHO …` into an attack: its target, its weapon, and any advantage."""

from tracker.engine.actions.facts import has_charged
from tracker.engine.combatants.attack import Attack
from tracker.engine.rolls import Modifier
from tracker.engine.rules.commands import ANYWAY, check_can_strike, check_sight
from tracker.errors import Refusal, unknown_word
from tracker.rulesets.from_file.actions.arsenal import Arsenal, why_not_at
from tracker.rulesets.from_file.actions.multiattack import attacks_to_come
from tracker.rulesets.from_file.actions.sight import CANNOT_SEE, UNSEEN
from tracker.rulesets.from_file.game.conditions import amounts
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.text import fold, starts_words_of

ADVANTAGES = {"advantage": 1, "disadvantage": -1}
SHORT_FORMS = {"adv": "advantage", "dis": "disadvantage", "disadv": "disadvantage"}
COVER = "cover"
LONG_RANGE, ENEMY_IN_REACH = "long range", "enemy in reach"
EDGES = (*ADVANTAGES, LONG_RANGE, ENEMY_IN_REACH, CANNOT_SEE, UNSEEN)  # Those that give an edge.


def routine_against(
    arsenal: Arsenal, fight: GameFight, who: Fighter, target: Fighter
) -> tuple[Weapon, ...]:
    close, far = arsenal.routines(who)
    if not (close and far):
        return close or far
    is_close = fight.battlefield.in_reach(who, target)
    for each in () if is_close else close:
        is_close = is_close or (not each.range and arsenal.reaches(fight, who, each, target))
    return close if is_close and fight.can_strike(who, target) else far


def next_weapon(arsenal: Arsenal, fight: GameFight, who: Fighter, target: Fighter) -> Weapon | None:
    """Returns the weapon that is due next in the attacker's routine."""
    routine = routine_against(arsenal, fight, who, target)
    made = who.spent.attacks if who.id == fight.turn else 0
    if routine and not made:
        may_charge = who.spent.move and len(routine) == 1 and fight.options.has_full_turns
        for length, weapon in arsenal.charges(who) if may_charge else ():
            if has_charged(fight, who, target, length) and arsenal.reaches(
                fight, who, weapon, target
            ):
                return weapon
        return routine[0]
    if routine and fight.options.has_full_turns:  # Another action starts the routine again.
        return (attacks_to_come(arsenal, fight, who, target, routine) or routine)[0]
    return routine[min(made, len(routine) - 1)] if routine else None


def preferred_target(fight: GameFight, who: Fighter, enemies: list[Fighter]) -> Fighter | None:
    """Picks the last target again, or else the nearest of the enemies with fewest attackers."""
    for enemy in enemies:
        if enemy.id == who.last_target:
            return enemy
    attackers = [0] * (len(fight.combatants) + 1)  # By id.
    for each in fight.order:
        if each.last_target and each.in_play:
            attackers[each.last_target] += 1
    fewest, least_attacked = len(attackers), []
    for enemy in enemies:
        if (count := attackers[enemy.id]) < fewest:
            fewest, least_attacked = count, [enemy]
        elif count == fewest:
            least_attacked.append(enemy)
    return fight.battlefield.nearest(who, least_attacked)


def aimed_attack(
    arsenal: Arsenal,
    fight: GameFight,
    who: Fighter,
    target: Fighter,
    words: tuple[str, ...],
    bonus: int,
) -> Attack:
    named = weapon_in(arsenal, who, words) if words else None
    weapon = named or next_weapon(arsenal, fight, who, target)
    words = tuple(SHORT_FORMS.get(word, word) for word in words) if words else ()
    if not weapon:
        raise Refusal(
            f"{who.name} has no attack. To give it one: set #{who.id} attacks bite +2 1d4"
        )
    if (
        ANYWAY not in words
        and not arsenal.calls_totals(who)
        and not arsenal.reaches(fight, who, weapon, target)
    ):
        if why := why_not_at(fight, who, weapon, target):
            raise Refusal(f"{why} To overrule, add the word {ANYWAY}.")
        check_sight(fight, who, target)
        if not weapon.range:
            check_can_strike(fight, who, target, f"To overrule, add the word {ANYWAY}.")
        gap = f"{fight.battlefield.distance(who, target)} {fight.unit}"
        raise Refusal(
            f"{target.name} is {gap} away, too far for the {weapon.name or 'attack'}. "
            f"To overrule, add the word {ANYWAY}."
        )
    changes = [(word, ADVANTAGES[word]) for word in ADVANTAGES if word in words] if words else []
    if who.conditions and ANYWAY not in words and (charm := charm_by(who, target)):
        raise Refusal(
            f"{who.name} is {charm} by {target.name}. To overrule, add the word {ANYWAY}."
        )
    if fight.options.has_full_turns:
        changes += hindrances(arsenal, fight, who, target, weapon)
    if COVER in words or fight.has_cover(who, target):
        changes.append((COVER, 1))
    if bonus:
        changes.append(("GM", bonus))
    return attack_with(who, target, weapon, tuple(changes))


def hindrances(
    arsenal: Arsenal, fight: GameFight, who: Fighter, target: Fighter, weapon: Weapon
) -> list[Modifier]:
    """Returns what puts a shot at a disadvantage, with whole turns."""
    ground = fight.battlefield
    if not (weapon.range and ground.has_distances) or arsenal.is_melee(fight, who, weapon, target):
        return []
    is_far = weapon.long and ground.distance(who, target) > weapon.range
    is_pressed = any(
        ground.in_reach(who, at) and fight.can_strike(who, at) and not at.helpless
        for at in fight.enemies_of(who)
    )
    return [
        (name, -1) for name, holds in ((LONG_RANGE, is_far), (ENEMY_IN_REACH, is_pressed)) if holds
    ]


def charm_by(who: Fighter, target: Fighter) -> str | None:
    """Returns the name of a condition that keeps `who` from attacking the target, its source."""
    held = [each for each in who.conditions if each.source == target.id]
    return next((name for name, _ in amounts(held, "spares_source")), None)


def attack_with(
    who: Fighter, target: Fighter, weapon: Weapon, circumstances: tuple[Modifier, ...] = ()
) -> Attack:
    return Attack(who.id, target.id, "strike", (), None, weapon.name, circumstances)


def weapon_in(arsenal: Arsenal, who: Fighter, words: tuple[str, ...]) -> Weapon | None:
    """Returns the weapon that the words of an `attack` command name, if they name one."""
    name = " ".join(at for at in words if at not in (*SHORT_FORMS, *ADVANTAGES, ANYWAY, COVER))
    return named_weapon(arsenal, who, name) if name else None


def named_weapon(arsenal: Arsenal, who: Fighter, name: str) -> Weapon:
    weapons = arsenal.listed(who)
    alike = [each for each in weapons if fold(each.name) == fold(name)]
    if alike := alike or [each for each in weapons if starts_words_of(each.name, name)]:
        return alike[0]
    raise unknown_word(f"attack of {who.name}", name, [each.name for each in weapons])
