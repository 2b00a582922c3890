"""Reads a roster's columns `side` and `player`, in the words that people put there.

An encounter's sides are never read in this way, since there any name makes a side of its own.
"""

import re
from collections import Counter

from tracker.content.spellings import COMMON_SPELLINGS
from tracker.engine.combatants.combatant import FOES, PARTY
from tracker.files.fields import read_flag
from tracker.text import fold, fold_loosely, join_words, nearest, quoted, squeezed


def _words(text: str) -> set[str]:
    return set(map(squeezed, text.split()))


_ALLIES = _words("ally allies allied friend friendly friendlies")
_NPCS = _words("npc non-player non-player-character")
_SYNONYMS = {
    PARTY: _words("party pc player player-character party-member") | _ALLIES,
    FOES: _words("foe enemy enemies hostile opponent opposition adversary adversaries"),
}
# These could also name a third side, and do so in a roster that has the usual name as well.
_USUAL_MEANINGS = {
    PARTY: _words("hero heroes adventurer character good-guy"),
    FOES: _words("monster villain baddie bad-guy mob creature gm dm") | _NPCS,
}
_NOT_A_PLAYER = re.compile(
    r"(?:gm|dm|npc|mj|sl|none|nobody|no ?one|n/a|me|monster|enemy|foe|referee|keeper|spielleiter"
    r"|(?:game ?|dungeon ?)?master)s?\b"
)
_LONGEST_AMBIGUOUS_NAME = 3  # `No`, `Nee` and `Non` are also names. `False` and `Nein` are not.


def read_sides(rows: list[dict[str, str]]) -> list[str]:
    """Gives each row the usual name of its side, and says where that was a guess."""
    written = {_side_word(row["side"]): row["side"] for row in rows if "side" in row}
    named = set(map(COMMON_SPELLINGS.field_name, written.values()))
    has_foes = bool(written.keys() & (_SYNONYMS[FOES] | _USUAL_MEANINGS[FOES]) - _NPCS)
    sides, notices = {}, []
    for word, text in written.items():
        usual = _side_among(_USUAL_MEANINGS, word)
        if side := _side_among(_SYNONYMS, word):
            sides[word] = side
        elif usual and usual not in named and not (word in _NPCS and has_foes):
            sides[word] = usual
            notices.append(f'The side {quoted(text)} is read as "{usual}".')
        elif meant := usual or nearest(text, (PARTY, FOES)):
            notices.append(f'{quoted(text)} is a side apart from "{meant}".')
    for row in rows:
        if (word := _side_word(row.get("side", ""))) in sides:
            row["side"] = sides[word]
            if word in _ALLIES:
                row.setdefault("player", "no")
    return notices


def _side_word(cell: str) -> str:
    return squeezed(COMMON_SPELLINGS.field_name(cell).removeprefix("the_"))


def _side_among(words_by_side: dict[str, set[str]], word: str) -> str | None:
    return next((side for side, words in words_by_side.items() if word in words), None)


def read_players(rows: list[dict[str, str]]) -> list[str]:
    """Under `player`, many write who plays the character. A PC is of the party by default."""
    cells = [row["player"] for row in rows if "player" in row]
    has_names = any(map(_is_surely_a_name, cells)) and not {"yes", "true"} & set(map(fold, cells))
    times, names = Counter(map(fold, cells)), []
    for row in rows:
        if (cell := row.get("player")) is None:
            continue
        is_player = _flag(cell)
        if is_player is False and has_names and _looks_like_a_name(cell):
            is_player = row["side"] == PARTY if "side" in row else times[fold(cell)] == 1
            names += [quoted(cell)] if is_player else []
        elif is_player is None and cell.lstrip("@")[:1].isalpha():
            is_player = _is_surely_a_name(cell)
        if is_player is not None:
            row["player"] = "yes" if is_player else "no"
        if is_player:
            row.setdefault("side", PARTY)
    if not names:
        return []
    return [f"{join_words(dict.fromkeys(names), 'or')} is read as the name of a player."]


def _flag(cell: str) -> bool | None:
    try:
        return read_flag(cell)
    except ValueError:
        return None


def _is_surely_a_name(cell: str) -> bool:
    is_word = cell.lstrip("@")[:1].isalpha()
    return is_word and _flag(cell) is None and not _NOT_A_PLAYER.match(fold_loosely(cell))


def _looks_like_a_name(cell: str) -> bool:
    return cell.istitle() and len(cell) <= _LONGEST_AMBIGUOUS_NAME
