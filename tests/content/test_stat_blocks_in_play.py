"""Rules of stat blocks, from their text to a fight. The creature and its figures are our own."""

from functools import cache
from pathlib import Path

import pytest

from tests.rulesets.from_file.whole_turns import (
    FIELD,
    SWORD,
    conditions,
    dice,
    enemy,
    fight,
    friend,
)
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import read_bestiary
from tracker.content.library.library import Library
from tracker.errors import Refusal

HEAD = """Mire Eel
Large monstrosity, unaligned
Armor Class 12
Hit Points 60
Speed 40 ft.
STR DEX CON INT WIS CHA
10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0)
"""
SWING = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target."
BITE = f"Actions\nBite. {SWING} Hit: 3 (1d6) acid damage"
SAVE = "must succeed on a DC 13 Constitution saving throw or"
GRIP = f"{BITE}, and the target is grappled (escape DC 12)."
GULP = (
    "Gulp. The eel makes one bite attack against a Medium or smaller target it is grappling. If "
    "the attack hits, the target is swallowed, and the grapple ends. The swallowed target is "
    "blinded and restrained, it has total cover against attacks and other effects outside the eel, "
    "and it takes 5 (2d4) acid damage at the start of each of the eel's turns. The eel can have "
    "only one target swallowed at a time. If the eel takes 9 damage or more on a single turn from "
    "a creature inside it, the eel must succeed on a DC 12 Constitution saving throw at the end of "
    "that turn or regurgitate the creature, which falls prone in a space within 10 feet of the "
    "eel. If the eel dies, a swallowed creature is no longer restrained by it and can escape from "
    "the corpse using 10 feet of movement, exiting prone."
)


@cache
def library():
    return Library(find_ruleset("d20", Path()))


def against(text, ann=None, *more, at=None, **top):
    """The eel goes first, under the name Ogre. Ann has 30 HP and AC 15."""
    (made,) = read_bestiary(Path("x"), library(), text=HEAD + text).made
    assert made.not_played == []
    eel = {key: each for key, each in made.fields.items() if key not in ("name", "texts")}
    return fight(ann, eel | {"initiative": 20} | ({"at": at} if at else {}), *more, **top)


def until(table, asked):
    for _ in range(12):
        if table.asked == asked:
            return table
        table.say("next")
    raise AssertionError(table.asked)


def test_venom_leaves_one_whom_it_drops_stable_and_paralyzed():
    text = (
        f"{BITE}, and the target {SAVE} take 7 (2d6) poison damage. If the poison damage reduces "
        "the target to 0 hit points, the target is stable but poisoned for 1 hour, even after "
        "regaining hit points, and is paralyzed while poisoned in this way."
    )
    table = against(text, {"wounds": 22}, friend()).say("attack Ann", 15, 3, 7, 1)
    assert (table["Ann"].life, table["Ann"].sheet.saves_made) == (0, 3)
    assert "poisoned and paralyzed" in conditions(table.say("heal Ann 4").restart(), "Ann")
    by_the_bite = against(text, {"wounds": 27}, friend()).say("attack Ann", 15, 3)
    assert (by_the_bite["Ann"].sheet.saves_made, conditions(by_the_bite, "Ann")) == (0, [])


def test_a_blow_may_kill_one_whom_it_drops():
    text = f"{BITE}. A creature dies if reduced to 0 Hit Points by this attack."
    assert against(text, {"wounds": 27}, friend()).say("attack Ann", 15, 3)["Ann"].status == "dead"
    assert against(text, {"wounds": 26}).say("attack Ann", 15, 3)["Ann"].status == "active"


