"""Who rolls the dice: the app, the players for their PCs, or the table for everything."""

from typing import Literal, cast, get_args

from tracker.files.fields import one_of

DiceMode = Literal["app", "players", "table"]
DICE_MODES: tuple[DiceMode, ...] = get_args(DiceMode)


def read_dice_mode(value: object) -> DiceMode:
    return cast(DiceMode, one_of(*DICE_MODES)(value))
