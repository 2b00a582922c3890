"""Finds the mistakes in a trigger that show only against a fight: its names, squares and orders."""

from collections.abc import Callable
from functools import partial

from tracker.engine.battlefield.terrain import WALL
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.resources import Cost, pools_for
from tracker.engine.combatants.when import WhenClause
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.orders import read_order
from tracker.engine.rulings.terrain import toggled_door
from tracker.engine.state import Fight
from tracker.engine.triggers.names import names_for
from tracker.engine.triggers.traps import places_named
from tracker.errors import Refusal, unknown_word
from tracker.text import nearest, quoted


def mistakes_in(
    fight: Fight, ruleset: Ruleset, owner: Combatant | None, ability: Ability
) -> list[tuple[str, str]]:
    """Returns each mistake, beside the name of the field in which it stands."""
    owner_id, mistakes = owner.id if owner else None, []

    def check(field: str, read: Callable[[], object], quote: str = "") -> None:
        try:
            read()
        except Refusal as refusal:
            mistakes.append((field, f"{field}: {quote and f'{quoted(quote)}: '}{refusal}"))

    if clause := ability.clause:
        if clause.who:
            check("when", lambda: names_for(fight, owner_id).resolve(clause.who))
        if clause.where:
            check("when", partial(_check_places, fight, clause))
    if on := ability.on:
        check("on", lambda: names_for(fight, owner_id).resolve(on))
    if ability.at:
        check("at", partial(places_named, fight.battlefield, ability.at))
    if owner and (cost := ability.cost):
        check("costs", partial(_check_cost, owner, cost))
    for line in ability.do:
        check("do", partial(read_order, fight, ruleset, line, owner_id), line)
    return mistakes


def _check_places(fight: Fight, clause: WhenClause) -> None:
    places = places_named(fight.battlefield, clause.where)
    if clause.kind == "door opens":
        toggled_door(fight, min(places))
    elif fight.map and all(fight.map.terrain.tiles[place] == WALL for place in places):
        raise Refusal(f"Nobody can enter {clause.where}: it is wall.")


def _check_cost(owner: Combatant, cost: Cost) -> None:
    """Refuses a misspelt pool. One that the owner simply lacks is not counted."""
    names = [each.name for each in owner.resources]
    if cost.pool and not pools_for(owner.resources, cost) and nearest(cost.pool, names):
        raise unknown_word("resource", cost.pool, names)
