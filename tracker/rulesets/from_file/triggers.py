"""The triggers that a game from a file brings: actions out of turn, and reminders."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from tracker.engine.actions.ability_targets import CHANCE_TO_HIT
from tracker.engine.actions.action import Action, Check, EndCondition, Remind, Use
from tracker.engine.actions.interpreter import attack_use, closing_in, perform
from tracker.engine.actions.targets import area_aimed
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.conditions import Condition, Save
from tracker.engine.events.abilities import AbilityUsed
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import Marked
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.rules.commands import (
    ANYWAY,
    check_enemies,
    check_in_play,
    check_undecided,
    named_in,
)
from tracker.engine.rules.questions import Choice, Phrase, Step, one_after_another
from tracker.engine.triggers.queue import Firing, Trigger
from tracker.errors import Refusal
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.abilities import GameAbilities, extra_uses_spent_by
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.actions.budget import REACTION_SPENT
from tracker.rulesets.from_file.actions.extra_uses import ExtraUses
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.text import fold


class _Option(NamedTuple):
    """One way to spend extra actions."""

    worth: float  # For each use that it costs.
    firing: Firing
    wording: Phrase
    verb: str
    first_dice: str


def _options_of(who: Fighter) -> list[Ability]:
    return [each for each in who.abilities if each.action == "legendary" and each.is_chosen]


class ExtraActions:
    def __init__(self, uses: ExtraUses, attacks: GameAttacks, abilities: GameAbilities) -> None:
        self.name, self._uses = uses.name, uses
        self._attacks, self._abilities = attacks, abilities

    def spend(self, fight: GameFight, command: RuleCommand) -> Step:
        """Spends uses on an attack or, with no target, on something that the GM plays."""
        check_undecided(fight)
        who, *targets = named_in(fight, command)
        weapon = next(
            (each for each in who.sheet.attacks if fold(each.name) in command.words), None
        )
        cost = sum(command.numbers) or (weapon and weapon.costs) or 1
        left = self._uses.left(fight, check_in_play(who))
        if len(targets) > 1 or cost < 0:
            raise Refusal(f"Write it as: {self.name} WHO[, TARGET] [ATTACK] [N]")
        if cost > left:
            more = self._uses.each_round(who) + cost - left
            raise Refusal(
                f"{who.name} has {left} left in this round. "
                f"To overrule: set #{who.id} {self.name} {more}"
            )
        spent = [self._uses.spent(fight, who, cost)]
        if who.helpless:
            spent.append(Noted(f"{who.name} is helpless.", by_gm=False, is_reminder=True))
        if not targets:
            return spent
        if fight.attack:
            raise Refusal("An attack is under way. Finish it, skip it with next, or undo.")
        check_enemies(who, targets[0])
        usual = [each.name for each in self._attacks.arsenal.listed(who) if each.extra]
        words = command.words or tuple(usual[:1])
        attack = self._attacks.aimed(fight, who, targets[0], words)
        use = attack_use(mechanics := self._attacks.mechanics, fight, attack)
        return one_after_another([spent, perform(mechanics, fight, use)])

    def triggers(self, who: Fighter) -> list[Trigger]:
        has_one = any(each.extra for each in who.sheet.attacks) or bool(_options_of(who))
        return (
            [Trigger("extra action", "between turns", self._offer)]
            if has_one and not who.player
            else []
        )

    def _offer(self, fight: GameFight, who: Fighter, happening: Happening) -> Firing | None:
        """Offers the best use for its cost, once after each enemy's turn."""
        last = next((each for each in reversed(fight.order) if each.id in fight.acted), who)
        left = self._uses.left(fight, who)
        if not who.in_play or who.helpless or last.side == who.side or left < 1:
            return None
        options = [*self._attack(fight, who, left), *self._abilities_of(fight, who)]
        if not options:
            return None
        _, firing, wording, verb, dice = max(options, key=itemgetter(0))
        words = (who.id, ": ", *wording, f" ({left} {self.name} left)")
        offer = Choice((who.id,), self.name, words, (verb, "wait"), verb, "wait", first_roll=dice)
        return firing._replace(offer=offer)

    def _attack(self, fight: GameFight, who: Fighter, left: int) -> list[_Option]:
        """Returns the first attack that is marked `extra` and has a target, if there is one."""
        arsenal, attacks = self._attacks.arsenal, self._attacks
        for weapon in (
            each for each in arsenal.listed(who) if each.extra and (each.costs or 1) <= left
        ):
            move = closing_in(attacks.mechanics, fight, who, weapon.moves) if weapon.moves else []
            there = replace(who, position=move[0].after) if move else who
            near = [at for at in fight.enemies_of(who) if arsenal.reaches(fight, there, weapon, at)]
            if target := aiming.preferred_target(fight, who, near):
                attack = attacks.aimed(fight, there, target, (*weapon.name.split(), ANYWAY))
                cost = weapon.costs or 1
                worth = CHANCE_TO_HIT * attacks.typical_damage(fight, attack) / cost
                firing = Firing(
                    attack_use(attacks.mechanics, fight, attack),
                    None,
                    (self._uses.spent(fight, who, cost), *move),
                )
                return [
                    _Option(
                        worth,
                        firing,
                        (f"{weapon.name} at ", target.id),
                        "attack",
                        attacks.first_dice(fight, attack),
                    )
                ]
        return []

    def _abilities_of(self, fight: GameFight, who: Fighter) -> Iterator[_Option]:
        rules = self._abilities
        for ability in _options_of(who):
            if rules.why_unusable(who, ability) or rules.why_spent(fight, who, ability):
                continue
            worth, targets, aim = rules.targeting(fight, who, ability).best_use()
            if worth < 1:
                continue
            cast, ids = rules.as_used(who, ability), tuple([each.id for each in targets])
            action = rules.action_of(cast)
            area = (
                area_aimed(fight, who, action.shape, aim)
                if action.shape and aim is not None
                else None
            )
            payment = (AbilityUsed(who.id, ability.name, ids), *rules.payment(fight, who, ability))
            firing = Firing(
                Use(action, who, sorted(targets, key=lambda each: each.rank), area),
                None,
                payment,
                cast,
            )
            cost = extra_uses_spent_by(ability)
            yield _Option(
                worth / cost,
                firing,
                (f"{ability.name} on ", ids),
                "use",
                rules.first_dice(who, cast),
            )


