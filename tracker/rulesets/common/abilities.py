"""Using an ability: its cost, the casting roll, its amounts, and each target's save."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial

from tracker.dice.notation import split_bonus
from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY, Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, AbilityUsed, AmountRolled
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionSet
from tracker.engine.events.flow import TurnSpent
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers, RollResult
from tracker.engine.rules.commands import Detail, RuleCommandSpec, check_in_play, named_in
from tracker.engine.rules.durations import starting_now
from tracker.engine.rules.life import heal, hurt
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.rules.questions import Asking, Phrase, RollRequest, Step, one_after_another
from tracker.engine.ruleset import AbilityRules, AttributeRoll, Casting
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.common.ability_targets import Targeting, can_affect
from tracker.text import join_words, keyword, signed


class BaseAbilities(AbilityRules[SheetT, OptionsT]):
    """A game fills in its attribute roll and its protection, and any casting roll."""

    def __init__(self, machine: PhaseMachine, conditions: Mapping[str, Condition]) -> None:
        self._machine, self._conditions = machine, conditions

    @abstractmethod
    def attribute_roll(
        self,
        fight: Fight[SheetT, OptionsT],
        who: Combatant[SheetT],
        attribute: str,
        difficulty: int,
        purpose: str,
    ) -> Asking[AttributeRoll]: ...

    @abstractmethod
    def protection(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> Modifiers:
        """What is added to the damage that it takes, and so is negative."""

    @abstractmethod
    def least_damage(self, fight: Fight[SheetT, OptionsT]) -> int:
        """What gets through any armour."""

    def cast(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> Asking[Casting]:
        yield from ()
        return Casting([], works=True)

    def priority(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], enemy: Combatant[SheetT]
    ) -> float:
        """How much sooner than others it would take this enemy for a target."""
        return 1

    def fights_this_turn(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> bool:
        """Whether it could attack an enemy in its next turn, moving first if need be."""
        return True

    def first_dice(self, user: Combatant[SheetT], ability: Ability) -> str:
        """The user's first roll, which may be typed as soon as the ability is suggested."""
        amount = ability.heal if ability.damage is None else ability.damage
        return split_bonus(amount)[0] if isinstance(amount, str) else ""

    def amount_request(self, user: Combatant[SheetT], purpose: str, dice: str) -> RollRequest:
        plain_dice, bonus = split_bonus(dice)
        return RollRequest(user.id, purpose, plain_dice, Modifiers.of(("bonus", bonus)))

    def save(
        self, fight: Fight[SheetT, OptionsT], target: Combatant[SheetT], ability: Ability
    ) -> Asking[AttributeRoll]:
        if ability.save is None:
            return AttributeRoll((), succeeds=False)
        purpose = f"{ability.save.upper()} save"
        return (
            yield from self.attribute_roll(fight, target, ability.save, ability.difficulty, purpose)
        )

    def harm(
        self,
        fight: Fight[SheetT, OptionsT],
        target: Combatant[SheetT],
        ability: Ability,
        rolled: int,
        has_saved: bool,
    ) -> tuple[int, str]:
        amount, working = rolled, ""
        if ability.armour and (protection := self.protection(fight, target)).named:
            amount = max(self.least_damage(fight), rolled + protection.total)
            working = "".join(f" {signed(number)} {name}" for name, number in protection.named)
        if has_saved and ability.on_save == "half":
            amount, working = amount // 2, f"{working}, halved"
        elif has_saved:
            return 0, ""
        return amount, f"{rolled}{working}" if working else ""

    def wound(
        self, target: Combatant[SheetT], amount: int, cause: str, by: int, working: str
    ) -> list[Event]:
        return hurt(target, amount, cause, by=by, working=working)

    def condition_of(self, ability: Ability) -> Condition | None:
        if ability.condition is None:
            return None
        base = self._conditions.get(keyword(ability.condition), Condition(ability.condition))
        return base.with_effects(ability.effects, ability.helpless)

    def targeting(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> Targeting[SheetT]:
        def harm(target: Combatant[SheetT], rolled: int) -> int:
            return self.harm(fight, target, ability, rolled, has_saved=False)[0]

        return Targeting(
            fight,
            user,
            ability,
            self.condition_of(ability),
            harm,
            partial(self.priority, fight, user),
            partial(self.fights_this_turn, fight),
        )

    def possible_targets(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> list[Combatant[SheetT]]:
        return self.targeting(fight, user, ability).possible_targets()

    def caught(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        ability: Ability,
        aimed_at: Combatant[SheetT],
    ) -> tuple[int, ...]:
        return tuple(who.id for who in self.targeting(fight, user, ability).caught(aimed_at))

    def why_unusable(self, user: Combatant[SheetT], ability: Ability) -> str | None:
        if ability.is_available:
            return None
        overrule = f'To overrule: set #{user.id} ability "{ability.name}"'
        if ability.uses == 0:
            return f"{user.name} has no uses of {ability.name} left. {overrule} uses 1"
        return f"{user.name}'s {ability.name} has not recharged. {overrule} ready"

    def warnings(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> list[str]:
        if user.helpless:
            return [f"{user.name} is helpless."]
        if ability.quick or fight.decided:
            return []
        if user.id in fight.turn_spent:
            return [f"{user.name} has spent this round's turn already."]
        return [f"{user.name} has fought in this round already."] if user.id in fight.tested else []

    def commands(self) -> list[RuleCommandSpec[Fight[SheetT, OptionsT]]]:
        attribute = Detail("|".join(self.attributes), self.attributes)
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
            *([test] if self.attributes else []),
        ]

    def describe_use(self, command: RuleCommand) -> Phrase:
        user, *targets = command.who
        if targets in ([], [user]):
            return (f"use {command.words[0]}",)
        return f"use {command.words[0]} on ", tuple(targets)

    def use(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Asking[list[Event]]:
        """The command names the user, then the targets, and has the ability's name as its word."""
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
        return self._use(fight, user, ability, targets)

    def _use(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        ability: Ability,
        targets: list[Combatant[SheetT]],
    ) -> Asking[list[Event]]:
        events: list[Event] = [AbilityUsed(user.id, ability.name, tuple([t.id for t in targets]))]
        events += [Noted(text, by_gm=False) for text in self.warnings(fight, user, ability)]
        if (spent := ability.after_use()) is not ability:
            events.append(AbilitySet(user.id, spent, quietly=True))
        if not ability.quick:
            events.append(TurnSpent(user.id))

        casting = yield from self.cast(fight, user, ability)
        events += casting.events
        if not casting.works:
            return events
        damage = yield from self._roll_amount(user, ability, "damage", ability.damage, events)
        healing = yield from self._roll_amount(user, ability, "healing", ability.heal, events)
        for target in targets:
            events += yield from self._affect(fight, user, ability, target, damage, healing)
        if ability.heal is not None and not ability.heals_targets and user not in targets:
            events += heal(user, healing, ability.name)
        return events

    def _roll_amount(
        self,
        user: Combatant[SheetT],
        ability: Ability,
        purpose: str,
        amount: int | str | None,
        events: list[Event],
    ) -> Asking[int]:
        """Adds the roll, if there is one, to `events`."""
        if not isinstance(amount, str):
            return amount or 0
        request = self.amount_request(user, purpose, amount)
        request.label = f"{purpose} of {ability.name}"
        roll = yield from request.ask()
        events.append(AmountRolled(user.id, (roll,)))
        return min(max(0, roll.total), MAX_LIFE)

    def _affect(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        ability: Ability,
        target: Combatant[SheetT],
        damage: int,
        healing: int,
    ) -> Asking[list[Event]]:
        rolls, has_saved = yield from self.save(fight, target, ability)
        events: list[Event] = []
        if rolls:
            outcome = "saves" if has_saved else "fails"
            events.append(Checked((target.id,), outcome, rolls, _heading(rolls[0]), is_public=True))
        amount = 0
        if ability.damage is not None and not (has_saved and ability.on_save == "none"):
            amount, working = self.harm(fight, target, ability, damage, has_saved)
            events += self.wound(target, amount, ability.name, user.id, working)
        elif ability.heals_targets:
            events += heal(target, healing, ability.name)
        is_felled = amount and amount >= self.life_to_lose(target)
        if (condition := self.condition_of(ability)) and not (has_saved or is_felled):
            timed = starting_now(fight, self._machine, condition, ability.rounds)
            events.append(ConditionSet(target.id, timed))
        return events

    def _do_something_else(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Step:
        """Its words are what is done, and then the attribute of any test."""
        (who,) = named_in(fight, command)
        if not who.is_active:
            check_in_play(who)
        events: list[Event] = [Noted(f"{who.name}: {command.words[0]}"), TurnSpent(who.id)]
        if len(command.words) == 1:
            return events

        def with_test() -> Asking[list[Event]]:
            return events + (yield from self._test(fight, who, command))

        return with_test()

    def _test_each(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Step:
        if len(command.words) != 1:
            raise Refusal(f"Name one attribute: {join_words(self.attributes, 'or')}.")
        return one_after_another(
            self._test(fight, who, command) for who in named_in(fight, command)
        )

    def _test(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], command: RuleCommand
    ) -> Asking[list[Event]]:
        attribute = command.words[-1]
        difficulty = command.numbers[0] if command.numbers else AVERAGE_DIFFICULTY
        purpose = f"{attribute.upper()} test"
        rolls, succeeds = yield from self.attribute_roll(fight, who, attribute, difficulty, purpose)
        outcome = "succeeds" if succeeds else "fails"
        return [
            Checked(
                (who.id,), outcome, rolls, _heading(rolls[0]) if rolls else purpose, is_public=True
            )
        ]


def _heading(roll: RollResult) -> str:
    return roll.label or roll.purpose
