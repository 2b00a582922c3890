"""The triggers that a game from a file brings: actions out of turn, and reminders."""

from functools import partial

from tracker.engine.actions.action import Action, EndCondition, Remind, Use
from tracker.engine.actions.interpreter import attack_use, perform
from tracker.engine.events import Event
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.rules.commands import check_enemies, check_in_play, check_undecided, named_in
from tracker.engine.rules.questions import Choice, Step, one_after_another
from tracker.engine.triggers.queue import Firing, Trigger
from tracker.errors import Refusal
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.text import fold


class ExtraActions:
    def __init__(self, name: str, calculator: Calculator, attacks: GameAttacks) -> None:
        """Takes the `name` of the stat that says how many extra actions a combatant has."""
        self.name, self._calculator, self._attacks = name, calculator, attacks

    def each_round(self, who: Fighter) -> int:
        value = self._calculator.stat(who, self.name)
        return value if isinstance(value, int) else 0

    def left(self, fight: GameFight, who: Fighter) -> int:
        return self.each_round(who) - _this_round(fight, who).extra_spent

    def spend(self, fight: GameFight, command: RuleCommand) -> Step:
        """Spends uses on an attack or, with no target, on something that the GM plays."""
        check_undecided(fight)
        who, *targets = named_in(fight, command)
        cost, left = sum(command.numbers) or 1, self.left(fight, check_in_play(who))
        if len(targets) > 1 or cost < 0:
            raise Refusal(f"Write it as: {self.name} WHO[, TARGET] [ATTACK] [N]")
        if cost > left:
            more = self.each_round(who) + cost - left
            raise Refusal(
                f"{who.name} has {left} left in this round. "
                f"To overrule: set #{who.id} {self.name} {more}"
            )
        spent = self._spent(fight, who, cost)
        if not targets:
            return [spent]
        if fight.attack:
            raise Refusal("An attack is under way. Finish it, skip it with next, or undo.")
        check_enemies(who, targets[0])
        usual = [each.name for each in self._attacks.arsenal.listed(who) if each.extra]
        words = command.words or tuple(usual[:1])
        attack = aiming.aimed_attack(self._attacks.arsenal, fight, who, targets[0], words, 0)
        use = attack_use(mechanics := self._attacks.mechanics, fight, attack)
        return one_after_another([[spent], perform(mechanics, fight, use)])

    def triggers(self, who: Fighter) -> list[Trigger]:
        has_one = not who.player and any(each.extra for each in who.sheet.attacks)
        return [Trigger("extra action", "between turns", self._offer)] if has_one else []

    def _offer(self, fight: GameFight, who: Fighter, happening: Happening) -> Firing | None:
        """Offers an attack that is marked `extra`, once after each enemy's turn."""
        last = next((each for each in reversed(fight.order) if each.id in fight.acted), who)
        if not who.in_play or who.helpless or last.side == who.side or self.left(fight, who) < 1:
            return None
        arsenal = self._attacks.arsenal
        for weapon in (each for each in arsenal.listed(who) if each.extra):
            near = [at for at in fight.enemies_of(who) if arsenal.reaches(fight, who, weapon, at)]
            if target := aiming.preferred_target(fight, who, near):
                attack = aiming.attack_with(who, target, weapon)
                left = f" ({self.left(fight, who)} {self.name} left)"
                wording = (who.id, f": {weapon.name} at ", target.id, left)
                offer = Choice((who.id,), self.name, wording, ("attack", "wait"), "attack", "wait")
                offer.first_roll = self._attacks.first_dice(fight, attack)
                use = attack_use(self._attacks.mechanics, fight, attack)
                return Firing(use, offer, (self._spent(fight, who, 1),))
        return None

    def _spent(self, fight: GameFight, who: Fighter, cost: int) -> Event:
        sheet = _this_round(fight, who)
        summary = f"spends {cost} {self.name}, and has {self.left(fight, who) - cost} left"
        return SheetChanged(who.id, sheet.changed(extra_spent=sheet.extra_spent + cost), summary)


class Reminders:
    """Reminds of a condition when its bearer is hurt, and ends the condition if it drops."""

    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._rules = {fold(name): each for name, each in game.conditions.items() if each.reminder}
        self._calculator = calculator

    def triggers(self, who: Fighter) -> list[Trigger]:
        names = [each.name for each in who.conditions if fold(each.name) in self._rules]
        return [Trigger(name, "is hurt", partial(self._plan, name)) for name in names]

    def _plan(self, name: str, fight: GameFight, who: Fighter, hurt: Happening) -> Firing | None:
        if hurt.who != who.id:
            return None
        rule = self._rules[fold(name)]
        text = f"{who.name} is {name}: {rule.reminder}"
        if rule.reminder_number:
            given = {"damage": hurt.amount}
            text += f" {self._calculator.number(rule.reminder_number, who, given=given)}"
        effect = Remind(f"{text}.") if who.life else EndCondition(name)
        return Firing(Use(Action(name, (effect,)), who, [who]))


def _this_round(fight: GameFight, who: Fighter) -> GameSheet:
    if who.sheet.extra_round == fight.round:
        return who.sheet
    return who.sheet.changed(extra_round=fight.round, extra_spent=0)
