"""What the fight screen says without being asked."""

import re

import pytest

from tests.support import BOW, DUEL, Table, encounter, foe, pc
from tests.tui.driver import running, screen_lines
from tracker.config.themes import read_theme
from tracker.tui.colours import Colours
from tracker.views.lines import side_mark, side_role
from tracker.views.tags import as_ranges, tags_for

SIZES = pytest.mark.parametrize("size", [(80, 24), (120, 40), (180, 50)])
BAND = [pc("Bryn", weapon="sword", armour=4), pc("Adair"), pc("Cass"), pc("Sir Odo")]
MELEE = encounter(*BAND, foe("Orc", count=6), foe("Archer", count=2, ranged=BOW, at=31))


def selected(ui):
    return ui.fight.combatants[ui.app.controller.model.selected].name


def test_tags():
    names = (
        "Bryn",
        "Brakka",
        "Orc 6",
        "Ogre 1",
        "Sir Odo",
        "Bandit archer 2",
        "Ødun",
        "竜王",
        "🐉",
    )
    # Brakka is not `Ba`, which would also be the start of Bandit.
    assert tags_for(names) == ("Br", "Bk", "O6", "Og1", "Od", "B2", "Ou", "竜", "Xa")


def test_tags_are_unique_and_a_newcomer_changes_none():
    names = tuple(f"A{one}{two}" for one in "abcdefgh" for two in "abcdefgh")
    assert len({tag.lower() for tag in tags_for(names)}) == len(names)
    assert tags_for((*names, "Aaa 1", "Zed"))[: len(names)] == tags_for(names)


def test_ranges():
    assert as_ranges(["O1", "O2", "O3", "O5", "O6", "Br", "Orc 9"]) == [
        "O1–3",
        "O5",
        "O6",
        "Br",
        "Orc 9",
    ]


def test_a_tag_is_who_and_never_outranks_the_start_of_a_name():
    table = Table(encounter(pc("Bryn"), pc("Brakka"), pc("Bard"), foe("Orc", count=6)))
    table.say("damage o6 1", "damage br, O2 2", "damage ba 4")
    assert [20 - who.life for who in table.fight.order] == [2, 0, 4, 0, 2, 0, 0, 0, 1]


async def test_the_selection_follows_whoever_acts_and_a_pick_holds_until_play_moves_on():
    async with running(encounter(*BAND, foe("Orc", count=6), distance=40)) as ui:
        await ui.type("  ")
        assert selected(ui) == "Cass"
        await ui.type("#o6d3⏎d4⏎")
        assert (selected(ui), ui.table["Orc 6"].life) == ("Orc 6", 13)
        await ui.type(" ")
        assert selected(ui) == "Sir Odo"
        await ui.type("#brd1⏎u")
        assert selected(ui) == "Bryn"


@SIZES
async def test_who_acts_who_fights_whom_and_how_far_the_archers_are(size):
    async with running(MELEE, "table", size=size) as ui:
        await ui.type("nn:damage Orc 3 18⏎")
        for said in (
            "▶ Bryn vs Orc 1",
            "Space: the app rolls",
            "likely to hit Orc 1",
            "2/20",
            "31 m",
        ):
            assert said in ui.screen
        assert "fights Orc 1, Orc 5" in ui.screen
        assert "D the table rolls" in ui.screen
        assert "░" in next(line for line in screen_lines(ui.app) if " 2/20" in line)


@SIZES
async def test_forty_fit_and_whoever_acts_has_a_card_of_its_own(size):
    text = encounter(*BAND, foe("Orc", count=20), foe("Goblin", count=16), distance=40)
    async with running(text, size=size) as ui:
        await ui.type("n" * 21 + ":damage Goblin 3 19⏎")
        assert re.search(r"▶ Orc 18 +▆", ui.screen)
        assert "more" not in ui.screen.partition("Range")[0]
        assert "Goblin ×16" in ui.screen or "Goblin 16" in ui.screen


async def test_conditions_do_not_push_out_the_armour_and_the_fallen_take_one_line():
    async with running(encounter(BAND[0], foe("Orc", count=2)), size=(120, 40)) as ui:
        await ui.type("cprone⏎cblessed⏎chasted⏎:damage Orc 2 20⏎")
        assert "sword 2d6+2 · armour 4" in ui.screen
        assert re.search(r"✗ Orc 2 +dead", ui.screen)


async def test_the_line_is_to_scale_and_draws_the_move():
    text = encounter(pc("Ann", move=10), foe("Orc", at=20), foe("Imp", at=60))
    async with running(text) as ui:
        axis = next(line for line in screen_lines(ui.app) if "━▶" in line)
        ann, tip, orc, imp = axis.index("●"), axis.index("▶"), axis.index("▲"), axis.rindex("▲")
        assert abs((tip - ann) * 6 - (imp - ann)) <= 6
        assert abs((orc - ann) * 3 - (imp - ann)) <= 3


async def test_an_exchange_is_one_block_and_like_moves_share_a_line():
    async with running(
        encounter(pc("Ann"), foe("Orc", count=3), distance=5), "table", size=(180, 50)
    ) as ui:
        await ui.type("ng12⏎2⏎7⏎")
        assert "Orc 1–3 move 3 m, to 2 m" in ui.screen
        assert re.search(r"╭ Ann .*\n.*│ Orc 1 .*\n.*╰ Ann .*Orc 1 20 → 13 LP", ui.screen)


