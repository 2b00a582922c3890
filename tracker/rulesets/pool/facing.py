"""Who faces whom. `pool` has no distances, so each simply faces its last target."""

from tracker.engine.attack import Pair, pair_of
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed
from tracker.engine.guards import check_enemies, named_in
from tracker.engine.pending import RuleCommand
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight


def faced_by(fight: PoolFight, who: PoolCombatant) -> PoolCombatant | None:
    """Its last target, while both are still in the fight."""
    if who.last_target is None or not who.in_play:
        return None
    target = fight.combatants[who.last_target]
    return target if target.in_play and target.side != who.side else None


def facing_pairs(fight: PoolFight) -> list[Pair]:
    faced = [(who, faced_by(fight, who)) for who in fight.order]
    return list(dict.fromkeys(pair_of(who.id, target.id) for who, target in faced if target))


def face(fight: PoolFight, command: RuleCommand) -> list[Event]:
    who, target = named_in(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "last_target", target.id)]


def face_each_other(fight: PoolFight, command: RuleCommand) -> list[Event]:
    return face(fight, command) + face(fight, command._replace(who=command.who[::-1]))


def face_nobody(fight: PoolFight, command: RuleCommand) -> list[Event]:
    involved = [who for who in fight.present() if {who.id, who.last_target} & set(command.who)]
    return [Changed(who.id, "last_target", None) for who in involved]
