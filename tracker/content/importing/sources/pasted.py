"""The adapter for text: as it is pasted from a PDF or a page, or in Markdown."""

import re
from itertools import pairwise

from tracker.content.importing.reading.feature import Section
from tracker.content.importing.sources.block import (
    CHALLENGE,
    CONDITION_IMMUNITIES,
    IMMUNITIES,
    RESISTANCES,
    SAVES,
    SCORES,
    SKILLS,
    VULNERABILITIES,
    Json,
    StatBlock,
)
from tracker.content.importing.sources.features import features_in_lines, plain_lines

_LABELS = {
    "ac": r"armou?r class|ac",
    "hit_points": "hit points|hp",
    "speed": "speed",
    "initiative_bonus": "initiative",
    SAVES: "saving throws|saves",
    SKILLS: "skills",
    RESISTANCES: "(?:damage )?resistances?",
    CONDITION_IMMUNITIES: "condition immunit(?:ies|y)",
    IMMUNITIES: "(?:damage )?immunit(?:ies|y)",
    VULNERABILITIES: "(?:damage )?vulnerabilit(?:ies|y)",
    "gear": "gear",
    "senses": "senses",
    "languages": "languages?",
    CHALLENGE: "challenge(?: rating)?|cr",
    "proficiency": "proficiency bonus|pb",
}
_LABEL = re.compile(
    "(?:" + "|".join(f"(?P<{key}>{words})" for key, words in _LABELS.items()) + r")\b[ :.]{0,5}",
    re.IGNORECASE,
)
_NUMBERS = ("ac", "hit_points", "initiative_bonus", CHALLENGE, "proficiency")
_SECOND_ON_A_LINE = re.compile(
    r" (?=(?:Initiative|Proficiency Bonus|Hit Points|HP|Speed):? [-+−\d])"
)
_ARMOUR = re.compile(r"(?:armou?r class|ac)\b[ :.]{0,5}(?:\d|$)", re.IGNORECASE)
_SIZE = re.compile(r"(tiny|small|medium|large|huge|gargantuan) [a-z]", re.IGNORECASE)
_HEADINGS: dict[str, Section] = {
    "traits": "trait",
    "special traits": "trait",
    "actions": "action",
    "bonus actions": "bonus",
    "reactions": "reaction",
    "legendary actions": "legendary",
    "lair actions": "lair",
    "mythic actions": "trait",
    "description": "other",
    "environment": "other",
    "regional effects": "other",
}
_FRAME = re.compile(
    r"\{\{.*|\}\}|[-_=:| ]*|\\(?:page|column)\w*|\^[\w-]*|title: .*|ad-statblock|Source: .*"
)
_MARGIN = re.compile(r"^(?:> ?){0,3}(?:#{1,6} ?)?")
_SCORE_WORD = re.compile(r"\b(?:str|dex|con|int|wis|cha|mod|save|score)[a-z]{0,9}", re.IGNORECASE)
_OF_SCORES = re.compile(r"[-+−–\d\s()|:]*")
_NUMBER = re.compile(r"([-+−–]?) ?(\d{1,3})")
_MAX_LINES_TO_THE_NAME = 6


def stat_blocks_in(text: str) -> list[tuple[int, StatBlock]]:
    """Returns each stat block of the text, after the number of the line on which it starts."""
    lines = _lines(text)
    armours = [at for at, line in enumerate(lines) if _ARMOUR.match(line.removeprefix("- "))]
    # A broken line may start with `AC 15` too, but no hit points follow it.
    armours = [
        at
        for at in armours
        if re.search(
            r"\b(?:Hit [Pp]oints|HP|HIT POINTS|hp|hit points)\b[ :.]*\d",
            " ".join(lines[at : at + 9])[:600],
        )
        and not lines[at].endswith(".)")
    ]
    starts = [_name_line(lines, at, floor) for floor, at in pairwise([-1, *armours])]
    ends = [*starts[1:], len(lines)] if starts else []
    return [
        (start + 1, _block(lines[start:armour], lines[armour:end]))
        for start, armour, end in zip(starts, armours, ends, strict=True)
    ]


