"""Who faces whom, and who can fight where there are guards or the house rule `frontage`."""

from collections import Counter

from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import check_enemies, named_in
from tracker.rulesets.common.guarding import ward_of
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight


def guard_of(fight: PoolFight, who: PoolCombatant) -> PoolCombatant | None:
    if not fight.has_guards:
        return None
    return next((guard for guard in fight.order if ward_of(fight, guard) is who), None)


def front(fight: PoolFight) -> set[int]:
    """Returns the ids of those who can fight: each side's first as entered, apart from wards."""
    wards = {ward.id for guard in fight.order if (ward := ward_of(fight, guard))}
    taken: Counter[str] = Counter()
    fighting = set()
    for who in sorted(fight.combatants.values(), key=lambda who: not who.front):
        if who.in_play and who.id not in wards:
            taken[who.side] += not who.flying  # A flier needs no place, and takes none.
            if who.flying or not 0 < fight.options.frontage < taken[who.side]:
                fighting.add(who.id)
    return fighting


def must_wait(fight: PoolFight, who: PoolCombatant) -> bool:
    return fight.options.frontage > 0 and who.id not in front(fight)


def are_all_at_hand(fight: PoolFight) -> bool:
    return not (fight.has_fliers or fight.has_guards or fight.has_holds or fight.options.frontage)


def enemies_at_hand(fight: PoolFight, who: PoolCombatant) -> list[PoolCombatant]:
    enemies = fight.enemies_of(who)
    if fight.has_fliers:
        enemies = [enemy for enemy in enemies if fight.can_strike(who, enemy)]
    if not (fight.has_guards or fight.options.frontage):
        return enemies
    fighting = front(fight)
    return [enemy for enemy in enemies if enemy.id in fighting]


def face(fight: PoolFight, command: RuleCommand) -> list[Event]:
    who, target = named_in(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "last_target", target.id)]


def face_each_other(fight: PoolFight, command: RuleCommand) -> list[Event]:
    return face(fight, command) + face(fight, command._replace(who=command.who[::-1]))


def face_nobody(fight: PoolFight, command: RuleCommand) -> list[Event]:
    involved = [who for who in fight.present() if {who.id, who.last_target} & set(command.who)]
    return [Changed(who.id, "last_target", None) for who in involved]
