"""The library that comes with `d20`. The expected figures are the SRD's."""

import json
from pathlib import Path

import pytest

from tests.golden.transcripts import tracker
from tests.support import LONG, Table, d20, d20_foe, d20_pc, entry, written
from tracker.content.entries.abilities import ability_as_table, ability_as_text, read_ability
from tracker.content.games import find_ruleset
from tracker.content.library import imported
from tracker.content.library.library import ABILITIES, CREATURES, Library
from tracker.engine.combatants.abilities import Ability
from tracker.files import paths

WHOLE = {"turns": "full"}
PARTY = [
    entry("party", each.title(), **{"from": f"Level 5 {each}"})
    for each in ("fighter", "rogue", "cleric", "wizard")
]


@pytest.fixture
def library():
    return Library(find_ruleset("d20", Path()))


def against(creature, **ann):
    """Ann goes first, and calls out her totals."""
    foe = entry("foes", "Foe", initiative=1, **{"from": creature})
    return Table(d20(d20_pc("Ann", initiative=20, **ann), foe, options=WHOLE))


def test_every_ability_is_written_as_it_is_read(library):
    for name in library.names(ABILITIES):
        usual = read_ability(name, library)
        assert ability_as_text(usual, library) == name
        for each in (usual.changed(uses=7), Ability(name=name), Ability(name=name, damage="1d4")):
            assert read_ability(ability_as_text(each, library), library) == each
            assert read_ability(ability_as_table(each), library) == each
    assert library.warnings == []


def test_every_ability_can_be_used(library):
    table = Table(d20(d20_pc("Ann", hp=9000), d20_foe("Ogre", hp=9000), options=WHOLE), "app")
    for name in library.names(ABILITIES):
        ability = read_ability(name, library)
        whom = "Ann" if ability.range == 0 else "Ogre"
        table.say(f"set Ann ability {name}")
        if not (ability.always or name == "destroy undead"):  # That leaves no condition.
            line = 'trigger "{}" on {}' if ability.when else 'use Ann "{}" on {} anyway'
            table.say(line.format(name, whom))
            assert ability.condition in (None, *[each.name for each in table[whom].conditions]) or (
                ability.save or ability.attack or ability.contest or ability.up_to_life
            ), name
            table.say("undo")
        table.say("undo")


def test_every_creature_fights(library):
    names = library.names(CREATURES)
    entries = [
        entry("foes" if index % 2 else "party", name, player=False, **{"from": name})
        for index, name in enumerate(names)
    ]
    table = Table(d20(*entries, options=WHOLE), "app").say("auto" if LONG else "round")
    assert table.json["round"] > 1 and len(table.names) == len(names) >= 30
    assert not [line for line in table.log if "only a label" in line]


@pytest.mark.parametrize(
    ("caster", "difficulty"),
    [("Mage", 14), ("Archmage", 17), ("Priest", 13), ("Cult fanatic", 11), ("Druid", 12)],
)
def test_a_spell_has_its_casters_difficulty(caster, difficulty):
    table = against(caster).say("set Foe ability sacred flame", "use Foe sacred flame on Ann")
    table.say(5, difficulty - 1)
    assert table["Ann"].life == 25
    assert table.say("undo", difficulty)["Ann"].life == 30


def test_a_parry_turns_one_blow_only():
    table = against("Knight", attack_count=2).say("attack Foe", 19, "yes", "attack Foe", 19, 7)
    assert table["Foe"].life == 52 - 7


def test_an_uncanny_dodge_halves_one_blow_only():
    table = against("Level 5 rogue", attack_count=2)
    table.say("attack Foe", 19, "yes", "9 slashing", "attack Foe", 19, "9 slashing")
    assert table["Foe"].life == 38 - 4 - 9


def test_four_pcs_of_level_5_seldom_beat_an_adult_red_dragon():
    dragon = entry("foes", "Dragon", **{"from": "Adult red dragon"})
    path = written(d20(*PARTY, dragon, distance=60, options=WHOLE))
    arguments = ("--fights", 2000 if LONG else 40, "--seed", 1, "--cores", 1, "--json")
    assert json.loads(tracker("simulate", path, *arguments))["wins"].get("party", 0) < 0.1


@pytest.mark.parametrize(
    ("given", "fields"),
    [
        ("fireball damage 8d6 range 100", {"damage": "8d6", "range": 100}),
        ("bless test +1 rounds 3", {"condition": "bless", "effects": {"test": 1}, "rounds": 3}),
        ("shield uses 3", {"uses": 3}),
        ("potion x2", {"uses": 2}),
        ({"name": "shield"}, {}),
        ({"name": "rage", "uses": 3, "quick": True}, {"uses": 3, "quick": True}),
    ],
)
def test_a_gms_ability_takes_nothing_from_ours_of_the_same_name(library, given, fields):
    assert read_ability(given, library).model_dump(exclude_defaults=True, exclude="name") == fields


@pytest.mark.parametrize("given", ["from potion x2", {"from": "potion", "uses": 2}])
def test_from_starts_from_ours(library, given):
    assert read_ability(given, library) == Ability(
        name="potion", heal="2d4+2", uses=2, magical=True
    )


def test_the_gms_library_and_imports_come_first(library):
    written(
        '[[ability]]\nname = "fireball"\ndamage = "1d4"\n'
        '[[creature]]\nname = "Wolfhound"\nhp = 3\nac = 9\n',
        paths.library_folder() / "d20.toml",
    )
    imported.add_creatures("d20", [{"name": "Troll", "hp": 5, "ac": 9}], Path("trolls.csv"))
    own = Ability(name="fireball", damage="1d4", uses=2)
    assert read_ability("fireball uses 2", library) == own
    table = against("Troll").say("add wolf")
    assert (table["Foe"].life, table["Wolfhound"].life) == (5, 3)


def test_add_copies_one_who_is_in_the_fight_before_it_takes_ours():
    table = Table(d20(d20_pc("Ann"), d20_foe("Goblin", hp=3))).say("add Goblin", "add wolves")
    assert sorted(who.max_life for who in table.fight.present()) == [3, 3, 11, 30]