def _lines(text: str) -> list[str]:
    lines = [_MARGIN.sub("", each).replace(" :: ", " ") for each in plain_lines(text)]
    return ["" if _FRAME.fullmatch(each) else each.rstrip("*") for each in lines]


def _name_line(lines: list[str], armour: int, floor: int) -> int:
    """Returns where the name is: above the line of its size, or else above its armour."""
    above = [at for at in range(armour - 1, floor, -1) if lines[at]][:_MAX_LINES_TO_THE_NAME]
    sized = next((index for index, at in enumerate(above[:-1]) if _SIZE.match(lines[at])), -1)
    return above[sized + 1] if above else armour


def _block(head: list[str], lines: list[str]) -> StatBlock:
    name, kind = "".join(head[:1]), " ".join(filter(None, head[1:]))
    cells, scores, at = _header(lines)
    cells = {"name": name.title() if name.isupper() else name} | cells | _scores(scores)
    if size := _SIZE.match(kind):
        cells["size"] = size[1]
    armour = cells.get("ac", "")
    for key in ("ac", "initiative_bonus"):
        if number := _NUMBER.match(cells.get(key, "")):
            cells[key] = _signed(*number.groups())
    described = {key: cells.pop(key, "") for key in ("gear", "senses", "languages")}
    block, section, start = StatBlock(cells), _HEADINGS["traits"], at
    for index, line in enumerate([*lines[at:], "description"], at):
        if following := _HEADINGS.get(line.lower().rstrip(":")):
            block.features += features_in_lines(lines[start:index], section)
            section, start = following, index + 1
    return block.describe(type=kind, ac=armour if "prone" in armour else "", **described)


def _header(lines: list[str]) -> tuple[Json, str, int]:
    """Returns the labelled lines, the text of the scores, and where the features start."""
    found: dict[str, list[str]] = {}
    scores, last, at = list[str](), "", 0
    for at, whole in enumerate([*lines, "traits"]):
        for line in _SECOND_ON_A_LINE.split(whole.removeprefix("- ")) if whole else ():
            label = _LABEL.match(line)
            is_awaited = last in found and not any(found[last])
            if label and label.lastgroup not in found and not _is_a_title(line):
                last = label.lastgroup or ""
                found[last] = [line[label.end() :]]
            elif line.lower().rstrip(":") in _HEADINGS or _is_a_title(line):
                return _joined(found), " ".join(scores), at
            elif _OF_SCORES.fullmatch(_SCORE_WORD.sub("", line)) and not (
                is_awaited
                or (last and scores)
                or (last == "hit_points" and not scores and line[0] in "(+-")
            ):
                scores.append(line)
                last = ""
            elif last and (is_awaited or last not in _NUMBERS or len(line) < 30):
                found[last].append(line)
            else:
                return _joined(found), " ".join(scores), at
    return _joined(found), " ".join(scores), at


def _is_a_title(line: str) -> bool:
    features = features_in_lines([line[:200]], "other")
    label = _LABEL.match(line)
    is_label = label and features and features[0].title == label[0].strip(" :.")
    return bool(features) and features[0].title != "Description" and not is_label


def _joined(found: dict[str, list[str]]) -> Json:
    return {key: " ".join(lines).strip() for key, lines in found.items()}


def _signed(sign: str, digits: str) -> int:
    return int(digits) if sign in ("", "+") else -int(digits)


def _scores(text: str) -> Json:
    """Reads the six scores. In the layout of 2024, its modifier and its save follow each."""
    numbers = _NUMBER.findall(text)
    if len(numbers) not in (6, 12, 18):
        return dict.fromkeys(SCORES[:1], text) if text else {}  # It is refused as no number.
    step = len(numbers) // 6
    if step > 1 and not any(sign for sign, _ in numbers[:6]):  # The modifiers have a row of theirs.
        numbers = [each for at in range(6) for each in numbers[at::6]]
    cells: Json = {name: int(each[1]) for name, each in zip(SCORES, numbers[::step], strict=True)}
    if step == 3:
        saves = zip(SCORES, numbers[2::3], strict=True)
        cells[SAVES] = ", ".join(f"{name} {_signed(*each):+}" for name, each in saves)
    return cells
