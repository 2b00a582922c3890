"""The reader of stat blocks. The creatures are our own, in the usual turns of phrase."""

from pathlib import Path

import pytest

from tests.support import Table, d20, d20_pc, entry, written
from tracker.content.entries.reader import read_entry
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import, read_bestiary
from tracker.content.library.library import Library

HEAD = """Marsh Lurker
Large monstrosity, unaligned
Armor Class 14 (hide)
Hit Points 45 (6d10 + 12)
Speed 40 ft.
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 16 (+3) 10 (+0) 8 (−1)
Challenge 5 (1,800 XP)
"""
SWINGS = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: "
BITE = f"Bite. {SWINGS}7 (1d8 + 3) piercing damage"
CLAW = f"Claw. {SWINGS}6 (1d6 + 3) slashing damage."
TAIL = f"Tail. {SWINGS}10 (2d6 + 3) bludgeoning damage."
BOW = "Bow. Ranged Attack Roll: +3, range 80/320 ft. Hit: 4 (1d6 + 1) Piercing damage."
SPEAR = (
    "Spear. Melee or Ranged Weapon Attack: +5 to hit, reach 5 ft. or range 20/60 ft., one target. "
    "Hit: 6 (1d6 + 3) piercing damage."
)
REPEATS = (
    "The target can repeat the saving throw at the end of each of its turns, ending the effect on "
    "itself on a success."
)


def sheet_of(creature):
    return read_entry(creature.fields, Library(find_ruleset("d20", Path()))).sheet


@pytest.fixture(scope="module")
def library():
    return Library(find_ruleset("d20", Path()))


@pytest.fixture
def read(library):
    def lurker(*lines):
        (creature,) = read_bestiary(Path("x"), library, text=HEAD + "\n".join(lines)).made
        return creature

    return lurker


def attacks(creature):
    return {each["name"]: each for each in creature.fields.get("attacks", [])}


def abilities(creature):
    listed = creature.fields.get("abilities", [])
    return {
        each["name"]: {
            k: v for k, v in each.items() if (k != "name" and v != "none") or k == "on_save"
        }
        for each in listed
    }


@pytest.mark.parametrize(
    ("words", "rider"),
    [
        (
            ". If the target is a creature, it must succeed on a DC 13 Strength saving throw or be "
            "knocked prone.",
            {"save": "str", "difficulty": 13, "condition": "prone"},
        ),
        (
            ", and the target must make a DC 12 Constitution saving throw, taking 7 (2d6) poison "
            "damage on a failed save, or half as much damage on a successful one.",
            {"save": "con", "difficulty": 12, "damage": "2d6 poison"},
        ),
        (
            f". The target must succeed on a DC 11 Constitution saving throw or be poisoned for 1 "
            f"minute. Until this poison ends, the target is paralyzed. {REPEATS}",
            {"save": "con", "difficulty": 11, "condition": "poisoned and paralyzed"}
            | {"rounds": 10, "save_ends": True},
        ),
        (
            ". If the target is a Large or smaller creature, it has the Grappled condition (escape "
            "DC 14), and it has the Restrained condition until the grapple ends.",
            {"only_if": "target size 2", "condition": "grappled and restrained", "escape": 14},
        ),
        (
            ", and the target has the Blinded condition until the start of the lurker's next turn.",
            {"condition": "blinded", "until": "start of my next turn"},
        ),
        (", and the target is pushed up to 10 feet straight away from the lurker.", {"push": 10}),
    ],
)
def test_riders(read, words, rider):
    creature = read("Actions", BITE + words)
    assert attacks(creature)["bite"]["on_hit"] == [{"name": "bite"} | rider]
    assert creature.not_played == []


@pytest.mark.parametrize(
    "words",
    [
        ". The target forgets its name.",
        ", and the target must succeed on a DC 13 Wisdom saving throw or be dazed.",
        ". If the moon is full, the target is stunned.",
        ". If the target is asleep, it takes 7 (2d6) psychic damage.",
        " plus 7 (2d6) fire damage if the target is wet.",
    ],
)
def test_an_unknown_clause_is_named_and_never_guessed(read, words):
    creature = read("Actions", BITE + words)
    assert attacks(creature)["bite"] == {"name": "bite", "bonus": 5, "damage": "1d8+3 piercing"}
    assert creature.not_played == ["bite (in part)"]
    assert creature.fields["texts"]["Bite"].endswith(words)


