"""Bestiaries and workbooks. The creatures are our own, in the shapes of public files."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, text

from tests.support import Table, d20, d20_pc, entry, written
from tests.tui.driver import running
from tracker.content import imported
from tracker.content.entry_reader import read_entry
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.content.library import CREATURES, Library
from tracker.content.sources import read_encounter_file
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
    assert [each.in_words() for each in wyrm.sheet.attacks] == [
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
    (breath,) = wyrm.basics.abilities
    assert (breath.damage, breath.range, breath.save, breath.difficulty, breath.recharge) == (
        "6d6 poison",
        30,
        "con",
        13,
        5,
    )
    assert all(kept in wyrm.basics.notes for kept in ("wriggles", "insults at dusk"))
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
    assert len(Library(find_ruleset("d20", Path())).names(CREATURES)) == 3


@pytest.mark.parametrize(
    ("columns", "why"),
    [
        ((), "No row makes a creature"),
        (("Vitalty=hp",), 'Did you mean "Vitality"'),
        (("Vitality",), "THEIRS=OURS"),
        (("Vitality=spede",), '"speed"'),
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
        await ui.type("ynd20⏎fwyr")
        assert "fangs +6" in ui.screen
        await ui.type("⏎p⏎Ann⏎17⏎axe +5 1d12⏎30⏎s")
        assert sorted(who.name for who in ui.fight.order) == ["Ann", "Bog Wyrm"]
