import json
from pathlib import Path

import pytest

from tests.support import (
    BOW,
    DUEL,
    Table,
    d20,
    d20_foe,
    d20_pc,
    encounter,
    foe,
    on_map,
    pc,
    written,
)
from tracker.files import paths
from tracker.saves import following

HEROES = encounter(
    pc("Ann", ranged=BOW | {"ammo": 5}, abilities=["potion uses 2"]), pc("Bo"), foe("Orc")
)
NAMED = 'party = "Heroes"\n' + encounter(foe("Rat"))


def test_an_encounter_takes_its_party_as_it_stands_and_writes_it_back():
    Table(HEROES).say("damage Ann 3", "party Heroes")
    table = Table(NAMED)
    assert (table.names, table["Ann"].life) == (["Ann", "Bo", "Rat"], 17)
    table.say("use Ann potion", "2", "set Ann ammo 2", "condition Bo cursed", "damage Bo 6")
    table.say("damage Rat 99").restart().say("party", "party")
    after = Table(NAMED)
    assert (after["Ann"].life, after["Bo"].life) == (table["Ann"].life, 14)
    assert (after["Ann"].abilities[0].uses, after["Ann"].sheet.ranged.ammo) == (1, 2)
    assert [each.name for each in after["Bo"].conditions] == ["cursed"]
    kept = [path for path in paths.parties_folder().rglob("*") if path.is_file()]
    assert len(kept) == 2


def test_an_unknown_party_is_named(tracker):
    Table(HEROES).say("party Heros")
    assert 'Did you mean "Heros"' in tracker("show", written(NAMED), status=1)


def test_one_recap_of_several_saves(tracker):
    saves = [Table(DUEL).say(f"say Fight {name}.").session.journal.path for name in ("A", "B")]
    for name in ("markdown", "html", "csv", "bbcode"):
        recap = tracker("export", *saves, "--format", name)
        assert name == "csv" or recap.index("Fight A") < recap.index("Fight B")
    assert tracker("export", *saves, "--format", "html").count("<html") == 1


def test_the_chance_at_each_door(tracker):
    """Twins, of whom the first to be hit falls: the winner is unhurt, so the fights are alike."""
    twin = {"agl": 3, "str": 9, "hp": 1, "flees_below": 0}
    duel = written(encounter(pc("Ann", **twin), foe("Twin", **twin)))
    alone = json.loads(tracker("simulate", duel, "--fights", 1_000, "--seed", 1, "--json"))
    chance = alone["wins"]["party"]
    evening = tracker("simulate", duel, duel, "--fights", 1_000, "--seed", 2, "--json")
    first, second = json.loads(evening)["encounters"]
    assert second["reached"] == first["through"] == pytest.approx(chance, abs=0.07)
    assert second["through"] == pytest.approx(chance**2, abs=0.07)


def test_wounds_are_carried_from_door_to_door(tracker):
    duel = written(encounter(pc("Ann", lp=40), foe("Orc", lp=40)))
    evening = tracker("simulate", duel, duel, "--fights", 500, "--seed", 1, "--json")
    first, second = json.loads(evening)["encounters"]
    assert second["won_if_reached"] < first["won_if_reached"] - 0.15


def test_a_stalemate_is_named(tracker):
    walled_in = written(on_map(".#.", pc("Ann", at="A1"), foe("Orc", at="C1")))
    printed = tracker("simulate", walled_in, walled_in, "--fights", 2)
    assert "In 100% of evenings Test has no end" in printed


def test_the_players_screen_follows_on_to_the_next_fight(monkeypatch):
    monkeypatch.setattr(following, "_SECONDS_BETWEEN_LOOKS", 0)
    first = Table(DUEL)
    follower = following.EveningFollower(first.session.journal.path)
    second = Table(HEROES)
    follower.catch_up()
    assert follower.history.fight == first.fight
    first.say("damage Kobold 99")
    follower.catch_up()
    second.say("damage Orc 1")
    follower.catch_up()
    assert follower.history.fight == second.fight


def test_full_gives_every_step_and_either_may_replace_the_other(tracker):
    table = Table(DUEL).say("4 5", "5 5", "5 1")
    for words, is_full in (("", False), ("full", True), ("players", False), ("players full", True)):
        table.say(f"export markdown {words} r.md")
        assert ("| Combatant |" in Path("r.md").read_text()) == is_full
    save = table.session.journal.path
    assert "| Combatant |" in tracker("export", save, "--full")
    assert "All told" in tracker("export", save)


def test_a_forecast_rests_between_fights(tracker):
    """A long rest heals all, so the second duel is like the first."""
    blade = {"hp": 12, "attacks": ["blade +5 1d8"]}
    duel = written(d20(d20_pc("Ann", **blade), d20_foe("Orc", **blade)))
    arguments = ("simulate", duel, duel, "--fights", 400, "--seed", 1, "--cores", 1, "--json")
    first, second = json.loads(tracker(*arguments, "--rest", "long"))["encounters"]
    assert second["won_if_reached"] == pytest.approx(first["won_if_reached"], abs=0.1)
    assert "kind of rest" in tracker(*arguments, "--rest", "care", status=1)
