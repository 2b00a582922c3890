"""Riders and the fields of abilities as text, and names that only look like fields."""

from functools import partial

import pytest

from tests.rulesets.from_file.whole_turns import fight
from tests.support import CHAPEL, Table
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.engine.combatants.abilities import Ability
from tracker.engine.rulings.ability_text import field_words, split_ability_text
from tracker.engine.rulings.written_abilities import validated_ability
from tracker.rulesets.from_file.game.weapons import read_weapons

TEXTS = [
    "hex condition poisoned until end of my next turn ends_when is hurt action bonus",
    "hold save wis difficulty 13 condition paralyzed save_ends concentration magical",
    "rays damage 2d6 fire attack spell times 3 costs slot 2 higher attack adds_bonus",
    "cure heal 1d8 ends poisoned costs 2 ki not_played a disease",
    "pin contest athletics against athletics or acrobatics condition grappled escape 13",
    "wriggle range 0 frees contest acrobatics against athletics action half move",
    "pack always advantage +1 only_if friend beside target and melee unless half life",
    "tough when drops cancels save con harder unless damage is radiant or critical",
    'sneak when hits damage 2d6 once_a_turn only_if "with short sword or target is prone"',
    "bane condition baned test -1d4 costs slot 1 higher target",
    "wings damage 2d6 action legendary costs 2",
    "quake damage 2d6 action lair",
]


@pytest.fixture
def ruleset():
    return fight().session.ruleset


def read(text, ruleset):
    name, fields = split_ability_text(text, ruleset)
    return validated_ability({"name": name} | fields, ruleset)


def test_every_field_is_read_back_from_its_words(ruleset):
    for text in TEXTS:
        ability = read(text, ruleset)
        assert ability.name == text.split()[0]
        split = partial(split_ability_text, ruleset=ruleset)
        words = field_words(ability, Ability(name=ability.name), split)
        assert read(" ".join([ability.name, *words]), ruleset) == ability


@pytest.mark.parametrize(
    "attack",
    [
        "bite +4 2d4+2 piercing on hit save str difficulty 11 condition prone",
        "tail +4 1d8 x0 reach 10 extra costs 2 on hit damage 1d6 fire on hit condition prone",
        "net +4 0 range 5/15 on hit condition grappled and restrained escape 12",
        {
            "name": "gore",
            "damage": "1d6",
            "on_hit": {"name": "charge, hard", "damage": "2d6", "only_if": "charged 20"},
        },
        {
            "name": "ray",
            "damage": "1d6",
            "on_hit": {"effects": {"speed": -10}, "until": "start of my next turn"},
        },
        {"name": "claw", "damage": "1d6", "on_hit": {"damage": 2, "not_played": "a curse; a limp"}},
    ],
)
def test_an_attack_with_riders_is_read_back_from_its_words(attack, ruleset):
    weapons = read_weapons([attack, "fist +1 1d4"], ruleset)
    assert weapons[0].on_hit
    assert read_weapons(", ".join(each.in_words(ruleset) for each in weapons), ruleset) == weapons


def test_names_that_hold_the_words_of_fields(ruleset):
    names = [
        "sneak attack", "magical darkness", "action surge", "hard times", "cunning disengage",
        "break concentration", "always alert", "narrow escape", "world ends", "higher ground",
        "until dawn", "staring contest", "strike harder", "at all costs", "if only", "attack dog",
        "winter ends here",
    ]  # fmt: skip
    for name in names:
        assert split_ability_text(f"{name} damage 2", ruleset) == (name, {"damage": "2"})


def test_add_reads_a_riders_save_as_part_of_the_attack():
    bite = "bite +4 2d4 on hit save str difficulty 11 condition prone"
    table = fight().say(f"add Cur hp 9 attacks {bite} ac 12 abilities howl damage 2 save wis str 8")
    cur = table["Cur"]
    assert (cur.sheet.attacks[0].on_hit[0].save, cur.abilities[0].save) == ("str", "wis")
    assert (cur.sheet.ac, cur.sheet.str) == (12, 8)


def test_the_library_keeps_riders_reactions_and_pools():
    table = Table(CHAPEL, "app").say("keep all")
    library = Library(table.session.ruleset)
    for name, who in (("Bo", table["Bo"]), ("Ghoul", table["Ghoul 1"]), ("Lich", table["Lich"])):
        kept = read_entry({"from": name}, library)
        assert (kept.sheet.attacks, kept.basics.pools) == (who.sheet.attacks, who.resources)
        assert kept.basics.abilities == who.abilities
