"""What the players may see. Nothing reaches them unless it is listed here."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.combatant import Combatant
from tracker.engine.events import Event, combat, combatant, flow
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.text import fold, split_number
from tracker.views.lines import Line, Span, side_role
from tracker.views.wording import (
    STATUS_CHANGES,
    chapter_heading,
    chapter_title,
    condition_text,
    place_text,
    verdict,
)


class SeenCombatant(NamedTuple):
    name: str
    side: str
    life: tuple[int, int] | None  # Only the party's.
    health: str
    status: str
    place: str
    conditions: list[str]
    opponents: list[str]
    acts: bool


class PlayersView(NamedTuple):
    name: str
    round: int
    life_unit: str
    now: str
    next: str
    combatants: list[SeenCombatant]


def seen_names(fight: Fight) -> dict[int, str]:
    """The names of those in sight, numbered so that the hidden leave no gap."""
    secret = [who.name for who in fight.order if who.hidden]
    secret += [name for name, in_hiding in fight.former_names.items() if in_hiding]
    gaps: dict[str, list[int]] = {}
    for stem, count in map(split_number, secret):
        insort(gaps.setdefault(fold(stem), []), count or 1)
    seen = {who.id: split_number(who.name) for who in fight.order if not who.hidden}
    in_sight = Counter(fold(stem) for stem, _ in seen.values())
    names = {}
    for who_id, (stem, count) in seen.items():
        missing = gaps.get(fold(stem), [])
        if missing and in_sight[fold(stem)] == 1:
            names[who_id] = stem
        elif count and (earlier := bisect_left(missing, count)):
            names[who_id] = f"{stem} {count - earlier}"
        else:
            names[who_id] = fight.combatants[who_id].name
    return names


def health_of(who: Combatant) -> str:
    if not who.life or who.status in ("dead", "unconscious"):
        return "down"
    if who.life == who.max_life:
        return "unhurt"
    return "badly hurt" if who.is_badly_hurt else "hurt"


def seen_verdict(fight: Fight, winner: str | None) -> str:
    in_sight = winner is None or any(who.side == winner and not who.hidden for who in fight.order)
    return verdict(winner) if in_sight else "The fight is decided."


def players_view(fight: Fight, ruleset: Ruleset) -> PlayersView:
    names = seen_names(fight)
    opponents: dict[int, list[str]] = {number: [] for number in names}
    for one, other in ruleset.facing(fight):
        if one in names and other in names:
            opponents[one].append(names[other])
            opponents[other].append(names[one])
    acting = (fight.turn,) if fight.turn is not None else fight.attack.both if fight.attack else ()

    def told(numbers: Iterable[int]) -> str:
        return " against ".join(names[number] for number in numbers if number in names)

    combatants = [
        SeenCombatant(
            names[who.id],
            who.side,
            (who.life, who.max_life) if who.in_party else None,
            health_of(who),
            who.status,
            place_text(fight, who),
            [condition_text(condition) for condition in who.conditions],
            opponents[who.id],
            who.id in acting,
        )
        for who in fight.present()
        if who.id in names
    ]
    now = seen_verdict(fight, fight.winner) if fight.decided else told(acting)
    return PlayersView(
        fight.name, fight.round, ruleset.life_unit, now, told(ruleset.up_next(fight)), combatants
    )


class PlayersLog:
    """Tells events in order. Those of anyone hidden then, or hidden now, are left out."""

    def __init__(self, fight: Fight, ruleset: Ruleset) -> None:
        self._fight, self._ruleset, self._names = fight, ruleset, seen_names(fight)
        self._hidden_then: set[int] = set()
        self._started = False

    def involves_hidden(self, *numbers: int | None) -> bool:
        return any(
            each is not None and (each in self._hidden_then or each not in self._names)
            for each in numbers
        )

    def lines(self, events: Iterable[Event]) -> list[Line]:
        return [line for event in events if (line := self._tell(event))]

    def last_lines(self, events: list[Event], count: int) -> list[Line]:
        """Up to so many, without telling a long fight from its start."""
        start = max(0, len(events) - 100 * count)
        self.lines(
            event for event in events[:start] if event.kind in ("joined", "changed", "round")
        )
        return self.lines(events[start:])[-count:]

    def _says(self, who: int, text: str, role: str = "text", whom: int | None = None) -> Line:
        if self.involves_hidden(who, whom):
            return []
        first, *second = (
            Span(self._names[each], side_role(self._fight.combatants[each].side))
            for each in (who, whom)
            if each is not None
        )
        before, _, after = text.partition("{}") if second else (text, "", "")
        return [first, Span(f" {before}", role), *second, Span(after, role)]

    def _tell(self, event: Event) -> Line:
        match event:
            case _ if title := chapter_title(event, self._ruleset):
                self._started = True
                return chapter_heading(title)
            case flow.Decided(winner):
                return [Span(seen_verdict(self._fight, winner), "accent bold")]
            case combatant.Joined(who, _, profile) if profile.hidden:
                self._hidden_then.add(who)
            case combatant.Changed(who, "hidden", True):
                self._hidden_then.add(who)
            case combatant.Joined(who) | combatant.Changed(who, "hidden", False):
                self._hidden_then.discard(who)
                return self._says(who, "appears", "warning") if self._started else []
            case combat.Tested(attack, _, ()):
                verb = "and {} trade blows in vain" if attack.style == "melee" else "misses {}"
                return self._says(attack.attacker, verb, "muted", attack.defender)
            case combatant.LifeChanged(who, "harm", amount=amount, by=int(by)):
                return self._says(by, f"hits {{}} for {amount}", "text", who)
            case combatant.LifeChanged(who, "harm" | "heal" as change, amount=amount):
                verb = "takes {} damage" if change == "harm" else "recovers {}"
                return self._says(who, verb.format(amount))
            case combatant.StatusChanged(who, status):
                return self._says(who, STATUS_CHANGES[status], "warning")
            case combatant.Moved(who, _, after, metres) if metres:
                return self._says(
                    who, f"moves to {self._fight.battlefield.describe(after)}", "muted"
                )
            case combatant.ConditionSet(who, condition, False):
                return self._says(who, f"is {condition.name}", "muted")
            case combatant.ConditionEnded(who, name):
                return self._says(who, f"is no longer {name}", "muted")
            case combat.Checked((who,), outcome, is_public=True):
                return self._says(who, outcome, "warning")
        return []


def describe_seen(seen: SeenCombatant, life_unit: str) -> list[str]:
    parts = [f"{seen.life[0]}/{seen.life[1]} {life_unit}" if seen.life else seen.health]
    parts += [] if seen.status == "active" else [seen.status]
    parts += [f"at {seen.place}"] if seen.place else []
    parts += [f"fights {', '.join(seen.opponents)}"] if seen.opponents else []
    return parts + seen.conditions
