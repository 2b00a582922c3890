"""What a phone is offered on its PC's turn, and what comes of proposing it."""

import pytest

from tests.sharing.fakes import SharedFight
from tests.support import BOW, d20, d20_foe, d20_pc, encounter, foe, on_map, pc

REFUSED = "That cannot be done now. Ask your GM."
MEND, DART = "mend heal 3 range 99", "dart damage 2 range 99"


def on_the_line(*others, **ann):
    """Ann has the turn. Bo is 2 m behind her, the Imp 10 m ahead and the Orc 20 m."""
    entries = pc("Ann", move=4, **ann), pc("Bo", at=-2), foe("Orc"), foe("Imp", at=10), *others
    table = SharedFight(encounter(*entries, distance=20))
    return table, table.seat("Ann")


def in_the_vault(**ann):
    """Ann has the turn and sees the Orc. Only Bo sees the Imp, and nobody has seen row 5."""
    rows = "........ ######## ........ ######## ........"
    entries = pc("Ann", at="A1", move=3, **ann), pc("Bo", at="A3")
    table = SharedFight(on_map(rows, *entries, foe("Orc", at="H1"), foe("Imp", at="H3")))
    return table, table.seat("Ann")


def test_one_who_cannot_shoot_may_only_move_or_pass():
    offers = on_the_line()[1].seat.offers
    assert [(each.kind, each.label) for each in offers] == [
        ("closer", "Move closer"),
        ("away", "Move away"),
        ("pass", "Pass"),
    ]


def test_a_shooter_is_offered_the_enemies_nearest_first():
    offer = on_the_line(ranged=BOW)[1].seat.offers[0]
    assert (offer.kind, offer.label, offer.targets) == ("attack", "Attack", ("Imp", "Orc"))


@pytest.mark.parametrize(
    ("ability", "targets"),
    [
        (MEND, ("Ann", "Bo", "Imp", "Orc")),
        (DART, ("Imp", "Orc", "Ann", "Bo")),
        ("jinx condition cursed save str range 99", ("Imp", "Orc", "Ann", "Bo")),
        ("salve heal 3 range 0", ("Ann",)),
    ],
)
def test_an_abilitys_likeliest_targets_come_first(ability, targets):
    name = ability.split()[0]
    offer = on_the_line(abilities=[f"{ability} uses 2"])[1].seat.offers[0]
    assert (offer.kind, offer.label, offer.ability) == ("use", f"{name} (2 left)", name)
    assert offer.targets == targets


def test_an_enemy_beyond_every_attack_is_not_offered():
    ann = d20_pc("Ann", initiative=20, attacks=["sword +5 1d8"])
    foes = d20_foe("Orc", initiative=2, at=5), d20_foe("Imp", initiative=1, at=90)
    assert SharedFight(d20(ann, *foes, distance=30)).seat("Ann").offers["Attack"] == ("Orc",)


def test_an_ability_that_is_used_up_is_not_offered():
    _, phone = on_the_line(abilities=[f"{MEND} uses 0", DART])
    assert [each.ability for each in phone.seat.offers if each.kind == "use"] == ["dart"]


@pytest.mark.parametrize(
    ("ruling", "targets"),
    [
        ("hide Bo", ("Ann", "Imp", "Orc")),
        ("add Spy str 9 dex 9 lp 9 side party hidden at -9", ("Ann", "Bo", "Imp", "Orc")),
        ("hide Orc", ("Ann", "Bo", "Imp")),
        ("damage Bo 99", ("Ann", "Bo", "Imp", "Orc")),
        ("set Bo status dead", ("Ann", "Imp", "Orc")),
        ("set Bo status fled", ("Ann", "Imp", "Orc")),
        ("set Orc status unconscious", ("Ann", "Bo", "Imp")),
    ],
)
def test_the_hidden_and_those_who_are_gone_are_no_targets(ruling, targets):
    table, phone = on_the_line(abilities=[MEND])
    table.say(ruling)
    assert phone.offers["mend"] == targets


def test_a_hidden_ally_is_refused_like_a_name_that_nobody_has():
    table, phone = on_the_line(abilities=[MEND])
    table.say("hide Bo")
    for name in ("Bo", "Nobody"):
        assert phone.propose("use", ability="mend", target=name) == REFUSED


