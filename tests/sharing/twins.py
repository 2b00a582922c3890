"""A random fight, and its twin with things in it that the players never see."""

import re
from itertools import groupby
from random import Random

from tests.sharing.fakes import SharedFight
from tests.support import d20, d20_foe, d20_pc, encounter, foe, pc, trigger
from tracker.dice.results import roll_dice
from tracker.engine.rules.questions import RollRequest
from tracker.web.pages import Pages

ROOMS = """\
############
#......S...#
#......#...#
#......#...#
############
"""
SECRETS = ("Lurker", "Sleeper")


def twin_fights(seed):
    """Returns a random fight, and the same with the hidden, the unseen and unfired triggers."""
    random = Random(seed)
    has_map, is_d20 = seed % 2, seed % 4 < 2
    speeds = random.sample(range(6, 19), 7)

    def entry(name, square, is_pc=False, **fields):
        fields |= {"at": square} if has_map else {}
        if is_d20:
            fields |= {"initiative": speeds.pop(), "hp": 12, "ac": 12, "attacks": ["axe +4 1d8"]}
            return (d20_pc if is_pc else d20_foe)(name, **fields)
        return (pc if is_pc else foe)(name, dex=speeds.pop(), lp=12, **fields)

    seen = [entry("Ann", "B2", True), entry("Bo", "B3", True), entry("Orc", "G3")]
    seen.append(entry("Imp", "G4"))
    unseen = [entry("Lurker", "K4", hidden=True), trigger("round 99", do=["say Boo."])]
    unseen.append(trigger("every round", ask=True, name="Gong", do=["say Boo."]))
    if has_map:
        unseen.append(entry("Sleeper", "J2", count=2))
    top = f'map = """\n{ROOMS}"""\n' if has_map else ""
    return [top + (d20 if is_d20 else encounter)(*each) for each in (seen, seen + unseen)]


def pages_in_order(text, seed):
    """Plays with the same dice until one side has lost somebody. The unseen only pass."""
    table, random = SharedFight(text), Random(seed)
    phone, pages, start = table.seat("Ann"), [], 0
    while table.fight.round < 6 and all(who.is_active for who in table.fight.order):
        question = table.session.question
        if any(each in table.asked for each in (*SECRETS, "Gong")):
            table.say("next")
            continue
        start = start or len(table.sharing.server.published) - 1
        pages = table.sharing.server.published[start:]
        if isinstance(question, RollRequest):
            table.say(roll_dice(question.dice, lambda sides: random.randint(1, sides)).total)
        else:
            table.say("")
    parts = [[Pages(page).parts(each) for each in ("", phone.secret)] for page in pages]
    for tv, own in parts:
        own["seat"] = re.sub('data-question="[^"]*"', "", own["seat"])
        assert not any(each in str((tv, own)) for each in SECRETS)
    return [page for page, _ in groupby(parts)]
