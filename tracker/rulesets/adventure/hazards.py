"""The book's other chapters: action tests, falls, fire, spells and a night's rest."""

from collections.abc import Iterable

from tracker.dice.results import ONE_D6, TWO_D6, Dice
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionEnded, ConditionSet, LifeCause
from tracker.engine.questions import TOTAL, Asking, RollRequest, Step
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Condition, Modifiers, RuleCommand
from tracker.errors import Refusal, join_words
from tracker.files.fields import MAX_METRES
from tracker.rulesets.adventure.combat import opposed_roll
from tracker.rulesets.adventure.derived_stats import attribute_roll
from tracker.rulesets.adventure.sheet import ATTRIBUTES
from tracker.rulesets.common.commands import named, number_in
from tracker.rulesets.common.conditions import has_condition
from tracker.rulesets.common.life import heal, hurt

AVERAGE_DIFFICULTY = 6
FIRES = {"torch": 1, "fireplace": 2, "breath": 6, "lava": 8}
LODGINGS = {"care": ("medical care", 2), "unsheltered": ("no shelter", -1)}
DRAINED = "drained"  # No more casting for 8 hours.


def _each(steps: Iterable[Asking[list[Event]]]) -> Asking[list[Event]]:
    events: list[Event] = []
    for step in steps:
        events += yield from step
    return events


def action_test(fight: Fight, command: RuleCommand) -> Step:
    if len(command.words) != 1:
        raise Refusal(f"Name one attribute: {join_words(ATTRIBUTES, 'or')}.")
    attribute = command.words[0]
    difficulty = command.numbers[0] if command.numbers else AVERAGE_DIFFICULTY

    def test(who: Combatant) -> Asking[list[Event]]:
        purpose = f"{attribute.upper()} test"
        roll = RollRequest(who.id, purpose, TWO_D6, attribute_roll(fight, who, attribute))
        tallies, passed = yield from opposed_roll(roll, Modifiers.of(("difficulty", difficulty)))
        return [Checked((who.id,), purpose, tallies, "succeeds" if passed else "fails")]

    return _each(map(test, named(fight, command)))


def _harm(who: Combatant, cause: LifeCause, dice: int) -> Asking[list[Event]]:
    if not dice:
        return [Checked((who.id,), cause, (), "falls less than 4 m and is unhurt")]
    roll = RollRequest(who.id, cause, Dice(dice, 6))
    tally = roll.tally((yield roll))
    return hurt(who, tally[TOTAL], cause, (tally,))


def fall(fight: Fight, command: RuleCommand) -> Step:
    dice = min(6, number_in(command, "the height in metres", 0, MAX_METRES) // 4)
    return _each(_harm(who, "fall", dice) for who in named(fight, command))


def fire(fight: Fight, command: RuleCommand) -> Step:
    if command.words and not command.numbers:
        dice = FIRES[command.words[0]]
    else:
        dice = number_in(command, f"{join_words(FIRES, 'or')}, or a number of d6", 1, 50)
    return _each(_harm(who, "fire", dice) for who in named(fight, command))


def spell(fight: Fight, command: RuleCommand) -> Step:
    (caster,) = named(fight, command)
    level = number_in(command, "the spell's level", 0, 99)
    if has_condition(caster, DRAINED):
        raise Refusal(
            f"{caster.name} cannot cast for 8 hours. To overrule: clear #{caster.id} {DRAINED}"
        )
    return _cast(caster, level)


def _cast(caster: Combatant, level: int) -> Asking[list[Event]]:
    roll = RollRequest(caster.id, "spell", TWO_D6, Modifiers.of(("level", caster.sheet.level)))
    mine = roll.tally((yield roll))
    roll = RollRequest(
        None, "resistance", TWO_D6, Modifiers.of(("spell level", level)), (caster.id,)
    )
    theirs = roll.tally((yield roll))
    outcome = "casts the spell" if mine[TOTAL] >= theirs[TOTAL] else "fails the spell"
    cast: list[Event] = [Checked((caster.id,), "spell", (mine, theirs), outcome)]
    if mine[TOTAL] > theirs[TOTAL]:
        return cast
    no_more = Checked((caster.id,), "spell", (), "cannot cast again for 8 hours")
    return [*cast, no_more, ConditionSet(caster.id, Condition(DRAINED), quietly=True)]


def rest(fight: Fight, command: RuleCommand) -> Step:
    lodging = Modifiers.of(*[LODGINGS[word] for word in dict.fromkeys(command.words)])
    if not (living := [who for who in named(fight, command) if who.status != "dead"]):
        raise Refusal("The dead do not recover.")

    def sleep(who: Combatant) -> Asking[list[Event]]:
        events: list[Event] = [Checked((who.id,), "rest", (), "rests, unhurt")]
        if who.life < who.max_life:
            roll = RollRequest(who.id, "rest", ONE_D6, lodging)
            tally = roll.tally((yield roll))
            events = heal(who, tally[TOTAL], "rest", (tally,))
        return [*events, ConditionEnded(who.id, DRAINED)] if has_condition(who, DRAINED) else events

    return _each(map(sleep, living))
