"""The state of a fight. Only events change it; rules and views read it."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Annotated, Any

from pydantic import PlainValidator, ValidationInfo

from tracker.dice.results import DiceResult
from tracker.engine.values import (
    FOES,
    PARTY,
    Attack,
    Autopilot,
    Blow,
    Condition,
    DiceMode,
    Mark,
    Nature,
    Pair,
    Phase,
    QuestionKey,
    RuleCommand,
    Status,
)


def _read_with(model: str) -> PlainValidator:
    """Reads a ruleset's own data with the model that the reader of the save passes as context."""

    def read(value: object, info: ValidationInfo) -> object:
        return (info.context or {})[model].model_validate(value)

    return PlainValidator(read)


Sheet = Annotated[Any, _read_with("sheet")]
Options = Annotated[Any, _read_with("options")]


@dataclass(slots=True)
class Profile:
    """All that a combatant brings to a fight."""

    name: str
    side: str
    player: bool
    life: int
    max_life: int
    sheet: Sheet
    status: Status = "active"
    position: int = 0
    hidden: bool = False
    appears: int | None = None
    holds: bool = False
    cornered: bool = False
    flees_below: int = 4
    nature: Nature = "sentient"
    notes: str = ""

    @property
    def in_party(self) -> bool:
        """PCs are the party under any side's name."""
        return self.side == PARTY or (self.player and self.side != FOES)

    @property
    def is_badly_hurt(self) -> bool:
        return self.life * 2 <= self.max_life


@dataclass(slots=True)
class Combatant(Profile):
    id: int = 0  # The number on its card, never used again.
    rank: int = 0  # Its index in the turn order.
    removed: bool = False
    conditions: tuple[Condition, ...] = ()
    marks: frozenset[Mark] = frozenset()
    flanking: int | None = None
    last_target: int | None = None
    opponents: tuple[int, ...] = ()
    # These follow from the fields above, and are stored because the forecast reads them so often.
    standing: bool = True  # Active, though perhaps hidden.
    in_play: bool = True  # Active and in sight.
    helpless: bool = False
    derived: Any = field(default=None, compare=False, repr=False)  # The ruleset's own cache.


profile_values = attrgetter(*(each.name for each in fields(Profile)))
_combatant_values = attrgetter(*(each.name for each in fields(Combatant)))


@dataclass(slots=True)
class Fight:
    name: str
    rules: str
    options: Any
    distance: int = 10
    seed: int = 0
    dice_mode: DiceMode = "app"

    # The removed stay in both: the log still names them, and conditions are timed by their place.
    combatants: dict[int, Combatant] = field(default_factory=dict)
    order: list[Combatant] = field(default_factory=list)

    former_names: dict[str, bool] = field(default_factory=dict)  # True if given up in hiding.

    round: int = 0
    phase: Phase = Phase.SETUP
    turn: int | None = None
    moved: int = 0  # Metres, in this turn.
    attack: Attack | None = None
    blows: tuple[Blow, ...] = ()
    pairs: dict[Pair, bool] = field(default_factory=dict)  # In turn order; True if the GM's.
    shaken_sides: frozenset[str] = frozenset()
    decided: bool = False
    winner: str | None = None

    # Begun anew each round.
    acted: set[int] = field(default_factory=set)
    fought: set[Pair] = field(default_factory=set)
    tested: set[int] = field(default_factory=set)
    left_hidden: set[int] = field(default_factory=set)

    pending_commands: tuple[
        RuleCommand, ...
    ] = ()  # The GM's commands that wait for dice, the latest last.
    pending_answers: dict[QuestionKey, DiceResult | str] = field(
        default_factory=dict
    )  # Answers to a half-done step.
    autopilot: Autopilot | None = None

    # Hints that spare the rules a search.
    hidden_ids: tuple[int, ...] = ()
    has_timers: bool = False
    needs_upkeep: bool = field(default=True, compare=False)

    def present(self) -> list[Combatant]:
        return [each for each in self.order if not each.removed]

    def sides(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values() if not c.removed))

    def in_turn_order(self, pair: Pair) -> tuple[Combatant, Combatant]:
        one, other = self.combatants[pair[0]], self.combatants[pair[1]]
        return (one, other) if one.rank < other.rank else (other, one)

    def ranks(self, pair: Pair) -> tuple[int, int]:
        one, other = self.combatants[pair[0]].rank, self.combatants[pair[1]].rank
        return (one, other) if one < other else (other, one)

    def refresh(self, who: Combatant) -> None:
        """Brings what follows from a combatant's status and visibility up to date."""
        who.standing = who.status == "active" and not who.removed
        who.in_play = who.standing and not who.hidden
        if self.hidden_ids or who.hidden:
            others = [each for each in self.hidden_ids if each != who.id]
            self.hidden_ids = (*others, who.id) if who.standing and who.hidden else tuple(others)
        self.needs_upkeep = True

    def seat(self, who: Combatant, rank: int) -> None:
        self.order.insert(rank, who)
        for index in range(min(rank, who.rank), len(self.order)):
            self.order[index].rank = index
        self.sort_pairs()

    def sort_pairs(self) -> None:
        self.pairs = {pair: self.pairs[pair] for pair in sorted(self.pairs, key=self.ranks)}

    def copy(self) -> "Fight":
        twin = Fight(*_fight_values(self))
        twin.combatants = {c.id: Combatant(*_combatant_values(c)) for c in self.combatants.values()}
        twin.order = [twin.combatants[each.id] for each in self.order]
        twin.pairs, twin.pending_answers = self.pairs.copy(), self.pending_answers.copy()
        twin.acted, twin.fought = self.acted.copy(), self.fought.copy()
        twin.tested, twin.left_hidden = self.tested.copy(), self.left_hidden.copy()
        return twin


_fight_values = attrgetter(*(each.name for each in fields(Fight)))
