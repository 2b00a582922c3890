"""An entry: one kind of combatant in an encounter, with its count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any, ClassVar, get_args

from pydantic import BeforeValidator, Field

from tracker.content.entries.abilities import ability_as_table
from tracker.content.spellings import COMMON_SPELLINGS, spellings_of
from tracker.dice.fields import number_or_dice
from tracker.engine.battlefield.bodies import Body
from tracker.engine.battlefield.protocol import Start
from tracker.engine.battlefield.squares import is_square_name
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import (
    FOES,
    MAX_COMBATANTS,
    MAX_SIZE,
    PARTY,
    TACTICS_IN_WORDS,
    Combatant,
    Nature,
    Profile,
    Tactics,
)
from tracker.engine.combatants.conditions import FLYING_CONDITION
from tracker.engine.combatants.forms import in_true_form
from tracker.engine.combatants.resources import Resource, read_resources
from tracker.engine.combatants.sheet import Sheet
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_conditions import WrittenConditions
from tracker.files.fields import (
    MAX_LIFE,
    MAX_NOTES,
    Flag,
    Name,
    Notes,
    StrictModel,
    int_between,
    one_of,
    read_int,
    read_metres,
    read_name,
    read_notes,
    without_remark,
)
from tracker.text import clean_text, fold, join_words, keyword, quoted, split_number

_SIZES = {"tiny": 1, "small": 1, "medium": 1, "large": 2, "huge": 3, "gargantuan": 4}
# The basic fields that a combatant holds under another name. A game may have a stat of that name.
PROFILE_FIELDS = {
    "token_size": "size",
    "at_front": "front",
    "pools": "resources",
    "left_to_gm": "not_played",
    "named_texts": "texts",
    "carried_loot": "loot",
}
MAX_NOT_PLAYED = 60
MAX_LOOT = 200  # Kinds of item.
MAX_TEXTS, MAX_TEXT = 200, 10_000  # How many named texts an entry has, and the length of each.


def _read_side(value: object) -> str:
    name = read_name(value)
    usual = COMMON_SPELLINGS.field_name(name)
    return usual if usual in (PARTY, FOES) else name


def read_at(value: object) -> int | str:
    """Reads a starting place: a length, or the name of a square."""
    text = clean_text(str(value)).upper()
    return text if is_square_name(text) else read_metres(value)


def read_size(value: object) -> int:
    text = keyword(without_remark(clean_text(str(value))))
    if text.isalpha() and text not in _SIZES:
        raise ValueError(f"{quoted(value)} is not 1 to {MAX_SIZE}, {join_words(_SIZES, 'or')}")
    return _SIZES.get(text) or read_int(value, 1, MAX_SIZE)


def read_names(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    names = re.split(r"[,;](?![^(]*\))", str(value)[:MAX_NOTES])
    return [name for name in names if keyword(name) not in ("", "none")]


def _read_loot(value: object) -> list[object]:
    """Splits a text at its commas, but not at that of `1,000 gold`."""
    if isinstance(value, list | tuple):
        return [each for each in value if each != ""]
    items = re.split(r"(?:;|(?<![0-9]),|,(?![0-9]{3}))(?![^(]*\))", read_notes(value))
    return [each for each in items if each.strip().lower() not in ("", "none")]


def read_texts(value: object) -> tuple[tuple[str, str], ...]:
    pairs = list(value.items()) if isinstance(value, dict) else value
    if not isinstance(pairs, list | tuple) or not all(
        isinstance(each, list | tuple) and len(each) == 2 and isinstance(each[1], str)
        for each in pairs
    ):
        raise ValueError('is not a table such as { Bite = "It bites." }')
    if len(pairs) > MAX_TEXTS or any(len(text) > MAX_TEXT for _, text in pairs):
        raise ValueError(f"has at most {MAX_TEXTS} texts, of at most {MAX_TEXT:,} characters")
    return tuple({read_name(name): clean_text(text) for name, text in pairs}.items())


class BasicFields(StrictModel):
    """The fields that every game has. The builder shows their titles and descriptions."""

    choices: ClassVar = {
        "nature": {
            "sentient": "thinks, and takes prisoners",
            "carnivore": "a beast of prey",
            "herbivore": "a grazing beast",
        },
        "tactics": {"": "as the house rule says", **TACTICS_IN_WORDS},
        "player": {"": "as its side", "yes": "yes, a PC", "no": "no, an NPC"},
    }

    name: Name
    count: Annotated[int | str, number_or_dice(0, MAX_COMBATANTS)] = Field(
        1, title="Number of these"
    )
    lp: Annotated[int | str, number_or_dice(1, MAX_LIFE)] = Field(
        description="When unhurt: a number, or dice such as 2d6+2"
    )
    wounds: Annotated[int, int_between(0, MAX_LIFE)] = Field(0, title="Life lost so far")
    side: Annotated[str, BeforeValidator(_read_side)] | None = Field(
        None, description="party, foes or any other name; empty for the usual"
    )
    player: Flag | None = Field(None, title="Has a player")
    at: Annotated[int | str, BeforeValidator(read_at)] | None = Field(
        None,
        title="Starts at",
        description="How far from the party, or a map's square; empty for the usual",
    )
    nature: Annotated[Nature, BeforeValidator(one_of(*get_args(Nature)))] = "sentient"
    flees_below: Annotated[int, int_between(0, 7)] = Field(
        4, title="Flees on 1d6 under", description="When things go badly. At 0 it never does"
    )
    hidden: Flag = Field(False, title="Lies in wait")
    appears: Annotated[int, int_between(1, 9_999)] | None = Field(
        None, title="Appears in round", description="Until then it is hidden"
    )
    holds: Flag = Field(False, title="Holds its ground")
    cornered: Flag = Field(False, title="Cannot flee")
    notes: Notes = Field("", description="Only you see them")
    known_as: Name | None = Field(None, description="Its name for the players, until you clear it")
    conditions: WrittenConditions = ()
    abilities: tuple[Ability, ...] = ()
    tactics: Annotated[Tactics, BeforeValidator(one_of(*get_args(Tactics)))] | None = None
    token_size: Annotated[int, BeforeValidator(read_size)] = Field(
        1, title="Size", description="Squares a side on a map: 1 to 4, or large, huge or gargantuan"
    )
    pools: Annotated[tuple[Resource, ...], BeforeValidator(read_resources)] = Field(
        (), title="Resources", description="Such as: slot 1 = 4, ki = 5 short"
    )
    left_to_gm: Annotated[
        tuple[Name, ...], BeforeValidator(read_names), Field(max_length=MAX_NOT_PLAYED)
    ] = Field(
        (), title="Not played", description="What you are to be reminded of, with commas between"
    )
    named_texts: Annotated[tuple[tuple[str, str], ...], BeforeValidator(read_texts)] = ()
    at_front: Flag = Field(
        False, title="Fights in front", description="It has first claim on a place in the melee"
    )
    carried_loot: Annotated[
        tuple[Notes, ...], BeforeValidator(_read_loot), Field(max_length=MAX_LOOT)
    ] = Field((), title="Loot", description="Such as: 30 gold, a silver key")


# The basic fields that a game may not use.
TRAITS = ("nature", "flees_below", "holds", "cornered", "abilities", "tactics", "at_front")


@dataclass(frozen=True)
class Entry:
    basics: BasicFields
    sheet: Sheet
    in_party: bool  # It stands under [[party]].
    # Which table of its side it was read from, so that its comments can be kept.
    table_index: int | None = field(default=None, compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)  # Which of two readings was taken.

    @property
    def side(self) -> str:
        return self.basics.side or (PARTY if self.in_party else FOES)

    @property
    def player(self) -> bool:
        return self.in_party if self.basics.player is None else self.basics.player

    @property
    def fixed_count(self) -> int:
        """Returns the entry's count, or 1 while that is still dice."""
        return self.basics.count if isinstance(self.basics.count, int) else 1

    @property
    def body(self) -> Body:
        flies = any(fold(each.name) == FLYING_CONDITION for each in self.basics.conditions)
        return Body(self.basics.token_size, flies)

    def start(self, how_many: int) -> Start:
        with_party, comes_later = (
            self.in_party or self.side == PARTY,
            (self.basics.appears or 0) > 1,
        )
        return Start(self.basics.at, self.side, with_party, how_many, comes_later, self.body)

    def with_basics(self, **fields: object) -> "Entry":
        return replace(self, basics=self.basics.changed(**fields))

    def healed(self) -> "Entry":
        return replace(self.with_basics(wounds=0), sheet=self.sheet.healed())


