"""Finds the outcomes, tracks and triggers of a game that do not fit the rest of its file."""

import re
from collections.abc import Iterable, Iterator
from math import inf

from tracker.errors import unknown_word
from tracker.rulesets.from_file.game.definition import (
    DOWN,
    DROPS,
    MAX_ACTIONS,
    RIDER_FIELDS,
    STANDS,
    Definition,
    OutcomeRule,
    stat_kind,
)
from tracker.text import keyword, quoted

Location = tuple[str, ...]  # The keys that lead to a value. The items of a list count from 1.


def outcome_errors(game: Definition) -> Iterator[tuple[Location, str]]:
    for table, rule in (("attack", game.attack), ("save", game.save), ("check", game.check)):
        for field in ("step_up", "step_down"):
            if rule and getattr(rule, field) is not None and not rule.outcomes:
                yield (table, field), "It needs outcomes."
        earlier: list[OutcomeRule] = []
        for number, each in enumerate(rule.outcomes if rule else (), 1):
            where = (table, "outcomes", str(number))
            if any(keyword(other.name) == keyword(each.name) for other in earlier):
                yield (*where, "name"), "An earlier outcome has that name."
            if (first := _hidden_by(earlier, each)) and not _is_only_stepped_to(
                game, table, number
            ):
                yield where, f"It is never reached, since {quoted(first.name)} fits first."
            yield from (((*where, field), why) for field, why in _misplaced(table, each))
            earlier.append(each)
    if attack := game.attack:
        for field in ("outcomes", "grades"):
            if getattr(attack, field) and not attack.roll:
                yield ("attack", field), "It needs a roll."
        if attack.grades and len(attack.graded_by) != 2:
            advice = 'graded_by = ["skill", "target.skill"]'
            yield ("attack", "graded_by"), f"Grades need both sides' stats, as in {advice}."
        elif attack.graded_by and not attack.grades:
            yield ("attack", "graded_by"), "It needs grades."
        if attack.grades and attack.grades[-1].if_:
            last = ("attack", "grades", str(len(attack.grades)), "if")
            yield last, "The last grade is the failure that takes all other rolls, and has no if."
    if turn := game.turn:
        if not game.attack:
            yield ("turn",), "It needs an [attack]."
        if turn.actions.isdecimal() and not 1 <= int(turn.actions) <= MAX_ACTIONS:
            yield ("turn", "actions"), f"A turn has 1 to {MAX_ACTIONS} actions."


def _hidden_by(earlier: list[OutcomeRule], outcome: OutcomeRule) -> OutcomeRule | None:
    """Returns an earlier outcome that fits every roll that this one does."""

    def least(each: OutcomeRule) -> float | None:
        if each.margin is None:
            return -inf
        return int(each.margin) if re.fullmatch("-?[0-9]+", each.margin) else None

    for each in earlier:
        own, theirs = least(outcome), least(each)
        if not each.if_ and theirs is not None and theirs <= (-inf if own is None else own):
            return each
    return None


def _is_only_stepped_to(game: Definition, table: str, number: int) -> bool:
    """Says whether the outcome is the last, which a fumble or a step down can still reach."""
    rule = getattr(game, table)
    is_last = number == len(rule.outcomes)
    return is_last and (rule.step_down is not None or bool(getattr(rule, "fumble", None)))


def _misplaced(table: str, outcome: OutcomeRule) -> Iterator[tuple[str, str]]:
    given = [*outcome.model_fields_set - {"rider"}, *outcome.rider]
    for field in sorted(given):
        if table == "check" and field not in ("name", "if_", "margin", "succeeds"):
            yield field, "The outcome of a check is only named, and has no effects."
        elif table == "save" and field in ("critical", "save", "difficulty", "save_ends"):
            yield field, "It is for the outcome of an attack."


def track_errors(game: Definition) -> Iterator[tuple[Location, str]]:
    numbers = [name for name, value in game.stats.items() if stat_kind(value) == "number"]
    ends = [*DROPS, STANDS, *map(keyword, game.conditions)]
    for name in game.tracks:
        if name not in numbers:
            yield (
                ("tracks", name),
                f"A track is a stat that is a number. Add to [stats]: {name} = 0, with no quotes",
            )
    for where, end in [
        (("at_zero",), game.at_zero),
        *[(("tracks", name, "at_end"), each.at_end) for name, each in game.tracks.items()],
    ]:
        if end not in ends:
            known = "down, dead, unconscious, stands or one of the game's conditions"
            yield where, f"{quoted(end)} is not {known}."
    for name, track in game.tracks.items():
        for field in ("short_rest", "long_rest"):
            if getattr(track, field) and not game.rests:
                yield ("tracks", name, field), "It needs rests = true, above the first table."
    if game.dying and game.at_zero != DOWN:
        yield ("at_zero",), "With [dying], it is down."
    added: list[tuple[Location, Iterable[str]]] = [
        ((table, "outcomes", str(index + 1), field), getattr(each, field))
        for table, index, each in game.all_outcomes
        for field in ("adds", "attacker_adds")
    ]
    names: set[str] = set()
    for number, trigger in enumerate(game.triggers, 1):
        added.append((("triggers", str(number), "adds"), trigger.adds))
        if keyword(trigger.name) in names:
            yield ("triggers", str(number), "name"), "An earlier trigger has that name."
        names.add(keyword(trigger.name))
        for field in trigger.if_saved.keys() - set(RIDER_FIELDS):
            yield (
                ("triggers", str(number), "if_saved"),
                str(unknown_word("field", field, RIDER_FIELDS)),
            )
    for where, tracks in added:
        for name in (each for each in tracks if each not in game.tracks):
            yield where, str(unknown_word("track", name, game.tracks))
