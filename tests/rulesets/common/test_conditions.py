import pytest

from tests.support import BRAWL, DUEL, Table, encounter, foe, pc


def rounds_left(table, name):
    return [condition.rounds for condition in table[name].conditions]


@pytest.fixture
def late():
    """A is marked for one round on C's turn."""
    table = Table(encounter(pc("A"), pc("B"), pc("C"), foe("G"), distance=90))
    return table.say("next", "next", "condition A marked 1", "next", "next")


def test_it_lasts_until_the_same_point_of_the_next_round(late):
    assert rounds_left(late.say("next"), "A") == [1]
    assert rounds_left(late.say("next"), "A") == []


@pytest.mark.parametrize("line", ["remove C", "damage C 99", "hide C"])
def test_whoever_has_left(late, line):
    assert rounds_left(late.say(line, "next"), "A") == [1]
    assert rounds_left(late.say("next"), "A") == []


@pytest.mark.parametrize("line", ["order C 1", "order B 4", "add goblin at 90"])
def test_no_duration_ticks_on_a_change_of_order(late, line):
    assert rounds_left(late.say("next", line), "A") == [1]


def test_it_counts_down_in_the_melee():
    table = Table(encounter(pc("A"), pc("B"), foe("G", count=2))).say("next", "condition A x 2")
    assert [rounds_left(table.say("next"), "A") for _ in range(4)] == [[2], [1], [1], []]


def test_modifiers_show_by_name():
    table = Table(DUEL).say("condition Warrior prone", "condition Warrior shielded")
    table.say("condition Kobold raging 2 test +1 damage +3", 7, 7, 7)
    assert table.log[-4:-1] == [
        "Warrior [7 on 2d6] +1 DEX +1 level +1 reach −2 prone = 8",
        "Kobold [7 on 2d6] +2 DEX +1 level +1 raging = 11 Kobold hits Warrior",
        "Kobold [7 on 2d6] +1 dagger +3 raging −5 gambeson −1 shielded = 5 Warrior 12 → 7 LP",
    ]


def test_modifiers_count_in_pool_too():
    table = Table(BRAWL).say("condition Pyro prone", "condition Pyro shielded", 4, 5, 12)
    assert table["Pyro"].life == 30 - (12 - 3 - 1)


def test_the_stunned_wound_nobody():
    assert Table(DUEL).say("condition Kobold stunned", 2, 12).at == (2, "test", None)


def test_any_word_is_a_label_and_can_be_cleared():
    table = Table(DUEL).say("condition Kobold On fire")
    assert table.json["combatants"][1]["conditions"] == ["On fire"]
    table.refuses("clear Kobold on fore", 'Did you mean "On fire"')
    assert table.say("clear Kobold on fire")["Kobold"].conditions == ()


def test_setting_it_again_keeps_its_effects():
    table = Table(DUEL).say(
        "condition Kobold blessed 2 test +2", "condition Kobold Blessed 3 damage +1"
    )
    (blessed,) = table["Kobold"].conditions
    assert (blessed.rounds, dict(blessed.effects)) == (3, {"test": 2, "damage": 1})


@pytest.mark.parametrize(
    ("name", "total"), [("short range", 5 + 2 + 1 - 2), ("GM", 5 + 2 + 1 - 2), ("dark", 5 + 1 - 2)]
)
def test_its_name_never_replaces_a_modifier_of_ours(name, total):
    """Only a hindrance of the same name counts once."""
    table = Table(encounter(pc("A", ranged="sling"), foe("Orc"), distance=9, dex_roll="target"))
    table.say(f"condition Orc {name} shot -2", "attack Orc dark +1", 2)
    assert any(f"needs {total} " in line for line in table.log)
