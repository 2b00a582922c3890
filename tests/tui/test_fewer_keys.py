"""The steps that the app takes by itself, and that `--plain` still asks for."""

from tests.support import Table, encounter, foe, pc
from tests.tui.stage import Stage
from tracker.content.encounters.files import example_files, read_encounter_file
from tracker.session.session import Session
from tracker.views.prompt import prompt_for
from tracker.views.summary import summarize

HOLDERS = encounter(pc("Ann"), foe("Orc", count=3, holds=True), distance=50)
SHAKEN = encounter(
    pc("Ann", holds=True), foe("Orc", wounds=10, flees_below=4, holds=True), distance=50
)


def point(stage):
    return stage.session.fight.round, stage.session.fight.turn


def test_npcs_who_hold_pass_by_themselves_and_are_undone_with_the_key_before():
    stage, ann = Stage.of(HOLDERS), 1
    assert point(stage.type("n")) == (2, ann)
    assert "Orc 1–3 stay put" in stage.log()
    assert point(stage.type("u")) == (1, ann)
    assert not stage.session.history.can_undo
    assert point(stage.type("U")) == (2, ann)
    assert not stage.session.history.undone


def test_those_who_stop_holding_share_a_line():
    assert "Orc 1–3 are free to move" in Stage.of(HOLDERS).type(":set foes holds no⏎").log()


def test_without_the_screen_each_of_them_is_asked():
    fight = Table(HOLDERS).say("next").fight
    assert (fight.round, fight.combatants[fight.turn].name) == (1, "Orc 1")


def test_one_who_holds_is_asked_if_it_has_an_ability_or_is_given_the_turn():
    stage = Stage.of(HOLDERS).type(":set orc 2 ability potion heal 3⏎n")
    assert point(stage) == (1, stage.who("Orc 2").id)
    assert point(stage.type(":act orc 3⏎")) == (1, stage.who("Orc 3").id)


def test_if_everybody_holds_a_key_still_comes_to_an_end():
    stage = Stage.of(HOLDERS).type(":set ann holds yes⏎:set ann player no⏎ ")
    assert stage.session.question and stage.session.fight.round < 10


def test_a_flight_check_takes_one_space_though_the_table_rolls():
    stage = Stage.of(SHAKEN, "table").type("n")
    assert "Flight check" in stage.text()
    assert any(row.endswith(("Orc breaks", "Orc fights on")) for row in stage.type(" ").log())
    assert "Flight check" in stage.type("u").text()
    assert stage.type("3⏎").who("Orc").status == "fled"


def test_a_foe_who_has_fled_recovers_unasked_but_a_pc_does_not():
    stage = Stage.of(encounter(pc("Ann", wounds=5), foe("Orc", wounds=10)), "table")
    stage.type(":flee orc⏎")
    assert stage.session.question.who == stage.who("Ann").id
    assert stage.type("2⏎").session.question is None
    assert stage.who("Orc").life > 10


def test_a_bound_captive_is_not_active_in_the_summary():
    table = Table(encounter(pc("Ann"), foe("Orc"))).say("surrender orc", "bind", "auto")
    table.say("set orc status active")
    statuses = [who.status for who in summarize(table.session.history).combatants]
    assert statuses == ["active", "bound"]


def test_help_opens_on_a_dozen_keys_and_has_the_rest_a_page_on():
    stage = Stage.of(HOLDERS).type("?")
    first = stage.text((80, 24))
    assert ("Undo, as often" in first, "Redo" in first) == (True, False)
    assert "Redo" in stage.type(" ").text((80, 24))


def test_a_recap_asks_for_its_format_and_then_for_whom():
    stage = Stage.of(HOLDERS).type("E")
    _, formats, on_format = stage.host.pick.call_args.args
    assert sorted(name for _, name in formats) == ["bbcode", "csv", "html", "markdown"]
    on_format("markdown")
    offered = [players_and_full for _, players_and_full in stage.host.pick.call_args.args[1]]
    assert offered == [(False, False), (True, False), (False, True), (True, True)]


def test_a_post_does_not_claim_to_have_been_copied():
    screen = Stage.of(HOLDERS).type("nP").text((80, 24))
    assert ("Copied" in screen, "hold Shift and drag" in screen) == (False, True)


def test_no_space_of_the_ambush_is_lost():
    (path,) = [each for each in example_files() if each.stem == "ambush"]
    session = Session.start(read_encounter_file(path), None, "app", 257408545296156)
    stage, asked = Stage(session), set()
    while session.question:
        asked.add(prompt_for(session).about.partition(":")[0])
        steps = len(session.history.steps)
        assert len(stage.type(" ").session.history.steps) > steps
    assert "Flight check after heavy losses" in asked
