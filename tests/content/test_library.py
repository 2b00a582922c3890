from pathlib import Path

import pytest
from rich.color import Color, ColorSystem

from tests.support import DUEL, LONG, SKIRMISH, Table, encounter, written
from tracker.config.settings import read_settings, save_setting
from tracker.config.themes import read_theme, theme_files, theme_or_default
from tracker.content.encounters.files import example_files, read_encounter_file
from tracker.content.encounters.saved_parties import with_party
from tracker.content.entries.gear import read_gear
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal
from tracker.files import paths
from tracker.odds.forecast import play_many
from tracker.rulesets.registry import ruleset_named
from tracker.session.start import forecast_start

OWN = """\
# My table's own.
rules = "adventure"

[[creature]] # Tougher than the usual.
name = "Goblin"
from = "Goblin"
lp = 50

[[weapon]]
name = "Glaive"
reach = 3
"""


@pytest.mark.parametrize(
    ("rules", "least"),
    [
        ("adventure", {"creature": 25, "weapon": 15, "armour": 6}),
        ("pool", {"creature": 10, "weapon": 3}),
    ],
)
def test_the_library_is_stocked_and_every_entry_reads(rules, least):
    library = Library(ruleset_named(rules))
    assert all(len(library.section(section)) >= count for section, count in least.items())
    assert all(read_entry({"from": name}, library) for name in library.section("creature"))
    for kind in library.ruleset.gear.values():
        assert all(read_gear(name, {}, kind, library) for name in library.section(kind.section))
    assert library.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", [path for path in example_files() if path.stem != "seance"], ids=lambda path: path.stem
)
def test_each_example_is_a_fight_that_the_party_can_win_and_lose(path):
    forecast = play_many(forecast_start(read_encounter_file(path)), 1, range(1_000 if LONG else 80))
    assert 0.4 < forecast.chance("party") < 0.95


def test_the_gms_entries_add_and_replace():
    written(OWN, paths.library_folder() / "mine.toml")
    goblin = Table(DUEL).say("add goblin weapon glaive")["Goblin"]
    assert (goblin.life, goblin.sheet.dex, goblin.sheet.weapon.reach) == (50, 12, 3)


def test_a_broken_file_is_reported_and_spoils_no_other():
    written("[[creature", paths.library_folder() / "broken.toml")
    assert "broken.toml" in Table(DUEL).session.notices[0]


def test_keeping_a_card_keeps_the_files_comments():
    path = written(OWN, paths.library_folder() / "mine.toml")
    Table(SKIRMISH).say("set Goblin 2 lp 31", "keep Goblin 2, Wolf")
    assert "# My table's own." in path.read_text()
    assert "# Tougher than the usual." in path.read_text()
    table = Table(DUEL).say("add goblin", "add wolf")
    assert (table["Goblin"].life, table["Wolf"].notes) == (31, "In the reeds")


def test_the_party_lasts_with_its_wounds_gear_and_ammunition():
    table = Table(SKIRMISH).say("damage Ann 4", "set Bo status dead", "set Cy ammo 1", "swap Ann")
    table.say("party The Bold")
    for source in (table.session.journal.path, Path("the bold")):
        ann, cy = read_party(source).entries
        assert (ann.basics.wounds, ann.sheet.weapon.name, cy.sheet.ranged.ammo) == (4, "dagger", 1)


def test_a_party_of_other_rules_is_refused():
    with pytest.raises(Refusal, match="plays adventure"):
        with_party(
            read_encounter_file(written('rules = "pool"')),
            read_party(written(DUEL)),
        )


def test_a_save_needs_no_library():
    path = written(OWN, paths.library_folder() / "mine.toml")
    table = Table(encounter('[[foes]]\nfrom = "goblin"\nweapon = "glaive"'))
    path.unlink()
    assert table.restart()["Goblin"].sheet.weapon.reach == 3


def test_settings_report_what_is_wrong_and_keep_the_rest():
    written('Dice = "Table" # mine\nthem = "light"\nforecast = "maybe"', paths.settings_file())
    save_setting("theme", "light")
    settings = read_settings()
    assert (settings.dice, settings.theme, settings.forecast) == ("table", "light", True)
    assert len(settings.warnings) == 2
    assert 'Did you mean "theme"' in settings.warnings[0]
    assert "# mine" in paths.settings_file().read_text()


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(one, other):
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
@pytest.mark.parametrize(
    ("name", "ratio"), [("dark", 4.5), ("light", 4.5), ("colour-blind", 4.5), ("high-contrast", 7)]
)
def test_every_colour_of_a_theme_can_be_read_and_told_apart(name, ratio, system):
    wanted = read_theme(name).model_dump(exclude={"dark"})
    shown = {
        role: Color.parse(each).downgrade(system).get_truecolor().hex
        for role, each in wanted.items()
    }
    assert len(set(shown.values())) == len(set(wanted.values()))
    background, highlight = shown.pop("background"), shown.pop("surface")
    for colour in shown.values():
        assert contrast(colour, background) >= ratio
        assert contrast(colour, highlight) >= 4.5


def test_a_broken_theme_falls_back_with_a_notice():
    text = theme_files()["light"].read_text().replace('"#23211d"', '"inky"')
    written(text, paths.themes_folder() / "mine.toml")
    theme, (notice,) = theme_or_default("mine")
    assert theme == read_theme("dark")
    assert 'text: "inky" is not a colour' in notice


def test_keeping_into_an_inline_list_and_over_an_entry_loses_nothing():
    text = 'rules = "adventure"\ncreature = [{ name = "Imp", str = 5, dex = 5, lp = "2d6" }]\n'
    path = written(text, paths.library_folder() / "adventure.toml")
    Table(DUEL).say("add imp", "set imp lp 40", "keep imp", "keep Kobold")
    assert Table(DUEL).say("add imp")["Imp"].max_life == 40
    assert (path.parent / "earlier" / path.name).read_text() == text


def test_pcs_are_the_party_under_any_sides_name():
    Table(DUEL).say("set Warrior side heroes", "party St. Ives")
    assert read_party(Path("St. Ives")).entries[0].side == "heroes"


def test_a_fault_in_a_library_entry_names_its_file():
    written(OWN.replace("lp = 50", "wepon = 1"), paths.library_folder() / "mine.toml")
    Table(DUEL).refuses("add goblin", r'"wepon".*mine\.toml')