@pytest.mark.parametrize(
    ("words", "counts"),
    [
        (
            "three attacks: one with its bite and two with its claws.",
            {"bite": 1, "claw": 2, "bow": 1},
        ),
        (
            "three attacks: one with its bite and two with its claws. It can make one tail attack "
            "in place of its bite.",
            {"bite": 1, "claw": 2, "bow": 1},
        ),
        (
            "two attacks: one with its bite and one with its claws or tail.",
            {"bite": 1, "tail": 1, "bow": 1},
        ),
        ("two Claw attacks or three Bow attacks.", {"claw": 2, "bow": 3}),
        ("two attacks, using Bite or Bow in any combination.", {"bite": 2, "bow": 2}),
        ("two attacks, only one of which can be a tail attack.", {"bite": 1, "tail": 1, "bow": 2}),
    ],
)
def test_multiattack(read, words, counts):
    creature = read(
        "Actions", f"Multiattack. The lurker makes {words}", f"{BITE}.", CLAW, TAIL, BOW
    )
    made = {
        each["name"]: count
        for each in creature.fields["attacks"]
        if (count := each.get("count", 1))
    }
    assert (made, creature.not_played) == (counts, [])


def test_one_attack_in_place_of_two_is_left_to_the_gm(read):
    words = "It makes two claw attacks. It can make one tail attack in place of its two claws."
    creature = read("Actions", f"Multiattack. {words}", CLAW, TAIL)
    assert [each.count for each in sheet_of(creature).attacks] == [2, 0]
    assert creature.not_played == ["multiattack (in part)"]


def test_a_spear_is_thrown_less_often_than_it_strikes(read):
    creature = read(
        "Actions", "Multiattack. It makes three melee attacks or two ranged attacks.", SPEAR
    )
    assert [(each.name, each.count, each.is_close) for each in sheet_of(creature).attacks] == [
        ("spear", 3, True),
        ("thrown spear", 2, False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The lurker spews mud in a 30-foot line that is 10 feet wide. Each creature in that line "
        "must make a DC 13 Dexterity saving throw, taking 14 (4d6) acid damage on a failed save, "
        "or half as much damage on a successful one.",
        "Dexterity Saving Throw: DC 13, each creature in a 30-foot-long, 10-foot-wide Line. "
        "Failure: 14 (4d6) Acid damage. Success: Half damage.",
    ],
)
def test_a_breath_in_either_wording(read, text):
    line = {"shape": "line", "area": 30, "width": 10, "recharge": 5}
    assert abilities(read("Actions", f"Mud (Recharge 5–6). {text}")) == {
        "mud": {"damage": "4d6 acid", "save": "dex", "difficulty": 13} | line
    }


def test_a_choice_of_breaths_shares_its_uses(read):
    each = "It blows a 15-foot cone. Each creature must succeed on a DC 12 Wisdom save or be"
    creature = read(
        "Actions",
        "Breath Weapons (2/Day). The lurker uses one of the following breath weapons.",
        f"Sweet Breath. {each} charmed for 1 minute.",
        f"Foul Breath. {each} poisoned for 1 hour.",
    )
    sweet, foul = abilities(creature).values()
    assert (sweet["uses"], foul["shares"], foul["rounds"]) == (2, "sweet breath", 600)


def test_traits_are_read_by_their_text_whatever_their_names(read):
    creature = read(
        "Damage Resistances cold; piercing and slashing from nonmagical attacks that aren't "
        "silvered; insults at dusk",
        "Condition Immunities charmed, prone",
        "Knitting. The lurker regains 5 hit points at the start of its turn. If the lurker takes "
        "cold damage, this trait doesn't function at the start of the lurker's next turn.",
        "Pack Tactics. The lurker carries a pack.",
        "Big Nose. The lurker has advantage on Wisdom (Perception) checks that rely on smell.",
        "Odd Lungs. The lurker can breathe smoke, and so has advantage on attack rolls in it.",
    )
    assert abilities(creature) == {
        "knitting": {"heal": 5, "range": 0, "when": "turn start", "unless": "took cold"}
    }
    assert creature.not_played == ["pack tactics", "odd lungs", "resists: insults at dusk"]
    sheet = sheet_of(creature)
    assert sheet.resists == (
        "cold",
        "nonmagical piercing",
        "nonmagical slashing",
        "except silvered",
    )
    assert sheet.immune == ("charmed", "prone")


