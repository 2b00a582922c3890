"""Plays the last inputs of a fight again, with one roll changed and the others as they fell."""

from math import inf
from typing import NamedTuple

from tracker.commands.replies import parse_reply
from tracker.commands.step_commands import command_name, step_commands
from tracker.dice.results import DiceResult
from tracker.dice.rolling import ExpressionResult
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import AutopilotSet, Configured, DiceKept, DiceRolled, Noted
from tracker.engine.events.combatant import Joined
from tracker.engine.pending import QuestionKey
from tracker.engine.rules.questions import Accept, PickedOption, Reply, RollRequest
from tracker.engine.state import Fight
from tracker.engine.stepping.stepper import Stepper
from tracker.errors import Refusal
from tracker.saves.past_rolls import PastRoll
from tracker.saves.records import Record
from tracker.session.commands import CommandContext
from tracker.session.session import CONFIGURE_STEP_TEXT, Session
from tracker.text import quoted

AMENDED = "amend"  # What the journal says of the steps that open and close a replay.


class _Input(NamedTuple):
    step: Record
    question: QuestionKey | None  # The one that was open before it.
    reply: Reply | None  # None for a command.


class _CannotGoOn(Exception):
    pass


def _open_question(stepper: Stepper) -> QuestionKey | None:
    fight, question = stepper.fight, stepper.question
    return question.key(fight.depth, fight.round) if question else None


class Replay:
    """Nothing of it is in the journal, so it serves as a preview too."""

    def __init__(
        self,
        session: Session,
        rolls: list[PastRoll],
        amended: PastRoll,
        new: DiceResult | ExpressionResult,
    ) -> None:
        self._session, self._amended, self._new = session, amended, new
        self._first = amended.step
        self._dice_rolled = session.history.dice_rolled
        self.fight = session.history.fight_before(self._first)
        self.steps: list[Record] = []
        self.why_stopped = ""
        self.inputs_left = 0  # Those that could not be played.

        later = [each for each in rolls if each.step >= self._first]
        shown = [new if each is amended else each.shown for each in later]
        self._fell_in = {id(dice): each.step for dice, each in zip(shown, later, strict=True)}
        kept = [
            (each.key, dice)
            for dice, each in zip(shown, later, strict=True)
            if each.key and isinstance(dice, DiceResult)
        ]
        self._inputs = self._read_inputs()
        self._take_step(AMENDED, DiceKept((*kept, *session.fight.kept_dice)))
        self._play_all()

    @property
    def replaces(self) -> int:
        return len(self._inputs)

    def close(self, *events: Event) -> None:
        """Dice whose questions have not come are kept only if play has stopped short."""
        kept = self.fight.kept_dice if self.why_stopped else self._session.fight.kept_dice
        unused = tuple(each for each in self.fight.kept_dice if each in kept)
        self._take_step(AMENDED, AutopilotSet(None), DiceKept(unused), *events)

    def _read_inputs(self) -> list[_Input]:
        fight, inputs = self.fight.copy(), []
        for step in self._session.history.steps[self._first :]:
            before = self._stepper(fight)
            inputs.append(
                _Input(step, _open_question(before), parse_reply(step.said, before.question))
            )
            for event in step.events:
                event.apply(fight)
        return inputs

    def _play_all(self) -> None:
        questions = [each.question for each in self._inputs] + [
            _open_question(self._session.stepper)
        ]
        for index, given in enumerate(self._inputs):
            try:
                self._play(given, self._first + index, questions[index:])
            except (Refusal, _CannotGoOn) as problem:
                self.why_stopped = str(problem)
                self.inputs_left = sum(each.step.said != AMENDED for each in self._inputs[index:])
                return

    def _play(self, given: _Input, step_index: int, to_come: list[QuestionKey | None]) -> None:
        step, ruleset = given.step, self._session.ruleset
        if step.said in (CONFIGURE_STEP_TEXT, AMENDED):
            lasting = Configured | Noted | AutopilotSet
            self._take_step(step.said, *[each for each in step.events if isinstance(each, lasting)])
            return
        name, _, text = step.said.partition(" ")
        spec = None if given.reply is not None else step_commands(ruleset).get(command_name(name))
        if not spec or spec.is_about_open_step:
            self._roll_what_is_new(to_come)
            question = _open_question(self._stepper(self.fight))
            if question != given.question and question in to_come:
                return  # Its question is gone, and play has reached a later one.
            if question != given.question:
                raise _CannotGoOn("the fight takes another course here")

        stepper = self._stepper(self.fight)
        if spec or step.events[:1] == [AutopilotSet(None)]:
            stepper.stop_autopilot()
        if spec:
            stepper.kept_expressions = self._expressions_in(step)
            context = CommandContext(stepper, self._session.library)
            try:
                spec.parse(context, text).apply(context)
            except Refusal as refusal:
                raise _CannotGoOn(f"{quoted(step.said)} no longer makes sense. {refusal}") from None
        else:
            stepper.reply(given.reply if isinstance(given.reply, PickedOption) else Accept())
        stepper.advance()
        # The input may have held dice too, as when they are typed at a turn's suggestion.
        while (kept := stepper.kept_answer) and self._fell_in.get(id(kept), inf) <= step_index:
            stepper.reply(Accept())
            stepper.advance()
        self._keep(step.said, stepper)

    def _roll_what_is_new(self, to_come: list[QuestionKey | None]) -> None:
        """Such as the damage of a blow that had missed, if it is for the app to roll."""
        while True:
            stepper = self._stepper(self.fight)
            question, is_under_way = stepper.question, stepper.answered or self.fight.blows
            if _open_question(stepper) in to_come or not isinstance(question, RollRequest):
                return
            if not is_under_way or (stepper.table_rolls(question) and not stepper.kept_answer):
                return
            stepper.reply(Accept())
            stepper.advance()
            self._keep("", stepper)

    def _expressions_in(self, step: Record) -> list[ExpressionResult]:
        """What the app rolled with no question: for the log, and then for newcomers' life."""
        rolled = [event.rolled for event in step.events if isinstance(event, DiceRolled)]
        if isinstance(self._new, ExpressionResult):
            rolled = [self._new if each is self._amended.shown else each for each in rolled]
        joined = [event.profile for event in step.events if isinstance(event, Joined)]
        return rolled + [ExpressionResult("", profile.max_life) for profile in joined]

    def _stepper(self, fight: Fight) -> Stepper:
        stepper = Stepper(fight, self._session.ruleset, self._dice_rolled)
        stepper.advance()
        return stepper

    def _take_step(self, said: str, *events: Event) -> None:
        stepper = self._stepper(self.fight)
        stepper.apply(*events)
        stepper.dice.seed = stepper.fight.seed
        stepper.advance()
        self._keep(said, stepper)

    def _keep(self, said: str, stepper: Stepper) -> None:
        self.fight, self._dice_rolled = stepper.fight, stepper.dice.rolled
        if stepper.events:
            self.steps.append(Record(0, "step", said, self._dice_rolled, stepper.events))
