"""The open question in words: what it is about, and what Space will do."""

from string import ascii_lowercase
from typing import NamedTuple

from tracker.dice.results import DiceResult
from tracker.engine.actions.abilities import level_in
from tracker.engine.exploring.rooms import is_a_room
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import TOTAL, Choice, Phrase, RollRequest
from tracker.engine.state import EXPLORE, SETUP, Fight
from tracker.engine.triggers.prepared import set_off_phrase
from tracker.engine.triggers.queue import Firing
from tracker.engine.triggers.zones import zones_on_the_way
from tracker.session.session import Session
from tracker.text import join_orders, join_words
from tracker.views.lines import Line
from tracker.views.log.events import LogWriter
from tracker.views.log.rolls import faces_text, modifiers_text
from tracker.views.tags import as_ranges
from tracker.views.triggers import stopped_by_trap
from tracker.views.wording import short_name, verdict


class Prompt(NamedTuple):
    about: str
    space: str = ""  # What Space does.
    typed: str = ""  # The dice that may be typed instead.
    options: dict[str, str] | None = None  # By letter.
    abilities: str = ""  # Those of a PC whose turn it is, since they are never suggested.
    brief: str = ""  # Of a trigger: `about` without the cause, for where there is little room.
    orders: str = ""  # What a trigger that asks would go on to do.
    not_played: str = ""  # What whoever has the turn leaves to the GM.


def prompt_for(session: Session) -> Prompt:
    fight, question = session.fight, session.question
    if isinstance(question, RollRequest):
        prompt, kept = _roll_prompt(fight, question), session.stepper.kept_answer
        if (firing := session.stepper.firing) and firing.set_off:
            cause = render_phrase(fight, set_off_phrase(firing.set_off))
            roll, name = _without_name(prompt.about, firing), firing.set_off.name or "A trigger"
            prompt = prompt._replace(about=f"{cause} · {roll}", brief=f"{name} · {roll}")
        command = session.stepper.command_under_way
        is_first_roll = command and command.name == "use" and not session.answered
        if (
            command
            and is_first_roll
            and (own := session.ruleset.abilities.own_side_caught(fight, command))
        ):
            prompt = prompt._replace(about=f"{prompt.about}, which {own}")
        if session.proposal:
            does = describe_command(session, session.proposal)
            return prompt._replace(about=f"Player proposes: {prompt.about}", space=does)
        if kept:
            return prompt._replace(space=f"keep the {faces_text(question.result(kept))} that fell")
        return prompt
    if question:
        return _choice_prompt(session, question)
    if fight.phase == SETUP:
        return Prompt(f"The fight waits for two sides. {_how_to_get_two_sides(fight)}")
    return Prompt(verdict(fight.winner))


def _how_to_get_two_sides(fight: Fight) -> str:
    present = fight.present()
    if len(present) > 1 and not any(who.in_party for who in present):
        return "Use set NAME side party, or a side column"
    return "Add combatants, as in: add goblin x2"


def wants_called_total(session: Session) -> bool:
    """Whether what is typed next is a player's own total, which has no faces or modifiers."""
    if isinstance(question := session.question, RollRequest):
        return bool(question.called)
    return question is not None and question.first_roll == TOTAL


def usable_abilities(session: Session) -> list[str]:
    """Returns the names of the abilities that whoever has the open turn has not spent."""
    fight, rules, question = session.fight, session.ruleset.abilities, session.question
    if not (isinstance(question, Choice) and question.command):
        return []
    who = fight.combatants[question.who[0]]
    return [
        each.name
        for each in who.chosen_abilities
        if not (rules.why_unusable(who, each) or rules.why_spent(fight, who, each))
    ]


