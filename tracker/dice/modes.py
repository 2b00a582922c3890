"""Who rolls the dice: the app, the players for their PCs, or the table for everything."""

from typing import Literal, cast, get_args

from tracker.files.fields import one_of

DiceMode = Literal["app", "players", "table"]
DICE_MODES: tuple[DiceMode, ...] = get_args(DiceMode)


DICE_MODES_IN_WORDS: dict[DiceMode, str] = {
    "app": "The app rolls everything",
    "players": "The players roll real dice, and the app rolls for the rest",
    "table": "Everyone rolls real dice, and you type what they show",
}


def read_dice_mode(value: object) -> DiceMode:
    return cast(DiceMode, one_of(*DICE_MODES)(value))
