"""Setting and clearing conditions as the GM types them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, cast

from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import MAX_EFFECT, Condition, Save, condition_named
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.rules.commands import ANYWAY
from tracker.engine.rules.durations import Until, lasting_until, timed
from tracker.engine.rules.names import NameIndex
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_conditions import (
    WrittenCondition,
    known_start_of,
    take_secret,
    why_only_a_label,
)
from tracker.engine.state import Fight
from tracker.errors import IncompleteCommand, Refusal
from tracker.files.fields import read_name, read_number
from tracker.files.validation import validate_or_refuse
from tracker.text import fold, join_words, keyword, quoted, split_words, unquote

_NUMBER = re.compile(r"[-+−]?\d+")
_HELPLESS = "helpless"
_UNTIL = re.compile(
    r" (?:until|till|til|to) (?:the )?(?:(?P<edge>end|start|beginning) of (?:the )?)?"
    r"(?:this |current |its |his |her |their |(?P<who>.+?)['’]s? )?(?P<of>round|turn|next turn)\b",
    re.IGNORECASE,
)
_BEFORE_A_SOURCE = re.compile(r"(?i)^\w+ (?:the )?")
_SAVE_ENDS = re.compile(r" save[ _]ends(?: ([^\W\d]+))?(?: (?:dc )?([0-9]{1,3}))?", re.IGNORECASE)
_MAX_LISTED = 12
_HOW_LONG = "Say how long as in: 3 rounds, until end of turn, or until the start of its next turn."
_ROUNDS_IN_WORDS = {"a": "1", "one": "1", "two": "2", "three": "3"}
_FOR_ROUNDS = re.compile(rf"(?<= )({'|'.join(_ROUNDS_IN_WORDS)})(?= rounds?\b)", re.IGNORECASE)


class TypedCondition(NamedTuple):
    condition: WrittenCondition
    rounds: int | None
    until: Until | None = None
    remark: str = ""  # Such as `by the ogre`.
    source: int | None = None
    save_ends: Save | None = None
    is_forced: bool = False  # It is set even on the immune.


def read_condition(text: str, ruleset: Ruleset, names: NameIndex, usage: str) -> TypedCondition:
    """Reads words such as `dazed 2 test -1` or `prone until the end of its next turn`."""
    text, is_secret = take_secret(text)
    text, forced = re.subn(rf"(?i) {ANYWAY}$", "", text)
    text, save_ends = _take_save(text, ruleset)
    text, until = _take_until(text, names)
    text = re.sub(r"\(([0-9]+ rounds?)\)", r"\1", text)
    text = (
        re.sub(r"(?i)(?<=\S) level (?=[0-9]+\b)", " ", text) if _has_levels(text, ruleset) else text
    )
    text = _FOR_ROUNDS.sub(lambda word: _ROUNDS_IN_WORDS[word[0].lower()], text)
    words, known = split_words(text), ruleset.effects
    name, remark = _take_name(words, ruleset, usage)
    if remark and _numbers_the_source(remark, words, names):
        remark += f" {words.pop(0)}"
    rounds, helpless, level = None, False, 0
    effects: dict[str, int | str] = {}
    has_levels = _has_levels(name, ruleset)
    while words:
        written = words.pop(0)
        word = keyword(written)
        if word == _HELPLESS:
            helpless = True
        elif (
            has_levels and not level and word.isdigit() and keyword("".join(words[:1])) != "rounds"
        ):
            level = read_number("The level", written, 1, 99)
        elif word in known and words and "d" in words[0].lower() and words[0][-1].isdigit():
            effects[word] = words.pop(0)
        elif word in known and words:
            effects[word] = read_number(word, words.pop(0), -MAX_EFFECT, MAX_EFFECT)
        elif written[0] in "+-−" and _NUMBER.fullmatch(written) and known:
            raise Refusal(f"Say what {written} changes, as in: {known[0]} {written}")
        elif word == "for" and words and _NUMBER.fullmatch(words[0]):
            continue
        elif not (rounds or until) and _NUMBER.fullmatch(written):
            rounds = read_number("Rounds", written, 1, 9_999)
        elif not (rounds and word in ("round", "rounds")):
            listed = [f"{effect} N" for effect in known[:_MAX_LISTED]]
            allowed = join_words([*listed, "the like"] if known[_MAX_LISTED:] else listed, "or")
            effect = f" An effect is {allowed}." if known and word.isalpha() and not rounds else ""
            raise Refusal(f"Cannot read {quoted(written)}. {_HOW_LONG}{effect}")
    fields = {"name": name, "effects": effects, "helpless": helpless, "level": level}
    condition = validate_or_refuse(WrittenCondition, fields | {"secret": is_secret})
    return TypedCondition(
        condition, rounds, until, remark, _source_in(remark, names), save_ends, bool(forced)
    )


def _take_save(text: str, ruleset: Ruleset) -> tuple[str, Save | None]:
    """Takes out words such as `save ends wis 15`."""
    if not (found := _SAVE_ENDS.search(text)):
        return text, None
    attributes = ruleset.mechanics.attributes
    if keyword(found[1] or "") not in attributes:
        raise Refusal(f"Say which save ends it, as in: save ends {''.join(attributes[:1])} 13")
    save = Save(keyword(found[1]), int(found[2] or AVERAGE_DIFFICULTY))
    return text[: found.start()] + text[found.end() :], save


def _numbers_the_source(remark: str, words: list[str], names: NameIndex) -> bool:
    """Says whether the next word belongs to a name, as in `by Ghoul 2`, and counts no rounds."""
    if not words or keyword("".join(words[1:2])) in ("round", "rounds"):
        return False
    return names.is_whole_name(f"{_BEFORE_A_SOURCE.sub('', remark)} {words[0]}")


def _source_in(remark: str, names: NameIndex) -> int | None:
    """Returns the one combatant whom a remark such as `by the ogre` names, if it names one."""
    with suppress(Refusal):
        if len(ids := names.resolve(_BEFORE_A_SOURCE.sub("", remark))) == 1:
            return ids[0]
    return None


def _has_levels(text: str, ruleset: Ruleset) -> bool:
    return condition_named(text.partition(" ")[0], ruleset.conditions).level > 0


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
        if not (allowed := ruleset.mechanics.as_set_on(who, condition)) and not typed.is_forced:
            overrule = f"To overrule, add the word {ANYWAY}."
            events.append(Noted(f"{who.name} cannot be {condition.name}. {overrule}", False, True))
            continue
        condition = condition if typed.condition.level or not allowed else allowed
        condition = condition._replace(
            source=typed.source or condition.source,
            save_ends=typed.save_ends or condition.save_ends,
        )
        if typed.until:
            condition = lasting_until(fight, ruleset.machine, condition, who.id, typed.until)
        else:
            condition = timed(fight, ruleset.machine, condition, who.id, typed.rounds)
        events.append(ConditionSet(who.id, condition))
        events += [Noted(f"{who.name} is {condition.name} {typed.remark}")] if typed.remark else []
        is_label = not (condition.all_effects or condition.helpless)
        warning = why_only_a_label(condition.name, ruleset) if is_label else None
    return [*events, Noted(warning, by_gm=False)] if warning else events


def conditions_cleared(named: Iterable[Combatant], name: str) -> list[Event]:
    """Ends the condition of that name, or with `all` every one, on those who have it."""
    wanted = fold(unquote(name))
    everything = [ConditionEnded(who.id, each.name) for who in named for each in who.conditions]
    matching = [event for event in everything if fold(event.name) == wanted] or [
        event for event in everything if keyword(wanted) in Condition(event.name).parts
    ]
    return [*(matching or (everything if wanted in ("all", "*") else ()))]
