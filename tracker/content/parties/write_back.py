"""Writes a fight's changes into a saved party, as that party stands on disk now."""

from dataclasses import replace
from pathlib import Path

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.reader import read_encounter
from tracker.content.encounters.saved_parties import find_party, unreadable_parties
from tracker.content.encounters.writer import write_encounter
from tracker.content.entries.entry import Entry, written_fields
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.content.parties.merge import merge_entries
from tracker.content.parties.survivors import carried_entry, is_survivor, survivors, write_party
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.events.combatant import Joined
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.writing import folder_lock
from tracker.saves.history import History
from tracker.saves.records import Members
from tracker.text import fold, join_words


def write_back(history: History, name: str) -> tuple[str, Members]:
    """Returns a message for the GM, and the members that the next write-back is to count from.

    A party that this fight has neither read nor written is replaced by the survivors.
    """
    with folder_lock(paths.parties_folder()):
        path, is_known = find_party(name), fold(name) in history.parties
        if is_known and path:
            return _Merge(history, history.parties[fold(name)], path).write()
        if is_known and (causes := unreadable_parties()):
            raise Refusal(" ".join([f"The party {name} is not written.", *causes]))
        party = replace(survivors(history), name=name)
        if not party.entries:
            raise Refusal("Nobody of the party is alive.")
        ids = [who.id for who in history.fight.order if is_survivor(who)]
        written = [written_fields(entry, history.ruleset) for entry in party.entries]
        return write_party(party), dict(zip(ids, written, strict=True))


class _Merge:
    def __init__(self, history: History, members: Members, path: Path) -> None:
        self._history, self._path, self._members = history, path, dict(members)
        self._party: Encounter = read_encounter(path)
        if self._party.ruleset.name != history.ruleset.name:
            raise Refusal(
                f"{path} is left as it was: it plays {self._party.ruleset.name}, "
                f"and this fight {history.ruleset.name}."
            )
        # All is read by the file's version of the game, which may be newer than the fight's.
        self._library = Library(self._party.ruleset)
        self._unmatched = dict(enumerate(map(self._with_count_as_rolled, self._party.entries)))
        self._merged: list[tuple[int, Entry]] = []  # Each with its place in the file.
        self._written: list[str] = []
        self._remarks: list[str] = []

    def write(self) -> tuple[str, Members]:
        for event in self._history.events():
            if isinstance(event, Joined):
                self._merge_member(self._history.fight.combatants[event.who], event)
        placed = sorted([*self._merged, *self._unmatched.items()], key=lambda each: each[0])
        entries = [entry for _, entry in placed]
        if not any(entry.in_party for entry in entries):
            raise Refusal("Nobody of the party is alive.")
        left = [entry.basics.name for entry in self._unmatched.values() if entry.in_party]
        parts = [f"Written: {join_words(self._written)}."] if self._written else []
        parts += [f"Left as before: {join_words(left)}."] if left else []
        parts += self._remarks
        if entries == self._party.entries:
            parts.append(f"The party in {self._path} is up to date.")
        else:
            entries.sort(key=lambda entry: not entry.in_party)
            earlier = write_encounter(replace(self._party, entries=entries), self._path)
            parts.append(f"The party is in {self._path}, and the earlier one is now {earlier}")
        return " ".join(parts), self._members

    def _merge_member(self, who: Combatant, joined: Joined) -> None:
        is_recorded = who.id in self._members
        if not (is_recorded or joined.profile.in_party or who.in_party):
            return
        if not (is_survivor(who) or who.status == "dead"):
            return
        in_fight = self._entry_of(who)
        if is_recorded:
            base = read_entry(self._members[who.id], self._library, in_party=True)
        else:  # A save of an earlier format records no members, and neither does `add`.
            base = self._entry_of(joined.profile)
        index = self._find(base.basics.name)
        if index is None and not is_recorded and joined in self._history.steps[0].events:
            index = self._find(joined.profile.entered_as or who.name)
            index = self._find(who.name) if index is None else index

        if who.status == "dead":
            self._members.pop(who.id, None)
            if index is not None:
                self._take(index)
                self._remarks.append(f"{who.name} is dead, and leaves the party.")
        elif index is not None:
            self._change(who, joined, index, base, in_fight)
        elif is_recorded:
            self._remarks.append(f"{who.name} is no longer in the party's file, and stays out.")
        else:
            self._remarks.append(f"{who.name} joins the party, as the fight has it.")
            self._keep(who, len(self._party.entries), in_fight, in_fight)

    def _change(
        self, who: Combatant, joined: Joined, index: int, base: Entry, in_fight: Entry
    ) -> None:
        in_file, history = self._take(index), self._history
        if not history.has_written_a_party:
            # Without a record here, the file may still have had these changes: from the fight whose
            # survivors began this one, or from an earlier release.
            maybe_written = self._entry_of(joined.profile) if who.id in self._members else in_fight
            if merge_entries(base, maybe_written, base)[0] == in_file:
                base = maybe_written.with_basics(name=base.basics.name)
        merged, clashes = merge_entries(base, in_fight, in_file)
        if clashes:
            self._remarks.append(f"The file had changed too, for {who.name}: {'; '.join(clashes)}.")
        # A number that only told it from a foe of the same name is no new name.
        first_names = map(fold, (joined.profile.name, joined.profile.entered_as))
        is_renamed = who.name != joined.profile.name or fold(base.basics.name) not in first_names
        if is_renamed or self._party.entries[index].basics.count != 1:
            merged = merged.with_basics(name=who.name)
        self._keep(who, index, merged, in_fight)

    def _entry_of(self, who: Profile) -> Entry:
        ruleset = self._history.ruleset
        fields = written_fields(carried_entry(who, ruleset), ruleset)
        return read_entry(fields, self._library, in_party=True)

    def _keep(self, who: Combatant, index: int, merged: Entry, in_fight: Entry) -> None:
        self._merged.append((index, merged))
        self._written.append(merged.basics.name)
        kept = {each.name for each in in_fight.basics.conditions}
        if ended := [c.name for c in who.conditions if not c.rounds and c.name not in kept]:
            self._remarks.append(f"{who.name} is no longer {join_words(ended)}.")
        named = in_fight.with_basics(name=merged.basics.name)
        self._members[who.id] = written_fields(named, self._party.ruleset)

    def _with_count_as_rolled(self, entry: Entry) -> Entry:
        name = fold(entry.basics.name)
        rolled = sum(fold(who.entered_as) == name for who in self._history.fight.order)
        is_dice = isinstance(entry.basics.count, str) and entry.in_party
        return entry.with_basics(count=rolled) if is_dice and rolled else entry

    def _find(self, name: str) -> int | None:
        for index, entry in self._unmatched.items():
            if entry.in_party and fold(entry.basics.name) == fold(name):
                return index
        return None

    def _take(self, index: int) -> Entry:
        """Takes one member out of the file's entry, which may stand for several."""
        entry = self._unmatched.pop(index)
        if entry.fixed_count > 1:
            rest = entry.with_basics(count=entry.fixed_count - 1)
            self._unmatched[index] = replace(rest, table_index=None)
        return entry.with_basics(count=1)
