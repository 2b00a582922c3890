"""Outcomes, tracks and the triggers of a game, at their edges."""

from pathlib import Path

import pytest

from tests.support import Table, d20, entry, trigger, written
from tracker.content.games import find_ruleset, name_to_write, read_game
from tracker.errors import Refusal

ATTACK = '[attack]\nroll = "1d20"\nagainst = "target.ac"\ndamage = "2"\n'
GAME = "[stats]\nac = 10\nbody = 3\n" + ATTACK
STANDS = 'at_zero = "stands"\n' + GAME + '[tracks.body]\ntakes = "overflow"\nat_end = "dead"\n'


def table_for(game, *more, orc=None):
    sides = entry("party", "Ann", hp=9), entry("foes", "Orc", hp=9, **orc or {})
    return Table(d20(*sides, *more, rules=written(game).name))


def test_stats_keep_the_names_that_are_now_words_of_ours():
    game = "[stats]\nmargin = 3\nattacks_made = 1\nis_pc = 2\ndf = 1\nbecomes = 0\n[attack]\n"
    game += (
        'roll = "1d20"\nagainst = "5"\ndamage = "margin + attacks_made + is_pc + df + becomes"\n'
    )
    table = table_for(game + "[conditions]\nbig = { becomes = 1 }\nmargin = {}")
    assert table.say("condition Ann big", 19)["Orc"].life == 1


def test_a_gms_game_keeps_a_name_that_one_of_ours_has_taken():
    written(GAME, "percentile.toml")
    assert "ac" in (own := find_ruleset("percentile", Path())).sheet.model_fields
    elsewhere = Path("elsewhere")
    assert "ac" in find_ruleset(name_to_write(own, None, elsewhere), elsewhere).sheet.model_fields


def test_an_outcome_may_hurt_on_a_failed_roll_and_set_a_condition():
    game = GAME + 'outcomes = [{ name = "hit", margin = 0 }, '
    game += '{ name = "graze", margin = -2, damage = "damage / 2", condition = "cut" }]'
    table = table_for(game).say(8, 7)
    assert (table["Orc"].life, table["Orc"].conditions[0].name, table["Ann"].life) == (8, "cut", 9)


def test_a_reaction_that_raises_armour_changes_the_outcome():
    game = GAME + 'outcomes = [{ name = "hard", margin = 5, damage = "6" }]\n[[triggers]]\n'
    game += 'name = "parry"\nwhen = "is hit"\naction = "reaction"\nrange = 0\neffects = { ac = 3 }'
    assert table_for(game).say(16, "yes")["Orc"].life == 7
    assert table_for(game).say(16, "no")["Orc"].life == 3


@pytest.mark.parametrize("blows", [(9, 3), (12,), (10, 1, 1)])
def test_one_who_stands_at_zero_drops_once_and_only_at_the_end(blows):
    watching = trigger("Orc drops", uses=9, do=["note Fallen"])
    table = table_for(STANDS, entry("foes", "Imp", hp=1), watching)
    table.say(*[f"damage Orc {each}" for each in blows[:-1]])
    assert (table["Orc"].status, table.log.count("Note: Fallen")) == ("active", 0)
    table.say(f"damage Orc {blows[-1]}")
    assert (table["Orc"].status, table.log.count("Note: Fallen")) == ("dead", 1)


def test_one_may_come_to_the_fight_standing_at_zero():
    watching = trigger("Orc drops", do=["note Fallen"])
    table = table_for(STANDS, entry("foes", "Imp", hp=1), watching, orc={"wounds": 9})
    assert (table["Orc"].life, table["Orc"].status) == (0, "active")
    assert "Note: Fallen" in table.say("damage Orc 3").log


def test_a_trigger_adds_to_a_track_and_an_entry_may_do_without_it():
    game = STANDS + '[[triggers]]\nname = "ache"\nwhen = "half life"\nrange = 0\n'
    game += 'adds = { body = "-1" }'
    table = table_for(game, orc={"abilities": ["ache when drops"]})
    table.say("damage all 5", "heal all 5", "damage all 5")
    assert (table["Ann"].sheet.body, table["Orc"].sheet.body, table["Ann"].abilities) == (2, 3, ())


def outcomes(count):
    return "".join(f'[[attack.outcomes]]\nname = "o{n}"\nmargin = {-n}\n' for n in range(count))


@pytest.mark.parametrize(
    ("more", "why"),
    [
        (outcomes(13), "limit of 12"),
        ('[attack.outcomes]\nname = "a"', "two brackets"),
        (outcomes(1) + '[[attack.outcomes]]\nname = "b"\nmargin = 4', "line 11.*never reached"),
        (outcomes(1) + 'if = "1d6 > 2"', "line 11.*cannot have dice"),
        (outcomes(1) + 'save = "luck"', "line 8.*no saves"),
        (outcomes(1) + f'if = "{"1 + " * 50}1"', "200 characters"),
        ("step_up = 20", "needs outcomes"),
        ('grades = [{ name = "a" }]', "both sides' stats"),
        ("[tracks.luck]", "Add to .stats.: luck = 0"),
        ('[tracks.body]\nat_end = "ded"', "line 9.*not down, dead"),
        ("".join(f"[tracks.t{n}]\n" for n in range(9)), "limit of 8"),
        ("[turn]\nactions = 11", "1 to 10"),
        ('[[triggers]]\nname = "a"\nwhen = "drops"\n' * 31, "limit of 30"),
        ('[[triggers]]\nname = "a"\nwhen = "drops"\nuses = 100', "99"),
        ('[[triggers]]\nname = "a"\nwhen = "enters G5"', "line 10.*of an encounter"),
        ('[[triggers]]\nname = "a"', "when: It is missing"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_named(more, why):
    with pytest.raises(Refusal, match=why):
        read_game(written(GAME + more))
