"""Carries one input through: it applies events, and runs rules until one needs the table."""

from typing import Any

from tracker.dice.results import Throw, looks_like_throw, read_throw
from tracker.dice.seeded import SeededDice
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import AutopilotSet, ErrandsChanged, Held, Noted, Released
from tracker.engine.questions import Choice, Question, Roll, Step, topic_of
from tracker.engine.ruleset import Ruleset
from tracker.engine.running import run
from tracker.engine.state import Fight
from tracker.engine.stepping import next_step, reopening, upkeep
from tracker.engine.values import MAX_UNATTENDED_ROUNDS, Command, Topic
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

    def obey(self, command: Command) -> None:
        step = self._verbs[command.verb].rule(self.fight, command)
        if isinstance(step, list):
            self.apply_ruling(step)
        else:
            self.apply(ErrandsChanged((*self.fight.errands, command)))

    def reply(self, text: str) -> None:
        """Gives the answer to the open question: ACCEPT, an option, or typed dice."""
        self._reply = text

    def skip(self) -> None:
        fight, question = self.fight, self.question
        if fight.errands:
            self._drop_errand("is skipped")
        elif fight.attack:
            self.apply(*self.ruleset.attacks.finish(fight, fight.attack, fight.phase, "skipped"))
        elif isinstance(question, Roll) and question.skip:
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
        while (step := self.step_in_hand()) is not None:
            if isinstance(step, list):
                self.apply(*step)
                continue
            self.answered = []
            result = run(step, self._answer)
            if not isinstance(result, list):
                return self._pause(result)
            used = [topic for topic, _ in self._topics() if topic in self.fight.held]
            self.apply(*[Released(topic, used=True) for topic in used])
            if self.fight.errands:
                self.apply(ErrandsChanged(self.fight.errands[:-1]))
            self.apply(*result)
        self.answered = []
        self.stop_autopilot()
        return self._pause(None)

    def step_in_hand(self) -> Step | None:
        fight = self.fight
        if not fight.errands:
            return next_step(fight, self.ruleset)
        if events := upkeep(fight, self.ruleset):
            return events
        errand = fight.errands[-1]
        if not any(fight.combatants[number].removed for number in errand.who):
            try:
                step = self._verbs[errand.verb].rule(fight, errand)
                if not isinstance(step, list):
                    return step
            except Refusal:
                pass
        self._drop_errand("no longer makes sense, and is dropped")
        return []

    def _drop_errand(self, why: str) -> None:
        errands = self.fight.errands
        self._release(set(), len(errands))
        self.apply(ErrandsChanged(errands[:-1]), Noted(f"The {errands[-1].verb} {why}.", False))

    def _topic(self, question: Question) -> Topic:
        return topic_of(question, len(self.fight.errands), self.fight.round)

    def _topics(self) -> list[tuple[Topic, Any]]:
        return [(self._topic(question), answer) for question, answer in self.answered]

    def _pause(self, question: Question | None) -> None:
        if self._reply:
            raise Refusal("No roll is asked for now.")
        topics = dict(self._topics())
        self._release(set(topics), len(self.fight.errands))
        held = self.fight.held
        self.apply(*[Held(t, answer) for t, answer in topics.items() if held.get(t) != answer])
        self.question, self._reply = question, None

    def _release(self, kept: set[Topic], depth: int) -> None:
        stale = [topic for topic in self.fight.held if topic.depth >= depth and topic not in kept]
        self.apply(*[Released(topic, used=False) for topic in stale])

    def _answer(self, question: Question) -> Throw | str | None:
        answer = self.fight.held.get(self._topic(question))
        if isinstance(question, Roll):
            answer = answer or self._throw(question)
        elif answer not in question.options:
            answer = self._choose(question)
        if answer is not None:
            self.answered.append((question, answer))
        return answer

    def _throw(self, roll: Roll) -> Throw | None:
        typed, self._reply = self._reply, None
        if typed:
            return read_throw(typed, roll.dice)
        if typed is None:
            unattended = self._autopilot_holds()
            if self._table_rolls(roll) or (roll.waits and not unattended):
                return None
        return self.dice.throw(roll.dice)

    def _choose(self, choice: Choice) -> str | None:
        if self._reply is None:
            return choice.suggestion if self._autopilot_holds() else None
        if looks_like_throw(self._reply):
            if not choice.leads_to_roll:
                hint = " To move so far, type move first." if "move" in choice.options else ""
                raise Refusal(f"No roll is asked for now.{hint}")
            return choice.suggestion
        option, self._reply = self._reply, None
        return option or choice.suggestion

    def _table_rolls(self, roll: Roll) -> bool:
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
