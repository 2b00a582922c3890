"""Saves whose checksums are right, but whose lines make no fight. They name the line at fault."""

import json
import zlib
from functools import reduce
from operator import getitem

import pytest

from tests.support import FIXTURES, written
from tracker.errors import Refusal
from tracker.saves.loading import DamagedSave, load_save

NOBODY, OFF_THE_MAP = 99, 256 * 90 + 90


def lines_of(name):
    lines = (FIXTURES / f"{name}.jsonl").read_bytes().splitlines()
    return [
        {key: value for key, value in json.loads(line).items() if key != "crc"} for line in lines
    ]


def saved(lines):
    """With checksums, as docs/formats.md defines them."""
    bodies = [json.dumps(line).encode().removesuffix(b"}") for line in lines]
    data = b"".join(b'%s,"crc":"%08x"}\n' % (body, zlib.crc32(body)) for body in bodies)
    return written(data, "fight.jsonl")


def damage_in(lines):
    with pytest.raises(DamagedSave) as refusal:
        load_save(saved(lines))
    return refusal.value


def opening(name="format-2/line"):
    return lines_of(name)[:2]


def with_steps(lines, *records):
    return lines + [{"n": n, "do": "step"} | each for n, each in enumerate(records, len(lines))]


NOTE = {"events": [{"kind": "noted", "text": "x"}]}


@pytest.mark.parametrize(
    ("save", "kind", "field", "value"),
    [
        ("line", "life", ["who"], NOBODY),
        ("line", "life", ["by"], NOBODY),
        ("line", "tested", ["attack", 1], NOBODY),
        ("line", "tested", ["rolls", 0, 0], NOBODY),
        ("line", "tested", ["parried"], [NOBODY]),
        ("d20", "checked", ["who"], [NOBODY]),
        ("d20", "turn", ["who"], NOBODY),
        ("d20", "turn-ended", ["who"], NOBODY),
        ("line", "phase", ["phase"], "teatime"),
        ("map", "ability-used", ["targets"], [NOBODY]),
        ("map", "moved", ["before"], OFF_THE_MAP),
        ("map", "moved", ["via"], [OFF_THE_MAP]),
        ("map", "joined", ["profile", "position"], OFF_THE_MAP),
        ("map", "squares", ["places"], []),
    ],
)
def test_an_event_that_names_what_is_not_there(save, kind, field, value):
    lines = lines_of(f"format-2/{save}")
    number, event = next(
        (number, event)
        for number, line in enumerate(lines, 1)
        for event in line.get("events", ())
        if event["kind"] == kind
    )
    reduce(getitem, field[:-1], event)[field[-1]] = value
    cause = damage_in(lines[:number]).cause
    assert cause == f"Line {number} is damaged: it does not fit the steps before it."


def changed(field, value):
    return {"kind": "changed", "who": 1, "field": field, "value": value}


def life(after):
    fields = {"change": "set", "cause": "set", "amount": 0, "before": 1, "after": after}
    return {"kind": "life", "who": 1, **fields}


@pytest.mark.parametrize(
    "events",
    [
        [changed("name", 5)],
        [changed("side", 5)],
        [changed("max_life", "many")],
        [changed("guarding", NOBODY)],
        [changed("max_life", 0), life(0)],
        [life(-1)],
        [life(999)],
        [{"kind": "phase", "phase": "damage"}],
        [{"kind": "errands", "commands": [["juggle", [1], [], []]]}],
        [{"kind": "interrupted", "interruption": [[1], "teatime"]}],
        [{"kind": "squares", "places": [257], "sign": "#"}],
    ],
)
def test_a_step_that_leaves_a_fight_that_cannot_be_played(events):
    damage = damage_in(with_steps(opening(), NOTE, NOTE, {"events": events}))
    assert damage.cause.startswith("Line 5 is damaged")
    assert damage.recover().history.record_count == 3


def test_a_maximum_life_of_1_is_sound():
    lines = with_steps(opening(), {"events": [changed("max_life", 1), life(1)]})
    assert load_save(saved(lines)).history.fight.combatants[1].max_life == 1


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([NOTE | {"n": 3}], "a line before it is missing or repeated"),
        ([{"do": "open"}], "a line before it is missing or repeated"),
        ([{"do": "undo"}], "it undoes a step that is not there"),
        ([NOTE, {"do": "redo"}], "it redoes a step that was not undone"),
        ([NOTE, {"do": "amend", "replaces": 0}], "it amends steps that are not there"),
        ([NOTE, {"do": "amend", "replaces": 2}], "it amends steps that are not there"),
        ([{"do": "dance"}], "it is not a record"),
        ([NOTE, NOTE, {"do": "dance"}], "it is not a record"),
        ([*[NOTE] * 120, {"do": "dance"}], "it is not a record"),
    ],
)
def test_a_record_that_cannot_follow_those_before_it(records, cause):
    damage = damage_in(with_steps(opening(), *records))
    assert damage.cause == f"Line {2 + len(records)} is damaged: {cause}."
    assert damage.recover().history.record_count == len(records)


def test_a_line_that_an_older_format_cannot_have_held():
    damage = damage_in(with_steps(opening("format-1/pool"), {"events": [{"kind": "life"}]}))
    assert damage.cause == "Line 3 is damaged: it is not a line of format 1."


@pytest.mark.parametrize(
    ("header", "count", "cause"),
    [
        (
            {"rules": "chess"},
            2,
            "Line 1 is damaged: the header is not one that this tracker knows.",
        ),
        ({}, 1, "Line 1 is damaged: the fight's opening is missing."),
    ],
)
def test_with_no_header_or_no_opening_no_copy_is_offered(header, count, cause):
    first, *rest = opening()[:count]
    damage = damage_in([first | header, *rest])
    assert (damage.cause, damage.recover) == (cause, None)
    assert str(damage).endswith(f"fight.jsonl: {cause} The file is left as it is.")


@pytest.mark.parametrize("header", [{"format": "another-app"}, {"version": "2"}])
def test_another_programs_file_is_no_save(header):
    first, second = opening()
    with pytest.raises(Refusal, match="Line 1 is not the header of a tracker save"):
        load_save(saved([first | header, second]))


def test_of_a_newer_format_all_before_the_first_unknown_event_can_be_read():
    first, *rest = with_steps(opening(), NOTE, {"events": [{"kind": "teleported"}]})
    damage = damage_in([first | {"version": 99}, *rest])
    assert damage.cause.startswith("A newer tracker wrote it")
    assert damage.recover().history.record_count == 2
