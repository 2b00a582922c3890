"""The house rules of `adventure`, among them the attribute bonus."""

import re
from functools import cache
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import Amount, Flag, one_of, read_int
from tracker.rulesets.adventure.sheet import MAX_SCORE, AdventureSheet
from tracker.rulesets.common.options import CoverOptions, TacticalOptions
from tracker.text import fold

_STEP = re.compile(r"([0-9]+) ?[:=] ?([-+]?[0-9]+)")


@cache
def attribute_bonus(rule: str, score: int) -> int:
    """`rule` is a formula in `score`, or steps such as `13: 1, 14: 2` that hold from a score up."""
    if steps := sorted((int(start), int(bonus)) for start, bonus in _STEP.findall(rule)):
        reached = [bonus for start, bonus in steps if start <= score]
        return reached[-1] if reached else min(0, steps[0][1])
    formula = parse(rule.replace("//", "/").replace("score", str(score)))
    return roll(formula, lambda sides: sides).total


def _read_bonus(value: object) -> str:
    if isinstance(value, dict):
        value = ", ".join(f"{start}: {bonus}" for start, bonus in value.items())
    rule = fold(str(value)).replace("−", "-")
    is_table = bool(_STEP.search(rule)) and not _STEP.sub("", rule).strip(" ,")
    is_formula = re.fullmatch(r"(?:\bscore\b|[-+*/() 0-9])+", rule)
    if len(rule) > 1_000 or not (is_table or is_formula):
        raise ValueError('must be a formula like "(score - 10) // 2" or steps like "13: 1, 14: 2"')
    try:
        for score in range(MAX_SCORE + 1):
            read_int(attribute_bonus(rule, score), -999, 999)
    except Refusal as refusal:
        raise ValueError(f"is no formula: {refusal}") from None
    return rule


class AdventureOptions(CoverOptions, TacticalOptions):
    choices = {
        **TacticalOptions.choices,
        **CoverOptions.choices,
        "dex_roll": {
            "opposed": "opposed: beat the GM's 2d6 + difficulty (hard)",
            "target": "target: just reach the difficulty (easy)",
        },
        "outnumbered": {
            "wound": "wound every opponent that they beat",
            "parry": "wound only the first, and parry the rest",
        },
    }

    bonus: Annotated[str, BeforeValidator(_read_bonus)] = Field(
        "(score - 10) // 2",
        title="Attribute bonus",
        description="A formula, or steps: 13: 1, 14: 2",
    )
    min_damage: Amount = Field(0, title="Least damage", description="What a hit does at least")
    outnumbered: Annotated[Literal["wound", "parry"], BeforeValidator(one_of("wound", "parry"))] = (
        Field("wound", title="The outnumbered")
    )
    dex_roll: Annotated[
        Literal["opposed", "target"], BeforeValidator(one_of("opposed", "target"))
    ] = Field("opposed", title="A shot's DEX roll", description="The book can be read either way")
    quarter: Flag = Field(True, title="Mercy is given", description="To an NPC who is cornered")


AdventureFight = Fight[AdventureSheet, AdventureOptions]
