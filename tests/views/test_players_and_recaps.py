import csv
import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.support import DUEL, Table, encounter, foe, pc
from tracker.cli.main import run
from tracker.saves.following import Follower
from tracker.views.recaps import FORMATS
from tracker.views.summary import summarize

AWKWARD = ["=1+1", "<b>Bold</b>", "*Star* _x_", "Pipe | `tick`", "[a](b) &amp;", "- 1. # x", "@SUM"]


def recap(table, form, for_players=False):
    return FORMATS[form].write(table.session.history, for_players)


def seen_by_players(table, capsys):
    run(["watch", str(table.session.journal.path), "--once"])
    return [capsys.readouterr().out, *(recap(table, form, True) for form in FORMATS)]


def test_a_hidden_monster_leaves_no_trace(capsys):
    text = encounter(pc("A"), foe("Goblin", count=2), distance=30)
    plain, secret = Table(text), Table(text)
    secret.say("add goblin hidden", "add Lurker str 9 dex 9 lp 77 hidden notes secret")
    secret.say("place Lurker 90", "damage Lurker, Goblin 3 3", "condition Lurker prone 1", "note x")
    secret.say("fall Lurker 4", 3, "roll 2d6", "set Lurker ranged sling")
    for table in (plain, secret):
        table.say("add goblin", "", "", "", "")
    assert seen_by_players(secret, capsys) == seen_by_players(plain, capsys)


def test_what_happened_while_hidden_stays_secret_once_it_appears(capsys):
    table = Table(encounter(pc("A"), foe("G"), foe("W", hidden=True, at=40, lp=99)))
    for text in seen_by_players(table.say("damage W 37", "reveal W"), capsys)[:2]:
        assert "W appears" in text
        assert "37" not in text


def test_foes_life_is_in_words_and_their_sheets_never_show(capsys):
    table = Table(encounter(pc("A", notes="mine"), foe("G", lp=4321, armour=777, notes="theirs")))
    table.say(12, 2, 12, 2, 12, 7)
    lines = [seen_by_players(table.say(f"set G life {n}"), capsys) for n in (4321, 2161, 2160)]
    for texts, word in zip(lines, ("unhurt", "hurt", "badly hurt"), strict=True):
        assert f"G: {word} " in texts[0]
        assert "A: 13/20 LP" in texts[0]
        assert "G hits A for 7" in texts[0]
        assert not any(
            s in text for text in texts for s in ("4321", "216", "777", "mine", "theirs")
        )


def test_the_follower_sees_steps_undo_and_a_reopened_app():
    table = Table(DUEL)
    follower = Follower(table.session.journal.path)
    assert not follower.catch_up()
    for line, life in (("damage Kobold 2", 4), ("undo", 6), ("damage Kobold 1", 5)):
        table.restart().say(line)
        assert follower.catch_up()
        assert follower.history.fight.combatants[2].life == life


def test_the_follower_waits_for_a_line_to_be_finished():
    table = Table(DUEL).say("damage Kobold 2")
    path = table.session.journal.path
    whole = path.read_bytes()
    path.write_bytes(whole[:-30])
    follower = Follower(path)
    assert follower.history.fight.combatants[2].life == 6
    path.write_bytes(whole)
    follower.catch_up()
    assert follower.history.fight.combatants[2].life == 4


def test_the_story_counts_life_lost_and_leaves_out_what_was_undone():
    table = Table(DUEL).say("4 5", "5 5", "5 1", "damage Warrior 9", "undo", 12, 2, 12)
    warrior, kobold = summarize(table.session.history).combatants
    assert (warrior.dealt, warrior.taken, kobold.dealt, kobold.taken) == (6, 2, 2, 6)
    assert kobold.life_shares == [1, 1, 0, 0]
    assert "takes 9" not in recap(table, "markdown")


def test_the_csv_has_a_row_for_each_roll():
    rows = list(csv.DictReader(io.StringIO(recap(Table(DUEL).say("4 5", "5 5", "5 1"), "csv"))))
    assert [(row["who"], row["purpose"], row["faces"], row["total"]) for row in rows] == [
        ("Warrior", "test", "4 5", "12"),
        ("Kobold", "test", "5 5", "13"),
        ("Kobold", "damage", "5 1", "2"),
    ]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", AWKWARD)
def test_names_and_notes_stay_text(name):
    def fight(name):
        return Table(encounter(pc(name), foe("G"))).say(
            f"note {name}", f'roll d1 "{name}"', 12, 2, 7
        )

    awkward, tame = fight(name), fight("Tame")
    render = MarkdownIt().enable("table").render
    for form, to_html in (("markdown", render), ("html", str)):
        page = Page(to_html(recap(awkward, form)))
        assert page.tags == Page(to_html(recap(tame, form))).tags
        assert f"Note: {name}" in page.text
    for row in csv.DictReader(io.StringIO(recap(awkward, "csv"))):
        assert not any(row[cell].startswith(tuple("=+-@")) for cell in ("who", "target", "purpose"))


def test_the_page_needs_nothing_else():
    html = recap(Table(DUEL, "app").say("auto"), "html")
    assert Page(html).tags.count("svg") == 2
    assert not any(word in html for word in ("http", "src=", "href=", "<script", "url("))


def test_a_name_given_up_in_hiding_leaves_no_gap(capsys):
    table = Table(encounter(pc("A"), foe("Goblin", count=2)))
    table.say("add goblin hidden", "set Goblin 3 name Assassin", "add goblin")
    assert "Goblin 4" not in seen_by_players(table, capsys)[0]


def test_a_hidden_newcomer_after_the_victory_shows_nothing(capsys):
    table = Table(DUEL).say("damage Kobold 9")
    before = seen_by_players(table, capsys)
    assert seen_by_players(table.say("add goblin hidden"), capsys) == before


@pytest.mark.parametrize("words", ["players a.md", "--players a.md", "a.md player"])
def test_the_players_recap_however_it_is_asked_for(words, tmp_path):
    Table(DUEL).say("note secret", f"export markdown {words}")
    assert "secret" not in (tmp_path / "a.md").read_text()
