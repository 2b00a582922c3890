"""Where a post begins and ends, and every line of it."""

import pytest

from tests.support import BOW, DUEL, Table, encounter, foe, on_map, pc
from tracker.views.players.post import PostKind, post_parts

FIELD = encounter(
    pc("Ann", ranged=BOW, abilities=["dart damage 1d4 range 99 quick"]),
    pc("Bo"),
    foe("Orc", flees_below=4),
    distance=20,
)


def parts(table, extent="exchange", markup="plain"):
    return post_parts(table.session.history, PostKind(extent, markup))


def posted(table, extent="exchange"):
    (post,) = parts(table, extent)
    return post.split("\n")


def test_only_the_partys_modifiers_and_life_are_posted():
    table = Table(DUEL).say("1 2", "6 5", "4 5")
    assert posted(table) == [
        "── Round 1 ──",
        "🎲 Warrior, test: (1, 2) +3 = 6 · Kobold, test: (6, 5) = 11",
        "🎲 Kobold, damage: (4, 5) = 9",
        "Kobold hits Warrior for 5 (7/12 LP left)",
    ]
    assert posted(table.say(12, 2, 2)) == [
        "── Round 2 ──",
        "🎲 Warrior, test: (12) +3 = 15 · Kobold, test: (2)",
        "🎲 Warrior, damage: (2) +3 = 5",
        "Warrior hits Kobold for 5",
    ]


def test_an_exchange_begins_with_the_moves_and_words_since_the_last_one():
    table = Table(FIELD).say("say Early.", "damage Bo 1", "say Late.", "move 2", "attack Orc", 2, 9)
    assert posted(table) == [
        "Late.",
        "Ann moves to 2 m",
        "🎲 Ann, shot: (2) +1 = 3 · GM, resistance: (9)",
        "Ann misses Orc",
    ]


def test_an_abilitys_dice_are_posted():
    assert posted(Table(FIELD).say("damage Bo 1", "use Ann dart on Orc", 3)) == [
        "Ann uses dart on Orc",
        "🎲 Ann, damage: (3)",
        "Ann hits Orc for 3",
    ]


def test_the_dice_of_a_secret_check_are_not_posted():
    assert posted(Table(FIELD).say("morale Orc", 6)) == ["── Round 1 ──"]


def test_the_dice_of_one_out_of_sight_are_not_posted():
    table = Table(on_map(".#.", pc("Ann", at="A1"), foe("Orc", at="C1")))
    table.say("use Orc zap damage 1d4 on Ann anyway", 3)
    assert posted(table) == ["── Round 1 ──", "Ann takes 3 damage (17/20 LP left)"]


@pytest.mark.parametrize("extent", ["round", "exchange"])
def test_a_round_is_the_last_in_which_something_has_happened(extent):
    table = Table(FIELD).say("say One.", *["next"] * 3, "say Two.", *["next"] * 3)
    assert posted(table, extent) == ["── Round 2 ──", "Two."]
    assert posted(table.say("say Three."), extent) == ["── Round 3 ──", "Three."]


def test_a_round_that_has_only_just_begun_is_left_out():
    assert posted(Table(FIELD).say(*["next"] * 3), "round") == ["── Round 1 ──"]


def test_before_the_fight_begins_all_that_was_said_is_posted():
    assert posted(Table(encounter(pc("Ann"))).say("say One.", "say Two.")) == ["One.", "Two."]


@pytest.mark.parametrize(("length", "count"), [(2_000, 1), (2_001, 2)])
def test_markdown_fills_a_part_to_2000_characters(length, count):
    # Narration is set between two stars, and a line end joins two lines.
    lines = [f"say {'a' * 497}"] * 3 + [f"say {'b' * (length - 3 * 500 - 2)}"]
    table = Table(encounter(pc("Ann"))).say(*lines)
    assert (len(parts(table, markup="markdown")), len(parts(table, markup="bbcode"))) == (count, 1)


def test_a_line_that_just_fits_is_left_whole():
    table = Table(encounter(pc("Ann"))).say(f"say {'a' * 1_998}")
    assert parts(table, markup="markdown") == [f"*{'a' * 1_998}*"]


def test_a_line_too_long_for_a_post_is_broken_and_none_of_it_is_lost():
    table = Table(encounter(pc("Ann"))).say(f"say {' '.join(['_' * 9] * 150)}")
    posts = parts(table, markup="markdown")
    assert max(map(len, posts)) <= 2_000
    assert "".join(posts).count("_") == 9 * 150
    assert all(line[0] == line[-1] == "*" for post in posts for line in post.split("\n"))
    assert len(posted(table)) == 1
