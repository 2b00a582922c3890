"""Words after a condition's name are understood or refused."""

import pytest

from tests.support import DUEL, Table, d20, d20_foe, d20_pc


def fight(**of_imp):
    order = [d20_pc("Ann", initiative=3), d20_foe("Imp", initiative=2, **of_imp)]
    return Table(d20(*order, d20_foe("Rat", initiative=1)))


def turns_with_it(table, name):
    turns = []
    while table[name].conditions and len(turns) < 9:
        turns.append(table.at[2])
        table.say("next")
    return " ".join(turns)


@pytest.mark.parametrize(
    ("words", "turns"),
    [
        ("until end of turn", "Imp"),
        ("until the end of this turn", "Imp"),
        ("until the end of the round", "Imp Rat"),
        ("until end of its next turn", "Imp Rat Ann"),
        ("until the start of her next turn", "Imp Rat"),
        ("until its next turn", "Imp Rat"),
        ("until the end of Rat's turn", "Imp Rat"),
        ("until the start of Imp’s next turn", "Imp Rat Ann"),
        ("until the end of Imp's next turn test -1", "Imp Rat Ann Imp"),
        ("by the smoke (1 round)", "Imp Rat Ann"),
        ("for one round", "Imp Rat Ann"),
        ("test -1 for 2 rounds", "Imp Rat Ann Imp Rat Ann"),
    ],
)
def test_how_long(words, turns):
    table = fight().say("next", f"condition Ann blinded {words}").restart()
    (blinded,) = table["Ann"].conditions
    assert (blinded.name, dict(blinded.effects)["advantage"]) == ("blinded", -1)
    assert turns_with_it(table, "Ann") == turns


def test_the_log_says_whose_turn_was_taken():
    table = fight().say("condition Imp dazed until end of turn")
    assert table.log[-1] == "Imp is dazed until the end of Ann's turn"


def test_in_a_melee_it_lasts_for_the_exchange():
    table = Table(DUEL).say("condition Kobold prone until end of turn", 12, 2)
    assert table["Kobold"].conditions
    assert not table.say("next")["Kobold"].conditions


@pytest.mark.parametrize(
    "words",
    [
        "blinded badly",
        "blinded, prone",
        "Paralysed and prone",
        "blinded until dawn",
        "blinded until next round",
        "blinded 2 until end of turn",
        "blinded for 1 minute",
    ],
)
def test_other_words_are_refused(words):
    fight().refuses(f"condition Imp {words}", "Cannot read")


@pytest.mark.parametrize("label", ['"blinded by love"', "cursed until dawn"])
def test_a_label_stays_whole(label):
    (condition,) = fight().say(f"condition Imp {label}")["Imp"].conditions
    assert (condition.name, condition.effects) == (label.strip('"'), ())


def test_a_label_that_looks_like_a_condition_is_pointed_out():
    tables = [
        fight(conditions=["blinded for now"]),
        fight(abilities=[{"name": "sand", "condition": "blinded for now"}]),
        fight().say("condition Imp blnded"),
        fight().say("condition Imp blind 1"),
        fight().say("set Imp ability sand condition badly blinded"),
    ]
    for table in tables:
        assert any("with none of the effects of blinded" in line for line in table.log)
    assert "only a label" in tables[0].session.notices[0]