def describe_command(session: Session, command: RuleCommand) -> str:
    """What it would do on this turn."""
    fight, ranges = session.fight, session.ruleset.ranges_in(session.fight)
    if command.name == "move" and fight.phase == EXPLORE:
        who_walks = _names(fight, command.who) if command.who else "the party"
        return f"walk {who_walks} to {command.words[0]}"
    if command.name == "move" and (fight.has_triggers or fight.zones) and ranges and fight.turn:
        who = fight.combatants[fight.turn]
        move, trap = stopped_by_trap(fight, who, ranges.plan_move(fight, who, command))
        risks = [f"enter {zone.ability.name}" for zone in zones_on_the_way(fight, who, move)]
        risks += [f"{'enter' if is_a_room(fight, trap) else 'set off'} {trap}"] if trap else []
        if risks:
            goal = f"move to {fight.battlefield.describe(move.end)}"
            return join_words([goal, *dict.fromkeys(risks)])
    does = render_phrase(fight, session.ruleset.describe(fight, command))
    level = level_in(command) if command.name == "use" else 0
    return f"{does} at level {level}" if level else does


def choice_letters(choice: Choice) -> dict[str, str]:
    """Each option by its first letter, or by another where an earlier option has that."""
    letters: dict[str, str] = {}
    for option in choice.options:
        initials = "".join(word[0] for word in option.split())
        candidates = initials + option + ascii_lowercase
        letters[next(each for each in candidates if each not in letters and each != " ")] = option
    return letters


def pending_roll_lines(session: Session, log_writer: LogWriter) -> list[Line]:
    """The dice that have fallen in a step that still waits for more."""
    return [
        log_writer.roll_line(question.result(answer))
        for _, question, answer in session.answered
        if isinstance(question, RollRequest) and isinstance(answer, DiceResult)
    ]


def _without_name(about: str, firing: Firing) -> str:
    """Shortens `damage of Pit`, since the prompt has just named the trigger."""
    return about.replace(f" of {firing.use.action.name}", "", 1)


def _roll_prompt(fight: Fight, request: RollRequest) -> Prompt:
    modifiers = f" ({modifiers_text(request.modifiers.named)})" if request.modifiers.named else ""
    roll = f"{request.label or request.purpose} {request.stake}".rstrip()
    by_default = (request.involved[:1], f": {roll}{modifiers}")
    if request.who is not None:
        typed = render_phrase(fight, (request.who, f"'s {request.called or request.dice}"))
    else:
        typed = (
            f"the {request.label} ({request.dice})" if request.label else f"the GM's {request.dice}"
        )
    return Prompt(
        render_phrase(fight, request.wording or by_default), "roll" if request.dice else "", typed
    )


def _choice_prompt(session: Session, choice: Choice) -> Prompt:
    space, typed = choice.suggestion, choice.first_roll
    if choice.command:
        space = describe_command(session, choice.command)
        typed = typed and render_phrase(session.fight, (choice.who, f"'s {typed}"))
    about = render_phrase(session.fight, choice.wording)
    if session.proposal:
        about, space, typed = (
            f"Player proposes: {about}",
            describe_command(session, session.proposal),
            "",
        )
    prompt = Prompt(about, space, typed, choice_letters(choice))
    if choice.command:
        who = session.fight.combatants[choice.who[0]]
        used = [
            (who.id, each.name) in session.fight.used_abilities for each in who.chosen_abilities
        ]
        is_first = not (any(who.spent) or any(used))
        prompt = prompt._replace(
            abilities=", ".join(usable_abilities(session)) if who.player else "",
            not_played=", ".join(session.ruleset.abilities.not_played(who)) if is_first else "",
        )
    firing = session.stepper.firing
    if not (firing and firing.ability and (set_off := firing.set_off)):
        return prompt
    on: Phrase = (" on ", set_off.targets) if set_off.targets else ()
    brief = render_phrase(session.fight, (set_off.name or "A trigger", *on))
    return prompt._replace(brief=brief, orders=join_orders(firing.ability.do))


def render_phrase(fight: Fight, phrase: Phrase) -> str:
    return "".join(part if isinstance(part, str) else _names(fight, part) for part in phrase)


def _names(fight: Fight, ids: int | tuple[int, ...]) -> str:
    in_order = (ids,) if isinstance(ids, int) else sorted(ids)
    return join_words(as_ranges(short_name(fight, each) for each in in_order))
