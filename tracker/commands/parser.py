"""The GM's language: one table of commands for the app's line, its keys and `--plain`."""

import re
from functools import partial

from tracker.commands import add, pacing, rulings, set_field
from tracker.commands.spec import Call, Word
from tracker.commands.targets import words_of
from tracker.content.library import Library
from tracker.content.spellings import field_name
from tracker.dice.results import looks_like_throw
from tracker.engine.questions import Choice, Question
from tracker.engine.ruleset import Ruleset, Verb
from tracker.engine.stepper import ACCEPT, Stepper
from tracker.engine.values import Command
from tracker.errors import Refusal, listing, quoted, unknown
from tracker.rulesets.registry import RULESETS
from tracker.text import keyword

MAX_LINE = 4_000

_PACING = [
    Word("next", "", "Pass the turn, or skip the step", pacing.skip),
    Word("round", "", "Take the suggestions until the round ends", pacing.play_round),
    Word("auto", "", "Take the suggestions to the very end", pacing.play_all),
    Word(
        "group", "[N]", "Play like NPCs' turns at once; with N, each moves N m", pacing.play_group
    ),
    Word("damage", "WHO N", "Take exact life, with no armour; N may be dice", rulings.damage),
    Word("heal", "WHO N", "Give life back; N may be dice", rulings.heal),
]
_RULINGS = [
    Word("set", "WHO FIELD VALUE", "Change life, status or any field", set_field.set_field),
    Word("add", "NAME [xN] [FIELD VALUE]…", "From the library, or in one line", add.add),
    Word("condition", "WHO NAME [ROUNDS] [test +N]…", "Set a condition", rulings.condition),
    Word("clear", "WHO NAME", "End a condition, or all", rulings.clear),
    Word("roll", "EXPRESSION", "Roll any dice into the log", rulings.roll_dice),
    Word("note", "TEXT", "Write into the log", rulings.note),
    Word("end", "[SIDE]", "Decide the fight now", rulings.end),
    Word("dice", "app|players|table", "Say who rolls", rulings.dice_mode),
    Word("rule", "NAME VALUE", "Change a house rule", rulings.house_rule),
    Word("undo", "", "Take back one input and all that followed from it"),
    Word("redo", "", "Bring it back, with the same dice"),
    Word("keep", "WHO", "Save a card in your library"),
    Word("party", "NAME", "Save the party as it stands, to use again"),
    Word("export", "markdown|html|csv [players] [PATH]", "Write a recap"),
    Word("save", "PATH", "Go on in a new save file"),
    Word("status", "", "Show everyone in full"),
    Word("help", "", "Show the commands and the rule of this phase"),
    Word("quit", "", "Leave; the fight is saved"),
]
_OTHER_NAMES = {"option": "rule", "exit": "quit", "skip": "next", "?": "help", "dmg": "damage"}
_WHOLE = re.compile(r"([-+−]?\d{1,9})m?")


def vocabulary(ruleset: Ruleset) -> dict[str, Word]:
    verbs = [
        Word(verb.name, verb.usage, verb.summary, partial(_order, verb)) for verb in ruleset.verbs
    ]
    return {word.name: word for word in (*_PACING, *verbs, *_RULINGS)}


def find_word(line: str, words: dict[str, Word], rules: str) -> tuple[Word, str]:
    """The line's command, and the text after it."""
    written, _, text = line.partition(" ")
    name = _OTHER_NAMES.get(keyword(written), keyword(written))
    if name not in words:
        if any(verb.name == name for each in RULESETS.values() for verb in each.verbs):
            raise Refusal(f"The {rules} rules have no {name}.")
        raise unknown("command", written, words)
    if text and not words[name].arguments:
        raise Refusal(f"{name} takes nothing after it.")
    return words[name], text


def letters_of(choice: Choice) -> dict[str, str]:
    """Each option by its first letter, or by another where an earlier option has that."""
    letters: dict[str, str] = {}
    for option in choice.options:
        initials = "".join(word[0] for word in option.split())
        letters[next(each for each in initials + option if each not in letters)] = option
    return letters


def answer_in(line: str, question: Question | None) -> str | None:
    """The line as an answer to the open question, unless it is a command."""
    if not line or looks_like_throw(line):
        return line or ACCEPT
    if not isinstance(question, Choice):
        return None
    word = keyword(line).replace("_", " ")
    named = [option for option in question.options if word in (option, option.split()[0])]
    return named[0] if named else letters_of(question).get(word)


def carry_out(stepper: Stepper, library: Library, word: Word, text: str) -> None:
    assert word.run
    stepper.stop_autopilot()
    word.run(Call(stepper, library, text, word.usage))


def _order(verb: Verb, call: Call) -> None:
    who, rest = _subjects(verb, call)
    numbers, words = [], []
    for word in words_of(rest):
        if (whole := _WHOLE.fullmatch(word)) and (not verb.signed or word[0] in "+-−"):
            numbers.append(int(whole[1].replace("−", "-")))
        elif (name := _known_word(word, verb)) is not None:
            words.append(name)
        elif not (word == "m" and numbers):
            raise _stray(word, verb, call)
    if len(numbers) > verb.numbers:
        raise Refusal(f"Too many numbers. Write it as: {call.usage}")
    call.stepper.obey(Command(verb.name, tuple(who), tuple(numbers), tuple(words)))


def _known_word(word: str, verb: Verb) -> str | None:
    return next((name for name in (keyword(word), field_name(word)) if name in verb.words), None)


def _stray(word: str, verb: Verb, call: Call) -> Refusal:
    if verb.words and word.isalpha():
        return unknown("word", word, verb.words)
    return Refusal(f"Cannot read {quoted(word)}. Write it as: {call.usage}")


def _subjects(verb: Verb, call: Call) -> tuple[list[int], str]:
    if verb.subjects == "nobody" or (verb.subjects == "some or none" and not call.text):
        return [], call.text
    if verb.subjects == "two":
        return call.names.two(call.text, call.usage), ""
    who, rest = call.names.split(call.text, verb.needs, call.usage)
    if len(who) > 1 and verb.subjects == "one":
        names = [call.fight.combatants[number].name for number in who[:4]]
        raise Refusal(f"{verb.name} takes one combatant, and that names {listing(names)}.")
    return who, rest
