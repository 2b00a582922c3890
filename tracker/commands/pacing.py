"""The commands that take or skip steps: `next`, `round`, `auto` and `group`."""

from tracker.commands.spec import Call, whole_number
from tracker.engine.events.bookkeeping import AutopilotSet
from tracker.engine.questions import Choice
from tracker.engine.values import MAX_UNATTENDED_ROUNDS, Autopilot, Command
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES
from tracker.rulesets.common.attacks import turn_holder
from tracker.rulesets.common.flight import like_npcs


def skip(call: Call) -> None:
    call.stepper.skip()


def play_round(call: Call) -> None:
    if call.stepper.question and not call.fight.decided:
        call.stepper.apply(AutopilotSet(Autopilot("round", call.fight.round + 1)))


def play_all(call: Call) -> None:
    if call.stepper.question:
        until = call.fight.round + MAX_UNATTENDED_ROUNDS
        call.stepper.apply(AutopilotSet(Autopilot("auto", until)))


def play_group(call: Call) -> None:
    stepper, fight = call.stepper, call.fight
    leader = turn_holder(fight)
    group = tuple(who.id for who in fight.order if who is leader or like_npcs(who, leader))
    if not call.text:
        stepper.apply(AutopilotSet(Autopilot("round", fight.round + 1, group)))
        return
    if not (ground := stepper.ruleset.ground):
        raise Refusal(f"The {fight.rules} rules have no distances.")
    metres = whole_number("The metres", call.text, -MAX_METRES, MAX_METRES)
    this_round = fight.round
    while (
        fight.round == this_round
        and isinstance(stepper.question, Choice)
        and stepper.question.purpose == "turn"
        and (mover := fight.turn) in group
    ):
        left = ground.allowance(fight, fight.combatants[mover])
        stepper.obey(Command("move", numbers=(max(-left, min(metres, left)),)))
        stepper.advance()
        if (fight.turn, fight.round) == (mover, this_round):
            stepper.skip()
            stepper.advance()
