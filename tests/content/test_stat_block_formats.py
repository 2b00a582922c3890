"""One creature of our own in every format, and the files that are refused."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support import TRACKER, written
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.errors import Refusal

SCORES = {
    "strength": 16,
    "dexterity": 12,
    "constitution": 14,
    "intelligence": 3,
    "wisdom": 10,
    "charisma": 8,
}
SHORT = {name[:3]: score for name, score in SCORES.items()}
MULTI = "The newt makes two bite attacks."
BITE = (
    "Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 7 (1d8 + 3) piercing damage "
    "plus 7 (2d6) poison damage."
)
STEAM = (
    "The newt blows a 15-foot cone of steam. Each creature in it must make a DC 12 Dexterity "
    "saving throw, taking 10 (3d6) fire damage on a failed save, or half as much damage on a "
    "successful one."
)
ACTIONS = {"Multiattack": MULTI, "Bite": BITE, "Steam (Recharge 5-6)": STEAM}
LISTED = [{"name": name, "desc": text} for name, text in ACTIONS.items()]
FROM_A_PDF = """KETTLE NEWT
Large beast, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 20 ft., ﬂy 40 ft.
STR
16 (+3)
DEX
12 (+1)
CON
14 (+2)
INT
3 (−4)
WIS
10 (+0)
CHA
8 (−1)
Saving Throws
Con +4
Damage Immunities ﬁre
Condition Immunities prone
Senses darkvision 60 ft., passive Perception
10
Challenge 2 (450 XP)
ACTIONS
Multiattack. The newt makes two bite
attacks.
Bite. Melee Weapon Attack: +5 to hit, reach 10 ft.,
one target. Hit: 7 (1d8 + 3) piercing damage plus 7 (2d6) poi-
son damage.
Steam (Recharge
5–6). The newt blows a 15-
foot cone of steam. Each creature in it must make a DC 12
Dexterity saving throw, taking 10 (3d6) ﬁre damage on a failed
save, or half as much damage on a successful one.
"""
OF_2024 = """Kettle Newt
Large Beast, Unaligned
AC 14 Initiative +1 (11)
HP 45 (6d10 + 12)
Speed 20 ft., Fly 40 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 16 +3 +3 Dex 12 +1 +1 Con 14 +2 +4
Int 3 −4 −4 Wis 10 +0 +0 Cha 8 −1 −1
Immunities Fire; Prone
CR 2 (XP 450; PB +2)
Actions
Multiattack. The newt makes two Bite attacks.
Bite. Melee Attack Roll: +5, reach 10 ft. Hit: 7 (1d8 + 3) Piercing damage
plus 7 (2d6) Poison damage.
Steam (Recharge 5–6). Dexterity Saving Throw: DC 12, each creature in a 15-foot Cone.
Failure: 10 (3d6) Fire damage. Success: Half damage.
"""
MARKDOWN = """___
> ## Kettle Newt
>*Large beast, unaligned*
> ___
> - **Armor Class** 14 ([hide](items/hide.md))
> - **Hit Points** 45 (`6d10 + 12`)
> - **Speed** 20 ft., fly 40 ft.
>___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|16 (+3)|12 (+1)|14 (+2)|3 (-4)|10 (+0)|8 (-1)|
>___
> - **Saving Throws** :: Con +4
> - **Damage Immunities** fire
> - **Condition Immunities** [[prone]]
> ### Actions
""" + "\n>\n".join(
    f"> ***{name}.*** {text.replace('Hit:', '*Hit:*')}" for name, text in ACTIONS.items()
)
BITS = SCORES | {
    "name": "Kettle Newt",
    "size": "Large",
    "armor_class": [
        {"type": "natural", "value": 12},
        {"type": "armor", "value": 14},
        {"type": "spell", "value": 17, "spell": {"name": "Ward"}},
    ],
    "hit_points": 45,
    "speed": {"walk": "20 ft.", "fly": "40 ft."},
    "proficiencies": [{"value": 4, "proficiency": {"index": "saving-throw-con"}}],
    "damage_immunities": ["fire"],
    "condition_immunities": [{"index": "prone"}],
    "actions": [*LISTED[:2], {"name": "Steam", "desc": STEAM, "usage": {"min_value": 5}}],
}
OPEN5E_V1 = SCORES | {
    "slug": "kettle-newt",
    "name": "Kettle Newt",
    "size": "Large",
    "armor_class": 14,
    "hit_points": 45,
    "speed": {"walk": 20, "fly": 40},
    "strength_save": None,
    "constitution_save": 4,
    "damage_immunities": "fire",
    "condition_immunities": "prone",
    "reactions": "",
    "actions": [LISTED[0], LISTED[1] | {"attack_bonus": 61}, LISTED[2]],
}
OPEN5E_V2 = {
    "name": "Kettle Newt",
    "size": {"name": "Large"},
    "armor_class": 14,
    "hit_points": 45,
    "speed": {"walk": 20, "fly": 40, "swim": None, "unit": "feet"},
    "ability_scores": SCORES,
    "saving_throws": {"constitution": 4, "dexterity": 1},
    "resistances_and_immunities": {
        "damage_immunities_display": "fire",
        "condition_immunities": [{"name": "Prone"}],
    },
    "actions": [
        *LISTED[:2],
        {"name": "Steam", "desc": STEAM, "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}},
    ],
}
IMPROVED = {
    "Name": "Kettle Newt",
    "Type": "Large beast, unaligned",
    "HP": {"Value": 45, "Notes": "(6d10+12)"},
    "AC": {"Value": 14},
    "Speed": ["20 ft.", "fly 40 ft."],
    "Abilities": {name.title(): score for name, score in SHORT.items()},
    "Saves": [{"Name": "Con", "Modifier": 4}],
    "DamageImmunities": ["fire"],
    "ConditionImmunities": ["prone"],
    "Actions": [{"Name": name, "Content": text} for name, text in ACTIONS.items()],
}
TAGGED = (
    "{@atk mw} {@hit 5} to hit, reach 10 ft., one target. {@h}7 ({@damage 1d8 + 3}) piercing "
    "damage plus 7 ({@damage 2d6}) poison damage."
)
FIVETOOLS = SHORT | {
    "name": "Kettle Newt",
    "size": ["L"],
    "ac": [{"ac": 14, "from": ["natural armor"]}],
    "hp": {"average": 45, "formula": "6d10 + 12"},
    "speed": {"walk": 20, "fly": {"number": 40, "condition": "(on its own steam)"}},
    "save": {"con": "+4"},
    "immune": ["fire"],
    "conditionImmune": ["prone"],
    "action": [
        {"name": "Multiattack", "entries": [MULTI]},
        {"name": "Bite", "entries": [TAGGED]},
        {"name": "Steam {@recharge 5}", "entries": [STEAM.replace("DC 12", "{@dc 12}")]},
    ],
}
FILES = {
    "pdf.txt": FROM_A_PDF,
    "new.txt": OF_2024,
    "brew.md": MARKDOWN,
    "bits.json": [BITS],
    "v1.json": {"count": 1, "results": [OPEN5E_V1]},
    "v2.json": OPEN5E_V2,
    "one.json": IMPROVED,
    "export.json": {"ImprovedInitiative.Creatures.newt": json.dumps(IMPROVED), "Spells": [1, 2]},
    "tools.json": {"_meta": {}, "spell": [{}, {}], "monster": [FIVETOOLS]},
}


def plan_of(name, content, rules="d20"):
    text = content if isinstance(content, str) else json.dumps(content)
    return plan_import(written(text, name), find_ruleset(rules, Path()), (), False)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_creature(name):
    (fields,) = plan_of(name, FILES[name]).creatures
    assert fields.pop("texts").keys() >= {"Multiattack", "Bite"}
    assert fields.pop("initiative_bonus", 1) == 1
    steam = {"name": "steam", "damage": "3d6 fire", "shape": "cone", "area": 15}
    bite = {"name": "bite", "bonus": 5, "damage": "1d8+3 piercing + 2d6 poison"}
    assert fields == {stat: score for stat, score in SHORT.items() if score != 10} | {
        "name": "Kettle Newt",
        "hp": 45,
        "ac": 14,
        "size": 2,
        "speed": 40,
        "conditions": ["flying"],
        "con_save": 4,
        "immune": ["fire", "prone"],
        "attacks": [bite | {"count": 2, "reach": 10}],
        "abilities": [steam | {"save": "dex", "difficulty": 12, "recharge": 5}],
    }


def test_the_summary_says_that_the_text_has_won():
    summary = plan_of("v1.json", OPEN5E_V1).summary()
    assert "The text outranks the file's attack_bonus for Kettle Newt's bite." in summary


def test_several_blocks_in_one_text_and_a_bad_one_among_them():
    bad = OF_2024.replace("Kettle", "Pot").replace("Cha 8 −1 −1", "")
    plan = plan_of("many.txt", "\n".join([FROM_A_PDF, bad, OF_2024.replace("Kettle", "Urn")]))
    assert [each["name"] for each in plan.creatures] == ["Kettle Newt", "Urn Newt"]
    assert "Pot Newt is skipped" in plan.skipped[0]


def test_a_game_without_such_attacks_keeps_their_text_and_names_them():
    plan = plan_of("bits.json", BITS, "adventure")
    assert "bite" in plan.made[0].not_played
    assert plan.creatures[0]["texts"]["Bite"] == BITE


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("a.json", {"name": "Imp", "system": {}, "items": []}, "Foundry VTT actor.*paste"),
        ("a.xml", '<?xml version="1.0"?>\n<compendium version="5"/>', "Fight Club XML.*paste"),
        ("a.txt", "Dear diary.\nIt rained.", "No stat block is found"),
        ("a.json", [{"name": "Imp", "hp": {"most": [4]}, "speed": {}}], '"most 4" is not'),
        ("a.json", {"monster": [{"name": "Imp", "_copy": {}}]}, "copy of a creature"),
    ],
)
def test_refusals(name, content, why):
    with pytest.raises(Refusal, match=why):
        plan_of(name, content)


def test_a_game_that_takes_any_column_keeps_those_of_a_stat_block_as_they_are():
    table = 'name,hp,speed,skills\nImp,3,"20 ft., fly 40 ft.",sulking\n'
    assert plan_of("a.csv", table, "basic").creatures == [
        {"name": "Imp", "hp": 3, "speed": "20 ft., fly 40 ft.", "skills": "sulking"}
    ]


def test_a_table_in_a_text_file_with_only_hit_dice():
    (imp,) = plan_of("a.txt", "Name,AC,Hit Dice,Legendary\nImp,12,3d8+3,Legendary\n").creatures
    assert (imp["hp"], imp["legendary"]) == ("3d8+3", 3)


def test_standard_input_and_json_and_importing_again():
    def run(text):
        command = [*TRACKER, "import", "-", "--rules", "d20", "--json"]
        return json.loads(subprocess.run(command, input=text.encode(), capture_output=True).stdout)

    assert run(OF_2024)["creatures"] == [{"name": "Kettle Newt", "not_played": []}]
    again = run(f"{OF_2024}Whistle. The newt calls its mother.")
    assert (again["updated"], again["creatures"][0]["not_played"]) == (1, ["whistle"])


def test_the_further_fields_of_5etools():
    further = {
        "cr": "9",
        "initiative": {"proficiency": 2},
        "speed": {"fly": {"number": 40, "condition": "(hover)"}, "canHover": True},
        "type": {"type": "beast", "tags": ["newt", {"tag": "kettle", "prefix": "Tin"}]},
        "languages": ["Hiss", "Whistle"],
        "passive": 15,
    }
    (fields,) = plan_of("tools.json", {"monster": [FIVETOOLS | further]}).creatures
    assert (fields["initiative_bonus"], fields["perception"]) == (1 + 2 * 4, 5)
    assert "hover" in [each["name"] for each in fields["abilities"]]
    texts = fields["texts"]
    assert (texts["Type"], texts["Languages"]) == ("Large beast (newt, kettle)", "Hiss, Whistle")


def test_attacks_and_defences_in_their_short_form():
    actions = {
        "Multiattack": "Two Bite or Spit attacks.",
        "Bite": "Melee Weapon Attack: +5 to hit, 10 ft., one creature,. 7 (1d8+3) piercing damage "
        "+ 7 (2d6) poison.",
        "Spit": "Ranged Weapon Attack: +3 to hit 30/90' one target 3 (1d6) acid",
    }
    short = {
        "actions": [{"name": name, "desc": text} for name, text in actions.items()],
        "damage_resistances": "nonmagic B/P/S attacks",
    }
    (fields,) = plan_of("v1.json", [OPEN5E_V1 | short]).creatures
    bite = {"name": "bite", "bonus": 5, "damage": "1d8+3 piercing + 2d6 poison", "reach": 10}
    spit = {"name": "spit", "bonus": 3, "damage": "1d6 acid", "range": 30, "long": 90}
    assert fields["attacks"] == [bite | {"count": 2}, spit | {"count": 2}]
    assert (len(fields["resists"]), fields.get("not_played")) == (3, None)


def test_a_legendary_action_spends_the_uses_of_a_listed_spell():
    casting = "The newt casts one of the following spells (spell save DC 13): 1/Day Each: Fireball"
    newt = BITS | {
        "actions": [{"name": "Spellcasting", "desc": casting}],
        "legendary_actions": [
            {"name": "Boil", "desc": "The newt uses Spellcasting to cast Fireball."}
        ],
        "special_abilities": [
            {"name": "Luck", "desc": "It is.", "usage": {"times": 3, "times_in_lair": 4}}
        ],
    }
    (fields,) = plan_of("bits.json", [newt]).creatures
    assert [each.get("shares") for each in fields["abilities"]] == [None, "fireball"]
    assert "Luck (3/Day, or 4/Day in Lair)" in fields["texts"]
