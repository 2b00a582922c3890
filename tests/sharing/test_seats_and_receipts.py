"""The table's address and seats over time, and what a phone is told of its inputs."""

import ifaddr
import pytest

from tests.sharing.fakes import FakeServer, Phone, SharedFight
from tests.support import BOW, DUEL, Table, d20, d20_foe, d20_pc, encounter, foe, pc
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves import following
from tracker.sharing.address import Address
from tracker.sharing.kept import kept_table, renew_address
from tracker.sharing.place import Place
from tracker.sharing.rolls import dice_in_words
from tracker.views.prompt import prompt_for

FAR = encounter(pc("Ann", ranged=BOW), pc("Bo"), foe("Orc"), distance=20)
WHOLE_TURNS = {"options": {"turns": "full"}}


def restarted(table):
    table.sharing.close()
    table.restart().share()


def test_the_address_the_seat_and_the_question_outlast_a_restart():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    url, question = table.sharing.place.url, phone.seat.question
    restarted(table)
    assert (table.sharing.place.url, phone.answer("5 5", question)) == (url, "")
    assert table.asked == "Kobold test"


def test_an_answer_that_is_sent_again_is_taken_once_even_after_a_restart():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    question = phone.seat.question
    assert [phone.answer("5 5", question, id="a") for _ in range(2)] == ["", ""]
    restarted(table)
    assert (phone.answer("5 5", question, id="a"), table.asked) == ("", "Kobold test")
    assert phone.receipt == "taken: Test: you rolled 5 and 5, +3, total 13."


def test_a_new_address_puts_the_phones_out():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    old = table.sharing.place.url
    table.sharing.renew_address()
    new = table.sharing.place.url
    restarted(table)
    assert (phone.seat, table.sharing.place.url) == (None, new)
    assert new != old


def test_a_tracker_that_still_runs_does_not_bring_the_old_address_back():
    table, new = SharedFight(DUEL), renew_address()
    table.seat("Warrior")
    assert (kept_table().token, kept_table().seats) == (new.token, {})


def test_a_damaged_file_gives_a_new_address_which_then_lasts():
    paths.data_folder().mkdir(parents=True)
    (paths.data_folder() / "table.json").write_text('{"token": ""}')
    assert len({Place(FakeServer, Address(), None).url for _ in range(2)}) == 1


def test_a_port_that_is_taken_for_once_is_not_forgotten():
    def busy(address, *rest):
        if address.port == 8_000:
            raise Refusal("It is taken.")
        return FakeServer(address, *rest)

    Place(FakeServer, Address(port=8_000), None)
    place = Place(busy, Address(), None)
    assert (place.server.address.port, "8000, is taken" in place.warning) == (8_001, True)
    assert Place(FakeServer, Address(), None).server.address.port == 8_000


def test_the_rooms_address_comes_before_a_vpns_and_the_gms_pick_is_kept(monkeypatch):
    adapters = {"vboxnet0": "192.168.56.1", "tun0": "10.8.0.2", "wlan0": "172.20.1.5"}
    found = [ifaddr.Adapter(at, at, [ifaddr.IP(ip, 24, at)]) for at, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    place = Place(FakeServer, Address("0.0.0.0"), None)
    assert place.shown_host == "172.20.1.5"
    place.show_next_host()
    assert Place(FakeServer, Address(), None).shown_host == "192.168.56.1"


def test_a_seat_follows_a_new_name_and_knows_when_its_pc_is_gone():
    phone = (table := SharedFight(FAR)).seat("Ann")
    table.say("set Ann name Anna")
    assert (phone.seat.name, phone.propose("pass")) == ("Anna", "")
    assert (table.say("undo").page.seats[phone.secret].name, bool(phone.seat.sheet)) == (
        "Ann",
        True,
    )
    table.say("remove Ann")
    assert phone.seat.sheet is None


def test_a_second_phone_takes_a_seat_only_by_name_and_its_holder_is_told():
    first, second = (table := SharedFight(FAR)).seat("Ann"), Phone(table)
    second.ask_for("Ann")
    assert first.seat.is_contested
    table.refuses("admit", "Another phone plays Ann already")
    table.say("drop Ann")
    assert (first.seat.is_admitted, second.seat) == (True, None)
    second.ask_for("Ann")
    table.say("admit Ann")
    assert (first.seat, first.receipt) == (None, "replaced: Another phone now plays Ann.")


def test_an_undo_past_admit_leaves_the_dice_with_the_players():
    table = SharedFight(FAR, "app")
    table.seat("Ann")
    assert table.say("undo", "attack Orc").asked == "Ann shot"
    assert table.fight.dice_mode == "players"
    assert table.say("dice app", "note so be it").fight.dice_mode == "app"


def test_after_a_roll_the_phone_has_its_dice_its_total_and_what_came_of_it():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    phone.answer("6 5")
    assert phone.receipt == "taken: Test: you rolled 6 and 5, +3, total 14."
    table.say(2)
    assert phone.receipt.endswith("total 14. You hit!")
    phone.answer("1 1")
    assert phone.receipt.endswith("Kobold takes 5.")
    table.say("undo")
    assert phone.receipt == "replaced: The GM has taken that back."


def test_an_answer_that_the_gm_overtakes_is_shown_as_replaced():
    phone = (table := SharedFight(DUEL)).seat("Warrior")
    question = phone.seat.question
    table.say(7)
    phone.answer("5 5", question)
    assert phone.receipt.startswith("replaced:")


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ("2d20kl1", "roll two d20 and take the lower"),
        ("2d20kh1", "roll two d20 and take the higher"),
        ("4d6kh3", "roll four d6 and take the three highest"),
        ("1d8", "roll one d8"),
        ("12d6", "roll 12 d6"),
    ],
)
def test_dice_in_words(dice, words):
    assert dice_in_words(dice) == words


