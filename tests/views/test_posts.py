import re

import pytest

from tests.support import DUEL, Table, encounter, foe, pc
from tracker.views.players.post import PostKind, post_parts


def posted(table, extent="exchange", markup="markdown"):
    return post_parts(table.session.history, PostKind(extent, markup))


def test_a_post_has_public_narration_the_dice_and_what_was_lost():
    table = Table(DUEL).say("note it is bribed", "say It leaps.", "1 1", "6 6", "3")
    (post,) = posted(table, markup="plain")
    assert "bribed" not in post
    assert "It leaps." in post
    assert "Kobold, test: (6, 6) = 12" in post
    assert f"({table['Warrior'].life}/12 LP left)" in post


def test_an_exchange_is_the_last_one_and_a_round_is_all_of_them():
    table = Table(encounter(pc("Ann", dex=12), pc("Bo", dex=11), foe("Orc", count=2)))
    table.say("6 6", "1 1", "3", "6 5", "1 1", "4")
    assert "Ann" not in posted(table)[0]
    assert re.search(
        r"Ann, test: \(6, 6\).*Bo, test: \(6, 5\)", posted(table, "round")[0], re.DOTALL
    )


@pytest.mark.parametrize(
    ("markup", "forbidden"),
    [
        ("markdown", r"@|(?<!\\)(\|\||`|\[|<|_)"),
        ("bbcode", r"@|\[(?!/?[bi]\])"),
        ("plain", "@"),
    ],
)
def test_users_text_is_no_markup_and_no_mention(markup, forbidden):
    table = Table(DUEL).say("say @everyone <@1> ||x|| `y` _z_ [url=a]b[/url] [c](d)")
    (post,) = posted(table, "round", markup)
    assert "everyone" in post
    assert not re.search(forbidden, post)


def test_a_long_round_comes_in_parts_that_discord_takes():
    table = Table(DUEL).say(*[f"say {'*🎲' * 90} end{number}" for number in range(12)])
    parts = posted(table, "round")
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2_000
    assert re.findall(r"end(\d+)", "".join(parts)) == [str(number) for number in range(12)]
