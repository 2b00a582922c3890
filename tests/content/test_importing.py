"""Bestiaries and workbooks. The creatures are our own, in the shapes of public files."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, text

from tests.support import Table, d20, d20_pc, entry, written
from tests.tui.driver import running
from tracker.content.encounters.files import read_encounter_file
from tracker.content.entries.reader import read_entry
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.content.library import imported
from tracker.content.library.library import Library
from tracker.errors import Refusal


def hurts(dice, kind, **more):
    return {"damage_dice": dice, "damage_type": {"index": kind}, **more}


WYRM = {
    "name": "Bog Wyrm",
    "armor_class": [{"type": "natural", "value": 16}],
    "hit_points": 60,
    "hit_points_roll": "8d10+16",
    "speed": {"walk": "0 ft.", "swim": "40 ft.", "hover": True},
    "dexterity": 14,
    "proficiencies": [{"value": 5, "proficiency": {"index": "saving-throw-con"}}],
    "damage_resistances": [
        "cold",
        "piercing and slashing from nonmagical weapons",
        "insults at dusk",
    ],
    "special_abilities": [{"name": "Slippery", "desc": "It wriggles out of any grip."}],
    "actions": [
        {
            "name": "Multiattack",
            "desc": "Three.",
            "actions": [{"action_name": "Fangs", "count": 1}, {"action_name": "Fin", "count": "2"}],
        },
        {
            "name": "Fangs",
            "desc": "reach 10 ft. Hit: (1d10 + 3) and (1d4) damage.",
            "attack_bonus": 6,
            "damage": [
                hurts("1d10+3", "piercing"),
                hurts("1d4", "acid"),
                hurts("3d6", "poison", dc={}),
            ],
        },
        {
            "name": "Fin",
            "desc": "reach 5 ft. Hit: damage.",
            "attack_bonus": 6,
            "damage": [hurts("1d6", "slashing")],
        },
        {
            "name": "Tail",
            "desc": "reach 5 ft. Hit: damage.",
            "attack_bonus": 6,
            "damage": [hurts("2d4", "bludgeoning")],
        },
        {
            "name": "Bog Breath",
            "desc": "A 30-foot cone of stink.",
            "usage": {"min_value": 5},
            "dc": {"dc_type": {"index": "con"}, "dc_value": 13, "success_type": "half"},
            "damage": [hurts("6d6", "poison")],
        },
    ],
    "legendary_actions": [{"name": "Tail Attack", "desc": "Its tail."}],
}
SHEET = [
    ["Our monsters"],
    ["Monster", "Armor Class", "Vitality", "Speed", "Habitat", "attack_parameters"],
    [
        "Mud imp",
        "12 (mud)",
        "9 (2d6 + 2)",
        "20 ft., swim 30 ft.",
        "Bogs",
        '[["slap", 3, 1, 4], ["slap", 3, 1, 4]]',
    ],
    ["Nothing", 10, "lots", 30, "", ""],
    ["Reed elf", 13, 7, 35, "", "whatever it finds"],
]


def run_import(path, *columns, rolls_life=False):
    plan = plan_import(Path(path), find_ruleset("d20", Path()), columns, rolls_life)
    plan.write()
    return plan


def creature(name):
    return read_entry({"from": name}, Library(find_ruleset("d20", Path())))


def saved_as(suffix, rows):
    path = Path(f"book{suffix}")
    if suffix == ".csv":
        written("\n".join(";".join(map(str, row)) for row in rows), path)
    elif suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.active.append(["A title sheet"])
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    else:
        book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="One")
        for row in rows:
            sheet.addElement(cells := table.TableRow())
            for value in row:
                kind = (
                    {"valuetype": "string"}
                    if isinstance(value, str)
                    else {"valuetype": "float", "value": value}
                )
                cells.addElement(cell := table.TableCell(**kind))
                cell.addElement(text.P(text=str(value)))
        book.spreadsheet.addElement(sheet)
        book.save(str(path))
    return path


def test_a_monster_in_the_shape_of_the_public_database():
    plan = run_import(
        written(
            json.dumps([WYRM, {"name": "Half", "armor_class": [], "hit_points": 1}]), "all.json"
        )
    )
    assert "entry 2: Half is skipped" in plan.skipped[0]
    wyrm = creature("bog wyrm")
    assert [each.in_words(find_ruleset("d20", Path())) for each in wyrm.sheet.attacks] == [
        "fangs +6 1d10+3 piercing + 1d4 acid reach 10",
        "fin +6 1d6 slashing x2",
        "tail +6 2d4 bludgeoning x0 extra",
    ]
    assert (
        wyrm.basics.lp,
        wyrm.sheet.ac,
        wyrm.sheet.speed,
        wyrm.sheet.con_save,
        wyrm.sheet.legendary,
    ) == (60, 16, 40, 5, 3)
    assert wyrm.sheet.resists == ("cold", "nonmagical piercing", "nonmagical slashing")
    breath, multiattack, hover = wyrm.basics.abilities
    assert (multiattack.combines, hover.effects) == ("fangs, fin x2", {"hovers": 1})
    assert (breath.damage, breath.area, breath.save, breath.difficulty, breath.recharge) == (
        "6d6 poison",
        30,
        "con",
        13,
        5,
    )
    assert {"slippery", "resists: insults at dusk"} <= {*wyrm.basics.left_to_gm}
    assert ("Slippery", "It wriggles out of any grip.") in wyrm.basics.named_texts
    fight = d20(
        d20_pc("Ann", attacks="axe +9 3d12"),
        entry("foes", "Wyrm", **{"from": "Bog Wyrm"}),
        distance=60,
    )
    assert Table(fight, "app").say("auto").fight.decided


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".ods"])
def test_a_sheet_with_a_bad_row_and_columns_of_its_own(suffix):
    plan = run_import(saved_as(suffix, SHEET), "Vitality=hp")
    assert plan.skipped == [
        f'book{suffix}, line 4: Nothing is skipped. hp: "lots" is not a whole number.'
    ]
    imp, elf = creature("Mud imp"), creature("Reed elf")
    assert (imp.basics.lp, imp.sheet.ac, imp.sheet.speed, imp.sheet.field_text("attacks")) == (
        9,
        12,
        20,
        "slap +3 1d4+1 x2",
    )
    assert ("Habitat: Bogs" in imp.basics.notes, elf.basics.notes) == (
        True,
        "attacks: whatever it finds",
    )
    run_import(f"book{suffix}", "vitality=hp", rolls_life=True)
    assert creature("Mud imp").basics.lp == "2d6 + 2"


def test_importing_twice_makes_no_duplicates_and_keeps_the_gms_changes():
    path = saved_as(".csv", [["name", "hp", "ac"], ["Imp", 5, 11], ["Elf", 6, 12], ["Orc", 7, 13]])
    run_import(path)
    Table(d20(d20_pc("Ann"), entry("foes", "Imp", **{"from": "Imp"}))).say(
        "set Imp ac 19", "keep Imp"
    )
    store = imported.file_of("d20")
    store.write_text(store.read_text().replace('"hp": 6', '"hp": 60'))
    plan = run_import(
        saved_as(".csv", [["name", "hp", "ac"], ["IMP", 5, 11], ["Elf", 6, 12], ["Orc", 8, 13]])
    )
    assert (plan.added, plan.kept) == ([], ["IMP", "Elf"])
    assert (creature("imp").sheet.ac, creature("elf").basics.lp, creature("orc").basics.lp) == (
        19,
        60,
        8,
    )
    assert list(imported.read_creatures("d20")) == ["imp", "elf", "orc"]


@pytest.mark.parametrize(
    ("columns", "why"),
    [
        ((), "No row makes a creature"),
        (("Vitalty=hp",), 'Did you mean "Vitality"'),
        (("Vitality",), "THEIRS=OURS"),
        (("Vitality=spede",), '"speed"'),
        (("Vitality=unknown",), "Use .*hp, .*speed, .* or none"),
    ],
)
def test_columns_that_cannot_be_settled(columns, why):
    with pytest.raises(Refusal, match=why):
        run_import(saved_as(".csv", SHEET), *columns)
    assert not imported.file_of("d20").exists()


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_workbook_opens_as_a_roster_does(suffix):
    rows = [
        ["name", "side", "str", "dex", "lp"],
        ["Éowyn", "party", 12, 14, 9],
        ["Orc", "foes", 15, 9, 12],
    ]
    assert (
        read_encounter_file(saved_as(suffix, rows)).entries
        == read_encounter_file(saved_as(".csv", rows)).entries
    )


@pytest.mark.parametrize(
    ("xml", "why"),
    [
        ("x" * 50_000_000, "Unpacked, it is larger than the limit of 1 MB"),
        ('<c r="XFD1048576"><v>1</v></c>', "spread over more than"),
        (
            '<table:table-row table:number-rows-repeated="999999">'
            '<table:table-cell table:number-columns-repeated="9999" office:value-type="float"/>',
            "spread over more than",
        ),
        ("<nothing/>", "no workbook that can be read"),
    ],
    ids=["bomb", "far cell", "repeats", "other archive"],
)
def test_workbooks_past_the_limits(xml, why):
    with zipfile.ZipFile("bad.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("content.xml", xml)
    with pytest.raises(Refusal, match=why):
        read_encounter_file(Path("bad.xlsx"))


async def test_the_home_screen_previews_an_import_and_the_builder_finds_it():
    written(json.dumps([WYRM]), "all.json")
    async with running() as ui:
        await ui.type("iall.json⏎d20⏎")
        assert ("New: Bog Wyrm" in ui.screen, imported.file_of("d20").exists()) == (True, False)
        await ui.type("⏎nd20⏎fwyr")
        assert "Bog Wyrm" in ui.screen
        await ui.type("⏎p⏎Ann⏎17⏎axe +5 1d12⏎30⏎s")
        assert sorted(who.name for who in ui.fight.order) == ["Ann", "Bog Wyrm"]


def imported_from_json(fields):
    run_import(written(json.dumps([{"name": "Thing"} | fields]), "one.json"))
    return creature("Thing")


def strikes(name, hit="4 (1d6 + 1) slashing damage"):
    return {"name": name, "desc": f"Melee: +3 to hit, reach 5 ft. Hit: {hit}."}


def test_the_text_of_a_breath_or_a_hit_makes_up_for_its_fields():
    breath = WYRM["actions"][-1] | {"desc": "A 30-foot cone; half as much if it saves."}
    breath["dc"] = breath["dc"] | {"success_type": "none"}
    horn = strikes("Horn", "3 (1d6) piercing damage plus 7 (2d6) cold damage")
    horn |= {"attack_bonus": 3, "damage": [hurts("1d6", "piercing")]}
    wyrm = imported_from_json(WYRM | {"name": "Thing", "actions": [horn, breath]})
    assert wyrm.basics.abilities[0].on_save == "half"
    assert wyrm.sheet.attacks[0].damage == "1d6 piercing + 2d6 cold"


@pytest.mark.parametrize(
    ("text", "listed", "counts"),
    [
        ("Two fin attacks, and also a horn attack.", {"Fin": 2, "Horn": 2}, [2, 1]),
        ("Both.", {"Fin (Wet Only)": 1, "Horn (Dry Only)": 1}, [1, 1]),
        ("One for each.", {"Fin": "Number of Fins"}, [4, 0]),
        ("It makes three attacks: one with its horn and two with its fins.", {}, [2, 1]),
        ("It makes two melee attacks.", {}, [2, 0]),
    ],
)
def test_multiattack(text, listed, counts):
    routine = [{"action_name": name, "count": count} for name, count in listed.items()]
    actions = [{"name": "Multiattack", "desc": text, "actions": routine}]
    actions += [strikes("Fin (Wet Only)"), strikes("Horn")]
    traits = [{"name": "Finny", "desc": "It has four fins."}]
    thing = imported_from_json(
        WYRM | {"name": "Thing", "actions": actions, "special_abilities": traits}
    )
    assert [each.count for each in thing.sheet.attacks] == counts


@pytest.mark.parametrize(
    ("speed", "feet"),
    [
        ("10 ft., fly 80 ft. (hover)", 80),
        ({"walk": 40, "fly": 20, "hover": True}, 40),
        ({"walk": "20 ft.", "swim": "50 ft."}, 20),
        ("0 ft., swim 50 ft.", 50),
        ("swim", 30),
    ],
)
def test_speed_is_the_best_of_walking_and_flying(speed, feet):
    thing = imported_from_json({"hp": 5, "ac": 10, "speed": speed, "legendary": "Legendary"})
    assert (thing.sheet.speed, thing.sheet.legendary) == (feet, 3)


@pytest.mark.parametrize(
    ("fields", "attack"),
    [
        ({"actions": [strikes("Fin")]}, "fin +3 1d6+1 slashing"),
        (
            {
                "actions": [
                    {"name": "Fin", "attack_bonus": 3, "damage_dice": "1d6", "damage_bonus": 1}
                ]
            },
            "fin +3 1d6+1",
        ),
        (
            {"Actions": "<p><b>Fin.</b> +3 to hit. Hit:&nbsp;4 (1d6 + 1) cold damage.</p>"},
            "fin +3 1d6+1 cold",
        ),
        ({"Attacks": "+3 to hit, reach 5 ft. Hit: 1 cold damage"}, "attack +3 1 cold"),
        ({"Attack Bonus": "+3", "Damage": "1d6+1"}, "attack +3 1d6+1"),
        ({"Attacks": 2, "To hit": 3, "Damage": "1d6"}, "attack +3 1d6 x2"),
        ({"actions": [{"name": "Odd", "damage": [7], "attack_bonus": 1}, None, [3]]}, ""),
    ],
)
def test_attacks_in_other_shapes_and_notes_in_plain_text(fields, attack):
    more = {"hp": 5, "ac": 10, "dexterity_save": 4, "skills": {"hiding": [2, {"wet": True}]}}
    thing = imported_from_json(more | fields)
    assert (thing.sheet.field_text("attacks"), thing.sheet.dex_save) == (attack, 4)
    assert not set("<>{}[]&'") & set(thing.basics.notes)


def test_a_second_bestiary_replaces_nothing_of_the_first():
    first = written("name,hp,ac,attacks\nImp,5,11,jab +1 2\n", "one/book.csv")
    run_import(first)
    plan = run_import(written("name,hp,ac\nImp,9,9\nElf,6,12\n", "two/book.csv"))
    assert {"The version from another file stays of Imp.", "1 has no attack: Elf."} <= {
        *plan.summary()
    }
    assert creature("Imp").basics.lp == 5
    first.unlink()
    run_import(written("name,hp,ac\nImp,7,11\n", "moved/book.csv"))
    assert creature("Imp").basics.lp == 7


def test_a_row_of_totals_is_no_creature():
    plan = run_import(written("name,hp,ac\nRat,2,10\nBat,1,12\nTotal,3,22\n", "pests.csv"))
    assert [each["name"] for each in plan.added] == ["Rat", "Bat"]
    assert ["row of totals" in each for each in plan.skipped] == [True]
