import unicodedata
from dataclasses import replace

import pytest

from tests.support import MELEE, SKIRMISH, Table, encounter, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.writer import write_encounter
from tracker.errors import Refusal

CLEAN = """\
name = "Été"
rules = "adventure"

[[party]]
name = "Éowyn"
str = 14
dex = 15
lp = 16
armour = 5

[[foes]]
name = "Bandit"
count = 2
str = 11
dex = 11
lp = 9
hidden = true
nature = "carnivore"
"""
FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "capitals": CLEAN.replace("str", "Strength").replace("foes", "FOES").replace("carn", "Carn"),
    "other spellings": CLEAN.replace("armour", "armor").replace("lp", "hp"),
    "numbers as text": CLEAN.replace("= 14", '= " 14 "').replace("= 16", "= 16.0"),
    "no-break spaces": CLEAN.replace(" = ", "\u00a0= "),
    "curly quotes": CLEAN.replace('"Bandit"', "“Bandit”").replace("true", "True"),
    "a Markdown fence": f"```toml\n{CLEAN}```\n",
    "colour codes": CLEAN.replace("Bandit", "\x1b[31mBandit\\u001b[0m"),
    "no rules line": CLEAN.replace('rules = "adventure"', ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_reads_like_the_clean_file(form):
    assert read_encounter_file(written(FORMS[form], "Other.TOML")) == read_encounter_file(
        written(CLEAN)
    )


def test_defaults():
    table = Table('rules = "adventure"\n' + pc("A") + foe("G", count=2) + foe("G", side="Party"))
    assert [(who.name, who.side, who.player, who.position) for who in table.fight.order] == [
        ("A", "party", True, 0),
        ("G 1", "foes", False, 10),
        ("G 2", "foes", False, 10),
        ("G 3", "party", False, 0),
    ]
    assert table.fight.name.startswith("fight-")
    assert (table["A"].sheet.level, table["A"].sheet.knw, table["A"].sheet.weapon) == (1, 10, None)


def test_an_empty_name_is_the_files():
    assert read_encounter_file(written('name = ""', "Cave.toml")).name == "Cave"


def test_names_that_are_numbered_already_stay():
    assert Table(encounter(pc("Guard"), pc("Guard 2"))).names == ["Guard", "Guard 2"]


def test_each_of_a_count_rolls_its_own_life():
    lives = {who.life for who in Table(encounter(foe("G", count=40, lp="1d6+2"))).fight.order}
    assert lives == set(range(3, 9))


def test_from_starts_with_the_library_and_an_inline_table_does_not():
    text = '[[foes]]\nfrom = "kobold"\nlp = 9\nweapon = { name = "sword", damage = 1 }'
    kobold = Table(encounter(text))["Kobold"]
    assert (kobold.sheet.dex, kobold.life, kobold.sheet.weapon.reach) == (14, 9, 0)


def test_all_errors_are_reported_together_by_line():
    text = (
        CLEAN.replace("dex = 15", "dxe = 15").replace("= 9", '= "many"').replace("rules", "rulez")
    )
    with pytest.raises(Refusal) as refusal:
        read_encounter_file(written(text + "[options]\nquarter = 3\n", "bad.toml"))
    assert {line.partition("bad.toml, ")[2] for line in str(refusal.value).split("\n")} == {
        'line 2: Unknown field "rulez". Did you mean "rules"?',
        'line 7: Éowyn: Unknown field "dxe". Did you mean "dex"?',
        "line 4: Éowyn: dex is missing.",
        'line 16: Bandit: lp: "many" is not a whole number.',
        'line 20: options: quarter: "3" is neither yes nor no.',
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("name = ", "not valid TOML"),
        (CLEAN.replace("14", "14.5"), "not a whole number"),
        (CLEAN.replace("14", "true"), "not a whole number"),
        (CLEAN.replace("14", "nan"), "not a whole number"),
        (CLEAN.replace("armour = 5", "wounds = 17"), "more than its 16 life"),
        (CLEAN.replace("armour = 5", "hp = 3"), "given twice"),
        (CLEAN.replace("= 9", '= "6/(d2-1)"'), "divided only by a number"),
        (CLEAN.replace("armour = 5", 'weapon = { name = "x", dammage = 1 }'), 'mean "damage"'),
        (CLEAN.replace("count = 2", "count = 500"), "limit of 500"),
        (CLEAN.replace("Bandit", "B" * 81), "80 characters"),
        (CLEAN + "#" * 1_100_000, "limit of 1 MB"),
        ("a = " + "[" * 100_000, "nested too deeply"),
        ("a" + ".a" * 400_000 + " = 1", "100 dots"),
        (b"PK\x03\x04", "workbook"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_encounter_file(written(text))


@pytest.mark.parametrize("text", [SKIRMISH, MELEE, CLEAN], ids=["adventure", "pool", "accents"])
def test_a_written_encounter_reads_back_the_same(text, tmp_path):
    original = read_encounter_file(written(text))
    write_encounter(original, tmp_path / "new.toml")
    again = read_encounter_file(tmp_path / "new.toml")
    assert (again.name, again.options, again.entries) == (
        original.name,
        original.options,
        original.entries,
    )


def test_writing_into_the_gms_file_keeps_its_comments_and_the_old_file(tmp_path):
    text = "# Mine.\n" + CLEAN.replace("lp = 16", "HP = 16 # Tough.").replace(
        "str = 11", "str = 11 # Weak."
    )
    path = written(text, "mine.toml")
    edited = read_encounter_file(path)
    hero, bandit = edited.entries
    fewer = bandit.with_basics(count=5)
    edited.entries = [hero, fewer, replace(hero, in_party=False, table_index=None)]
    edited.options, edited.distance = edited.options.changed(quarter=False), 4
    write_encounter(edited, path)
    assert read_encounter_file(path) == edited
    assert all(comment in path.read_text("utf-8") for comment in ("# Mine.", "# Tough.", "# Weak."))
    assert (tmp_path / "earlier" / "mine.toml").read_text("utf-8") == text
    edited.entries = [fewer]
    write_encounter(edited, path)
    assert read_encounter_file(path) == edited


def test_windows_1252_is_read_with_a_warning():
    found = read_encounter_file(written(CLEAN.encode("cp1252")))
    assert found.entries == read_encounter_file(written(CLEAN)).entries
    assert 'Windows-1252, which gives "Été"' in found.warnings[0]


@pytest.mark.parametrize("name", ["ÀÉÎ", "É\u00a0É", "Ã", "竜"])
def test_valid_utf_8_is_never_taken_for_anything_else(name):
    assert read_encounter_file(written(f'name="{name}"')).name == name.replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('[[foes]]\nname = ""\nfrom = "Goblin"\n[foes.weapon]\nname = "club"\n', 2),
        ('[[foes]]\nfrom = "Goblin"\n\n[foes.weapon]\ndamage = "x"\n', 4),
        ('[[foes]]\nfrom = "Goblin"\nnotes = """\n[[foes]]\nlp = 1\n"""\nlp = 0\n', 7),
        (
            '[[foes]]\nfrom = "Wolf"\n[foes.armour]\nname = "fur"\n[[foes]]\nfrom = "Wolf"\nlp = 0',
            7,
        ),
        ('name = "x"\nfoes = [{ from = "Goblin", lp = 0 }]\n', 2),
    ],
)
def test_an_error_is_reported_at_its_own_line(text, line):
    with pytest.raises(Refusal, match=f"line {line}: "):
        read_encounter_file(written(text))


@pytest.mark.parametrize("ranged", ["{ damage = 0 }", '"damage 0"', '{ name = "missile" }'])
def test_a_weapon_that_adds_nothing_is_still_a_weapon(ranged):
    (entry,) = read_encounter_file(written(f"{pc('A')}ranged = {ranged}")).entries
    assert entry.sheet.ranged.damage == 0


COMMENTED = """\
# The den.
name = "Den"
rules = "adventure"
distance = 9

# Guards the door.
[[foes]]
from = "Goblin"

# Sleeps.
[[foes]]
from = "Goblin"
HP = 3 # Sickly.

[foes.weapon]
name = "ladle"

# The chief.
[[foes]]
from = "Wolf"
"""


@pytest.mark.parametrize("gone", range(3))
def test_comments_and_from_stay_with_their_entry(gone):
    path = written(COMMENTED)
    edited = read_encounter_file(path)
    del edited.entries[gone]
    write_encounter(edited, path)
    top, *blocks = COMMENTED.replace("\n\n#", "\n\0#").split("\0")
    del blocks[gone]
    assert path.read_text() == "\n".join([top, *blocks])


def test_a_changed_entry_gains_only_what_has_changed():
    path = written(COMMENTED)
    edited = read_encounter_file(path)
    edited.entries[1] = edited.entries[1].with_basics(lp=4)
    edited.entries[2] = edited.entries[2].with_basics(count=2)
    write_encounter(edited, path)
    assert path.read_text() == COMMENTED.replace("HP = 3", "HP = 4") + "count = 2\n"


@pytest.mark.parametrize(
    "text",
    [
        'foes = [{ from = "Goblin" }, { from = "Wolf" }]\noptions = { quarter = false }\n',
        '[Foe]\nfrom = "Goblin"\n[Foe.weapon]\nname = "ladle"\n[Options]\nQuarter = "no"\n',
        '[[foes]]\nfrom = "Goblin"\n[[party]]\nfrom = "Guard"\n[[foes]]\nfrom = "Wolf"',
        "[options.bonus]\n13 = 1\n[[foes]]\nfrom = “Goblin”\nhidden = True\n",
    ],
)
def test_a_file_in_any_layout_takes_a_new_entry(text):
    path = written(text)
    edited = read_encounter_file(path)
    edited.entries.append(replace(edited.entries[-1].with_basics(name="Imp"), table_index=None))
    write_encounter(edited, path)
    assert read_encounter_file(path) == edited


def test_comments_that_stand_apart_outlive_the_entry_above_them():
    text = encounter(
        pc("A"), "# About G\n" + foe("G"), "# Room 2\n", foe("H"), foe("I"), "# Gold\n"
    )
    path = written(text)
    read = read_encounter_file(path)
    write_encounter(replace(read, entries=[read.entries[0], read.entries[2]]), path)
    lines = [line for line in path.read_text().split("\n") if line[:1] == "#" or '"H"' in line]
    assert lines == ["# Room 2", 'name = "H"', "# Gold"]


def test_a_bow_given_as_the_weapon_is_sent_to_its_field():
    with pytest.raises(Refusal, match=r"belongs in the field ranged \(Bow or missile\)"):
        read_encounter_file(written(encounter(pc("Ann", weapon="bow"))))
