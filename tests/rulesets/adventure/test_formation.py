from tests.support import BOW, Table, encounter, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.odds.forecast import play_many
from tracker.session.start import forecast_start
from tracker.views.prompt import prompt_for


def formed(*entries, distance=20):
    return Table(encounter(*entries, distance=distance, tactics="formation"), dice="app")


def places(table, side="party"):
    return [who.position for who in table.fight.order if who.side == side]


def test_the_quick_keep_to_the_pace_of_the_slow():
    party = [pc("Thief", dex=18), pc("Fighter", count=3)]
    assert places(formed(*party, foe("Orc")).say("round")) == [3, 3, 3, 3]
    assert places(Table(encounter(*party, foe("Orc"), distance=20)).say("round")) == [6, 3, 3, 3]


def test_an_entry_may_have_its_own_tactics():
    table = formed(pc("Thief", dex=18, tactics="charge"), pc("Fighter"), foe("Orc"))
    assert places(table.say("round")) == [6, 3]


def test_they_close_up_to_a_friends_melee_though_a_straggler_is_behind():
    table = formed(pc("Ann", at=18), pc("Bo", at=15), pc("Cy", at=11), foe("Orc"))
    assert places(table.say("", "")) == [18, 18, 14]


def test_they_turn_back_for_a_friends_melee():
    entries = [pc("Ann", at=-20), pc("Bo"), foe("Orc", holds=True), foe("Wolf", at=-22)]
    assert places(formed(*entries, distance=15).say("round")) == [-20, -3]


def test_nobody_passes_one_who_holds_unless_the_enemy_will_not_come():
    party = [pc("Guard", holds=True), pc("Thief", at=-2, dex=18)]
    assert places(formed(*party, foe("Orc")).say("round")) == [0, 0]
    assert places(formed(*party, foe("Orc", holds=True)).say("round")) == [0, 4]


def test_a_shooter_steps_behind_the_fighters_and_still_shoots():
    table = formed(pc("Archer", ranged=BOW), pc("Ann", holds=True), foe("Orc"), distance=5)
    assert places(table.say("")) == [-3, 0]
    assert table.session.stepper.suggested_command.name == "attack"


def test_a_caster_follows_behind():
    table = formed(pc("Ann"), pc("Wiz", abilities=["flame dart"]), foe("Orc"), distance=60)
    assert places(table.say("round", "round")) == [6, 3]


def test_archers_spread_their_shots_over_those_they_can_hurt():
    party = [pc("Knight", armour=12, at=1), pc("Page", count=2, lp=90)]
    table = formed(*party, foe("Archer", count=4, ranged=BOW))
    table.say("next", "next", "next", "round")
    shots = [line.split(" at ")[1] for line in table.log if " shoots at " in line]
    assert sorted(shots) == ["Page 1", "Page 1", "Page 2", "Page 2"]


def test_in_a_melee_each_picks_one_that_it_can_hurt():
    table = formed(pc("Ann"), pc("Bo"), foe("Knight", armour=9), foe("Page"), distance=2)
    assert table.pairs == {"Ann Page", "Bo Knight"}


def test_formation_beats_charge_in_a_mirrored_fight():
    band = [
        {"armour": 8, "weapon": "sword", "str": 15},
        {"dex": 17, "lp": 10},
        {"count": 4, "dex": 16, "level": 2, "lp": 10, "ranged": "long bow"},
    ]
    for side, own, other in (("party", pc, foe), ("foes", foe, pc)):
        entries = [own(f"F{n}", tactics="formation", **sheet) for n, sheet in enumerate(band)]
        entries += [other(f"C{n}", **sheet) for n, sheet in enumerate(band)]
        start = forecast_start(read_encounter_file(written(encounter(*entries, distance=24))))
        forecast = play_many(start, 1, range(150))
        assert forecast.interval(forecast.wins[side])[0] > 0.5


def test_a_priest_in_armour_fights_with_the_rest():
    priest = pc("Priest", armour=5, abilities=["bless", "mend wounds"])
    assert places(formed(pc("Ann"), priest, foe("Orc")).say("round")) == [3, 3]


def test_a_move_names_the_enemy_with_whom_it_would_be_paired():
    table = formed(pc("Ann", holds=True), pc("Bo", holds=True), foe("Orc", count=2), distance=5)
    assert prompt_for(table.say("", "", "").session).space == "move 3 m and lock with Bo"
