"""Reads an action or a trait that calls for a save: whom it catches, and what follows."""

import re

from tracker.content.importing.reading.feature import Fields
from tracker.content.importing.reading.outcomes.outcome import Outcome
from tracker.content.importing.reading.outcomes.reader import read_outcome
from tracker.content.importing.reading.wording import (
    ATTRIBUTE,
    CONDITION,
    FEET,
    MAX_SENTENCE,
    SIZE,
    SIZES,
    all_of,
)

_OF_2024 = re.compile(rf"({ATTRIBUTE} saving throw: dc \d\d?), ?([^.]{{1,300}})")
_OF_2014 = re.compile(r"must (?:then )?(?=(?:succeed on|make) an? dc \d)")
_LINE = re.compile(
    rf"{FEET}(?:[- ]long)?,? (?:by |and )?(?:(\d\d?)[- ]?foot[- ]?wide )?line(?: "
    r"that is (\d\d?) feet wide)?"
    r"|line (?:of [a-z]+ )?that is (\d{1,4}) feet long(?: and (\d\d?) feet wide)?"
)
_CONE = re.compile(rf"{FEET} cone")
_POINT = re.compile(r"a point (?:[a-z@ ]{1,40} )?within (\d{1,4}) feet")
_RADIUS = re.compile(rf"{FEET}[- ](?:radius|emanation)")
_EVERYONE = re.compile(r"\b(?:each|every|any|all) ((?:[a-z-]+ ){0,2}?)(creature|enemy|target)s?\b")
_WITHIN = re.compile(r"within (\d{1,4}) feet")
_AROUND_THE_POINT = re.compile(r"within (\d{1,3}) feet of (?:that point|the [a-z]+)")
_ONE = re.compile(
    rf"\b(?:one|a) (?:({SIZE}) or smaller )?(?:({CONDITION}) )?([a-z]+ )?(?:creature|target)"
)
_SPARES = re.compile(r"of (?:@'s|its) choice|each enemy|hostile|one or more creatures")
# What comes before a save is mostly colour. These words show that it holds a rule.
_A_RULE = re.compile(
    r"\b(?:if|while|unless|until|when(?:ever)?|provided|isn't|can't|moves?|jumps?|spends|damage"
    rf"|hit points|space|lasts|minutes?|humanoids?|beasts?|undead|turn|{CONDITION}|automatically"
    r"|teleports?|regains|three|two|up to|advantage|disadvantage|ground|cube|"
    r"wall|obscured|terrain)\b"
)
_SENSES_IT = re.compile(r"if the target can (?:see|hear) (?:@|it),")
_SEES_IT = re.compile(r"(?:that|the target) can see (?:@|it\b|the )")
_IS_AWARE = re.compile(r"\baware of (?:@|it\b)")
_IS_SEEN = re.compile(r"(?:@|\bit) can see")
_HELD = re.compile(r"(?:that is )?grappled by (?:@|it)")
_HAS = re.compile(rf"that has the ({CONDITION}) condition")
_HOLDS_NOBODY = re.compile(r", provided that it has no creature grappled")
_SLAMS = re.compile(r"@ [a-z]+ creatures grappled by it into [a-z ]{1,60}\. each creature")
_NOT_TWICE = " that isn't currently affected by this breath"
_LINE_WIDTH, _LONGEST_HOLD, _MOST_HELD = 5, 60, 10


def read_save(text: str) -> Outcome | None:
    """Returns an outcome whose one part is the ability, or None if the text holds no such save."""
    if found := _OF_2024.search(text):
        lead, rest = f"{text[: found.start()]} {found[2]}", found[1] + text[found.end() :]
    elif found := _OF_2014.search(text):
        lead, rest = text[: found.start()], "must " + text[found.end() :]
    else:
        return None
    outcome = read_outcome(rest)
    if len(lead) > MAX_SENTENCE or not outcome.parts[0].keys() & {"damage", "condition", "push"}:
        return None
    if (whom := _whom(lead, outcome)) is None:
        return None
    outcome.is_whole &= len(outcome.effective) == 1 and not (outcome.follow_up or outcome.at_once)
    outcome.parts = [outcome.parts[0] | whom | ({"magical": True} if "magic" in lead else {})]
    return outcome


def _whom(lead: str, outcome: Outcome) -> Fields | None:
    """Returns the range, the area and the facts that the words before a save give."""
    is_once_only = _NOT_TWICE in lead and "condition" in outcome.parts[0]
    lead, needs_jaws = _HOLDS_NOBODY.subn("", lead.replace(_NOT_TWICE, ""))
    if _SLAMS.fullmatch(lead.strip()):
        return {"range": _LONGEST_HOLD, "targets": _MOST_HELD, "only_if": "target held"}
    needs_eyes = _SEES_IT.search(lead)
    lead, is_held = _HELD.subn("", _SENSES_IT.sub("", lead))
    everyone, within, point = _EVERYONE.search(lead), _WITHIN.search(lead), _POINT.search(lead)
    fields: Fields
    if not point and re.search(r"\bpoint\b", lead):
        return None
    if line := _LINE.search(lead):
        fields = {"shape": "line", "area": int(line[1] or line[4])}
        if (width := int(line[2] or line[3] or line[5] or _LINE_WIDTH)) != _LINE_WIDTH:
            fields["width"] = width
    elif cone := _CONE.search(lead):
        fields = {"shape": "cone", "area": int(cone[1])}
    elif radius := _RADIUS.search(lead) or (point and _AROUND_THE_POINT.search(lead)):
        fields = {"range": int(point[1]) if point else 0, "area": int(radius[1])}
    elif (everyone or "one or more creatures" in lead) and within and not point:
        fields = {"range": 0, "area": int(within[1])}
    elif (one := _ONE.search(lead)) and (within or is_held) and not everyone:
        fields = {"range": int(within[1])} if within and int(within[1]) > _LINE_WIDTH else {}
        fields |= {"range": _LONGEST_HOLD} if is_held and not within else {}
        facts = [f"target size {SIZES[one[1]]}"] if one[1] else []
        facts += [f"target is {one[2]}"] if one[2] else []
        facts += [f"target is {each}" for each in _HAS.findall(lead)]
        facts += ["target held"] if is_held else []
        if facts:
            fields["only_if"] = all_of(outcome.parts[0].get("only_if"), " and ".join(facts))
        outcome.is_whole &= not one[3]
        lead, is_held = _HAS.sub("", lead.replace(one[0], "")), False
    else:
        return None
    spared = ["holding"] if needs_jaws else []
    spared += ["target is blinded", "is invisible"] if needs_eyes else []
    spared += ["target is unconscious"] if _IS_AWARE.search(lead) else []
    spared += [f"target is {outcome.parts[0]['condition'].split()[0]}"] if is_once_only else []
    if spared:
        fields["unless"] = " or ".join(filter(None, (outcome.parts[0].get("unless"), *spared)))
    if _IS_SEEN.search(lead) and not point:
        fields["only_if"] = all_of(
            fields.get("only_if") or outcome.parts[0].get("only_if"), "target seen"
        )
    if "area" in fields and _SPARES.search(lead):
        fields["spares"] = "friends"
    is_of_a_kind = everyone and everyone[1] not in ("", "other ", "hostile ")
    outcome.is_whole &= not (is_held or is_of_a_kind or _A_RULE.search(lead))
    return fields
