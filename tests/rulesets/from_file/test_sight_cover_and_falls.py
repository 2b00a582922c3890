"""Who can be seen, cover on a save, limits of size, and falls. The values are the SRD's."""

from fractions import Fraction

import pytest

from tests.rulesets.from_file.whole_turns import (
    able,
    conditions,
    dice,
    enemy,
    fight,
    friend,
    on_field,
    pools,
    suggested,
)
from tracker.engine.pending import RuleCommand
from tracker.views.abilities import use_odds_text

INVISIBLE = {"conditions": ["invisible"]}
WITH_COVER = "\n".join(["." * 16] * 4 + ["....%" + "." * 11] + ["." * 16] * 4)  # On E5.


def logged(table, words):
    return any(words in line for line in table.log)


@pytest.mark.parametrize(("ann", "ogre"), [({}, INVISIBLE), ({"conditions": ["blinded"]}, {})])
def test_a_spell_that_needs_sight_is_refused_unless_the_gm_insists(ann, ogre):
    table = fight(able("magic missile", **ann), ogre)
    table.refuses("use Ann magic missile on Ogre", "only if target seen.*anyway")
    table.refuses("use Ann magic missile", "no target")
    assert table.say("use Ann magic missile on Ogre anyway", 6)["Ogre"].life == 30 - 9


def test_an_area_needs_no_sight_of_those_in_it():
    table = fight(able("burning hands"), INVISIBLE).say("use Ann burning hands", 10, 1)
    assert table["Ogre"].life == 20


@pytest.mark.parametrize(("traits", "rolled"), [((), "2d20kl1"), (("blindsight",), "1d20")])
def test_blindsight_takes_the_disadvantage_from_an_attack_on_the_invisible(traits, rolled):
    assert dice(fight(able(*traits), INVISIBLE).say("attack Ogre")) == rolled


@pytest.mark.parametrize(("traits", "rolled"), [((), "2d20kh1"), (("blindsight",), "1d20")])
def test_blindsight_takes_the_advantage_from_an_invisible_attacker(traits, rolled):
    assert dice(fight(INVISIBLE, able(*traits)).say("attack Ogre")) == rolled


@pytest.mark.parametrize(("ann", "is_offered"), [({}, True), (INVISIBLE, False)])
def test_only_one_who_is_seen_is_countered_or_struck_in_passing(ann, is_offered):
    casting = fight(able("burning hands", **ann), able("counterspell")).say("use Ann burning hands")
    assert ("counterspell" in casting.asked) == is_offered
    assert ("opportunity" in on_field(ann).say("move A1").asked) == is_offered


def test_a_counterspell_can_be_countered_and_the_first_spell_then_works():
    slots = {"resources": {'"slot 3"': 2}}
    table = fight(able("fireball", "counterspell", **slots), able("counterspell", **slots))
    table.say("use Ann fireball on Ogre", "yes")
    assert table.asked == "Ann Ogre offer of counterspell"
    table.restart().say("yes", 20, 1)
    assert table["Ogre"].life == 10
    assert (pools(table, "Ann"), pools(table, "Ogre")) == ({"slot 3": 0}, {"slot 3": 1})


@pytest.mark.parametrize(
    ("save", "at", "lost"), [("dex", "F5", 5), ("dex", "F7", 10), ("con", "F5", 10)]
)
def test_cover_adds_two_to_a_dex_save_against_an_area(save, at, lost):
    breath = f"breath shape cone area 30 damage 10 save {save} difficulty 12"
    table = on_field(able(breath), {"at": at}, rows=WITH_COVER).say("use Ann breath on Ogre", 10)
    assert table["Ogre"].life == 30 - lost


def test_the_odds_of_an_area_count_the_cover():
    breath = "breath shape cone area 30 damage 10 save dex difficulty 12"
    table = on_field(able(breath), {"at": "F5"}, rows=WITH_COVER)
    use = RuleCommand("use", (table["Ann"].id, table["Ogre"].id), words=("breath",))
    text = use_odds_text(table.fight, table.session.ruleset, use, (), None)
    assert f"{Fraction(9, 20) * 100}% likely to hit in full" in text[0]  # It fails on 1 to 9.


def test_a_save_that_a_condition_fails_is_not_rolled():
    table = fight(able("burning hands"), {"conditions": ["paralyzed"]}, enemy())
    table.say("use Ann burning hands on Ogre", 10)
    assert table["Ogre"].life == 20
    assert logged(table, "fails (paralyzed)")


@pytest.mark.parametrize("action", ["shove", "grapple", "push"])
def test_a_contest_of_strength_needs_a_target_at_most_one_size_larger(action):
    assert "test" in fight(None, {"size": "large"}).say(f"{action} Ogre").asked
    fight(None, {"size": "huge"}).refuses(f"{action} Ogre", "size.*anyway")
    assert "test" in fight({"size": "large"}, {"size": "huge"}).say(f"{action} Ogre").asked
    fight(None, {"conditions": ["flying"]}).refuses(f"{action} Ogre", "anyway")


def test_a_push_moves_its_target_one_square():
    assert on_field().say("push Ogre", 15, 5).squares["Ogre"] == "D5"


@pytest.mark.parametrize("condition", ["prone", "restrained", "stunned"])
def test_a_grounded_flier_falls_and_flies_again_once_it_is_up(condition):
    table = fight(None, {"conditions": ["flying"]}).say(f"condition Ogre {condition}")
    assert logged(table, "Ogre falls")
    assert "prone" in conditions(table, "Ogre")
    assert table.say("attack Ogre").asked == "Ann test"
    for each in {condition, "prone"}:
        table.say(f"clear Ogre {each}")
    assert table["Ogre"].flying


