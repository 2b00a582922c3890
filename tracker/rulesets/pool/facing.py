"""Who faces whom. `pool` has no distances, so each simply faces its last target."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed
from tracker.engine.guards import check_enemies, named_in
from tracker.engine.pending import RuleCommand
from tracker.rulesets.pool.sheet import PoolFight


def face(fight: PoolFight, command: RuleCommand) -> list[Event]:
    who, target = named_in(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "last_target", target.id)]


def face_each_other(fight: PoolFight, command: RuleCommand) -> list[Event]:
    return face(fight, command) + face(fight, command._replace(who=command.who[::-1]))


def face_nobody(fight: PoolFight, command: RuleCommand) -> list[Event]:
    involved = [who for who in fight.present() if {who.id, who.last_target} & set(command.who)]
    return [Changed(who.id, "last_target", None) for who in involved]
