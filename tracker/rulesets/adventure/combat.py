"""The combat test, the shot and their damage."""

from tracker.engine.attack import Attack, Blow
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.guards import turn_holder
from tracker.engine.life import hurt
from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Asking, RollRequest
from tracker.engine.rolls import Modifiers, RollResult
from tracker.errors import Refusal
from tracker.rulesets.adventure.derived_stats import derived_stats
from tracker.rulesets.adventure.dice import opposed_roll, tie_die
from tracker.rulesets.adventure.locks import is_locked, targetable_enemies
from tracker.rulesets.adventure.options import AdventureFight, AdventureOptions
from tracker.rulesets.adventure.phases import DAMAGE, MACHINE, TEST
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureSheet
from tracker.rulesets.common.attacks import BaseAttacks, damage_roll


class AdventureAttacks(BaseAttacks[AdventureSheet, AdventureOptions]):
    def test(self, fight: AdventureFight, attack: Attack) -> Asking[Tested]:
        return _melee_test(fight, attack) if attack.style == "melee" else _shot_test(fight, attack)

    def damage(self, fight: AdventureFight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        target = fight.combatants[blow.target]
        stats = derived_stats(fight, fight.combatants[blow.striker])
        dealt = stats.melee_damage if attack.style == "melee" else stats.shot_damage
        modifiers = dealt.plus(derived_stats(fight, target).protection)
        # One key rolls both blows of a tie.
        is_first = not fight.blows or blow == fight.blows[0]
        roll = yield from damage_roll(blow, "2d6", modifiers, waits=is_first).ask()
        return hurt(
            target, max(fight.options.min_damage, roll.total), "blow", (roll,), blow.striker
        )

    def suggested_target(
        self, fight: AdventureFight, who: AdventureCombatant
    ) -> AdventureCombatant | None:
        """The nearest enemy, and if possible one who is not locked."""
        battlefield = fight.battlefield
        enemies = [
            each for each in targetable_enemies(fight, who) if battlefield.can_see(who, each)
        ]
        enemies.sort(key=lambda enemy: battlefield.distance(who, enemy))
        unlocked = (enemy for enemy in enemies if not is_locked(fight, enemy))
        return next(unlocked, enemies[0] if enemies else None)

    def spend(self, fight: AdventureFight, attack: Attack) -> list[Event]:
        sheet = fight.combatants[attack.attacker].sheet
        if not (sheet.ranged and sheet.ranged.ammo):
            return []
        ranged = sheet.ranged.changed(ammo=sheet.ranged.ammo - 1)
        summary = "" if ranged.ammo else "is out of ammunition"
        return [SheetChanged(attack.attacker, sheet.changed(ranged=ranged), summary)]

    def hypothetical_attack(
        self, one: AdventureCombatant, other: AdventureCombatant, metres: int | None
    ) -> Attack:
        if metres is None:
            return Attack(one.id, other.id, "melee")
        _check_can_shoot(one)
        # A shot from within reach counts as one at short range.
        band = RANGES.band_at(max(metres, RANGES.bands[1].typical))
        return Attack(one.id, other.id, "shot", ((f"{band.name} range", band.difficulty),))

    def aim(self, fight: AdventureFight, command: RuleCommand) -> Attack:
        shooter = turn_holder(fight)
        _check_can_shoot(shooter)
        target = self.target_of(fight, shooter, command)
        bands = [band for band in RANGES.bands if band.name in command.words]
        if len(bands) > 1:
            raise Refusal("A shot has one range band.")
        metres = bands[0].typical if bands else fight.battlefield.distance(shooter, target)
        shot = self.hypothetical_attack(shooter, target, metres)
        raised = [
            (word, RANGES.hindrances[word]) for word in command.words if word in RANGES.hindrances
        ]
        raised += [("GM", number) for number in command.numbers]
        return shot._replace(difficulty=(*shot.difficulty, *raised))

    def attack_for_command(self, fight: AdventureFight, command: RuleCommand) -> Attack | None:
        if command.name == "move" and fight.turn is not None:
            enemy = RANGES.plan_move(
                fight, fight.combatants[fight.turn], command.numbers[0]
            ).stopped_by
            return Attack(fight.turn, enemy, "melee") if enemy else None
        return super().attack_for_command(fight, command)


ATTACKS = AdventureAttacks(MACHINE, TEST, DAMAGE)


def _melee_test(fight: AdventureFight, attack: Attack) -> Asking[Tested]:
    one, other = fight.combatants[attack.attacker], fight.combatants[attack.defender]
    wording = (one.id, " against ", other.id)
    modifiers = derived_stats(fight, one).melee_test
    mine = yield from RollRequest(
        one.id, "test", "2d6", modifiers, (other.id,), wording, waits=True
    ).ask()
    modifiers = derived_stats(fight, other).melee_test
    theirs = yield from RollRequest(other.id, "test", "2d6", modifiers, (one.id,), wording).ask()

    rolls: tuple[RollResult, ...] = (mine, theirs)
    blows: tuple[Blow, ...]
    if mine.total > theirs.total:
        blows = (Blow(one.id, other.id),)
    elif mine.total < theirs.total:
        blows = (Blow(other.id, one.id),)
    else:
        tie = yield from tie_die(attack.both, wording).ask()
        rolls += (tie,)
        blows = (Blow(one.id, other.id), Blow(other.id, one.id)) if tie.total % 2 else ()

    if not (one.helpless or other.helpless or fight.options.outnumbered == "parry"):
        return Tested(attack, rolls, blows)
    parried = tuple([blow.striker for blow in blows if _can_only_parry(fight, blow.striker)])
    landed = tuple([blow for blow in blows if blow.striker not in parried])
    return Tested(attack, rolls, landed, parried)


def _can_only_parry(fight: AdventureFight, who_id: int) -> bool:
    has_fought = fight.options.outnumbered == "parry" and who_id in fight.tested
    return has_fought or fight.combatants[who_id].helpless


def _shot_test(fight: AdventureFight, attack: Attack) -> Asking[Tested]:
    shooter, target = attack.both
    modifiers = derived_stats(fight, fight.combatants[shooter]).shot_test
    wording = (shooter, " shoots at ", target, f" ({fight.options.dex_roll} roll)")
    request = RollRequest(shooter, "shot", "2d6", modifiers, (target,), wording)
    difficulty = Modifiers.of(*RANGES.shot_difficulty(fight, attack))
    needed = None
    if fight.options.dex_roll == "opposed":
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
