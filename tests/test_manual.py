import re

import pytest

from tests.manual import KEYS_PAGE, with_current_tables
from tests.support import ROOT, Table, d20, entry, written

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tables_of_keys_and_commands_are_current():
    page = KEYS_PAGE.read_text(encoding="utf-8")
    assert with_current_tables(page) == page, "Run: python -m tests.manual"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["files.md", "maps.md"])
def test_the_manuals_encounter_plays(name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    table = Table(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], "app")
    assert table.say("auto").json["phase"] == "over"


def blocks_and_page(name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    return re.findall(r"```toml\n(.*?)```", page, re.DOTALL), page


@pytest.mark.parametrize(
    ("case", "told"),
    [(0, "opens the door at F3: Bell"), (1, "enters F2:F5: Pit"), (2, "half life: torn wing")],
)
def test_the_cases_of_triggers_play_with_no_override(case, told):
    table = Table(blocks_and_page("triggers.md")[0][case], "app").say("auto")
    assert table.json["phase"] == "over"
    assert any(told in line for line in table.log)


def test_the_commands_for_triggers_are_taken():
    cases, page = blocks_and_page("triggers.md")
    rows = re.findall(r"^\| (`.*`) \|", page.partition("## In play")[2].partition("\n## ")[0], re.M)
    table = Table(cases[1], "app").say("place Brand F3", "arm Pit")
    table.say(*re.findall("`(.*?)`", " ".join(rows)))
    assert [each.name for each in table.fight.triggers] == ["Pit", "Rocks"]


def test_the_manuals_game_plays():
    page = (ROOT / "docs" / "games.md").read_text(encoding="utf-8").partition("## Formulas")[0]
    written("".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)), "delve.toml")
    sides = entry("party", "Ann", grit=9), entry("foes", "Imp", grit=5, conditions="winded")
    assert Table(d20(*sides, rules="delve.toml"), "app").say("auto").json["phase"] == "over"
    table = Table(d20(*sides, rules="delve.toml", options={"turns": "full"}), "app")
    assert table.say("condition Ann weary 3")["Ann"].status == "dead"


def test_each_further_game_in_the_manual_plays():
    page = (ROOT / "docs" / "games.md").read_text(encoding="utf-8").partition("## Formulas")[2]
    games = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    sides = entry("party", "Ann", hp=4), entry("foes", "Imp", hp=2, count=2)
    assert len(games) > 5
    for game in games:
        table = Table(d20(*sides, rules=written(game).name), "app")
        assert table.say("auto").json["phase"] == "over"


def test_the_manuals_d20_fight_takes_its_commands_and_plays():
    (fight, witch, *_), page = blocks_and_page("d20.md")
    table = Table(fight + witch, "app")
    table.say(*re.findall(r"^\| `(.*?)` \|", page.partition("## A sheet")[0], re.M))
    assert any("DEX save against 15" in line for line in table.log)
    assert [each.left for each in table["Mira"].resources] == [4, 2, 1]
    # Hild's totals are typed, whoever rolls the rest.
    assert table.say("remove Hild", "auto").json["phase"] == "over"


@pytest.mark.parametrize("rules", ["adventure", "d20"])
def test_the_manuals_abilities_play(rules):
    blocks = blocks_and_page("abilities.md")[0][1:]
    chosen = [
        each for each in blocks if rules == "d20" or not re.search("(attack|transforms) =", each)
    ]
    foes = [entry("foes", "Orc", **{"from": "Guard"}) + each for each in chosen]
    table = Table(d20(entry("party", "Ann", **{"from": "Knight"}), *foes, rules=rules), "app")
    assert table.say("auto").json["phase"] == "over"


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)[0]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
