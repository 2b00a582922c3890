"""The GM's say over who fights whom: pair, free and flank."""

from tracker.engine.combatants.attack import pair_of
from tracker.engine.events import Event
from tracker.engine.events.combat import Paired, Unpaired
from tracker.engine.events.combatant import Changed, Marked
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import check_enemies, check_in_play, named_in
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.rulesets.adventure.melee.front import FREE


def pair(fight: Fight, command: RuleCommand) -> list[Event]:
    both = [check_in_play(who) for who in named_in(fight, command)]
    if fight.decided:
        raise Refusal("The fight is decided. Add or revive an enemy to reopen it.")
    events: list[Event] = [Marked(who.id, FREE, on=False) for who in both if FREE in who.marks]
    events += [Changed(who.id, "flanking", None) for who in both if who.flanking is not None]
    return [*events, Paired((pair_of(*command.who),), by_gm=True)]


def free(fight: Fight, command: RuleCommand) -> list[Event]:
    freed = [check_in_play(who) for who in named_in(fight, command)]
    return [
        *[Marked(who.id, FREE, until="turn ends") for who in freed],
        *_unpair(fight, command.who),
    ]


def flank(fight: Fight, command: RuleCommand) -> list[Event]:
    who, target = named_in(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "flanking", target.id), *_unpair(fight, (who.id,))]


def _unpair(fight: Fight, ids: tuple[int, ...]) -> list[Event]:
    pairs = tuple(pair for pair in fight.pairs if set(pair) & set(ids))
    return [Unpaired(pairs)] if pairs else []
