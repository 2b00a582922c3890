"""`damage` and `heal`."""

import re

from tracker.commands.argument import Argument, Scope, continue_last_word
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.dice.damage_types import split_by_known_type
from tracker.dice.labels import DICE
from tracker.dice.notation import Expression, has_dice, parse
from tracker.dice.rolling import fixed_total
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import DiceRolled, Noted
from tracker.engine.rules import life
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE, read_number
from tracker.session.commands import CommandContext
from tracker.text import quoted

Amount = list[tuple[Expression, str]]  # Each part with its type of damage, in a game that has them.


class _Amount(Argument[Amount]):
    label = "N"

    def read(self, text: str, scope: Scope) -> Amount:
        if not (known := scope.ruleset.damage_types):
            return [(self._read_part(text, scope), "")]
        parts = split_by_known_type(text, known)
        return [(self._read_part(amount, scope), kind) for amount, kind in parts]

    def _read_part(self, text: str, scope: Scope) -> Expression:
        expression = parse(text)
        # `2d6 fire` says what the dice are, but `5 half` or `2 Orc` is a slip.
        if expression.label and not _is_dice_with_a_type(text, expression.label):
            raise Refusal(f"Cannot read {quoted(expression.label)}. Write it as: {scope.usage}")
        return expression

    def complete(self, text: str, scope: Scope) -> list[str]:
        return continue_last_word(text, list(scope.ruleset.damage_types)) if " " in text else []


def _is_dice_with_a_type(text: str, label: str) -> bool:
    scales_it = re.search(r"\b(?:hal[fv]|doubl|twice|each|per\b)", label, re.IGNORECASE)
    return bool(re.search(DICE, text.removesuffix(label), re.IGNORECASE)) and not scales_it


def roll_amount(context: CommandContext, amount: Expression) -> int:
    if not has_dice(amount.term):
        return read_number("The amount", str(fixed_total(amount)), 0, MAX_LIFE)
    result = context.stepper.roll_expression(amount)
    context.stepper.apply(DiceRolled(result))
    return min(max(0, result.total), MAX_LIFE)


@step_command("damage", "Take exact life, with no armour; N may be dice", WhoArgument(), _Amount())
def damage(context: CommandContext, ids: Ids, amount: Amount) -> None:
    parts = [(roll_amount(context, each), kind) for each, kind in amount]
    mechanics, events = context.ruleset.mechanics, list[Event]()
    for who in context.those_present(ids):
        taken, working = mechanics.after_defences(who, parts, is_magical=False)
        events += mechanics.wound(context.fight, who, taken, "damage", working=working, parts=parts)
    context.stepper.apply_ruling(events)


@step_command("heal", "Give life back; N may be dice", WhoArgument(), _Amount())
def heal(context: CommandContext, ids: Ids, amount: Amount) -> None:
    total, named = sum(roll_amount(context, each) for each, _ in amount), context.combatants(ids)
    living = [who for who in named if who.status != "dead"]
    events = [event for who in living or named for event in life.heal(who, total, "heal")]
    if not living:
        events.append(Noted("The dead stay dead until: set WHO status active", by_gm=False))
    context.stepper.apply_ruling(events)
