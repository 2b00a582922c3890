"""A file that was cut short or mistyped is named as the cause."""

import pytest

from tests.support import Table, d20, d20_foe, d20_pc, entry, written
from tracker.errors import Refusal
from tracker.files import paths


@pytest.mark.parametrize(("field", "name"), [("rules", "game.toml"), ("map", "cave.txt")])
def test_an_empty_game_or_map(field, name):
    written("\n", name)
    with pytest.raises(Refusal, match=f"{name}: The file is empty"):
        Table(d20(d20_pc("A"), d20_foe("B"), **{field: name}))


@pytest.mark.parametrize(
    ("text", "cause"), [("", "The file is empty"), ('name = "The Lant', "This is not valid TOML")]
)
def test_a_saved_party_whose_name_cannot_be_read(text, cause):
    written(text, paths.parties_folder() / "the-lanterns.toml")
    with pytest.raises(Refusal, match=f"the-lanterns.toml: {cause}"):
        Table(d20(d20_foe("B"), party="The Lanterns"))


def test_a_full_stop_after_types_of_damage_does_not_count():
    table = Table(d20(d20_pc("A"), d20_foe("B", resists="cold, fire.")))
    assert table["B"].sheet.resists == ("cold", "fire")


def in_a_game_whose_stat_is(default):
    written(f'[stats]\nweapon = "{default}"\n', "game.toml")
    return Table(d20(entry("party", "A", hp=5), entry("foes", "B", hp=5), rules="game.toml"))


@pytest.mark.parametrize(("default", "kept"), [("1d6\\u001b!", "1d6!"), (" 0", 0)])
def test_a_stats_default_is_the_same_after_a_restart(default, kept):
    table = in_a_game_whose_stat_is(default)
    assert table["A"].sheet.weapon == table.restart()["A"].sheet.weapon == kept


@pytest.mark.parametrize(
    "default", ["max(1d6, 2)", "2000000", "a " * 1_001], ids=["formula", "large", "long"]
)
def test_a_default_that_no_sheet_can_hold_is_refused_before_it_gets_into_a_save(default):
    with pytest.raises(Refusal, match=r"game\.toml, line 2: .*weapon"):
        in_a_game_whose_stat_is(default).restart()
