"""Aiming an attack in a game from a file, and what the GM can rule of it."""

from contextlib import suppress
from dataclasses import replace

from tracker.engine.actions.attacks import Attacks
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Engaged
from tracker.engine.events.combatant import Marked, SheetChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import Detail, RuleCommandSpec, Who, turn_holder
from tracker.engine.rules.questions import TOTAL
from tracker.errors import Refusal
from tracker.rulesets.common.facing import faced_by
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.game.calculator import cache_of
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.rulesets.from_file.phases import DAMAGE, TEST

STEERED = "steered"  # A mark: the GM has picked a step of this turn, and may want to move on.


class GameAttacks(Attacks[GameSheet, Options]):
    def __init__(self, game: Definition, mechanics: GameMechanics) -> None:
        super().__init__(mechanics, TEST, DAMAGE)
        self._game, self._mechanics, self.arsenal = game, mechanics, mechanics.arsenal
        self.game_budget = mechanics.game_budget
        self.switches = (*aiming.ADVANTAGES,) if game.attack and game.attack.advantage else ()

    def weapon_names(self, who: Fighter) -> list[str]:
        return [each.name for each in self.arsenal.listed(who)]

    def suggested_target(self, fight: GameFight, who: Fighter) -> Fighter | None:
        faced = faced_by(fight, who)
        is_whole = fight.options.has_full_turns
        if faced and is_whole and any(self._drawbacks(fight, who, faced)):
            faced = None
        may_miss_out = fight.battlefield.has_distances or fight.has_fliers or bool(who.conditions)
        may_miss_out = may_miss_out or fight.has_holds or self.arsenal.has_provisos(who)
        if faced and (not may_miss_out or self.can_attack(fight, who, faced)):
            return faced
        enemies = fight.enemies_of(who)
        if may_miss_out:
            enemies = [each for each in enemies if self.can_attack(fight, who, each)] or enemies
        if is_whole and len(enemies) > 1:
            drawbacks = [self._drawbacks(fight, who, each) for each in enemies]
            least = min(drawbacks)
            enemies = [at for at, its in zip(enemies, drawbacks, strict=True) if its == least]
        return aiming.preferred_target(fight, who, enemies)

    def _drawbacks(self, fight: GameFight, who: Fighter, target: Fighter) -> tuple[bool, ...]:
        """Says whether an attack on the target is in vain, blind, or a shot past an enemy."""
        ground = fight.battlefield
        is_past_another = not ground.in_reach(who, target) and any(
            ground.in_reach(who, each) and not each.helpless for each in fight.enemies_of(who)
        )
        is_blind = not self._mechanics.can_make_out(fight, who, target)
        return self.words_for(fight, who, target) is None, is_blind, is_past_another

    def words_for(self, fight: GameFight, who: Fighter, target: Fighter) -> tuple[str, ...] | None:
        """Returns the words for `attack` that pick a weapon which can harm the target.

        There are none if the weapon that is due can. It is None if no weapon in range can.
        """
        if not (target.sheet.immune or (target.helpless and target.life == 1)):
            return ()  # As for most, so the forecast is spared the rest.
        due = aiming.next_weapon(self.arsenal, fight, who, target)
        if not (due and _is_in_vain(due, target)):
            return ()
        others = [each for each in self.arsenal.listed(who) if not _is_in_vain(each, target)]
        in_range = [each for each in others if self.arsenal.reaches(fight, who, each, target)]
        return tuple(in_range[0].name.split()) if in_range else None

    def can_attack(self, fight: GameFight, who: Fighter, target: Fighter) -> bool:
        if who.conditions and aiming.charm_by(who, target):
            return False
        weapon = aiming.next_weapon(self.arsenal, fight, who, target)
        return weapon is not None and self.arsenal.reaches(fight, who, weapon, target)

    def aim(self, fight: GameFight, command: RuleCommand) -> Attack:
        who, _ = turn_holder(fight), self._mechanics.attack_rule
        if command.name == "hit":  # Its words name an outcome, and no weapon.
            command = command._replace(words=())
        if not self.switches and {*aiming.ADVANTAGES, *aiming.SHORT_FORMS} & {*command.words}:
            raise Refusal(f"The {self._game.name} rules have no advantage.")
        target = self.target_of(fight, who, command)
        bonus = sum(command.numbers)
        return self.aimed(fight, who, target, command.words, bonus)

    def aimed(
        self,
        fight: GameFight,
        who: Fighter,
        target: Fighter,
        words: tuple[str, ...] = (),
        bonus: int = 0,
    ) -> Attack:
        return self.with_traits(
            fight, aiming.aimed_attack(self.arsenal, fight, who, target, words, bonus)
        )

    def with_traits(self, fight: GameFight, attack: Attack) -> Attack:
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        is_plain = not (who.abilities or who.conditions or _may_hinder(target) or fight.zones)
        return attack if is_plain else self._mechanics.with_traits(fight, attack)

    def spend(self, fight: GameFight, attack: Attack) -> list[Event]:
        who = fight.combatants[attack.attacker]
        if not (used := self.arsenal.weapon_of(who, attack.weapon)).uses:
            return []
        after = used.changed(uses=used.uses - 1)
        attacks = tuple([after if each is used else each for each in who.sheet.attacks])
        summary = "" if after.uses else f"has no {used.name} left"
        return [SheetChanged(who.id, who.sheet.changed(attacks=attacks), summary)]

    def begin(self, fight: GameFight, command: RuleCommand) -> list[Event]:
        events, who = super().begin(fight, command), turn_holder(fight)
        if not fight.options.has_full_turns:
            return events
        target = self.target_of(fight, who, command)
        if not self.game_budget.attacks_left(fight, who, target):
            events.insert(0, Noted(f"{who.name} has no attack left in this turn.", by_gm=False))
        elif (weapon := aiming.weapon_in(self.arsenal, who, command.words)) and (
            remark := self.game_budget.why_no_place(fight, who, weapon.name)
        ):
            events.insert(0, Noted(remark, by_gm=False))
        return [Marked(who.id, STEERED, until="turn ends"), *events]

    def usual_attack(self, fight: GameFight, who: Fighter, command: RuleCommand) -> Attack:
        """Returns the suggested attack of the turn's holder, which needs no checking."""
        target = fight.combatants[command.who[0]]
        if command.words:
            return self.aimed(fight, who, target, command.words)
        ground = fight.battlefield
        # A plain attack on one in reach is the same every time.
        is_plain = not (ground.paths or fight.has_fliers or who.abilities or who.conditions)
        is_plain = is_plain and not (_may_hinder(target) or fight.zones)
        if not (is_plain and ground.in_reach(who, target)) or (
            ground.has_distances and fight.options.has_full_turns
        ):
            return self.aimed(fight, who, target)
        kept = cache_of(who).usual_attacks
        if (key := (target.id, who.spent.attacks, who.spent.weapons)) not in kept:
            kept[key] = self.aimed(fight, who, target)
        return kept[key]

    def hypothetical_attack(self, one: Fighter, other: Fighter, length: int | None) -> Attack:
        (close, far), _ = self.arsenal.routines(one), self._mechanics.attack_rule
        routine = (close or far) if length is None or length <= self.arsenal.reach else far
        if not routine or self.arsenal.calls_totals(one):
            raise Refusal(
                f"{one.name} has no {'' if length is None else 'such '}attack on its sheet."
            )
        if length is not None and length > self.arsenal.reach:
            farthest = max(each.range or 0 for each in routine)
            if not (routine := tuple(each for each in routine if length <= (each.range or 0))):
                unit = self._game.movement.measure.name
                raise Refusal(f"That is out of range: {one.name} attacks up to {farthest} {unit}.")
        return aiming.attack_with(one, other, routine[0])

    def first_dice(self, fight: GameFight, attack: Attack) -> str:
        """Returns the dice that may be typed as soon as the attack is suggested."""
        if self.arsenal.calls_totals(fight.combatants[attack.attacker]):
            return TOTAL
        plans = self._mechanics.plans(fight, attack)
        plan = plans.roll if self._mechanics.attack_rule.roll else plans.damage[0][0]
        return plan.dice[0] if plan.dice and 0 not in plan.of_target else ""

    def typical_damage(self, fight: GameFight, attack: Attack) -> int:
        return self._mechanics.plans(fight, attack).typical_damage

    def drop_if_invalid(self, fight: GameFight) -> list[Event] | None:
        """Drops an invalid attack, or gives it another weapon if a ruling took its own away."""
        if (events := super().drop_if_invalid(fight)) or not (attack := fight.attack):
            return events
        with suppress(Refusal):  # A formula that fails is refused when its roll comes.
            if missed := self._mechanics.checked_again(fight):
                return self._after_test(fight, missed)
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        if attack.weapon in (self.weapon_names(who) or [""]):
            if self.arsenal.lists_none(who) and not who.player and not fight.blows:
                return self.drop_untried(fight, attack)
            return None
        weapon = aiming.next_weapon(self.arsenal, fight, who, target)
        name = weapon.name if weapon else ""
        how = f"is made with its {name}" if name else "goes on without a weapon on its sheet"
        return [Engaged(attack._replace(weapon=name)), Noted(f"{who.name}'s attack {how}.", False)]

    def commands(self) -> list[RuleCommandSpec[GameFight]]:
        critical = RuleCommandSpec(
            "crit",
            "Rule that the attack is a critical hit",
            self._rule_critical,
            Who(optional=True),
            is_about_open_step=True,
        )
        rule, commands = self._mechanics.attack_rule, super().commands()
        if rule.outcomes:
            details = (Detail("OUTCOME", any_words=True, optional=True),)
            commands = [
                replace(each, details=details) if each.name == "hit" else each for each in commands
            ]
        return [*commands, critical] if rule.critical else commands

    def ruled_blow(self, fight: GameFight, attack: Attack, command: RuleCommand) -> Blow:
        plans, is_critical = self._mechanics.plans(fight, attack), command.name == "crit"
        if plans.has_outcome:
            return plans.ruled_blow(" ".join(command.words), is_critical)
        return Blow(*attack.both, is_critical or plans.is_always_critical)

    def _rule_critical(self, fight: GameFight, command: RuleCommand) -> list[Event]:
        attack = fight.attack or self.aim(fight, command)
        return self.ruled(fight, attack, (self.ruled_blow(fight, attack, command),))


def _may_hinder(target: Fighter) -> bool:
    return bool(target.conditions or target.abilities)


def _is_in_vain(weapon: Weapon, target: Fighter) -> bool:
    """Says whether the target is immune to it, or is at its last life and sure to undo a drop."""
    kinds = {kind for _, kind in weapon.parts}
    if kinds <= {*target.sheet.immune} and not weapon.on_hit:
        return True
    return (
        target.helpless
        and target.life == 1
        and any(
            each.heard_at == "before a drop"
            and not (each.save or each.uses is not None)
            and kinds.isdisjoint(fact.detail for fact in each.facts)
            for each in target.abilities
        )
    )
