"""The book's other chapters: action tests, falls, fire, spells and a night's rest."""

from collections.abc import Iterable

from tracker.engine.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Asking, RollRequest, Step
from tracker.engine.rolls import Modifiers
from tracker.errors import Refusal, join_words
from tracker.files.fields import MAX_METRES
from tracker.rulesets.adventure.derived_stats import attribute_modifiers
from tracker.rulesets.adventure.dice import opposed_roll, resistance_roll
from tracker.rulesets.adventure.options import AdventureFight
from tracker.rulesets.adventure.sheet import ATTRIBUTES, AdventureCombatant
from tracker.rulesets.common.checks import named_in, number_in
from tracker.rulesets.common.conditions import has_condition
from tracker.rulesets.common.life import heal, hurt

AVERAGE_DIFFICULTY = 6
FIRE_DICE = {"torch": 1, "fireplace": 2, "breath": 6, "lava": 8}
REST_MODIFIERS = {"care": ("medical care", 2), "unsheltered": ("no shelter", -1)}
DRAINED = "drained"  # A condition: no more casting for 8 hours.


def _one_after_another(steps: Iterable[Asking[list[Event]]]) -> Asking[list[Event]]:
    events: list[Event] = []
    for step in steps:
        events += yield from step
    return events


def action_test(fight: AdventureFight, command: RuleCommand) -> Step:
    if len(command.words) != 1:
        raise Refusal(f"Name one attribute: {join_words(ATTRIBUTES, 'or')}.")
    attribute = next(each for each in ATTRIBUTES if each == command.words[0])
    difficulty = command.numbers[0] if command.numbers else AVERAGE_DIFFICULTY

    def test(who: AdventureCombatant) -> Asking[list[Event]]:
        purpose, modifiers = f"{attribute.upper()} test", attribute_modifiers(fight, who, attribute)
        request = RollRequest(who.id, purpose, "2d6", modifiers, is_check=True)
        rolls, succeeds = yield from opposed_roll(request, Modifiers.of(("difficulty", difficulty)))
        return [
            Checked(
                (who.id,),
                "succeeds" if succeeds else "fails",
                rolls,
                heading=purpose,
                is_public=True,
            )
        ]

    return _one_after_another(map(test, named_in(fight, command)))


def _harm(who: AdventureCombatant, request: RollRequest) -> Asking[list[Event]]:
    roll = yield from request.ask()
    return hurt(who, roll.total, request.purpose, (roll,))


def fall(fight: AdventureFight, command: RuleCommand) -> Step:
    dice = min(6, number_in(command, "the height in metres", 0, MAX_METRES) // 4)
    if not dice:
        return [
            Checked((who_id,), "falls less than 4 m and is unhurt", is_public=True)
            for who_id in command.who
        ]
    return _one_after_another(
        _harm(who, RollRequest(who.id, "fall", f"{dice}d6")) for who in named_in(fight, command)
    )


def fire(fight: AdventureFight, command: RuleCommand) -> Step:
    if command.words and not command.numbers:
        dice = FIRE_DICE[command.words[0]]
    else:
        dice = number_in(command, f"{join_words(FIRE_DICE, 'or')}, or a number of d6", 1, 50)
    return _one_after_another(
        _harm(who, RollRequest(None, "fire", f"{dice}d6", about=(who.id,)))
        for who in named_in(fight, command)
    )


def spell(fight: AdventureFight, command: RuleCommand) -> Step:
    (caster,) = named_in(fight, command)
    level = number_in(command, "the spell's level", 0, 99)
    if has_condition(caster, DRAINED):
        raise Refusal(
            f"{caster.name} cannot cast for 8 hours. To overrule: clear #{caster.id} {DRAINED}"
        )
    return _cast(caster, level)


def _cast(caster: AdventureCombatant, level: int) -> Asking[list[Event]]:
    modifiers = Modifiers.of(("level", caster.sheet.level))
    request = RollRequest(caster.id, "spell", "2d6", modifiers, is_check=True)
    mine = yield from request.ask()
    theirs = yield from resistance_roll(request, Modifiers.of(("spell level", level))).ask()
    outcome = "casts the spell" if mine.total >= theirs.total else "fails the spell"
    events: list[Event] = [Checked((caster.id,), outcome, (mine, theirs), is_public=True)]
    if mine.total <= theirs.total:
        events.append(Checked((caster.id,), "cannot cast again for 8 hours", is_public=True))
        events.append(ConditionSet(caster.id, Condition(DRAINED), quietly=True))
    return events


def rest(fight: AdventureFight, command: RuleCommand) -> Step:
    modifiers = Modifiers.of(*[REST_MODIFIERS[word] for word in dict.fromkeys(command.words)])
    if not (living := [who for who in named_in(fight, command) if who.status != "dead"]):
        raise Refusal("The dead do not recover.")

    def sleep(who: AdventureCombatant) -> Asking[list[Event]]:
        events: list[Event] = [Checked((who.id,), "rests, unhurt", is_public=True)]
        if who.life < who.max_life:
            roll = yield from RollRequest(who.id, "rest", "1d6", modifiers).ask()
            events = heal(who, roll.total, "rest", (roll,))
        return [*events, ConditionEnded(who.id, DRAINED)] if has_condition(who, DRAINED) else events

    return _one_after_another(map(sleep, living))
