"""The GM's commands on life, conditions, the log and the fight as a whole."""

import re

from tracker.commands.spec import CommandContext, read_number
from tracker.commands.targets import split_words, unquote
from tracker.config.settings import read_dice_mode
from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Configured, DiceRolled, Noted, OptionsChanged
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.events.flow import Decided
from tracker.engine.values import Condition, Phase
from tracker.errors import IncompleteCommand, Refusal, join_words, quoted, unknown_word
from tracker.files.fields import MAX_LIFE, read_name
from tracker.files.validation import validate_or_refuse
from tracker.rulesets.common import conditions, life
from tracker.text import fold, keyword

_NUMBER = re.compile(r"[-+−]?\d+")


def _amount(context: CommandContext, text: str) -> int:
    expression = parse(text)
    if expression.label:
        raise Refusal(f"Cannot read {quoted(expression.label)}. Write it as: {context.usage}")
    before = context.stepper.dice.rolled
    rolled = roll(expression, context.stepper.dice.face)
    if context.stepper.dice.rolled == before:
        return read_number("The amount", str(rolled.total), 0, MAX_LIFE)
    context.stepper.apply(DiceRolled(rolled))
    return min(max(0, rolled.total), MAX_LIFE)


def damage(context: CommandContext) -> None:
    targets, rest = context.subjects(1)
    amount = _amount(context, rest)
    context.stepper.apply_ruling(
        [event for who in targets for event in life.hurt(who, amount, "damage")]
    )


def heal(context: CommandContext) -> None:
    targets, rest = context.subjects(1)
    amount = _amount(context, rest)
    living = [who for who in targets if who.status != "dead"]
    events = [event for who in living or targets for event in life.heal(who, amount, "heal")]
    if not living:
        events.append(Noted("The dead stay dead until: set WHO status active", by_gm=False))
    context.stepper.apply_ruling(events)


def condition(context: CommandContext) -> None:
    targets, rest = context.subjects(1)
    words = split_words(rest)
    name = [words.pop(0)]
    while words and not _NUMBER.match(words[0]) and not _is_effect(words[0]):
        name.append(words.pop(0))
    if words and len(name) > 1 and keyword(name[-1]) == "for":
        name.pop()
    try:
        label = read_name(unquote(" ".join(name)))
    except ValueError as error:
        raise Refusal(f"A condition's name {error}.") from None
    if _NUMBER.fullmatch(label):
        raise IncompleteCommand(context.usage)
    chosen, rounds = conditions.BUILT_IN.get(keyword(label), Condition(label)), None
    while words:
        word = keyword(words[0])
        if word == "helpless":
            chosen = chosen._replace(helpless=bool(words.pop(0)))
        elif word in conditions.EFFECTS and len(words) > 1:
            chosen = chosen._replace(**{word: read_number(word, words[1], -99, 99)})  # type: ignore[arg-type]
            del words[:2]
        elif rounds is None and _NUMBER.fullmatch(words[0]):
            rounds = read_number("Rounds", words.pop(0), 1, 9_999)
        elif word in ("round", "rounds") and rounds:
            words.pop(0)
        else:
            effects = join_words([f"{effect} N" for effect in conditions.EFFECTS])
            raise Refusal(f"Cannot read {quoted(words[0])}. After its name come ROUNDS, {effects}.")
    events: list[Event] = []
    for who in targets:
        same = [each.name for each in who.conditions if fold(each.name) == fold(chosen.name)]
        named = chosen._replace(name=same[0]) if same else chosen
        events.append(ConditionSet(who.id, conditions.timed(context.fight, named, rounds)))
    context.stepper.apply_ruling(events)


def _is_effect(word: str) -> bool:
    return keyword(word) in (*conditions.EFFECTS, "helpless")


def clear(context: CommandContext) -> None:
    targets, rest = context.subjects(1)
    held = [ConditionEnded(who.id, each.name) for who in targets for each in who.conditions]
    wanted = fold(unquote(rest))
    found = [each for each in held if fold(each.name) == wanted]
    if not found and wanted not in ("all", "*"):
        if not held:
            raise Refusal(f"{targets[0].name} has no conditions.")
        raise unknown_word("condition", rest, dict.fromkeys(each.name for each in held))
    context.stepper.apply_ruling([*(found or held)])


def roll_dice(context: CommandContext) -> None:
    context.stepper.apply(DiceRolled(roll(parse(context.text), context.stepper.dice.face)))


def note(context: CommandContext) -> None:
    if not context.text:
        raise IncompleteCommand(context.usage)
    context.stepper.apply(Noted(context.text))


def end(context: CommandContext) -> None:
    fight, machine = context.fight, context.stepper.ruleset.machine
    if fight.phase is Phase.OVER:
        raise Refusal("The fight is over already.")
    sides = {fold(side): side for side in fight.sides()}
    wanted = fold(unquote(context.text))
    if wanted and wanted not in sides and wanted != "nobody":
        raise unknown_word("side", context.text, [*sides.values(), "nobody"])
    if fight.decided:
        ruled: list[Event] = [Decided(sides.get(wanted))] if wanted else []
        context.stepper.apply(*ruled, machine.fire(fight.phase, "phase done"))
        return
    in_sight = {who.side for who in fight.order if who.in_play}
    winner = in_sight.pop() if not wanted and len(in_sight) == 1 else sides.get(wanted)
    context.stepper.apply(Decided(winner), machine.fire(fight.phase, "decided"))


def dice_mode(context: CommandContext) -> None:
    try:
        context.stepper.apply(Configured(read_dice_mode(context.text)))
    except ValueError:
        raise IncompleteCommand(context.usage) from None


def house_rule(context: CommandContext) -> None:
    options = context.fight.options.model_dump()
    name, _, value = context.text.partition(" ")
    if not value:
        now = ", ".join(f"{rule} {setting}" for rule, setting in options.items())
        raise Refusal(f"Write it as: {context.usage}. Now: {now}.")
    if (name := keyword(name)) not in options:
        raise unknown_word("house rule", name, options)
    changed = validate_or_refuse(context.stepper.ruleset.options, options | {name: unquote(value)})
    context.stepper.apply(OptionsChanged(changed, f"{name} is {getattr(changed, name)}".lower()))
