"""Actions out of turn, of which a combatant has so many each round."""

from tracker.engine.combatants.attack import Attack
from tracker.engine.events import Event
from tracker.engine.events.combat import Disengaged, Engaged
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import check_enemies, check_in_play, check_undecided, named_in
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.errors import Refusal
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet


class ExtraActions:
    def __init__(self, name: str, calculator: Calculator, attacks: GameAttacks) -> None:
        """`name` is that of the stat which says how many."""
        self.name, self._calculator, self._attacks = name, calculator, attacks

    def each_round(self, who: Fighter) -> int:
        value = self._calculator.stat(who, self.name)
        return value if isinstance(value, int) else 0

    def left(self, fight: GameFight, who: Fighter) -> int:
        return self.each_round(who) - _this_round(fight, who).extra_spent

    def spend(self, fight: GameFight, command: RuleCommand) -> Step:
        """With a target, they buy an attack. Without, what they buy is the GM's to play."""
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
        spent = self._spent(fight, who, _this_round(fight, who), cost)
        if not targets:
            return [spent]
        if fight.attack:
            raise Refusal("An attack is under way. Finish it, skip it with next, or undo.")
        check_enemies(who, targets[0])
        usual = [each.name for each in self._attacks.arsenal.listed(who) if each.extra]
        words = command.words or tuple(usual[:1])
        return self._strike(
            fight,
            aiming.aimed_attack(self._attacks.arsenal, fight, who, targets[0], words, 0),
            spent,
        )

    def offer(self, fight: GameFight) -> Step | None:
        """Between turns, once after each enemy's: an NPC's attack that is marked `extra`."""
        for who in fight.order:
            may_have_some = getattr(who.sheet, self.name) != 0 or who.conditions
            if may_have_some and who.in_play and not (who.player or who.helpless):
                sheet = _this_round(fight, who)
                last = next((each for each in reversed(fight.order) if each.id in fight.acted), who)
                is_due = last.side != who.side and sheet.extra_offered_at != len(fight.acted)
                if (
                    is_due
                    and self.left(fight, who) > 0
                    and (attack := self._usual_attack(fight, who))
                ):
                    return self._ask(
                        fight, who, attack, sheet.changed(extra_offered_at=len(fight.acted))
                    )
        return None

    def _usual_attack(self, fight: GameFight, who: Fighter) -> Attack | None:
        arsenal = self._attacks.arsenal
        for weapon in (each for each in arsenal.listed(who) if each.extra):
            near = [
                each for each in fight.enemies_of(who) if arsenal.reaches(fight, who, weapon, each)
            ]
            if target := aiming.preferred_target(fight, who, near):
                return aiming.attack_with(who, target, weapon)
        return None

    def _ask(
        self, fight: GameFight, who: Fighter, attack: Attack, sheet: GameSheet
    ) -> Asking[list[Event]]:
        left = f" ({self.left(fight, who)} {self.name} left)"
        wording = (who.id, f": {attack.weapon} at ", attack.defender, left)
        first_roll = self._attacks.first_dice(fight, attack)
        choice = Choice(
            (who.id,),
            self.name,
            wording,
            ("attack", "wait"),
            "attack",
            "wait",
            first_roll=first_roll,
        )
        if (yield from choice.ask()) == "wait":
            return [SheetChanged(who.id, sheet, "")]
        return (yield from self._strike(fight, attack, self._spent(fight, who, sheet, 1)))

    def _spent(self, fight: GameFight, who: Fighter, sheet: GameSheet, cost: int) -> Event:
        summary = f"spends {cost} {self.name}, and has {self.left(fight, who) - cost} left"
        return SheetChanged(who.id, sheet.changed(extra_spent=sheet.extra_spent + cost), summary)

    def _strike(self, fight: GameFight, attack: Attack, spent: Event) -> Asking[list[Event]]:
        """In one step, so that it leaves the turns as they are."""
        tested = yield from self._attacks.test(fight, attack)
        events: list[Event] = [spent, Engaged(attack), tested]
        for blow in tested.blows:
            events += yield from self._attacks.damage(fight, attack, blow)
        return [*events, Disengaged(attack)]


def _this_round(fight: GameFight, who: Fighter) -> GameSheet:
    if who.sheet.extra_round == fight.round:
        return who.sheet
    return who.sheet.changed(extra_round=fight.round, extra_spent=0, extra_offered_at=0)
