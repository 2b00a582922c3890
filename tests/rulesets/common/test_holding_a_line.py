from tests.support import BOW, Table, encounter, foe, pc


def doorway(*others, frontage=2, **sheet):
    entries = [pc("Ann", **sheet), pc("Bo", **sheet), *others, foe("Orc", count=6, **sheet)]
    return Table(encounter(*entries, frontage=frontage))


def test_two_fight_two_and_the_rest_add_no_stop():
    table = doorway()
    assert (table.pairs, table.asked) == ({"Ann Orc 1", "Bo Orc 2"}, "Ann test")


def test_the_next_steps_up_when_a_place_falls_free():
    table = doorway().say("damage Orc 1 20", "next")
    assert (table.fight.round, table.pairs) == (2, {"Ann Orc 3", "Bo Orc 2"})


def test_a_waiting_pc_has_a_turn_and_steps_up_too():
    table = doorway(pc("Cy"))
    assert table.at == (1, "move", "Cy")
    assert table.say("next", "damage Ann 20", "next").pairs == {"Cy Orc 1", "Bo Orc 2"}


def test_a_shooter_waits_and_shoots():
    table = doorway(foe("Archer", ranged=BOW))
    assert (table.at, table.session.stepper.suggested_command.name) == (
        (1, "move", "Archer"),
        "attack",
    )


def test_two_may_fight_a_lone_defender():
    assert doorway().say("remove Bo", "next").pairs == {"Ann Orc 1", "Ann Orc 2"}


def test_each_melee_has_its_own_frontage():
    table = doorway(pc("Cy", at=50), foe("Imp", count=2, at=52), frontage=1).say("next")
    assert table.pairs == {"Ann Orc 1", "Cy Imp 1"}


def test_the_rule_can_change_in_mid_fight_and_the_gm_outranks_it():
    table = doorway(frontage=0)
    assert len(table.pairs) == 6
    assert table.say("rule frontage 1").pairs == {"Ann Orc 1"}
    assert table.say("pair Bo, Orc 6").pairs == {"Ann Orc 1", "Bo Orc 6"}


def guarded(guard_at):
    entries = [pc("Wiz", holds=True), pc("Ann", at=guard_at, holds=True), foe("Orc", count=2)]
    return Table(encounter(*entries, distance=5)).say("guard Ann, Wiz", *["next"] * 2, "", "")


def test_whoever_would_lock_the_ward_meets_the_guard():
    table = guarded(guard_at=-3)
    assert table.pairs == {"Ann Orc 1", "Ann Orc 2"}
    assert table.restart().say("next", "next").at == (2, "move", "Wiz")


def test_only_while_the_guard_is_within_a_move():
    assert guarded(guard_at=-4).pairs == {"Wiz Orc 1", "Wiz Orc 2"}


def test_it_lasts_until_the_guard_is_down_or_stops():
    for ending in ("damage Ann 20", "condition Ann stunned", "unguard Wiz"):
        table = guarded(guard_at=-3).say(ending)
        while not table.pairs:
            table.say("next")
        assert table.pairs == {"Wiz Orc 1", "Wiz Orc 2"}


def test_two_cannot_hide_behind_each_other():
    table = guarded(guard_at=-3).say("guard Wiz, Ann")
    assert table.say("next").pairs == {"Wiz Orc 1", "Wiz Orc 2"}
    table.refuses("guard Ann, Orc 1", "not on the side")


def test_in_pool_the_first_entered_fight_and_a_guard_takes_the_blow():
    table = doorway(pc("Cy", agl=2), agl=2)
    turns = []
    while table.fight.round == 1:
        turns.append((table.at[2], table.session.stepper.suggested_command.name))
        table.say("next")
    assert turns == [
        ("Ann", "attack"),
        ("Bo", "attack"),
        ("Cy", "pass"),
        ("Orc 1", "attack"),
        ("Orc 2", "attack"),
    ]
    table.say("guard Orc 6, Orc 1", "attack Orc 1", 6, 2, 7)
    assert (table["Orc 1"].life, table["Orc 6"].life) == (20, 20 - 6)
