"""Asks for a formula's dice, and adds them up."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import TARGET
from tracker.engine.rolls import Modifier, Modifiers, RollResult
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.rulesets.from_file.game.definition import Comparison, in_favour, is_roll_under
from tracker.text import signed

_PLAIN_DICE = re.compile(r"([0-9]+)(d(?:[0-9]+|%|F))((?:[<>]=[0-9]+)?)")
_RESISTANCE = "resistance"  # The purpose of the target's pool within another's formula.


class FormulaResult(NamedTuple):
    total: int
    rolls: tuple[RollResult, ...]
    working: str = ""  # If the rolls and their modifiers do not simply add up to it.

    @property
    def natural(self) -> int | None:
        """Returns what the first roll's dice showed, before any modifier."""
        return self.rolls[0].shown.total if self.rolls and self.rolls[0].dice else None

    @property
    def shown_rolls(self) -> tuple[RollResult, ...]:
        """Returns the rolls with the last ending in the total, for a log line with no working."""
        is_plain = len(self.rolls) == 1 or not self.working
        if not self.rolls or (is_plain and self.rolls[-1].total == self.total):
            return self.rolls
        *earlier, last = self.rolls
        change = (
            f"by {self.working}" if self.working else "by its bounds",
            self.total - last.total,
        )
        return (*earlier, last._replace(modifiers=(*last.modifiers, change), total=self.total))


def roll_plan(
    plan: RollPlan, request: RollRequest, *extra: Modifier, target: int | None = None
) -> Asking[FormulaResult]:
    """Rolls a plan. `request` says who rolls and why, and `target` is asked for its own pools."""
    added = sum([amount for _, amount in extra])
    if plan.tree is None and plan.dice and not plan.signs:
        plan = plan._replace(bonus=plan.bonus + added) if added else plan
        request.dice = plan.dice[0]
        request.modifiers = Modifiers(_labelled(plan.modifiers) + extra, plan.bonus)
        request.defence += _targets_part(plan.modifiers)
        roll = yield from request.ask()
        return FormulaResult(plan.total([roll.shown.total]), (roll,))
    rolls: list[RollResult] = []
    for at, dice in enumerate(plan.dice):
        asked = replace(request, dice=dice, waits=request.waits and not rolls)
        if at in plan.of_target and target not in (None, request.who):
            about = tuple(each for each in request.involved if each != target)
            asked = replace(asked, who=target, about=about, purpose=_RESISTANCE, defence=0)
        rolls.append((yield from asked.ask()))
    shown = [roll.shown.total for roll in rolls]
    if plan.signs:
        counts = tuple(
            (_RESISTANCE if at in plan.of_target else "rolled", sign * count)
            for at, (sign, count) in enumerate(zip(plan.signs, shown, strict=True))
            if count
        )
        parts = sorted((*counts, *_labelled(plan.modifiers), *extra), key=lambda part: part[1] < 0)
        total = plan._replace(bonus=plan.bonus + added).total(shown)
        return FormulaResult(total, tuple(rolls), _as_text(tuple(parts)).strip().removeprefix("+"))
    if plan.tree is not None:
        return FormulaResult(
            plan.total(shown) + added, tuple(rolls), plan.working(shown) + _as_text(extra)
        )
    working = (
        _as_text(_labelled(plan.modifiers) + extra).strip()
        if len(plan.modifiers + extra) > 1
        else ""
    )
    return FormulaResult(
        plan._replace(bonus=plan.bonus + added).total([]), (), working.removeprefix("+")
    )


@lru_cache(maxsize=4096)
def _labelled(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    """Names modifiers for the log: `target.soak_bonus` becomes `soak bonus`."""
    return tuple(
        (re.sub(r"\b(?:target|attack)\.", "", name).replace("_", " "), amount)
        for name, amount in modifiers
    )


@lru_cache(maxsize=4096)
def _targets_part(modifiers: tuple[Modifier, ...]) -> int:
    return sum(amount for name, amount in modifiers if TARGET in name)


def _as_text(modifiers: tuple[Modifier, ...]) -> str:
    return "".join(f" {signed(amount)} {name}" for name, amount in modifiers)


def with_edge(plan: RollPlan, edge: int, hits: Comparison) -> RollPlan:
    """Returns the plan with one more of its first dice, of which the better or the worse count."""
    if not (edge and plan.dice and (dice := _PLAIN_DICE.fullmatch(plan.dice[0]))):
        return plan
    is_low_good = is_roll_under(hits) != dice[3].startswith("<")
    keep = "kh" if (edge > 0) != is_low_good else "kl"
    first = f"{int(dice[1]) + 1}{dice[2]}{keep}{dice[1]}{dice[3]}"
    return plan._replace(dice=(first, *plan.dice[1:]))


def with_dice_added(
    result: FormulaResult, request: RollRequest, added: Sequence[tuple[str, str]], hits: Comparison
) -> Asking[FormulaResult]:
    """Rolls the dice that conditions add to a roll. Each becomes a modifier of that roll."""
    if not result.rolls:
        return result
    *earlier, last = result.shown_rolls
    for name, dice in added:
        asked = RollRequest(
            request.who, name, dice.lstrip("-"), about=request.about, is_check=request.is_check
        )
        asked.label = name
        roll = yield from asked.ask()
        (change,) = in_favour(hits, [(name, -roll.total if dice.startswith("-") else roll.total)])
        earlier.append(roll)
        last = last._replace(modifiers=(*last.modifiers, change), total=last.total + change[1])
    return FormulaResult(last.total, (*earlier, last))