@pytest.mark.parametrize(("roll", "has"), [(13, 0), (9, 1), (8, 2)])
def test_a_save_that_fails_by_five_brings_sleep_too_and_a_friend_can_end_that(roll, has):
    text = (
        f"{BITE}, and the target {SAVE} be poisoned for 1 hour. If the saving throw fails by 5 or "
        "more, the target falls unconscious for the same duration, or until it takes damage or "
        "another creature uses an action to shake it awake."
    )
    table = against(text, None, friend()).say("attack Ann", 15, 3, roll)
    assert conditions(table, "Ann") == ["poisoned", "sleeping and unconscious"][:has]
    assert conditions(table.say("use Bo rouse on Ann"), "Ann") == ["poisoned", "prone"][:has]


def test_a_drain_adds_up_limits_healing_kills_and_ends_with_a_long_rest():
    text = (
        f"{BITE}. The target {SAVE} its hit point maximum is reduced by an amount equal to the "
        "damage taken. The target dies if this effect reduces its hit point maximum to 0."
    )
    table = against(text).say("attack Ann", 15, 4, 1)
    until(table, "Ann turn").say("next")
    until(table, "Ogre turn").say("attack Ann", 15, 5, 1).restart()
    assert table.say("heal Ann 9")["Ann"].life == 21
    assert (table.say("rest Ann")["Ann"].life, conditions(table, "Ann")) == (30, [])
    assert against(text, {"hp": 4}, friend()).say("attack Ann", 15, 4, 1)["Ann"].status == "dead"


def test_fire_burns_in_each_turn_until_it_is_doused():
    text = (
        f"{BITE}. If the target is a creature or a flammable object, it ignites. Until a creature "
        "takes an action to douse the fire, the target takes 4 (1d8) fire damage at the end of "
        "each of its turns."
    )
    table = until(against(text, {"resists": ["fire"]}).say("attack Ann", 15, 3), "Ann turn")
    assert dice(table.say("next")) == "1d8"
    assert table.say(7)["Ann"].life == 30 - 3 - 3
    assert conditions(table.say("use Ann douse on Ann"), "Ann") == []


def test_sunlight_hinders_only_while_the_gm_says_that_it_shines():
    text = (
        "Pale. While in sunlight, the eel has disadvantage on attack rolls and ability checks.\n"
        f"{BITE}."
    )
    assert dice(against(text).say("attack Ann")) == "1d20"
    assert dice(against(text).say("condition Ogre sunlit", "attack Ann")) == "2d20kl1"
    assert dice(against(text).say("condition Ogre sunlit", "test Ogre str 10")) == "2d20kl1"


@pytest.mark.parametrize(("ann", "rolled"), [({"str": 16}, "2d20kl1"), ({"dex": 16}, "1d20")])
def test_weakness_hinders_those_who_strike_by_strength(ann, rolled):
    text = (
        f"Actions\nFumes. Each creature in a 15-foot cone {SAVE} have disadvantage on "
        "Strength-based attack rolls, Strength checks, and Strength saving throws for 1 minute."
    )
    table = until(against(text, ann).say("use Ogre fumes on Ann", 1), "Ann turn")
    assert dice(table.say("attack Ogre")) == rolled


def test_what_it_absorbs_heals_it_and_the_rest_hurts():
    text = (
        "Thirst. Whenever the eel is subjected to fire damage, it takes no damage and instead "
        f"regains a number of hit points equal to the fire damage dealt.\n{BITE}."
    )
    table = against(text, {"attacks": ["brand +5 2 slashing + 7 fire"]}).say("damage Ogre 20")
    assert until(table, "Ann turn").say("attack Ogre", 15)["Ogre"].life == 40 - 2 + 7


@pytest.mark.parametrize(("kind", "saves"), [("Medium humanoid (elf)", False), ("dwarf", True)])
def test_a_kind_of_creature_is_spared(kind, saves):
    text = f"{BITE}. If the target is a creature other than an elf or undead, it {SAVE} be stunned."
    table = against(text, {"texts": {"Type": kind}}).say("attack Ann", 15, 3)
    assert (table.asked == "Ann CON save") == saves


