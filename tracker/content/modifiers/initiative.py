"""Tells bonuses from rolled totals in a roster's column of initiative."""

import json
import re

from tracker.content.modifiers.numbers import (
    USUAL_BONUS,
    highest_plain_bonus,
    read_number,
    says_modifier,
)
from tracker.dice.formulas import has_dice, parse_formula
from tracker.engine.ruleset import Ruleset
from tracker.text import join_words, keyword, quoted, signed

INITIATIVE = "initiative"

_BONUS_STAT = re.compile(r"init(?:iative)?_?(?:bonus|mod|modifier)")
_SAYS_TOTAL = re.compile(r"total|roll|result", re.IGNORECASE)
_MAX_NAMED = 5


def bonus_stat(ruleset: Ruleset) -> str | None:
    """Returns the stat that is named as the game's bonus to initiative, if it has one."""
    return next(filter(_BONUS_STAT.fullmatch, ruleset.sheet.written_fields()), None)


def read_initiative(ruleset: Ruleset, title: str, rows: list[dict[str, str]]) -> list[str]:
    """Moves each bonus out of the column, so that its owner rolls. Says which reading it took."""
    if not (roll := _roll_of(ruleset)) or _SAYS_TOTAL.search(title):
        return []
    stat = bonus_stat(ruleset)
    # Beside a bonus of its own, even a negative number is a total.
    numbers = [
        (row, number)
        for row in rows
        if (number := read_number(row.get(INITIATIVE))) and (stat not in row or number.sign == "+")
    ]
    highest = highest_plain_bonus(number for _, number in numbers)
    are_low = all(number.could_be_bonus(highest) for _, number in numbers)
    has_signs = any(number.sign for _, number in numbers)
    bonuses, totals = [], []
    for row, number in numbers:
        is_implied = has_signs and (are_low or number.value == 0)
        if number.sign or is_implied or says_modifier(title):
            bonuses.append(signed(number.value) if number.sign else str(number.value))
            del row[INITIATIVE]
            _keep_bonus(row, number.value, ruleset)
        else:
            totals.append(str(number.value))
    if bonuses:
        return [_notice(title, bonuses, totals, None if stat else f"{roll} in {ruleset.name}")]
    if stat and len(totals) > 1 and max(map(int, totals)) <= USUAL_BONUS:
        return [
            f"{quoted(title)} is read as rolled totals, though they are low. "
            f'If they are bonuses, head the column "{stat.replace("_", " ")}".'
        ]
    return []


def split_totals_from_bonuses(ruleset: Ruleset, rows: list[dict[str, str]]) -> None:
    """Splits a cell such as `14 (+2)`, under `Init (mod)`, into a total and a bonus."""
    if not ((stat := bonus_stat(ruleset)) and _roll_of(ruleset)):
        return
    for row in rows:
        total = read_number(row.get(stat))
        if total and not total.sign and (bonus := total.in_brackets) and bonus.sign:
            row.setdefault(INITIATIVE, str(total.value))
            row[stat] = str(bonus.value)


def _roll_of(ruleset: Ruleset) -> str:
    """Returns the game's roll for initiative, or nothing if the column is a plain stat there."""
    game = json.loads(ruleset.definition or "{}")
    rule = game.get(INITIATIVE, "0")
    roll = str(rule.get("roll", "0") if isinstance(rule, dict) else rule)
    own_stats = map(keyword, (*game.get("stats", ()), *game.get("derived", ())))
    return roll if INITIATIVE not in own_stats and has_dice(parse_formula(roll).tree) else ""


def _keep_bonus(row: dict[str, str], bonus: int, ruleset: Ruleset) -> None:
    if stat := bonus_stat(ruleset):
        row.setdefault(stat, str(bonus))
    elif ruleset.sheet.takes_further_fields:
        if not any(keyword(title) == "init_bonus" for title in row):
            row["Init bonus"] = f"{bonus:+}"
    else:
        row["notes"] = " · ".join(filter(None, [row.get("notes"), f"Init bonus {bonus:+}"]))


def _notice(title: str, bonuses: list[str], totals: list[str], bare_roll: str | None) -> str:
    notice = f"Under {quoted(title)}, {_some(bonuses)} is read as a bonus to a roll"
    notice += f", and {_some(totals)} as a rolled total." if totals else "."
    if bare_roll:
        notice += (
            f" The roll is {bare_roll}, which adds no such bonus: the card shows it, "
            "for you to add."
        )
    return f'{notice} If all are totals, head the column "Initiative (total)".'


def _some(numbers: list[str]) -> str:
    distinct = list(dict.fromkeys(numbers))
    shown = distinct if len(distinct) <= _MAX_NAMED else [*distinct[:_MAX_NAMED], "the like"]
    return join_words(shown, "or")