async def test_the_log_is_a_column_on_a_wide_screen():
    async with running(DUEL, size=(120, 40)) as ui:
        assert re.search("Turn order .* Dice log", screen_lines(ui.app)[1])


async def test_the_log_is_searched_and_filtered_until_play_goes_on():
    async with running(MELEE, size=(180, 50)) as ui:
        await ui.type([*":note the bell⏎:damage Cass 1⏎:damage Orc 1 2⏎", "ctrl+f", *"BELL⏎"])
        assert ("Note: the bell" in ui.screen, "takes 1 damage" in ui.screen) == (True, False)
        await ui.type("#ca|")
        assert ("takes 1 damage" in ui.screen, "takes 2 damage" in ui.screen) == (True, False)
        await ui.type(" ")
        assert "takes 2 damage" in ui.screen


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_each_side_has_its_own_colour_and_mark(theme):
    others = ("a", "b", "c", "d", "e")
    colours, sides = Colours(read_theme(theme)), ("party", "foes", *others)
    assert len({colours.style(side_role(side, others)).color.name for side in sides}) == 7
    assert len({side_mark(side, others) for side in sides}) == 7


async def test_with_real_dice_a_long_prompt_still_says_what_to_type():
    archer = foe("Bandit archer of the ford", ranged=BOW, at=30)
    async with running(encounter(pc("Wren Underbough"), archer), "table") as ui:
        await ui.type("n ")
        assert "Space: the app rolls" in ui.screen
        assert "or type Bandit archer" in ui.screen


async def test_more_duels_than_rows_stay_duels():
    async with running(encounter(*BAND, foe("Orc", count=4))) as ui:
        assert "Range" in ui.screen
        assert ui.screen.partition("Range")[2].partition("Dice log")[0].count(" vs ") == 4


async def test_picking_a_card_by_its_number_leaves_names_and_life_readable():
    text = encounter(pc("Adair", count=4, lp=16), foe("Bandit archer", count=6, lp=10))
    async with running(text, size=(120, 40)) as ui:
        await ui.type("#")
        assert re.search(r"A1 1 Adair 1 +▆+ 16/16 .* B1 5 Bandit archer 1 +▆+ 10/10", ui.screen)


async def test_a_simple_fight_offers_its_menu_and_a_shooter_shows_what_it_could_throw():
    async with running(encounter(pc("Ann", ranged=BOW, weapon="knife"), foe("Orc", at=30))) as ui:
        assert "v actions" in screen_lines(ui.app)[-1]
        assert re.search(r"bow \S+ · knife", ui.screen)


@pytest.mark.parametrize(("life", "is_marked"), [(7, True), (8, False)])
async def test_one_whom_the_blow_is_likely_to_drop_is_marked(life, is_marked):
    # 2d6 reach 7 in 21 cases of 36, and 8 in 15.
    club = {"name": "club", "damage": 0}
    async with running(encounter(pc("Ann", lp=life), foe("Orc", weapon=club)), "table") as ui:
        assert re.search(r"Ann is \d+% likely to hit Orc, \d+% to drop it", ui.screen)
        await ui.type("2⏎12⏎")
        assert ("in danger" in ui.screen) == is_marked


async def test_the_odds_do_not_call_a_pc_it():
    text = encounter(pc("Ann"), foe("Orc", ranged=BOW, dex=16, at=9))
    async with running(text, size=(120, 40)) as ui:
        await ui.type("n")
        assert re.search(r"to hit Ann and \d+% to drop them", ui.screen)


async def test_a_bar_keeps_its_length_beside_a_loss():
    async with running(DUEL, size=(120, 40)) as ui:
        bars = set(map(len, re.findall("[▆░▁]{9,}(?= +\\d+/)", ui.screen)))
        await ui.type("d6⏎")
        assert "−6" in ui.screen
        assert set(map(len, re.findall("[▆░▁]{9,}(?= +\\d+/)", ui.screen))) >= bars != set()
        assert len(re.search("[▆░▁]+(?= +6/12)", ui.screen)[0]) in bars


async def test_the_end_says_who_won_twice_at_most_and_its_figures_add_up():
    async with running(DUEL, size=(100, 24)) as ui:
        await ui.type(":damage Warrior 5⏎:heal Warrior 2⏎:damage Kobold 6⏎n")
        assert ui.screen.count("Victory") == 2
        assert "B save party  E recap" in ui.screen
        assert re.search(r"taken +healed.*\n.*Warrior +9/12 +active +0 +5 \S* +2 ", ui.screen)


async def test_names_get_a_row_of_their_own_before_tags_stand_for_them():
    band = [pc(name) for name in ("Adalbert", "Brunhild", "Cassandra")]
    async with running(encounter(*band, foe("Orc"), distance=50), size=(120, 40)) as ui:
        await ui.type("   ")
        assert re.search(r"Adalbert, Brunhild and Cassandra *\n.* move 3 m", ui.screen)
