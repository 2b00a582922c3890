"""Turns the commands that a ruleset declares into commands of the language."""

import re
from typing import NamedTuple

from tracker.commands.argument import Argument, Scope, continue_last_word
from tracker.commands.spec import Command, CommandSpec
from tracker.commands.who import Ids, WhoArgument
from tracker.engine.battlefield.squares import is_square_name
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import ANYWAY, Detail, RuleCommandSpec
from tracker.engine.state import EXPLORE
from tracker.errors import Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.text import fold, keyword, quoted, split_words, unquote

_NUMBER = re.compile(r"([-+−]?\d{1,9})(m|ft)?")


class _DetailValues(NamedTuple):
    numbers: tuple[int, ...]
    words: tuple[str, ...]


class _Details(Argument[_DetailValues]):
    def __init__(self, details: tuple[Detail, ...]) -> None:
        labels = [
            f"[{each.label}]" if each.optional else each.label for each in details if each.label
        ]
        self.label = " ".join(labels)
        self.min_words = sum(not each.optional for each in details)
        self._words = [word for each in details for word in each.words]
        self._max_numbers = sum(each.number for each in details)
        self._takes_any_words = any(each.any_words for each in details)
        self._takes_square = any(each.square for each in details)
        self._needs_sign = any(each.needs_sign for each in details)

    def read(self, text: str, scope: Scope) -> _DetailValues:
        numbers, words = [], []
        for word in split_words(text):
            number = _NUMBER.fullmatch(word)
            known = [
                name for name in (keyword(word), scope.field_name(word)) if name in self._words
            ]
            if number and number[2] not in (None, scope.fight.unit):
                raise Refusal(f"These rules measure in {scope.fight.unit}.")
            if number and (word[0] in "+-−" or not self._needs_sign):
                numbers.append(int(number[1].replace("−", "-")))
            elif known:
                words.append(known[0])
            elif self._takes_square and is_square_name(word):
                words.append(word.upper())
            elif word == scope.fight.unit and numbers:
                continue
            elif self._takes_any_words and not number:
                words.append(fold(unquote(word)))
            elif self._words and word.isalpha():
                raise unknown_word("word", word, self._words)
            else:
                raise Refusal(f"Cannot read {quoted(word)}. Write it as: {scope.usage}")
        if len(numbers) > self._max_numbers:
            raise Refusal(f"Too many numbers. Write it as: {scope.usage}")
        return _DetailValues(tuple(numbers), tuple(words))

    def complete(self, text: str, scope: Scope) -> list[str]:
        words = [word for word in self._words if word != ANYWAY or scope.fight.map]
        return continue_last_word(text, words)

    def write(self, value: _DetailValues) -> str:
        numbers = [f"{number:+}" if self._needs_sign else str(number) for number in value.numbers]
        return " ".join([*value.words, *numbers])


class _Nobody(Argument[Ids]):
    label = ""
    min_words = 0

    def read(self, text: str, scope: Scope) -> Ids:
        return ()

    def split(self, text: str, scope: Scope) -> tuple[Ids, str]:
        return (), text

    def write(self, value: Ids) -> str:
        return ""


class _Walkers(_Nobody):
    """The WHO of `move`, which may be given only while the party explores."""

    def split(self, text: str, scope: Scope) -> tuple[Ids, str]:
        text = re.sub(r"(?i)(?:^| )to (?=\S+$)", " ", text).strip()
        if scope.fight.phase != EXPLORE or len(split_words(text)) < 2:
            return (), text
        ids, rest = scope.names.split(text, 1, "move [WHO] SQUARE")
        return tuple(ids), rest

    def write(self, value: Ids) -> str:
        return WhoArgument().write(value)


def spec_for_rule(declared: RuleCommandSpec) -> CommandSpec[...]:
    def execute(context: CommandContext, ids: Ids, details: _DetailValues) -> None:
        context.stepper.execute(RuleCommand(declared.name, ids, details.numbers, details.words))

    nobody = _Walkers() if declared.name == "move" else _Nobody()
    who = WhoArgument(declared.who) if declared.who else nobody
    return CommandSpec(
        declared.name,
        declared.summary,
        (who, _Details(declared.details)),
        execute,
        is_step=True,
        is_about_open_step=declared.is_about_open_step,
    )


def command_for_rule(spec: CommandSpec[...], command: RuleCommand) -> Command:
    return spec(command.who, _DetailValues(command.numbers, command.words))
