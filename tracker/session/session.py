"""A fight in progress: each input is worked out, written to the journal, and only then shown."""

import tempfile
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.commands.parser import MAX_LINE, answer_in, carry_out, find_word, vocabulary
from tracker.commands.targets import unquote
from tracker.content.encounters import Encounter
from tracker.content.library import Library
from tracker.content.parties import SAVE
from tracker.dice.seeded import fresh_seed
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Configured
from tracker.engine.questions import Question
from tracker.engine.state import Fight
from tracker.engine.stepper import Stepper
from tracker.engine.values import DiceMode
from tracker.errors import IncompleteCommand, Refusal
from tracker.files import paths
from tracker.files.names import typed_path, unused_path
from tracker.files.reading import check_is_readable
from tracker.saves.history import History
from tracker.saves.journal import Journal
from tracker.saves.loading import MAX_SAVE_MEGABYTES, DamagedSave, load
from tracker.saves.records import Record, encode_line
from tracker.session.start import opened
from tracker.text import clean_text


class Outcome(NamedTuple):
    events: list[Event]  # What happened, for the log.
    notice: str = ""
    request: str = ""  # status, help or quit: what only the front end can do.


class Session:
    def __init__(self, history: History, journal: Journal, notices: list[str]) -> None:
        self.history, self.journal, self.notices = history, journal, notices
        self.ruleset = history.ruleset
        self.library = Library(self.ruleset)
        self.words = vocabulary(self.ruleset)
        self._torn = ""
        self._interrupted = history.last_was != "step"
        self.now = self._settled()

    @classmethod
    def start(
        cls,
        encounter: Encounter,
        path: Path | None = None,
        dice_mode: DiceMode = "app",
        seed: int | None = None,
        rested: bool = False,
    ) -> "Session":
        history = opened(encounter, fresh_seed() if seed is None else seed, dice_mode, rested)
        journal = Journal(path or unused_path(paths.saves_folder(), encounter.name, SAVE))
        journal.begin(encode_line(history.header) + encode_line(history.steps[0]))
        return cls(history, journal, list(encounter.warnings))

    @classmethod
    def resume(cls, path: Path) -> "Session":
        check_is_readable(path, MAX_SAVE_MEGABYTES)  # Before a lock is made beside it.
        journal = Journal(path)
        try:
            loaded = load(path)
        except Refusal:
            journal.close()
            raise
        journal.resume(loaded)
        session = cls(loaded.history, journal, loaded.notices)
        session._torn = loaded.torn.decode(errors="replace")
        return session

    @classmethod
    def resume_copy(cls, path: Path, copy: Path) -> "Session":
        """Plays on in a copy of all that can be read. The original is left as it is."""
        try:
            loaded = load(path)
            notices = loaded.notices
        except DamagedSave as damage:
            if not damage.readable:
                raise
            loaded, notices = damage.readable, [f"This is the readable part of {path.name}."]
        journal = Journal(copy)
        journal.begin(loaded.data)
        return cls(loaded.history, journal, notices)

    @property
    def fight(self) -> Fight:
        return self.now.fight

    @property
    def question(self) -> Question | None:
        return self.now.question

    @property
    def is_unattended(self) -> bool:
        """`round` or `auto` goes on once the open question is answered."""
        return bool(self.fight.autopilot) and not self._interrupted

    def enter(self, line: str, dice: str = "") -> Outcome:
        """`dice` answer the first roll that a command leads to."""
        line = _cleaned(line)
        stepper = self._settled()
        if (answer := answer_in(line, stepper.question)) is not None:
            if self._interrupted:
                stepper.stop_autopilot()
            stepper.reply(answer)
        else:
            word, text = find_word(line, self.words, self.ruleset.name)
            if not word.run:
                outcome = self._aside(word.name, text, word.usage)
                self._interrupted = True
                return outcome
            carry_out(stepper, self.library, word, text)
            if dice:
                stepper.reply(dice)
        stepper.advance()
        if not stepper.events:
            return Outcome([], "Nothing to do.")
        self._commit(stepper, line)
        return Outcome(stepper.events)

    def preview(self, line: str) -> Stepper | None:
        """A command carried out on a copy. None if what it does is for the dice to say."""
        line, stepper = _cleaned(line), Stepper(self.fight, self.ruleset, self.history.rolled)
        stepper.question, stepper.answered = self.question, self.now.answered
        word, text = find_word(line, self.words, self.ruleset.name)
        if not word.run:
            return None
        carry_out(stepper, self.library, word, text)
        if stepper.dice.rolled != self.history.rolled and word.name != "add":
            return None
        return stepper

    def configure(self, dice_mode: DiceMode | None, seed: int | None) -> None:
        dice_mode = None if dice_mode == self.fight.dice_mode else dice_mode
        seed = None if seed == self.fight.seed else seed
        if dice_mode or seed is not None:
            stepper = self._settled()
            stepper.stop_autopilot()
            stepper.apply(Configured(dice_mode, seed))
            stepper.dice.seed = stepper.fight.seed
            stepper.advance()
            self._commit(stepper, "dice")

    def rename(self, name: str) -> None:
        self._record("rename", name)
        self.now = self._settled()

    def close(self) -> str:
        """Says where the fight is. If its save cannot be written, it is put somewhere that can."""
        if self.journal.problem:
            self.journal.flush()
        for folder in (paths.data_folder() / "saves", Path(tempfile.gettempdir())):
            if self.journal.problem:
                try:
                    self._save_as(unused_path(folder, self.fight.name, SAVE))
                except Refusal:
                    continue
        self.journal.close()
        if self.journal.problem:
            return f"The fight could NOT be saved in full: {self.journal.problem}."
        return f"The fight is saved in {self.journal.path}"

    def _settled(self) -> Stepper:
        stepper = Stepper(self.history.fight, self.ruleset, self.history.rolled)
        stepper.advance()
        return stepper

    def _commit(self, stepper: Stepper, line: str) -> None:
        self._record("step", line, stepper)
        self.now, self._interrupted = stepper, False

    def _record(
        self,
        do: Literal["step", "undo", "redo", "rename", "mend"],
        said: str = "",
        stepper: Stepper | None = None,
    ) -> None:
        if torn := self._torn:
            self._torn = ""
            self._record("mend", torn)
        rolled = stepper.dice.rolled if stepper else self.history.rolled
        record = Record(
            self.history.records + 1, do, said, rolled, stepper.events if stepper else []
        )
        self.journal.append(record)
        self.history.add_record(record)

    def _aside(self, name: str, text: str, usage: str) -> Outcome:
        if name in ("undo", "redo"):
            return self._undo() if name == "undo" else self._redo()
        if name in ("status", "help", "quit"):
            return Outcome([], request=name)
        if not text:
            raise IncompleteCommand(usage)
        from tracker.commands import export

        if name == "save":
            self._save_as(typed_path(unquote(text), SAVE))
            return Outcome([], f"The fight goes on in {self.journal.path}")
        return Outcome([], export.KEEPERS[name](self.history, self.library, text))

    def _undo(self) -> Outcome:
        if not self.history.can_undo:
            raise Refusal("There is nothing to undo.")
        self._record("undo")
        self.now = self._settled()
        return Outcome([], f"Undone: {self.history.undone[-1].said or 'one step'}")

    def _redo(self) -> Outcome:
        if not self.history.undone:
            raise Refusal("There is nothing to redo.")
        self._record("redo")
        self.now = self._settled()
        step = self.history.steps[-1]
        return Outcome(step.events, f"Redone: {step.said or 'one step'}")

    def _save_as(self, path: Path) -> None:
        old, self.journal = self.journal, self.journal.copied_to(path)
        old.close()


def _cleaned(line: str) -> str:
    if len(line) > MAX_LINE:
        raise Refusal(f"A line has at most {MAX_LINE:,} characters.")
    return clean_text(line).removeprefix(":").strip()