@pytest.mark.parametrize(("wounds", "rolled"), [(14, "1d4"), (15, "1d10")])
def test_other_dice_against_the_bloodied(wounds, rolled):
    text = (
        "Actions\nBite. Melee Attack Roll: +5, reach 5 ft. Hit: 5 (1d4 + 3) Acid damage, or 8 "
        "(1d10 + 3) Acid damage if the target is Bloodied."
    )
    table = against(text, {"wounds": wounds}).say("attack Ann", 15)
    assert dice(table) == rolled
    assert table.say(2)["Ann"].life == 30 - wounds - 5


def test_a_rampage_follows_only_a_blow_that_drops():
    text = (
        "Frenzy. When the eel reduces a creature to 0 hit points with a melee attack on its turn, "
        f"the eel can take a bonus action to move up to half its speed and make a bite "
        f"attack.\n{BITE}."
    )
    for wounds, is_marked in ((27, True), (26, False)):
        table = against(text, {"wounds": wounds}, friend()).say("attack Ann", 15, 3)
        command = table.session.stepper.suggested_command
        assert bool(command and command.words[:1] == ("frenzy",)) == is_marked


def swallowed():
    table = against(f"{GRIP}\n{GULP}", {"attacks": [SWORD]}, friend(), enemy())
    table.say("attack Ann", 15, 1, "use Ogre gulp on Ann", 15, 2)
    assert conditions(table, "Ann") == ["swallowed and blinded and restrained"]
    return until(table.restart(), "Ann turn")


def test_one_who_is_swallowed_is_out_of_reach_and_is_digested_even_when_down():
    table = until(swallowed(), "Imp turn")
    with pytest.raises(Refusal, match="Ann is swallowed"):
        table.say("attack Ann")
    assert dice(table.say("next")) == "2d4"
    assert table.say(6)["Ann"].life == 30 - 1 - 2 - 6
    table = until(swallowed(), "Imp turn").say("damage Ann 27", "next", 6)
    assert table["Ann"].sheet.saves_failed == 1


@pytest.mark.parametrize(
    ("damage", "save", "is_out"), [(5, [], False), (6, [12], False), (6, [11], True)]
)
def test_enough_damage_from_inside_makes_it_save_or_spit(damage, save, is_out):
    table = swallowed().say("attack Ogre", 15, damage)
    table = until(table, "Ogre CON save").say(*save) if save else table
    until(table, "Bo turn")
    assert (conditions(table, "Ann") == ["prone"]) == is_out


def test_one_climbs_out_of_a_dead_swallower():
    table = swallowed().say("damage Ogre 60")
    assert conditions(table, "Ann") == ["climbing out", "prone"]
    assert table["Ann"].conditions[0].effects == (("speed", -10),)


def test_it_cannot_miss_one_whom_it_holds():
    text = (
        f"{GRIP} Until this grapple ends, the eel can automatically hit the target with its bite."
    )
    table = until(against(text).say("attack Ann", 15, 1), "Ann turn")
    assert dice(until(table, "Ogre turn").say("attack Ann")) == "1d6"


def test_one_who_is_carried_moves_with_its_holder():
    text = (
        f"{GRIP} When the eel moves, the grappled target moves with it, costing it no extra "
        "movement."
    )
    table = against(text, {"at": "B5"}, at="C5", map=FIELD)
    table.say("attack Ann", 15, 1, "place Ogre K5")
    assert conditions(table, "Ann") == ["grappled"]
    assert table.squares["Ann"][0] in "JKLM"


def test_an_action_may_take_the_place_of_two_attacks():
    text = (
        f"{BITE}.\nMultiattack. The eel makes three Bite attacks. It can replace two attacks with "
        f"a use of Fumes.\nFumes. Each creature in a 15-foot cone {SAVE} be poisoned."
    )
    table = against(text).say("use Ogre fumes on Ann", 20)
    assert table.asked == "Ogre turn"
    assert table.say("attack Ann", 2).asked == "Ann turn"


