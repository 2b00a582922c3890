"""Abilities in a game from a file: the part of a turn that each takes, and those that all have."""

from tracker.dice.formulas import TARGET, parse_formula
from tracker.dice.rolling import typical_total
from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.ability_targets import is_harmful
from tracker.engine.actions.compiling import with_dice_doubled
from tracker.engine.actions.costs import is_repeat, pool_to_pay, repeated_level
from tracker.engine.actions.targets import in_range
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import NO_REACTIONS, Profile
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.resources import Cost
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionSet, Marked
from tracker.engine.events.flow import TurnContinued, TurnSpent
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.rules.questions import Step, one_after_another
from tracker.rulesets.from_file.actions.attacks import STEERED
from tracker.rulesets.from_file.actions.budget import BONUS_SPENT, HALF_MOVE_SPENT, REACTION_SPENT
from tracker.rulesets.from_file.actions.extra_uses import ExtraUses
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.actions.worth import ConditionWorth
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import DOUBLE_DICE, Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.text import fold, keyword

_WORTH_A_SLOT = 1 / 3  # The share of a smite's damage that must not be wasted.
# Marks.
_SLOT_SPENT = "slot spent"  # A second spell in the turn is not suggested.
_BONUS_SPELL, _ATTACKS_BEGUN = "bonus spell", "attacks begun"