def test_legendary_lair_and_bonus_actions(read):
    creature = read(
        "Actions",
        TAIL,
        "Bonus Actions",
        "Slink. The lurker takes the Disengage action.",
        "Legendary Actions",
        "The lurker can take 2 legendary actions.",
        "Swat (Costs 2 Actions). The lurker moves up to half its Speed, and it makes "
        "one Tail attack.",
        "Sulk. The lurker hides under a stone.",
        "Lair Actions",
        "On initiative count 20, the lurker takes a lair action:",
        "• Reeds whip. Each creature within 20 feet of the lurker must succeed on a DC 12 "
        "Dexterity saving throw or be knocked prone.",
    )
    assert attacks(creature)["tail"].items() >= {"extra": True, "costs": 2, "moves": 20}.items()
    assert [each["action"] for each in abilities(creature).values()] == ["bonus", "lair"]
    assert (creature.fields["legendary"], creature.not_played) == (2, ["sulk"])


def test_spells_with_slots_and_with_uses(read):
    creature = read(
        "Spellcasting. The lurker is a 5th-level spellcaster. Its spellcasting ability is "
        "Intelligence (spell save DC 14, +6 to hit with spell attacks). It has these spells:",
        "Cantrips (at will): fire bolt, light",
        "3rd level (2 slots): fireball, conjure porridge",
        "Innate Spellcasting. It can cast these spells (spell save DC 11):",
        "2/day each: burning hands",
    )
    bolt, ball, hands = abilities(creature).values()
    assert (bolt["damage"], bolt["attack"]) == ("2d10 fire", 6)
    assert (ball["costs"], ball["difficulty"], creature.fields["resources"]) == (
        "slot 3",
        14,
        {"slot 3": 2},
    )
    assert (hands["uses"], hands["difficulty"], "costs" in hands) == (2, 11, False)
    assert creature.not_played == ["conjure porridge"]


def test_a_long_text_is_kept_whole(read):
    text = "It mutters to itself. " * 1_000 + "At last it stops."
    creature = read(f"Muttering. {text}")
    parts = [each for name, each in creature.fields["texts"].items() if name.startswith("Mutt")]
    assert ("".join(parts).replace(" ", ""), creature.not_played) == (
        text.replace(" ", ""),
        ["muttering"],
    )


def test_a_pounce_as_it_is_played():
    pounce = (
        "Pounce. If the lurker moves at least 20 feet straight toward a creature and then hits it "
        "with a claw attack on the same turn, that target must succeed on a DC 13 Strength saving "
        "throw or be knocked prone. If the target is prone, the lurker can make one bite attack "
        "against it as a bonus action."
    )
    path = written("\n".join([HEAD, pounce, "Actions", f"{BITE}.", CLAW]), "lurker.txt")
    plan_import(path, find_ruleset("d20", Path()), (), False).write()
    lurker = entry("foes", "Lurker", initiative=20, **{"from": "Marsh Lurker"})
    table = Table(d20(d20_pc("Ann", initiative=1), lurker, distance=30, options={"turns": "full"}))
    table.say("move 25", "attack Ann claw", 10, 4, 12)
    assert [each.name for each in table["Ann"].conditions] == ["prone"]
    assert table.session.stepper.suggested_command.words == ("pounce bite",)


@pytest.mark.slow
def test_several_processes_make_what_one_does(monkeypatch):
    monkeypatch.setattr("tracker.content.importing.plan.ROWS_FOR_A_PROCESS", 1)
    block = "{}\nMedium beast, unaligned\nArmor Class {}\nHit Points 9\nActions\n" + CLAW
    text = "\n\n".join(map(block.format, ("Newt", "Eft", "Newt", "Olm"), (11, 12, 13, 14)))
    library = Library(find_ruleset("d20", Path()))
    one, two = (read_bestiary(Path("x"), library, text=text, cores=each) for each in (1, 2))
    assert [each["ac"] for each in two.creatures] == [11, 12, 14]
    assert (two.made, two.skipped) == (one.made, one.skipped)
