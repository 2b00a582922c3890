"""Seats, the rolls that phones are asked for, and what becomes of the page."""

import pytest

from tests.sharing.fakes import TAKEN, FakeServer, FrontEnd, Phone, SharedFight
from tests.support import BOW, DUEL, Table, d20, d20_foe, d20_pc, encounter, foe, on_map, pc
from tracker.errors import Refusal
from tracker.saves import records
from tracker.sharing.address import Address
from tracker.sharing.table import SharedTable
from tracker.views.lines import plain

LATE = "That question is no longer open."
NOT_YOURS = "That question is not yours."
NO_PC = "The GM has not given you a PC in this fight."
BUG = "RuntimeError: a bug"
FAR = encounter(pc("Ann", ranged=BOW), pc("Bo"), foe("Orc"), distance=20)


def lives_on(page):
    return [each.life for each in page.view.combatants if each.life]


def test_the_page_has_the_view_the_story_and_the_map():
    table = SharedFight(on_map("....", pc("Ann", at="A1"), foe("Orc", at="D1")))
    page = table.say("damage Ann 3").page
    assert (lives_on(page), plain(page.story[-1])) == ([(17, 20)], "Ann takes 3 damage")
    assert page.picture.tiles == ["...."]


def test_the_story_on_the_page_is_its_last_30_lines_and_follows_an_undo():
    table = SharedFight(DUEL).say(*[f"say line {number}" for number in range(1, 33)])
    assert [*map(plain, table.page.story)] == [f"line {number}" for number in range(3, 33)]
    table.say("undo")
    assert [*map(plain, table.page.story)] == [f"line {number}" for number in range(2, 32)]


def test_only_pcs_in_sight_can_be_asked_for():
    table = SharedFight(FAR).say("hide Bo")
    assert table.page.pcs == ("Ann",)
    for name in ("Bo", "Orc", "Nobody"):
        assert Phone(table).ask_for(name) == "There is no such PC."
    assert not table.page.seats


def test_a_phone_waits_is_let_in_and_leaves():
    phone = Phone(table := SharedFight(FAR))
    phone.ask_for("Bo")
    assert (phone.seat.name, phone.seat.is_admitted) == ("Bo", False)
    assert phone.propose("pass") == NO_PC
    table.say("admit")
    assert (phone.seat.name, phone.seat.is_admitted) == ("Bo", True)
    assert (phone.ask_for(""), phone.seat) == ("", None)


def test_a_phone_whose_pc_is_hidden_is_asked_nothing():
    phone = (table := SharedFight(FAR)).seat("Ann")
    table.say("hide Ann")
    assert (phone.seat.question, phone.propose("pass")) == ("", NO_PC)


def test_a_roll_says_what_it_is_for_with_its_dice_and_bonus():
    roll = SharedFight(DUEL).seat("Warrior").seat.roll
    # DEX 13, level 1 and a sword's reach each give 1.
    assert (roll.about, roll.dice, roll.bonus) == ("test against Kobold", "2d6", 3)
    assert not roll.wants_total


def test_a_roll_against_nobody_names_nobody():
    table = SharedFight(FAR).say("fall Ann 8")
    assert table.seat("Ann").seat.roll.about == "fall"


def test_a_roll_does_not_name_one_who_is_out_of_sight():
    table = SharedFight(on_map("..#..", pc("Ann", at="A1", ranged=BOW), foe("Orc", at="E1")))
    assert table.say("attack Orc anyway").seat("Ann").seat.roll.about == "shot"


def test_a_pc_with_no_listed_attacks_is_asked_for_its_totals():
    table = SharedFight(d20(d20_pc("Ann", initiative=20), d20_foe("Orc", initiative=1)))
    phone = table.say("attack Orc").seat("Ann")
    assert (phone.seat.roll.wants_total, phone.answer("17")) == (True, "")
    assert (phone.seat.roll.wants_total, phone.seat.roll.dice) == (True, "")
    assert phone.answer("") not in ("", "That cannot be taken now. Ask your GM.")
    assert (phone.answer("9"), table["Orc"].life) == ("", 30 - 9)


def test_the_dice_that_a_player_types_are_the_ones_that_count():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    assert "cannot show" in phone.answer("7 7")
    assert phone.answer("6 6") == ""
    table.say(2)
    assert phone.answer("1 2") == ""
    assert table["Kobold"].life == 6 - (3 + 1 + 2)


def test_a_refusal_that_is_worded_for_the_gm_does_not_reach_the_phone(monkeypatch):
    phone = SharedFight(DUEL).seat("Warrior")
    monkeypatch.setattr(records, "MAX_SAVE_MEGABYTES", 0)
    assert phone.answer("7") == "That cannot be taken now. Ask your GM."


def test_a_player_can_have_the_app_roll():
    table = SharedFight(DUEL)
    assert (table.seat("Warrior").answer(""), table.asked) == ("", "Kobold test")


