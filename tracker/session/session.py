"""A fight in progress: each input is worked out, written to the journal, and only then shown."""

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import NamedTuple, Self

from tracker.content.encounters.encounter import Encounter
from tracker.content.library.library import Library
from tracker.dice.modes import DiceMode
from tracker.dice.seeded import fresh_seed
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Configured, DiceRolled, Noted
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Accept, Question, Reply, TypedDice
from tracker.engine.state import Fight
from tracker.engine.stepping.stepper import AnsweredQuestion, Stepper
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import unused_path
from tracker.files.reading import check_is_file
from tracker.saves.following import note_playing
from tracker.saves.history import History
from tracker.saves.journal import Journal, new_journal
from tracker.saves.loading import DamagedSave, load_save
from tracker.saves.records import Amendment, Members, PartyWritten, Record, RecordKind, encode_line
from tracker.session.commands import CommandContext, StepCommand
from tracker.session.idle_steps import is_idle_step
from tracker.session.seats import Seats
from tracker.session.start import opening_history

CONFIGURE_STEP_TEXT = "dice"  # What the journal says of a step that the shell's flags made.
_MAX_TORN_LINE = 100_000  # Of a longer one, only so much is kept.


class Update(NamedTuple):
    """What subscribers are told, once it is in the journal."""

    before: Fight
    events: list[Event]  # Those of a step or a redo. An undo has none.


class LongStep(NamedTuple):
    """An input such as `auto` that is still being worked out. None of it is in the journal yet."""

    stepper: Stepper
    said: str


