"""The fights that are measured."""

import shutil

from tests.support import BOW, Table, d20, d20_foe, d20_pc, encounter, foe, on_map, pc

PC = {"str": 13, "dex": 13, "weapon": {"name": "sword", "reach": 1, "damage": 2}, "armour": 3}
FOE = {"str": 11, "dex": 12, "weapon": {"name": "club", "damage": 1}, "armour": 2}
FOUR_AGAINST_SIX = encounter(pc("Hero", count=4, lp=14, **PC), foe("Orc", count=6, lp=9, **FOE))
D20_FOUR_AGAINST_SIX = d20(
    d20_pc("Hero", count=4, hp=14, ac=15, attacks=["sword +5 1d8+3 slashing"]),
    d20_foe("Orc", count=6, hp=9, ac=12, attacks=["club +3 1d6+1 bludgeoning"]),
)


def hall(side):
    """So many squares each way, with pillars, hard going and a wall with gaps in the middle."""

    def tile(row, column):
        if column == side // 2:
            return "." if row % 6 in (3, 4) else "#"
        return {(2, 2): "#", (5, 4): "%", (0, 3): "~"}.get((row % 6, column % 6), ".")

    return " ".join("".join(tile(row, column) for column in range(side)) for row in range(side))


def on_a_map(side, party=4, foes=6, lives=(14, 9), **foe_fields):
    heroes = pc("Hero", count=party, lp=lives[0], **PC)
    return on_map(hall(side), heroes, foe("Orc", count=foes, lp=lives[1], **FOE, **foe_fields))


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


WITH_BOWS = on_map(
    hall(20),
    pc("Hero", count=4, lp=14, **PC),
    foe("Orc", count=4, lp=9, **FOE),
    foe("Archer", count=2, lp=9, ranged=BOW, **FOE),
)
