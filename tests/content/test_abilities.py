from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import Table, encounter, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.writer import write_encounter
from tracker.content.entries.abilities import ability_as_table, ability_as_text, read_abilities
from tracker.content.library.library import Library
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal
from tracker.rulesets.registry import ruleset_named


def read(value, rules="adventure"):
    return read_abilities(value, Library(ruleset_named(rules)))


@pytest.mark.parametrize(("rules", "least"), [("adventure", 25), ("pool", 8)])
def test_every_ability_of_ours_can_be_used(rules, least):
    names = Library(ruleset_named(rules)).names("ability")
    sheet = {"agl": 2} if rules == "pool" else {"level": 9}
    for some in (names[::2], names[1::2]):  # One combatant cannot have them all.
        table = Table(encounter(pc("A", **sheet, abilities=some), foe("B", **sheet)), dice="app")
        for name in some:
            if table["A"].find_ability(name).when:
                assert any(
                    "The GM sets off" in each for each in table.say(f"trigger {name} on B").log
                )
            else:
                assert f"A uses {name} on B" in table.say(f'use A "{name}" on B').log
            table.say("undo")
    assert len(names) >= least


@pytest.mark.parametrize(
    "value",
    [
        ["Potion uses 2"],
        "potion USES 2",
        [{"name": "potion", "uses": 2}],
        [{"from": "potion", "uses": "2"}],
        {"Name": "potion", "Healing": "2d6", "charges": 2.0},
    ],
)
def test_the_ways_to_write_one(value):
    (ability,) = read(value)
    assert (ability.name, ability.heal, ability.uses) == ("potion", "2d6", 2)


def test_words():
    text = (
        "holy fire damage 2d6 + 1 fire armor area 10 ft condition on fire test -1 damage -2 quick"
    )
    assert ability_as_table(read(text)[0]) == {
        "name": "holy fire",
        "damage": "2d6 + 1 fire",
        "armour": True,
        "condition": "on fire",
        "effects": {"test": -1, "damage": -2},
        "area": 3,
        "quick": True,
    }


def test_a_roster_lists_them_in_a_cell():
    text = 'name,str,dex,lp,abilities\nAnn,9,9,9,"potion, flame dart; ward"\n'
    (entry,) = read_encounter_file(written(text, "r.csv")).entries
    assert [each.name for each in entry.basics.abilities] == ["potion", "flame dart", "ward"]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (["poton"], 'Did you mean "potion"'),
        ([{"name": "x", "damge": "1d6"}], 'x: Unknown field "damge". Did you mean "damage"'),
        ([{"name": "x", "damage": "lots"}], "x: damage"),
        ([{"damage": "1d6"}], "name is missing"),
        ([{"name": "x", "save": "agl"}], "Use str, dex or knw"),
        ([{"name": "x", "effects": {"tst": 1}}], 'Did you mean "test"'),
        ([{"name": "x", "rounds": 2}], "sets none"),
        ([{"name": "x", "recharge": 7}], "from 1 to 6"),
        (["potion", "potion"], "given twice"),
        ([f"x{n} heal 1" for n in range(31)], "limit of 30"),
    ],
)
def test_errors_name_the_cause_and_the_line(value, message):
    text = encounter(pc("A", abilities=value))
    line = next(n for n, each in enumerate(text.split("\n"), 1) if each.startswith("abilities"))
    with pytest.raises(Refusal, match=f"line {line}: A: abilities: .*{message}"):
        read_encounter_file(written(text))


_NAMES = st.sampled_from(["potion", "ward", "quick heal", "a, b", "area 51", "Zoë's hex", "none"])
_TABLES = st.fixed_dictionaries(
    {"name": _NAMES, "damage": st.sampled_from(["none", 0, "2d6+1", "1d4 cold"])},
    optional={
        "heal": st.sampled_from([2, "1d6"]),
        "condition": st.sampled_from(["prone", "on fire", "save me"]),
        "effects": st.dictionaries(st.sampled_from(["test", "damage"]), st.sampled_from([-2, 1])),
        "range": st.integers(0, 9),
        "save": st.just("dex"),
        "on_save": st.sampled_from(["half", "none"]),
        "uses": st.integers(0, 2),
        "quick": st.booleans(),
    },
)


@given(table=_TABLES)
def test_whatever_is_written_reads_back(table):
    (ability,) = abilities = read([table])
    assert read([ability_as_table(ability)]) == abilities
    assert read([ability_as_text(ability, Library(ruleset_named("adventure")))]) == abilities


def test_they_are_kept_with_a_creature_and_a_party():
    table = Table(encounter(pc("Ann", abilities=["potion uses 3", "web"]), foe("Orc")), dice="app")
    table.say("use Ann potion", "use Ann web", "party Band", "keep Ann", "remove Ann", "add Ann")
    for abilities in (
        table["Ann 2"].abilities,
        read_party(Path("Band")).entries[0].basics.abilities,
    ):
        assert [(each.name, each.uses, each.ready) for each in abilities] == [
            ("potion", 2, True),
            ("web", None, True),
        ]


def test_the_builder_can_change_abilities_that_are_tables_of_their_own():
    path = written(encounter(pc("A")) + '[[party.abilities]]\nname = "x"\nheal = 2\n' + foe("B"))
    old = read_encounter_file(path)
    for abilities in (read("ward, potion"), ()):
        entries = [old.entries[0].with_basics(abilities=abilities), old.entries[1]]
        write_encounter(replace(old, entries=entries), path)
        assert read_encounter_file(path).entries == entries


@pytest.mark.parametrize("typed", ["potion uses 2", "potion uses = 2", "potion x2"])
def test_two_potions_as_people_type_them(typed):
    table = Table(encounter(pc("Ann", abilities=typed), foe("Orc")))
    assert [(each.name, each.uses) for each in table["Ann"].abilities] == [("potion", 2)]
