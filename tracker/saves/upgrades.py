"""Turns the lines of an older save into today's.

An upgrade works on plain JSON and imports no rule, so it stays right however the games change.
"""

import json
from collections.abc import Callable
from typing import Any

from tracker.saves import records

Json = dict[str, Any]


def upgrade_line(line: bytes, version: int) -> bytes:
    """A newer format's line only gets today's version, so that as much as possible can be read."""
    fields = json.loads(line)
    del fields["crc"]
    for older in range(version, records.VERSION):
        fields = _UPGRADES[older](fields)
    if "format" in fields:
        fields["version"] = records.VERSION
    return records.encode_line(fields).rstrip(b"\n")


def _from_format_1(line: Json) -> Json:
    for event in line.get("events", ()):
        if upgrade := _FORMAT_1_EVENTS.get(event["kind"]):
            upgrade(event)
    return line


def _take_rolls(event: Json, purpose: str) -> list[list[Any]]:
    """Format 1 kept no purpose with a roll. The GM rolled only tie dice and resistance."""
    rolls = []
    for who, (number, sides), shown, modifiers, total in event.pop("tallies"):
        arithmetic = [f"{number}d{sides}", shown, modifiers, total]
        if who is not None:
            rolls.append([who, purpose, *arithmetic])
        elif number == 1:
            rolls.append([None, "tie", *arithmetic, "tie die"])
        else:
            rolls.append([None, "resistance", *arithmetic])
    return rolls


def _tested(event: Json) -> None:
    event["rolls"] = _take_rolls(event, "shot" if "shot" in event["attack"] else "test")


def _checked(event: Json) -> None:
    purpose, needed = event.pop("purpose"), event.pop("needed")
    event["rolls"] = _take_rolls(event, purpose)
    event["is_public"] = purpose != "flight"
    if purpose.endswith(" test"):
        event["heading"] = purpose
    elif needed and event["rolls"]:
        event["heading"] = f"{purpose} check, breaks below {needed}"


def _life(event: Json) -> None:
    cause = event["cause"]
    rolls = _take_rolls(event, "damage" if cause == "blow" else cause)
    event["rolls"], event["subtracted"] = rolls[:1], rolls[1:]
    if cause in ("blow", "damage", "fall", "fire"):
        event["change"] = "harm"
    else:
        event["change"] = "set" if cause == "set" else "heal"


def _moved(event: Json) -> None:
    event["length"] = abs(event["after"] - event["before"]) if event.pop("on_foot") else None


def _marked(event: Json) -> None:
    event["until"] = {
        "free": "turn ends",
        "fleeing": "status is set",
        "recovered": "fight reopens",
        "judged": "fight reopens",
    }.get(event["mark"])


def _condition(event: Json) -> None:
    name, rounds, counted_in, point, *amounts, helpless = event["condition"]
    effects = zip(("test", "damage", "protection", "shot"), amounts, strict=True)
    nonzero = [[effect, amount] for effect, amount in effects if amount]
    event["condition"] = [name, rounds, counted_in, point, nonzero, helpless]


def _answer(event: Json) -> None:
    depth, round_number, who, purpose, dice = event.pop("topic")
    purpose = "test" if purpose == "attack" else purpose
    who = [0, *who] if purpose == "fire" else who  # It is the GM's roll now.
    event["key"] = [depth, round_number, who, purpose, dice and f"{dice[0]}d{dice[1]}"]


def _pending_commands(event: Json) -> None:
    event["commands"] = event.pop("errands")


_FORMAT_1_EVENTS: dict[str, Callable[[Json], None]] = {
    "tested": _tested,
    "checked": _checked,
    "life": _life,
    "moved": _moved,
    "marked": _marked,
    "condition": _condition,
    "held": _answer,
    "released": _answer,
    "errands": _pending_commands,
}


def _from_format_2(line: Json) -> Json:
    """Adds the queue of triggers, so that a recharge or an offer that was open stays open."""
    for record in (line, *line.get("steps", ())):
        if "events" in record:
            record["events"] = [new for old in record["events"] for new in _with_triggers(old)]
    return line


def _with_triggers(event: Json) -> list[Json]:
    def fired(when: str, name: str) -> Json:
        return {"kind": "trigger-fired", "when": when, "who": event["who"], "name": name}

    match event["kind"]:
        case "round":
            return [event, {"kind": "happened", "happening": ["before the first turn"]}]
        case "turn-ended":
            return [event, {"kind": "happened", "happening": ["between turns", event["who"]]}]
        case "recharge-tried":
            return [fired("before the first turn", event["name"])]
        case "joined":
            event["profile"]["sheet"].pop("extra_offered_at", None)
        case "sheet" if event["sheet"].pop("extra_offered_at", None):
            if not event["summary"] or event["summary"].startswith("spends"):
                return [event, fired("between turns", "extra action")]
    return [event]


_UPGRADES: dict[int, Callable[[Json], Json]] = {1: _from_format_1, 2: _from_format_2}
"""By version: turns any line of that version into a line of the next."""
