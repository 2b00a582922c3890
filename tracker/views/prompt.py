"""The open question in words: what it is about, and what Space will do."""

from typing import NamedTuple

from tracker.commands.parser import choice_letters
from tracker.engine.questions import Choice, RollRequest
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.values import Phase, RuleCommand
from tracker.errors import join_words
from tracker.session.session import Session
from tracker.text import split_number
from tracker.views.lines import Line, shorten_name
from tracker.views.log import LogWriter, modifiers_of, verdict

_LONGEST_NAME = 24
_CHOICES = {
    "wounds": "Flight check: {} is badly hurt",
    "losses": "Flight check after heavy losses: {}",
    "morale": "Flight check: {}",
    "reveal": "In wait: {}",
    "fate": "The fate of {}",
    "idle": "Nobody can act",
}


class Prompt(NamedTuple):
    about: str
    space: str = ""  # What Space does.
    typed: str = ""  # What may be typed instead.
    options: dict[str, str] | None = None


def prompt_for(session: Session) -> Prompt:
    fight, question = session.fight, session.question
    if isinstance(question, RollRequest):
        whose = "the GM's" if question.who is None else f"{names(fight, (question.who,))}'s"
        typed = "the tie die" if question.purpose == "tie" else f"{whose} {question.dice}"
        return Prompt(_about_roll(fight, session.ruleset, question), "roll", typed)
    if question:
        return _choice(fight, session.ruleset, question)
    if fight.phase is Phase.SETUP:
        return Prompt("The fight waits for two sides. Add combatants, as in: add goblin x2")
    return Prompt(verdict(fight.winner))


def names(fight: Fight, numbers: tuple[int, ...]) -> str:
    found = [shorten_name(fight.combatants[number].name, _LONGEST_NAME) for number in numbers]
    kinds = {split_number(name)[0] for name in found}
    return (
        f"{kinds.pop()} ×{len(found)}" if len(found) > 2 and len(kinds) == 1 else join_words(found)
    )


def describe(fight: Fight, ruleset: Ruleset, command: RuleCommand) -> str:
    """What a command on somebody's turn would do."""
    ground = ruleset.ground
    if command.verb == "attack" and not ground:
        return f"attack {names(fight, command.who)}"
    if not ground or fight.turn is None or command.verb not in ("attack", "move"):
        return {"escape": "try to escape"}.get(command.verb, command.verb)
    if command.verb == "attack":
        difficulty = sum(amount for _, amount in ground.difficulty(fight, command))
        return (
            f"shoot {names(fight, command.who)} (difficulty {difficulty}, {ground.reading(fight)})"
        )
    who, metres = fight.combatants[fight.turn], command.numbers[0]
    end, caught_by = ground.stride(fight, who, metres)
    if caught_by:
        return f"move {abs(end - who.position)} m and lock with {names(fight, (caught_by,))}"
    return f"move {abs(metres)} m {'closer' if metres > 0 else 'away'}" if metres else "stay"


def _choice(fight: Fight, ruleset: Ruleset, choice: Choice) -> Prompt:
    who, options = names(fight, choice.who), choice_letters(choice)
    if choice.command:
        typed = f"{who}'s {_first_dice(fight, ruleset)}" if choice.leads_to_roll else ""
        return Prompt(f"{who}'s turn", describe(fight, ruleset, choice.command), typed, options)
    about = _CHOICES[choice.purpose].format(who)
    if choice.leads_to_roll:
        about += f" (breaks below {fight.combatants[choice.who[0]].flees_below})"
    return Prompt(about, choice.suggestion, "1d6" if choice.leads_to_roll else "", options)


def _first_dice(fight: Fight, ruleset: Ruleset) -> str:
    roll = next(ruleset.attacks.test(fight, ruleset.attacks.aim(fight, RuleCommand("attack"))))
    return str(roll.dice) if isinstance(roll, RollRequest) else "dice"


def _about_roll(fight: Fight, ruleset: Ruleset, roll: RollRequest) -> str:
    involved = tuple(number for number in (roll.who, *roll.about) if number is not None)
    if fight.pending_commands or not (attack := fight.attack):
        adds = f" ({modifiers_of(roll.modifiers.named)})" if roll.modifiers.named else ""
        purpose = {"setback": "recovery, the die to subtract"}.get(roll.purpose, roll.purpose)
        return f"{names(fight, involved[:1])}: {purpose}{adds}"
    if fight.phase is Phase.DAMAGE:
        return f"{names(fight, involved[:1])} has hit {names(fight, involved[1:])}"
    attacker, defender = (names(fight, (number,)) for number in attack[:2])
    if attack.style == "shot" and ruleset.ground:
        return f"{attacker} shoots at {defender} ({ruleset.ground.reading(fight)})"
    return f"{attacker} {'against' if attack.style == 'melee' else 'attacks'} {defender}"


def pending_roll_lines(session: Session, log_writer: LogWriter) -> list[Line]:
    """The dice that have fallen in a step that still waits for more."""
    rolls = [(each, throw) for each, throw in session.now.answered if isinstance(each, RollRequest)]
    return [log_writer.roll(roll.tally(throw)) for roll, throw in rolls]
