"""Headings and cells of rosters and bestiaries, in the ways that people write them."""

from pathlib import Path

import pytest

from tests.support import d20, d20_foe, d20_pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.errors import Refusal
from tracker.session.session import Session

OWN_GAME = """
initiative = "1d6 + wits"
[stats]
wits = 0
might = 12
guard = 10
[derived]
push = "(might - 12) / 3"
"""


def roster(text, rules="d20"):
    return read_encounter_file(written(text, "band.csv"), rules)


def with_columns(titles, rows, rules="d20"):
    """A roster of PCs, with these further columns. Its rows are set apart by semicolons."""
    armour = ("AC,", "15,") if rules == "d20" else ("", "")
    lines = [f"P{n},party,20,{armour[1]}{row}" for n, row in enumerate(rows.split(";"))]
    return roster("\n".join([f"Name,Side,HP,{armour[0]}{titles}", *lines]), rules)


def own_game(text=OWN_GAME):
    return str(written(text, "own.toml"))


def imported(text, rules="d20", name="beasts.csv"):
    return plan_import(written(text, name), find_ruleset(rules, Path()), (), False)


@pytest.mark.parametrize(
    ("title", "cells", "totals", "bonuses"),
    [
        ("Init", "+2;-1;+0", [None] * 3, [2, -1, 0]),
        ("Init", "+ 2;−1;–3;±0", [None] * 4, [2, -1, -3, 0]),
        ("Init", "2;-1;0;7", [None] * 4, [2, -1, 0, 7]),
        ("Init", "+2;3;0", [None] * 3, [2, 3, 0]),
        ("Init", "+2;7;0", [None, 7, None], [2, None, 0]),
        ("Initiative", "17;-1;3;", [17, None, 3, None], [None, -1, None, None]),
        ("Init", "4 (+1);+2", [4, None], [None, 2]),
    ],
)
def test_a_signed_initiative_is_the_bonus_and_a_notice_says_so(title, cells, totals, bonuses):
    found = with_columns(title, cells)
    assert [each.sheet.initiative for each in found.entries] == totals
    assert [each.sheet.initiative_bonus for each in found.entries] == bonuses
    (notice,) = found.warnings
    assert "as a bonus" in notice
    assert ("as a rolled total" in notice) == any(totals)


@pytest.mark.parametrize(
    ("titles", "cells", "read"),
    [
        ("Init", "17;3", [(17, None), (3, None)]),
        ("Initiative (total)", "3;-1", [(3, None), (-1, None)]),
        ("Init (bonus)", "3;12", [(None, 3), (None, 12)]),
        ("Init (mod)", "14 (+2);3", [(14, 2), (None, 3)]),
        ("Init,initBonus", "-1,-2;5,+1", [(-1, -2), (5, 1)]),
    ],
)
def test_initiative_that_is_clear_gets_no_notice(titles, cells, read):
    found = with_columns(titles, cells)
    assert [(each.sheet.initiative, each.sheet.initiative_bonus) for each in found.entries] == read
    assert not found.warnings


def test_low_plain_initiatives_stay_totals_with_a_notice():
    found = with_columns("Init", "2;0;3")
    assert [each.sheet.initiative for each in found.entries] == [2, 0, 3]
    assert "read as rolled totals" in found.warnings[0]


def test_the_bonus_is_added_to_a_roll():
    text = "Name,Side,HP,AC,Init\nAnn,party,9,9,+100\nOrc,foes,9,9,-100\n"
    session = Session.start(roster(text), seed=1)
    high, low = (who.initiative for who in session.fight.order)
    assert 101 <= high <= 120 and -99 <= low <= -80


def test_a_game_with_no_bonus_rolls_and_shows_it():
    game = own_game('initiative = "1d20"\nfurther_columns = true')
    found = with_columns("Init", "+2;14", game)
    assert [(each.sheet.initiative, each.sheet.further_fields) for each in found.entries] == [
        (None, {"Init bonus": "+2"}),
        (14, {}),
    ]
    assert "adds no such bonus" in found.warnings[0]
    (ann,) = with_columns("Init,Notes", "-1,Shy", own_game()).entries
    assert (ann.sheet.initiative, ann.sheet.wits) == (None, 0)
    assert ann.basics.notes == "Shy · Init bonus -1"


@pytest.mark.parametrize(
    ("game", "stat"),
    [
        ('initiative = "1d6 + init_mod"\n[stats]\ninit_mod = 0', "init_mod"),
        ('initiative = "1d6 + initiative"\n[stats]\ninitiative = 0', "initiative"),
        ("[stats]\nwits = 0", "initiative"),
    ],
)
def test_a_games_own_stat_for_initiative_takes_the_number(game, stat):
    found = with_columns("Initiative", "+2;-1", own_game(game))
    assert [getattr(each.sheet, stat) for each in found.entries] == [2, -1]


