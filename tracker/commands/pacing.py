"""The commands that take or skip steps: `next`, `round`, `auto` and `group`."""

from tracker.commands.spec import CommandContext, read_number
from tracker.engine.events.bookkeeping import AutopilotSet
from tracker.engine.questions import Choice
from tracker.engine.values import MAX_UNATTENDED_ROUNDS, Autopilot, RuleCommand
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES
from tracker.rulesets.common.attacks import turn_holder
from tracker.rulesets.common.flight import are_like_npcs


def skip(context: CommandContext) -> None:
    context.stepper.skip()


def play_round(context: CommandContext) -> None:
    if context.stepper.question and not context.fight.decided:
        context.stepper.apply(AutopilotSet(Autopilot("round", context.fight.round + 1)))


def play_all(context: CommandContext) -> None:
    if context.stepper.question:
        until = context.fight.round + MAX_UNATTENDED_ROUNDS
        context.stepper.apply(AutopilotSet(Autopilot("auto", until)))


def play_group(context: CommandContext) -> None:
    stepper, fight = context.stepper, context.fight
    leader = turn_holder(fight)
    group = tuple(who.id for who in fight.order if who is leader or are_like_npcs(who, leader))
    if not context.text:
        stepper.apply(AutopilotSet(Autopilot("round", fight.round + 1, group)))
        return
    if not (ground := stepper.ruleset.ground):
        raise Refusal(f"The {fight.rules} rules have no distances.")
    metres = read_number("The metres", context.text, -MAX_METRES, MAX_METRES)
    this_round = fight.round
    while (
        fight.round == this_round
        and isinstance(stepper.question, Choice)
        and stepper.question.purpose == "turn"
        and (mover := fight.turn) in group
    ):
        left = ground.allowance(fight, fight.combatants[mover])
        stepper.execute(RuleCommand("move", numbers=(max(-left, min(metres, left)),)))
        stepper.advance()
        if (fight.turn, fight.round) == (mover, this_round):
            stepper.skip()
            stepper.advance()
