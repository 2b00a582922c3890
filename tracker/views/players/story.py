"""Events as the lines of the players' log."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from tracker.engine.actions.action import BLOW_CAUSE
from tracker.engine.combatants.combatant import FOES, PARTY, Place
from tracker.engine.events import (
    Event,
    abilities,
    bookkeeping,
    combat,
    combatant,
    flow,
    terrain,
    triggers,
)
from tracker.saves.history import History
from tracker.saves.records import Record
from tracker.text import join_words
from tracker.views.lines import Line, Span
from tracker.views.players.witness import Witness, keep_witness
from tracker.views.tags import as_ranges
from tracker.views.wording import (
    STATUS_CHANGES,
    chapter_heading,
    chapter_title,
    is_on_the_way_out,
    is_or_has,
)

NARRATION = "text italic"
_STEPS_A_LINE = 20  # At most, as a rule.
_VERDICTS = {None: "Nobody wins.", PARTY: "The party wins!", FOES: "The foes win."}
_CHECKS = {"succeeds": "makes the {}", "saves": "makes the {}", "fails": "fails the {}"}


def seen_verdict(witness: Witness, winner: str | None) -> str:
    is_known = winner is None or any(
        witness.side_of(who_id) == winner for who_id in witness.names if witness.sees(who_id)
    )
    if not is_known:
        return "The fight is decided."
    return verdict_in_words(winner)


def verdict_in_words(winner: str | None) -> str:
    return _VERDICTS.get(winner, f"The day goes to {winner}.")


def without_difficulty(label: str) -> str:
    """Returns what a roll is called, without the number that it must reach."""
    return re.sub(r"(?:,? needs| against) [-−]?[0-9]+", "", label)


def check_in_words(check: combat.Checked) -> str:
    """Returns what follows the name, such as `fails the DEX save`."""
    if not (heading := without_difficulty(check.heading)):
        return check.outcome
    wording = _CHECKS.get(check.outcome)
    return wording.format(heading) if wording else f"{check.outcome} ({heading})"


class PlayersLog:
    def __init__(self, history: History) -> None:
        self.witness = Witness(history)
        self._history, self._ruleset = history, history.ruleset
        self._describe_place = history.fight.battlefield.describe
        self._has_begun = False
        self._trigger: str | None = None  # While one is at work: its name, if they were told it.

    def lines(self, last_steps: int | None = None) -> list[Line]:
        """Of the whole fight, or of only so many steps at its end."""
        lines = [line for _, line in self.events_with_lines(last_steps) if line]
        keep_witness(self._history, self.witness)
        return lines

    def events_with_lines(self, last_steps: int | None = None) -> Iterator[tuple[Event, Line]]:
        """The line is empty for an event that is none of their business."""
        steps = self._history.steps
        start = 0 if last_steps is None else max(0, len(steps) - last_steps)
        self.witness.skip(steps[:start])
        self._has_begun = start > 0
        yield from self.follow(steps[start:])

    def follow(self, steps: Sequence[Record]) -> Iterator[tuple[Event, Line]]:
        """For the steps that come after those that it has read."""
        for event in self.witness.watch(steps):
            line = [] if self.witness.is_secret else self._line(event)
            if isinstance(event, triggers.SetOff):
                self._trigger = event.name if line else ""
            elif isinstance(event, abilities.AbilityUsed):
                self._trigger = None
            yield event, self._with_sightings(event, line)

    def _with_sightings(self, event: Event, line: Line) -> Line:
        witness = self.witness
        if witness.sight and witness.glimpsed:
            where = [
                f"{witness.names[each]} at {self._describe_place(witness.sight.place_of(each))}"
                for each in witness.glimpsed
            ]
            line = [*line, Span(f", and glimpses {join_words(where)}", "warning")]
        if not (witness.came_into_sight and self._has_begun) or isinstance(event, combatant.Joined):
            return line
        names = [witness.names[each] for each in witness.came_into_sight]
        text = f"{join_words(as_ranges(names))} {'come' if len(names) > 1 else 'comes'} into sight"
        return [*line, Span(f". {text}" if line else text, "warning")]

    def _name(self, who_id: int) -> Span:
        return Span(self.witness.names[who_id], self.witness.role_of(who_id))

    def _sees_square(self, place: Place) -> bool:
        return bool(self.witness.sight and self.witness.sight.sees_square(place))

    def _sentence(self, who: int, text: str, role: str = "text") -> Line:
        return [self._name(who), Span(f" {text}", role)] if self.witness.sees(who) else []

    def _between(self, who: int, verb: str, whom: int, ending: str, role: str) -> Line:
        if not self.witness.sees(who, whom):
            return []
        return [*self._sentence(who, f"{verb} ", role), self._name(whom), Span(ending, role)]

    def _set_off(self, event: triggers.SetOff) -> Line:
        """Tells of a trigger only by what they see it work on, and never of its `when`."""
        witness, owner = self.witness, event.who
        seen = join_words([witness.names[each] for each in event.targets if witness.sees(each)])
        if not (seen and event.name):
            return []
        if owner is None or event.zone is not None:
            name = event.name if event.zone is None else witness.zone_names[event.zone]
            return [Span(f"{name} catches {seen}", "warning")]
        on = "" if event.targets == (owner,) else f" on {seen}"
        return self._sentence(owner, f"uses {event.name}{on}", "warning")

    def _harm(self, event: combatant.LifeChanged) -> Line:
        who, by, amount = event.who, event.by, event.amount
        if by is None or not self.witness.sees(by):
            return self._sentence(who, "is hit" if event.spares_life else f"takes {amount} damage")
        if self._trigger is None or event.cause == BLOW_CAUSE:
            return self._between(
                by, "hits", who, "" if event.spares_life else f" for {amount}", "text"
            )
        cause = f" from {event.cause}" if event.cause == self._trigger else ""
        return self._sentence(who, f"takes {amount} damage{cause}")

    def _line(self, event: Event) -> Line:
        if is_on_the_way_out(event, self._ruleset):
            return []
        if title := chapter_title(event, self._ruleset):
            self._has_begun = True
            return chapter_heading(title)
        match event:
            case bookkeeping.Noted(text, is_public=True):
                return [Span(text, NARRATION)]
            case flow.Decided(winner):
                return [Span(seen_verdict(self.witness, winner), "accent bold")]
            case combatant.Joined(who) | combatant.Changed(who, "hidden", False) if self._has_begun:
                return self._sentence(who, "appears", "warning")
            case combatant.Changed(who, "name" | "known_as") if self.witness.former_name:
                return [
                    Span(f"{self.witness.former_name} is now called ", "muted"),
                    self._name(who),
                ]
            case combat.Tested(attack, blows=()) if attack.style == "melee":
                return self._between(
                    attack.attacker, "and", attack.defender, " trade blows in vain", "muted"
                )
            case combat.Tested(attack, blows=()):
                return self._between(attack.attacker, "misses", attack.defender, "", "muted")
            case combatant.LifeChanged(_, "harm"):
                return self._harm(event)
            case combatant.LifeChanged(who, "heal", amount=amount):
                return self._sentence(who, f"recovers {amount}")
            case combatant.StatusChanged(who, status):
                return self._sentence(who, STATUS_CHANGES[status], "warning")
            case combatant.Transformed(who):
                return self._sentence(who, "changes shape", "warning")
            case combatant.Moved(who, _, after, length) if length:
                return self._sentence(who, f"moves to {self._describe_place(after)}", "muted")
            case terrain.SquaresChanged((door, *_), _, int(who)) if self._sees_square(door):
                return self._sentence(
                    who, f"opens the door at {self._describe_place(door)}", "muted"
                )
            case combatant.Marked(who, mark, on=True) if mark in self._ruleset.shown_marks:
                return self._sentence(who, self._ruleset.shown_marks[mark], "muted")
            case combatant.ConditionSet(who, condition, quietly=False):
                return self._sentence(who, f"{is_or_has(condition)} {condition.name}", "muted")
            case combatant.ConditionEnded(who, name):
                return self._sentence(who, f"is no longer {name}", "muted")
            case abilities.AbilityUsed(who, name, targets):
                seen = [self.witness.names[each] for each in targets if self.witness.sees(each)]
                on = f" on {join_words(seen)}" if seen and targets != (who,) else ""
                return self._sentence(who, f"uses {name}{on}", "warning")
            case triggers.SetOff():
                return self._set_off(event)
            case combatant.Changed(who, "guarding", int(ward)):
                return self._between(who, "guards", ward, "", "muted")
            case flow.TurnDelayed(who):
                return self._sentence(who, "delays", "muted")
            case combat.Checked((who,), is_public=True) if not self.witness.has_fled(who):
                return self._sentence(who, check_in_words(event), "warning")
        return []


class RunningStory:
    """The last lines of a fight that is going on. It leaves out plain moves."""

    def __init__(self, history: History, max_lines: int) -> None:
        self._history, self._lines = history, deque[Line](maxlen=max_lines)
        self._log: PlayersLog | None = None
        self._last_read: Record | None = None
        self._count = 0  # Of the steps read.

    def lines(self) -> list[Line]:
        steps = self._history.steps
        if self._log and self._count <= len(steps) and steps[self._count - 1] is self._last_read:
            told = self._log.follow(steps[self._count :])
        else:
            self._log = PlayersLog(self._history)
            self._lines.clear()
            told = self._log.events_with_lines(_STEPS_A_LINE * (self._lines.maxlen or 0))
        witness = self._log.witness
        self._lines.extend(
            line
            for event, line in told
            if line
            and (
                not isinstance(event, combatant.Moved)
                or witness.came_into_sight
                or witness.glimpsed
            )
        )
        self._last_read, self._count = steps[-1], len(steps)
        return list(self._lines)
