"""Nothing lies outside a TV's screen or is too small on it, and no phone scrolls sideways."""

import pytest

from tests.sharing.fakes import SharedFight
from tests.sharing.twins import pages_in_order, twin_fights
from tests.support import DUEL, d20, d20_foe, d20_pc
from tests.web.browser import EXAMPLES, Screens
from tests.web.phones import shared

pytestmark = pytest.mark.slow

FIELD = "\n".join(["." * 40] * 30)
LONG_NAME = "Wilhelmina" * 5


@pytest.fixture
def screens(open_page):
    with shared(DUEL) as table:
        return Screens(open_page, table.url)


def is_played_out(table):
    """A game that resolves nothing has no end, and its rounds are all alike."""
    return not table.session.question or (
        not table.session.ruleset.has_odds and table.fight.round > 2
    )


def play(screens, text, name, most_steps=2_000):
    table = SharedFight(text, "app")
    phone = table.seat(table.page.pcs[0]) if table.page.pcs else None
    secret, early, pages = phone.secret if phone else "", None, []
    for step in range(most_steps):
        pages.append(table.page)
        if not early and table.fight.round > 1 and phone and phone.seat.question:
            early = step + 1
        if is_played_out(table):
            break
        if phone and phone.seat.roll and table.asked.startswith(phone.seat.name):
            assert phone.answer("12" if phone.seat.roll.wants_total else "") == ""
        else:
            table.say("12" if getattr(table.session.question, "dice", None) == "" else "")
    for moment, part in (("early", pages[: early or 1]), ("late", pages[early or 1 :])):
        assert screens.faults(part, secret) == [], name
        screens.keep_pictures(f"{name}-{moment}")
    return table


@pytest.mark.parametrize("half", [0, 1])
def test_every_step_of_every_example_fits(screens, half):
    for example in EXAMPLES[half::2]:
        table = play(screens, example.read_text(), example.stem)
        assert is_played_out(table)


def crowd(pcs, foes, **top):
    sword = {"attacks": ["sword +5 1d8+3"], "hp": 12, "conditions": ["poisoned", "blessed"]}
    entries = [d20_pc(name, abilities=["potion heal 2d4 uses 2"], **sword) for name in pcs]
    return d20(*entries, *[d20_foe(name, count=count, **sword) for name, count in foes], **top)


def test_thirty_combatants_and_long_names_fit(screens):
    six = [f"{letter}ereth" for letter in "BCDFGH"]
    fights = {
        "alike": crowd(six, [("Goblin", 16), ("Wolf", 8)], map=FIELD),
        "unlike": crowd(six, [(f"Fiend of the {at * 'I'}th pit", 1) for at in range(1, 25)]),
        "all-pcs": crowd([f"Hero number {at}" for at in range(29)], [("Ogre", 1)], map=FIELD),
        "long": crowd([LONG_NAME, *six], [(LONG_NAME[::-1], 23)], name=LONG_NAME, map=FIELD),
    }
    for name, text in fights.items():
        table = play(screens, text, name, most_steps=15)
        table.say("round", "damage party 9", "damage #2 5", f"say {'On and on. ' * 300}")
        assert screens.faults([table.page], "") == [], name


def test_the_browser_shows_the_same_with_and_without_the_unseen(screens):
    read = "(steps) => steps.map((parts) => (show(parts), document.body.innerText))"
    for seed in range(4, 12):
        twins = [pages_in_order(text, seed) for text in twin_fights(seed)]
        for index, name in enumerate(("tv", "phone")):
            page = screens.pages[name]
            plain, full = (page.evaluate(read, [at[index] for at in each]) for each in twins)
            assert (full, len(set(plain)) > 2) == (plain, True)
