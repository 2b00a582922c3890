"""Casting a spell."""

from tracker.engine.actions.mechanics import CheckResult
from tracker.engine.combatants.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionSet
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.commands import named_in, number_in
from tracker.engine.rules.questions import Asking, RollRequest, Step
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.dice import resistance_roll
from tracker.rulesets.adventure.derived_stats import DRAINED, why_no_casting
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight

_LEAST_LEVEL_TO_CAST = 2


def spell(fight: AdventureFight, command: RuleCommand) -> Step:
    (caster,) = named_in(fight, command)
    level = number_in(command, "the spell's level", 0, 99)
    if why := why_no_casting(caster):
        raise Refusal(why)

    def cast_with_warnings() -> Asking[list[Event]]:
        yield [Noted(text, by_gm=False) for text in spell_warnings(caster, level)]
        return (yield from casting_roll(caster, level)).events

    return cast_with_warnings()


def spell_warnings(caster: AdventureCombatant, level: int) -> list[str]:
    own, reasons = caster.sheet.level, []
    if own < _LEAST_LEVEL_TO_CAST:
        reasons.append(f"casting starts at level {_LEAST_LEVEL_TO_CAST}")
    if level > own:
        reasons.append(f"a spell of level {level} is above its own")
    return [f"Warning: {caster.name} is level {own}, and by the book {why}." for why in reasons]


def casting_roll(caster: AdventureCombatant, level: int, name: str = "") -> Asking[CheckResult]:
    modifiers = Modifiers.of(("level", caster.sheet.level))
    label = f"casting {name}" if name else ""
    request = RollRequest(caster.id, "spell", "2d6", modifiers, label=label, is_check=True)
    mine = yield from request.ask()
    theirs = yield from resistance_roll(request, Modifiers.of(("spell level", level))).ask()
    works = mine.total >= theirs.total
    outcome = "casts the spell" if works else "fails the spell"
    events: list[Event] = [Checked((caster.id,), outcome, (mine, theirs), is_public=True)]
    if mine.total <= theirs.total:
        events.append(Checked((caster.id,), "cannot cast again for 8 hours", is_public=True))
        events.append(ConditionSet(caster.id, Condition(DRAINED), quietly=True))
    return CheckResult(events, works)