class GameAbilities(Abilities[GameSheet, Options]):
    def __init__(self, game: Definition, mechanics: GameMechanics, calculator: Calculator) -> None:
        super().__init__(mechanics, mechanics.conditions)
        self._game, self._mechanics, self._calculator = game, mechanics, calculator
        self._arsenal, self._budget = mechanics.arsenal, mechanics.game_budget
        self._worth = ConditionWorth(game, mechanics)
        name, on_turn = game.extra_actions, game.extra_actions_return == "turn"
        self.extra = ExtraUses(name, on_turn, calculator) if name else None
        self.of_everybody: dict[str, Ability] = {}

    def available_to(self, fight: GameFight, who: Fighter) -> list[Ability]:
        common = self.of_everybody.values() if fight.options.has_full_turns else ()
        return [*who.abilities, *[each for each in common if not who.find_ability(each.name)]]

    def makes_sense(self, fight: GameFight, who: Fighter, ability: Ability) -> bool:
        ground, condition = fight.battlefield, self.condition_of(ability)
        effects = condition.all_effects if condition else {}
        if ("dashes" in effects or "disengages" in effects) and not ground.has_distances:
            return False
        if ability.ends and not any(
            each.has_condition(keyword(ability.ends)) for each in fight.order
        ):
            return False
        if "disengages" in effects and not any(
            self._arsenal.reaches(fight, enemy, weapon, who)
            for enemy in fight.enemies_of(who)
            for weapon in self._arsenal.routines(enemy).close
        ):
            return False
        return super().makes_sense(fight, who, ability)

    def find(self, fight: GameFight, who: Fighter, name: str) -> Ability | None:
        return who.find_ability(name) or self.of_everybody.get(fold(name))

    def as_used(self, user: Fighter | None, ability: Ability, level: int = 0) -> Ability:
        if not user:
            return ability
        if is_repeat(user, ability, level):
            return self._arsenal.spells.cast_by(user, ability, repeated_level(user, ability))
        pool = pool_to_pay(user, ability, level) if ability.costs else None
        return self._arsenal.spells.cast_by(
            user, ability, Cost(1, pool.name).level if pool else level
        )

    def use_by_hand(self, fight: GameFight, command: RuleCommand) -> Step:
        step, user = self.use(fight, command), command.who[0]
        if fight.turn != user or not fight.options.has_full_turns or fight.combatants[user].player:
            return step
        return one_after_another([[Marked(user, STEERED, until="turn ends")], step])

    def after_hit(
        self, fight: GameFight, ability: Ability, attack: Attack, is_critical: bool
    ) -> Ability:
        """Returns the ability with the weapon's type of damage. A critical hit doubles its dice."""
        if ability.damage is None:
            return ability
        if is_critical and self._mechanics.attack_rule.critical_damage == DOUBLE_DICE:
            ability = with_dice_doubled(ability)
        weapon = self._arsenal.weapon_of(fight.combatants[attack.attacker], attack.weapon)
        kind = weapon.parts[0][1]
        return ability.changed(type=kind) if kind and not ability.damage_type else ability

    def first_dice(self, user: Fighter | None, ability: Ability) -> str:
        return (
            ""
            if ability.attack is not None or ability.cancels
            else super().first_dice(user, ability)
        )

    def riders_of(self, who: Profile[GameSheet]) -> list[Ability]:
        weapons = who.sheet.attacks if self._game.lists_attacks else ()
        return [each for weapon in weapons for each in weapon.on_hit or ()]

    def can_react(self, who: Fighter) -> bool:
        is_barred = who.helpless or REACTION_SPENT in who.marks or NO_REACTIONS in who.marks
        return not (is_barred or self._calculator.modifiers(who, "no_reactions"))

    def why_unusable(self, user: Fighter, ability: Ability) -> str | None:
        if ability.frees and all(each.escape is None for each in user.conditions):
            return f"Nothing holds {user.name}."
        if (
            ability.ends
            and ability.range == 0
            and not any(keyword(ability.ends) in each.parts for each in user.conditions)
        ):
            return f"{user.name} is not {ability.ends}."
        return super().why_unusable(user, ability)

    def why_spent(self, fight: GameFight, user: Fighter, ability: Ability) -> str | None:
        match ability.action:
            case "bonus" if BONUS_SPENT in user.marks:
                return f"{user.name} has spent its bonus action already."
            case "bonus" if self._budget.has_one_deed(user) and user.spent.has_acted:
                return f"{user.name} has acted, and so has no bonus action."
            case "reaction" if REACTION_SPENT in user.marks or self._calculator.modifiers(
                user, "no_reactions"
            ):
                return f"{user.name} has no reaction left."
            case "attack" if not self._budget.attacks_left(fight, user, None):
                return f"{user.name} has no attack left in this turn."
            case "attack" if self._budget.attacks_left(fight, user, None) < ability.replaces:
                return f"{user.name} has fewer than {ability.replaces} attacks left in this turn."
            case "attack" if why := self._budget.why_no_place(fight, user, ability.name):
                return why
            case "with_attacks" if not (
                user.spent.attacks or self._budget.has_action_left(fight, user)
            ):
                return f"{ability.name} goes with attacks, and {user.name} has spent its action."
            case "half_move" if not self._has_half_move_left(fight, user):
                return f"{user.name} has less than half its move left."
            case "legendary" if self.extra and self.extra.left(fight, user) < extra_uses_spent_by(
                ability
            ):
                return f"{user.name} has {self.extra.left(fight, user)} {self.extra.name} left."
            case "lair" if any(
                (user.id, each.name) in fight.used_abilities for each in _lair(user)
            ):
                return f"{user.name}'s lair has acted in this round already."
        if why := super().why_spent(fight, user, ability):
            return why
        return self._why_not_as_well(fight, user, ability) if user.marks else None

    def _why_not_as_well(self, fight: GameFight, user: Fighter, ability: Ability) -> str | None:
        """Says what the user has done in this turn that does not go with the ability."""
        is_reserved = _ATTACKS_BEGUN in user.marks and not user.spent.attacks
        if is_reserved and not ability.is_free and self._budget.actions_left(fight, user) < 2:
            return f"{user.name} has given its action to its attacks."
        if not (fight.options.has_full_turns and _is_cast(user, ability)):
            return None
        if (ability.level and _BONUS_SPELL in user.marks) or (
            ability.action == "bonus" and _SLOT_SPENT in user.marks
        ):
            return "Only a cantrip goes with a bonus-action spell in one turn."
        return None

    def _has_half_move_left(self, fight: GameFight, who: Fighter) -> bool:
        speed = self._budget.speed(who)
        return speed > 0 and who.spent.move <= speed * (0.5 + self._calculator.total(who, "dashes"))

    def payment(
        self, fight: GameFight, user: Fighter, ability: Ability, level: int = 0
    ) -> list[Event]:
        events = super().payment(fight, user, ability, level)
        if _is_cast(user, ability, level):
            marks = [_SLOT_SPENT] if ability.level else []
            marks += [_BONUS_SPELL] if ability.action == "bonus" and fight.turn == user.id else []
            events += [Marked(user.id, each, until="turn ends") for each in marks]
        is_own_choice = user.player and ability.is_chosen and user.find_ability(ability.name)
        if is_own_choice and fight.turn == user.id and fight.options.has_full_turns:
            events.append(Marked(user.id, STEERED, until="turn ends"))
        match ability.action:
            case "with_attacks":
                events.append(Marked(user.id, _ATTACKS_BEGUN, until="turn ends"))
            case "bonus":
                events.append(Marked(user.id, BONUS_SPENT, until="turn starts"))
            case "reaction":
                events.append(Marked(user.id, REACTION_SPENT, until="turn starts"))
            case "half_move":
                events.append(Marked(user.id, HALF_MOVE_SPENT, until="turn ends"))
            case "attack" if fight.turn == user.id and fight.options.has_full_turns:
                events += [Marked(user.id, STEERED, until="turn ends")]
                events += [TurnContinued(ability.name)] * ability.replaces
            case "attack":
                events.append(TurnSpent(user.id))
            case "legendary" if self.extra:
                events.append(self.extra.spent(fight, user, extra_uses_spent_by(ability)))
        return events

    def may_be_suggested(self, fight: GameFight, who: Fighter, ability: Ability) -> bool:
        if ability.action == "legendary" or not super().may_be_suggested(fight, who, ability):
            return False
        if is_repeat(who, ability):
            return not self.why_spent(fight, who, ability)
        kept = self._mechanics.concentration
        if (
            ability.concentration
            and kept
            and any(each.name == kept.name for each in who.conditions)
        ):
            return False
        return not (
            self.why_spent(fight, who, ability) or (ability.level and _SLOT_SPENT in who.marks)
        )

    def is_worth_taking(
        self, fight: GameFight, owner: Fighter, ability: Ability, happening: Happening
    ) -> bool:
        if ability.action == "lair":  # Its actions take turns, so that none comes twice in a row.
            actions = [each.name for each in _lair(owner) if each.is_available]
            return actions.index(ability.name) >= (fight.round - 1) % len(actions)
        if happening.when == "before a hit" and (condition := self.condition_of(ability)):
            return self._turns_the_hit(fight, owner, condition)
        if happening.when == "hits" and ability.costs and isinstance(ability.damage, str):
            struck = fight.combatants[happening.other or owner.id]
            return struck.life >= _WORTH_A_SLOT * typical_total(ability.damage)
        if happening.when == "before a failure":
            return bool(happening.amount) or owner.is_badly_hurt
        return happening.when != "casts" or self._is_worth_countering(fight, ability, happening)

    def _is_worth_countering(self, fight: GameFight, counter: Ability, casting: Happening) -> bool:
        """Says whether the spell is of the counter's level, or is harmful and one level lower."""
        spell = fight.combatants[casting.who or 0].find_ability(casting.line)
        harms = bool(spell and is_harmful(spell, self.condition_of(spell)))
        return casting.amount >= max(1, (counter.level or 0) - harms)

    def _turns_the_hit(self, fight: GameFight, who: Fighter, condition: Condition) -> bool:
        """Says whether the condition makes the blow miss, or helps in some other way than that."""
        against = parse_formula(self._mechanics.attack_rule.against or "0").names
        if not any(TARGET + effect in against for effect, _ in condition.effects):
            return True
        after = fight.copy()
        ConditionSet(who.id, condition).apply(after)
        return self._mechanics.checked_again(after) is not None

    def gain_each_round(self, fight: GameFight, who: Fighter, condition: Condition) -> float | None:
        return (
            self._worth.each_round(fight, who, condition) if fight.options.has_full_turns else None
        )

    def fights_this_turn(self, fight: GameFight, who: Fighter) -> bool:
        close, far = self._arsenal.routines(who)
        reaches = [each.range or each.reach or 0 for each in (*close, *far)]
        move = 0 if who.holds else self.mechanics.budget.move(fight, who)
        farthest = max([self._arsenal.reach, *reaches]) + move
        return bool(in_range(fight, who, fight.enemies_of(who), farthest))


def _is_cast(user: Fighter, ability: Ability, level: int = 0) -> bool:
    """Says whether using it is the casting of a spell on its user's turn."""
    return ability.level is not None and not (ability.when or is_repeat(user, ability, level))


def extra_uses_spent_by(ability: Ability) -> int:
    return cost.amount if (cost := ability.cost) and not cost.pool else 1


def _lair(who: Fighter) -> list[Ability]:
    return [each for each in who.abilities if each.action == "lair"]