def test_targets_have_the_names_that_the_players_know():
    table, phone = on_the_line(foe("Rat", count=2, hidden=True, at=30), ranged=BOW)
    table.say("reveal Rat 2")
    assert phone.offers["Attack"] == ("Imp", "Orc", "Rat")
    assert phone.propose("attack", target="Rat") == ""
    table.say("", "hit", 7)
    assert (table["Rat 1"].life, table["Rat 2"].life) == (20, 20 - (7 + 1))


def test_on_a_map_only_those_whom_that_pc_sees_are_targets():
    _, phone = in_the_vault(ranged=BOW, abilities=[MEND])
    assert phone.offers == {"Attack": ("Orc",), "mend": ("Ann", "Orc"), "Pass": ()}
    assert phone.propose("attack", target="Imp") == REFUSED


@pytest.mark.parametrize(
    ("kind", "words", "position"),
    [("closer", "move closer", 4), ("away", "move away", -4), ("pass", "pass", 0)],
)
def test_a_proposed_move_is_played_when_the_gm_takes_it(kind, words, position):
    table, phone = on_the_line()
    assert phone.seat.proposed == ""
    assert (phone.propose(kind), phone.seat.proposed) == ("", words)
    assert (table["Ann"].position, table.json["turn"]) == (0, "Ann")
    assert (table.say("")["Ann"].position, table.json["turn"]) == (position, "Bo")


def test_a_proposal_that_the_gm_overrules_is_gone():
    table, phone = on_the_line(ranged=BOW)
    assert (phone.propose("attack", target="Orc"), phone.seat.proposed) == ("", "attack Orc")
    table.say("move 1")
    assert phone.seat.proposed == ""


@pytest.mark.parametrize(
    ("ability", "target", "words", "lives"),
    [
        (DART, "Orc", "dart on Orc", [15, 20, 18, 20]),
        ("blast damage 2 range 99 area 10", "Orc", "blast on Orc", [15, 20, 18, 18]),
        ("blast damage 2 range 99 area 12", "Imp", "blast on Imp", [15, 18, 18, 18]),
        ("salve heal 3 range 0", "", "salve", [18, 20, 20, 20]),
    ],
)
def test_a_proposed_ability_works_on_those_whom_it_catches(ability, target, words, lives):
    table, phone = on_the_line(abilities=[ability], wounds=5)
    assert phone.propose("use", ability=ability.split()[0], target=target) == ""
    assert phone.seat.proposed == words
    assert [each["life"] for each in table.say("").json["combatants"]] == lives


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        ("attack", {"target": "Orc"}),  # She has nothing to shoot with.
        ("attack", {"target": "Orc", "ability": "dart"}),
        ("use", {"ability": "fireball", "target": "Orc"}),
        ("use", {"ability": "dart"}),
        ("square", {"target": "A1"}),
    ],
)
def test_what_is_not_on_offer_is_refused(kind, details):
    table, phone = on_the_line(abilities=[DART])
    assert (phone.propose(kind, **details), phone.seat.proposed) == (REFUSED, "")
    assert table.say("")["Ann"].position == 4


def test_a_move_is_offered_while_any_of_it_is_left():
    table, phone = on_the_line(ranged=BOW)
    table.say("move 3")
    assert "Move closer" in phone.offers
    table.say("move 1")
    assert (list(phone.offers), phone.propose("away")) == (["Attack", "Pass"], REFUSED)


def test_the_locked_are_offered_no_move():
    table = SharedFight(encounter(pc("Ann"), foe("Orc"))).say("act Ann")
    assert "Move away" not in table.seat("Ann").offers


def test_a_game_without_distances_offers_no_move():
    phone = SharedFight(encounter(pc("Ann", agl=3), foe("Orc", agl=2))).seat("Ann")
    assert phone.offers == {"Attack": ("Orc",), "Pass": ()}
    assert phone.propose("closer") == REFUSED


def test_a_square_may_be_picked_only_on_a_map_and_with_some_move_left():
    table, phone = in_the_vault(ranged=BOW)
    assert phone.seat.may_pick_square
    table.say("move C1")
    assert not phone.seat.may_pick_square
    assert not on_the_line()[1].seat.may_pick_square


def test_a_far_square_is_a_move_as_far_as_it_goes():
    table, phone = in_the_vault()
    assert (phone.propose("square", target="F1"), phone.seat.proposed) == ("", "move toward F1")
    assert table.say("").squares["Ann"] == "C1"


@pytest.mark.parametrize("square", ["F5", "A1", "Z99", "nowhere"])
def test_an_unseen_square_is_refused_like_her_own_and_one_that_is_not_there(square):
    assert in_the_vault()[1].propose("square", target=square) == REFUSED
