"""The house rules of a game from a file that resolves attacks."""

import re
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from tracker.engine.battlefield.squares import Diagonals
from tracker.files.fields import one_of
from tracker.rulesets.common.options import CoverOptions
from tracker.text import fold, join_words, quoted

_Turns = Annotated[Literal["simple", "full"], BeforeValidator(one_of("simple", "full"))]


def _read_diagonals(value: object) -> str:
    if (text := re.sub(r"[\s/–_-]+", "-", fold(str(value)))) not in get_args(Diagonals):
        raise ValueError(f"{quoted(value)} is not {join_words(get_args(Diagonals), 'or')}")
    return text


class GameOptions(CoverOptions):
    choices = {
        **CoverOptions.choices,
        "turns": {
            "full": "full: a move, an action, a bonus action and a reaction",
            "simple": "simple: a move, and then attacks or one ability",
        },
        "diagonals": {
            "5-5-5": "5-5-5: each is one square",
            "5-10-5": "5-10-5: every second one is two squares",
            "exact": "exact: as a ruler measures",
        },
    }

    turns: _Turns = Field("simple", title="What a turn holds")

    diagonals: Annotated[Diagonals, BeforeValidator(_read_diagonals)] = Field(
        "exact", title="Diagonal steps", description="On a map"
    )

    @property
    def diagonal_rule(self) -> Diagonals:
        return self.diagonals

    @property
    def has_full_turns(self) -> bool:
        return self.turns == "full"


class CountedTurnOptions(GameOptions):
    """The house rules of a game that has a `[turn]` table, in which whole turns are the usual."""

    turns: _Turns = Field("full", title="What a turn holds")
