"""The fights that are measured."""

import shutil

from tests.support import Table, encounter, foe, pc

PC = {"str": 13, "dex": 13, "weapon": {"name": "sword", "reach": 1, "damage": 2}, "armour": 3}
FOE = {"str": 11, "dex": 12, "weapon": {"name": "club", "damage": 1}, "armour": 2}
FOUR_AGAINST_SIX = encounter(pc("Hero", count=4, lp=14, **PC), foe("Orc", count=6, lp=9, **FOE))


def melee(combatants, life=300):
    """It lasts, so that every key is a step and the forecast stays busy."""
    party = combatants // 3
    return encounter(
        pc("Hero", count=party, lp=life, **PC), foe("Orc", count=combatants - party, lp=life, **FOE)
    )


def played(text, steps):
    table = Table(text, "app")
    table.say(*[""] * steps).session.close()
    return table


def fresh_copy(table):
    return shutil.copy(table.session.journal.path, "copy.jsonl")
