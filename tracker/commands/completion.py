"""What a half-typed command could become."""

from typing import get_args

from tracker.commands.set_field import settable
from tracker.commands.targets import Names
from tracker.content.library import CREATURES
from tracker.content.spellings import field_name
from tracker.engine.values import DiceMode, Status
from tracker.errors import Refusal
from tracker.rulesets.common.conditions import BUILT_IN, EFFECTS
from tracker.session.session import Session
from tracker.text import fold


def completions(session: Session, line: str) -> list[str]:
    """Whole lines, each of which carries on the one given."""
    name, space, text = line.partition(" ")
    if not space:
        return _carried_on("", name, list(session.words))
    if not (word := session.words.get(name.lower())):
        return []
    head = f"{name} "
    if "WHO" not in word.arguments:
        return _carried_on(head, text, _words_after(session, word.name))
    listed, comma, last = text.rpartition(",")
    names = [who.name for who in session.fight.present()]
    if found := _carried_on(f"{head}{listed}{comma}{' ' * bool(comma)}", last.lstrip(), names):
        return found
    try:
        who, rest = Names(session.fight).split(text, 0 if text.endswith(" ") else 1, word.usage)
    except Refusal:
        return []
    rest += " " * (bool(rest) and text.endswith(" "))
    head = line[: len(line) - len(rest)]
    field, space, value = rest.partition(" ")
    if word.name == "set" and space:
        return _carried_on(f"{head}{field} ", value, _values_of(session, field_name(field)))
    before, space, last = rest.rpartition(" ")
    if word.name == "clear":
        words = [
            each.name for number in who for each in session.fight.combatants[number].conditions
        ]
    else:
        words = (
            list(EFFECTS)
            if word.name == "condition" and before
            else _words_after(session, word.name)
        )
    return _carried_on(f"{head}{before}{space}", last, words)


def _carried_on(head: str, start: str, words: list[str]) -> list[str]:
    wanted = fold(start) + " " * (start.endswith(" ") and bool(start.strip()))
    return [head + word for word in dict.fromkeys(words) if fold(word).startswith(wanted)]


def _words_after(session: Session, name: str) -> list[str]:
    if name == "add":
        return sorted(item.name for item in session.library.section(CREATURES).values())
    verbs = {verb.name: list(verb.words) for verb in session.ruleset.verbs}
    return (
        verbs
        | {
            "set": settable(session.ruleset),
            "condition": list(BUILT_IN),
            "dice": list(get_args(DiceMode)),
            "rule": list(session.ruleset.options.model_fields),
            "end": [*session.fight.sides(), "nobody"],
            "export": ["markdown", "html", "csv"],
        }
    ).get(name, [])


def _values_of(session: Session, field: str) -> list[str]:
    if gear := session.ruleset.gear.get(field):
        return sorted(item.name for item in session.library.section(gear.section).values())
    return {"status": list(get_args(Status)), "side": session.fight.sides()}.get(field, [])
