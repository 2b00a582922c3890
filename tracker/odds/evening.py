"""Several fights in a row, into each of which the party carries what the last has done to it."""

from tracker.engine.combatants.combatant import Status
from tracker.engine.rules.life import status_at_zero
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight


def party_has_won(fight: Fight) -> bool:
    return fight.decided and any(who.in_party and who.side == fight.winner for who in fight.order)


def carry_over(ended: Fight, coming: Fight, ruleset: Ruleset) -> None:
    """Carries the party's state into the coming fight, matching its members by name."""
    survivors = {who.name: who for who in ended.order if who.in_party}
    for who in coming.order:
        if not (who.in_party and (old := survivors.get(who.name))):
            continue
        who.life, who.max_life = old.life, old.max_life
        who.sheet, who.cache = old.sheet.after_fight(), None
        is_up = old.life or old.is_active
        alive: Status = "active" if is_up else status_at_zero(ended.options, old.player)
        who.status = "dead" if old.status == "dead" else alive
        who.abilities = tuple(each.after_fight() for each in old.abilities)
        who.resources, who.loot = old.resources, old.loot
        who.conditions = tuple(filter(ruleset.outlasts_the_fight, old.conditions))
        coming.refresh_conditions(who)
        coming.refresh(who)
    coming.trigger_cache = None