def test_one_whom_a_spell_holds_up_falls_only_when_that_ends():
    table = fight(able("fly")).say("use Ann fly on Ann", "condition Ann restrained")
    assert table["Ann"].flying
    assert logged(table.say("clear Ann concentrating"), "Ann falls")
    assert conditions(table, "Ann") == ["restrained", "prone"]


def test_a_flier_whom_the_gm_lands_does_not_fall():
    assert (
        conditions(fight(None, {"conditions": ["flying"]}).say("clear Ogre flying"), "Ogre") == []
    )


def test_an_ice_storm_leaves_hard_going_and_does_its_damage_once():
    table = on_field(able("ice storm"), {"at": "K5"}).say("use Ann ice storm at K5", 2, 4, 1)
    table.say("next")
    assert table.asked == "Ogre turn"
    table.refuses("move G5", "15 ft")
    assert table.say("move H5")["Ogre"].life == 30 - 6
    assert table.say("next").fight.zones
    assert not table.say("next").fight.zones


def test_turning_catches_only_the_undead():
    undead = {"texts": {"Type": "undead"}}
    table = fight(able("turn undead"), undead, enemy(), friend()).say("use Ann turn undead", 1)
    assert [conditions(table, name) for name in ("Ogre", "Imp", "Bo")] == [["turned"], [], []]


@pytest.mark.parametrize(("challenge", "status"), [("1/2", "dead"), ("1", "active")])
def test_only_the_weakest_of_the_turned_are_destroyed(challenge, status):
    undead = {"texts": {"Type": "undead", "Challenge": challenge}}
    table = fight(able("turn undead", "destroy undead"), undead, enemy())
    assert table.say("use Ann turn undead", 1)["Ogre"].status == status


def test_the_turned_run_and_dash_and_attack_nobody():
    table = fight(None, {"conditions": ["turned"]}, distance=10).say("next", "", "", "")
    assert (table["Ogre"].position, table["Ann"].life, table.asked) == (70, 30, "Ann turn")


def test_what_an_ability_leaves_to_the_gm_is_said_as_it_is_used():
    assert logged(fight(able("haste")).say("use Ann haste on Ann"), "Left to you of haste")


@pytest.mark.parametrize(("die", "is_hidden"), [(11, False), (12, True)])
def test_hiding_must_beat_the_best_passive_perception(die, is_hidden):
    table = fight(able("cunning hide", stealth=2), None, enemy(wis=16))
    assert dice(table.say("use Ann cunning hide", die, "attack Ogre")) == (
        "2d20kh1" if is_hidden else "1d20"
    )
    assert conditions(table.say(1), "Ann") == []


def test_cover_counts_against_a_legendary_attack():
    tail = {"at": "F5", "legendary": 1, "attacks": ["tail +5 1d8 reach 10 extra"]}
    table = on_field({"at": "D5"}, tail, rows=WITH_COVER).say("next", "attack", 11)
    assert table.asked == "Ogre turn"  # 11 + 5 − 2 misses AC 15.


def test_the_dying_still_save_at_the_end_of_their_turn():
    table = fight(None, None, friend()).say("condition Bo frightened save ends wis 13")
    table.say("damage Bo 30", "next", "next", 12, 13)
    assert conditions(table, "Bo") == []


def test_an_npc_whose_ability_the_gm_has_picked_keeps_its_move():
    table = on_field(None, able("blur", at="K5")).say("next", "use Ogre blur")
    assert table.asked == "Ogre turn"


def test_the_one_in_reach_and_in_sight_is_suggested():
    bow = {"attacks": ["sword +5 1d8", "bow +5 1d8 range 80"]}
    table = on_field(bow, {"at": "K5", **INVISIBLE}, enemy(at="C5"))
    assert table.session.stepper.suggested_command.who == (table["Imp"].id,)


@pytest.mark.parametrize(("kind", "works"), [(None, True), ("humanoid", True), ("giant", False)])
def test_hold_person_is_only_for_one_who_may_be_a_humanoid(kind, works):
    table = fight(able("hold person"), {"texts": {"Type": kind}} if kind else {})
    if works:
        assert conditions(table.say("use Ann hold person on Ogre", 1), "Ogre") == ["paralyzed"]
    else:
        table.refuses("use Ann hold person on Ogre", "humanoid")


def test_no_attack_is_suggested_to_which_its_target_is_immune():
    bolt, immune = "bolt +5 1d10 fire range 120", {"immune": ["fire"]}
    assert suggested(fight({"attacks": [bolt]}, immune)) == "pass"
    table = fight({"attacks": [bolt]}, immune, enemy())
    assert table.session.stepper.suggested_command.who == (table["Imp"].id,)


def test_fire_is_suggested_against_a_troll_who_is_down():
    attacks = ["bolt +5 1d10 fire range 120", "dagger +5 1d4 piercing"]
    table = fight({"attacks": attacks}, {"from": "Troll", "attacks": ["bite +7 1d6"]})
    table.say("damage Ogre 30 slashing")
    assert not logged(table, "is dead")
    assert table.session.stepper.suggested_command.words == ("bolt",)
    assert table.say("", 19, 5)["Ogre"].status == "dead"


def test_the_log_says_what_gave_advantage_and_disadvantage():
    table = fight({"conditions": ["poisoned"]}, {"conditions": ["restrained"]}).say(
        "attack Ogre", 2
    )
    assert {"advantage: restrained", "disadvantage: poisoned"} <= set(table.restart().log)
