"""Words that the GM's screen and the players' have in common."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from tracker.engine.combatants.combatant import Profile, Status
from tracker.engine.combatants.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.events.flow import PhaseEntered, RoundBegan
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.text import keyword
from tracker.views.lines import MAX_NAME_WIDTH, Line, Span, percent, shorten_name

STATUS_CHANGES: dict[Status, str] = {
    "active": "is active again",
    "unconscious": "falls unconscious",
    "dead": "is dead",
    "fled": "flees",
    "surrendered": "surrenders",
}


def condition_text(condition: Condition) -> str:
    name = f"secretly {condition.name}" if condition.is_secret else condition.name
    return name if condition.rounds is None else f"{name} ({condition.rounds})"


def place_text(fight: Fight, who: Profile) -> str:
    """Empty in a game without distances."""
    return fight.battlefield.describe(fight.battlefield.place_of(who))


def value_text(value: object) -> str:
    """A field's value as a GM would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def fights_won_text(count: int) -> str:
    return f"{count} {'fight' if count == 1 else 'fights'} won"


def is_on_the_way_out(event: Event, ruleset: Ruleset) -> bool:
    """Says whether it sets or ends a condition that becomes a status, whose line tells it all."""
    if isinstance(event, ConditionSet):
        return keyword(event.condition.name) in ruleset.mechanics.exits
    return isinstance(event, ConditionEnded) and keyword(event.name) in ruleset.mechanics.exits


def verdict(winner: str | None) -> str:
    return "Nobody wins." if winner is None else f"Victory: {winner}."


def chapter_title(event: Event, ruleset: Ruleset) -> str:
    """Of the part of the log that the event begins. Most begin none."""
    if isinstance(event, RoundBegan):
        return f"Round {event.round}"
    return ruleset.machine.phases[event.phase].heading if isinstance(event, PhaseEntered) else ""


def chapter_heading(title: str) -> Line:
    return [Span(f"── {title} ──", "accent bold")]


class OddsText(NamedTuple):
    sentence: str = ""
    more: str = ""  # A second sentence, for where there is room.
    brief: str = ""  # For a row that names the target already.
    in_danger: int | None = None  # Who is at least as likely to drop as not.

    def __str__(self) -> str:
        return f"{self.sentence} {self.more}".strip()


def outcomes_text(outcomes: Iterable[tuple[str, Fraction]]) -> str:
    return ", ".join(f"{name} {percent(chance)}" for name, chance in outcomes)


def average_damage(mean: Fraction) -> str:
    return f"Average damage {float(mean):.1f}."


def short_name(fight: Fight, who_id: int) -> str:
    return shorten_name(fight.combatants[who_id].name, MAX_NAME_WIDTH)


def is_or_has(condition: Condition) -> str:
    """Returns the verb for a condition. One with levels is a noun, such as `exhaustion`."""
    return "has" if condition.level else "is"
