"""The combat test, the shot and their damage."""

from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers, RollResult
from tracker.engine.rules.commands import ANYWAY, check_sight, named_in, turn_holder
from tracker.engine.rules.life import hurt
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.engine.rules.rule_cache import cached_rule
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.dice import opposed_roll, tie_die
from tracker.rulesets.adventure.derived_stats import (
    DAMAGE_DICE,
    damage_modifiers,
    derived_stats,
)
from tracker.rulesets.adventure.melee.locks import lock_test, targetable_enemies
from tracker.rulesets.adventure.phases import DAMAGE, MACHINE, TEST
from tracker.rulesets.adventure.ranges import COVER, RANGES
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.adventure.tactics import formation
from tracker.rulesets.common.attacks import BaseAttacks, ask_for_damage
from tracker.rulesets.common.options import keeps_formation


class AdventureAttacks(BaseAttacks[AdventureSheet, AdventureOptions]):
    def test(self, fight: AdventureFight, attack: Attack) -> Asking[Tested]:
        return _melee_test(fight, attack) if attack.style == "melee" else _shot_test(fight, attack)

    def damage(self, fight: AdventureFight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        target = fight.combatants[blow.target]
        striker = fight.combatants[blow.striker]
        if attack.style == "melee":
            dealt = derived_stats(fight, striker).melee_damage
        elif attack.thrown:
            dealt = damage_modifiers(fight, striker, attack.thrown)
        else:
            dealt = derived_stats(fight, striker).shot_damage
        stopped = derived_stats(fight, target).protection
        # One key rolls both blows of a tie.
        is_first = not fight.blows or blow == fight.blows[0]
        roll = yield from ask_for_damage(blow, DAMAGE_DICE, dealt, stopped, is_first)
        return hurt(
            target, max(fight.options.min_damage, roll.total), "blow", (roll,), blow.striker
        )

    def suggested_target(
        self, fight: AdventureFight, who: AdventureCombatant
    ) -> AdventureCombatant | None:
        """The nearest enemy in sight, and if possible one who is neither locked nor in cover."""
        battlefield = fight.battlefield
        enemies = [
            each for each in targetable_enemies(fight, who) if battlefield.can_see(who, each)
        ]
        enemies.sort(key=lambda enemy: battlefield.distance(who, enemy))
        if keeps_formation(fight, who):
            return formation.best_shot(fight, who, enemies)
        if fight.map:
            enemies.sort(key=lambda enemy: fight.has_cover(who, enemy))
        is_locked = lock_test(fight)
        unlocked = (enemy for enemy in enemies if not is_locked(fight, enemy))
        return next(unlocked, enemies[0] if enemies else None)

    def spend(self, fight: AdventureFight, attack: Attack) -> list[Event]:
        sheet = fight.combatants[attack.attacker].sheet
        if attack.thrown:
            return _let_go_of_weapon(fight.combatants[attack.attacker])
        if not (sheet.ranged and sheet.ranged.ammo):
            return []
        ranged = sheet.ranged.changed(ammo=sheet.ranged.ammo - 1)
        summary = "" if ranged.ammo else "is out of ammunition"
        return [SheetChanged(attack.attacker, sheet.changed(ranged=ranged), summary)]

    def hypothetical_attack(
        self, one: AdventureCombatant, other: AdventureCombatant, length: int | None
    ) -> Attack:
        if length is None:
            return Attack(one.id, other.id, "melee")
        _check_can_shoot(one)
        return _shot(one, other, length)

    def aim(self, fight: AdventureFight, command: RuleCommand) -> Attack:
        shooter = turn_holder(fight)
        _check_can_shoot(shooter)
        return self._aim_shot(fight, shooter, command)

    def aim_throw(self, fight: AdventureFight, command: RuleCommand) -> Attack:
        """The command names the target, after the thrower if that is not the turn's holder."""
        if len(command.who) > 2:
            raise Refusal("Name one target.")
        if len(command.who) == 2:
            thrower, command = named_in(fight, command)[0], command._replace(who=command.who[1:])
        else:
            thrower = turn_holder(fight)
        if not (weapon := thrower.sheet.weapon):
            raise Refusal(f"{thrower.name} has no weapon in hand.")
        if (weapon.is_natural or thrower.nature != "sentient") and ANYWAY not in command.words:
            raise Refusal(
                f"{thrower.name} cannot throw its {weapon.name}. "
                f"To overrule, add the word {ANYWAY}."
            )
        return self._aim_shot(fight, thrower, command)._replace(thrown=(weapon.name, weapon.damage))

    def _aim_shot(
        self, fight: AdventureFight, shooter: AdventureCombatant, command: RuleCommand
    ) -> Attack:
        target = self.target_of(fight, shooter, command)
        bands = [band for band in RANGES.bands if band.name in command.words]
        if len(bands) > 1:
            raise Refusal("A shot has one range band.")
        if ANYWAY not in command.words:
            check_sight(fight, shooter, target)
        metres = bands[0].typical if bands else fight.battlefield.distance(shooter, target)
        shot = _shot(shooter, target, metres)
        words = command.words
        if fight.has_cover(shooter, target):
            words = (COVER, *words)
        raised = [(word, RANGES.hindrances[word]) for word in words if word in RANGES.hindrances]
        raised += [("GM", number) for number in command.numbers]
        return shot._replace(difficulty=(*shot.difficulty, *raised))

    def attack_for_command(self, fight: AdventureFight, command: RuleCommand) -> Attack | None:
        if command.name == "move" and fight.turn is not None:
            who = fight.combatants[fight.turn]
            enemy = RANGES.enemy_met(fight, who, RANGES.plan_move(fight, who, command))
            return Attack(fight.turn, enemy, "melee") if enemy else None
        if command.name == "throw":
            return self.aim_throw(fight, command)
        return super().attack_for_command(fight, command)


ATTACKS = AdventureAttacks(MACHINE, TEST, DAMAGE)


def _shot(shooter: AdventureCombatant, target: AdventureCombatant, metres: float) -> Attack:
    band = RANGES.shot_band(metres)
    return Attack(shooter.id, target.id, "shot", ((f"{band.name} range", band.difficulty),))


def _let_go_of_weapon(who: AdventureCombatant) -> list[Event]:
    sheet = who.sheet
    if not sheet.weapon:
        return []
    summary = f"is without the {sheet.weapon.name}"
    if sheet.spare:
        summary += f" (swap takes up the {sheet.spare.name})"
    thrown = (*sheet.thrown, sheet.weapon)
    return [SheetChanged(who.id, sheet.changed(weapon=None, thrown=thrown), summary)]


def _melee_test(fight: AdventureFight, attack: Attack) -> Asking[Tested]:
    one, other = fight.combatants[attack.attacker], fight.combatants[attack.defender]
    parrying: tuple[int, ...] = ()
    # Seldom so, and the forecast is faster for not asking about each.
    if fight.turn_spent or fight.options.outnumbered == "parry" or one.helpless or other.helpless:
        parrying = tuple([who for who in attack.both if _can_only_parry(fight, who)])
    mine, theirs = derived_stats(fight, one).melee_test, derived_stats(fight, other).melee_test
    return _exchange(attack, mine, theirs, parrying)


@cached_rule
def _exchange(
    attack: Attack, my_bonus: Modifiers, their_bonus: Modifiers, parrying: tuple[int, ...], /
) -> Asking[Tested]:
    one, other = attack.both
    wording = (one, " against ", other)
    mine = yield from RollRequest(one, "test", "2d6", my_bonus, (other,), wording, waits=True).ask()
    theirs = yield from RollRequest(other, "test", "2d6", their_bonus, (one,), wording).ask()

    rolls: tuple[RollResult, ...] = (mine, theirs)
    blows: tuple[Blow, ...]
    if mine.total > theirs.total:
        blows = (Blow(one, other),)
    elif mine.total < theirs.total:
        blows = (Blow(other, one),)
    else:
        tie = yield from tie_die(attack.both, wording).ask()
        rolls += (tie,)
        blows = (Blow(one, other), Blow(other, one)) if tie.total % 2 else ()

    parried = tuple([blow.striker for blow in blows if blow.striker in parrying])
    landed = tuple([blow for blow in blows if blow.striker not in parried])
    return Tested(attack, rolls, landed, parried)


def _can_only_parry(fight: AdventureFight, who_id: int) -> bool:
    has_fought = fight.options.outnumbered == "parry" and who_id in fight.tested
    return has_fought or who_id in fight.turn_spent or fight.combatants[who_id].helpless


def _shot_test(fight: AdventureFight, attack: Attack) -> Asking[Tested]:
    modifiers = derived_stats(fight, fight.combatants[attack.attacker]).shot_test
    difficulty = Modifiers.of(*RANGES.shot_difficulty(fight, attack))
    return _shot_rolls(attack, modifiers, difficulty, fight.options.dex_roll)


@cached_rule
def _shot_rolls(
    attack: Attack, bonus: Modifiers, difficulty: Modifiers, dex_roll: str, /
) -> Asking[Tested]:
    shooter, target = attack.both
    verb = f" throws the {attack.thrown[0]} at " if attack.thrown else " shoots at "
    wording = (shooter, verb, target, f" ({dex_roll} roll)")
    request = RollRequest(shooter, "shot", "2d6", bonus, (target,), wording)
    needed = None
    if dex_roll == "opposed":
        rolls, hits = yield from opposed_roll(request, difficulty)
    else:
        roll, needed = (yield from request.ask()), difficulty.total
        rolls, hits = (roll,), roll.total >= needed
    blows = (Blow(shooter, target),) if hits else ()
    return Tested(attack._replace(difficulty=difficulty.named), rolls, blows, needed=needed)


def _check_can_shoot(who: AdventureCombatant) -> None:
    if not who.sheet.ranged:
        raise Refusal(
            f"{who.name} has nothing to shoot or throw. Move, or: set #{who.id} ranged NAME"
        )
    if not who.sheet.can_shoot:
        raise Refusal(f"{who.name} is out of ammunition. To overrule: set #{who.id} ammo 1")
