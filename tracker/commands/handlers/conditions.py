"""`condition` and `clear`."""

import re
from typing import NamedTuple, cast

from tracker.commands.argument import Argument, Scope, Text, continue_last_word, read_number
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.content.conditions import WrittenCondition
from tracker.content.words import split_words
from tracker.engine.conditions import MAX_EFFECT
from tracker.engine.durations import starting_now
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import read_name
from tracker.session.commands import CommandContext
from tracker.text import fold, join_words, keyword, quoted, unquote

_NUMBER = re.compile(r"[-+−]?\d+")
_HELPLESS = "helpless"


class TypedCondition(NamedTuple):
    condition: WrittenCondition
    rounds: int | None


class _ConditionArgument(Argument[TypedCondition]):
    label = "NAME [ROUNDS] [test +N]…"

    def read(self, text: str, scope: Scope) -> TypedCondition:
        words, known = split_words(text), scope.ruleset.effects
        name = _take_name(words, scope)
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
            elif rounds is None and _NUMBER.fullmatch(written):
                rounds = read_number("Rounds", written, 1, 9_999)
            elif not (rounds and word in ("round", "rounds")):
                allowed = join_words(["ROUNDS", *[f"{effect} N" for effect in known]])
                raise Refusal(f"Cannot read {quoted(written)}. After its name come {allowed}.")
        return TypedCondition(
            WrittenCondition(name=name, effects=effects, helpless=helpless), rounds
        )

    def complete(self, text: str, scope: Scope) -> list[str]:
        ruleset = scope.ruleset
        return continue_last_word(
            text, list(ruleset.effects if " " in text else ruleset.conditions)
        )


def _take_name(words: list[str], scope: Scope) -> str:
    """Takes the words before the first number or effect."""
    name, effects = [words.pop(0)], (*scope.ruleset.effects, _HELPLESS)
    while words and not _NUMBER.match(words[0]) and keyword(words[0]) not in effects:
        name.append(words.pop(0))
    if words and len(name) > 1 and keyword(name[-1]) == "for":
        name.pop()
    try:
        label = read_name(unquote(" ".join(name)))
    except ValueError as error:
        raise Refusal(f"A condition's name {error}.") from None
    if _NUMBER.fullmatch(label):
        raise scope.incomplete()
    return label


class _ConditionName(Text):
    def words(self, scope: Scope) -> list[str]:
        named = [scope.fight.combatants[who_id] for who_id in cast(Ids, scope.values[0])]
        return [condition.name for who in named for condition in who.conditions]


@step_command("condition", "Set a condition", WhoArgument(), _ConditionArgument())
def set_condition(context: CommandContext, ids: Ids, typed: TypedCondition) -> None:
    ruleset, wanted = context.ruleset, fold(typed.condition.name)
    events: list[Event] = []
    for who in context.combatants(ids):
        existing = next((each for each in who.conditions if fold(each.name) == wanted), None)
        condition = typed.condition.resolve(ruleset, existing)
        events.append(
            ConditionSet(
                who.id, starting_now(context.fight, ruleset.machine, condition, typed.rounds)
            )
        )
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
