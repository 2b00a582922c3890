"""A rest outside a fight in progress: on the party's screen, or in an evening's forecast."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import run_rule
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.errors import Refusal, unknown_word
from tracker.odds.playout import Answerer

NIGHT = "night"  # The rest that the game's `rest` takes when no more is said.


class Rest(NamedTuple):
    """What follows the names in the game's `rest` command."""

    words: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()


def rest_words(ruleset: Ruleset) -> list[str]:
    """Returns the words that the game's rest knows, such as `care` or `short`."""
    spec = ruleset.find_command("rest")
    return [word for detail in spec.details for word in detail.words] if spec else []


def read_rest(text: str, ruleset: Ruleset) -> Rest:
    if not (spec := ruleset.find_command("rest")):
        raise Refusal(f"The {ruleset.name} rules have no rest.")
    known, words, numbers = [NIGHT, *rest_words(ruleset)], [], list[int]()
    takes_a_number = any(detail.number for detail in spec.details)
    for word in text.lower().split():
        if takes_a_number and not numbers and word.isdecimal() and len(word) < 6:
            numbers.append(int(word))
        elif word not in known:
            raise unknown_word("kind of rest", word, known)
        elif word != NIGHT:
            words.append(word)
    return Rest(tuple(words), tuple(numbers))


def take_rest(fight: Fight, ruleset: Ruleset, rest: Rest, answer: Answerer) -> None:
    """Rests the living members of the party, by the game's own rule."""

    def apply(events: Sequence[Event]) -> None:
        for event in events:
            event.apply(fight)

    spec = ruleset.find_command("rest")
    party = tuple(who.id for who in fight.present() if who.in_party and who.status != "dead")
    if spec and party:
        step = spec.rule(fight, RuleCommand("rest", party, rest.numbers, rest.words))
        events = step if isinstance(step, list) else run_rule(step, answer, apply)
        assert isinstance(events, list)
        apply(events)