class Session:
    def __init__(self, history: History, journal: Journal, notices: list[str]) -> None:
        self.history, self.journal, self.notices = history, journal, notices
        self.ruleset = history.ruleset
        self.library = Library(self.ruleset)
        self.stepper = self._new_stepper()  # Paused at the open question. Each input replaces it.
        # If this is set, an input that takes longer is left in `long_step`, to be continued.
        self.max_seconds_at_once: float | None = None
        self.long_step: LongStep | None = None
        # If this is set, idle steps follow each input unasked, and are undone and redone with it.
        self.takes_idle_steps = False
        self.seats: Seats | None = None  # While the fight is shared.
        self.proposal: RuleCommand | None = None  # A player's. It is suggested until play moves on.
        self.on_proposal_ended: Callable[[bool], object] = lambda is_taken: None
        self._has_lost_players_dice = False  # An undo has gone back past `let_players_roll`.
        self._subscribers: list[Callable[[Update], object]] = []
        self._torn_line = ""
        self._is_interrupted = history.last_record_kind != "step"

    @classmethod
    def start(
        cls,
        encounter: Encounter,
        path: Path | None = None,
        dice_mode: DiceMode = "app",
        seed: int | None = None,
        rested: bool = False,
    ) -> Self:
        history = opening_history(
            encounter, fresh_seed() if seed is None else seed, dice_mode, rested
        )
        data = encode_line(history.header) + encode_line(history.steps[0])
        if path:
            journal = Journal(path)
            journal.begin(data)
        else:
            journal = new_journal(paths.saves_folder(), encounter.name, data)
        notes = [each.text for each in history.events() if isinstance(each, Noted)]
        return cls(history, journal, encounter.warnings + notes)

    @classmethod
    def resume(cls, path: Path) -> Self:
        check_is_file(path)  # Before a lock is made beside it.
        journal = Journal(path)
        try:
            loaded = load_save(path)
        except Refusal:
            journal.close()
            raise
        journal.resume(loaded)
        note_playing(path)
        session = cls(loaded.history, journal, loaded.notices)
        session._torn_line = loaded.torn_line.decode(errors="replace")
        return session

    @classmethod
    def resume_copy(cls, path: Path, copy: Path) -> Self:
        """Plays on in a copy of all that can be read. The original is left as it is."""
        try:
            loaded = load_save(path)
            notices = loaded.notices
        except DamagedSave as damage:
            if not damage.recover:
                raise
            loaded, notices = damage.recover(), [f"This is the readable part of {path.name}."]
        journal = Journal(copy)
        journal.begin(loaded.data)
        return cls(loaded.history, journal, notices)

    @property
    def fight(self) -> Fight:
        return self.stepper.fight

    @property
    def question(self) -> Question | None:
        return self.stepper.question

    @property
    def suggested_command(self) -> RuleCommand | None:
        return self.proposal or self.stepper.suggested_command

    @property
    def answered(self) -> list[AnsweredQuestion]:
        return self.stepper.answered

    @property
    def context(self) -> CommandContext:
        """For parsing only. A command is applied to a fresh copy."""
        return CommandContext(self.stepper, self.library)

    @property
    def is_on_autopilot(self) -> bool:
        """`round` or `auto` goes on once the open question is answered."""
        return bool(self.fight.autopilot) and not self._is_interrupted

    def subscribe(self, subscriber: Callable[[Update], object]) -> None:
        self._subscribers.append(subscriber)

    def unsubscribe(self, subscriber: Callable[[Update], object]) -> None:
        self._subscribers.remove(subscriber)

    def reply(self, reply: Reply) -> bool:
        """Answers the open question. False if there was nothing to do."""
        stepper = self._stepper_for_input()
        if self._is_interrupted:
            stepper.stop_autopilot()
        stepper.reply(reply)
        return self._finish(stepper, reply.text)

    def execute(self, command: StepCommand, dice: TypedDice | None = None) -> bool:
        """`dice` answer the first roll that it leads to. False if there was nothing to do."""
        stepper = self._stepper_for_input()
        self._apply(command, stepper)
        if dice:
            stepper.reply(dice)
        return self._finish(stepper, command.text)

    def continue_long_step(self) -> None:
        if long_step := self.long_step:
            self._finish(*long_step)

    def cancel_long_step(self) -> None:
        self.long_step = None

    def preview(self, command: StepCommand) -> Stepper:
        """The command applied to a copy of the fight, without what would follow from it."""
        stepper = Stepper(self.fight, self.ruleset, self.history.dice_rolled)
        stepper.question, stepper.answered = self.question, self.answered
        stepper.trigger = self.stepper.trigger
        self._apply(command, stepper)
        return stepper

    def interrupt(self) -> None:
        """Stops `round` or `auto` at the open question, with no step of its own."""
        self._is_interrupted = True

    def undo(self) -> Record:
        if not self.history.can_undo:
            raise Refusal("There is nothing to undo.")
        dice_mode = self.fight.dice_mode
        self._record("undo")
        self._has_lost_players_dice |= (dice_mode, self.history.fight.dice_mode) == (
            "players",
            "app",
        )
        self._move_to(self._new_stepper(), [])
        while self._is_idle() and self.history.can_undo and not self.history.undone[-1].said:
            self._record("undo")
            self._move_to(self._new_stepper(), [])
        return self.history.undone[-1]

    def redo(self) -> Record:
        if not self.history.undone:
            raise Refusal("There is nothing to redo.")
        record = self._redo_one()
        while self._is_idle() and self.history.undone and not self.history.undone[-1].said:
            self._redo_one()
        return record

    def _redo_one(self) -> Record:
        record = self.history.undone[-1]
        self._record("redo")
        self._move_to(self._new_stepper(), _events_of(record))
        return record

    def take_proposal(self, play: Callable[[RuleCommand], object]) -> None:
        """Has the player's proposal played. If that is refused, the proposal is declined."""
        proposal, self.proposal = self.proposal, None
        assert proposal
        self.on_proposal_ended(True)
        try:
            play(proposal)
        except Refusal:
            self.on_proposal_ended(False)
            raise

    def decline_proposal(self) -> None:
        if self.proposal:
            self.proposal = None
            self.on_proposal_ended(False)

    def let_players_roll(self) -> bool:
        """For when phones play. True if that is a change."""
        if is_change := self.fight.dice_mode == "app" and not self.fight.decided:
            self.configure("players", None)
        return is_change

    def amend(self, said: str, replaces: int, steps: list[Record]) -> None:
        """Replaces the last `replaces` steps with `steps`."""
        self._replace_torn_line()
        number = self.history.record_count + 1
        steps = [replace(step, n=number) for step in steps]
        record = Amendment(number, "amend", said, steps[-1].rolled, [], replaces, steps)
        self._append(record)
        self._move_to(self._new_stepper(), _events_of(record))

    def configure(self, dice_mode: DiceMode | None, seed: int | None) -> None:
        dice_mode = None if dice_mode == self.fight.dice_mode else dice_mode
        seed = None if seed == self.fight.seed else seed
        if dice_mode or seed is not None:
            stepper = self._new_stepper()
            stepper.stop_autopilot()
            stepper.apply(Configured(dice_mode, seed))
            stepper.dice.seed = stepper.fight.seed
            self._finish(stepper, CONFIGURE_STEP_TEXT)

    def rename(self, name: str) -> None:
        self._record("rename", name)
        self._move_to(self._new_stepper(), [])

    def note_party_written(self, name: str, members: Members) -> None:
        """Records what the saved party now has of this fight, so that nothing is merged twice."""
        self._replace_torn_line()
        number, rolled = self.history.record_count + 1, self.history.dice_rolled
        self._append(PartyWritten(number, "party", name, rolled, [], members))

    def save_as(self, path: Path) -> None:
        old, self.journal = self.journal, self.journal.copied_to(path)
        old.close()
        note_playing(path)

    def close(self) -> str:
        """Says where the fight is. If its save cannot be written, it is put somewhere that can."""
        self.journal.check()
        for folder in (paths.data_folder() / "saves", Path(tempfile.gettempdir())):
            if self.journal.problem:
                with suppress(Refusal):
                    self.save_as(unused_path(folder, self.fight.name, paths.SAVE_SUFFIX))
        self.journal.close()
        if self.journal.problem:
            return f"The fight could NOT be saved in full: {self.journal.problem}."
        return f"The fight is saved in {self.journal.path}"

    def _new_stepper(self) -> Stepper:
        self.ruleset.fill_caches(self.history.fight)
        stepper = Stepper(self.history.fight, self.ruleset, self.history.dice_rolled)
        stepper.advance()
        return stepper

    def _stepper_for_input(self) -> Stepper:
        stepper, has_phones = self._new_stepper(), self.seats and self.seats.admitted
        if self._has_lost_players_dice and has_phones and stepper.fight.dice_mode == "app":
            stepper.apply(Configured("players"))
        return stepper

    def _apply(self, command: StepCommand, stepper: Stepper) -> None:
        stepper.stop_autopilot()
        command.apply(CommandContext(stepper, self.library))

    def _is_idle(self) -> bool:
        return self.takes_idle_steps and not self.long_step and is_idle_step(self.stepper)

    def _finish(self, stepper: Stepper, said: str) -> bool:
        """Takes the step, and then each idle one as if Space had been pressed for it."""
        has_changed = self._take_step(stepper, said)
        last_round = self.fight.round + 1  # If everybody holds, there would be no end.
        while has_changed and self._is_idle() and self.fight.round <= last_round:
            stepper = self._new_stepper()
            stepper.reply(Accept())
            if not self._take_step(stepper, Accept().text):
                break
        return has_changed

    def _take_step(self, stepper: Stepper, said: str) -> bool:
        self.long_step = None
        deadline = time.monotonic() + (self.max_seconds_at_once or inf)
        if not stepper.advance(must_pause=lambda: time.monotonic() > deadline):
            self.long_step = LongStep(stepper, said)
            return True
        if not stepper.events:
            return False
        self._has_lost_players_dice = False
        self._record("step", said, stepper)
        self._move_to(stepper, stepper.events)
        return True

    def _record(self, kind: RecordKind, said: str = "", stepper: Stepper | None = None) -> None:
        self._replace_torn_line()
        record = Record(self.history.record_count + 1, kind, said, self.history.dice_rolled)
        if stepper:
            record.rolled, record.events = stepper.dice.rolled, stepper.events
        self._append(record)

    def _replace_torn_line(self) -> None:
        if torn_line := self._torn_line:
            self._torn_line = ""
            self._record("mend", torn_line[:_MAX_TORN_LINE])

    def _append(self, record: Record) -> None:
        self.journal.append(record)
        self.history.add_record(record)
        self._is_interrupted = record.do != "step"

    def _move_to(self, stepper: Stepper, events: list[Event]) -> None:
        update, self.stepper = Update(self.fight, events), stepper
        if not (events and all(isinstance(each, Noted | DiceRolled) for each in events)):
            self.decline_proposal()
        for subscriber in self._subscribers:
            subscriber(update)


def _events_of(record: Record) -> list[Event]:
    steps = record.steps if isinstance(record, Amendment) else [record]
    return [event for step in steps for event in step.events]
