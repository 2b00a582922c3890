import pytest

from tests.support import written
from tracker.content.encounters.files import read_encounter_file
from tracker.errors import Refusal
from tracker.session.start import opening_history

HEADER = "name,side,count,str,dex,lp,armour,hidden\n"
ROWS = "Zoë,party,1,14,15,16,5,false\nThief,foes,3,11,11,9,2,true\n"
CLEAN = HEADER + ROWS
FORMS = {
    "Excel": (
        "Night raid;;;;;;;\r\n;;;;;;;\r\nName;Side;Count;Strength;Dexterity;HP;Armor;Hidden\r\n"
        "Zoë;Party;1;14;15;16;5;\r\nThief ;Foes;3;11;11;9,0;2;TRUE\r\n;;;;;;;\r\n"
    ).encode("utf-8-sig"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "all quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.split()),
    "a name on two lines": CLEAN.replace("Zoë", '"Zoë\n"').replace("Thief", '"\nThief"'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "empty rows": CLEAN.replace("\n", "\n \n"),
    "number formats": CLEAN.replace("14", "14.0").replace("16", "1.6E+01"),
    "stat blocks": CLEAN.replace("16", "16 (3d8 + 3)")
    .replace("14", "14 (+2)")
    .replace(",5,", ",5 (hide),"),
    "Character for name": CLEAN.replace("name", "Character"),
    "Monster for name": CLEAN.replace("name", "Monster"),
    "Italian": CLEAN.replace("true", "VERO").replace("false", "FALSO"),
    "units in the header": CLEAN.replace("lp", "LP (max)"),
}
NOISY_FORMS = {
    "Windows-1252": CLEAN.encode("cp1252"),
    "both a name and a monster": HEADER.replace("\n", ",Monster\n") + ROWS,
    "another column": HEADER.replace("\n", ",mount\n") + ROWS.replace("\n", ",big\n"),
    "totals": CLEAN + "Total,,4,,,25,,\n",
    "units": HEADER + ",,(number),(score),(score),(points),,\n" + ROWS,
    "header again": CLEAN + HEADER,
    "comment": CLEAN + "# more to come\n",
}


def roster(text):
    return read_encounter_file(written(text, "band.CSV"))


def test_the_clean_file():
    zoe, thief = roster(CLEAN).entries
    assert (zoe.basics.name, zoe.player, zoe.sheet.armour.protection) == ("Zoë", True, 5)
    assert (thief.side, thief.player, thief.basics.count, thief.basics.hidden) == (
        "foes",
        False,
        3,
        True,
    )


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_reads_like_the_clean_file(form):
    assert roster(FORMS[form]) == roster(CLEAN)


@pytest.mark.parametrize("form", NOISY_FORMS)
def test_what_is_left_out_gets_a_warning(form):
    found = roster(NOISY_FORMS[form])
    assert (found.entries, len(found.warnings)) == (roster(CLEAN).entries, 1)


def test_agl_means_pool_and_gear_may_come_in_columns():
    found = roster("name,str,agility,hp,defence,weapon,damage\nMike,2,4,30,2,pipe,3\n")
    (mike,) = found.entries
    assert (found.ruleset.name, mike.side, mike.sheet.defense) == ("pool", "foes", 2)
    assert (mike.sheet.weapon.name, mike.sheet.weapon.damage) == ("pipe", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (HEADER, "no combatants"),
        (ROWS, "No row names the columns"),
        (CLEAN.replace("dex", "dxe"), 'Did you mean "dex"'),
        (CLEAN.replace("armour", "agl"), "Cannot tell which rules"),
        (CLEAN.replace("armour", "hp"), "gives lp a second time"),
        (CLEAN.replace(",9,", ",9,5,"), "line 3: The row has more cells"),
        (CLEAN.replace("16", '"1,000"'), "thousands or a decimal"),
        (
            CLEAN.replace("16", "#REF!").replace(",9,", ",,"),
            "(?s)line 2: Zoë.*line 3: Thief: lp is",
        ),
        (CLEAN.replace("false", '"false'), "line 2: A quote is never closed"),
        *[(CLEAN.replace("14", cell), "line 2: Zoë: str") for cell in ("NaN", "n/a", "about 1")],
        (CLEAN.replace("false", '"a') + ROWS.replace("false", '6"'), "line 2: A quote"),
        (CLEAN.replace("Thief", ""), "line 3: The row: name is missing"),
        (CLEAN.replace("name", "who"), "no column name"),
        (CLEAN.replace("false", '"a') + ROWS.replace("false", '"b" c'), "line 2: A quote"),
        (HEADER + ROWS * 300, "limit of 500"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        roster(text)


@pytest.mark.parametrize(("title", "meant"), [("atk", "at"), ("hiden", "hidden")])
def test_a_column_that_is_nearly_a_field_is_left_out_with_the_suggestion(title, meant):
    (warning,) = roster(f"name,side,str,dex,lp,{title}\nAnn,party,9,9,9,1\n").warnings
    assert f'left out. Did you mean "{meant}"?' in warning


@pytest.mark.parametrize(
    ("title", "cell", "metres"),
    [
        ("move", "30 ft", 9),
        ("move", "25 feet", 8),
        ("Move (ft)", "30", 9),
        ("move", "6 m", 6),
        ("move", "40' (fly)", 12),
    ],
)
def test_feet_become_metres(title, cell, metres):
    assert roster(f"name,str,dex,lp,{title}\nOrc,9,9,9,{cell}\n").entries[0].sheet.move == metres


def test_a_count_may_be_dice():
    path = written("name,str,dex,lp,count\nOrc,9,9,9,1d4\n", "band.csv")
    sizes = {
        len(opening_history(read_encounter_file(path), seed).fight.order) for seed in range(40)
    }
    assert sizes == {1, 2, 3, 4}


def test_a_players_name_makes_a_pc():
    found = roster("name,str,dex,lp,player\nZoë,9,9,9,Maria\nOrc,9,9,9,GM\nImp,9,9,9,\n")
    assert [(each.player, each.side) for each in found.entries] == [
        (True, "party"),
        (False, "foes"),
        (False, "foes"),
    ]


def test_a_quoted_note_may_have_lines_that_look_like_cells():
    (orc,) = roster('name,str,dex,lp,notes\nOrc,9,9,9,"Loot:\ngold, 12, 3 gems"\n').entries
    assert orc.basics.notes == "Loot: gold, 12, 3 gems"


def test_a_zero_under_ranged_means_no_weapon():
    assert roster("name,str,dex,lp,ranged\nOrc,9,9,9,0\n").entries[0].sheet.ranged is None


@pytest.mark.parametrize(
    ("name", "encoding"), [("Борис", "cp1251"), ("Éowyn", "mac_roman"), ("Françoise", "mac_roman")]
)
@pytest.mark.parametrize("padding", ["", " "])
def test_another_old_encoding_never_passes_in_silence(name, encoding, padding):
    try:
        text = f"name,side,str,dex,lp\n{name},party,9,9,9{padding}\n"
        (message,) = roster(text.encode(encoding)).warnings
        assert name.encode(encoding).decode("cp1252") in message
    except Refusal as refusal:
        message = str(refusal)
    assert "Save it as UTF-8" in message


@pytest.mark.parametrize("gm", ["Game Master", "G.M.", "DM (Tom)", "Monster", "me"])
def test_the_gm_is_no_player(gm):
    text = f"name,player,str,dex,hp\nAnn,@mary,9,9,9\nBoss,{gm},9,9,9\n"
    entries = read_encounter_file(written(text, "r.csv")).entries
    assert [(each.side, each.player) for each in entries] == [("party", True), ("foes", False)]


def test_an_accent_that_is_read_as_a_quote_is_warned_of():
    data = "name,str,dex,hp\nZoë,9,9,9\n".encode("mac_roman")
    assert "Zo‘" in read_encounter_file(written(data, "r.csv")).warnings[0]