def test_attack_and_defence_are_told_apart():
    table = SharedFight(encounter(pc("Ann", agl=3), foe("Orc", agl=2)))
    phone = table.say("attack Orc").seat("Ann")
    assert phone.seat.roll.kind == "attack"
    table.say("next", "attack Ann", 4)
    assert phone.seat.roll.kind == "defence"


def test_a_pc_with_no_listed_attacks_calls_a_critical_hit_and_a_type_of_damage():
    table = SharedFight(
        d20(d20_pc("Ann", initiative=20), d20_foe("Imp", initiative=1, resists=["fire"]))
    )
    phone = table.say("attack Imp").seat("Ann")
    assert phone.answer("", option="critical") == ""
    assert table.fight.blows[0].is_critical
    assert "fire" in phone.seat.roll.damage_types
    assert phone.answer("", option="critical") == "That question is not yours."
    assert (phone.answer("10 fire + 3 cold"), table["Imp"].life) == ("", 30 - 5 - 3)


def whole_turns(**orc):
    armed = {"attacks": ["sword +5 1d8"], "resources": {"ki": 2}}
    ann = d20_pc("Ann", initiative=20, abilities=["mend heal 3 uses 2 range 30"], **armed)
    return SharedFight(d20(ann, d20_foe("Orc", initiative=1, at=5, **armed | orc), **WHOLE_TURNS))


def test_a_player_answers_its_own_opportunity_attack():
    phone = (table := whole_turns()).seat("Ann")
    table.say("next", "move -20")
    assert phone.seat.reaction == "Make an opportunity attack against Orc?"
    assert phone.answer("", option="yes") == ""
    assert phone.seat.roll.dice == "1d20"


def test_a_foes_offer_changes_no_page():
    phone = (table := whole_turns()).seat("Ann")
    before = table.page
    assert "opportunity" in prompt_for(table.say("move -20").session).about
    assert table.page == before
    assert phone.answer("", option="no")


def test_a_phone_has_its_own_sheet_and_the_actions_that_everybody_has():
    phone = (table := whole_turns(resources={"malice": 7})).seat("Ann")
    assert phone.seat.sheet.resources == ("ki: 2 of 2",)
    assert phone.seat.sheet.abilities == (("mend (2 left)", "heals 3, 30 ft"),)
    assert "dodge" in [each.ability for each in phone.seat.offers if each.is_common]
    assert "malice" not in repr(table.page)
    table.say("damage Ann 30")
    assert "dying 0✓ 0✗" in table.page.view.combatants[0].flags


def test_a_follower_goes_to_a_resumed_fight_and_to_a_save_in_another_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(following, "_SECONDS_BETWEEN_LOOKS", 0)
    first, second = Table(DUEL), Table(FAR)
    second.say("note later")
    followers = (
        following.EveningFollower(None),
        following.EveningFollower(first.session.journal.path),
    )
    first.restart()
    followers[0].catch_up()
    assert followers[0].history.fight == first.fight
    first.say(f"save {tmp_path / 'elsewhere.jsonl'}", "damage Warrior 5")
    for follower in followers:
        follower.catch_up()
        assert follower.history.fight == first.fight