SCORES = [
    ("STR,DEX", "+3,+2;16 (+3),+1", [(16, 14), (16, 12)]),
    ("STR,DEX", "-1,+0;+3 (17),0", [(8, 10), (17, 10)]),
    ("STR,DEX", "3,-1;7,0", [(16, 8), (24, 10)]),
    ("STR,DEX", "3,-1;2,15", [(16, 8), (2, 15)]),
    ("STR,DEX", "+3,+2;2 (-4),4 (-3)", [(16, 14), (2, 4)]),
    ("STR mod,Dexterity (bonus)", "3,0;8,16 (+3)", [(16, 10), (26, 16)]),
]


@pytest.mark.parametrize("rules", ["d20", "adventure"])
@pytest.mark.parametrize(("titles", "cells", "scores"), SCORES)
def test_a_signed_score_in_a_roster_is_a_modifier(rules, titles, cells, scores):
    found = with_columns(titles, cells, rules)
    assert [(each.sheet.str, each.sheet.dex) for each in found.entries] == scores
    (notice,) = found.warnings
    assert "read as a modifier" in notice


@pytest.mark.parametrize(("titles", "cells", "scores"), SCORES)
def test_a_signed_score_in_a_bestiary_is_a_modifier(titles, cells, scores):
    rows = [f"M{n},5,12,{row}" for n, row in enumerate(cells.split(";"))]
    plan = imported("\n".join([f"Name,HP,AC,{titles}", *rows]))
    assert [(each.get("str", 10), each.get("dex", 10)) for each in plan.creatures] == scores
    (notice,) = plan.warnings
    assert "read as a modifier" in notice


def test_modifiers_in_json():
    plan = imported('[{"name": "Rat", "hp": 2, "ac": 9, "str": -4, "dex": 1}]', name="a.json")
    assert (plan.creatures[0]["str"], plan.creatures[0]["dex"]) == (2, 12)


def test_a_games_own_formula_gives_the_score_and_small_stats_stay():
    found = with_columns("wits,might,guard", "+3,+2,+4;-1,-1,9", own_game())
    assert [(each.sheet.wits, each.sheet.might, each.sheet.guard) for each in found.entries] == [
        (3, 18, 4),
        (-1, 9, 9),
    ]
    assert "GUARD +4 is read as 4" in found.warnings[1]


def test_a_pool_of_dice_and_a_save_are_no_scores():
    found = with_columns("STR,AGL", "+3,+2", "pool")
    assert (found.entries[0].sheet.str, found.warnings) == (3, [])
    found = with_columns("STR,STR (save)", "12,+3")
    assert (found.entries[0].sheet.str_save, found.warnings) == (3, [])


def test_low_plain_scores_stay_scores_with_a_notice():
    found = with_columns("STR,DEX", "3,2")
    assert (found.entries[0].sheet.str, "read as a score" in found.warnings[0]) == (3, True)


def sides(titles, rows):
    lines = [f"C{n},9,12,{row}" for n, row in enumerate(rows.split(";"))]
    found = roster("\n".join([f"Name,HP,AC,{titles}", *lines]))
    return [each.side + "*" * each.player for each in found.entries], " ".join(found.warnings)


@pytest.mark.parametrize(
    ("cells", "read", "notice"),
    [
        ("PC;Players;Player;Enemy", "party* party* party* foes", ""),
        ("P.C.s;The Party;player character;ENEMIES;foe", "party* party* party* foes foes", ""),
        ("party;Ally;Hostile", "party* party foes", ""),
        ("PC;Enemy;Monster;", "party* foes foes foes", '"Monster" is read as "foes"'),
        ("Heroes;Villains", "party* foes", '"Heroes" is read as "party"'),
        ("PC;NPC", "party* foes", '"NPC" is read as "foes"'),
        ("PC;NPC;Monster", "party* NPC foes", '"NPC" is a side apart'),
        ("party;foes;monsters", "party* foes monsters", '"monsters" is a side apart from "foes"'),
        ("party;Enemy;beasts", "party* foes beasts", ""),
        ("party;foos", "party* foos", '"foos" is a side apart from "foes"'),
        ("Red;Blue", "Red Blue", "Nobody is a PC"),
        (";", "foes foes", "Nobody is a PC"),
    ],
)
def test_the_usual_words_for_sides(cells, read, notice):
    found, warnings = sides("Side", cells)
    assert found == read.split()
    assert notice in warnings if notice else not warnings


def test_an_encounter_keeps_any_side_as_it_is_written():
    foes = [d20_foe(side, side=side) for side in ("monsters", "enemy", "players")]
    entries = read_encounter_file(written(d20(d20_pc("Ann"), *foes))).entries
    assert [each.side for each in entries] == ["party", "monsters", "enemy", "players"]


