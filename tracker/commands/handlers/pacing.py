"""The commands that take or skip steps."""

from tracker.commands.argument import Argument, Scope
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.engine.combatants.combatant import are_same_npc_kind
from tracker.engine.events.bookkeeping import AutopilotSet
from tracker.engine.events.exploring import MarchSet
from tracker.engine.pending import MAX_AUTOMATIC_ROUNDS, Autopilot, RuleCommand
from tracker.engine.rules.commands import turn_holder
from tracker.engine.state import EXPLORE
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES, read_number
from tracker.session.commands import CommandContext


class _OptionalLength(Argument[int | None]):
    label = "[N]"
    min_words = 0

    def read(self, text: str, scope: Scope) -> int | None:
        return read_number("How far", text, -MAX_METRES, MAX_METRES) if text else None

    def write(self, value: int | None) -> str:
        return "" if value is None else str(value)


@step_command("next", "Pass the turn, or skip the step", is_about_open_step=True)
def skip(context: CommandContext) -> None:
    context.stepper.skip()


@step_command("round", "Take the suggestions until the round ends")
def play_round(context: CommandContext) -> None:
    if context.stepper.question and not context.fight.decided and context.fight.phase != EXPLORE:
        context.stepper.apply(AutopilotSet(Autopilot("round", context.fight.round + 1)))


@step_command("auto", "Take the suggestions to the very end")
def play_to_the_end(context: CommandContext) -> None:
    if not context.ruleset.has_odds:
        raise Refusal(f"The {context.ruleset.name} rules resolve nothing, so no end would come.")
    if context.stepper.question:
        until = context.fight.round + MAX_AUTOMATIC_ROUNDS
        is_one_of_many = context.fight.explores and context.fight.phase != EXPLORE
        context.stepper.apply(AutopilotSet(Autopilot("fight" if is_one_of_many else "auto", until)))


@step_command(
    "group",
    "Play like NPCs' turns at once; with N, each moves that far",
    _OptionalLength(),
    is_about_open_step=True,
)
def play_group(context: CommandContext, length: int | None) -> None:
    fight = context.fight
    leader = turn_holder(fight)
    group = tuple(who.id for who in fight.order if who is leader or are_same_npc_kind(who, leader))
    if length is None:
        context.stepper.apply(AutopilotSet(Autopilot("round", fight.round + 1, group)))
    else:
        _move_group(context, group, length)


def _move_group(context: CommandContext, group: tuple[int, ...], length: int) -> None:
    stepper, this_round = context.stepper, context.fight.round
    if not (ranges := context.ruleset.ranges_in(context.fight)):
        raise Refusal("This fight has no distances: everyone is in reach.")
    while (fight := context.fight).round == this_round and (mover := fight.turn) in group:
        if not stepper.suggested_command:
            break
        left = int(ranges.move_left(fight, fight.combatants[mover]))
        stepper.execute(RuleCommand("move", numbers=(max(-left, min(length, left)),)))
        stepper.advance()
        is_still_open = (context.fight.turn, context.fight.round) == (mover, this_round)
        if is_still_open:  # As a shooter's turn is.
            stepper.skip()
            stepper.advance()


@step_command("march", "Give the order in which the party walks", WhoArgument(), needs_map=True)
def set_march(context: CommandContext, ids: Ids) -> None:
    if outsider := next((who for who in context.combatants(ids) if not who.in_party), None):
        raise Refusal(f"{outsider.name} is not of the party.")
    context.stepper.apply(MarchSet(ids))