def test_each_type_of_a_breaths_damage_meets_its_own_defence():
    text = (
        f"{BITE}.\nFumes. Each creature in a 15-foot cone {SAVE} take 3 (1d6) fire damage plus "
        "2 (1d4) cold damage."
    )
    table = against(text, {"immune": "fire"}).say("use Ogre fumes on Ann")
    while table.asked != "Ann turn":
        table.say({"1d6": 5, "1d4": 3}.get(dice(table), 1))
    assert table["Ann"].life == 30 - 3


LIMBS = f"{BITE}.\nClaw. {SWING} Hit: 2 (1d4) slashing damage.\nTail. {SWING} Hit: 1 cold damage."
THREE = "Multiattack. The eel makes three attacks: one with its bite and two with its claws."


@pytest.mark.parametrize(
    ("made", "due"),
    [([], "bite"), (["claw"], "bite"), (["claw", "claw"], "bite"), (["claw", "bite"], "claw")],
)
def test_attacks_in_another_order_leave_the_rest_of_the_multiattack(made, due):
    table = against(f"{LIMBS}\n{THREE}")
    for name in made:
        table.say(f"attack Ann {name}", 2)
    assert table.say("attack Ann").fight.attack.weapon == due


def test_an_attack_may_take_the_place_of_two():
    text = f"{LIMBS}\n{THREE} It can make one tail attack in place of its two claw attacks."
    table = against(text).say("attack Ann tail", 2, "attack Ann")
    assert table.fight.attack.weapon == "bite"
    assert table.say(2).asked == "Ann turn"


@pytest.mark.parametrize("is_quick", [True, False])
def test_a_reaction_in_every_turn(is_quick):
    trait = "Quick. The eel can take one reaction on every turn in combat.\n" * is_quick
    parry = (
        "Reactions\nParry. The eel adds 2 to its AC against one melee attack that would hit it. To "
        "do so, the eel must see the attacker and be wielding a melee weapon."
    )
    table = until(against(f"{trait}{BITE}.\n{parry}", None, friend()), "Ann turn")
    until(table.say("attack Ogre", 7, "yes"), "Bo turn").say("attack Ogre", 7)
    assert ("parry" in table.asked) == is_quick


def test_a_form_has_its_own_speed():
    text = (
        f"{BITE}.\nMoult. The eel shape-shifts to resemble a gnat (Speed 5 ft., Fly 50 ft.) or a "
        "slug (10 ft., Climb 10 ft.), or it returns to its true form. Its game statistics are the "
        "same in each form, except for its Speed."
    )
    table = against(text)
    for form, speed in (("slug", 10), ("gnat", 50), ("true form", 40)):
        table.say(f'use Ogre "moult ({form})"')
        changes = [each.all_effects.get("speed", 0) for each in table["Ogre"].conditions]
        assert (40 + sum(changes), table["Ogre"].flying) == (speed, form == "gnat")


@pytest.mark.parametrize(("rolls", "life"), [((4,), 26), ((), 30)])
def test_barbs_hurt_only_one_who_holds_it(rolls, life):
    text = (
        "Barbs. At the start of each of its turns, the eel deals 4 (1d8) piercing damage to any "
        f"creature grappling it.\n{BITE}."
    )
    table = until(against(text, {"abilities": ["hug condition grappled"]}), "Ann turn")
    table.say("use Ann hug on Ogre" if rolls else "next")
    table = until(table, "Ogre damage").say(*rolls) if rolls else until(table, "Ogre turn")
    assert table["Ann"].life == life


def test_it_rises_unless_it_has_been_burned():
    text = (
        "Knits. The eel regains 5 hit points at the start of its turn. If the eel takes fire "
        "damage, this trait doesn't function at the start of the eel's next turn. The eel dies "
        f"only if it starts its turn with 0 hit points and doesn't regenerate.\n{BITE}."
    )
    for kind, status in (("cold", "active"), ("fire", "dead")):
        table = until(against(text, {"attacks": [f"rod +5 60 {kind}"]}), "Ann turn")
        assert table.say("attack Ogre", 15)["Ogre"].status == status
