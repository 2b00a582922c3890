"""Carries one input through: it applies events, and runs rules until one needs the table.

A paused step is not stored. Its answers so far are, each under its question's key, and the rule is
run again from its start at each input. What it had done before it paused is taken back.
"""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from tracker.dice.notation import Expression
from tracker.dice.results import DiceResult, roll_dice
from tracker.dice.rolling import ExpressionResult, roll
from tracker.dice.seeded import SeededDice
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import (
    AnswerRemoved,
    AnswerStored,
    AutopilotSet,
    KeptDieUsed,
    Noted,
    PendingCommandsChanged,
)
from tracker.engine.events.triggers import TriggerFired
from tracker.engine.exploring.walking import walk_to
from tracker.engine.pending import MAX_AUTOMATIC_ROUNDS, QuestionKey, RuleCommand
from tracker.engine.rules.questions import (
    CALLED_TOTAL,
    Accept,
    Answer,
    Asking,
    Choice,
    PickedOption,
    Question,
    Reply,
    RollRequest,
    Step,
    TypedDice,
    run_rule,
)
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import EXPLORE, Fight
from tracker.engine.stepping.next_step import next_step, triggered_step, upkeep
from tracker.engine.triggers.queue import Firing
from tracker.errors import Refusal, unknown_word


class AnsweredQuestion(NamedTuple):
    key: QuestionKey
    question: Question
    answer: Answer


