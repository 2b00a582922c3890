"""One combatant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Annotated, Generic, Literal, NamedTuple, Self

from typing_extensions import TypeVar

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.resources import Resource
from tracker.engine.combatants.sheet import AS_RULESET_SHEET, Sheet
from tracker.text import fold, split_number

MAX_COMBATANTS = 500
MAX_SIZE = 4
PARTY = "party"
FOES = "foes"

Status = Literal["active", "unconscious", "dead", "fled", "surrendered"]
Nature = Literal["sentient", "carnivore", "herbivore"]
Tactics = Literal["charge", "formation"]
TACTICS_IN_WORDS = {
    "formation": "formation: keep together, and pick targets",
    "charge": "charge: each goes for the nearest",
}
MarkEnd = Literal["turn starts", "turn ends", "next turn ends", "status is set", "fight reopens"]
NO_REACTIONS = "no reactions"  # A mark: the GM does not want to be asked for its reactions.
UP_AT_ZERO = "up at 0 life"  # A mark: its game has let it fight on, so it is yet to drop.
Place = int  # Only the battlefield knows what the number means.

SheetT_co = TypeVar("SheetT_co", bound=Sheet, default=Sheet, covariant=True)


class Spent(NamedTuple):
    """How much of its budget a combatant has used."""

    move: float = 0  # In the turn that it is taking.
    attacks: int = 0  # Likewise.
    actions: int = 0  # In this round, on something else than attacking.
    weapons: tuple[str, ...] = ()  # The name of each of those attacks, where it matters.
    stops: tuple[Place, ...] = ()  # Where each of the turn's moves began.

    @property
    def has_begun_turn(self) -> bool:
        return bool(self.move or self.attacks)

    @property
    def has_acted(self) -> bool:
        return bool(self.attacks or self.actions)


NOTHING_SPENT = Spent()


@dataclass(slots=True)
class Profile(Generic[SheetT_co]):
    """All that a combatant brings to a fight."""

    name: str
    side: str
    player: bool
    life: int
    max_life: int
    sheet: Annotated[SheetT_co, AS_RULESET_SHEET]
    status: Status = "active"
    position: Place = 0
    hidden: bool = False
    appears: int | None = None  # The round in which it comes out of hiding.
    holds: bool = False  # It does not move.
    cornered: bool = False  # It cannot flee.
    flees_below: int = 4
    nature: Nature = "sentient"
    notes: str = ""
    initiative: int | None = None  # In a game that rolls it, once it is rolled.
    conditions: tuple[Condition, ...] = ()
    entered_as: str = ""  # Its name before it was numbered. Saves of format 1 lack it.
    abilities: tuple[Ability, ...] = ()
    tactics: Tactics | None = None  # None follows the house rule.
    size: int = 1  # On a map, in squares a side.
    front: bool = False  # It has first claim on a place in the melee.
    resources: tuple[Resource, ...] = ()
    not_played: tuple[str, ...] = ()  # What it has that the tracker leaves to the GM.
    known_as: str | None = None  # Its name for the players, in place of its own.
    texts: tuple[tuple[str, str], ...] = ()  # Its stat block's traits and actions, by name.
    loot: tuple[str, ...] = ()  # What it has found, such as `30 gold`.

    @property
    def in_party(self) -> bool:
        """Says whether it belongs to the party, as a PC does on any side but the foes'."""
        return self.side == PARTY or (self.player and self.side != FOES)

    def has_condition(self, name: str) -> bool:
        """Says whether it has the condition with that keyword, alone or joined with others."""
        return any(name in each.parts for each in self.conditions)

    @property
    def kinds(self) -> list[str]:
        """Returns the words of its text `Type`, such as `undead`."""
        lines = [text for name, text in self.texts if fold(name) == "type"]
        return re.findall(r"\w+", fold(" ".join(lines)))

    def find_ability(self, name: str) -> Ability | None:
        return next((each for each in self.abilities if fold(each.name) == fold(name)), None)

    @property
    def chosen_abilities(self) -> list[Ability]:
        """Returns the abilities that it chooses to use, as against its triggers and traits."""
        return [each for each in self.abilities if each.is_chosen]

    @property
    def ability_range(self) -> int:
        """Returns the longest range of the damaging abilities that it has not used up."""
        if not self.abilities:
            return 0
        harmful = [each for each in self.chosen_abilities if each.damage and each.uses != 0]
        return max([each.farthest for each in harmful], default=0)

    @property
    def is_badly_hurt(self) -> bool:
        return self.life * 2 <= self.max_life


@dataclass(slots=True)
class Combatant(Profile[SheetT_co]):
    id: int = 0  # The number on its card, never used again.
    rank: int = 0  # Its index in the turn order.
    removed: bool = False
    # While the party explores: one who is asleep awaits its fight, and one who is done has had it.
    dormant: Literal["", "asleep", "done"] = ""
    wakes_with: tuple[int, ...] = ()  # Those of its entry, itself among them.
    # What the rules need to remember about it, each with when it is forgotten.
    marks: Mapping[str, MarkEnd | None] = field(default_factory=dict)
    flanking: int | None = None  # The id of the enemy that it is flanking.
    guarding: int | None = None  # The id of its ward.
    last_target: int | None = None
    initiative_round: int = 0  # In which it last rolled its initiative.
    opponents: tuple[int, ...] = ()
    spent: Spent = NOTHING_SPENT
    true_form: Profile[SheetT_co] | None = None  # As it was, while it has another creature's form.

    # These follow from the fields above, and are stored because the forecast reads them so often.
    is_active: bool = True  # Though perhaps hidden.
    in_play: bool = True  # Active and not hidden.
    helpless: bool = False
    flying: bool = False
    inside: int | None = None  # The id of the one who has swallowed it.
    # For the ruleset, and shared with the fight's copies. It is set to None, never cleared in
    # place, when the sheet, `player`, a condition or a house rule changes.
    cache: object = field(default=None, compare=False, repr=False)

    @property
    def is_on_the_field(self) -> bool:
        """Says whether it takes up room. One in hiding does, unless it comes in a later round."""
        return self.in_play or (
            self.appears is None and (self.is_active or (bool(self.dormant) and self.is_asleep))
        )

    @property
    def is_asleep(self) -> bool:
        return self.dormant == "asleep" and self.status == "active" and not self.removed

    def standing_at(self, place: Place) -> Self:
        """Returns a copy that stands there, for asking what would then be so."""
        copy = type(self)(*combatant_values(self))
        copy.position = place
        return copy

    def is_cut_off_from(self, target: "Combatant") -> bool:
        """Says whether a belly is between them. Only the one inside can get at its swallower."""
        return self.inside != target.inside and self.inside != target.id

    def is_held_by(self, other: int) -> bool:
        return any(each.source == other and each.escape is not None for each in self.conditions)

    def marks_until(self, end: MarkEnd) -> list[str]:
        return [mark for mark, until in self.marks.items() if until == end]


def with_side(other_sides: tuple[str, ...], side: str) -> tuple[str, ...]:
    return other_sides if side in (PARTY, FOES, *other_sides) else (*other_sides, side)


def are_same_npc_kind(one: Profile, other: Profile) -> bool:
    """Says whether both are NPCs of one kind and side, such as Goblin 1 and Goblin 2."""
    return (
        not (one.player or other.player)
        and one.side == other.side
        and split_number(one.name)[0] == split_number(other.name)[0]
    )


profile_values = attrgetter(*(each.name for each in fields(Profile)))
combatant_values = attrgetter(*(each.name for each in fields(Combatant)))
