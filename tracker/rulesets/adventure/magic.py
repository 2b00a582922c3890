"""Casting a spell."""

from tracker.engine.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionSet
from tracker.engine.guards import named_in, number_in
from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Asking, RollRequest, Step
from tracker.engine.rolls import Modifiers
from tracker.errors import Refusal
from tracker.rulesets.adventure.dice import resistance_roll
from tracker.rulesets.adventure.options import AdventureFight
from tracker.rulesets.adventure.sheet import AdventureCombatant
from tracker.rulesets.common.conditions import has_condition

DRAINED = "drained"  # A condition: no more casting for 8 hours.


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
