"""Using abilities. An ability is the GM's short way of writing an action, and compiles to one."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Generic

from tracker.dice.notation import split_bonus
from tracker.engine.actions.ability_targets import Targeting, can_affect
from tracker.engine.actions.action import (
    Action,
    Cast,
    Check,
    Damage,
    EachTarget,
    Effects,
    GiveOrders,
    Heal,
    LeaveZone,
    Save,
    SetCondition,
    SharedRoll,
    Use,
)
from tracker.engine.actions.interpreter import attribute_checked, perform
from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.actions.targets import Aim, area_aimed
from tracker.engine.battlefield.areas import Shape
from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY, Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, AbilityUsed
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.flow import TurnSpent
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import Detail, RuleCommandSpec, check_in_play, named_in
from tracker.engine.rules.questions import Asking, Phrase, Step, one_after_another
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.text import join_words, keyword

_MAX_COMPILED = 1_000
_LEAST_WORTH = 1
_CHANCE_OF_CASTING = 0.7


class Abilities(Generic[SheetT, OptionsT]):
    def __init__(
        self, mechanics: Mechanics[SheetT, OptionsT], conditions: Mapping[str, Condition]
    ) -> None:
        self.mechanics, self._conditions = mechanics, conditions
        # By identity, since an ability cannot be hashed. Holding it keeps that identity its own.
        self._compiled: dict[int, tuple[Ability, Action]] = {}

    def action_of(self, ability: Ability) -> Action:
        if not (known := self._compiled.get(id(ability))):
            if len(self._compiled) > _MAX_COMPILED:
                self._compiled.clear()
            known = self._compiled[id(ability)] = ability, self._compile(ability)
        return known[1]

    def _compile(self, ability: Ability) -> Action:
        """Builds the action, which rolls for casting, damage, healing and saves, in that order."""
        damage, healing = _amount("damage", ability.damage), _amount("healing", ability.heal)
        in_full: Effects = ()
        if_saved: Effects = ()
        if damage is not None:
            in_full = (harm := Damage(damage, ability.damage_type, ability.armour),)
            if_saved = (harm._replace(halved=True),) if ability.on_save == "half" else ()
        elif healing is not None:
            in_full = if_saved = (Heal(healing),)
        if condition := self.condition_of(ability):
            in_full += (SetCondition(condition, ability.rounds),)
        if ability.save:
            in_full = (Check(Save(ability.save, ability.difficulty), in_full, if_saved),)
        rolls = [each for each in (damage, healing) if isinstance(each, SharedRoll)]
        effects: Effects = (*rolls, EachTarget(in_full))
        if damage is not None and healing is not None:
            effects += (Heal(healing, on_user=True),)
        if ability.lasts:
            effects += (LeaveZone(ability),)
        if ability.do:
            effects += (GiveOrders(ability.do),)
        if ability.spell is not None:
            effects = (Check(Cast(ability.spell), effects),)
        shape = None if ability.area is None else Shape(ability.shape or "burst", ability.area)
        length = ability.area if ability.shape else ability.range
        return Action(ability.name, effects, not (ability.quick or ability.when), length, shape)

    def condition_of(self, ability: Ability) -> Condition | None:
        if ability.condition is None:
            return None
        base = self._conditions.get(keyword(ability.condition), Condition(ability.condition))
        return base.with_effects(ability.effects, ability.helpless)

    def targeting(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> Targeting[SheetT]:
        return Targeting(
            self.mechanics,
            fight,
            user,
            ability,
            self.action_of(ability),
            self.condition_of(ability),
            partial(self.priority, fight, user),
            partial(self.fights_this_turn, fight),
        )

    def aimed_use(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability, aim: Aim
    ) -> RuleCommand:
        """Returns the command that uses the ability on all whom it catches when it is so aimed."""
        caught = self.targeting(fight, user, ability).caught(aim)
        return use_command(fight, user, ability, caught, aim)

    def priority(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], enemy: Combatant[SheetT]
    ) -> float:
        """Returns how strongly the user prefers this enemy as a target. The usual weight is 1."""
        return 1

    def fights_this_turn(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> bool:
        """Says whether `who` could attack an enemy in its next turn, moving first if need be."""
        return True

    def first_dice(self, user: Combatant[SheetT] | None, ability: Ability) -> str:
        """Returns the user's first roll, which may be typed as soon as the ability is suggested."""
        amount = ability.heal if ability.damage is None else ability.damage
        return split_bonus(amount)[0] if isinstance(amount, str) else ""

    def why_unusable(self, user: Combatant[SheetT], ability: Ability) -> str | None:
        """Says why the ability cannot be used, and how the GM can overrule that."""
        if ability.is_available:
            return None
        overrule = f'To overrule: set #{user.id} ability "{ability.name}"'
        if not ability.armed:
            return f'{user.name}\'s {ability.name} is not armed. First: arm "{ability.name}"'
        if ability.uses == 0:
            return f"{user.name} has no uses of {ability.name} left. {overrule} uses 1"
        return f"{user.name}'s {ability.name} has not recharged. {overrule} ready"

    def warnings(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> list[str]:
        """Returns a warning if the rules would not allow this use. The GM may go ahead anyway."""
        if user.helpless:
            return [f"{user.name} is helpless."]
        if ability.quick or ability.when or fight.decided:
            return []
        if not self.mechanics.budget.has_action_left(fight, user):
            return [f"{user.name} has spent this round's turn already."]
        return [f"{user.name} has fought in this round already."] if user.id in fight.tested else []

    def suggested_use(
        self,
        fight: Fight[SheetT, OptionsT],
        who: Combatant[SheetT],
        worth_of_attacking: Callable[[Fight[SheetT, OptionsT], Combatant[SheetT]], float],
        after_moving: bool = False,
    ) -> RuleCommand | None:
        """Suggests a quick ability worth using, or else the best one if it beats attacking."""
        if (who.player and not fight.is_forecast) or who.helpless:
            return None
        has_begun_turn = who.id == fight.turn and (
            who.spent.attacks or (who.spent.move and not after_moving)
        )
        best, best_worth = None, 0.0
        for ability in who.abilities:
            if ability.when or self.why_unusable(who, ability):
                continue
            if (who.id, ability.name) in fight.used_abilities or _has_zone(fight, who, ability):
                continue
            if has_begun_turn and not ability.quick:
                continue
            worth, targets, aim = self.targeting(fight, who, ability).best_use()
            if ability.spell is not None:
                worth *= _CHANCE_OF_CASTING
            if worth >= _LEAST_WORTH and (ability.quick or worth > best_worth):
                best, best_worth = use_command(fight, who, ability, targets, aim), worth
                if ability.quick:
                    return best
        return best if best and best_worth > worth_of_attacking(fight, who) else None

    def commands(self) -> list[RuleCommandSpec[Fight[SheetT, OptionsT]]]:
        attribute = Detail("|".join(self.mechanics.attributes), self.mechanics.attributes)
        test = RuleCommandSpec(
            "test",
            f"An action test against difficulty N ({AVERAGE_DIFFICULTY})",
            self._test_each,
            details=(attribute, Detail("N", number=True, optional=True)),
        )
        return [
            # The language has its own way to read these two.
            RuleCommandSpec("use", "Use an ability, or one made up here", self.use),
            RuleCommandSpec("do", "Spend the turn on something else", self._do_something_else),
            *([test] if self.mechanics.attributes else []),
        ]

    def describe_use(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Phrase:
        user, *targets = command.who
        doing = f"use {command.words[0]}"
        if command.numbers:
            doing += f" at {fight.battlefield.describe(command.numbers[0])}{',' if targets else ''}"
        return (doing,) if targets in ([], [user]) else (f"{doing} on ", tuple(targets))

    def use(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Asking[list[Event]]:
        """Uses the ability that the command names. The first id is the user, the rest targets.

        Its number, if it has one, is the place at which the ability is aimed.
        """
        user, *named = named_in(fight, command)
        if not (ability := user.find_ability(command.words[0])):
            raise Refusal(f"{user.name} has no {command.words[0]}.")
        if not user.is_active:
            check_in_play(user)
        if why := self.why_unusable(user, ability):
            raise Refusal(why)
        targets = sorted(
            (who for who in named if can_affect(ability, who)), key=lambda who: who.rank
        )
        if named and not targets:
            check_in_play(named[0])
        events: list[Event] = [AbilityUsed(user.id, ability.name, tuple([t.id for t in targets]))]
        events += [Noted(text, by_gm=False) for text in self.warnings(fight, user, ability)]
        if (spent := ability.after_use()) is not ability:
            events.append(AbilitySet(user.id, spent, quietly=True))
        action, area = self.action_of(ability), None
        if ability.lasts and action.shape:
            at_first = user if action.range == 0 or not named else named[0]
            aim: Aim = command.numbers[0] if command.numbers else at_first
            area = area_aimed(fight, user, action.shape, aim)
        use = Use(action, user, targets, area)
        return one_after_another([events, perform(self.mechanics, fight, use)])

    def _do_something_else(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Step:
        """Spends the turn. The command's words are what is done, and the attribute of any test."""
        (who,) = named_in(fight, command)
        if not who.is_active:
            check_in_play(who)
        events: list[Event] = [Noted(f"{who.name}: {command.words[0]}"), TurnSpent(who.id)]
        if len(command.words) == 1:
            return events
        return one_after_another([events, self._test(fight, who, command)])

    def _test_each(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Step:
        if len(command.words) != 1:
            raise Refusal(f"Name one attribute: {join_words(self.mechanics.attributes, 'or')}.")
        return one_after_another(
            self._test(fight, who, command) for who in named_in(fight, command)
        )

    def _test(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], command: RuleCommand
    ) -> Asking[list[Event]]:
        attribute, purpose = command.words[-1], f"{command.words[-1].upper()} test"
        difficulty = command.numbers[0] if command.numbers else AVERAGE_DIFFICULTY
        roll = yield from self.mechanics.attribute_roll(fight, who, attribute, difficulty, purpose)
        outcome = "succeeds" if roll.succeeds else "fails"
        return [attribute_checked(who, outcome, roll.rolls, purpose)]


def use_command(
    fight: Fight, user: Combatant, ability: Ability, targets: Iterable[Combatant], aim: Aim | None
) -> RuleCommand:
    """Returns `use` on these targets. It keeps the aim if that is a place, or is to be a zone's."""
    ground = fight.battlefield
    if isinstance(aim, Combatant):
        is_around_user = aim is user and ability.range == 0
        stays_there = ability.lasts and ground.has_distances and not is_around_user
        _, place = ground.facing_squares(ground.squares_of(user), ground.squares_of(aim))
        aim = place if stays_there else None
    ids = (user.id, *[who.id for who in targets])
    return RuleCommand("use", ids, () if aim is None else (aim,), (ability.name,))


def _has_zone(fight: Fight, user: Combatant, ability: Ability) -> bool:
    return any(zone.user == user.id and zone.ability.name == ability.name for zone in fight.zones)


def _amount(purpose: str, written: int | str | None) -> int | SharedRoll | None:
    return SharedRoll(purpose, written) if isinstance(written, str) else written
