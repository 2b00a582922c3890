"""`condition` and `clear`."""

from typing import cast

from tracker.commands.argument import Argument, Scope, Text, continue_last_word
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.engine.rulings.conditions import (
    TypedCondition,
    conditions_cleared,
    conditions_set,
    read_condition,
)
from tracker.errors import Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.text import fold, unquote


class _ConditionArgument(Argument[TypedCondition]):
    label = "NAME [ROUNDS|until …] [test +N]…"

    def read(self, text: str, scope: Scope) -> TypedCondition:
        return read_condition(text, scope.ruleset, scope.names, scope.usage)

    def complete(self, text: str, scope: Scope) -> list[str]:
        ruleset = scope.ruleset
        return continue_last_word(
            text, list(ruleset.effects if " " in text else ruleset.conditions)
        )


class _ConditionName(Text):
    def words(self, scope: Scope) -> list[str]:
        named = [scope.fight.combatants[who_id] for who_id in cast(Ids, scope.values[0])]
        return [condition.name for who in named for condition in who.conditions]


@step_command("condition", "Set a condition", WhoArgument(), _ConditionArgument())
def set_condition(context: CommandContext, ids: Ids, typed: TypedCondition) -> None:
    named = context.those_present(ids)
    context.stepper.apply_ruling(conditions_set(context.fight, context.ruleset, named, typed))


@step_command("clear", "End a condition, or all", WhoArgument(), _ConditionName("NAME"))
def clear_condition(context: CommandContext, ids: Ids, name: str) -> None:
    named = context.combatants(ids)
    events = conditions_cleared(named, name)
    if not events and fold(unquote(name)) not in ("all", "*"):
        if not (in_force := [each.name for who in named for each in who.conditions]):
            raise Refusal(f"{named[0].name} has no conditions.")
        raise unknown_word("condition", name, dict.fromkeys(in_force))
    context.stepper.apply_ruling(events)
