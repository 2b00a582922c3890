"""The GM's language: one table of commands for the app's line, its keys and `--plain`."""

import re
from functools import partial

from tracker.commands import add, pacing, rulings, set_field
from tracker.commands.spec import CommandContext, CommandSpec
from tracker.commands.targets import split_words
from tracker.content.library import Library
from tracker.content.spellings import field_name
from tracker.dice.results import looks_like_dice
from tracker.engine.questions import Choice, Question
from tracker.engine.ruleset import RuleCommandSpec, Ruleset
from tracker.engine.stepper import ACCEPT, Stepper
from tracker.engine.values import RuleCommand
from tracker.errors import Refusal, join_words, quoted, unknown_word
from tracker.rulesets.registry import RULESETS
from tracker.text import keyword

MAX_LINE = 4_000

_PACING = [
    CommandSpec("next", "", "Pass the turn, or skip the step", pacing.skip),
    CommandSpec("round", "", "Take the suggestions until the round ends", pacing.play_round),
    CommandSpec("auto", "", "Take the suggestions to the very end", pacing.play_all),
    CommandSpec(
        "group", "[N]", "Play like NPCs' turns at once; with N, each moves N m", pacing.play_group
    ),
    CommandSpec(
        "damage", "WHO N", "Take exact life, with no armour; N may be dice", rulings.damage
    ),
    CommandSpec("heal", "WHO N", "Give life back; N may be dice", rulings.heal),
]
_RULINGS = [
    CommandSpec("set", "WHO FIELD VALUE", "Change life, status or any field", set_field.set_field),
    CommandSpec("add", "NAME [xN] [FIELD VALUE]…", "From the library, or in one line", add.add),
    CommandSpec("condition", "WHO NAME [ROUNDS] [test +N]…", "Set a condition", rulings.condition),
    CommandSpec("clear", "WHO NAME", "End a condition, or all", rulings.clear),
    CommandSpec("roll", "EXPRESSION", "Roll any dice into the log", rulings.roll_dice),
    CommandSpec("note", "TEXT", "Write into the log", rulings.note),
    CommandSpec("end", "[SIDE]", "Decide the fight now", rulings.end),
    CommandSpec("dice", "app|players|table", "Say who rolls", rulings.dice_mode),
    CommandSpec("rule", "NAME VALUE", "Change a house rule", rulings.house_rule),
    CommandSpec("undo", "", "Take back one input and all that followed from it"),
    CommandSpec("redo", "", "Bring it back, with the same dice"),
    CommandSpec("keep", "WHO", "Save a card in your library"),
    CommandSpec("party", "NAME", "Save the party as it stands, to use again"),
    CommandSpec("export", "markdown|html|csv [players] [PATH]", "Write a recap"),
    CommandSpec("save", "PATH", "Go on in a new save file"),
    CommandSpec("status", "", "Show everyone in full"),
    CommandSpec("help", "", "Show the commands and the rule of this phase"),
    CommandSpec("quit", "", "Leave; the fight is saved"),
]
_OTHER_NAMES = {"option": "rule", "exit": "quit", "skip": "next", "?": "help", "dmg": "damage"}
_WHOLE = re.compile(r"([-+−]?\d{1,9})m?")


def vocabulary(ruleset: Ruleset) -> dict[str, CommandSpec]:
    verbs = [
        CommandSpec(verb.name, verb.usage, verb.summary, partial(_order, verb))
        for verb in ruleset.verbs
    ]
    return {word.name: word for word in (*_PACING, *verbs, *_RULINGS)}


def find_word(line: str, words: dict[str, CommandSpec], rules: str) -> tuple[CommandSpec, str]:
    """The line's command, and the text after it."""
    written, _, text = line.partition(" ")
    name = _OTHER_NAMES.get(keyword(written), keyword(written))
    if name not in words:
        if any(verb.name == name for each in RULESETS.values() for verb in each.verbs):
            raise Refusal(f"The {rules} rules have no {name}.")
        raise unknown_word("command", written, words)
    if text and not words[name].arguments:
        raise Refusal(f"{name} takes nothing after it.")
    return words[name], text


def choice_letters(choice: Choice) -> dict[str, str]:
    """Each option by its first letter, or by another where an earlier option has that."""
    letters: dict[str, str] = {}
    for option in choice.options:
        initials = "".join(word[0] for word in option.split())
        letters[next(each for each in initials + option if each not in letters)] = option
    return letters


def answer_in(line: str, question: Question | None) -> str | None:
    """The line as an answer to the open question, unless it is a command."""
    if not line or looks_like_dice(line):
        return line or ACCEPT
    if not isinstance(question, Choice):
        return None
    word = keyword(line).replace("_", " ")
    named = [option for option in question.options if word in (option, option.split()[0])]
    return named[0] if named else choice_letters(question).get(word)


def carry_out(stepper: Stepper, library: Library, word: CommandSpec, text: str) -> None:
    assert word.run
    stepper.stop_autopilot()
    word.run(CommandContext(stepper, library, text, word.usage))


def _order(verb: RuleCommandSpec, context: CommandContext) -> None:
    who, rest = _subjects(verb, context)
    numbers, words = [], []
    for word in split_words(rest):
        if (whole := _WHOLE.fullmatch(word)) and (not verb.signed or word[0] in "+-−"):
            numbers.append(int(whole[1].replace("−", "-")))
        elif (name := _known_word(word, verb)) is not None:
            words.append(name)
        elif not (word == "m" and numbers):
            raise _stray(word, verb, context)
    if len(numbers) > verb.numbers:
        raise Refusal(f"Too many numbers. Write it as: {context.usage}")
    context.stepper.execute(RuleCommand(verb.name, tuple(who), tuple(numbers), tuple(words)))


def _known_word(word: str, verb: RuleCommandSpec) -> str | None:
    return next((name for name in (keyword(word), field_name(word)) if name in verb.words), None)


def _stray(word: str, verb: RuleCommandSpec, context: CommandContext) -> Refusal:
    if verb.words and word.isalpha():
        return unknown_word("word", word, verb.words)
    return Refusal(f"Cannot read {quoted(word)}. Write it as: {context.usage}")


def _subjects(verb: RuleCommandSpec, context: CommandContext) -> tuple[list[int], str]:
    if verb.subjects == "nobody" or (verb.subjects == "some or none" and not context.text):
        return [], context.text
    if verb.subjects == "two":
        return context.names.two(context.text, context.usage), ""
    who, rest = context.names.split(context.text, verb.needs, context.usage)
    if len(who) > 1 and verb.subjects == "one":
        names = [context.fight.combatants[number].name for number in who[:4]]
        raise Refusal(f"{verb.name} takes one combatant, and that names {join_words(names)}.")
    return who, rest
