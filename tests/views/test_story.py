import re

import pytest
from markdown_it import MarkdownIt

from tests.support import (
    BOW,
    DUEL,
    Table,
    d20,
    d20_foe,
    d20_pc,
    encounter,
    foe,
    on_map,
    pc,
    trigger,
)
from tests.views.test_players_and_recaps import AWKWARD, Page
from tracker.views.recaps.formats import FORMATS


def story(*tables, form="markdown", for_players=False):
    return FORMATS[form].text([each.session.history for each in tables], for_players, False)


@pytest.mark.parametrize("for_players", [False, True])
def test_a_duel_is_told_by_its_turning_points(for_players):
    table = Table(DUEL).say("say Dusk falls.", "4 5", "5 5", "5 1", "6 6", "1 1", 12)
    text = story(table, for_players=for_players)
    for part in (
        "> Dusk falls.",
        "**Round 2.** Warrior kills Kobold",
        "The party wins after 2 rounds.",
        "**Best roll:** Warrior, with 12 on 2d6 against Kobold (1 in 36).",
        "**Worst roll:** Warrior, with 9 on 2d6 against Kobold.",
        "| Warrior | 6 | 2 | 1 | 0 |",
    ):
        assert part in text
    assert "Round 1" not in text


def test_a_fall_is_named_as_the_cause():
    table = Table(encounter(pc("Ann"), pc("Bo", lp=3), foe("Orc")))
    text = story(table.say("fall Ann 4", 4, "fall Bo 4", 5), for_players=True)
    assert "Ann takes 4 damage from a fall. Bo goes down from a fall." in text
    assert "**Who fell:** Bo, to a fall." in text


def test_a_dungeon_has_a_scene_for_each_fight_and_keeps_its_sleepers():
    dungeon = "explore = true\n" + on_map(
        "############### #...+...+...+.# ###############",
        pc("Ann", at="B2"),
        foe("Rat", at="H2"),
        foe("Bat", at="L2", known_as="Shadow"),
        foe("Lich", at="N2"),
        trigger("party enters M2", name="Pit", damage="1d6"),
    )
    table = Table(dungeon, "app").say("move F2", "damage Rat 99")
    while table.fight.round:
        table.say("")
    table.say("loot Ann 30 gold", "set Ann level 2", "move J2", "damage Bat 99")
    text = story(table, for_players=True)
    assert re.search(
        r"(?s)Against Rat.*Ann gets 30 gold. Ann reaches level 2.*Against Shadow", text
    )
    assert not any(secret in text for secret in ("Bat", "Lich", "Pit"))


def test_an_evening_tells_what_changed_between_saves_and_skips_the_unplayed():
    def fight(name, **fields):
        return Table(encounter(pc("Ann", **fields), foe("Orc")).replace("Test", name))

    first = fight("Ford", ranged=BOW | {"ammo": 2}, loot="5 gold").say("damage Ann 7")
    last = fight("Keep", wounds=3, level=2, ranged=BOW | {"ammo": 9}, loot="35 gold")
    text = story(first, fight("Unplayed"), last.say("damage Ann 1"))
    assert text.startswith("# Ford and Keep\n")
    assert "Ann recovers 4 LP, reaches level 2 and gets 30 gold and 7 ammunition." in text
    assert "| Ann | 0 | 8 | 0 | 0 |" in text
    assert "Unplayed" not in text


def test_a_rest_is_one_sentence():
    table = Table(d20(d20_pc("Ann", wounds=9), d20_pc("Bo", wounds=2), d20_foe("Orc")), "app")
    assert "The party rests: Ann recovers 5 and Bo recovers 2." in story(
        table.say("rest party short 5")
    )


@pytest.mark.parametrize("name", AWKWARD)
def test_what_users_write_stays_text(name):
    def fight(name):
        table = Table(encounter(pc(name), foe("G", lp=1)))
        return table.say(f"say {name}", f"note {name}", f"loot #1 gem {name}", 12, 2, 7)

    awkward, tame = fight(name), fight("Tame")
    for form, to_html in (("markdown", MarkdownIt().enable("table").render), ("html", str)):
        page = Page(to_html(story(awkward, form=form)))
        assert page.tags == Page(to_html(story(tame, form=form))).tags
        assert f"{name} kills G" in page.text
    assert story(awkward, form="bbcode").count("[") == story(tame, form="bbcode").count("[")
