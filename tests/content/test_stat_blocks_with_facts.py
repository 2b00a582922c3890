"""Stat blocks whose rules go by sight, surprise, forms and earlier attacks. The eel is our own."""

from pathlib import Path

import pytest

from tests.content.test_stat_blocks_in_play import (
    BITE,
    HEAD,
    SAVE,
    against,
    library,
    read_bestiary,
)
from tests.rulesets.from_file.whole_turns import (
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
from tests.support import written
from tracker.cli.main import run
from tracker.content.entries.entry import entry_of

GAZE = (
    "Gaze. If a creature starts its turn within 30 ft. of the eel and the two of them can see each "
    "other, the eel can force the creature to make a DC 12 Constitution saving throw if the eel "
    "isn't incapacitated. On a failed save, the creature magically begins to turn to stone and is "
    "restrained. It must repeat the saving throw at the end of its next turn. On a success, the "
    "effect ends. On a failure, the creature is petrified until freed by a kind word. A creature "
    "that isn't surprised can avert its eyes to avoid the saving throw at the start of its turn. "
    "If it does so, it can't see the eel until the start of its next turn, when it can avert its "
    "eyes again. If it looks at the eel in the meantime, it must immediately make the save.\n"
)
CHANGE = (
    "Slip. The eel magically polymorphs into a beast that has a challenge rating no higher than "
    "its own, or back into its true form. In a new form, the eel retains its hit points, "
    "proficiencies, and Wisdom score, as well as this action. Its statistics and capabilities are "
    "otherwise replaced by those of the new form, except any class features or legendary actions "
    "of that form."
)


def test_one_whose_limbs_are_full_still_hits_and_holds_no_more():
    grip = (
        f"{BITE}, and the target is grappled (escape DC 12). The eel has one tail, each of which "
        "can grapple only one target.\nMultiattack. The eel makes two bite attacks."
    )
    table = against(grip, None, friend()).say("attack Ann", 19, 1, "attack Bo", 19, 2)
    assert (conditions(table, "Ann"), conditions(table, "Bo")) == (["grappled"], [])
    assert table["Bo"].life == 28


def test_shots_run_out():
    spit = "Barb. Ranged Weapon Attack: +5 to hit, range 30/60 ft., one target. Hit: 1 acid damage."
    text = (
        f"Barbs. The eel has two barbs.\nActions\n{spit}\nMultiattack. It makes three barb attacks."
    )
    table = against(text).say("attack Ann", 2, "attack Ann", 2)
    assert table.asked == "Ann turn"
    table.say("next").refuses("attack Ann barb", "no barb left")


@pytest.mark.parametrize(("ann", "lost"), [({}, 3), ({"conditions": ["surprised"]}, 3 + 5)])
def test_more_damage_to_the_surprised(ann, lost):
    trait = (
        "Lurker. If the eel surprises a creature and hits it with an attack during the first round "
        "of combat, the target takes an extra 7 (2d6) damage from the attack.\n"
    )
    table = against(f"{trait}{BITE}.", ann).say("attack Ann", 19, 3, *[5] * bool(ann))
    assert table["Ann"].life == 30 - lost


def test_the_surprised_lose_one_turn():
    table = fight({"conditions": ["surprised"]})
    assert (table.asked, conditions(table, "Ann")) == ("Ogre turn", [])
    assert table.say("next").asked == "Ann turn"


def test_an_edge_on_those_who_have_yet_to_act_and_criticals_on_the_surprised():
    trait = (
        "Killer. During its first turn, the eel has advantage on attack rolls against any creature "
        "that hasn't taken a turn. Any hit the eel scores against a surprised creature is a "
        "critical hit.\n"
    )
    table = against(f"{trait}{BITE}.", {"conditions": ["surprised"]}).say("attack Ann")
    assert dice(table) == "2d20kh1"
    assert dice(table.say(12)) == "2d6"
    assert dice(table.say(2, "attack Ann")) == "1d20"


@pytest.mark.parametrize(("spell", "die", "lost"), [("dex", 1, 5), ("dex", 20, 0), ("con", 20, 5)])
def test_evasion(spell, die, lost):
    table = fight(able(f"blast damage 10 save {spell} difficulty 12"), able("evasion"))
    assert table.say("use Ann blast", die)["Ogre"].life == 30 - lost


def test_a_critical_hit_of_three_times_the_dice():
    triple = "If the eel scores a critical hit, it rolls damage dice three times, instead of twice."
    table = against(f"{BITE}. {triple}").say("attack Ann", 20)
    assert dice(table) == "2d6"
    assert dice(table.say(2)) == "1d6"


def test_a_gaze_turns_to_stone_in_two_steps():
    table = against(f"{GAZE}{BITE}.").say("next", "yes", 1)
    assert conditions(table, "Ann") == ["restrained"]
    assert table.say("next").asked == "Ogre turn"  # The second save is in her next turn.
    table.say("next", "no", "next", 1)
    assert conditions(table, "Ann") == ["averting", "petrified"]


def test_one_who_is_surprised_cannot_avert_its_eyes():
    table = against(f"{GAZE}{BITE}.", {"conditions": ["surprised"]}).say("next")
    assert table.asked == "Ann CON save"


def test_one_who_averts_its_eyes_is_blind_only_to_the_gazer():
    table = against(f"{GAZE}{BITE}.", None, enemy()).say("next", "no")
    assert dice(table.say("attack Ogre")) == "2d20kl1"
    assert dice(table.say("undo", "attack Imp")) == "1d20"


def test_a_repeated_save_is_harder_in_sight_of_the_source():
    scare = (
        f"Actions\nHiss. One creature of the eel's choice within 20 ft. of it {SAVE} be frightened "
        "for 1 minute. The target can repeat the saving throw at the end of each of its turns, "
        "with disadvantage if the eel is within line of sight, ending the effect on itself on a "
        "success."
    )
    table = against(scare).say("use Ogre hiss", 1)
    assert dice(table.say("next")) == "2d20kl1"
    assert dice(table.say("condition Ogre invisible")) == "1d20"


def test_a_disease_that_only_magic_heals():
    disease = (
        f"{BITE}. If the target is a creature, it {SAVE} contract a disease. Until the disease is "
        "cured, the target can't regain hit points except by magical means, and the target's hit "
        "point maximum decreases by 3 (1d6) every 24 hours."
    )
    table = against(disease, able("second wind", "potion")).say("attack Ann", 19, 6, 1)
    assert table.say("use Ann second wind", 3)["Ann"].life == 24
    assert table.say("use Ann potion", 2)["Ann"].life == 28


def test_catching_a_stone():
    catch = (
        "Reactions\nCatch. If a stone or similar object is hurled at the eel, the eel can, with a "
        "successful DC 10 Dexterity saving throw, catch the missile and take no bludgeoning damage "
        "from it."
    )
    ann = {"attacks": ["stone +5 1d4 range 30", "sword +5 1d8"]}
    table = against(f"{BITE}.\n{catch}", ann).say("next", "attack Ogre stone", 19, "yes", 10)
    assert (table["Ogre"].life, table.asked) == (60, "Ogre turn")
    assert table.say("next", "attack Ogre sword", 19).asked == "Ann damage"


def test_one_on_another_plane_neither_strikes_nor_is_struck():
    jaunt = (
        "Fade. As a bonus action, the eel can magically shift from the Material Plane to the "
        "Ethereal Plane, or vice versa.\n"
    )
    table = against(f"{jaunt}{BITE}.").say("use Ogre fade")
    table.refuses("attack Ann", "Ogre is ethereal")
    table.say("next").refuses("attack Ogre", "Ogre is ethereal")
    assert suggested(table.say("next")) == "fade (back)"
    assert table.say("", "attack Ann").asked == "Ogre test"


def test_a_leader_inspires_its_friends_until_it_cannot_act():
    table = on_field(able("leadership"), None, friend(at="B7"), friend("Cy", at="P9"))
    table.say("use Ann leadership")
    assert [conditions(table, each) for each in ("Bo", "Cy", "Ogre")] == [["inspired"], [], []]
    assert conditions(table.say("condition Ann stunned"), "Bo") == []


def test_an_aura_against_turning_is_for_one_kind():
    aura = (
        "Defiance. The eel and any imps within 30 ft. of it have advantage on saving throws "
        "against effects that turn undead.\n"
    )
    table = against(f"{aura}{BITE}.", None, enemy(), enemy("Rat"))
    assert [conditions(table, each) for each in ("Imp", "Rat")] == [["defiant"], []]


@pytest.mark.parametrize(
    ("spell", "effects", "rolled"),
    [
        ("fog cloud", {}, "1d20"),
        ("fog cloud", {"sees_in_darkness": 1}, "1d20"),
        ("darkness", {"sees_in_darkness": 1}, "2d20kh1"),
        ("darkness", {"sees_unseen": 12}, "2d20kh1"),
        ("darkness", {"sees_unseen": 11}, "1d20"),
    ],
)
def test_nobody_sees_through_fog_or_darkness(spell, effects, rolled):
    """Ann and Ogre stand 60 ft apart, and both outside it."""
    sense = [{"name": "sense", "always": True, "effects": effects}] if effects else []
    ogre = able(*sense, at="N5", attacks=["bow +5 1d8 range 80"])
    table = on_field(able(spell, "magic missile"), ogre).say(f"use Ann {spell} at H5")
    table.refuses("use Ann magic missile on Ogre", "target seen")
    assert dice(table.say("next", "attack Ann")) == rolled


def test_a_cloud_stays_where_it_is_let_out():
    ink = (
        "Actions\nMurk. A 5-foot-radius cloud of silt extends all around the eel. The area is "
        "heavily obscured for 1 minute."
    )
    table = against(ink, {"at": "A1"}, at="H5", map=FIELD).say("use Ogre murk")
    assert conditions(table, "Ogre") == ["obscured"]
    assert conditions(table.say("place Ogre N5"), "Ogre") == []


def test_sleep_takes_the_weakest_first_and_passes_over_the_undead():
    others = enemy(hp=5), enemy("Rat", hp=9), enemy("Bones", hp=1, texts={"Type": "undead"})
    table = fight(able("sleep"), {"hp": 8}, *others).say("use Ann sleep", 21)
    asleep = [name for name in table.names if conditions(table, name)]
    assert asleep == ["Ogre", "Imp"]


@pytest.mark.parametrize(("kind", "is_seen"), [("blindsight 10 ft.", True), ("darkvision", False)])
def test_blindsight_is_read_from_the_senses(kind, is_seen):
    table = against(f"Senses {kind}\n{BITE}.", {"conditions": ["invisible"]})
    assert dice(table.say("attack Ann")) == ("1d20" if is_seen else "2d20kl1")


def test_a_form_brings_its_own_figures_and_the_true_one_comes_back():
    table = against(f"Saving Throws Dex +3\n{BITE}.\n{CHANGE}").say("damage Ogre 7")
    before = entry_of(table["Ogre"])
    table.refuses("use Ogre slip", "as CREATURE")
    table.refuses("use Ogre slip as itself", "true form")
    wolf = table.say("use Ogre slip as wolf").restart()["Ogre"]
    assert (wolf.life, wolf.size, wolf.sheet.ac, wolf.sheet.wis) == (53, 1, 13, 10)
    assert wolf.sheet.dex_save == 2 + 3
    assert [each.name for each in wolf.abilities] == ["slip", "pack tactics"]
    assert entry_of(wolf) == before
    assert dice(table.say("next", "attack Ann", 19)) == "2d4"
    assert entry_of(table.say(2, 20, "use Ogre slip as itself")["Ogre"]) == before
    assert table["Ogre"].true_form is None


def imported(text, head=HEAD):
    (made,) = read_bestiary(Path("x"), library(), text=head + text).made
    return made.fields


@pytest.mark.parametrize(("passive", "bonus"), [(13, 3), (10, None)])
def test_passive_perception_gives_the_skill_that_is_not_listed(passive, bonus):
    assert imported(f"Senses passive Perception {passive}\n{BITE}.").get("perception") == bonus


@pytest.mark.parametrize(("walks", "speed"), [(5, 40), (10, 40), (15, 15)])
def test_one_that_hardly_walks_swims(walks, speed):
    head = HEAD.replace("Speed 40 ft.", f"Speed {walks} ft., swim 40 ft.")
    assert imported(f"{BITE}.", head)["speed"] == speed


@pytest.mark.parametrize(("sense", "in_fog"), [("blindsight", "2d20kh1"), ("truesight", "1d20")])
def test_truesight_shows_the_invisible_but_does_not_pierce_fog(sense, in_fog):
    text = f"Senses {sense} 30 ft.\n{BITE}."
    assert dice(against(text, {"conditions": ["invisible"]}).say("attack Ann")) == "1d20"
    table = against(text, able("fog cloud", at="B5"), at="C5", map=FIELD)
    assert dice(table.say("use Ann fog cloud at B5", "attack Ann")) == in_fog


@pytest.mark.parametrize(
    ("start", "moves", "damage"),
    [("G5", ["move C5"], 2 + 3), ("C5", ["reactions Ann no", "move E5", "move C5"], 2)],
)
def test_a_charge_needs_the_whole_run_toward_its_target(start, moves, damage):
    charge = (
        "Rush. If the eel moves at least 20 ft. straight toward a target and then hits it with a "
        "bite attack on the same turn, the target takes an extra 3 (1d6) fire damage.\n"
    )
    table = against(f"{charge}{BITE}.", {"at": "B5"}, at=start, map=FIELD)
    table.say(*moves, "attack Ann", 19, *[2, 3][: damage // 2])
    assert table["Ann"].life == 30 - damage


def test_a_run_that_must_come_just_before_the_hit_counts_for_one_attack():
    text = (
        "Actions\nMultiattack. The eel makes two Ram attacks.\nRam. Melee Attack Roll: +5, reach 5 "
        "ft. Hit: 3 (1d6) acid damage. If the target is a Large or smaller creature and the eel "
        "moved 20+ feet straight toward it immediately before the hit, the target has the Prone "
        "condition."
    )
    table = against(text, {"at": "B5"}, friend(at="B6"), at="H5", map=FIELD)
    table.say("move C5", "attack Ann", 19, 1, "attack Bo", 19, 1)
    assert (conditions(table, "Ann"), conditions(table, "Bo")) == (["prone"], [])


def test_the_blind_are_safe_from_what_must_be_seen():
    glare = (
        f"Actions\nGlare. Each creature within 15 feet of the eel that can see the light {SAVE} be "
        "frightened for 1 minute."
    )
    table = against(glare, {"conditions": ["blinded"]}, friend()).say("use Ogre glare", 1)
    assert (conditions(table, "Ann"), conditions(table, "Bo")) == (["blinded"], ["frightened"])


def test_a_form_is_looked_for_among_its_kin_whatever_the_creature_is_called():
    shift = (
        "Shift. The eel can use its action to polymorph into a wolf-humanoid hybrid or into a "
        "wolf. Its statistics, other than its AC, are the same in each form.\n"
    )
    blocks = [
        HEAD.replace("Mire Eel", f"Eel, {form} Form").replace("12", armour) + f"{shift}{BITE}.\n"
        for form, armour in (("Human", "11"), ("Wolf", "17"))
    ]
    assert run(["import", str(written("\n".join(blocks), "eels.txt")), "--rules", "d20"]) == 0
    table = fight(None, None, enemy("Max", **{"from": "Eel, Human Form"}))
    assert table.say("use Max shift as wolf")["Max"].sheet.ac == 17


@pytest.mark.parametrize(("rolls", "follows"), [((19, 1), True), ((2,), False)])
def test_an_attack_that_follows_a_charge_needs_its_hit(rolls, follows):
    text = (
        "Actions\nBite. Melee Attack Roll: +5, reach 5 ft. Hit: 3 (1d6) acid damage.\nRam. Melee "
        "Attack Roll: +5, reach 5 ft. Hit: 2 (1d4) acid damage. If the target is a Large or "
        "smaller creature and the eel moved 20+ feet straight toward it immediately before the "
        "hit, the target has the Prone condition, and the eel can make one Bite attack against it."
    )
    table = against(text, {"at": "B5"}, at="H5", map=FIELD).say("move C5", "attack Ann ram", *rolls)
    assert (suggested(table) == "bite after ram") == follows


def test_what_its_user_must_see_spares_the_invisible():
    text = (
        f"Actions\nChill. The eel targets one or more creatures it can see within 10 feet of it. "
        f"Each target {SAVE} be frightened for 1 minute."
    )
    table = against(text, {"conditions": ["invisible"]}, friend()).say("use Ogre chill", 1)
    assert (conditions(table, "Ann"), conditions(table, "Bo")) == (["invisible"], ["frightened"])
