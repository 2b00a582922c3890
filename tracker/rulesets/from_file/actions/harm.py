"""What damage does: resistance, temporary life, reminders, and wounds to the dying."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.dice.damage_types import MAGICAL
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import ConditionEnded, LifeChanged, SheetChanged, StatusChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import RollResult
from tracker.engine.rules.commands import named_in, number_in
from tracker.engine.rules.life import hurt
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.from_file.dying import count_saves, is_down
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import NONMAGICAL, Fighter, GameFight
from tracker.text import fold

TypedAmounts = Sequence[tuple[int, str]]


class Harm:
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._game, self._calculator = game, calculator
        self._reminders = {
            fold(name): each for name, each in game.conditions.items() if each.reminder
        }

    def heeds_types(self, who: Fighter) -> bool:
        sheet = who.sheet
        return bool(self._game.damage_types and (sheet.resists or sheet.immune or sheet.vulnerable))

    def after_defences(
        self, who: Fighter, parts: TypedAmounts, is_magical: bool
    ) -> tuple[int, str]:
        """The damage, and if a defence has changed it, how. Each type is halved on its own."""
        sheet = who.sheet
        if not self.heeds_types(who):
            return sum([amount for amount, _ in parts]), ""
        by_type: dict[str, int] = {}
        for amount, kind in parts:
            by_type[kind] = by_type.get(kind, 0) + amount
        total, texts, is_changed = 0, [], False
        for kind, amount in by_type.items():
            plain, text = kind.removeprefix(MAGICAL), f"{amount} {kind}".strip()
            names = {plain} if is_magical or plain != kind else {plain, NONMAGICAL + plain}
            if names & {*sheet.immune}:
                amount, text = 0, f"{text} ignored"
            if amount and names & {*sheet.resists}:
                amount, text = amount // 2, f"{text} halved"
            if amount and names & {*sheet.vulnerable}:
                amount, text = amount * 2, f"{text} doubled"
            total, is_changed = total + amount, is_changed or amount != by_type[kind]
            texts.append(text)
        return total, " + ".join(texts) if is_changed else ""

    def temporary_life(self, who: Fighter) -> int:
        return who.sheet.temp if self._game.temporary_life else 0

    def wound(
        self,
        who: Fighter,
        amount: int,
        cause: str,
        rolls: tuple[RollResult, ...] = (),
        by: int | None = None,
        working: str = "",
    ) -> list[Event]:
        amount = min(amount, MAX_LIFE)
        absorbed = min(amount, self.temporary_life(who))
        through = amount - absorbed
        events = hurt(who, through, cause, rolls, by, working)
        sheet = who.sheet
        if absorbed:
            change = events[0]
            assert isinstance(change, LifeChanged)
            text = f"{working}, " if working else ""
            events[0] = replace(
                change, amount=amount, working=f"{text}{absorbed} on temporary life"
            )
            sheet = sheet.changed(temp=sheet.temp - absorbed)
            events.append(SheetChanged(who.id, sheet, ""))
        if (dying := self._game.dying) and who.player and who.status != "dead" and through:
            if through - who.life >= who.max_life:
                events = [each for each in events if not isinstance(each, StatusChanged)]
                events.append(StatusChanged(who.id, "dead", "the damage left over is all its life"))
            elif is_down(who):
                events += count_saves(dying, who, sheet, failed=1)
        if amount and who.conditions and self._reminders:
            events += self._remind(who, amount, has_fallen=through >= who.life)
        return events

    def _remind(self, who: Fighter, amount: int, has_fallen: bool) -> list[Event]:
        events: list[Event] = []
        for condition in who.conditions:
            if not (rule := self._reminders.get(fold(condition.name))):
                continue
            if has_fallen:
                events.append(ConditionEnded(who.id, condition.name))
                continue
            text = f"{who.name} is {condition.name}: {rule.reminder}"
            if rule.reminder_number:
                given = {"damage": amount}
                text += f" {self._calculator.number(rule.reminder_number, who, given=given)}"
            events.append(Noted(f"{text}.", by_gm=False, is_reminder=True))
        return events


def give_temporary_life(fight: GameFight, command: RuleCommand) -> list[Event]:
    """It does not add up: the higher stays, and 0 takes it away."""
    amount = number_in(command, "the temporary life", 0, MAX_LIFE)
    events: list[Event] = []
    for who in named_in(fight, command):
        temp = max(amount, who.sheet.temp) if amount else 0
        summary = f"{'has' if temp == amount else 'keeps its'} {temp} temporary life"
        events.append(SheetChanged(who.id, who.sheet.changed(temp=temp), summary))
    return events
