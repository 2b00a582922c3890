"""Triggers that undo what sets them off: a hit, a failed save, a spell or a drop."""

from collections.abc import Callable

from tracker.engine.actions.interpreter import attribute_checked
from tracker.engine.actions.mechanics import CheckResult, Mechanics
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Save
from tracker.engine.combatants.when import When
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import StatusChanged
from tracker.engine.pending import Happening
from tracker.engine.rules.life import life_set_to
from tracker.engine.rules.questions import Asking
from tracker.engine.state import Fight

_OUTCOMES: dict[When, str] = {
    "before a hit": "is not hit after all",
    "before a failure": "saves after all",
    "casts": "has its spell countered",
}


def undoing(subject: Combatant, happening: Happening, name: str) -> tuple[Event, ...]:
    """Returns the events that follow a cancelling. The rule that asked does the rest."""
    if happening.when == "before a drop":
        return life_set_to(subject, 1), StatusChanged(subject.id, "active", name)
    return (Checked((subject.id,), _OUTCOMES[happening.when], is_public=True),)


def roll_to_cancel(
    mechanics: Mechanics, fight: Fight, who: Combatant, ability: Ability, happening: Happening
) -> Callable[[], Asking[CheckResult]] | None:
    """Returns the roll that the owner must pass. A counter of the spell's level needs none."""
    is_counter = happening.when == "casts"
    if not (attribute := ability.save) or (is_counter and (ability.level or 0) >= happening.amount):
        return None
    difficulty = ability.difficulty + (happening.amount if ability.harder else 0)

    def roll() -> Asking[CheckResult]:
        purpose = f"{attribute.upper()} {'test' if is_counter else 'save'}"
        if is_counter:
            rolled = yield from mechanics.attribute_roll(fight, who, attribute, difficulty, purpose)
        else:
            rolled = yield from mechanics.save_roll(
                fight, who, Save(attribute, difficulty), purpose
            )
        outcome = "succeeds" if rolled.succeeds else "fails"
        return CheckResult(
            [attribute_checked(who, outcome, rolled.rolls, purpose)], rolled.succeeds
        )

    return roll
