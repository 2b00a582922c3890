"""An encounter: a fight as the GM has prepared it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tracker.content.entries.entry import Entry
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.battlefield.terrain import Terrain
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import MAX_COMBATANTS, Place
from tracker.engine.combatants.sheet import Options
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import MAX_NAME, Flag, Metres, Name, Notes, StrictModel
from tracker.files.problems import Problems
from tracker.files.validation import validate_or_refuse
from tracker.rulesets.registry import built_in_rulesets
from tracker.text import clean_text

DEFAULT_DISTANCE = 10
_APART_ON_A_MAP = 200  # Decimetres.
_APART_ON_THE_LINE = 90


class EncounterHeader(StrictModel):
    name: Name
    distance: Metres = DEFAULT_DISTANCE
    notes: Notes = ""
    explore: Flag = False


UNNAMED = "New fight"  # What the builder calls an encounter at first.


def read_title(fields: Mapping[str, object]) -> str:
    """Returns the checked `name` of a fight, an encounter or a party."""
    return validate_or_refuse(EncounterHeader, dict(fields)).name


@dataclass
class Encounter:
    name: str
    ruleset: Ruleset
    options: Options
    distance: int = DEFAULT_DISTANCE
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    text: str = field(default="", compare=False)  # Of its TOML file, whose comments are kept.
    map: Terrain | None = None
    party_name: str = ""  # Of the saved party that it takes, and that a fight can write back to.
    party_at: tuple[int | str, ...] = field(default=(), compare=False)  # As its file places them.
    # By folded name, each member as that saved party holds it. A fight's changes count from these.
    saved_members: Mapping[str, Entry] = field(default_factory=dict, compare=False)
    triggers: tuple[Ability, ...] = ()
    notes: str = ""  # For the GM.
    explore: bool = False  # Its foes sleep until the party finds them. It needs a map.
    entrance: str = ""  # The square where the party starts, if none of them has its own.

    @property
    def battlefield(self) -> Battlefield:
        return self.ruleset.new_battlefield(self.distance, self.map)

    def empty_fight(self) -> Fight:
        fight: Fight = Fight(self.name, self.ruleset.name, self.options, self.battlefield)
        fight.apply_house_rules()
        return fight

    def starting_entries(self) -> list[Entry]:
        """Returns the entries, with a party that has no squares put at the entrance."""
        if not self.entrance or any(entry.basics.at is not None for entry in self.party()):
            return self.entries
        return [at.with_basics(at=self.entrance) if at.in_party else at for at in self.entries]

    def starting_places(self) -> list[list[Place]]:
        """Returns each entry's starting places. A count that is still dice is taken as 1."""
        starts = [entry.start(entry.fixed_count) for entry in self.starting_entries()]
        return self.battlefield.starting_places(starts, [])

    def with_map(self, terrain: Terrain | None) -> "Encounter":
        """Returns the encounter on other ground, without its places, which mean nothing there."""
        entries = [entry.with_basics(at=None) for entry in self.entries]
        return replace(
            self,
            party_at=(),
            entrance="",
            map=terrain,
            explore=self.explore and terrain is not None,
            distance=usual_distance(self.ruleset, terrain),
            entries=entries,
        )

    def party(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.in_party]


def usual_distance(ruleset: Ruleset, terrain: Terrain | None, entries: Sequence[Entry] = ()) -> int:
    """Returns the default distance between the sides.

    A game in which everyone is usually in reach gets a line if any entry has a place.
    """
    if terrain:
        return round(ruleset.unit.from_map(_APART_ON_A_MAP))
    has_places = any(entry.basics.at is not None for entry in entries)
    return ruleset.usual_distance or (
        round(ruleset.unit.from_map(_APART_ON_THE_LINE)) if has_places else 0
    )


def default_name(path: Path) -> str:
    return clean_text(path.stem)[:MAX_NAME] or "Fight"


def check_size(entries: list[Entry], problems: Problems) -> None:
    if max(len(entries), sum(entry.fixed_count for entry in entries)) > MAX_COMBATANTS:
        problems.error(None, f"There are more than the limit of {MAX_COMBATANTS} combatants.")


def rulesets_identified_by(fields: set[str]) -> list[Ruleset]:
    return [ruleset for ruleset in built_in_rulesets() if ruleset.identifying_column in fields]


def identify_ruleset(fields: set[str]) -> Ruleset:
    identified = rulesets_identified_by(fields)
    if len(identified) != 1:
        signs = ", ".join(
            f"{each.identifying_column} means {each.name}" for each in built_in_rulesets()
        )
        raise Refusal(f"Cannot tell which rules are meant ({signs}; give one and only one).")
    return identified[0]
