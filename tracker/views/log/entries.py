"""The log in entries: an exchange or an ability is one block, and like moves share a line."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from tracker.engine.events import (
    Event,
    abilities,
    bookkeeping,
    combat,
    combatant,
    flow,
    terrain,
    triggers,
)
from tracker.saves.past_rolls import rolls_in
from tracker.saves.records import Record
from tracker.text import join_words
from tracker.views.lines import Line, Span, side_role
from tracker.views.log.events import LogWriter
from tracker.views.log.tables import entry_lines, initiative_table
from tracker.views.tags import as_ranges, tags_in
from tracker.views.wording import chapter_title

_FOLLOW_AN_ABILITY = (
    abilities.AbilitySet,
    abilities.AmountRolled,
    abilities.SaveFailed,
    abilities.ZoneSet,
    triggers.OrdersGiven,
    triggers.TriggerSet,
    bookkeeping.Noted,
    combat.Checked,
    combatant.ConditionSet,
    combatant.ConditionEnded,
    combatant.Harmed,
    combatant.LifeChanged,
    combatant.Marked,
    combatant.ResourcesSet,
    flow.TurnContinued,
    combatant.StatusChanged,
    flow.TurnSpent,
)
_MOVE_ON_MAP = "move to"  # Each one's square follows.
_INITIATIVE = ("", "initiative")
_MAX_KEPT = 1_000
_PLURALS = {"stays put": "stay put", "passes": "pass"}


class LogEntry(NamedTuple):
    lines: list[Line]
    events: Sequence[Event]
    is_block: bool = False
    is_heading: bool = False

    def concerns(self, who_id: int) -> bool:
        return any(who_id in _ids_in(event) for event in self.events)


class LogEntries:
    """Keeps the entries that it has written, since a step adds only a few."""

    def __init__(self) -> None:
        self._writer: LogWriter | None = None
        self._written: dict[tuple[int, ...], LogEntry] = {}  # By the identity of its events.
        self._width = 0
        self._earlier_sides: dict[int, str] = {}  # Likewise.

    def backwards(
        self, steps: Sequence[Record], writer: LogWriter, width: int
    ) -> Iterator[LogEntry]:
        """The latest first, and worked out only as far as they are read."""
        if not (self._writer and self._writer.writes_like(writer)):
            self._writer, self._written = writer, {}
            self._earlier_sides = _earlier_sides(steps)
        if len(self._written) > _MAX_KEPT or width != self._width:
            self._written, self._width = {}, width
        groups = _groups_backwards(steps, is_in_attack=writer.fight.attack is not None)
        entries = (self._entry(group, writer) for group in groups)
        shown = (entry for entry in entries if entry.lines)
        for deed, alike in groupby(shown, key=lambda entry: self._deed(entry, writer)):
            if deed is None:
                yield from alike
            elif deed == _INITIATIVE:
                events = [each for entry in alike for each in entry.events][::-1]
                rolled = [each for each in events if isinstance(each, flow.InitiativeSet)]
                if len(rolled) > 1 or rolled[0].rolls:
                    yield LogEntry(initiative_table(rolled, writer, width), events, is_block=True)
                else:
                    yield self._entry(events, writer)
            elif len(run := list(alike)) > 1:
                yield _shared_line(run[::-1], *deed, writer, width)
            else:
                yield run[0]

    def _deed(self, entry: LogEntry, writer: LogWriter) -> tuple[str, str] | None:
        """Returns what neighbouring entries must share to be shown as one."""
        if isinstance(first := entry.events[0], flow.InitiativeSet) and len(entry.events) == 1:
            return _INITIATIVE
        deed = _plain_deed(entry, writer)
        return deed and (self._earlier_sides.get(id(first), deed[0]), deed[1])

    def _entry(self, events: list[Event], writer: LogWriter) -> LogEntry:
        key = tuple(map(id, events))
        if key not in self._written:
            lines = entry_lines(events, writer, self._width)
            is_heading = len(events) == 1 and bool(chapter_title(events[0], writer.ruleset))
            self._written[key] = LogEntry(lines, events, len(lines) > 1, is_heading)
        return self._written[key]


def _earlier_sides(steps: Sequence[Record]) -> dict[int, str]:
    """Returns the side on which each deed was done, by those who have since changed sides."""
    sides: dict[int, str] = {}
    deeds: dict[int, list[Event]] = {}
    earlier: dict[int, str] = {}
    for event in (event for step in steps for event in step.events):
        if isinstance(event, combatant.Moved | flow.TurnEnded | combatant.StatusChanged):
            deeds.setdefault(event.who, []).append(event)
        elif isinstance(event, combatant.Joined):
            sides[event.who] = event.profile.side
        elif isinstance(event, combatant.Changed) and event.field == "side":
            earlier |= dict.fromkeys(map(id, deeds.pop(event.who, [])), sides[event.who])
            sides[event.who] = str(event.value)
    return earlier


def _groups_backwards(steps: Sequence[Record], is_in_attack: bool) -> Iterator[list[Event]]:
    """Each group is in the order of play."""
    gathered: list[Event] = []  # The latest first.
    for step in reversed(steps):
        for event in reversed(step.events):
            if step.do == "open" and isinstance(event, combatant.Joined):
                continue  # The cards say who was there at the start.
            if isinstance(event, combat.Disengaged | flow.RoundBegan):
                yield from [gathered[::-1]] if is_in_attack else ([each] for each in gathered)
                gathered, is_in_attack = [], isinstance(event, combat.Disengaged)
            gathered.append(event)
            if isinstance(event, combat.Engaged | abilities.AbilityUsed | triggers.SetOff):
                yield gathered[::-1]
                gathered, is_in_attack = [], is_in_attack and not isinstance(event, combat.Engaged)
            elif not (is_in_attack or isinstance(event, _FOLLOW_AN_ABILITY)):
                yield from ([each] for each in gathered)
                gathered = []
    yield from ([each] for each in gathered)


def _plain_deed(entry: LogEntry, writer: LogWriter) -> tuple[str, str] | None:
    """The side, and what was done as it is said of several."""
    match entry.events:
        case [combatant.Moved(who, length=length)] if length and writer.fight.map:
            deed = _MOVE_ON_MAP
        case [combatant.Moved(who, _, after, int(length))]:
            deed = (
                f"move {length} {writer.fight.unit}, to {writer.fight.battlefield.describe(after)}"
            )
        case [flow.TurnEnded(who, remark)] if remark in _PLURALS:
            deed = _PLURALS[remark]
        case [combatant.StatusChanged(who, "fled", "")]:
            deed = "flee"
        case [combatant.Changed(who, "holds", holds)]:
            deed = "hold their ground" if holds else "are free to move"
        case _:
            return None
    return writer.fight.combatants[who].side, deed


def _shared_line(
    entries: list[LogEntry], side: str, deed: str, writer: LogWriter, width: int
) -> LogEntry:
    """Gives the names a row of their own if need be, and uses tags if that is too little."""
    events = [event for entry in entries for event in entry.events]
    ids = [who_id for each in events for who_id in _ids_in(each) if who_id]
    if deed == _MOVE_ON_MAP:
        # One who has moved more than once, as in a dungeon, is named once with its last square.
        ends = {each.who: each.after for each in events if isinstance(each, combatant.Moved)}
        ids, verb = list(ends), deed if len(ends) > 1 else "moves to"
        deed = f"{verb} {', '.join(map(writer.fight.battlefield.describe, ends.values()))}"
    subject = join_words(as_ranges(writer.name(each).text for each in ids))
    if cell_len(subject) > width:
        tags = tags_in(writer.fight)
        subject = " ".join(as_ranges(tags[each] for each in ids))
    role = side_role(side, writer.fight.other_sides)
    if cell_len(f"{subject} {deed}") > width:
        return LogEntry([[Span(subject, role)], [Span(f"  {deed}", "muted")]], events)
    return LogEntry([[Span(subject, role), Span(f" {deed}", "muted")]], events)


def _ids_in(event: Event) -> Sequence[int | None]:
    match event:
        case combat.Paired(pairs):
            return [who_id for pair in pairs for who_id in pair]
        case abilities.AbilityUsed(who, _, targets):
            return (who, *targets)
        case triggers.SetOff(who, _, targets, subject):
            return (who, subject, *targets)
        case terrain.SquaresChanged(by=who):
            return (who,)
        case flow.PlayInterrupted(interruption):
            return interruption.waiting
    return rolls_in(event)[1] or (getattr(event, "who", None),)
