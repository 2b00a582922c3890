"""What the state holds while a step waits for the table."""

from typing import Literal, NamedTuple

from tracker.dice.results import DiceResult
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.combatant import Place
from tracker.engine.combatants.when import When

MAX_AUTOMATIC_ROUNDS = 200  # A fight played on the suggestions is given up after so many.


class RuleCommand(NamedTuple):
    """An order to the ruleset, such as `fall Ann 8`, with its names turned into ids."""

    name: str
    who: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


class QuestionKey(NamedTuple):
    """Identifies a question when its rule is run again, so that its stored answer is found."""

    depth: int  # The fight's, when it was asked.
    round: int
    who: tuple[int, ...]
    purpose: str
    dice: str | None
    repeat: int = 0  # How many questions just like it the step has asked before.


ENCOUNTER = 0  # In place of an id, for the owner of a trigger that no combatant has.


class Happening(NamedTuple):
    """Something that has happened, in the queue until the triggers that it sets off have fired."""

    when: When
    who: int | None = None
    other: int | None = None  # The other party, such as the attacker.
    amount: int = 0
    chain: int = 0  # How many triggers have led to it, each setting off the next.
    pending: int = 0  # How many commands were pending. Those typed later go before it.
    fired: tuple[tuple[int, str], ...] = ()  # The owner and the name of each that is done.
    places: tuple[Place, ...] = ()  # A move's start and all that it entered, or the doors opened.
    line: str = ""  # Of an order, whose owner is `who`; or the name of the ability being used.
    targets: tuple[int, ...] = ()  # Of the ability that gave the order.
    sets: tuple[tuple[int, str], ...] = ()  # The conditions with an `ends_when` that its step set.

    @property
    def waits(self) -> bool:
        """Says whether its triggers wait for a gap between turns, and lapse as a turn begins."""
        return self.when in ("before the first turn", "between turns")


class Interruption(NamedTuple):
    """Who is still to act out of order, and where play goes on afterwards."""

    waiting: tuple[int, ...]
    phase: str
    turn: int | None = None
    moved: int | float = 0
    attacks_made: int = 0
    attack: Attack | None = None
    blows: tuple[Blow, ...] = ()


class RollKey(NamedTuple):
    """Identifies a roll across two tellings of a fight, before and after an `amend`."""

    round: int
    who: int | None
    involved: tuple[int, ...]  # In ascending order.
    purpose: str
    dice: str

    def covers(self, asked: "RollKey") -> bool:
        """Says whether this key fits the roll asked for. A key from an event may involve more."""
        is_alike = self._replace(involved=asked.involved) == asked
        return is_alike and set(asked.involved) <= set(self.involved)


KeptDice = tuple[tuple[RollKey, DiceResult], ...]


class Autopilot(NamedTuple):
    """`round`, `group` or `auto` is taking the suggestions."""

    goal: Literal["round", "auto", "fight"]  # `fight` is `auto` for one fight of a dungeon.
    until_round: int
    group: tuple[int, ...] = ()  # If given, it runs only during their turns.


PASS = RuleCommand("pass")
