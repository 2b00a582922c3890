"""Traps, zones, size and flight as text, and what the players learn of triggers."""

import csv
import io
from random import Random

import pytest

from tests.sharing.fakes import SharedFight
from tests.support import LONG, Table, encounter, foe, on_map, pc
from tests.views.prepared import CONE, FOG, HALL, LAIR, PIT, trigger
from tests.views.seen import story, view
from tracker.tui.watch.scene import draw_players_screen
from tracker.views.lines import plain
from tracker.views.maps import gm_map_lines
from tracker.views.players.post import PostKind, post_parts
from tracker.views.players.table import players_map_lines
from tracker.views.prompt import prompt_for
from tracker.views.recaps.formats import FORMATS
from tracker.views.summary import summarize
from tracker.web.pages import Pages


def rows(lines, count):
    return [" ".join(line.split()[1:]) for line in lines[1 : count + 1]]


def test_the_gms_map_has_traps_zones_and_all_squares_of_a_flier_and_the_players_lacks_the_traps():
    table = Table(LAIR).say("use Ann fog at E4", "condition Wyrm flying")
    lines, theirs = gm_map_lines(table.fight), players_map_lines(table.session.history)
    # 2 m reach the four squares beside the centre (1.5 m), and not the corners (2.1 m).
    lower = [". . . . :: . . . .", ". . . :: :: :: . Wy^ Wy^", ". . . . :: . . Wy^ Wy^"]
    assert rows(lines, 5) == ["An . !! . . . . . .", ". . !! . . . . . .", *lower]
    assert lines[6] == ". floor · !! trap · :: fog · ^ flying"
    assert lines[-1].startswith("Wy: Wyrm, at H4:I5, in the air, 11.4 m south-east")
    assert rows(theirs, 5) == ["An . . . . . . . .", ". . . . . . . . .", *lower]
    assert theirs[6] == ". floor · :: fog · ^ flying"


def test_a_trapped_door_is_marked_until_it_is_disarmed():
    needle = trigger("Needle", "door B1 opens", damage=1)
    table = Table(on_map(".+.", pc("Ann", at="A1"), foe("Orc", at="C1"), needle))
    assert gm_map_lines(table.fight)[1:3] == [
        "  1 An +! Or",
        ". floor · + closed door · +! trapped door",
    ]
    assert "!" not in "".join(gm_map_lines(table.say("disarm Needle").fight))


def test_a_suggested_move_says_where_a_trap_will_stop_it():
    snare = trigger("Snare", "reaches 2", damage=1)
    table = Table(encounter(pc("Ann", dex=14, move=6), foe("Orc"), snare, distance=20))
    assert prompt_for(table.session).space == "move to 2 m and set off Snare"
    assert "Snare" not in prompt_for(table.say("disarm Snare").session).space


def test_a_zone_is_not_drawn_behind_a_wall_nor_round_somebody_hidden():
    aura = FOG | {"name": "aura", "range": 0}
    foes = foe("Orc", at="G1", abilities=[FOG]), foe("Imp", at="C1", abilities=[aura])
    table = Table(on_map("....#...", pc("Ann", at="A1"), *foes))
    table.say("use Orc fog at H1", "use Imp aura")
    assert players_map_lines(table.session.history)[1].split()[1:] == ["An", "::", "Im", "::", "#"]
    assert ":" not in "".join(players_map_lines(table.say("hide Imp").session.history))


def test_a_zone_on_the_line_is_told_in_words():
    table = Table(encounter(pc("Ann", abilities=[FOG]), foe("Orc"), distance=20))
    assert view(table.say("use Ann fog at 10")).zones == ["fog: 8 m to 12 m"]


def test_a_zone_with_no_name_does_not_tell_its_when():
    nameless = '[[triggers]]\nwhen = "every round"\nat = "C1"\narea = 1\ndamage = 1\nlasts = 3\n'
    table = SharedFight(on_map(HALL, pc("Ann", at="A1", dex=14), foe("Orc", at="I5"), nameless))
    table.say("move C1")
    assert "something catches Ann" in story(table)
    assert "every round" not in all_that_players_get(table)


def test_a_phone_aims_a_cone_and_a_zone_at_a_creature():
    ann = pc("Ann", at="A1", dex=14, abilities=[FOG, CONE])
    table = SharedFight(on_map(HALL, ann, foe("Orc", at="C1"), foe("Imp", at="C2")))
    phone = table.seat("Ann")
    assert phone.offers["flame"] == ("Orc",)  # The Imp is in the cone, but too far to aim at.
    assert phone.propose("use", ability="flame", target="Orc") == ""
    assert prompt_for(table.session).space == "use flame on Orc and Imp"
    assert phone.propose("use", ability="fog", target="Imp") == ""
    assert prompt_for(table.session).space == "use fog at C2, on Orc and Imp"