@pytest.mark.parametrize("name", ["Si", "Jan", "Ja", "No", "On", "Y", "N", "Vero", "Sim", "Nee"])
def test_among_names_of_players_a_word_for_yes_or_no_is_a_name(name):
    assert sides("Player", f"Maria;{name};GM;")[0] == ["party*", "party*", "foes", "foes"]


@pytest.mark.parametrize(
    ("titles", "cells", "read"),
    [
        ("Player", "Si;No", "party* foes"),
        ("PC?", "x;", "party* foes"),
        ("Player", "Maria;No;No", "party* foes foes"),
        ("Player", "Maria;no;False;No one", "party* foes foes foes"),
        ("Player", "Maria;Yes;No", "party* party* foes"),
        ("Player,Side", "Maria,;No,Enemy;No,PC;Si,Red", "party* foes party* Red*"),
        ("Player Name", "Maria;", "party* foes"),
        ("Players", "Maria;", "party* foes"),
    ],
)
def test_a_column_of_players(titles, cells, read):
    assert sides(titles, cells)[0] == read.split()


HEADERS = [
    "characterName,maxHp,armorClass,initiativeBonus",
    "Names,MaxHP,A.C.,InitMod",
    "NAME*,Hit-Points,ArmourClass,Init. bonus",
    "Char Name,H.P.,armor-class,init/mod",
    "name,hp_max,ACs,Initiative (Modifier)",
    "MonsterName,Maximum Hit Points,AC:,INIT_BONUS",
    "name,HP (current),ac,initiative_bonus",
]


@pytest.mark.parametrize("header", HEADERS)
def test_headings_in_other_styles(header):
    found = roster(f"{header},Sides\nOrc,15,13,2,party\n{header},Sides\n")
    (orc,) = found.entries
    assert (orc.basics.name, orc.basics.lp, orc.sheet.ac, orc.sheet.initiative_bonus) == (
        ("Orc", 15, 13, 2)
    )
    assert ["second header" in each for each in found.warnings] == [True]
    assert imported(f"{header}\nOrc,15,13,2\n").creatures == [
        {"name": "Orc", "ac": 13, "initiative_bonus": 2, "hp": 15}
    ]


def test_a_bestiarys_own_columns_in_other_styles():
    (orc,) = imported("name,hitDice,ac,toHit,Dmg.\nOrc,2d8,13,+5,1d12\n").creatures
    assert (orc["hp"], orc["attacks"][0]["bonus"], orc["attacks"][0]["damage"]) == (
        "2d8",
        5,
        "1d12",
    )


@pytest.mark.parametrize("titles", ["HP,maxHp", "HP,Max HP", "currentHP,HP", "HP (now),HP (max)"])
def test_life_left_beside_its_maximum(titles):
    found = roster(f"Name,Side,{titles}\nAnn,PC,12,20\nBo,PC,0,9\nCy,PC,,7\nDi,PC,8,7\n", None)
    read = [(each.basics.lp, each.basics.wounds) for each in found.entries]
    assert read == [(20, 8), (9, 9), (7, 0), (7, 0)]
    assert ["line 5: Di" in each for each in found.warnings] == [True]


def test_an_exact_heading_comes_before_one_in_another_style():
    found = with_columns("speeds,Speed", "10,40")
    assert (found.entries[0].sheet.speed, '"speeds"' in found.warnings[0]) == (40, True)


def test_a_heading_that_is_only_like_a_field_never_stops_a_roster():
    (ann,) = with_columns("Wound", "left arm", "basic").entries
    assert ann.sheet.further_fields == {"Wound": "left arm"}
    assert 'Its "Wound" is left out' in with_columns("Wound", "left arm").warnings[0]
    with pytest.raises(Refusal, match="wounds"):
        with_columns("Wounds", "left arm")


@pytest.mark.parametrize(
    ("cell", "feet"),
    [("40.0", 40), ("4.0E+01", 40), ("12.0 m", 40), ('"7,5 m"', 25), ("4.5 m; fly 18 m", 60)],
)
def test_a_speed_with_a_decimal_point(cell, feet):
    assert imported(f"name,hp,ac,speed\nRat,1,10,{cell}\n").creatures[0]["speed"] == feet


def test_a_zero_stays_in_the_notes():
    assert imported("name,hp,ac,XP\nRat,1,10,0\n").creatures[0]["notes"] == "XP: 0"
    plan = imported('[{"name": "Rat", "hp": 1, "ac": 10, "xp": 0, "flies": false}]', name="a.json")
    assert plan.creatures[0]["notes"] == "xp: 0 · flies: no"


def test_a_bestiary_fixes_no_initiative_or_side_in_a_game_of_further_columns():
    game = own_game('initiative = "1d20"\nfurther_columns = true')
    (rat,) = imported("name,hp,Init,Side,Lair\nRat,1,+2,Red,Drain\n", game).creatures
    assert rat == {"name": "Rat", "hp": 1, "notes": "Init: +2 · Side: Red", "Lair": "Drain"}
