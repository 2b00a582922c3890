"""Using abilities. An ability is the GM's short way of writing an action, and compiles to one."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Generic

from tracker.caching import cached_by_identity
from tracker.dice.notation import split_bonus
from tracker.engine.actions import roaming
from tracker.engine.actions.ability_targets import Targeting, is_harmful
from tracker.engine.actions.action import (
    Action,
    Concentrate,
    Effects,
    Sustain,
    Use,
)
from tracker.engine.actions.compiling import compile_ability, compile_rider, condition_of
from tracker.engine.actions.costs import cast_at, is_repeat, pool_to_pay, resource_spent, why_unpaid
from tracker.engine.actions.facts import facts_hold
from tracker.engine.actions.interpreter import attribute_checked, perform
from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.actions.shifting import has_room
from tracker.engine.actions.splitting import shares_of
from tracker.engine.actions.targets import Aim, area_aimed, in_turn_order, is_in_range, is_kept_out
from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY, Ability
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.conditions import FLYING_CONDITION, Condition, condition_named
from tracker.engine.combatants.resources import Cost
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, AbilityUsed
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked
from tracker.engine.events.flow import TurnSpent
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.rules.commands import Detail, RuleCommandSpec, check_in_play, named_in
from tracker.engine.rules.questions import Asking, Phrase, Step, one_after_another
from tracker.engine.state import EXPLORE, Fight
from tracker.errors import Refusal
from tracker.text import join_words, keyword


class Abilities(Generic[SheetT, OptionsT]):
    def __init__(
        self, mechanics: Mechanics[SheetT, OptionsT], conditions: Mapping[str, Condition]
    ) -> None:
        self.mechanics, self._conditions = mechanics, conditions
        self.action_of = cached_by_identity(self._compile)
        self.condition_of = cached_by_identity(self._condition_of)
        mechanics.sure_to_follow = self.sure_to_follow

    def action_on(self, ability: Ability, named: Sequence[Combatant[SheetT]]) -> Action:
        """Returns the action as it is used on these, among whom its dice may be split."""
        if not ability.splits or len(named) < 2:
            return self.action_of(ability)
        shares = shares_of(ability, [who.id for who in named])
        return compile_ability(ability, self._conditions, self.mechanics.has_spells, shares)

    def _compile(self, ability: Ability) -> Action:
        return compile_ability(ability, self._conditions, self.mechanics.has_spells)

    def _condition_of(self, ability: Ability) -> Condition | None:
        return condition_of(ability, self._conditions)

    def available_to(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> list[Ability]:
        """Returns its own abilities, and after them those that the game gives everybody."""
        return list(who.abilities)

    def makes_sense(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], ability: Ability
    ) -> bool:
        """Says whether a menu should offer now this ability, which the game gives everybody."""
        if self.why_unusable(who, ability) or self.why_spent(fight, who, ability):
            return False
        return ability.range == 0 or bool(self.targeting(fight, who, ability).possible_targets())

    def find(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], name: str
    ) -> Ability | None:
        return who.find_ability(name)

    def as_used(self, user: Combatant[SheetT] | None, ability: Ability, level: int = 0) -> Ability:
        """Returns the ability as it is cast from a slot of at least that level."""
        if not (ability.costs and user and (pool := pool_to_pay(user, ability, level))):
            return ability
        return cast_at(ability, Cost(1, pool.name).level)

    def after_hit(
        self, fight: Fight[SheetT, OptionsT], ability: Ability, attack: Attack, is_critical: bool
    ) -> Ability:
        """Returns a trigger on `hits` as it follows a blow of that attack."""
        return ability

    def sure_to_follow(
        self, fight: Fight[SheetT, OptionsT], attack: Attack, blow: Blow, is_first: bool
    ) -> Effects:
        """Returns what the striker's triggers on `hits` would do to the blow's target unasked.

        One that can run out is left to the first attack of an action.
        """
        owner, target = fight.combatants[blow.striker], fight.combatants[blow.target]
        effects: Effects = ()
        for each in owner.abilities:
            if each.when != "hits" or each.ask or each.action == "reaction" or each.damage is None:
                continue
            if each.on or each.at or each.attack is not None or each.range == 0:
                continue
            if each.name in attack.traits:  # The blow counts it.
                continue
            if each.range and not is_in_range(fight, owner, target, each.range):
                continue
            if self.why_unusable(owner, each) or self.why_spent(fight, owner, each):
                continue
            if fight.has_used_up_this_turn(owner.id, each):
                continue
            if not is_first and (each.once_a_turn or each.uses == 1 or each.recharge):
                continue
            if facts_hold(self.mechanics, fight, each, owner, target, attack, blow):
                played = self.after_hit(fight, self.as_used(owner, each), attack, blow.is_critical)
                effects += compile_rider(played, self._conditions, False).effects
        return effects

    def is_worth_taking(
        self,
        fight: Fight[SheetT, OptionsT],
        owner: Combatant[SheetT],
        ability: Ability,
        happening: Happening,
    ) -> bool:
        """Says whether taking the offer of this trigger is to be suggested."""
        return True

    def gain_each_round(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], condition: Condition
    ) -> float | None:
        """Returns what a round of the condition is worth to its bearer, if the game can tell."""
        return None

    def riders_of(self, who: Profile[SheetT]) -> list[Ability]:
        """Returns what its attacks do on a hit, besides their damage."""
        return []

    def not_played(self, who: Profile[SheetT]) -> list[str]:
        """Returns the name of everything that the combatant has and that is left to the GM."""
        names = list(who.not_played)
        for each in (*who.abilities, *self.riders_of(who)):
            label = condition_of(each, self._conditions) if each.label else None
            is_label = label and not (
                label.all_effects
                or label.helpless
                or keyword(label.name) in (*self._conditions, FLYING_CONDITION)
            )
            has_amount = each.damage is not None or each.heal is not None
            if not (each.has_effect or each.do or each.cancels or each.always) or (
                is_label and not has_amount
            ):
                names.append(each.name)
            elif each.not_played:
                names.append(f"{each.name} ({each.not_played})")
        return list(dict.fromkeys(names))

    def targeting(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> Targeting[SheetT]:
        ability = self.as_used(user, ability)
        return Targeting(
            self.mechanics,
            fight,
            user,
            ability,
            self.action_of(ability),
            self.condition_of(ability) or self._only_within(ability),
            partial(self.priority, fight, user),
            partial(self.fights_this_turn, fight),
            partial(self.gain_each_round, fight),
        )

    def _only_within(self, ability: Ability) -> Condition | None:
        """Returns the condition of its zone, if that is all that the ability does."""
        is_all = ability.inert and ability.damage is None
        return self.condition_named(ability.within or "") if is_all else None

    def condition_named(self, name: str) -> Condition:
        return condition_named(name, self._conditions)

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
        return split_bonus(amount)[0] if isinstance(amount, str) and not ability.waits else ""

    def why_unusable(self, user: Combatant[SheetT], ability: Ability) -> str | None:
        """Says why the ability cannot be used, and how the GM can overrule that."""
        if is_repeat(user, ability):
            return None
        if (shared := _shared_by(user, ability)) and not shared.is_available:
            return self.why_unusable(user, shared.changed(shares=None))
        if ability.is_available:
            return why_unpaid(user, ability) if ability.costs else None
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
        if fight.decided or fight.phase == EXPLORE:
            return []
        if why := self.why_spent(fight, user, ability):
            return [why]
        has_fought = user.id in fight.tested and not ability.is_free
        return [f"{user.name} has fought in this round already."] if has_fought else []

    def why_spent(
        self, fight: Fight[SheetT, OptionsT], user: Combatant[SheetT], ability: Ability
    ) -> str | None:
        """Says that the user has spent the part of its turn that the ability takes, if it has."""
        if ability.is_free or self.mechanics.budget.has_action_left(fight, user):
            return None
        return f"{user.name} has spent this round's turn already."

    def payment(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        ability: Ability,
        level: int = 0,
    ) -> list[Event]:
        """Returns the events of all that one use costs, apart from the turn's action."""
        if is_repeat(user, ability, level):
            return []
        spent = ability.after_use()
        events: list[Event] = [] if spent is ability else [AbilitySet(user.id, spent, quietly=True)]
        if (shared := _shared_by(user, ability)) and (spent := shared.after_use()) is not shared:
            events.append(AbilitySet(user.id, spent, quietly=True))
        if (cost := ability.cost) and (pool := pool_to_pay(user, ability, level)):
            events.append(resource_spent(user, pool, cost.amount))
        return events

    def may_be_suggested(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], ability: Ability
    ) -> bool:
        return ability.is_chosen and not self.why_unusable(who, ability)

    def commands(self) -> list[RuleCommandSpec[Fight[SheetT, OptionsT]]]:
        attribute = Detail("|".join(self.mechanics.attributes), self.mechanics.checks)
        test = RuleCommandSpec(
            "test",
            f"An action test against difficulty N ({AVERAGE_DIFFICULTY})",
            self._test_each,
            details=(attribute, Detail("N", number=True, optional=True)),
        )
        return [
            # The language has its own way to read these two.
            RuleCommandSpec("use", "Use an ability, or one made up here", self.use_by_hand),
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

        Its number, if it has one, is the place at which the ability is aimed. Its second word is
        the level of the slot to spend.
        """
        user, *named = named_in(fight, command)
        if not (ability := self.find(fight, user, command.words[0])):
            raise Refusal(f"{user.name} has no {command.words[0]}.")
        if not user.is_active:
            check_in_play(user)
        if ability.always:
            raise Refusal(f"{user.name}'s {ability.name} is always in force.")
        level = level_in(command)
        if why := self.why_unusable(user, ability) or why_unpaid(user, ability, level):
            raise Refusal(why)
        targets = [who for who in named if self.mechanics.can_affect(ability, who)]
        if named and not targets:
            check_in_play(named[0])
        cast = self.as_used(user, ability, level)
        action, area, targets = self.action_on(cast, targets), None, in_turn_order(targets)
        events: list[Event] = [AbilityUsed(user.id, ability.name, tuple([t.id for t in targets]))]
        events += [Noted(text, by_gm=False) for text in self.warnings(fight, user, ability)]
        if caught := self.own_side_caught(fight, command):
            events.append(Noted(f"{user.name}'s {ability.name} {caught}.", by_gm=False))
        for who in targets:
            if why := self.why_not_on(fight, user, ability, who):
                events.append(Noted(why, by_gm=False, is_reminder=True))
        events += self.payment(fight, user, ability, level)
        if ability.not_played and fight.options.has_full_turns:
            left = f"Left to you of {ability.name}: {ability.not_played}."
            events.append(Noted(left, by_gm=False, is_reminder=True))
        if action.shape:
            area = area_of(fight, action, command)
        elif ability.teleports and command.numbers:
            if not has_room(fight, user, place := command.numbers[0]):
                raise Refusal(f"{user.name} has no room at {fight.battlefield.describe(place)}.")
            area = Area(Shape("burst", 0), (place,))
        elif ability.roams and fight.battlefield.has_distances:
            start = roaming.where_it_is(fight, user, ability)
            start = start if is_repeat(user, ability, level) else None
            aim: Aim = targets[0] if targets else next(iter(command.numbers), user)
            place = roaming.destination(fight, user, ability, start, aim)
            area = Area(Shape("burst", 0), (place,))
            if why := roaming.why_too_far(fight, user, ability, start, place):
                events.append(Noted(why, by_gm=False))
        if is_repeat(user, ability, level):  # It is not cast again.
            rest = [each for each in action.effects if not isinstance(each, Concentrate | Sustain)]
            action, cast = (
                action._replace(effects=tuple(rest)),
                cast.changed(spell=None, costs=None),
            )
        return self.play(fight, cast, Use(action, user, targets, area), events)

    def use_by_hand(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Step:
        """Uses an ability that the GM has picked, as against one that was suggested."""
        return self.use(fight, command)

    def why_not_on(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        ability: Ability,
        target: Combatant[SheetT],
    ) -> str | None:
        """Says which facts keep a chosen ability from this target, if any do."""
        if not ability.is_chosen or facts_hold(self.mechanics, fight, ability, user, target):
            return None
        facts = [f"only if {ability.only_if}"] if ability.only_if else []
        facts += [f"unless {ability.unless}"] if ability.unless else []
        return f"The rules keep {ability.name} from {target.name}: it works {join_words(facts)}."

    def own_side_caught(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> str:
        """Says whom of its user's side a `use` catches in a harmful area, with whole turns."""
        user, *targets = [fight.combatants[each] for each in command.who]
        ability = self.find(fight, user, command.words[0])
        if not (ability and fight.options.has_full_turns) or ability.area is None:
            return ""
        own = [who.name for who in targets if who.side == user.side]
        is_bad = own and is_harmful(ability, self.condition_of(ability))
        return f"catches its own side: {join_words(own)}" if is_bad else ""

    def play(
        self, fight: Fight[SheetT, OptionsT], ability: Ability, use: Use, first: list[Event]
    ) -> Asking[list[Event]]:
        """Plays a use after its first events. A spell that is countered is spent for nothing."""
        yield first
        is_heard = fight.has_triggers or self.mechanics.has_triggers
        if is_heard and use.user and (level := ability.level) is not None:
            casting = Happening("casts", use.user.id, amount=level, line=ability.name)
            if (yield from self.mechanics.interrupt(fight, casting)):
                use = use._replace(action=use.action._replace(effects=()))
        if is_heard and use.action.effects:
            use = yield from self._past_wards(fight, ability, use)
        return (yield from perform(self.mechanics, fight, use))

    def _past_wards(self, fight: Fight, ability: Ability, use: Use) -> Asking[Use]:
        """Lets each target stop the ability, and returns the use on those who have not."""
        reached, by = [], use.user.id if use.user else None
        for who in use.targets:
            if not is_kept_out(ability, who):
                aimed = Happening("is targeted", who.id, by, line=ability.name)
                yield from self.mechanics.interrupt(fight, aimed)
            if is_kept_out(ability, who):
                yield [Checked((who.id,), f"is safe from {ability.name}", is_public=True)]
            else:
                reached.append(who)
        if use.targets and not reached and ability.area is None:
            return use._replace(action=use.action._replace(effects=()))
        return use._replace(targets=reached)

    def spend(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        ability: Ability,
        level: int = 0,
    ) -> list[Event]:
        """Spends a use of the ability with no effect, as of a spell that has been countered."""
        if why := self.why_unusable(user, ability) or why_unpaid(user, ability, level):
            raise Refusal(why)
        note = Noted(f"{user.name} spends {ability.name} with no effect.", by_gm=False)
        events = [note, *self.payment(fight, user, ability, level)]
        return events if ability.is_free else [*events, TurnSpent(user.id)]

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
        return [attribute_checked(who, outcome, roll.rolls, purpose, roll.outcome)]


def area_of(fight: Fight, action: Action, command: RuleCommand) -> Area | None:
    """Returns where a `use` lays its action's area: at its place, or else on its first target."""
    user, *named = [fight.combatants[each] for each in command.who]
    at_first = user if action.range == 0 or not named else named[0]
    aim = command.numbers[0] if command.numbers else at_first
    return area_aimed(fight, user, action.shape, aim) if action.shape else None


def _shared_by(user: Combatant, ability: Ability) -> Ability | None:
    return user.find_ability(ability.shares) if ability.shares else None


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


def at_level(command: RuleCommand, level: int) -> RuleCommand:
    """Returns the `use` from a slot of that level. At 0 it is left as it is."""
    return command._replace(words=(command.words[0], str(level))) if level else command


def level_in(command: RuleCommand) -> int:
    """Returns the level of the slot that a `use` asks for, or 0 for the lowest that will do."""
    return int(command.words[1]) if len(command.words) > 1 else 0
