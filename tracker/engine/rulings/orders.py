"""The lines of an ability's `do`: commands of the GM's that are read against the fight and run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, get_args

from tracker.engine.combatants.abilities import ORDER_VERBS
from tracker.engine.combatants.combatant import FOES, PARTY, Combatant, Tactics
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import Changed, StatusChanged
from tracker.engine.events.triggers import TriggerFired
from tracker.engine.pending import ENCOUNTER, Happening, RuleCommand
from tracker.engine.rules.names import NameIndex
from tracker.engine.rules.questions import Asking, Step, one_after_another
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.conditions import conditions_cleared, conditions_set, read_condition
from tracker.engine.rulings.sides import Winner, fight_ended, read_winner, side_changed
from tracker.engine.rulings.terrain import (
    map_of,
    read_squares,
    read_tile,
    squares_painted,
    toggled_door,
)
from tracker.engine.state import Fight
from tracker.engine.triggers.names import names_for
from tracker.engine.triggers.queue import MAX_CHAIN
from tracker.engine.turns.hiding import appear
from tracker.errors import IncompleteCommand, Refusal, unknown_word
from tracker.files.fields import one_of, read_flag, read_name
from tracker.text import fold, join_words, keyword, quoted, unquote

_SETTABLE = ("holds", "side", "tactics")

Order = Callable[[], Step]
"""A line that has been read. Calling it gives its step, or refuses."""


class _Context(NamedTuple):
    fight: Fight
    ruleset: Ruleset
    names: NameIndex
    owner: int | None

    def present(self, ids: list[int]) -> list[Combatant]:
        named = map(self.fight.combatants.__getitem__, ids)
        return [who for who in named if not who.removed]

    def split(self, text: str, words_after: int, usage: str) -> tuple[list[Combatant], str]:
        ids, rest = self.names.split(text, words_after, usage)
        return self.present(ids), rest


def read_order(
    fight: Fight, ruleset: Ruleset, line: str, owner: int | None, targets: Sequence[int] = ()
) -> Order:
    """Reads a line of `do`, and refuses one with a mistake. Nothing is run yet."""
    written, _, text = line.partition(" ")
    context = _Context(fight, ruleset, names_for(fight, owner, targets), owner)
    match verb := keyword(written):
        case "say" | "note":
            if not text:
                raise IncompleteCommand(f"{verb} TEXT")
            return lambda: [Noted(text, is_public=verb == "say")]
        case "condition":
            usage = "condition WHO NAME [ROUNDS]"
            named, rest = context.split(text, 1, usage)
            typed = read_condition(rest, ruleset, context.names, usage)
            return partial(conditions_set, fight, ruleset, named, typed)
        case "clear":
            return partial(conditions_cleared, *context.split(text, 1, "clear WHO NAME"))
        case "door":
            if not text:
                raise IncompleteCommand("door SQUARE")
            place = map_of(fight).terrain.find_square(text)
            return partial(squares_painted, fight, (place,), toggled_door(fight, place))
        case "paint":
            squares, _, ground = text.partition(" ")
            if not ground:
                raise IncompleteCommand("paint SQUARE[:SQUARE] GROUND")
            return partial(squares_painted, fight, read_squares(fight, squares), read_tile(ground))
        case "end":
            winner = Winner(fold(text)) if fold(text) in (PARTY, FOES) else read_winner(fight, text)
            return partial(fight_ended, fight, ruleset.machine, winner)
        case "set":
            return _read_set(context, text)
    return _read_rule_command(context, verb, text)


def order_step(fight: Fight, ruleset: Ruleset, order: Happening) -> Asking[list[Event]]:
    """Runs a line that has come to the head of the queue. A note tells of a refusal."""
    yield [TriggerFired("order", ENCOUNTER, order.line)]
    if fight.decided and keyword(order.line.partition(" ")[0]) not in ("say", "note"):
        return []
    try:
        step = read_order(fight, ruleset, order.line, order.who, order.targets)()
    except Refusal as refusal:
        return [_not_done(order.line, refusal)]
    return step if isinstance(step, list) else (yield from step)


def _not_done(line: str, refusal: Refusal) -> Noted:
    return Noted(f"Not done: {line}. {refusal}", by_gm=False, is_reminder=True)


def _read_set(context: _Context, text: str) -> Order:
    named, rest = context.split(text, 2, f"set WHO {'|'.join(_SETTABLE)} VALUE")
    written, _, value = rest.partition(" ")
    field, value = keyword(written), unquote(value.removeprefix("= "))
    if field not in _SETTABLE:
        raise Refusal(f"Here set changes {join_words(_SETTABLE, 'or')}, not {quoted(written)}.")
    if field == "tactics" and field not in context.ruleset.traits:
        raise Refusal(f"The {context.ruleset.name} rules have no tactics.")
    try:
        if field == "side":
            side = read_name(value)
            side = {PARTY: PARTY, FOES: FOES, "foe": FOES}.get(keyword(side), side)
            changes = (side_changed(context.fight, who, side) for who in named)
            return partial(one_after_another, changes)
        if field == "holds":
            holds = read_flag(value)
            return lambda: [Changed(who.id, "holds", holds) for who in named if who.is_active]
        tactics = None if keyword(value) == "none" else one_of(*get_args(Tactics))(value)
    except ValueError as error:
        raise Refusal(f"{field}: {error}.") from None
    return lambda: [Changed(who.id, "tactics", tactics) for who in named if who.is_active]


def _read_rule_command(context: _Context, verb: str, text: str) -> Order:
    """Reads a command of the game's that takes only names. It skips those to whom it is nothing."""
    fight, ruleset = context.fight, context.ruleset
    if verb not in ORDER_VERBS:
        raise unknown_word("command", verb, ORDER_VERBS)
    if not (spec := ruleset.find_command(verb)):
        raise Refusal(f"The {ruleset.name} rules have no {verb}.")
    if not (text or context.owner):
        raise IncompleteCommand(f"{verb} WHO")
    named = context.present(context.names.resolve(text or "self"))

    def run(group: list[Combatant]) -> Step:
        ids = tuple([who.id for who in group])
        return spec.rule(fight, RuleCommand(verb, ids)) if ids else []

    def leave(who: Combatant) -> Asking[list[Event]]:
        if who.hidden and verb == "flee":
            return [StatusChanged(who.id, "fled")]  # It slips away unseen.
        try:
            if who.hidden:  # It shows itself only if it can give up.
                trial = fight.copy()
                Changed(who.id, "hidden", False).apply(trial)
                spec.rule(trial, RuleCommand(verb, (who.id,)))
                yield appear(fight, [who])
            step = run([who])
        except Refusal as refusal:
            return [_not_done(verb, refusal)]
        return step if isinstance(step, list) else (yield from step)

    def step() -> Step:
        active = [who for who in named if who.is_active]
        if verb in ("reveal", "act") and not active:  # A side's sleepers wake only if none is up.
            return run([who for who in named if who.is_asleep])
        match verb:
            case "flee" | "surrender":
                return one_after_another(leave(who) for who in active if who.is_on_the_field)
            case "morale":
                return run([who for who in active if who.in_play and not who.player])
            case "act":
                if len(fight.interruptions) >= MAX_CHAIN:
                    raise Refusal("Turns out of order keep setting each other off.")
                return run([] if [who.id for who in active] == [fight.turn] else active)
        return run([who for who in active if who.hidden == (verb == "reveal")])

    return step
