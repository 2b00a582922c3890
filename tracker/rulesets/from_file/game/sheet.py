"""The sheet of a game from a file. Each game's class adds its own stats to this one."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, TypeAdapter, create_model

from tracker.dice.fields import number_or_dice
from tracker.dice.labels import DICE
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import Options, Sheet
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.errors import unknown_word
from tracker.files.fields import MAX_LIFE, Amount, Notes, int_between, read_int
from tracker.rulesets.from_file.game.conditions import conditions_of
from tracker.rulesets.from_file.game.definition import Definition, stat_kind
from tracker.rulesets.from_file.game.weapons import MATERIALS, Weapon, read_weapons
from tracker.text import fold, keyword

MAX_STAT = 1_000_000
NONMAGICAL = "nonmagical "  # Before a type of damage: it counts only against such attacks.
EXCEPT = "except "  # Before a material: such a weapon counts as a magical one does.
DEFENCES = ("resists", "immune", "vulnerable")

_Stat = Annotated[int, int_between(-MAX_STAT, MAX_STAT)]
_BETWEEN_TYPES = re.compile(r"\s*(?:,|/|\band\b)\s*")
_PHYSICAL = {"bludgeoning", "piercing", "slashing"}  # One `nonmagical` covers a list of these.
_FROM_NONMAGICAL = re.compile(r"non-?magic")


class GameSheet(Sheet):
    rebuild: ClassVar[Callable[[dict[str, object]], "GameSheet"]]  # A pickle cannot name the class.
    ruleset: ClassVar[Ruleset]
    only_for_one_fight: ClassVar[tuple[str, ...]] = ()  # Written fields that no party keeps.

    attacks: tuple[Weapon, ...] = ()
    resists: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    initiative: _Stat | None = Field(None, description="If it is known already")
    temp: Annotated[int, int_between(0, MAX_LIFE)] = Field(0, title="Temporary life")
    columns: dict[str, Notes] = {}

    saves_made: Amount = Field(0, title="Death saves made", description="While at 0 life")
    saves_failed: Amount = Field(0, title="Death saves failed", description="While at 0 life")
    extra_round: int = 0  # The round to which the next belongs.
    extra_spent: int = 0

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).rebuild, (dict(self),)

    @property
    def further_fields(self) -> Mapping[str, str]:
        return self.columns

    def with_further_fields(self, fields: Mapping[str, str]) -> Self:
        return self.changed(columns=dict(fields))

    def after_fight(self) -> Self:
        lasting = self.written_fields().keys() - self.only_for_one_fight
        fields = type(self).model_fields
        return self.changed(
            **{name: fields[name].default for name in fields.keys() - lasting - {"columns"}}
        )

    def healed(self) -> Self:
        return self.changed(saves_made=0, saves_failed=0)

    def field_text(self, name: str) -> str | None:
        if not isinstance(value := getattr(self, name), tuple):
            return None
        return ", ".join(
            each.in_words(self.ruleset) if isinstance(each, Weapon) else each for each in value
        )


Fighter = Combatant[GameSheet]
GameFight = Fight[GameSheet, Options]


def fields_in_use(game: Definition) -> set[str]:
    """Returns the fields of `GameSheet` that an entry of this game may give."""
    fields = {"initiative", *(DEFENCES if game.damage_types else ())}
    fields |= {"attacks"} if game.lists_attacks else set()
    fields |= {"saves_made", "saves_failed"} if game.dying else set()
    return fields | {"temp"} if game.temporary_life else fields


def sheet_class(
    game: Definition, ruleset: Ruleset, rebuild: Callable[[dict[str, object]], GameSheet]
) -> type[GameSheet]:
    fields: dict[str, Any] = {}  # `create_model` takes its own options as keywords too.
    for name in game.stats:
        required = Field(title=stat_label(name))
        optional = Field(default_as_read(game, name), title=stat_label(name))
        fields[name] = (_stat_type(game, name), required if name in game.required else optional)
    for name, formula in game.derived.items():
        described = Field(None, title=stat_label(name), description=f"Empty for {formula}")
        fields[name] = (_Stat | None, described)
    if game.lists_attacks:
        read = partial(_read_attacks, game=game, ruleset=ruleset)
        hint = "Such as: sword +5 1d8+3 slashing x2, bow +4 1d6 piercing range 80"
        fields["attacks"] = (
            Annotated[tuple[Weapon, ...], BeforeValidator(read)],
            Field((), description=hint),
        )
    for name in DEFENCES if game.damage_types else ():
        conditions = conditions_of(game) if name == "immune" else {}
        read_types = BeforeValidator(
            partial(_read_types, known=game.damage_types, conditions=conditions)
        )
        fields[name] = (
            Annotated[tuple[str, ...], read_types],
            Field((), description=f"Types of damage{', or conditions' if conditions else ''}"),
        )
    sheet = create_model("Sheet", __base__=GameSheet, **fields)
    own = {*game.stats, *game.derived}
    sheet.only_in_fight = tuple(GameSheet.model_fields.keys() - fields_in_use(game) - own)
    sheet.only_for_one_fight = tuple({"initiative"} - own)
    sheet.long_fields = tuple(fields_in_use(game) & {"attacks", *DEFENCES})
    sheet.takes_further_fields, sheet.rebuild = game.further_columns, rebuild
    sheet.ruleset = ruleset
    return sheet


def stat_label(name: str) -> str:
    return name.upper() if len(name) <= 3 else name.replace("_", " ").capitalize()


def default_as_read(game: Definition, name: str) -> object:
    """Reads a stat's default as if an entry gave it, since a save's sheets are read that way."""
    if not isinstance(default := game.stats[name], str):
        return default
    return TypeAdapter(_stat_type(game, name)).validate_python(default)


def _stat_type(game: Definition, name: str) -> Any:
    kind, unit = stat_kind(game.stats[name]), game.movement.measure
    if kind != "number":
        return (
            Notes if kind == "text" else Annotated[int | str, number_or_dice(-MAX_STAT, MAX_STAT)]
        )
    if name != game.movement.move:
        return Annotated[int, BeforeValidator(partial(_read_number, name=name, game=game))]
    return Annotated[
        int, BeforeValidator(lambda value: read_int(unit.converted(value), 0, MAX_STAT))
    ]


def _read_number(value: object, name: str, game: Definition) -> int:
    try:
        return read_int(value, -MAX_STAT, MAX_STAT)
    except ValueError as error:
        if not (isinstance(value, str) and re.match(rf"[-+]?{DICE}", value)):
            raise
        advice = (
            f'For dice, the game must give its default in quotes: {name} = "{game.stats[name]}"'
        )
        raise ValueError(f"{error}. {advice}") from None


def _read_attacks(value: object, game: Definition, ruleset: Ruleset) -> tuple[Weapon, ...]:
    is_count = isinstance(value, int | str) and str(value).isdecimal()
    if is_count and game.attack and game.attack.count in game.stats:
        raise ValueError(
            f"For so many a turn by a PC who lists none, give it: {game.attack.count} {value}"
        )
    return read_weapons(value, ruleset)


def _read_types(
    value: object, known: tuple[str, ...], conditions: Mapping[str, Condition]
) -> tuple[str, ...]:
    """Reads types as in a stat block: `fire; piercing and slashing from nonmagical attacks`."""
    groups = value if isinstance(value, list | tuple) else str(value or "").split(";")
    found: list[str] = []
    for group in (fold(str(each)) for each in groups):
        named, _, condition = group.partition(" from ")
        if condition and not _FROM_NONMAGICAL.match(condition):
            raise ValueError(
                f'Only "from nonmagical attacks" is known, and not "from {condition[:40]}"'
            )
        kinds = [
            each for each in _BETWEEN_TYPES.split(named.strip(". ")) if each not in ("", "none")
        ]
        if named.startswith(NONMAGICAL) and set(kinds[1:]) <= _PHYSICAL:
            kinds[1:] = [NONMAGICAL + each for each in kinds[1:]]
        for kind in kinds:
            if kind.startswith(EXCEPT) and kind.removeprefix(EXCEPT) in MATERIALS:
                found.append(kind)
                continue
            if kind not in known and keyword(kind) in conditions:
                found.append(keyword(conditions[keyword(kind)].name))
                continue
            if kind.removeprefix(NONMAGICAL) not in known:
                raise ValueError(str(unknown_word("type of damage", kind, [*known, *conditions])))
            found.append(NONMAGICAL + kind if condition else kind)
    return tuple(dict.fromkeys(found))
