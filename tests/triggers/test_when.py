"""Each `when`: what sets it off, on whom it works, and how often."""

from random import Random

import pytest

from tests.support import (
    BOW,
    Table,
    d20,
    d20_foe,
    d20_pc,
    encounter,
    entry,
    foe,
    pc,
    trigger,
    written,
)
from tracker.content.encounters.files import read_encounter_file
from tracker.engine.combatants.when import read_when
from tracker.engine.triggers.queue import MAX_CHAIN
from tracker.odds.playout import on_suggestions, play_out
from tracker.session.start import forecast_start
from tracker.views.chances.odds import odds_for_question
from tracker.views.prompt import prompt_for

ANN_HITS, ORC_HITS = (12, 2), (2, 12)  # The two tests of a melee. Its damage follows.


def ability(when, **fields):
    return [{"name": "knack", "when": when} | fields]


def duel(*more, ann=(), orc=(), **options):
    entries = pc("Ann", abilities=list(ann)), foe("Orc", abilities=list(orc))
    return Table(encounter(*entries, *more, **options))


def lives(table):
    return tuple(who.life for who in table.fight.present())


def conditions(who):
    return [each.name for each in who.conditions]


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("Round 3", "round 3"),
        ("when round 3 begins", "round 3"),
        ("each round", "every round"),
        ("Chief's turn starts", "Chief turn start"),
        ("end of its turn", "turn end"),
        ("Bandit chief is hit.", "Bandit chief is hit"),
        ("Ann, Bo take damage", "Ann, Bo is hurt"),
        ("Chief drops to half HP", "Chief half life"),
        ("Chief dies", "Chief drops"),
        ("party enter g4 - h6", "party enters G4:H6"),
        ("enters 12 m", "reaches 12 m"),
        ("Door g5 opens", "door G5 opens"),
        ("party opens the door at G5", "party opens door G5"),
    ],
)
def test_other_words_for_a_when(written, usual):
    assert (read_when(written), read_when(usual)) == (usual, usual)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("half lief", "half life"),
        ("the moon rises", "write one of: round 3"),
        ("hit", "hits"),
        ("Chief round 3", "nothing before it"),
        ("round 0", "first round"),
        ("x " * 5_000 + "drops", "cannot read"),
    ],
    ids=range(6),
)
def test_a_when_that_means_nothing(written, cause):
    with pytest.raises(ValueError, match=cause):
        read_when(written)


def test_hits_works_on_the_one_hit_and_only_on_a_hit():
    table = duel(ann=ability("hits", damage=3))
    assert lives(table.say(*ORC_HITS, 4)) == (16, 20)
    assert lives(table.say(*ANN_HITS, 4)) == (16, 20 - 4 - 3)
    assert "Ann hits: knack on Orc" in table.log
    assert lives(table.say(*ANN_HITS, 2)) == (16, 13 - 2 - 3)


def test_is_hit_works_on_the_attacker_even_if_armour_stops_the_blow():
    orc = foe("Orc", armour=9, abilities=ability("is hit", damage=1))
    table = Table(encounter(pc("Ann"), orc)).say(*ANN_HITS, 4)
    assert lives(table) == (19, 20)
    assert lives(table.say("damage Orc 2")) == (19, 18)


def test_a_shot_is_a_hit():
    orc = foe("Orc", holds=True, abilities=ability("is hit", damage=1))
    table = Table(encounter(pc("Ann", ranged=BOW), orc, distance=10)).say("attack Orc", 12, 2, 4)
    assert lives(table) == (19, 20 - 5)


def test_a_range_limits_whom_it_reaches():
    orc = foe("Orc", holds=True, abilities=ability("is hit", damage=1, range=5))
    table = Table(encounter(pc("Ann", ranged=BOW), orc, distance=10)).say("attack Orc", 12, 2, 4)
    assert lives(table) == (20, 15)


def test_is_hurt_hears_the_gm_and_an_ability():
    table = duel(orc=ability("is hurt", range=0, heal=1))
    assert lives(table.say("damage Orc 5")) == (20, 16)
    assert lives(table.say("use Ann zap damage 3 quick on Orc")) == (20, 14)


def test_attacks_fires_for_both_in_a_melee_whoever_wins():
    table = duel(ann=ability("attacks", damage=1), orc=ability("attacks", damage=2))
    assert lives(table.say(*ANN_HITS, 4)) == (18, 15)


