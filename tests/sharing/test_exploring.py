"""A phone while the party explores."""

from tests.exploring.test_walking import FOES, PARTY, ROOMS
from tests.sharing.fakes import SharedFight
from tests.support import on_map


def test_a_phone_proposes_a_square_that_the_party_has_seen():
    table = SharedFight("explore = true\n" + on_map(ROOMS, *PARTY, *FOES))
    phone = table.seat("Bo")
    assert phone.propose("square", target="J3") == "You know no way to that square."
    assert phone.propose("square", target="F2") == ""
    assert table.say("").squares["Ann"] == "F2"
