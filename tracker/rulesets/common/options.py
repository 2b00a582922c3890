"""The house rules that several games share."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from tracker.engine.combatants.combatant import MAX_COMBATANTS, TACTICS_IN_WORDS, Combatant, Tactics
from tracker.engine.combatants.sheet import Options, Sheet
from tracker.engine.state import Fight
from tracker.files.fields import one_of, read_int
from tracker.text import keyword


def _read_frontage(value: object) -> int:
    is_off = keyword(str(value)) in ("none", "off", "no", "false")
    return 0 if is_off else read_int(value, 0, MAX_COMBATANTS)


class TacticalOptions(Options):
    choices = {"tactics": TACTICS_IN_WORDS}

    tactics: Annotated[Tactics, BeforeValidator(one_of(*get_args(Tactics)))] = Field(
        "charge", title="Suggested tactics"
    )
    frontage: Annotated[int, BeforeValidator(_read_frontage)] = Field(
        0, title="Fight abreast", description="How many of a side fit in a melee; 0 for any number"
    )


class CoverOptions(Options):
    choices = {
        "own_cover": {
            "free": "free: it does not hinder its own shots",
            "counts": "counts: its own shots are harder too",
        },
        "area_aim": {
            "squares": "squares: wherever it catches most",
            "creatures": "creatures: always at one of them",
        },
    }

    own_cover: Annotated[Literal["counts", "free"], BeforeValidator(one_of("counts", "free"))] = (
        Field("counts", title="Its own cover", description="On a map")
    )

    area_aim: Annotated[
        Literal["creatures", "squares"], BeforeValidator(one_of("creatures", "squares"))
    ] = Field("creatures", title="Suggest areas at", description="Where there are distances")

    @property
    def aims_at_squares(self) -> bool:
        return self.area_aim == "squares"

    @property
    def is_own_cover_free(self) -> bool:
        return self.own_cover == "free"


def keeps_formation(fight: Fight[Sheet, TacticalOptions], who: Combatant) -> bool:
    return (who.tactics or fight.options.tactics) == "formation"
