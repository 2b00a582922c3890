"""`party` applies what the fight has changed to the party as it stands on disk."""

import shutil
from pathlib import Path

import pytest

from tests.support import FIXTURES, Table, d20, d20_foe, d20_pc, encounter, foe, pc, written
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.saved_parties import with_party
from tracker.content.parties.survivors import read_party, survivors
from tracker.files import paths
from tracker.odds.evening import carry_over
from tracker.session.session import Session

FIGHT = 'party = "Heroes"\n' + encounter(foe("Rat"))
ANN = {"level": 1, "ranged": {"name": "bow", "ammo": 5}, "abilities": ["potion uses 2"]}


def save_party(*entries, rules="adventure"):
    text = f'name = "Heroes"\nrules = "{rules}"\n' + "\n".join(entries)
    return written(text, paths.parties_folder() / "heroes.toml")


def party():
    return {entry.basics.name: entry for entry in read_party(Path("Heroes")).entries}


def wounds():
    return {name: entry.basics.wounds for name, entry in party().items()}


def write(table):
    return run_line(table.session, "party").notice


def next_fight(members, text, **flags):
    table = Table(encounter(pc("Nobody"), foe("Rat")))
    table.session = Session.start(with_party(read_encounter_file(written(text)), members), **flags)
    return table


@pytest.mark.parametrize("ruling", ["remove Bo", "set Bo side foes"])
def test_a_member_who_has_left_the_party_in_the_fight_stays_as_it_was(ruling):
    save_party(pc("Ann"), pc("Bo", wounds=1), pc("Cy"))
    notice = write(Table(FIGHT).say("damage Ann, Bo 3", ruling))
    assert list(wounds().items()) == [("Ann", 3), ("Bo", 1), ("Cy", 0)]
    assert party()["Bo"].side == "party"
    assert notice.startswith("Written: Ann and Cy. Left as before: Bo.")


def test_a_pc_on_a_third_side_keeps_its_wounds_and_not_that_side():
    save_party(pc("Ann"), pc("Bo"))
    write(Table(FIGHT).say("damage Bo 3", "set Bo side cult"))
    assert (party()["Bo"].side, wounds()["Bo"]) == ("party", 3)


def test_what_the_file_has_gained_meanwhile_stays():
    save_party(pc("Ann", **ANN), pc("Bo"))
    table = Table(FIGHT).say("damage Ann 9", "use Ann potion", "2", "set Ann ammo 3")
    table.say("condition Ann cursed", "damage Bo 1").restart()
    loot = {"ranged": {"name": "bow", "ammo": 25}, "abilities": ["potion uses 5", "rage"]}
    later = pc("Ann", level=2, lp=26, wounds=1, weapon="sword", conditions=["blessed"], **loot)
    path = save_party("# Our leader.", later, pc("Cy"))
    notice, ann = write(table), party()["Ann"]
    assert (ann.sheet.level, ann.basics.lp, ann.sheet.weapon.name) == (2, 26, "sword")
    assert (ann.basics.wounds, ann.sheet.ranged.ammo) == (1 + 9 - 2, 25 - 2)
    assert [(each.name, each.uses) for each in ann.basics.abilities] == [("potion", 4), ("rage", 1)]
    assert [each.name for each in ann.basics.conditions] == ["blessed", "cursed"]
    assert list(party()) == ["Ann", "Cy"]
    assert "Bo is no longer in the party's file" in notice
    assert "# Our leader." in path.read_text()


def test_a_clash_goes_to_the_fight_and_is_named():
    save_party(pc("Ann"))
    table = Table(FIGHT).say("set Ann str 14")
    save_party(pc("Ann", str=12))
    assert "for Ann: the fight's str is taken" in write(table)
    assert party()["Ann"].sheet.str == 14


def test_nothing_is_written_twice_and_what_is_undone_is_taken_back():
    save_party(pc("Ann"))
    table = Table(FIGHT).say("damage Ann 5", "party")
    save_party(pc("Ann", wounds=4))
    assert "up to date" in write(table.restart())
    table.say("damage Ann 2", "party")
    assert wounds() == {"Ann": 6}
    table.say("undo", "party")
    assert wounds() == {"Ann": 4}


def test_two_fights_of_one_party_add_up_and_stop_at_its_life():
    save_party(pc("Ann"), pc("Bo"))
    one, other = Table(FIGHT), Table(FIGHT)
    one.say("damage Ann 3", "damage Bo 15", "party")
    other.say("damage Ann 3", "damage Bo 16", "party")
    assert wounds() == {"Ann": 6, "Bo": 20}


