"""The base classes of a ruleset's own data: sheets, gear and house rules."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, PlainValidator, ValidationInfo
from pydantic.fields import FieldInfo
from typing_extensions import TypeVar

from tracker.files.fields import Name, StrictModel, one_of


class Sheet(StrictModel):
    """A combatant's stats and gear. Each ruleset declares its own fields."""

    only_in_fight: ClassVar[tuple[str, ...]] = ()  # Fields that no file, form or `set` has.
    long_fields: ClassVar[tuple[str, ...]] = ()  # Lists, whose text has several words.
    takes_further_fields: ClassVar[bool] = False  # Any that an entry gives, as text.

    @classmethod
    def written_fields(cls) -> dict[str, FieldInfo]:
        return {key: each for key, each in cls.model_fields.items() if key not in cls.only_in_fight}

    def after_fight(self) -> Self:
        return self

    def healed(self) -> Self:
        """Returns the sheet without what only a wounded combatant has, such as death saves."""
        return self

    @property
    def further_fields(self) -> Mapping[str, str]:
        """Returns the fields that the game does not declare, by their titles as written."""
        return {}

    def with_further_fields(self, fields: Mapping[str, str]) -> Self:
        return self

    def field_text(self, name: str) -> str | None:
        """Returns a field as the GM would type it, or None if its plain value serves."""
        return None


class Options(StrictModel):
    """House rules. Each field has a default, and a description for the builder."""

    at_zero: Annotated[
        Literal["dead", "unconscious"], BeforeValidator(one_of("dead", "unconscious"))
    ] = Field(default="dead", title="An NPC at 0 life is", description="A PC falls unconscious")

    @property
    def is_own_cover_free(self) -> bool:
        return False

    @property
    def diagonal_rule(self) -> Literal["exact", "5-5-5", "5-10-5"]:
        return "exact"

    @property
    def has_full_turns(self) -> bool:
        return False

    @property
    def aims_at_squares(self) -> bool:
        return False


class Gear(StrictModel):
    section: ClassVar[str]  # Its table in a library file.
    main_field: ClassVar[str]  # What a bare number means, as in `armour = 3`.
    is_innate: ClassVar[bool] = True  # Like fists or hide: setting its number needs no item first.
    name: Name


class GearField(NamedTuple):
    """A field of an item that may also be written beside it, as `ammo` is."""

    slot: str
    field: str


# The defaults let code outside a game write plain `Ruleset`, and hand it any fight.
SheetT = TypeVar("SheetT", bound=Sheet, default=Any)
OptionsT = TypeVar("OptionsT", bound=Options, default=Any)


def _validate_with(model: str) -> PlainValidator:
    """Makes a validator that finds its model in the context, as only a save's reader knows it."""

    def validate(value: object, info: ValidationInfo) -> object:
        return (info.context or {})[model].model_validate(value)

    return PlainValidator(validate)


AS_RULESET_SHEET = _validate_with("sheet")
SavedSheet = Annotated[Sheet, AS_RULESET_SHEET]
SavedOptions = Annotated[Options, _validate_with("options")]
