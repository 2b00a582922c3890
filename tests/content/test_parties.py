from pathlib import Path

import pytest

from tests.support import DUEL, Table, encounter, foe, pc, written
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.saved_parties import with_party
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal
from tracker.files import paths
from tracker.session.session import Session

TWO = encounter(pc("Ann"), pc("Bob"), foe("Orc"))


def members(name):
    return [entry.basics.name for entry in read_party(Path(name)).entries]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Band 🐉", "Band 🐺"),
        ("A/B", "A B"),
        ("🐉", "🐺"),
        ("काम", "कीम"),
        ("x" * 60 + "1", "x" * 60 + "2"),
    ],
)
def test_different_names_never_share_a_file(one, other):
    Table(TWO).say(f"party {one}", "remove Bob", f"party {other}")
    assert (members(one), members(other)) == (["Ann", "Bob"], ["Ann"])


def test_a_party_that_the_first_release_saved_is_found_by_its_name_or_its_files():
    written(f'name = "Con"\n{pc("Ann")}', paths.parties_folder() / "con-1.toml")
    assert members("con") == members("con-1") == ["Ann"]
    with pytest.raises(Refusal):
        members("Con 🐺")


def test_replacing_is_announced_and_keeps_the_comments_and_the_old_file():
    Table(TWO).say("party Band")
    path = paths.parties_folder() / "band.toml"
    path.write_text(
        old := path.read_text().replace(
            '[[party]]\nname = "Bob"', '# Owes us.\n[[party]]\nname = "Bob"'
        )
    )
    notice = run_line(Table(TWO).say("remove Ann").session, "party BAND").notice
    assert Path(notice.partition("earlier one, which is now ")[2]).read_text() == old
    assert '# Owes us.\n[[party]]\nname = "Bob"' in path.read_text()


@pytest.mark.parametrize("source", ["the save", "Band"])
@pytest.mark.parametrize("rested", [False, True])
def test_what_outlasts_a_fight_is_carried_on(source, rested):
    table = Table(TWO).say(
        "spell Ann 1", 7, 7, "condition Ann cursed test -1", "condition Ann prone"
    )
    table.say("condition Ann hasted 3", "party Band")
    party = read_party(table.session.journal.path if source == "the save" else Path(source))
    table.session = Session.start(
        with_party(read_encounter_file(written(DUEL)), party), rested=rested
    )
    lasting = {each.name: each.effects for each in table.restart()["Ann"].conditions}
    assert lasting == {"cursed": (("test", -1),)} | ({} if rested else {"drained": ()})
    if not rested:
        table.refuses("spell Ann 1", "cannot cast")