def test_a_phone_is_told_only_what_to_roll_for_a_trigger():
    curse = {"name": "doom", "when": "is hurt", "range": 0, "damage": "1d6", "uses": 1}
    table = SharedFight(encounter(pc("Ann", abilities=[curse]), foe("Orc")))
    phone = table.seat("Ann")
    table.say("damage Ann 1")
    assert phone.seat.roll[:2] == ("damage", "1d6")
    assert "doom" not in all_that_players_get(table)


def test_every_recap_has_the_damage_of_a_trap_that_nobody_owns():
    table = Table(LAIR).say("move D1", 5)
    history = table.session.history
    for name in ("markdown", "html", "bbcode"):
        assert "damage of Pit" in FORMATS[name].write([history], False)
        assert "Pit catches Ann" in FORMATS[name].write([history], True)
    (row,) = csv.DictReader(io.StringIO(FORMATS["csv"].write([history], False)))
    assert (row["who"], row["purpose"], row["total"]) == ("GM", "damage", "5")
    totals = {each.name: (each.dealt, each.taken) for each in summarize(history).combatants}
    assert totals == {"Ann": (0, 5), "Wyrm": (0, 0)}
    assert post_parts(history, PostKind(markup="plain"))[0].splitlines()[-3:] == [
        "Pit catches Ann",
        "🎲 GM, damage: (5)",
        "Ann takes 5 damage (15/20 LP left)",
    ]


def all_that_players_get(table):
    history, page = table.session.history, table.page
    texts = [repr(page), *[Pages(page).whole(phone, "/") for phone in ("", *page.seats)]]
    texts += [*map(plain, draw_players_screen(history, 120, 60)), *players_map_lines(history)]
    texts += [each.write([history], True) for each in FORMATS.values()]
    texts.append(FORMATS["markdown"].text([history], True, False))
    return "\n".join(texts + post_parts(history, PostKind("round")))


WHENS = (
    "round 2",  # A recap's charts have these words anyway.
    "party enters C1:D5",
    "every round",
    "Ann is hit",
    "Orc half life",
    "Orc drops",
    "anyone attacks",
    "Ann turn end",
    "round 99",
)
EFFECTS = (
    {"damage": "1d4", "save": "dex", "on": "Ann"},
    {"damage": 1, "at": "E3", "area": 3, "lasts": 2},
    {"condition": "dazed", "rounds": 1, "on": "Bo"},
    {},
)


@pytest.mark.parametrize("seed", range(60 if LONG else 3))
def test_no_word_of_a_trigger_reaches_the_players_before_it_fires(seed):
    random = Random(seed)

    def secret(name):
        orders = [f"say said{name}", "note forthegm"]
        fields = {"name": name, "when": random.choice(WHENS), "ask": random.random() < 0.4}
        return fields | random.choice(EFFECTS) | {"do": orders}

    own = [secret(f"secret{letter}") for letter in "abcde"]
    entries = (
        pc("Ann", at="A1", move=6, abilities=own[:1]),
        pc("Bo", at="A3", move=6),
        foe("Orc", at="H3", move=6, size=2, abilities=own[1:2]),
        foe("Lurker", at="I1", hidden=True),
        *[trigger(**each) for each in own[2:]],
        PIT.replace("Pit", "secretf"),
        trigger("", random.choice(WHENS), **random.choice(EFFECTS[:3])).replace('name = ""', ""),
    )
    table = SharedFight('notes = "forthegm"\n' + on_map(HALL, *entries), dice="players")
    table.say("set Lurker ability lurking when every round damage 1 on Ann")
    table.seat("Ann")
    for step in range(24):
        events = table.session.history.events()
        fired = {event.name for event in events if event.kind == "set-off"}
        unfired = {f"secret{letter}" for letter in "abcdef"} - fired
        if step % 3 == 2 or table.session.stepper.firing:
            got = all_that_players_get(table)
            words = [*unfired, "forthegm", "Lurker", "lurking", "!!", *WHENS[1:]]
            assert [word for word in words if word in got] == []
            assert not table.page.picture.traps
        asked = prompt_for(table.session)
        table.say("next" if "Lurker" in asked.about and asked.options else "")
    assert fired
