"""The small print of stat blocks, from their text to a fight. The eel is our own."""

from pathlib import Path

import pytest

from tests.content.test_stat_blocks_in_play import BITE, HEAD, SAVE, against, library, until
from tests.content.test_stat_blocks_with_facts import GAZE
from tests.rulesets.from_file.whole_turns import (
    BOW,
    FIELD,
    able,
    conditions,
    dice,
    enemy,
    fight,
    friend,
    on_field,
    suggested,
)
from tracker.content.importing.plan import read_bestiary

SNEAK = (
    "Sly. Once per turn, the eel can deal an extra 7 (2d6) damage to a creature it hits with a "
    "weapon attack if that creature is within 5 feet of an ally of the eel that isn't "
    "incapacitated.\n"
)
FANGS = BITE.replace("acid", "piercing")
VENOM = (
    f"{BITE}, and the target {SAVE} take 7 (2d6) poison damage. If the poison damage reduces the "
    "target to 0 hit points, the target is stable but poisoned for 1 hour, even after regaining "
    "hit points, and is paralyzed while poisoned in this way."
)


def eel(old, new, text=f"{BITE}."):
    """Returns the fields of an eel with another line in its head."""
    (made,) = read_bestiary(Path("x"), library(), text=HEAD.replace(old, new) + text).made
    assert made.not_played == []
    return {key: each for key, each in made.fields.items() if key not in ("name", "texts")}


def sneaking(ann, *more, **ogre):
    ogre = able(
        "sly when hits once_a_turn damage 2d6", attacks=["knife +5 1d6 piercing x2"], **ogre
    )
    return fight(ann, ogre | {"initiative": 20}, *more)


