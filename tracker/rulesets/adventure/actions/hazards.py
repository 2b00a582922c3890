"""Life lost and regained outside combat: falls, fire and a night's rest."""

from tracker.engine.actions.action import Action, Damage, EachTarget, OwnRoll, Use
from tracker.engine.actions.interpreter import perform
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionEnded
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.commands import named_in, number_in
from tracker.engine.rules.life import heal
from tracker.engine.rules.questions import Asking, RollRequest, Step, one_after_another
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES
from tracker.rulesets.adventure.actions.mechanics import MECHANICS
from tracker.rulesets.adventure.derived_stats import DRAINED
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.common.conditions import has_condition
from tracker.text import join_words

FIRE_DICE = {"torch": 1, "fireplace": 2, "breath": 6, "lava": 8}
REST_MODIFIERS = {"care": ("medical care", 2), "unsheltered": ("no shelter", -1)}


def _harm(fight: AdventureFight, command: RuleCommand, roll: OwnRoll) -> Step:
    action = Action(roll.purpose, (EachTarget((Damage(roll),)),))
    return perform(MECHANICS, fight, Use(action, None, named_in(fight, command)))


def fall(fight: AdventureFight, command: RuleCommand) -> Step:
    dice = min(6, number_in(command, "the height in metres", 0, MAX_METRES) // 4)
    if not dice:
        return [
            Checked((who_id,), "falls less than 4 m and is unhurt", is_public=True)
            for who_id in command.who
        ]
    return _harm(fight, command, OwnRoll("fall", f"{dice}d6"))


def fire(fight: AdventureFight, command: RuleCommand) -> Step:
    if command.words and not command.numbers:
        dice = FIRE_DICE[command.words[0]]
    else:
        dice = number_in(command, f"{join_words(FIRE_DICE, 'or')}, or a number of d6", 1, 50)
    return _harm(fight, command, OwnRoll("fire", f"{dice}d6", by_gm=True))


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

    return one_after_another(map(sleep, living))
