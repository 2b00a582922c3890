"""Checks what a checksum cannot: that a save's steps make a fight that can be shown and played."""

from collections.abc import Callable, Iterable
from typing import Any

from tracker.engine.state import Fight
from tracker.engine.values import Phase, RollResult
from tracker.saves.history import History


def _rollers(tallies: Iterable[RollResult]) -> list[int | None]:
    return [tally[0] for tally in tallies]


# By kind of event, those whom it names. The other kinds fail to apply to a stranger.
_NAMED: dict[str, Callable[[Any], Iterable[int | None]]] = {
    "life": lambda event: [event.by, *_rollers(event.tallies)],
    "tested": lambda e: [*e.attack[:2], *sum(e.blows, e.parried), *_rollers(e.tallies)],
    "checked": lambda event: [*event.who, *_rollers(event.tallies)],
    "engaged": lambda event: event.attack[:2],
    "disengaged": lambda event: event.attack[:2],
    "turn": lambda event: [event.who],
    "turn-ended": lambda event: [event.who],
    "left-hidden": lambda event: [event.who],
    "errands": lambda event: [who for errand in event.errands for who in errand.who],
    "changed": lambda event: [event.value] if event.field in ("flanking", "last_target") else [],
    "condition": lambda event: event.condition.point.who,
}


def first_invalid_record(history: History) -> int | None:
    """Its number, if there is one."""
    try:
        fight = history.fight
    except (LookupError, ValueError):
        return history.failed_record
    known = {None, *fight.combatants}
    for step in history.steps:
        for event in step.events:
            named = _NAMED.get(event.kind)
            if named and not known.issuperset(named(event)):
                return step.n
    return None if _can_go_on(fight, history) else history.steps[-1].n


def _can_go_on(fight: Fight, history: History) -> bool:
    verbs = {verb.name for verb in history.ruleset.verbs}
    return (
        fight.phase in history.ruleset.steps
        and (fight.attack is not None or fight.phase is not Phase.DAMAGE)
        and all(errand.verb in verbs for errand in fight.pending_commands)
        and list(range(1, len(fight.order) + 1)) == sorted(fight.combatants)
        and all(
            isinstance(who.name, str)
            and isinstance(who.side, str)
            and isinstance(who.max_life, int)
            and 0 <= who.life <= who.max_life > 0
            and who.rank == rank
            for rank, who in enumerate(fight.order)
        )
    )
