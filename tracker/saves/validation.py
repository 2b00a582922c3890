"""Checks what a checksum cannot: that a save's steps make a fight that can be shown and played."""

from collections.abc import Callable, Iterable
from typing import Any

from tracker.engine.combatants.combatant import MAX_SIZE, Place
from tracker.engine.events import Event
from tracker.engine.events.abilities import ZoneSet
from tracker.engine.events.combatant import Joined, Moved
from tracker.engine.rolls import RollResult
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.saves.history import History


def _rollers(rolls: Iterable[RollResult]) -> list[int | None]:
    return [roll.who for roll in rolls]


_FIELDS_WITH_IDS = ("flanking", "guarding", "last_target")
# By kind of event, the ids that it holds. The other kinds raise when applied to an unknown id.
_IDS_IN: dict[str, Callable[[Any], Iterable[int | None]]] = {
    "life": lambda event: [event.by, *_rollers(event.rolls + event.subtracted)],
    "tested": lambda event: [
        *event.attack.both,
        *event.parried,
        *[who for blow in event.blows for who in (blow.striker, blow.target)],
        *_rollers(event.rolls),
    ],
    "checked": lambda event: [*event.who, *_rollers(event.rolls)],
    "amount-rolled": lambda event: [event.who, *_rollers(event.rolls)],
    "ability-used": lambda event: [event.who, *event.targets],
    "squares": lambda event: [event.by],
    "happened": lambda event: [
        event.happening.who,
        event.happening.other,
        *event.happening.targets,
    ],
    "orders": lambda event: [event.who, *event.targets],
    "set-off": lambda event: [event.who, event.subject, *event.targets],
    "save-failed": lambda event: [event.who, event.by],
    "march": lambda event: event.who,
    "turn-passed": lambda event: [event.who],
    "zone": lambda event: [event.zone.user, *event.zone.members, *event.zone.timer.point.who],
    "turn-delayed": lambda event: [event.who],
    "interrupted": lambda event: [
        *event.interruption.waiting,
        event.interruption.turn,
        *(event.interruption.attack.both if event.interruption.attack else ()),
        *[who for blow in event.interruption.blows for who in (blow.striker, blow.target)],
    ],
    "initiative": lambda event: _rollers(event.rolls),
    "engaged": lambda event: event.attack.both,
    "disengaged": lambda event: event.attack.both,
    "left-hidden": lambda event: [event.who],
    "errands": lambda event: [who for command in event.commands for who in command.who],
    "changed": lambda event: [event.value] if event.field in _FIELDS_WITH_IDS else [],
    "condition": lambda event: [*event.condition.point.who, event.condition.source],
}


def first_invalid_record(history: History) -> int | None:
    """The number of the first record that does not fit, or None."""
    try:
        fight = history.fight
    except (LookupError, ValueError):
        return history.failed_record
    known, phases = {None, *fight.combatants}, history.ruleset.machine.phases
    for step in history.steps:
        for event in step.events:
            ids_in = _IDS_IN.get(event.kind)
            if ids_in and not known.issuperset(ids_in(event)):
                return step.n
            if event.kind == "phase" and event.phase not in phases:
                return step.n
            if fight.map and not all(map(fight.map.terrain.contains, _places_in(event, fight))):
                return step.n
    return None if _is_playable(fight, history.ruleset) else history.steps[-1].n


def _places_in(event: Event, fight: Fight) -> tuple[Place, ...]:
    if isinstance(event, Moved):
        return (event.before, event.after, *event.via)
    if isinstance(event, ZoneSet) and event.zone.area:
        return event.zone.area.starts
    return fight.battlefield.squares_of(event.profile) if isinstance(event, Joined) else ()


def _is_playable(fight: Fight, ruleset: Ruleset) -> bool:
    return (
        (fight.attack is not None or not ruleset.machine.phases[fight.phase].needs_attack)
        and all(ruleset.find_command(command.name) for command in fight.pending_commands)
        and all(each.phase in ruleset.machine.phases for each in fight.interruptions)
        and list(range(1, len(fight.order) + 1)) == sorted(fight.combatants)
        and all(
            isinstance(who.name, str)
            and isinstance(who.side, str)
            and isinstance(who.max_life, int)
            and who.max_life > 0
            and who.size in range(1, MAX_SIZE + 1)
            and 0 <= who.life <= who.max_life
            and who.rank == rank
            for rank, who in enumerate(fight.order)
        )
    )
