"""The house rules of a game from a file that resolves attacks."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tracker.files.fields import one_of
from tracker.rulesets.common.options import CoverOptions


class GameOptions(CoverOptions):
    choices = {
        **CoverOptions.choices,
        "turns": {
            "full": "full: a move, an action, a bonus action and a reaction",
            "simple": "simple: a move, and then attacks or one ability",
        },
    }

    turns: Annotated[Literal["simple", "full"], BeforeValidator(one_of("simple", "full"))] = Field(
        "simple", title="What a turn holds"
    )

    @property
    def has_full_turns(self) -> bool:
        return self.turns == "full"
