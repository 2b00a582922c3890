"""A fight as its records make it, with undo and redo."""

from collections.abc import Iterator

from tracker.engine.battlefield.terrain import terrain_from_rows
from tracker.engine.events import Event
from tracker.engine.state import Fight
from tracker.saves.records import Amendment, Header, Members, PartyWritten, Record, ruleset_of
from tracker.text import fold

_MIN_STEPS_PER_CHECKPOINT = 128


class History:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.name = header.name
        self.ruleset = ruleset_of(header.rules, header.game)
        self.terrain = terrain_from_rows(header.map) if header.map else None  # As it began.
        self.steps: list[Record] = []  # The opening, and every step that is not undone.
        self.undone: list[Record] = []
        self._inputs: list[Record] = []  # What undo takes back: steps, and whole amendments.
        self._replaced: list[list[Record]] = []  # By each amendment among them.
        # By the saved party's folded name, its members as this fight last read or wrote them.
        self.parties: dict[str, Members] = {fold(header.party): header.members}
        self.has_written_a_party = False
        self.record_count = 0
        self.dice_rolled = 0
        self.last_record_kind = ""
        self._checkpoints = [self.empty_fight()]  # Undo replays from the last of these.
        self._fight = self.empty_fight()
        self._applied = 0  # How many of the steps `_fight` holds.
        self._is_stale = False
        self._steps_per_checkpoint = _MIN_STEPS_PER_CHECKPOINT

    def empty_fight(self) -> Fight:
        header = self.header
        battlefield = self.ruleset.new_battlefield(header.distance, self.terrain)
        fight: Fight = Fight(
            self.name, header.rules, header.options, battlefield, header.seed, header.dice_mode
        )
        fight.apply_house_rules()
        return fight

    def events(self) -> Iterator[Event]:
        return (event for step in self.steps for event in step.events)

    def replay(self) -> Iterator[tuple[Event, Fight]]:
        """Each event, with the fight as it was just before."""
        fight = self.empty_fight()
        for event in self.events():
            yield event, fight
            event.apply(fight)

    @property
    def can_undo(self) -> bool:
        return len(self._inputs) > 1

    def add_record(self, record: Record) -> None:
        """Only notes the record: the fight catches up when it is next asked for."""
        if record.n != self.record_count + 1 or (record.do == "open") != (record.n == 1):
            raise ValueError("a line before it is missing or repeated")
        if record.do == "open":
            # A copy of a large fight is large, so there are fewer of them.
            self._steps_per_checkpoint = max(self._steps_per_checkpoint, 3 * len(record.events))
        if record.do in ("open", "step", "amend"):
            self._push(record)
            self.undone.clear()
        elif record.do == "undo":
            if not self.can_undo:
                raise ValueError("it undoes a step that is not there")
            self.undone.append(self._pop())
        elif record.do == "redo":
            if not self.undone:
                raise ValueError("it redoes a step that was not undone")
            self._push(self.undone.pop())
        elif record.do == "rename":
            self.name = record.said
        elif isinstance(record, PartyWritten):
            self.parties[fold(record.said)], self.has_written_a_party = record.members, True
        self.record_count, self.dice_rolled, self.last_record_kind = (
            record.n,
            record.rolled,
            record.do,
        )

    def _push(self, record: Record) -> None:
        if not isinstance(record, Amendment):
            self.steps.append(record)
        elif 0 < record.replaces < len(self.steps):
            self._replaced.append(self._cut(record.replaces))
            self.steps += record.steps
        else:
            raise ValueError("it amends steps that are not there")
        self._inputs.append(record)

    def _pop(self) -> Record:
        record = self._inputs.pop()
        if isinstance(record, Amendment):
            self._cut(len(record.steps))
            self.steps += self._replaced.pop()
        else:
            self._cut(1)
        return record

    def _cut(self, count: int) -> list[Record]:
        """Takes off the last steps."""
        left = len(self.steps) - count
        cut, self.steps[left:] = self.steps[left:], []
        del self._checkpoints[left // self._steps_per_checkpoint + 1 :]
        self._is_stale |= self._applied > left
        return cut

    def fight_before(self, index: int) -> Fight:
        """A copy of the fight as it was before that step."""
        checkpoint = min(index // self._steps_per_checkpoint, len(self._checkpoints) - 1)
        fight = self._checkpoints[checkpoint].copy()
        for step in self.steps[checkpoint * self._steps_per_checkpoint : index]:
            for event in step.events:
                event.apply(fight)
        return fight

    @property
    def fight(self) -> Fight:
        """Read it, and change only a copy."""
        if self._is_stale:
            self._fight = self._checkpoints[-1].copy()
            self._applied, self._is_stale = (
                (len(self._checkpoints) - 1) * self._steps_per_checkpoint,
                False,
            )
        fight = self._fight
        while self._applied < len(self.steps):
            for event in self.steps[self._applied].events:
                event.apply(fight)
            self._applied += 1
            if self._applied == len(self._checkpoints) * self._steps_per_checkpoint:
                self._checkpoints.append(fight.copy())
        fight.name = self.name
        return fight

    @property
    def failed_record(self) -> int:
        """After `fight` has raised: the record that could not be applied."""
        return self.steps[self._applied].n
