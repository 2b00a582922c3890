import pytest

from tests.support import DUEL, SKIRMISH, Table, encounter, foe, pc, preview


def test_in_players_mode_only_the_pcs_dice_are_asked_for():
    table = Table(encounter(pc("A"), foe("G", dex=40)), "players").say("order G 1", "next")
    assert table.asked == "G test"  # The step waits for its key, and the app rolls for G.
    assert table.say("").asked == "A test"
    assert table.say(2, "round", "round").asked == "A test"
    assert table["A"].life < 20


def test_with_app_dice_a_typed_number_answers_the_steps_first_roll():
    table = Table(DUEL, "app").say("6 6")
    assert any(line.startswith("Warrior [6][6]") for line in table.log)
    assert not table.fight.pending_answers


def test_round_pauses_at_the_tables_rolls_and_goes_on():
    table = Table(encounter(pc("A"), pc("B"), foe("G", count=2, wounds=10, flees_below=4)))
    assert table.say("round", 7, 7, 2, 7, 7, 2).asked == "G 1 flight"
    assert table.say(6, 6).at == (2, "test", None)
    assert table.fight.autopilot is None


@pytest.mark.parametrize("line", ["note x", "status"])
def test_any_other_command_stops_it(line):
    table = Table(encounter(pc("A"), foe("G", wounds=10, flees_below=4)))
    assert table.say("round", line, 7, 7, 2).asked == "G wounds"


def test_round_stops_when_the_fight_is_decided_and_auto_goes_to_the_end():
    text = encounter(pc("A", dex=60, wounds=5), foe("G", lp=1))
    assert Table(text, "app").say("round").json["phase"] == "aftermath"
    assert Table(text, "app").say("auto").json["phase"] == "over"


def test_auto_gives_up_after_200_rounds():
    table = Table(encounter(pc("A", armour=99), foe("G", armour=99)), "app").say("auto")
    assert (table.at[0], table.log[-1]) == (201, "No result after 200 rounds.")
    assert table.say("undo").at[0] == 1


def test_undoing_the_blow_that_ended_the_fight_and_redoing_its_dice():
    table = Table(encounter(pc("A", dex=60), foe("G", lp=1)), "app").say("")
    before = table.json
    after, log = table.say("").json, table.log
    assert table.restart().say("undo").json == before
    assert (table.restart().say("redo").json, table.log) == (after, log)


def test_undo_has_no_depth_limit():
    table = Table(encounter(pc("A", lp=999), foe("G"))).say(*["damage A 1"] * 300).restart()
    assert [table.say("undo")["A"].life for _ in range(300)] == list(range(700, 1000))


def test_a_new_step_ends_the_redo():
    Table(DUEL).say("note a", "undo", "note b").refuses("redo", "nothing to redo")


def test_resuming_between_two_rolls():
    assert Table(DUEL).say("4 5").restart().say("5 5", "5 1")["Warrior"].life == 10


def test_the_same_seed_gives_the_same_fight_however_often_it_is_resumed():
    straight, broken = Table(SKIRMISH, "app", 5), Table(SKIRMISH, "app", 5)
    for _ in range(30):
        straight.say("")
        broken.say("").restart()
    assert straight.log == broken.log != Table(SKIRMISH, "app", 6).say(*[""] * 30).log


def test_every_field_outlives_a_restart():
    table = Table(SKIRMISH)
    fields = (
        "name Zoë [b]|lp 33|life 7|str 3|dex 4|knw 5|level 6|move 7|weapon spear|spare club|"
        "ranged crossbow|ammo 2|armour plate|at -9|side rebels|player no|nature herbivore|"
        "flees_below 2|appears 9|holds yes|cornered yes|notes sees, in the dark"
    )
    before = table.say(*[f"set #2 {field}" for field in fields.split("|")]).fight.copy()
    assert table.restart().fight == before
    assert (table["Zoë [b]"].hidden, table["Zoë [b]"].notes) == (True, "sees, in the dark")


def test_a_preview_changes_nothing_and_never_shows_dice_to_come():
    table = Table(DUEL)
    (change,) = preview(table.session, "damage Kobold 2").events
    assert (change.after, table["Kobold"].life) == (4, 6)
    assert preview(table.session, "damage Kobold 2d6") is None


def test_resuming_with_other_dice_does_not_set_auto_going():
    table = Table(DUEL).say("auto").restart()
    table.session.configure("app", None)
    assert table.at == (1, "test", None)
