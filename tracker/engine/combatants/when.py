"""The `when` of a trigger, such as `party enters G4:H6`: its words, and what they mean."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, NamedTuple

from tracker.text import clean_text, fold, join_words, quoted

When = Literal[
    "round begins",
    "turn start",
    "turn end",
    "attacks",
    "hits",
    "is hit",
    "is hurt",
    "fails a save",
    "half life",
    "drops",
    "enters",
    "door opens",
    "is attacked",
    "casts",
    "initiative",
    # A GM cannot write these.
    "before a hit",
    "before a failure",
    "before a drop",
    "is targeted",
    "before the first turn",
    "between turns",
    "order",
]
# A reaction, or a trigger that cancels, comes before the outcome is final.
EARLIER: dict[When, When] = {
    "is hit": "before a hit",
    "fails a save": "before a failure",
    "drops": "before a drop",
    "casts": "casts",
}
TURN_EDGES: tuple[When, ...] = ("turn start", "turn end")
WHEN_EXAMPLES = (
    "round 3",
    "every round",
    "turn start",
    "turn end",
    "attacks",
    "hits",
    "is hit",
    "is hurt",
    "fails a save",
    "half life",
    "drops",
    "enters G5",
    "reaches 12",
    "door G5 opens",
    "is attacked",
    "casts",
    "initiative 20",
)
_ENDINGS = ("attacks", "hits", "is attacked", "is hit", "is hurt", "fails a save")
_MAX_LENGTH = 300

_SQUARE = r"[a-z]{1,2}[0-9]{1,3}"
PLACES = rf"{_SQUARE}(?: ?[-–:] ?{_SQUARE})?|[-+−]?[0-9]{{1,6}}(?: ?(?:m|ft))?"
_IS, _ITS = "(?:is|are|gets?)", "(?:(?:its|his|her|their|a|the) )?"
_PHRASES: dict[When, str] = {
    "round begins": r"(?:every|each) round|(?:(?:at|in|on) )?(?:the )?(?:start of )?"
    r"round (?P<round>[0-9]{1,4})(?: begins| starts)?",
    "turn start": rf"{_ITS}turn (?:starts?|begins)|(?:starts?|begins) (?:of )?{_ITS}turn",
    "turn end": rf"{_ITS}turn ends?|ends? (?:of )?{_ITS}turn",
    "attacks": "attacks",
    "hits": "hits",
    "is attacked": f"{_IS} attacked",
    "casts": "casts(?: a spell)?",
    "initiative": "(?:(?:at|on) )?initiative (?:count )?(?P<count>[0-9]{1,3})",
    "is hit": f"{_IS} hit",
    "is hurt": f"{_IS} (?:hurt|damaged|wounded)|takes? damage",
    "fails a save": "fails? (?:a )?save",
    "half life": r"(?:(?:is at|at|reaches|drops to|falls to) )?half[- ](?:life|lp|hp)"
    r"|(?:is )?bloodied",
    "drops": "drops|dies|is killed",
    "enters": rf"(?:enters?|reach(?:es)?|steps? on) (?P<where>{PLACES})",
    "door opens": rf"(?:the )?door (?:at )?(?P<where>{_SQUARE}) (?:opens|is opened)"
    rf"|opens? (?:the )?door (?:at )?(?P<door>{_SQUARE})",
}


class WhenClause(NamedTuple):
    kind: When
    who: str = ""  # As written. By default the owner, or anyone if the encounter owns it.
    round: int | None = None  # None is every round.
    where: str = ""
    initiative: int = 0  # The place in the order, for `initiative`.

    @property
    def is_timed(self) -> bool:
        """Says whether it is a moment of the round, and so has no WHO."""
        return self.kind in ("round begins", "initiative")

    @property
    def deed(self) -> str:
        """Returns the words that follow WHO."""
        match self.kind:
            case "round begins":
                return f"round {self.round}" if self.round else "every round"
            case "initiative":
                return f"initiative {self.initiative}"
            case "enters":
                return f"{'enters' if self.where[0].isalpha() else 'reaches'} {self.where}"
            case "door opens":
                return f"opens door {self.where}" if self.who else f"door {self.where} opens"
        return self.kind

    @property
    def text(self) -> str:
        return f"{self.who} {self.deed}".strip()


@lru_cache(maxsize=1024)
def parse_when(written: str) -> WhenClause | None:
    """Returns the meaning of the words, or None if they have none. The shortest WHO is taken."""
    words = clean_text(written[:_MAX_LENGTH]).removesuffix(".").split()
    words = words[1:] if fold("".join(words[:1])) == "when" else words
    for start in range(len(words)) if len(written) <= _MAX_LENGTH else ():
        deed = " ".join(words[start:]).replace("_", " ")
        for kind, phrase in _PHRASES.items():
            if found := re.fullmatch(phrase, deed, re.IGNORECASE):
                parts = found.groupdict()
                who = re.sub(r"['’]s$", "", " ".join(words[:start]))
                where = places_as_written(parts.get("where") or parts.get("door") or "")
                number = int(parts["round"]) if parts.get("round") else None
                return WhenClause(kind, who, number, where, int(parts.get("count") or 0))
    return None


def places_as_written(text: str) -> str:
    """Returns the one spelling of a square, a rectangle or a length that `PLACES` matches."""
    return re.sub(" ?[-–:] ?", ":", text.upper()) if text[:1].isalpha() else text.lower()


def read_when(value: object) -> str:
    """Returns a `when` in its usual words, and raises ValueError for one that means nothing."""
    written = clean_text(str(value))
    if not (clause := parse_when(written)):
        raise ValueError(f"cannot read {quoted(written)}. {_advice(written)}")
    if clause.is_timed and clause.who:
        raise ValueError(f"write {quoted(clause.deed)} with nothing before it")
    if clause.round == 0:
        raise ValueError("the first round is round 1")
    return clause.text


def _advice(written: str) -> str:
    words = written[:_MAX_LENGTH].casefold().split()
    for count in (3, 2, 1):
        if near := get_close_matches(" ".join(words[-count:]), WHEN_EXAMPLES, n=1, cutoff=0.75):
            return f'The nearest words that it knows are "{near[0]}"'
    return f"After an optional name, write one of: {', '.join(WHEN_EXAMPLES)}"


def read_ending(value: object) -> When:
    """Reads what ends a condition: something that its bearer does or suffers."""
    clause = parse_when(re.sub(r"(?i)^it ", "", clean_text(str(value))))
    if not clause or clause.who or clause.kind not in _ENDINGS:
        raise ValueError(f"{quoted(value)} is not {join_words(_ENDINGS, 'or')}")
    return clause.kind
