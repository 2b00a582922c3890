"""Pools, higher slots and rests, and what is left to the GM."""

import json

import pytest

from tests.rulesets.from_file.whole_turns import able, dice, fight, pools
from tests.support import Table, d20, d20_foe, d20_pc, written
from tracker.cli.main import run
from tracker.content.encounters.files import read_encounter_file
from tracker.files import paths

BLAST = "blast damage 3d6 fire range 60 costs slot 1 higher 1d6"
CASTER = able(
    BLAST, "flurry damage 1 costs 2 ki quick", resources="slot 1 = 1, slot 3 = 1, ki = 3 short"
)


@pytest.mark.parametrize(
    ("lines", "rolled", "left"),
    [
        (["use Ann blast on Ogre"], "3d6", [0, 1, 3]),
        (["use Ann blast slot 3 on Ogre"], "5d6", [1, 0, 3]),
        (["spend Ann blast", "use Ann blast on Ogre"], "5d6", [0, 0, 3]),
    ],
)
def test_the_lowest_slot_pays_unless_another_is_named(lines, rolled, left):
    table = fight(CASTER).say(*lines)
    assert dice(table) == rolled
    assert list(pools(table.say("=9"), "Ann").values()) == left


def test_an_empty_pool_refuses_and_its_advice_works():
    table = fight(CASTER).say("use Ann flurry on Ogre")
    table.refuses(
        "use Ann flurry on Ogre", "less than 2 ki left. To overrule: set #1 resources ki = 2"
    )
    table.refuses("use Ann blast slot 2 on Ogre", "no slot 2")
    table.say("set #1 resources ki = 2", "use Ann flurry on Ogre", "rest Ann short")
    assert pools(table, "Ann") == {"slot 1": 1, "slot 3": 1, "ki": 3}


def test_rests_give_back_what_they_should():
    table = fight(CASTER | {"wounds": 20}).say(
        "spend Ann flurry", "spend Ann blast", "rest Ann short 4"
    )
    assert (list(pools(table, "Ann").values()), table["Ann"].life) == ([0, 1, 3], 14)
    assert (list(pools(table.say("rest Ann"), "Ann").values()), table["Ann"].life) == (
        [1, 1, 3],
        30,
    )


def test_a_party_is_written_back_with_its_slots_and_what_its_file_has_gained():
    def save(resources):
        ann = d20_pc("Ann", initiative=9, resources=resources, not_played="lucky", **able(BLAST))
        written(d20(ann, name="Heroes"), paths.parties_folder() / "heroes.toml")

    def fight_of_the_party():
        return Table(d20(d20_foe("Rat", initiative=1), party="Heroes"))

    save("slot 1 = 3/4")
    table = fight_of_the_party().say("spend Ann blast", "condition Ann exhaustion 2")
    save("slot 1 = 4/5, slot 2 = 2")
    table.restart().say("party")
    again = fight_of_the_party()
    assert pools(again, "Ann") == {"slot 1": 3, "slot 2": 2}
    assert (again["Ann"].conditions[0].level, again["Ann"].not_played) == (2, ("lucky",))


def test_a_roster_has_a_column_for_each():
    rows = (
        "name,side,hp,ac,attacks,resources,not played\n"
        'Ann,party,9,12,,"slot 1 = 2, ki = 3 short","lucky, brave"\n'
        "Wolf,foes,9,12,bite +4 2d4 on hit save str difficulty 11 condition prone,,\n"
    )
    ann, wolf = read_encounter_file(written(rows, "band.csv"), "d20").entries
    assert [(each.most, each.rest) for each in ann.basics.pools] == [(2, "long"), (3, "short")]
    assert ann.basics.left_to_gm == ("lucky", "brave")
    assert wolf.sheet.attacks[0].on_hit[0].condition == "prone"


def test_what_is_not_played_is_named_in_both_jsons(capsys):
    ogre = d20_foe(
        "Ogre",
        not_played=["keen smell"],
        attacks=["bite +4 1d6 on hit damage 1 not_played a curse"],
        abilities=[{"name": "teleport"}, "gaze damage 2 not_played turns to stone", "zap damage 2"],
    )
    path = written(d20(d20_pc("Ann", attacks=["sword +5 9"]), ogre))
    names = ["keen smell", "teleport", "gaze (turns to stone)", "bite (a curse)"]
    shown = {
        each["name"]: each["not_played"] for each in Table(path.read_text()).json["combatants"]
    }
    assert shown == {"Ann": [], "Ogre": names}
    assert run(["simulate", str(path), "--fights", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["not_played"] == {"Ogre": names}
