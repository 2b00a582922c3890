"""Who faces whom, in a game without locks: each faces its last target."""

from tracker.engine.combatants.attack import Pair, pair_of
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.state import Fight


def faced_by(fight: Fight[SheetT], who: Combatant) -> Combatant[SheetT] | None:
    """Returns the combatant's last target, while both are still in the fight as enemies."""
    if who.last_target is None or not who.in_play:
        return None
    target = fight.combatants[who.last_target]
    return target if target.in_play and target.side != who.side else None


def facing_pairs(fight: Fight) -> list[Pair]:
    faced = [(who, faced_by(fight, who)) for who in fight.order]
    return list(dict.fromkeys(pair_of(who.id, target.id) for who, target in faced if target))