@pytest.mark.parametrize(("defence", "lost"), [("resists", (3 + 7) // 2), ("immune", 0)])
def test_extra_damage_meets_the_defences_together_with_the_blow(defence, lost):
    table = sneaking({defence: ["nonmagical piercing"]}).say("attack Ann", 15, 3, 7)
    assert table["Ann"].life == 30 - lost


def test_extra_damage_is_no_second_wound_and_comes_once_a_turn():
    table = sneaking({"wounds": 30}, friend()).say("attack Ann", 15, 3, 7)
    assert (table["Ann"].status, table["Ann"].sheet.saves_failed) == ("unconscious", 2)
    assert table.say("attack Bo", 15, 3)["Bo"].life == 27
    assert table.fight.turn != table["Ogre"].id


def test_extra_damage_brings_no_second_save_to_concentrate():
    table = sneaking({"conditions": ["concentrating"]}).say("attack Ann", 15, 3, 7, 20)
    assert table.asked == "Ogre turn"


def test_extra_damage_is_read_from_a_stat_block():
    ann = {"at": "B5", "resists": ["nonmagical piercing"]}
    table = against(f"{SNEAK}{FANGS}.", ann, enemy(at="A5"), at="C5", map=FIELD)
    assert table.say("attack Ann", 15, 3, 7)["Ann"].life == 30 - (3 + 7) // 2


def test_weapons_are_magical_though_their_extra_damage_is_counted_already():
    trait = (
        "Foul. The eel's weapon attacks are magical and deal an extra 2 (1d4) poison damage on a "
        "hit (included in the attacks).\n"
    )
    table = against(f"{trait}{FANGS}.", {"immune": ["nonmagical piercing"]})
    assert table.say("attack Ann", 15, 3)["Ann"].life == 27


@pytest.mark.parametrize(("speed", "flies"), [("fly 50 ft. (hover)", True), ("fly 50 ft.", False)])
def test_one_who_hovers_stays_up(speed, flies):
    table = fight(None, eel("40 ft.", f"0 ft., {speed}")).say("condition Ogre stunned")
    assert (table["Ogre"].flying, "prone" not in conditions(table, "Ogre")) == (flies, flies)


def test_a_flier_that_cannot_be_prone_falls_on_its_feet():
    table = fight(None, {"conditions": ["flying"], "immune": ["prone"]})
    assert "prone" not in conditions(table.say("condition Ogre stunned"), "Ogre")


@pytest.mark.parametrize(("square", "rolled"), [("D5", "1d20"), ("F5", "2d20kh1")])
def test_it_is_blind_beyond_its_blindsight(square, rolled):
    senses = "Speed 40 ft.\nSenses blindsight 10 ft. (blind beyond this radius)"
    table = on_field({"attacks": [BOW]}, eel("Speed 40 ft.", senses) | {"at": square})
    assert dice(table.say("attack Ogre")) == rolled


@pytest.mark.parametrize(("ann", "rolled"), [({}, "2d20kl1"), (able("blindsight"), "1d20")])
def test_blur_fools_only_the_eyes(ann, rolled):
    table = fight(ann, able("blur", initiative=20)).say("use Ogre blur")
    assert dice(until(table, "Ann turn").say("attack Ogre")) == rolled


@pytest.mark.parametrize(("lines", "lost"), [((), 0), (("condition Ogre prone",), 4)])
def test_armour_that_is_less_while_prone(lines, lost):
    table = fight(None, eel("Class 12", "Class 14 (shell), 11 while prone"))
    table.say(*lines, "attack Ogre", 6)  # With +5, that is 11.
    assert (table.say(1) if lost else table)["Ogre"].life == 60 - lost


def test_being_reckless_does_not_help_an_opportunity_attack():
    table = on_field(None, able("reckless attack", initiative=20)).say("use Ogre reckless")
    assert dice(table.say("attack Ann")) == "2d20kh1"
    assert dice(until(table.say(1), "Ann turn").say("move B2", "yes")) == "1d20"


def test_venom_that_leaves_one_stable_never_kills_and_wears_off():
    table = against(VENOM, {"hp": 5}, friend()).say("attack Ann", 15, 3, 12, 1)
    assert not any("dead" in line for line in table.log)
    assert [each.rounds for each in table["Ann"].conditions] == [600]
    assert "poisoned and paralyzed" not in conditions(table.say("rest Ann short"), "Ann")


def test_a_rest_ends_only_what_runs_out_meanwhile():
    table = fight().say("condition Ann cursed 601", "condition Ann marked", "rest Ann short")
    assert conditions(table, "Ann") == ["cursed", "marked"]
    assert conditions(table.say("rest Ann long"), "Ann") == ["marked"]


def test_the_second_stage_has_its_first_save_a_turn_later():
    text = (
        "Actions\nFumes. Constitution Saving Throw: DC 13, each creature in a 15-foot Cone. First "
        "Failure: The target has the Poisoned condition until the end of its next turn, when it "
        "repeats the save. Second Failure: The target has the Paralyzed condition, and it repeats "
        "the save at the end of each of its turns, ending the effect on itself on a success."
    )
    table = until(against(text).say("use Ogre fumes", 1), "Ann turn").say("next", 1)
    assert (conditions(table, "Ann"), table.asked) == (["paralyzed"], "Ogre turn")


def test_one_who_cannot_be_poisoned_does_not_sleep_of_the_poison():
    text = (
        f"{BITE}.\nSting. Constitution Saving Throw: DC 13, one creature within 5 feet. Failure: 2 "
        "(1d4) poison damage, and the target has the Poisoned condition for 1 hour. Failure by 5 "
        "or More: While Poisoned, the target also has the Unconscious condition."
    )
    table = against(text, {"immune": ["poisoned"]}).say("use Ogre sting", 2, 1)
    assert (conditions(table, "Ann"), table["Ann"].life) == ([], 28)


def test_disadvantage_on_the_next_attack_does_not_slow():
    text = (
        f"{BITE}, and the target has Disadvantage on the next attack roll it makes before the end "
        "of its next turn."
    )
    table = against(text, {"at": "B5"}, at="C5", map=FIELD).say("attack Ann", 15, 1)
    assert until(table, "Ann turn").say("move B1", "no", "move D1").squares["Ann"] == "D1"


def test_a_bonus_attack_needs_a_hit_with_the_charging_weapon():
    pounce = (
        "Pounce. If the eel moves at least 20 ft. straight toward a creature and then hits it with "
        f"a claw attack on the same turn, that target {SAVE} be knocked prone. If the target is "
        "prone, the eel can make one bite attack against it as a bonus action.\n"
    )
    claws = BITE.replace("Actions\nBite", "Claw") + ".\nMultiattack. It makes two claw attacks."

    def pouncing():
        ann = {"at": "B5", "conditions": ["prone"]}
        return against(f"{pounce}{BITE}.\n{claws}", ann, at="H5", map=FIELD).say("move C5")

    assert suggested(pouncing().say("attack Ann claw", 19, 1, 1, "attack Ann", 2)) == "pounce bite"
    assert suggested(pouncing().say("attack Ann bite", 19, 1)) != "pounce bite"


def test_what_is_ready_in_every_round_needs_no_die():
    table = fight(able("jab damage 1 recharge 1")).say("use Ann jab")
    assert until(until(table, "Ogre turn").say("next"), "Ann turn")["Ann"].abilities[0].ready
    assert not any("recharges on" in line for line in table.log)


def test_failing_a_gaze_again_does_not_put_off_the_second_save():
    table = against(f"{GAZE}{BITE}.").say("next", "yes", 1, "next", "next", "yes", 1, "next", 1)
    assert conditions(table, "Ann") == ["petrified"]


def test_surprise_costs_one_turn_and_counts_for_the_whole_round():
    ambusher = able("pounce when hits only_if target was surprised damage 5")
    table = fight(None, ambusher).say("condition Ann surprised", "attack Ann", 15, 2)
    assert (table["Ann"].life, table.asked) == (30 - 2 - 4 - 5, "Ann turn")
    assert table.say("next", "attack Ann", 15, 2)["Ann"].life == 19 - 2 - 4


def test_two_holds_end_one_by_one():
    grip = {"attacks": ["claw +5 1 on hit condition grappled escape 12"]}
    table = fight(None, grip | {"initiative": 20}, enemy(initiative=19, **grip))
    table.say("attack Ann", 15, "attack Ann", 15)
    assert conditions(table, "Ann") == ["grappled", "grappled (2)"]
    assert table.say("damage Ogre 30").restart()["Ann"].has_condition("grappled")
    assert conditions(table.say("damage Imp 30"), "Ann") == []


@pytest.mark.parametrize(("had", "left"), [(600, 600), (1, 2)])
def test_a_short_poison_does_not_end_a_long_one(had, left):
    table = fight(able("sting condition poisoned rounds 2"))
    table.say(f"condition Ogre poisoned {had}", "use Ann sting")
    assert [each.rounds for each in table["Ogre"].conditions] == [left]


def test_the_unconscious_are_not_aware_of_it():
    text = (
        f"Actions\nDread. Each creature within 60 feet of the eel and aware of it {SAVE} become "
        "frightened for 1 minute."
    )
    table = against(text, {"conditions": ["unconscious"]}, friend()).say("use Ogre dread", 1)
    assert (conditions(table, "Ann"), conditions(table, "Bo")) == (["unconscious"], ["frightened"])


def test_a_charge_of_2024_is_one_wound():
    text = (
        "Actions\nRam. Melee Attack Roll: +5, reach 5 ft. Hit: 3 (1d6) piercing damage. If the "
        "target is a Large or smaller creature and the eel moved 20+ feet straight toward it "
        "immediately before the hit, the target takes an extra 4 (1d8) Piercing damage and has the "
        "Prone condition."
    )
    table = against(text, {"at": "B5", "resists": ["piercing"]}, at="H5", map=FIELD)
    table.say("move C5", "attack Ann", 19, 3, 5)
    assert (table["Ann"].life, conditions(table, "Ann")) == (30 - (3 + 5) // 2, ["prone"])


def test_two_fears_have_a_save_each():
    def scary(difficulty):
        return able(f"scare condition frightened save wis difficulty {difficulty} save_ends")

    table = fight(None, scary(16) | {"initiative": 20}, enemy(initiative=19, **scary(10)))
    table.say("use Ogre scare on Ann", 1, "use Imp scare on Ann", 1)
    assert conditions(until(table, "Ann turn").say("next", 12, 12), "Ann") == ["frightened"]