def test_a_failed_save_and_not_a_made_one():
    table = duel(orc=ability("Ann fails a save", damage=2))
    zap = "use Orc zap condition dazed save dex quick on Ann"
    assert lives(table.say(zap, 12, 2)) == (20, 20)
    assert lives(table.say(zap, 2, 12)) == (18, 20)


def test_half_life_fires_once_and_not_on_dropping():
    rage = ability("half life", range=0, condition="raging")
    table = duel(foe("Imp", abilities=rage), orc=rage)
    assert conditions(table.say("damage Orc 9")["Orc"]) == []
    assert conditions(table.say("damage Orc 1")["Orc"]) == ["raging"]
    assert conditions(table.say("clear Orc all", "heal Orc 9", "damage Orc 9")["Orc"]) == []
    assert conditions(table.say("damage Imp 20")["Imp"]) == []


def test_drops_comes_before_the_victory():
    table = duel(orc=ability("drops", range=0, area=3, damage=20))
    assert (lives(table.say("damage Orc 20")), table.fight.winner) == ((0, 0), None)


def test_one_who_heals_as_it_drops_gets_up_within_its_uses():
    table = duel(orc=ability("drops", heal=5, uses=1))
    assert (table.say("damage Orc 20")["Orc"].status, table["Orc"].life) == ("active", 5)
    assert table.say("damage Orc 20").fight.winner == "party"


def test_the_dead_set_off_nothing_else():
    table = duel(foe("Imp", at=30), orc=ability("every round", on="Ann", damage=1))
    assert table["Ann"].life == 19
    table.say("damage Orc 20", "next", "next")
    assert (table.fight.round, table["Ann"].life) == (2, 19)


def test_a_round_and_every_round():
    table = duel(trigger("round 2", on="Ann", damage=5), trigger("every round", on="Orc", damage=1))
    assert lives(table) == (20, 19)
    assert lives(table.say("miss")) == (15, 18)
    assert lives(table.say("miss")) == (15, 17)


@pytest.mark.parametrize("edge", ["turn start", "turn end"])
def test_the_locked_get_their_turn_edges_once_in_each_round(edge):
    troll = foe("Troll", wounds=10, abilities=ability(edge, heal=2))
    table = Table(encounter(pc("Ann"), troll))
    assert (table.at, table["Troll"].life) == ((1, "test", None), 12)
    assert table.say("act Troll", "next")["Troll"].life == 12
    assert table.say("miss")["Troll"].life == 14


def test_turn_edges_come_in_order_among_turns_that_are_taken():
    said = [
        trigger(f"{name} turn {edge}", do=[f"note {name} {edge}"])
        for name in ("Ann", "Bo", "Orc")
        for edge in ("start", "end")
    ]
    table = Table(encounter(pc("Ann"), pc("Bo", at=-30), foe("Orc"), *said))
    notes = lambda: [line[6:] for line in table.log if line.startswith("Note: ")]  # noqa: E731
    assert notes() == ["Ann start", "Ann end", "Bo start"]
    table.say("next")
    assert notes()[3:] == ["Bo end", "Orc start", "Orc end"]


def test_one_who_spends_its_turn_early_still_has_its_start():
    troll = foe("Troll", wounds=10, abilities=ability("turn start", heal=2))
    table = Table(encounter(pc("Ann"), troll, distance=40)).say("do Troll roars", "next")
    assert (table.fight.round, table["Troll"].life) == (2, 12)


def test_an_encounters_trigger_fires_once_or_within_its_uses():
    once, twice = (
        trigger("Orc is hurt", on="Ann", damage=1),
        trigger("Orc is hurt", on="Ann", damage=4, uses=2),
    )
    table = duel(once, twice).say(*["damage Orc 1"] * 3)
    assert table["Ann"].life == 20 - 1 - 4 - 4


def test_an_entrys_name_means_any_of_them():
    table = duel(foe("Imp", count=2), trigger("Imp drops", on="Ann", damage=1, uses=9))
    assert table.say("damage Imp 1 20", "damage Orc 20")["Ann"].life == 19
    assert table.say("add Imp str 9 dex 9 lp 3", "damage Imp 3 3")["Ann"].life == 18