class Reminders:
    """Reminds of a condition when its bearer is hurt, or rolls the save that keeps up a spell."""

    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._rules = {fold(name): each for name, each in game.conditions.items() if each.reminder}
        self._calculator, self._concentration = calculator, game.concentration

    def triggers(self, who: Fighter) -> list[Trigger]:
        kept_up = self._concentration and self._concentration.condition
        heard = [
            each
            for each in who.conditions
            if fold(each.name) in self._rules or each.name == kept_up
        ]
        return [Trigger(each.name, "is hurt", partial(self._plan, each)) for each in heard]

    def _plan(
        self, condition: Condition, fight: GameFight, who: Fighter, hurt: Happening
    ) -> Firing | None:
        if hurt.who != who.id:
            return None
        name, concentration = condition.name, self._concentration
        rule = self._rules.get(fold(name))
        # With simple turns, a condition that the GM has only noted is only recalled.
        is_rolled = condition.source or fight.options.has_full_turns or not rule
        if concentration and name == concentration.condition and is_rolled:
            needed = self._calculator.number(concentration.difficulty, who, {"damage": hurt.amount})
            check = Check(Save(concentration.save, needed), (EndCondition(name),))
            return (
                Firing(Use(Action(name, (check,)), None, [who]))
                if who.life and not fight.decided
                else None
            )
        assert rule
        text = f"{who.name} is {name}: {rule.reminder}"
        if rule.reminder_number:
            given = {"damage": hurt.amount}
            text += f" {self._calculator.number(rule.reminder_number, who, given=given)}"
        effect = Remind(f"{text}.") if who.life else EndCondition(name)
        return Firing(Use(Action(name, (effect,)), who, [who]))


def fresh_reactions(who: Fighter) -> list[Trigger]:
    """Gives one who has a reaction in every turn a new one as any turn starts."""
    effects = [each.effects for each in who.abilities if each.always]
    has_it = any(
        "reacts_each_turn" in each
        for each in (*effects, *[at.all_effects for at in who.conditions])
    )
    return [Trigger("fresh reaction", "turn start", _fresh_reaction)] if has_it else []


def _fresh_reaction(fight: GameFight, who: Fighter, happening: Happening) -> Firing | None:
    if REACTION_SPENT not in who.marks:
        return None
    regained = Marked(who.id, REACTION_SPENT, on=False)
    return Firing(Use(Action("fresh reaction", ()), None, [who]), None, (regained,))
