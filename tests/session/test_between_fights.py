import pytest

from tests.support import BOW, Table, d20, d20_foe, d20_pc, encounter, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.saved_parties import find_party
from tracker.odds.rests import Rest
from tracker.session.between_fights import rested

HEROES = encounter(pc("Ann", ranged=BOW | {"ammo": 5}, abilities=["potion uses 2"]), foe("Orc"))
NAMED = 'party = "Heroes"\n' + encounter(foe("Rat"))


def test_loot_adds_up_and_goes_where_it_is_used():
    table = Table(HEROES).say("loot Ann 1,000 gold, 12 arrows, 3 bolts, +1 ring, 2 potions")
    ann = table.say("loot Ann -30 Gold, arrow, bolt").restart()["Ann"]
    assert ann.loot == ("970 gold", "4 bolts", "+1 ring")
    assert (ann.sheet.ranged.ammo, ann.abilities[0].uses) == (18, 4)
    table.refuses("loot Ann -971 gold", "only 970")
    table.refuses("loot Ann -19 arrows", "only 18")
    table.refuses("loot Ann 0 gold", "Say what is found")
    assert table.say("undo")["Ann"].loot == ("1000 gold", "3 bolts", "+1 ring")


def test_loot_of_the_fight_and_of_the_file_both_count_once():
    Table(HEROES).say("loot Ann 10 gold, key", "party Heroes")
    table, path = Table(NAMED), find_party("Heroes")
    path.write_text(path.read_text().replace('"10 gold"', '"15 gold", "map"'))
    table.say("loot Ann 30 gold, -key", "party", "party")
    assert Table(NAMED)["Ann"].loot == ("45 gold", "map")


def test_a_column_called_loot_stays_the_gms_own():
    table = Table(d20(d20_pc("Ann", Loot="a ring"), d20_foe("Orc"), rules="basic"))
    ann = table.say("loot Ann 3 gold")["Ann"]
    assert (ann.sheet.further_fields["Loot"], ann.loot) == ("a ring", ("3 gold",))


@pytest.mark.parametrize(("words", "left"), [((), 6), (("care",), 4), (("unsheltered",), 7)])
def test_a_rest_takes_the_tables_die(words, left):
    party = read_encounter_file(written(encounter(pc("Ann", wounds=10))))
    assert rested(party.entries[0], party, Rest(words), "4").basics.wounds == left