def test_a_question_is_only_for_the_phone_of_whoever_must_answer():
    table = SharedFight(FAR)
    ann, bo = table.seat("Ann"), table.seat("Bo")
    assert (bo.seat.question, bo.seat.offers) == ("", ())
    assert bo.propose("pass", question=ann.seat.question) == NOT_YOURS
    assert ann.answer("7") == NOT_YOURS
    table.say("attack Orc")
    assert (bo.seat.roll, ann.seat.offers) == (None, ())
    assert bo.answer("7", ann.seat.question) == NOT_YOURS
    assert ann.propose("pass") == NOT_YOURS


def test_nothing_is_offered_while_the_turn_waits_for_the_gms_dice():
    phone = (table := SharedFight(FAR)).seat("Ann")
    table.say("attack Orc", 7)
    assert (table.json["turn"], phone.seat.question, phone.seat.offers) == ("Ann", "", ())


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        (["note psst"], ""),
        (["say It snarls.", "roll 1d6"], ""),
        (["damage Kobold 1"], ""),
        (["set Kobold notes angry"], ""),
        (["set Warrior dex 18"], LATE),
        (["next"], LATE),
        (["7", "undo"], LATE),
        (["note psst", "undo"], LATE),
        (["next", "next"], LATE),
    ],
)
def test_an_answer_counts_for_as_long_as_its_question_is_open(lines, reply):
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    question = phone.seat.question
    table.say(*lines)
    assert phone.answer("7", question) == reply


def test_an_answer_for_the_last_fight_does_not_fit_the_next():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    question = phone.seat.question
    table.sharing.follow((second := Table(DUEL)).session)
    assert phone.answer("7", question) == LATE
    assert phone.answer("7") == ""
    assert (table.asked, second.asked) == ("Warrior test", "Kobold test")


def test_the_app_goes_on_rolling_in_the_next_fight_if_no_phone_plays():
    SharedFight(DUEL).sharing.follow((second := Table(DUEL, "app")).session)
    assert second.fight.dice_mode == "app"


def test_between_fights_the_page_keeps_the_last_one_and_takes_nothing():
    phone = (table := SharedFight(FAR)).seat("Ann")
    phone.propose("away")
    table.sharing.follow(None)
    assert (lives_on(table.page), table.page.pcs) == ([(20, 20)] * 2, ())
    assert phone.propose("pass") == NO_PC
    published = len(table.sharing.server.published)
    assert table.say("").asked == "Ann shot"
    assert len(table.sharing.server.published) == published
    table.refuses("admit", "shar")


def test_before_the_first_fight_the_page_is_empty():
    sharing = SharedTable(FakeServer, Address(port=8000), front_end := FrontEnd())
    sharing.follow(None)
    assert (sharing.server.address.port, front_end.reports) == (8000, [])
    assert sharing.server.published[-1].view is None


def test_steps_between_two_redraws_are_published_once():
    table = SharedFight(DUEL)
    table.front_end.redraws = []
    table.say("damage Warrior 1", "damage Warrior 2")
    assert lives_on(table.page) == [(12, 12)]
    (publish,) = table.front_end.redraws
    publish()
    assert lives_on(table.page) == [(9, 12)]


def test_a_step_that_is_replaced_between_two_redraws_leaves_the_story():
    table = SharedFight(DUEL).say("say Wrong.")
    table.front_end.redraws = []
    table.say("undo", "say Right.").front_end.redraws[0]()
    assert [*map(plain, table.page.story)] == ["── Round 1 ──", "Right."]


def test_moving_to_another_address_keeps_the_token_and_the_seats():
    phone, old = (table := SharedFight(DUEL)).seat("Warrior"), table.sharing.server
    table.sharing.move_to(Address(port=9000))
    new = table.sharing.server
    assert (old.is_running, new.address.port, new.token) == (False, 9000, old.token)
    assert phone.answer("7") == ""


def test_an_address_that_is_refused_leaves_the_page_where_it_was():
    phone, old = (table := SharedFight(DUEL)).seat("Warrior"), table.sharing.server
    with pytest.raises(Refusal, match="taken"):
        table.sharing.move_to(TAKEN)
    new = table.sharing.server
    assert (new.is_running, new.address, new.token) == (True, old.address, old.token)
    assert phone.answer("7") == ""


def fail(*_):
    raise RuntimeError("a bug")


def test_a_page_that_fails_is_reported_and_the_fight_goes_on():
    table = SharedFight(DUEL)
    table.sharing.server.publish = fail
    assert table.say("damage Warrior 1")["Warrior"].life == 11
    assert table.front_end.reports[0].startswith(f"The players' page cannot show this: {BUG}")


def test_an_input_that_fails_is_reported_to_the_gm_and_to_the_player():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    table.session.subscribe(fail)
    assert phone.answer("7") == "Something went wrong. Tell your GM."
    assert table.front_end.reports[0].startswith(f"A player's input could not be taken: {BUG}")
