"""`condition` and `clear`."""

import re
from typing import Any, NamedTuple, cast

from tracker.commands.argument import Argument, Scope, Text, continue_last_word, read_number
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.content.entries.conditions import WrittenCondition, known_start_of, why_only_a_label
from tracker.content.words import split_words
from tracker.engine.combatants.conditions import MAX_EFFECT
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.rules.durations import Until, lasting_until, starting_now
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import read_name
from tracker.session.commands import CommandContext
from tracker.text import fold, join_words, keyword, quoted, unquote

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


class _ConditionArgument(Argument[TypedCondition]):
    label = "NAME [ROUNDS|until …] [test +N]…"

    def read(self, text: str, scope: Scope) -> TypedCondition:
        text, until = _take_until(text, scope)
        text = re.sub(r"\(([0-9]+ rounds?)\)", r"\1", text)
        text = _FOR_ROUNDS.sub(lambda word: _ROUNDS_IN_WORDS[word[0].lower()], text)
        words, known = split_words(text), scope.ruleset.effects
        name, remark = _take_name(words, scope)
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
                effect = (
                    f" An effect is {allowed}." if known and word.isalpha() and not rounds else ""
                )
                raise Refusal(f"Cannot read {quoted(written)}. {_HOW_LONG}{effect}")
        return TypedCondition(
            WrittenCondition(name=name, effects=effects, helpless=helpless), rounds, until, remark
        )

    def complete(self, text: str, scope: Scope) -> list[str]:
        ruleset = scope.ruleset
        return continue_last_word(
            text, list(ruleset.effects if " " in text else ruleset.conditions)
        )


def _take_until(text: str, scope: Scope) -> tuple[str, Until | None]:
    """Takes out words such as `until the end of Ann's next turn`, unless they are in quotes."""
    name_end = len(split_words(text)[0])
    if not (found := _UNTIL.search(text, name_end)):
        return text, None
    whose = scope.names.resolve(found["who"]) if found["who"] else []
    is_end, of = fold(found["edge"] or "") == "end", fold(found["of"])
    if len(whose) > 1 or (of == "round" and (whose or not is_end)):
        raise Refusal(f"Cannot read {quoted(found[0].strip())}. {_HOW_LONG}")
    until = Until("end" if is_end else "start", cast(Any, of), whose[0] if whose else None)
    return text[: found.start()] + text[found.end() :], until


def _take_name(words: list[str], scope: Scope) -> tuple[str, str]:
    """Takes the words before the first number or effect, as a name and a remark."""
    name, effects = [words.pop(0)], (*scope.ruleset.effects, _HELPLESS)
    while words and not _NUMBER.match(words[0]) and keyword(words[0]) not in effects:
        name.append(words.pop(0))
    if words and len(name) > 1 and keyword(name[-1]) == "for":
        name.pop()
    is_known = keyword(name[0]) in scope.ruleset.conditions
    if is_known and len(name) > 2 and keyword(name[1]) in ("by", "of", "on", "from"):
        return name[0], " ".join(name[1:])
    try:
        label = read_name(unquote(" ".join(name)))
    except ValueError as error:
        raise Refusal(f"A condition's name {error}.") from None
    if _NUMBER.fullmatch(label):
        raise scope.incomplete()
    if label == " ".join(name) and (known := known_start_of(label, scope.ruleset)):
        raise Refusal(
            f"Cannot read {quoted(label)} as {known}. {_HOW_LONG} "
            "Set one condition at a time, and put a label of your own in quotes."
        )
    return label, ""


class _ConditionName(Text):
    def words(self, scope: Scope) -> list[str]:
        named = [scope.fight.combatants[who_id] for who_id in cast(Ids, scope.values[0])]
        return [condition.name for who in named for condition in who.conditions]


@step_command("condition", "Set a condition", WhoArgument(), _ConditionArgument())
def set_condition(context: CommandContext, ids: Ids, typed: TypedCondition) -> None:
    ruleset, wanted = context.ruleset, fold(typed.condition.name)
    events: list[Event] = []
    for who in context.those_present(ids):
        existing = next((each for each in who.conditions if fold(each.name) == wanted), None)
        condition = typed.condition.resolve(ruleset, existing)
        if typed.until:
            timed = lasting_until(context.fight, ruleset.machine, condition, who.id, typed.until)
        else:
            timed = starting_now(context.fight, ruleset.machine, condition, typed.rounds)
        events.append(ConditionSet(who.id, timed))
        events += [Noted(f"{who.name} is {timed.name} {typed.remark}")] if typed.remark else []
    is_label = not (condition.effects or condition.helpless)
    if is_label and (warning := why_only_a_label(condition.name, ruleset)):
        events.append(Noted(warning, by_gm=False))
    context.stepper.apply_ruling(events)


@step_command("clear", "End a condition, or all", WhoArgument(), _ConditionName("NAME"))
def clear_condition(context: CommandContext, ids: Ids, name: str) -> None:
    named, wanted = context.combatants(ids), fold(unquote(name))
    everything = [ConditionEnded(who.id, each.name) for who in named for each in who.conditions]
    matching = [event for event in everything if fold(event.name) == wanted]
    if not matching and wanted not in ("all", "*"):
        if not everything:
            raise Refusal(f"{named[0].name} has no conditions.")
        raise unknown_word("condition", name, dict.fromkeys(event.name for event in everything))
    context.stepper.apply_ruling([*(matching or everything)])
