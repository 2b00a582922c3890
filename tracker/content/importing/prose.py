"""Reads the prose of a stat block: its markup, its actions, a hit's damage and its speeds."""

import html
import re
from typing import Any

from tracker.text import clean_text

MAX_CHARACTERS = 10_000  # Of one cell. No more is read.

_MAX_DEPTH = 5
_BREAK = re.compile(r"<(?:/p|/li|/div|br ?/?)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|\*{2,3}|\b_|_\b", re.IGNORECASE)
_TITLED = re.compile(r"(?P<name>[^.:]{0,60}?) ?(?:[.:] ?|(?=[-+]\d+ to hit))(?P<desc>.*)")
# Where a cell has lost its line breaks.
_BEFORE_AN_ATTACK = re.compile(r"(?<=\.) (?=[A-Z][^.:]{0,40}\. (?:Melee|Ranged)\b)")
_DAMAGE = r"(?P<fixed>\d+(?:d\d+(?: ?[-+] ?\d+)?)?)(?: \((?P<dice>\d+d\d+(?: ?[-+] ?\d+)?)\))?"
_HIT = re.compile(rf"\bHit: ?{_DAMAGE} (?:(?P<type>[a-z]+) )?damage", re.IGNORECASE)
_PLUS = re.compile(rf"\bplus {_DAMAGE} (?P<type>[a-z]+) damage(?! if)", re.IGNORECASE)
_END_OF_THE_HIT = re.compile(r"\.|\bmust\b|\bsaving throw\b")
_SPEED = re.compile(r"(?:([a-z]+):? ?)?([0-9]{1,9})( ?(?:ft|feet|m)\b)?", re.IGNORECASE)
_OTHER_WAYS = ("swim", "burrow", "climb")


def paragraphs(text: str) -> list[str]:
    """Splits text into paragraphs, without HTML or Markdown's emphasis."""
    plain = html.unescape(_TAG.sub("", _BREAK.sub("\n", text[:MAX_CHARACTERS])))
    return [line for each in plain.splitlines() if (line := clean_text(each))]


def in_words(value: object, depth: int = 0) -> str:
    """Writes any JSON value as text that a GM can read."""
    if depth > _MAX_DEPTH or value is None:
        return ""
    if isinstance(value, list):
        return "; ".join(filter(None, [in_words(each, depth + 1) for each in value]))
    if isinstance(value, dict) and value.get("name") and value.get("desc"):
        return ": ".join(in_words(value[key], depth + 1) for key in ("name", "desc"))
    if isinstance(value, dict):
        return ", ".join(
            key if each is True else f"{key} {in_words(each, depth + 1)}"
            for key, each in value.items()
            if each or type(each) is int
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(paragraphs(str(value)))


def actions_in(text: str) -> list[dict[str, Any]]:
    """Returns the actions in a stat block's prose, each with its `name` and `desc`."""
    parts = [part for each in paragraphs(text) for part in _BEFORE_AN_ATTACK.split(each)]
    return [
        {"name": titled["name"] or "attack", "desc": titled["desc"]}
        for each in parts
        if (titled := _TITLED.fullmatch(each))
    ]


def tells_of_a_hit(text: str) -> bool:
    return bool(hit_damage(in_words(text)))


def hit_damage(description: str) -> list[tuple[str, str]]:
    """Returns a hit's dice with their types, except damage that takes a save or comes later."""
    description = description.replace("−", "-").replace("–", "-")
    if not (first := _HIT.search(description)):
        return []
    rest = _END_OF_THE_HIT.split(description[first.end() :])[0]
    by_type: dict[str, str] = {}
    for part in (first, *_PLUS.finditer(rest)):
        dice = (part["dice"] or part["fixed"]).replace(" ", "")
        by_type.setdefault((part["type"] or "").lower(), dice)
    return [(dice, kind) for kind, dice in by_type.items()]


def best_speed(text: str) -> str:
    """Returns the faster of walking and flying, or else the fastest speed. Empty for no number."""
    by_way: dict[str, re.Match[str]] = {}
    for each in _SPEED.finditer(text):
        way = (each[1] or "").lower()
        by_way.setdefault(way if way in ("fly", *_OTHER_WAYS) else "walk", each)
    usual = [each for way, each in by_way.items() if way not in _OTHER_WAYS and int(each[2])]
    best = max(usual or by_way.values(), key=lambda each: int(each[2]), default=None)
    return f"{best[2]}{best[3] or ''}" if best else ""
