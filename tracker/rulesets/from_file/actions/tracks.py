"""What damage does beyond life: the stats that it runs into, and what happens at their end."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from tracker.engine.combatants.combatant import UP_AT_ZERO, Status
from tracker.engine.combatants.resources import Rest
from tracker.engine.events import Event
from tracker.engine.events.combatant import (
    ConditionEnded,
    ConditionSet,
    LifeChanged,
    Marked,
    SheetChanged,
    StatusChanged,
)
from tracker.engine.rules.life import status_at_zero
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.conditions import conditions_of
from tracker.rulesets.from_file.game.definition import DEAD, DOWN, DROPS, STANDS, Definition
from tracker.rulesets.from_file.game.sheet import (
    MAX_STAT,
    Fighter,
    GameFight,
    GameSheet,
    stat_label,
)
from tracker.text import keyword

_OVERFLOW = "overflow"  # Starts a mark, which goes on with a wound's damage and what overflowed.


class _Harm(NamedTuple):
    lost: int  # Of life, even where that has less left.
    overflow: int
    changes: dict[str, int]  # What is added to each track.


def overflow_of(who: Fighter, damage: int) -> int:
    """Returns how much of its latest wound of that size went beyond its life."""
    start = f"{_OVERFLOW} {damage} "
    return next((int(each.removeprefix(start)) for each in who.marks if each.startswith(start)), 0)


class Tracks:
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._game, self._calculator, self._conditions = game, calculator, conditions_of(game)
        self.are_in_use = bool(game.tracks or game.life_loses or game.at_zero != DOWN)
        self._dropping = {*DROPS} | {
            keyword(name) for name, rule in game.conditions.items() if rule.becomes in DROPS
        }
        self._keeps_overflow = any("overflow" in each.names for each in game.triggers)

    def life_lost(self, who: Fighter, damage: int) -> int:
        if not (damage and (formula := self._game.life_loses)):
            return damage
        return max(0, self._calculator.number(formula, who, {"damage": damage}))

    def _harm(self, who: Fighter, damage: int) -> _Harm:
        lost = self.life_lost(who, damage)
        overflow = max(0, lost - who.life)
        given = self._calculator.unless_own({"overflow": overflow}) | {"damage": damage}
        changes = {
            name: max(0, self._calculator.number(rule.takes, who, given)) * (1 if rule.max else -1)
            for name, rule in self._game.tracks.items()
            if rule.takes and damage
        }
        return _Harm(lost, overflow, changes)

    def after_wound(
        self, fight: GameFight, who: Fighter, sheet: GameSheet, damage: int, events: list[Event]
    ) -> list[Event]:
        """Returns a wound's events as the game has them. `events` are those of its life alone."""
        harm, change = self._harm(who, damage), events[0]
        assert isinstance(change, LifeChanged)
        if self._game.life_loses:
            working = ", ".join(filter(None, (change.working, f"costs {harm.lost}")))
            change = replace(change, amount=damage + who.sheet.temp - sheet.temp, working=working)
        events, at_zero = [change, *events[1:]], self._game.at_zero
        sheet_events, ends = self._moved(who, sheet, harm.changes)
        if at_zero != DOWN:
            events = [each for each in events if not isinstance(each, StatusChanged)]
            ends += [(at_zero, "")] if who.life and not change.after else []
        events += [*sheet_events, *self._marks(who, damage, harm.overflow)]
        ended = self._ends(fight, who, ends)
        if any(isinstance(each, StatusChanged) for each in ended):
            events = [each for each in events if not isinstance(each, StatusChanged)]
        if who.life and not change.after:
            is_up = not any(isinstance(each, StatusChanged) for each in (*events, *ended))
            events += (
                [Marked(who.id, UP_AT_ZERO, is_up)] if is_up or UP_AT_ZERO in who.marks else []
            )
        elif who.is_active and not who.life and UP_AT_ZERO not in who.marks:  # It came like that.
            events.append(Marked(who.id, UP_AT_ZERO))
        return events + ended

    def _marks(self, who: Fighter, damage: int, overflow: int) -> list[Event]:
        """Notes the overflow for the triggers, which hear of a wound only after its step."""
        if not self._keeps_overflow or (former := overflow_of(who, damage)) == overflow:
            return []
        return [
            Marked(who.id, f"{_OVERFLOW} {damage} {amount}", is_on, "turn starts")
            for amount, is_on in ((former, False), (overflow, True))
            if amount
        ]

    def added_to(
        self, fight: GameFight, who: Fighter, changes: Mapping[str, int], working: str = ""
    ) -> list[Event]:
        events, ends = self._moved(who, who.sheet, changes, working)
        return [*events, *self._ends(fight, who, ends)]

    def _moved(
        self, who: Fighter, sheet: GameSheet, changes: Mapping[str, int], working: str = ""
    ) -> tuple[list[SheetChanged], list[tuple[str, str]]]:
        """Returns the events that change the tracks, and each end reached beside its cause."""
        events, ends = [], []
        for name, amount in changes.items():
            rule, before = self._game.tracks[name], getattr(sheet, name)
            top = self._calculator.number(rule.max, who) if rule.max else MAX_STAT
            # A value that the GM has put out of bounds is not pulled back into them.
            after = max(min(0, before), min(before + amount, max(before, min(top, MAX_STAT))))
            if after != before:
                sheet = sheet.changed(**{name: after})
                told = f"{stat_label(name)} {before} → {after}{working and f' ({working})'}"
                events.append(SheetChanged(who.id, sheet, told))
            if (amount > 0 and after >= top) if rule.max else (amount < 0 and after <= 0):
                ends.append((rule.at_end, f"{stat_label(name)} {after}"))
        return events, ends

    def _ends(self, fight: GameFight, who: Fighter, ends: list[tuple[str, str]]) -> list[Event]:
        events: list[Event] = [
            ConditionSet(who.id, self._conditions[keyword(end)])
            for end, _ in ends
            if end not in (STANDS, *DROPS) and who.is_active
        ]
        fatal = sorted(each for each in ends if each[0] in DROPS)  # Death comes first.
        for end, cause in fatal[:1]:
            status: Status = "dead" if end == DEAD else "unconscious"
            status = status_at_zero(fight.options, who.player) if end == DOWN else status
            if who.status not in ("dead", status):
                events.append(StatusChanged(who.id, status, cause))
        return events

    def after_rest(self, who: Fighter, rest: Rest) -> list[Event]:
        """Returns the events that give tracks back, and undo what their ends have done."""
        changes = {
            name: self._calculator.number(formula, who) - getattr(who.sheet, name)
            for name, rule in self._game.tracks.items()
            if (formula := (rest == "long" and rule.long_rest) or rule.short_rest)
        }
        moved = self._moved(who, who.sheet, changes)[0]
        sheet = cast(GameSheet, moved[-1].sheet) if moved else who.sheet
        before, after = self._ends_reached(who, who.sheet), self._ends_reached(who, sheet)
        events: list[Event] = [*moved]
        events += [
            ConditionEnded(who.id, each.name)
            for each in who.conditions
            if keyword(each.name) in before - after
        ]
        is_over = before & self._dropping and not after & self._dropping
        if is_over and who.life and who.status == "unconscious":
            events.append(StatusChanged(who.id, "active", "rest"))
        return events

    def _ends_reached(self, who: Fighter, sheet: GameSheet) -> set[str]:
        return {
            rule.at_end
            for name, rule in self._game.tracks.items()
            if (
                getattr(sheet, name) >= self._calculator.number(rule.max, who)
                if rule.max
                else getattr(sheet, name) <= 0
            )
        }

    def drops(self, who: Fighter, damage: int, added: Mapping[str, int]) -> bool:
        """Says whether the damage takes it out, or what is then added to its tracks."""
        harm = self._harm(who, damage)
        changes, ends = self._moved(who, who.sheet, harm.changes)
        ends += [(self._game.at_zero, "")] if harm.lost >= who.life > 0 else []
        if added:
            sheet = cast(GameSheet, changes[-1].sheet) if changes else who.sheet
            hurt = replace(who, sheet=sheet, life=max(0, who.life - harm.lost), cache=None)
            ends += self._moved(hurt, sheet, added)[1]
        return who.is_active and any(end in self._dropping for end, _ in ends)

    def damage_to_drop(self, who: Fighter) -> int:
        """Returns the least damage that takes the combatant out, or more than any can be."""
        drops = partial(self.drops, who, added={})
        return bisect_left(range(MAX_LIFE + 1), True, lo=1, key=drops) if who.is_active else 0
