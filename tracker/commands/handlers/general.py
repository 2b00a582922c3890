"""The commands on the log, the dice, the house rules and the fight as a whole."""

from tracker.commands.argument import Argument, OneWord, Scope, Text
from tracker.commands.spec import step_command
from tracker.dice.modes import DICE_MODES, DiceMode, read_dice_mode
from tracker.dice.notation import Expression, parse
from tracker.engine.events.bookkeeping import Configured, DiceRolled, Noted, OptionsChanged
from tracker.engine.rulings.sides import Winner, fight_ended, read_winner
from tracker.errors import Refusal, unknown_word
from tracker.files.validation import validate_or_refuse
from tracker.session.commands import CommandContext
from tracker.text import keyword, unquote


class _DiceExpression(Argument[Expression]):
    label = "EXPRESSION"

    def read(self, text: str, scope: Scope) -> Expression:
        return parse(text)


class _OptionalWinner(Argument[Winner | None]):
    label = "[SIDE]"
    min_words = 0

    def read(self, text: str, scope: Scope) -> Winner | None:
        return read_winner(scope.fight, text)

    def words(self, scope: Scope) -> list[str]:
        return [*scope.fight.sides(), "nobody"]


class _DiceModeArgument(Argument[DiceMode]):
    label = "|".join(DICE_MODES)

    def read(self, text: str, scope: Scope) -> DiceMode:
        try:
            return read_dice_mode(text)
        except ValueError:
            raise scope.incomplete() from None

    def words(self, scope: Scope) -> list[str]:
        return list(DICE_MODES)


class _HouseRuleName(OneWord[str]):
    label = "NAME"

    def split(self, text: str, scope: Scope) -> tuple[str, str]:
        if not self.words(scope):
            raise Refusal(
                f"The {scope.ruleset.name} rules have no house rules. Their file says all."
            )
        if " " not in text:
            now = ", ".join(f"{name} {value}" for name, value in scope.fight.options)
            raise Refusal(f"Write it as: {scope.usage}. Now: {now}.")
        return super().split(text, scope)

    def read(self, text: str, scope: Scope) -> str:
        if keyword(text) not in self.words(scope):
            raise unknown_word("house rule", keyword(text), self.words(scope))
        return keyword(text)

    def words(self, scope: Scope) -> list[str]:
        return list(scope.ruleset.options.model_fields)


@step_command("roll", "Roll any dice into the log", _DiceExpression())
def roll_into_log(context: CommandContext, expression: Expression) -> None:
    context.stepper.apply(DiceRolled(context.stepper.roll_expression(expression)))


@step_command("note", "Write into the log, for your eyes alone", Text("TEXT"))
def note(context: CommandContext, text: str) -> None:
    context.stepper.apply(Noted(text))


@step_command("say", "Narrate, for the players' log and for posts too", Text("TEXT"))
def say(context: CommandContext, text: str) -> None:
    context.stepper.apply(Noted(text, is_public=True))


@step_command("end", "Decide the fight now", _OptionalWinner())
def end(context: CommandContext, winner: Winner | None) -> None:
    context.stepper.apply(*fight_ended(context.fight, context.ruleset.machine, winner))


@step_command("dice", "Say who rolls", _DiceModeArgument())
def set_dice_mode(context: CommandContext, mode: DiceMode) -> None:
    context.stepper.apply(Configured(mode))


@step_command("rule", "Change a house rule", _HouseRuleName(), Text("VALUE"))
def set_house_rule(context: CommandContext, name: str, value: str) -> None:
    wanted = context.fight.options.model_dump() | {name: unquote(value)}
    options = validate_or_refuse(context.ruleset.options, wanted)
    context.stepper.apply(OptionsChanged(options, f"{name} is {getattr(options, name)}".lower()))