class Stepper:
    """Carries an input through on a copy of the fight, so that a refusal changes nothing."""

    def __init__(self, fight: Fight, ruleset: Ruleset, dice_rolled: int) -> None:
        self._before, self.fight = fight, fight.copy()
        self.ruleset = ruleset
        self.dice = SeededDice(fight.seed, dice_rolled)
        self.events: list[Event] = []
        self.question: Question | None = None
        self.answered: list[AnsweredQuestion] = []  # So far, in the step that is paused.
        self.kept_expressions: list[ExpressionResult] = []  # For a step that is played again.
        self._times_asked: Counter[QuestionKey] = Counter()
        self._reply: Reply | None = None
        self.trigger: TriggerFired | None = None  # If the paused step is a trigger's.
        self._is_command = False  # Whether the step in hand is that of a pending command.

    @property
    def suggested_command(self) -> RuleCommand | None:
        """Returns the command that accepting would run, on a turn that is still open."""
        return self.question.command if isinstance(self.question, Choice) else None

    @property
    def command_under_way(self) -> RuleCommand | None:
        """Returns the command, typed or suggested, whose dice are being asked for."""
        if self.fight.pending_commands and not self.trigger:
            return self.fight.pending_commands[-1]
        for _, question, answer in self.answered[:1]:
            if isinstance(question, Choice) and answer == question.suggestion:
                return question.command
        return None

    @property
    def firing(self) -> Firing | None:
        """Returns what the trigger whose question is open is about to do."""
        fight, turns = self.fight, self.ruleset.turns
        if self.trigger:
            happening = next(each for each in fight.happenings if each.when == self.trigger.when)
            found = turns.triggers.next_firing(fight, happening)
            return found[1] if found else None
        command = self.command_under_way
        is_by_hand = command and command.name == turns.prepared.command.name
        return turns.prepared.firing_by_hand(fight, command) if command and is_by_hand else None

    @property
    def kept_answer(self) -> DiceResult | None:
        """Returns the dice that fell for the open question before an `amend`."""
        index = self._kept_index(self.question) if isinstance(self.question, RollRequest) else None
        return None if index is None else self.fight.kept_dice[index][1]

    def roll_expression(self, expression: Expression) -> ExpressionResult:
        """Rolls dice that need no question, such as those of `roll`."""
        if self.kept_expressions:
            return self.kept_expressions.pop(0)
        return roll(expression, self.dice.face)

    def apply(self, *events: Event) -> None:
        for event in events:
            event.apply(self.fight)
        self._record(events)

    def _record(self, applied: Sequence[Event]) -> None:
        self.events += applied
        for queued in self.ruleset.turns.triggers.notice(self.fight, applied):
            queued.apply(self.fight)
            self.events.append(queued)

    def apply_ruling(self, events: list[Event]) -> None:
        """Applies the events of a GM's command and what follows, such as the fight reopening."""
        self.apply(*events)
        self.apply(*self.ruleset.after_ruling(self.fight, events))

    def execute(self, command: RuleCommand) -> None:
        step = self._rule_for(command)
        if isinstance(step, list):
            self.apply_ruling(step)
        else:
            self.apply(PendingCommandsChanged((*self.fight.pending_commands, command)))

    def reply(self, reply: Reply) -> None:
        """Holds a reply, which `advance` gives to the first question that has no answer."""
        self._reply = reply

    def skip(self) -> None:
        fight, question = self.fight, self.question
        first = self.answered[0].question if self.answered else question
        if isinstance(question, Choice) and question.is_offer:
            self.reply(PickedOption(question.skip))
        elif self.trigger and isinstance(first, RollRequest):
            self.apply(self.trigger, Noted(f"The {first.purpose} is skipped.", by_gm=False))
        elif fight.pending_commands and not self.trigger:
            self._drop_pending_command("is skipped")
        elif fight.attack and not self.trigger:
            self.apply(*self.ruleset.attacks.skip(fight, fight.attack))
        elif isinstance(question, RollRequest) and question.skip:
            self.apply(*question.skip, Noted(f"The {question.purpose} is skipped.", by_gm=False))
        elif first:
            if isinstance(first, RollRequest):
                raise Refusal(f"The {first.purpose} roll cannot be skipped.")
            self._forget_answers(fight.depth)
            self.reply(PickedOption(first.skip))

    def drop_use(self) -> None:
        """Forgets the `use` whose dice are being asked for, whether it was typed or suggested."""
        self._forget_answers(self.fight.depth)
        if self.fight.pending_commands:
            self.apply(PendingCommandsChanged(self.fight.pending_commands[:-1]))

    def stop_autopilot(self) -> None:
        if self.fight.autopilot:
            self.apply(AutopilotSet(None))

    def advance(self, must_pause: Callable[[], bool] | None = None) -> bool:
        """Goes on until a question is open or nothing is left to do, and then returns True.

        `must_pause` is asked between steps. If it says so, call this again to go on.
        """
        question = None
        while not question and (step := self.current_step()) is not None:
            if isinstance(step, list):
                self.apply(*step)
                continue
            self.answered, self._times_asked = [], Counter()
            if question := self._run(step):
                continue
            if must_pause and self.fight.autopilot and must_pause():
                return False
        if not question:
            self.answered, self.trigger = [], None
            self.stop_autopilot()
        self._pause(question)
        return True

    def current_step(self) -> Step | None:
        """Returns the rule to run now. It drops a pending command that no longer makes sense."""
        fight, self._is_command = self.fight, False
        if not fight.pending_commands:
            return next_step(fight, self.ruleset)
        if step := triggered_step(fight, self.ruleset) or upkeep(fight, self.ruleset):
            return step
        command = fight.pending_commands[-1]
        # It goes on without a target who has been removed, if it has another.
        left = tuple(who_id for who_id in command.who if not fight.combatants[who_id].removed)
        if left == command.who or (len(left) > 1 and left[0] == command.who[0]):
            try:
                step = self._rule_for(command._replace(who=left))
                if not isinstance(step, list):
                    self._is_command = True
                    return step
            except Refusal:
                pass
        self._drop_pending_command("no longer makes sense, and is dropped")
        return []

    def _rule_for(self, command: RuleCommand) -> Step:
        spec = self.ruleset.find_command(command.name)
        if not spec:
            raise Refusal(f"The {self.ruleset.name} rules have no {command.name}.")
        if command.name == "move" and self.fight.phase == EXPLORE:
            return walk_to(self.fight, self.ruleset, command)
        return spec.rule(self.fight, command)

    def _run(self, step: Asking[list[Event]]) -> Question | None:
        """Runs a rule to its end, or else returns the question at which it must wait."""
        done: list[Event] = []

        def apply_for_now(events: list[Event]) -> None:
            for event in events:
                event.apply(self.fight)
            done.extend(events)

        result = run_rule(step, self._answer, apply_for_now)
        if not isinstance(result, list):
            self.trigger = done[0] if done and isinstance(done[0], TriggerFired) else None
            if done:
                self._take_back_unrecorded_events()
            return result
        fight = self.fight
        stored = [each.key for each in self.answered if each.key in fight.pending_answers]
        self.apply(*[AnswerRemoved(key, used=True) for key in stored])
        if self._is_command:
            self.apply(PendingCommandsChanged(fight.pending_commands[:-1]))
        apply_for_now(result)
        self._record(done)
        return None

    def _take_back_unrecorded_events(self) -> None:
        """Replays the input, which is cheaper than a copy before each step that might pause."""
        self.fight = self._before.copy()
        for event in self.events:
            event.apply(self.fight)

    def _pause(self, question: Question | None) -> None:
        if self._reply is not None and not isinstance(self._reply, Accept):
            raise Refusal("No roll is asked for now.")
        fight = self.fight
        self._forget_answers(fight.depth, {each.key for each in self.answered})
        for key, _, answer in self.answered:
            if fight.pending_answers.get(key) != answer:
                self.apply(AnswerStored(key, answer))
        self.question, self._reply = question, None

    def _drop_pending_command(self, why: str) -> None:
        *earlier, dropped = self.fight.pending_commands
        self._forget_answers(self.fight.depth)
        self.apply(
            PendingCommandsChanged(tuple(earlier)), Noted(f"The {dropped.name} {why}.", by_gm=False)
        )

    def _forget_answers(self, from_depth: int, keep: Container[QuestionKey] = ()) -> None:
        stale = [k for k in self.fight.pending_answers if k.depth >= from_depth and k not in keep]
        self.apply(*[AnswerRemoved(key, used=False) for key in stale])

    def _answer(self, question: Question) -> Answer | None:
        key = self._unique_key(question)
        answer = self.fight.pending_answers.get(key)
        if isinstance(question, RollRequest):
            answer = answer or self._roll(question)
        elif answer not in question.options:
            answer = self._choose(question)
        if answer is not None:
            self.answered.append(AnsweredQuestion(key, question, answer))
        return answer

    def _unique_key(self, question: Question) -> QuestionKey:
        key = question.key(self.fight.depth, self.fight.round)
        repeat = self._times_asked[key]
        self._times_asked[key] += 1
        return key._replace(repeat=repeat) if repeat else key

    def _roll(self, request: RollRequest) -> DiceResult | None:
        reply, self._reply = self._reply, None
        if reply is None:
            is_automatic = self._check_autopilot()
            if self.table_rolls(request) or (request.waits and not is_automatic):
                return None
        kept = self._take_kept_dice(request)
        if reply is None or isinstance(reply, Accept):
            if request.dice == CALLED_TOTAL and not kept:
                raise Refusal("Type the total that its player calls out.")
            return kept or roll_dice(request.dice, self.dice.face)
        return request.read(reply.text)

    def _take_kept_dice(self, request: RollRequest) -> DiceResult | None:
        if (index := self._kept_index(request)) is None:
            return None
        _, kept = self.fight.kept_dice[index]
        self.apply(KeptDieUsed(index))
        return kept

    def _kept_index(self, request: RollRequest) -> int | None:
        for index, (key, _) in enumerate(self.fight.kept_dice):
            if key.covers(request.roll_key(self.fight.round)):
                return index
        return None

    def _choose(self, choice: Choice) -> str | None:
        reply = self._reply
        if reply is None:
            return choice.suggestion if self._check_autopilot() else None
        if isinstance(reply, TypedDice):
            if not choice.first_roll:
                raise Refusal(f"No roll is asked for now. {choice.number_hint}".strip())
            return choice.suggestion  # The dice are kept for the roll that follows.
        self._reply = None
        if isinstance(reply, Accept):
            return choice.suggestion
        if reply.text not in choice.options:
            raise unknown_word("option", reply.text, choice.options)
        return reply.text

    def table_rolls(self, request: RollRequest) -> bool:
        if request.called:
            return True
        if self.fight.dice_mode == "players":
            return request.who is not None and self.fight.combatants[request.who].player
        return self.fight.dice_mode == "table"

    def _check_autopilot(self) -> bool:
        """Says whether the autopilot goes on, and switches it off once it has reached its goal."""
        fight = self.fight
        if not (autopilot := fight.autopilot):
            return False
        in_time = fight.round < autopilot.until_round
        if autopilot.goal != "round":
            if in_time or fight.decided:
                return True
            self.apply(Noted(f"No result after {MAX_AUTOMATIC_ROUNDS} rounds.", by_gm=False))
        elif (
            in_time and not fight.decided and (not autopilot.group or fight.turn in autopilot.group)
        ):
            return True
        self.stop_autopilot()
        return False
