"""An ability: a spell, a potion, a breath, a poisoned bite or a war cry."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from tracker.dice.damage_types import split_by_type
from tracker.dice.fields import number_or_dice
from tracker.engine.combatants.conditions import Effects
from tracker.files.fields import (
    MAX_LIFE,
    Amount,
    Flag,
    Length,
    Name,
    StrictModel,
    int_between,
    one_of,
)

AVERAGE_DIFFICULTY = 6
MAX_ABILITIES = 30  # For one combatant.
RECHARGE_DIE = "1d6"

_NumberOrDice = Annotated[int | str, number_or_dice(0, MAX_LIFE, may_have_label=True)]


class Ability(StrictModel):
    name: Name

    damage: _NumberOrDice | None = None
    type: Name | None = None  # Of the damage.
    armour: Flag = False  # Whether armour counts against the damage.
    heal: _NumberOrDice | None = None  # Together with damage, it is the user who is healed.
    condition: Name | None = None
    rounds: Annotated[int, int_between(1, 9_999)] | None = None
    effects: Effects = {}  # noqa: RUF012
    helpless: Flag = False

    range: Length | None = None  # None is in reach, and 0 is the user alone.
    area: Length | None = None
    targets: Annotated[int, int_between(1, 500)] | None = None

    save: Name | None = None
    difficulty: Annotated[int, int_between(-99, 999)] = AVERAGE_DIFFICULTY
    on_save: Annotated[Literal["half", "none"], BeforeValidator(one_of("half", "none"))] = "half"

    uses: Amount | None = None
    recharge: Annotated[int, int_between(1, 6)] | None = None
    ready: Flag = True  # False from its use until it has recharged.
    spell: Annotated[int, int_between(0, 99)] | None = None
    quick: Flag = False

    @property
    def is_available(self) -> bool:
        return self.ready and self.uses != 0

    @property
    def heals_targets(self) -> bool:
        return self.heal is not None and self.damage is None

    @property
    def has_effect(self) -> bool:
        return not (self.damage is None and self.heal is None and self.condition is None)

    @property
    def damage_type(self) -> str:
        return self.type or split_by_type(str(self.damage))[0][1]

    @property
    def label(self) -> str | None:
        """Returns the name of the condition that the ability sets, if it gives that no effects."""
        return None if self.effects or self.helpless else self.condition

    def after_use(self) -> "Ability":
        if self.uses is None and self.recharge is None:
            return self
        return self.changed(uses=self.uses and self.uses - 1, ready=self.recharge is None)
