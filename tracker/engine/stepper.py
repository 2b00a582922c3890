"""Carries one input through: it applies events, and runs rules until one needs the table."""

from typing import Any

from tracker.dice.results import DiceResult, looks_like_dice, read_typed_dice
from tracker.dice.seeded import SeededDice
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import (
    AnswerRemoved,
    AnswerStored,
    AutopilotSet,
    Noted,
    PendingCommandsChanged,
)
from tracker.engine.questions import Choice, Question, RollRequest, Step, key_of
from tracker.engine.ruleset import Ruleset
from tracker.engine.running import run
from tracker.engine.state import Fight
from tracker.engine.stepping import next_step, reopening, upkeep
from tracker.engine.values import MAX_UNATTENDED_ROUNDS, QuestionKey, RuleCommand
from tracker.errors import Refusal

ACCEPT = ""


class Stepper:
    """Works on a copy of the fight, so that a refusal at any point changes nothing."""

    def __init__(self, fight: Fight, ruleset: Ruleset, rolled: int) -> None:
        self.fight = fight.copy()
        self.ruleset = ruleset
        self.dice = SeededDice(fight.seed, rolled)
        self.events: list[Event] = []
        self.question: Question | None = None
        self.answered: list[tuple[Question, Any]] = []  # So far, in the step that is paused.
        self._reply: str | None = None
        self._verbs = {verb.name: verb for verb in ruleset.verbs}

    def apply(self, *events: Event) -> None:
        for event in events:
            event.apply(self.fight)
        self.events += events

    def apply_ruling(self, events: list[Event]) -> None:
        self.apply(*events)
        self.apply(*reopening(self.fight, self.ruleset, events))

    def execute(self, command: RuleCommand) -> None:
        step = self._verbs[command.verb].rule(self.fight, command)
        if isinstance(step, list):
            self.apply_ruling(step)
        else:
            self.apply(PendingCommandsChanged((*self.fight.pending_commands, command)))

    def reply(self, text: str) -> None:
        """Gives the answer to the open question: ACCEPT, an option, or typed dice."""
        self._reply = text

    def skip(self) -> None:
        fight, question = self.fight, self.question
        if fight.pending_commands:
            self._drop_pending_command("is skipped")
        elif fight.attack:
            self.apply(*self.ruleset.attacks.finish(fight, fight.attack, fight.phase, "skipped"))
        elif isinstance(question, RollRequest) and question.skip:
            self.apply(*question.skip, Noted(f"The {question.purpose} is skipped.", by_gm=False))
        elif question:
            opening = self.answered[0][0] if self.answered else question
            assert isinstance(opening, Choice)
            self._release(set(), 0)
            self.reply(opening.skip)

    def stop_autopilot(self) -> None:
        if self.fight.autopilot:
            self.apply(AutopilotSet(None))

    def advance(self) -> None:
        """Goes on until a question is open, or there is nothing left to do."""
        while (step := self.current_step()) is not None:
            if isinstance(step, list):
                self.apply(*step)
                continue
            self.answered = []
            result = run(step, self._answer)
            if not isinstance(result, list):
                return self._pause(result)
            used = [topic for topic, _ in self._topics() if topic in self.fight.pending_answers]
            self.apply(*[AnswerRemoved(topic, used=True) for topic in used])
            if self.fight.pending_commands:
                self.apply(PendingCommandsChanged(self.fight.pending_commands[:-1]))
            self.apply(*result)
        self.answered = []
        self.stop_autopilot()
        return self._pause(None)

    def current_step(self) -> Step | None:
        fight = self.fight
        if not fight.pending_commands:
            return next_step(fight, self.ruleset)
        if events := upkeep(fight, self.ruleset):
            return events
        command = fight.pending_commands[-1]
        if not any(fight.combatants[number].removed for number in command.who):
            try:
                step = self._verbs[command.verb].rule(fight, command)
                if not isinstance(step, list):
                    return step
            except Refusal:
                pass
        self._drop_pending_command("no longer makes sense, and is dropped")
        return []

    def _drop_pending_command(self, why: str) -> None:
        pending_commands = self.fight.pending_commands
        self._release(set(), len(pending_commands))
        self.apply(
            PendingCommandsChanged(pending_commands[:-1]),
            Noted(f"The {pending_commands[-1].verb} {why}.", False),
        )

    def _topic(self, question: Question) -> QuestionKey:
        return key_of(question, len(self.fight.pending_commands), self.fight.round)

    def _topics(self) -> list[tuple[QuestionKey, Any]]:
        return [(self._topic(question), answer) for question, answer in self.answered]

    def _pause(self, question: Question | None) -> None:
        if self._reply:
            raise Refusal("No roll is asked for now.")
        topics = dict(self._topics())
        self._release(set(topics), len(self.fight.pending_commands))
        pending_answers = self.fight.pending_answers
        self.apply(
            *[
                AnswerStored(t, answer)
                for t, answer in topics.items()
                if pending_answers.get(t) != answer
            ]
        )
        self.question, self._reply = question, None

    def _release(self, kept: set[QuestionKey], depth: int) -> None:
        stale = [
            topic
            for topic in self.fight.pending_answers
            if topic.depth >= depth and topic not in kept
        ]
        self.apply(*[AnswerRemoved(topic, used=False) for topic in stale])

    def _answer(self, question: Question) -> DiceResult | str | None:
        answer = self.fight.pending_answers.get(self._topic(question))
        if isinstance(question, RollRequest):
            answer = answer or self._throw(question)
        elif answer not in question.options:
            answer = self._choose(question)
        if answer is not None:
            self.answered.append((question, answer))
        return answer

    def _throw(self, roll: RollRequest) -> DiceResult | None:
        typed, self._reply = self._reply, None
        if typed:
            return read_typed_dice(typed, roll.dice)
        if typed is None:
            unattended = self._autopilot_holds()
            if self._table_rolls(roll) or (roll.waits and not unattended):
                return None
        return self.dice.throw(roll.dice)

    def _choose(self, choice: Choice) -> str | None:
        if self._reply is None:
            return choice.suggestion if self._autopilot_holds() else None
        if looks_like_dice(self._reply):
            if not choice.leads_to_roll:
                hint = " To move so far, type move first." if "move" in choice.options else ""
                raise Refusal(f"No roll is asked for now.{hint}")
            return choice.suggestion
        option, self._reply = self._reply, None
        return option or choice.suggestion

    def _table_rolls(self, roll: RollRequest) -> bool:
        if self.fight.dice_mode == "players":
            return roll.who is not None and self.fight.combatants[roll.who].player
        return self.fight.dice_mode == "table"

    def _autopilot_holds(self) -> bool:
        fight = self.fight
        if not (autopilot := fight.autopilot):
            return False
        in_time = fight.round < autopilot.until_round
        if autopilot.goal == "auto":
            if in_time or fight.decided:
                return True
            self.apply(Noted(f"No result after {MAX_UNATTENDED_ROUNDS} rounds.", by_gm=False))
        elif in_time and not fight.decided and fight.turn in (autopilot.group or [fight.turn]):
            return True
        self.stop_autopilot()
        return False
