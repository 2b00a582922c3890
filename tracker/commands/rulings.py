"""The GM's commands on life, conditions, the log and the fight as a whole."""

import re

from tracker.commands.spec import Call, whole_number
from tracker.commands.targets import unquoted, words_of
from tracker.config.settings import read_dice_mode
from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Configured, DiceRolled, Noted, OptionsChanged
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.events.flow import Decided
from tracker.engine.values import Condition, Phase
from tracker.errors import Incomplete, Refusal, listing, quoted, unknown
from tracker.files.fields import MAX_LIFE, read_name
from tracker.files.problems import checked
from tracker.rulesets.common import conditions, life
from tracker.text import folded, keyword

_NUMBER = re.compile(r"[-+−]?\d+")


def _amount(call: Call, text: str) -> int:
    expression = parse(text)
    if expression.label:
        raise Refusal(f"Cannot read {quoted(expression.label)}. Write it as: {call.usage}")
    before = call.stepper.dice.rolled
    rolled = roll(expression, call.stepper.dice.face)
    if call.stepper.dice.rolled == before:
        return whole_number("The amount", str(rolled.total), 0, MAX_LIFE)
    call.stepper.apply(DiceRolled(rolled))
    return min(max(0, rolled.total), MAX_LIFE)


def damage(call: Call) -> None:
    targets, rest = call.subjects(1)
    amount = _amount(call, rest)
    call.stepper.apply_ruling(
        [event for who in targets for event in life.hurt(who, amount, "damage")]
    )


def heal(call: Call) -> None:
    targets, rest = call.subjects(1)
    amount = _amount(call, rest)
    living = [who for who in targets if who.status != "dead"]
    events = [event for who in living or targets for event in life.heal(who, amount, "heal")]
    if not living:
        events.append(Noted("The dead stay dead until: set WHO status active", by_gm=False))
    call.stepper.apply_ruling(events)


def condition(call: Call) -> None:
    targets, rest = call.subjects(1)
    words = words_of(rest)
    name = [words.pop(0)]
    while words and not _NUMBER.match(words[0]) and not _is_effect(words[0]):
        name.append(words.pop(0))
    if words and len(name) > 1 and keyword(name[-1]) == "for":
        name.pop()
    try:
        label = read_name(unquoted(" ".join(name)))
    except ValueError as error:
        raise Refusal(f"A condition's name {error}.") from None
    if _NUMBER.fullmatch(label):
        raise Incomplete(call.usage)
    chosen, rounds = conditions.SHIPPED.get(keyword(label), Condition(label)), None
    while words:
        word = keyword(words[0])
        if word == "helpless":
            chosen = chosen._replace(helpless=bool(words.pop(0)))
        elif word in conditions.EFFECTS and len(words) > 1:
            chosen = chosen._replace(**{word: whole_number(word, words[1], -99, 99)})  # type: ignore[arg-type]
            del words[:2]
        elif rounds is None and _NUMBER.fullmatch(words[0]):
            rounds = whole_number("Rounds", words.pop(0), 1, 9_999)
        elif word in ("round", "rounds") and rounds:
            words.pop(0)
        else:
            effects = listing([f"{effect} N" for effect in conditions.EFFECTS])
            raise Refusal(f"Cannot read {quoted(words[0])}. After its name come ROUNDS, {effects}.")
    events: list[Event] = []
    for who in targets:
        same = [each.name for each in who.conditions if folded(each.name) == folded(chosen.name)]
        named = chosen._replace(name=same[0]) if same else chosen
        events.append(ConditionSet(who.id, conditions.timed(call.fight, named, rounds)))
    call.stepper.apply_ruling(events)


def _is_effect(word: str) -> bool:
    return keyword(word) in (*conditions.EFFECTS, "helpless")


def clear(call: Call) -> None:
    targets, rest = call.subjects(1)
    held = [ConditionEnded(who.id, each.name) for who in targets for each in who.conditions]
    wanted = folded(unquoted(rest))
    found = [each for each in held if folded(each.name) == wanted]
    if not found and wanted not in ("all", "*"):
        if not held:
            raise Refusal(f"{targets[0].name} has no conditions.")
        raise unknown("condition", rest, dict.fromkeys(each.name for each in held))
    call.stepper.apply_ruling([*(found or held)])


def roll_dice(call: Call) -> None:
    call.stepper.apply(DiceRolled(roll(parse(call.text), call.stepper.dice.face)))


def note(call: Call) -> None:
    if not call.text:
        raise Incomplete(call.usage)
    call.stepper.apply(Noted(call.text))


def end(call: Call) -> None:
    fight, machine = call.fight, call.stepper.ruleset.machine
    if fight.phase is Phase.OVER:
        raise Refusal("The fight is over already.")
    sides = {folded(side): side for side in fight.sides()}
    wanted = folded(unquoted(call.text))
    if wanted and wanted not in sides and wanted != "nobody":
        raise unknown("side", call.text, [*sides.values(), "nobody"])
    if fight.decided:
        ruled: list[Event] = [Decided(sides.get(wanted))] if wanted else []
        call.stepper.apply(*ruled, machine.fire(fight.phase, "phase done"))
        return
    in_sight = {who.side for who in fight.order if who.in_play}
    winner = in_sight.pop() if not wanted and len(in_sight) == 1 else sides.get(wanted)
    call.stepper.apply(Decided(winner), machine.fire(fight.phase, "decided"))


def dice_mode(call: Call) -> None:
    try:
        call.stepper.apply(Configured(read_dice_mode(call.text)))
    except ValueError:
        raise Incomplete(call.usage) from None


def house_rule(call: Call) -> None:
    options = call.fight.options.model_dump()
    name, _, value = call.text.partition(" ")
    if not value:
        now = ", ".join(f"{rule} {setting}" for rule, setting in options.items())
        raise Refusal(f"Write it as: {call.usage}. Now: {now}.")
    if (name := keyword(name)) not in options:
        raise unknown("house rule", name, options)
    changed = checked(call.stepper.ruleset.options, options | {name: unquoted(value)})
    call.stepper.apply(OptionsChanged(changed, f"{name} is {getattr(changed, name)}".lower()))