def by_name(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {fold(entry.basics.name): entry for entry in entries}


@cache
def entry_fields(ruleset: Ruleset) -> list[str]:
    return [
        *BasicFields.model_fields,
        *ruleset.sheet.written_fields(),
        "from",
        *ruleset.gear_fields,
    ]


@cache
def required_stats(ruleset: Ruleset) -> list[str]:
    return [name for name, info in ruleset.sheet.written_fields().items() if info.is_required()]


def written_fields(entry: Entry, ruleset: Ruleset) -> dict[str, Any]:
    """Returns the entry's fields as a person would write them: the name first, and no defaults."""
    basics = entry.basics.model_dump(exclude_defaults=True)
    sheet = entry.sheet.model_dump(exclude_defaults=True, exclude=set(entry.sheet.only_in_fight))
    for slot in ruleset.gear.keys() & sheet.keys():
        sheet[slot] = getattr(entry.sheet, slot).model_dump(exclude_none=True)
    if "attacks" in sheet:  # Its riders hold lists, which a file cannot have as tuples.
        sheet["attacks"] = entry.sheet.model_dump(mode="json", exclude_defaults=True)["attacks"]
    sheet = {name: list(each) if isinstance(each, tuple) else each for name, each in sheet.items()}
    if entry.basics.conditions:
        basics["conditions"] = [each.as_written() for each in entry.basics.conditions]
    if entry.basics.abilities:
        basics["abilities"] = [ability_as_table(each) for each in entry.basics.abilities]
    if entry.basics.pools:
        basics["pools"] = {each.name: each.amount_as_written for each in entry.basics.pools}
    if entry.basics.left_to_gm:
        basics["left_to_gm"] = list(entry.basics.left_to_gm)
    if entry.basics.carried_loot:
        basics["carried_loot"] = list(entry.basics.carried_loot)
    if entry.basics.named_texts:
        basics["named_texts"] = dict(entry.basics.named_texts)
    for own, usual in PROFILE_FIELDS.items():
        if own in basics and spellings_of(ruleset).field_name(usual) == own:
            basics[usual] = basics.pop(own)
    first = {name: basics.pop(name) for name in ("name", "count") if name in basics}
    stats = {name: value for name, value in sheet.items() if name not in ruleset.gear}
    life = {keyword(ruleset.life_unit): basics.pop("lp")}
    return first | stats | life | sheet | basics | dict(entry.sheet.further_fields)


def entry_of(who: Profile) -> Entry:
    """Returns what lasts of a combatant from fight to fight, apart from its wounds and side."""
    if isinstance(who, Combatant) and who.true_form:
        who = in_true_form(who)
    basics = BasicFields.model_construct(
        name=who.name,
        lp=who.max_life,
        player=None if who.player == who.in_party else who.player,
        nature=who.nature,
        flees_below=who.flees_below,
        holds=who.holds,
        notes=who.notes,
        known_as=who.known_as,
        abilities=tuple(each.after_fight() for each in who.abilities),
        tactics=who.tactics,
        token_size=who.size,
        at_front=who.front,
        pools=who.resources,
        left_to_gm=who.not_played,
        named_texts=who.texts,
        carried_loot=who.loot,
    )
    return Entry(basics, who.sheet.after_fight(), who.in_party)


def creature_fields(who: Profile, ruleset: Ruleset) -> dict[str, Any]:
    """Returns a combatant's fields as the library would hold them: `Goblin 2` is a `Goblin`."""
    return written_fields(
        entry_of(who).healed().with_basics(name=split_number(who.name)[0], player=None), ruleset
    )
