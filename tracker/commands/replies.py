"""Reads a line that answers the open question, and so is no command."""

from tracker.dice.results import looks_like_dice
from tracker.engine.rules.questions import Accept, Choice, PickedOption, Question, Reply, TypedDice
from tracker.text import keyword
from tracker.views.prompt import choice_letters


def parse_reply(line: str, question: Question | None) -> Reply | None:
    if not line:
        return Accept()
    if looks_like_dice(line):
        return TypedDice(line)
    if not isinstance(question, Choice):
        return None
    word = keyword(line).replace("_", " ")
    named = [option for option in question.options if word in (option, option.split()[0])]
    option = named[0] if named else choice_letters(question).get(word)
    return PickedOption(option) if option else None
