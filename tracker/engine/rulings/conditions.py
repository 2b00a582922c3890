"""Setting and clearing conditions as the GM types them."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import MAX_EFFECT
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.rules.durations import Until, lasting_until, starting_now
from tracker.engine.rules.names import NameIndex
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_conditions import (
    WrittenCondition,
    known_start_of,
    why_only_a_label,
)
from tracker.engine.state import Fight
from tracker.errors import IncompleteCommand, Refusal
from tracker.files.fields import read_name, read_number
from tracker.text import fold, join_words, keyword, quoted, split_words, unquote

_NUMBER = re.compile(r"[-+−]?\d+")
_HELPLESS = "helpless"
_UNTIL = re.compile(
    r" (?:until|till|til|to) (?:the )?(?:(?P<edge>end|start|beginning) of (?:the )?)?"
    r"(?:this |current |its |his |her |their |(?P<who>.+?)['’]s? )?(?P<of>round|turn|next turn)\b",
    re.IGNORECASE,
)
_HOW_LONG = "Say how long as in: 3 rounds, until end of turn, or until the start of its next turn."
_ROUNDS_IN_WORDS = {"a": "1", "one": "1", "two": "2", "three": "3"}
_FOR_ROUNDS = re.compile(rf"(?<= )({'|'.join(_ROUNDS_IN_WORDS)})(?= rounds?\b)", re.IGNORECASE)


class TypedCondition(NamedTuple):
    condition: WrittenCondition
    rounds: int | None
    until: Until | None = None
    remark: str = ""  # Such as `by the ogre`.


def read_condition(text: str, ruleset: Ruleset, names: NameIndex, usage: str) -> TypedCondition:
    """Reads words such as `dazed 2 test -1` or `prone until the end of its next turn`."""
    text, until = _take_until(text, names)
    text = re.sub(r"\(([0-9]+ rounds?)\)", r"\1", text)
    text = _FOR_ROUNDS.sub(lambda word: _ROUNDS_IN_WORDS[word[0].lower()], text)
    words, known = split_words(text), ruleset.effects
    name, remark = _take_name(words, ruleset, usage)
    rounds, effects, helpless = None, {}, False
    while words:
        written = words.pop(0)
        word = keyword(written)
        if word == _HELPLESS:
            helpless = True
        elif word in known and words:
            effects[word] = read_number(word, words.pop(0), -MAX_EFFECT, MAX_EFFECT)
        elif written[0] in "+-−" and _NUMBER.fullmatch(written) and known:
            raise Refusal(f"Say what {written} changes, as in: {known[0]} {written}")
        elif word == "for" and words and _NUMBER.fullmatch(words[0]):
            continue
        elif not (rounds or until) and _NUMBER.fullmatch(written):
            rounds = read_number("Rounds", written, 1, 9_999)
        elif not (rounds and word in ("round", "rounds")):
            allowed = join_words([f"{effect} N" for effect in known], "or")
            effect = f" An effect is {allowed}." if known and word.isalpha() and not rounds else ""
            raise Refusal(f"Cannot read {quoted(written)}. {_HOW_LONG}{effect}")
    return TypedCondition(
        WrittenCondition(name=name, effects=effects, helpless=helpless), rounds, until, remark
    )


def _take_until(text: str, names: NameIndex) -> tuple[str, Until | None]:
    """Takes out words such as `until the end of Ann's next turn`, unless they are in quotes."""
    name_end = len(split_words(text)[0])
    if not (found := _UNTIL.search(text, name_end)):
        return text, None
    whose = names.resolve(found["who"]) if found["who"] else []
    is_end, of = fold(found["edge"] or "") == "end", fold(found["of"])
    if len(whose) > 1 or (of == "round" and (whose or not is_end)):
        raise Refusal(f"Cannot read {quoted(found[0].strip())}. {_HOW_LONG}")
    until = Until("end" if is_end else "start", cast(Any, of), whose[0] if whose else None)
    return text[: found.start()] + text[found.end() :], until


def _take_name(words: list[str], ruleset: Ruleset, usage: str) -> tuple[str, str]:
    """Takes the words before the first number or effect, as a name and a remark."""
    name, effects = [words.pop(0)], (*ruleset.effects, _HELPLESS)
    while words and not _NUMBER.match(words[0]) and keyword(words[0]) not in effects:
        name.append(words.pop(0))
    if words and len(name) > 1 and keyword(name[-1]) == "for":
        name.pop()
    is_known = keyword(name[0]) in ruleset.conditions
    if is_known and len(name) > 2 and keyword(name[1]) in ("by", "of", "on", "from"):
        return name[0], " ".join(name[1:])
    try:
        label = read_name(unquote(" ".join(name)))
    except ValueError as error:
        raise Refusal(f"A condition's name {error}.") from None
    if _NUMBER.fullmatch(label):
        raise IncompleteCommand(usage)
    if label == " ".join(name) and (known := known_start_of(label, ruleset)):
        raise Refusal(
            f"Cannot read {quoted(label)} as {known}. {_HOW_LONG} "
            "Set one condition at a time, and put a label of your own in quotes."
        )
    return label, ""


def conditions_set(
    fight: Fight, ruleset: Ruleset, named: Iterable[Combatant], typed: TypedCondition
) -> list[Event]:
    wanted, warning = fold(typed.condition.name), None
    events: list[Event] = []
    for who in named:
        existing = next((each for each in who.conditions if fold(each.name) == wanted), None)
        condition = typed.condition.resolve(ruleset, existing)
        if typed.until:
            timed = lasting_until(fight, ruleset.machine, condition, who.id, typed.until)
        else:
            timed = starting_now(fight, ruleset.machine, condition, typed.rounds)
        events.append(ConditionSet(who.id, timed))
        events += [Noted(f"{who.name} is {timed.name} {typed.remark}")] if typed.remark else []
        is_label = not (condition.effects or condition.helpless)
        warning = why_only_a_label(condition.name, ruleset) if is_label else None
    return [*events, Noted(warning, by_gm=False)] if warning else events


def conditions_cleared(named: Iterable[Combatant], name: str) -> list[Event]:
    """Ends the condition of that name, or with `all` every one, on those who have it."""
    wanted = fold(unquote(name))
    everything = [ConditionEnded(who.id, each.name) for who in named for each in who.conditions]
    matching = [event for event in everything if fold(event.name) == wanted]
    return [*(matching or (everything if wanted in ("all", "*") else ()))]
