"""A number with no type belongs to the typed term before it, wherever damage is written."""

from fractions import Fraction

import icepool
import pytest

from tests.support import DUEL, Table, d20, d20_foe, d20_pc
from tracker.engine.combatants.attack import Attack
from tracker.odds.actions import attack_odds
from tracker.views.chances.odds import odds_for_question

# With d1, so that the right result is plain. Each has what the Imp takes, and what a Rat does.
DAMAGE = [
    ("8d1 fire / 2", 0, 4),
    ("28 fire / 2", 0, 14),
    ("28 FIRE damage/2", 0, 14),
    ("2d1 fire - 1", 0, 1),
    ("2d1 fire − 1", 0, 1),
    ("2d1 fire + 3", 0, 5),
    ("2d1 fire + 3d1", 0, 5),
    ("4d1 fire - 1d1", 0, 3),
    ("2d1 fire * 2 + 1", 0, 5),
    ("2 * 3d1 fire", 0, 6),
    ("(8d1 fire + 2) / 2", 0, 5),
    ("1d1 + 3 fire", 0, 4),
    ("28 fire", 0, 28),
]
OF_TWO_TYPES = [
    ("(5 fire + 4 cold)/2", 2, 4),
    ("2 * (5 fire + 4 cold)", 8, 18),
    ("5 fire + 4 cold / 2", 2, 7),
    ("2d1 fire + 3 + 4d1 cold", 4, 9),
    ("2d1 cold + 1d1 + 3 fire", 2, 6),
    ("6d1 cold - 1 + 2d1 fire + 1", 5, 8),
    ("3 cold and 2 fire", 3, 5),
]


def fight(**of_ann):
    foes = [d20_foe("Imp", immune=["fire"], initiative=2), d20_foe("Rat", initiative=1)]
    return Table(d20(d20_pc("Ann", initiative=20, **of_ann), *foes), dice="app")


def taken(table):
    return 30 - table["Imp"].life, 30 - table["Rat"].life


@pytest.mark.parametrize(
    ("text", "imp", "rat"), [*DAMAGE, *OF_TWO_TYPES, ("8d1 [fire]", 0, 8), ("8d1(Fire)", 0, 8)]
)
def test_in_a_command(text, imp, rat):
    assert taken(fight().say(f"damage Imp, Rat {text}")) == (imp, rat)


@pytest.mark.parametrize(("text", "imp", "rat"), DAMAGE + OF_TWO_TYPES)
def test_in_an_attack(text, imp, rat):
    table = fight(attacks=[{"name": "wand", "damage": text, "count": 2}])
    for name in ("Imp", "Rat"):
        table.say(f"hit {name}", *[""] * ("d1" in text))
    assert taken(table) == (imp, rat)


@pytest.mark.parametrize(("text", "imp", "rat"), [*DAMAGE, ("8d1 [fire]", 0, 8)])
def test_in_an_ability(text, imp, rat):
    assert taken(fight().say(f"use Ann blast damage {text} on Imp, Rat")) == (imp, rat)


def test_in_damage_that_a_player_calls_out():
    assert taken(fight().say("hit Imp", "9 fire + 3 + 4 cold / 2")) == (2, 0)


def test_an_attacks_own_type_covers_what_names_none():
    table = fight(attacks=[{"name": "sword", "damage": "2 fire + 3", "type": "slashing"}])
    assert taken(table.say("hit Imp")) == (3, 0)


def test_a_fixed_amount_may_be_labelled_in_any_game():
    assert Table(DUEL).say("use Warrior torch damage 4 fire on Kobold")["Kobold"].life == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("8d6 fire ball", "right after its amount"),
        ("8d6 of fire", "right after its amount"),
        ("5 fire - 2 cold", "taken off another"),
        ("2 fire * 3 cold", "several types"),
        ("(2 fire + 3 cold) * 1d4", "several types"),
        ("(2 fire) * (3 cold)", "several types"),
        ("8d6 frie / 2", 'Did you mean "fire"'),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    fight().refuses(f"damage Imp {text}", cause)


def test_the_odds_of_many_types_are_exact_and_take_few_paths():
    blow = "x +9 2d6+5 slashing + 5d8 radiant + 2d6 fire + 1d4 fire"
    ann = d20_pc("Ann", initiative=20, attacks=[blow])
    table = Table(d20(ann, d20_foe("Imp", hp=58, resists=["fire"], initiative=1)))
    attack = Attack(1, 2, "strike", weapon="x")
    odds = attack_odds(table.fight, table.session.ruleset, attack, max_paths=100)

    def damage(times):
        def dice(number, sides):
            return (times * number) @ icepool.d(sides)

        return dice(2, 6) + 5 + dice(5, 8) + (dice(2, 6) + dice(1, 4)) // 2

    expected = icepool.d20.map(lambda face: damage(1 + (face == 20)) if face >= 6 else 0)
    assert odds.damage == {each: expected.probability(each) for each in expected.outcomes()}
    assert odds.defeat == Fraction((expected >= 58).probability(True))
    table.say("15", "12", "40")  # Then 57 is certain, and the rest is at least 1.
    assert "100% likely to drop" in str(odds_for_question(table.session)(100))


def test_one_nonmagical_covers_a_list_of_physical_types():
    ghost = d20_foe("Ghost", resists="nonmagical bludgeoning, piercing, slashing", immune="none")
    table = Table(d20(d20_pc("Ann"), ghost)).say("damage Ghost 10 magical slashing + 4 piercing")
    assert table["Ghost"].life == 18
