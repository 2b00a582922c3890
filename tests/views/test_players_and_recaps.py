import csv
import io
from contextlib import suppress
from html.parser import HTMLParser
from random import Random

import pytest
from markdown_it import MarkdownIt

from tests.support import DUEL, Table, encounter, foe, pc
from tracker.cli.main import run
from tracker.errors import Refusal
from tracker.saves.following import Follower
from tracker.views.lines import plain
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import players_view
from tracker.views.recaps.formats import FORMATS
from tracker.views.summary import summarize

AWKWARD = ["=1+1", "<b>Bold</b>", "*Star* _x_", "Pipe | `tick`", "[a](b) &amp;", "- 1. # x", "@SUM"]


def recap(table, form, for_players=False):
    return FORMATS[form].write([table.session.history], for_players)


def seen_by_players(table, capsys):
    run(["watch", str(table.session.journal.path), "--once"])
    stories = [each.text([table.session.history], True, False) for each in FORMATS.values()]
    return [capsys.readouterr().out, *(recap(table, form, True) for form in FORMATS), *stories]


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


GOBLINS = encounter(pc("Ann"), foe("Goblin", count=3, lp=9), distance=20)


def story(table):
    return [plain(line) for line in PlayersLog(table.session.history).lines()]


def seen_names(table):
    return [each.name for each in players_view(table.session.history).combatants]


@pytest.mark.parametrize(
    ("lines", "secret"),
    [
        (["damage goblin* 9"], ["add Wolf hidden appears 5"]),
        (["damage goblin* 9"], ["add Wolf hidden", "set Wolf status unconscious"]),
        (["set goblin 1 name Guard 7"], ["add Guard hidden"]),
        (["add Guard"], ["add Guard x2 hidden", "remove Guard 2"]),
    ],
)
def test_a_secret_changes_nothing_for_the_players(lines, secret, capsys):
    table = Table(GOBLINS).say(*lines)
    before = seen_by_players(table, capsys)
    assert seen_by_players(table.say(*secret), capsys) == before


def test_what_they_have_seen_stays_as_they_saw_it():
    table = Table(GOBLINS).say("damage goblin 3 5", "damage goblin 2 1")
    told, summary = story(table), recap(table, "markdown", True)
    table.say("hide goblin 2", "damage goblin 2 8")
    assert (story(table), recap(table, "markdown", True)) == (told, summary)
    assert seen_names(table) == ["Ann", "Goblin 1", "Goblin 3"]
    assert story(table.say("set goblin 3 name Grix")) == [*told, "Goblin 3 is now called Grix"]


def test_those_who_appear_are_numbered_as_they_come():
    table = Table(encounter(pc("Ann"), foe("Ogre"), foe("Imp", count=4, hidden=True), distance=50))
    assert seen_names(table.say("reveal Imp 3"))[2:] == ["Imp"]
    assert seen_names(table.say("reveal Imp 1, Imp 4"))[2:] == ["Imp 2", "Imp", "Imp 3"]
    assert seen_names(table.say("undo", "undo", "reveal imp*"))[2:] == table.names[2:]


def test_the_players_recap_has_the_same_deeds_and_totals():
    table = Table(DUEL).say("spell Warrior 1", 9, 2, "test Kobold dex", 2, 9, 12, 2, 12)
    gms, theirs = (summarize(table.session.history, for_players) for for_players in (False, True))
    assert [(who.dealt, who.taken) for who in theirs.combatants] == [(6, 0), (0, 6)]
    assert [(who.dealt, who.taken) for who in gms.combatants] == [(6, 0), (0, 6)]
    assert {"Warrior casts the spell", "Kobold fails the DEX test"} <= set(story(table))


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_foes_life_is_in_no_recap_for_the_players(form):
    weak, tough = (
        Table(encounter(pc("A"), foe("G", lp=life))).say("damage G 3", "next") for life in (30, 70)
    )
    assert recap(weak, form, True) == recap(tough, form, True)
    assert recap(weak, form) != recap(tough, form)


OPEN_LINES = [
    "3",
    "7",
    "9",
    "next",
    "damage #2 2",
    "set #1 notes x",
    "condition #2 prone 2",
    "set #3 name Sentry 3",
]
SECRET_LINES = [
    "damage {} 2",
    "heal {} 1",
    "condition {} stunned 1",
    "set {} name Goblin 9",
    "set {} name Guard",
    "set {} side party",
    "set {} notes x",
    "set {} nature carnivore",
    "remove {}",
    "order {} 1",
]


@pytest.mark.parametrize("sheet", [{"dex": 9}, {"agl": 3}], ids=["adventure", "pool"])
@pytest.mark.parametrize("seed", range(15))
def test_someone_never_seen_alters_nothing_that_they_get(sheet, seed, capsys):
    """The table rolls all dice, and the hidden stay too far off for a reveal to be offered."""
    random = Random(seed)
    text = encounter(
        pc("Ann", lp=999) if "dex" in sheet else pc("Ann", hp=999, **sheet),
        foe("Goblin", count=2, **sheet),
        distance=5,
    )
    open_table, secret_table = Table(text), Table(text)
    stats = " ".join(f"{stat} {value}" for stat, value in sheet.items()) + " str 3 lp 99"
    for table in (open_table, secret_table):
        table.say("set foes lp 999", "set foes life 999")
    for _ in range(40):
        name = random.choice(["Goblin", "Guard", "Guard 7"])
        line = random.choice([*OPEN_LINES, f"add '{name}' x{random.randint(1, 2)} {stats}"])
        for table in (open_table, secret_table):
            with suppress(Refusal):
                table.say(line)
        never_seen = [who.id for who in secret_table.fight.present() if who.position == 900]
        with suppress(Refusal):
            if never_seen and random.random() < 0.6:
                secret_table.say(
                    random.choice(SECRET_LINES).format(f"#{random.choice(never_seen)}")
                )
            elif random.random() < 0.3:
                secret_table.say(f"add '{name}' {stats} at 900 hidden")
    assert len(secret_table.fight.order) > len(open_table.fight.order)
    assert seen_by_players(secret_table, capsys) == seen_by_players(open_table, capsys)
