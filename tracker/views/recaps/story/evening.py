"""One story of several saves: what happened in each and between them, and what it adds up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from tracker.engine.events.bookkeeping import Configured
from tracker.saves.history import History
from tracker.text import join_words, pluralize
from tracker.views.recaps.story.gains import gains_between_saves
from tracker.views.recaps.story.paragraphs import Paragraph, Scene
from tracker.views.recaps.story.teller import Teller

SIGNATURE = "a tracker recap"  # It ends the dateline, and marks a file that may be written over.
COLUMNS = ("Dealt", "Taken", "Felled", "Down")
_MAX_NAMES_IN_A_TITLE = 3


class Part(NamedTuple):
    title: str  # It is empty in the story of one save, which has the story's title.
    scenes: list[Scene]


class Story(NamedTuple):
    title: str
    dateline: str
    parts: list[Part]
    facts: list[tuple[str, str]]  # Such as the best roll, each with its label.
    totals: dict[str, list[int]]  # By member of the party, in the order of `COLUMNS`.


def story_of(histories: Sequence[History], for_players: bool) -> Story:
    played = [each for each in histories if _was_played(each)] or list(histories[:1])
    tellers = [Teller(each, for_players) for each in played]
    parts = []
    for index, (history, teller) in enumerate(zip(played, tellers, strict=True)):
        if between := _between(tellers[index - 1], teller) if index else []:
            parts.append(Part("Between fights", [Scene("", [Paragraph("told", "", between)])]))
        scenes = [each for each in teller.page.scenes if each.paragraphs]
        nothing = [Scene("", [Paragraph("told", "", ["Nothing has happened yet."])])]
        parts.append(Part(history.name if played[1:] else "", scenes or nothing))
    names = list(dict.fromkeys(each.name for each in played))
    is_long = len(names) > _MAX_NAMES_IN_A_TITLE
    title = f"From {names[0]} to {names[-1]}" if is_long else join_words(names)
    dates = list(dict.fromkeys(filter(None, map(_date, played))))
    when = [f"{dates[0]} to {dates[-1]}"] if dates[1:] else dates
    return Story(title, " · ".join([*when, SIGNATURE]), parts, _facts(tellers), _totals(tellers))


def _was_played(history: History) -> bool:
    later = (event for step in history.steps[1:] for event in step.events)
    return any(not isinstance(event, Configured) for event in later)


def _date(history: History) -> str:
    with suppress(ValueError, OverflowError, OSError):
        day = datetime.fromisoformat(history.header.created).astimezone()
        return f"{day.day} {day:%B %Y}"
    return ""


def _between(earlier: Teller, later: Teller) -> list[str]:
    """Compares the party that left one save with the party that entered the next."""
    if earlier.ruleset.name != later.ruleset.name:
        return []
    sentences = []
    for name, after in later.at_start.items():
        before = earlier.at_end.get(name)
        if not before or before.status == "dead":
            continue
        if gains := gains_between_saves(before, after, later.ruleset):
            sentences.append(f"{name} {join_words(gains)}.")
    return sentences


def _facts(tellers: list[Teller]) -> list[tuple[str, str]]:
    facts = []
    if fights := sum(each.fights for each in tellers):
        rounds = pluralize(sum(each.rounds for each in tellers), "round")
        facts.append(("Played", f"{pluralize(fights, 'fight')}, {rounds}."))
    if (fallen := _fallen(tellers)) or fights:
        facts.append(("Who fell", f"{fallen or 'Nobody of the party'}."))
    if rolls := [roll for each in tellers for roll in each.rolls]:
        best = min(rolls, key=lambda each: each.luck.as_good)
        worst = min(rolls, key=lambda each: each.luck.as_bad)
        facts.append(("Best roll", f"{best.text}{_rarity(best.luck.as_good)}."))
        if worst is not best:
            facts.append(("Worst roll", f"{worst.text}{_rarity(worst.luck.as_bad)}."))
    return facts


def _fallen(tellers: list[Teller]) -> str:
    """Returns a text such as `Ann, to Orc and a fall; Bo, to Orc (dead)`."""
    causes: defaultdict[str, list[str]] = defaultdict(list)
    dead = set()
    for teller in tellers:
        for who_id, cause in teller.falls:
            causes[teller.name(who_id)].append(cause)
            dead |= {teller.name(who_id)} if who_id in teller.dead else set()
    texts = []
    for name, each in causes.items():
        known = list(dict.fromkeys(filter(None, each)))
        to = f", to {join_words(known)}" if known else ""
        texts.append(f"{name}{to}{' (dead)' if name in dead else ''}")
    return "; ".join(texts)


def _rarity(chance: float) -> str:
    return f" (1 in {round(1 / chance):,})" if 0 < chance <= 1 / 6 else ""


def _totals(tellers: list[Teller]) -> dict[str, list[int]]:
    by_name: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for teller in tellers:
        for who_id, counts in sorted(teller.totals.items()):
            by_name[teller.name(who_id)].update(counts)
    return {name: [counts[each.lower()] for each in COLUMNS] for name, counts in by_name.items()}