@pytest.mark.parametrize("first_is_written", ["never", "at once", "meanwhile"])
def test_survivors_who_go_straight_on_bring_each_wound_back_once(first_is_written):
    save_party(pc("Ann"))
    first = Table(FIGHT).say("damage Ann 5", *["party"] * (first_is_written == "at once"))
    second = next_fight(survivors(first.session.history), FIGHT)
    first.say(*["party"] * (first_is_written == "meanwhile"))
    second.say("damage Ann 3", "party")
    assert wounds() == {"Ann": 8}


def test_a_rest_before_the_fight_counts():
    save_party(pc("Ann", wounds=1))
    next_fight(read_party(Path("Heroes")), FIGHT, rested=True).say("party")
    assert wounds() == {"Ann": 0}


def test_the_dead_leave_newcomers_join_and_names_follow():
    save_party(pc("Ann"), pc("Bo"), pc("Rat"))
    table = Table(FIGHT).say("set Bo status dead", "set Ann name Anna")
    table.say("add Cy str 9 dex 9 lp 9 side party")
    assert "Bo is dead, and leaves the party." in write(table)
    table.say("damage Anna, Cy 1", "set Bo status active", "party")
    assert wounds() == {"Anna": 1, "Rat": 0, "Cy": 1, "Bo": 0}
    assert "Ann is no longer prone." in write(table.say("set Anna name Ann", "condition Ann prone"))
    assert list(wounds()) == ["Ann", "Rat", "Cy", "Bo"]


@pytest.mark.parametrize("count", [3, "3d1"])
def test_an_entry_of_several_is_written_one_by_one(count):
    save_party(pc("Guard", count=count))
    table = Table(FIGHT).say("damage Guard 1 2", "remove Guard 3", "party")
    table.say("damage Guard 2 4", "party")
    assert wounds() == {"Guard 1": 2, "Guard 2": 4, "Guard": 0}
    assert sum(each.fixed_count for each in party().values()) == 3


def test_a_party_whose_file_has_a_slip_is_not_written_over_or_beside():
    path = save_party(pc("Ann"))
    table = Table(FIGHT)
    path.write_text(broken := path.read_text() + "level = \n")
    table.refuses("party", "not valid TOML")
    assert [each.read_text() for each in paths.parties_folder().iterdir()] == [broken]


def test_a_save_of_format_2_writes_back_once():
    shutil.copytree(FIXTURES / "format-2/data/parties", paths.parties_folder())
    before = read_party(Path("The Lanterns")).entries[0].basics
    table = Table('party = "The Lanterns"\n' + encounter(foe("Rat")))
    table.say(f"damage {before.name} 2")
    for _ in range(2):  # The second is as if that release had written the party already.
        table.session.history.parties["the lanterns"] = {}
        table.session.history.has_written_a_party = False
        table.say("party")
        assert read_party(Path("The Lanterns")).entries[0].basics.wounds == before.wounds + 2


D20_FIGHT = d20(d20_foe("Rat", initiative=1), party="Heroes")


@pytest.mark.parametrize("way", ["the party", "the save", "the evening"])
@pytest.mark.parametrize(
    ("lines", "state"),
    [
        (["stabilize Ann"], ["stable"]),
        (["damage Ann 1"], ["dying 0✓ 1✗"]),
        (["damage Ann 1", "heal Ann 1"], []),
        (["damage Ann 1", "heal Ann 1", "damage Ann 1"], ["dying 0✓ 0✗"]),
    ],
)
def test_death_saves_carry_on(way, lines, state):
    save_party(d20_pc("Ann", initiative=9), d20_pc("Bo", initiative=20), rules="d20")
    first = Table(D20_FIGHT).say("damage Ann, Rat 30", *lines)
    if way == "the evening":
        second = Table(D20_FIGHT)
        carry_over(first.fight, second.fight, first.session.ruleset)
    else:
        first.say("party")
        source = Path("Heroes") if way == "the party" else first.session.journal.path
        second = next_fight(read_party(source), D20_FIGHT, dice_mode="table")
    assert second.session.ruleset.card_flags(second.fight, second["Ann"]) == state


def test_the_library_keeps_no_death_saves():
    Table(d20(d20_pc("Ann"), d20_pc("Bo"), d20_foe("Rat"))).say(
        "damage Ann 30", "stabilize Ann", "keep Ann"
    )
    assert "saves" not in (paths.library_folder() / "d20.toml").read_text()
