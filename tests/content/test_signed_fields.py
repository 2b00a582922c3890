import pytest

from tests.support import Table, d20, d20_foe, d20_pc


@pytest.mark.parametrize("is_typed", [False, True])
def test_signs_in_an_entry_are_read_as_in_a_roster(is_typed):
    orc = d20_foe("Orc", str="+3", dex="-1", con=8, initiative="+2")
    table = Table(d20(d20_pc("Ann", initiative=5), *[orc] * (not is_typed)))
    if is_typed:
        table.say("add Orc hp 30 ac 15 str +3 dex -1 con 8 initiative +2")
    sheet = table["Orc"].sheet
    assert (sheet.str, sheet.dex, sheet.con, sheet.initiative_bonus) == (16, 8, 8, 2)
    assert table.asked == "Orc initiative"
    assert "Orc: STR +3 is read as a modifier: a score of 16." in table.log