def test_a_helpful_trigger_goes_to_the_friend():
    table = duel(pc("Bo", abilities=ability("friend drops", heal=3, uses=1)))
    table.say("use Orc smite damage 20 quick on Ann")
    assert (table["Ann"].life, table["Ann"].status, table["Orc"].life) == (3, "active", 20)


def test_triggers_that_set_each_other_off_stop_and_say_so():
    thorns = ability("is hurt", damage=1)
    table = duel(ann=thorns, orc=thorns).say("use Ann zap damage 1 quick on Orc")
    assert sum(lives(table)) == 40 - 1 - (MAX_CHAIN + 1)
    assert "Triggers keep setting each other off, and are stopped." in table.log
    assert lives(table.say("undo")) == (20, 20)


def test_many_triggers_in_a_row_are_no_chain():
    table = duel(ann=ability("hits", damage=0, condition="marked"))
    for _ in range(MAX_CHAIN + 2):
        table.say(*ANN_HITS, 2, "heal Orc 9", "clear Orc marked")
    assert not [line for line in table.log if "stopped" in line]


def test_ask_is_the_next_prompt_and_declining_keeps_it_armed():
    table = duel(trigger("Orc is hurt", name="Curse", ask=True, on="Ann", damage="1d6"))
    assert prompt_for(table.say("damage Orc 1").session).about == "Orc is hurt: Curse on Ann"
    assert lives(table.say("n")) == (20, 19)
    assert lives(table.say("damage Orc 1").restart().say(4)) == (16, 18)
    assert table.say("damage Orc 1").asked == "Ann test"


def test_one_undo_takes_back_the_cause_and_all_that_followed():
    text = encounter(
        pc("Ann"),
        foe("Orc"),
        foe("Imp", at=9),
        trigger("Orc drops", on="Ann", damage="1d6", do=["flee Imp"]),
    )
    table = Table(text, dice="app")
    before = table.fight.copy()
    assert table.say("damage Orc 20").fight.winner == "party"
    assert table.say("undo").fight == before


def test_amend_plays_a_trigger_that_now_fires():
    table = duel(orc=ability("half life", damage=3)).say(*ANN_HITS, 4)
    assert lives(table) == (20, 16)
    assert lives(table.say("amend 1 10")) == (17, 10)


def test_a_rider_in_pool():
    table = Table(
        encounter(pc("Ann", agl=2, abilities=ability("hits", condition="prone")), foe("Orc", agl=2))
    )
    table.say("hit", "")
    assert conditions(table["Orc"]) == ["prone"]


def test_a_rider_in_d20_does_not_end_a_multiattack():
    ann = d20_pc(
        "Ann", initiative=20, attacks=["axe +5 1d8 x2"], abilities=ability("hits", damage=2)
    )
    table = Table(d20(ann, d20_foe("Orc", initiative=1))).say("attack Orc", 15, 3)
    assert (table["Orc"].life, table.at[2]) == (30 - 3 - 2, "Ann")


def test_an_encounters_trigger_in_basic():
    both = entry("party", "Ann", hp=9, initiative=9), entry("foes", "Orc", hp=9, initiative=1)
    table = Table(d20(*both, trigger("Orc turn start", damage=2, do=["say Boo"]), rules="basic"))
    assert (table.say("next")["Orc"].life, table.log[-1]) == (7, "Said: Boo")


def test_a_trigger_typed_in_play_and_never_suggested():
    table = duel().say("set Orc ability spite when is hit damage 3", *ANN_HITS, 4)
    assert lives(table) == (17, 16)
    assert table.asked == "Ann test"
    table.refuses("set Orc ability spite when Nobody drops", "Unknown combatant")


def test_the_forecast_counts_triggers():
    text = encounter(pc("Ann"), foe("Orc"), trigger("round 1", on="Ann", damage=20))
    start = forecast_start(read_encounter_file(written(text)))
    play_out(start.fight, start.ruleset, on_suggestions(Random(1)), 50)
    assert (start.fight.winner, start.fight.round) == ("foes", 1)


def test_the_odds_of_a_trigger_are_shown_at_its_prompt():
    table = duel(trigger("Orc is hurt", on="Ann", damage="1d6"))
    table.say("set Ann life 4", "damage Orc 1")
    assert "50% likely to drop Ann" in odds_for_question(table.session)(None).sentence
