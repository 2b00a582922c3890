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
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["files.md", "maps.md"])
def test_the_manuals_encounter_plays(name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    table = Table(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], "app")
    assert table.say("auto").json["phase"] == "over"


def cases_of_triggers():
    page = (ROOT / "docs" / "triggers.md").read_text(encoding="utf-8")
    return re.findall(r"```toml\n(.*?)```", page, re.DOTALL), page


@pytest.mark.parametrize(
    ("case", "told"),
    [(0, "opens the door at F3: Bell"), (1, "enters F2:F5: Pit"), (2, "half life: torn wing")],
)
def test_the_cases_of_triggers_play_with_no_override(case, told):
    table = Table(cases_of_triggers()[0][case], "app").say("auto")
    assert table.json["phase"] == "over"
    assert any(told in line for line in table.log)


def test_the_commands_for_triggers_are_taken():
    cases, page = cases_of_triggers()
    rows = re.findall(r"^\| (`.*`) \|", page.partition("## In play")[2].partition("\n## ")[0], re.M)
    table = Table(cases[1], "app").say("place Brand F3", "arm Pit")
    table.say(*re.findall("`(.*?)`", " ".join(rows)))
    assert [each.name for each in table.fight.triggers] == ["Pit", "Rocks"]


def test_the_manuals_game_plays():
    page = (ROOT / "docs" / "games.md").read_text(encoding="utf-8")
    written("".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)), "delve.toml")
    sides = entry("party", "Ann", grit=9), entry("foes", "Imp", grit=5, conditions="winded")
    assert Table(d20(*sides, rules="delve.toml"), "app").say("auto").json["phase"] == "over"


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)[0]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
