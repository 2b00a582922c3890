"""What a phone is offered on its PC's turn, and what comes of proposing it."""

import pytest

from tests.sharing.fakes import SharedFight
from tests.support import BOW, d20, d20_foe, d20_pc, encounter, foe, on_map, pc
from tracker.engine.battlefield.squares import square_name
from tracker.views.prompt import prompt_for

NOT_ON_OFFER, OUT_OF_RANGE = "That is not on offer now.", "That is out of range or out of sight."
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
        (DART, ("Imp", "Orc", "Bo")),
        ("jinx condition cursed save str range 99", ("Imp", "Orc", "Bo")),
        ("salve heal 3 range 0", ()),
        ("potion heal 3", ("Ann", "Bo")),
        ("spark damage 2 range 15", ("Imp", "Bo")),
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
        assert phone.propose("use", ability="mend", target=name) == OUT_OF_RANGE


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
    assert phone.propose("attack", target="Imp") == OUT_OF_RANGE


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
    assert phone.propose(kind, **details)
    assert (phone.receipt[:8], phone.seat.proposed) == ("refused:", "")
    assert table.say("")["Ann"].position == 4


def test_a_move_is_offered_while_any_of_it_is_left():
    table, phone = on_the_line(ranged=BOW)
    table.say("move 3")
    assert "Move closer" in phone.offers
    table.say("move 1")
    assert (list(phone.offers), phone.propose("away")) == (["Attack", "Pass"], NOT_ON_OFFER)


def test_the_locked_are_offered_no_move():
    table = SharedFight(encounter(pc("Ann"), foe("Orc"))).say("act Ann")
    assert "Move away" not in table.seat("Ann").offers


def test_a_game_without_distances_offers_no_move():
    phone = SharedFight(encounter(pc("Ann", agl=3), foe("Orc", agl=2))).seat("Ann")
    assert phone.offers == {"Attack": ("Orc",), "Pass": ()}
    assert phone.propose("closer") == NOT_ON_OFFER


def test_a_square_may_be_picked_only_on_a_map_and_with_some_move_left():
    table, phone = in_the_vault(ranged=BOW)
    assert [*map(square_name, phone.seat.reach)] == ["B1", "C1"]
    table.say("move C1")
    assert not phone.seat.reach
    assert not on_the_line()[1].seat.reach


def test_a_far_square_is_a_move_as_far_as_it_goes():
    table, phone = in_the_vault()
    assert (phone.propose("square", target="F1"), phone.seat.proposed) == ("", "move toward F1")
    assert square_name(phone.seat.tapped) == "F1"
    assert table.say("").squares["Ann"] == "C1"


@pytest.mark.parametrize("square", ["F5", "A1", "Z99", "nowhere"])
def test_an_unseen_square_is_refused_like_her_own_and_one_that_is_not_there(square):
    assert in_the_vault()[1].propose("square", target=square) == "You know no way to that square."


def test_a_hidden_foe_leaves_no_gap_in_the_reach():
    entries = pc("Ann", at="A1", move=5), foe("Orc", at="H1"), foe("Spy", at="C1", hidden=True)
    table = SharedFight(on_map("........", *entries))
    assert [*map(square_name, table.seat("Ann").seat.reach)] == ["B1", "C1", "D1"]


def test_a_harmful_ability_with_no_enemy_in_range_is_neither_offered_nor_taken():
    _, phone = on_the_line(abilities=["spark damage 2 range 5"])
    assert "spark" not in phone.offers
    assert phone.propose("use", ability="spark", target="Orc") == NOT_ON_OFFER


def test_a_player_picks_a_distance():
    table, phone = on_the_line()
    assert phone.offers["Move closer"] == ("4 m", "3 m", "2 m", "1 m")
    assert phone.propose("closer", target="9 m") == OUT_OF_RANGE
    assert phone.propose("away", target="1 m") == ""
    assert table.say("")["Ann"].position == -1


def test_a_player_picks_a_weapon():
    attacks = ["sword +5 1d8", "long bow +5 1d6+10 range 100"]
    foes = d20_foe("Orc", initiative=2, at=5), d20_foe("Imp", initiative=1, at=90)
    table = SharedFight(d20(d20_pc("Ann", initiative=20, attacks=attacks), *foes))
    phone = table.seat("Ann")
    assert phone.offers["Attack: sword"] == ("Orc",)
    assert phone.offers["Attack: long bow"] == ("Orc", "Imp")
    assert phone.propose("attack", ability="long bow", target="Orc") == ""
    assert table.say("", 19, 3)["Orc"].life == 30 - 13


def test_one_who_is_locked_proposes_a_potion_in_place_of_its_blow():
    ann = pc("Ann", dex=14, wounds=5, abilities=["potion heal 3 uses 2"])
    phone = (table := SharedFight(encounter(ann, foe("Orc")))).seat("Ann")
    assert (table.asked, list(phone.offers)) == ("Ann test", ["potion (2 left)"])
    assert phone.propose("use", ability="potion", target="Ann") == ""
    assert prompt_for(table.session).space == "use potion"
    assert (table.say("")["Ann"].life, table.asked, phone.offers) == (18, "Ann test", {})


@pytest.mark.parametrize(
    ("lines", "receipt", "position"),
    [
        (["say Hm.", "note hm", "roll 1d6"], "proposed: move away", 0),
        (["say Hm.", ""], "taken: The GM plays your proposal: move away.", -4),
        (["round"], "taken: The GM plays your proposal: move away.", -4),
        (["move 1"], "replaced: The GM has set aside your proposal: move away.", 1),
    ],
)
def test_the_phone_is_told_what_becomes_of_its_proposal(lines, receipt, position):
    table, phone = on_the_line()
    phone.propose("away")
    assert (table.say(*lines)["Ann"].position, phone.receipt) == (position, receipt)


def test_the_phone_is_told_when_the_gm_turns_its_proposal_down():
    table, phone = on_the_line()
    phone.propose("away")
    table.session.decline_proposal()
    assert (phone.receipt[:9], phone.seat.proposed) == ("replaced:", "")
