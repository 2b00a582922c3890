"""Losing and regaining life, and the status that follows."""

from tracker.engine.combatants.combatant import Combatant, Status
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged, Marked, StatusChanged
from tracker.engine.rolls import RollResult
from tracker.files.fields import MAX_LIFE


def rolled_life(total: int, wounds: int) -> tuple[int, int]:
    """Returns maximum and present life. Both are at least 1, so low dice take nobody out."""
    max_life = min(max(1, total), MAX_LIFE)
    return max_life, max(1, max_life - wounds)


def status_at_zero(options: Options, player: bool) -> Status:
    return "unconscious" if player else options.at_zero


def hurt(
    options: Options,
    who: Combatant,
    amount: int,
    cause: str,
    rolls: tuple[RollResult, ...] = (),
    by: int | None = None,
    working: str = "",
) -> list[Event]:
    life = max(0, who.life - amount)
    change = LifeChanged(who.id, "harm", cause, amount, who.life, life, by, rolls, (), working)
    return [change] if life else [change, *_fall(options, who)]


def heal(
    who: Combatant,
    amount: int,
    cause: str,
    rolls: tuple[RollResult, ...] = (),
    subtracted: tuple[RollResult, ...] = (),
) -> list[Event]:
    life = min(who.max_life, who.life + amount)
    change = LifeChanged(who.id, "heal", cause, amount, who.life, life, None, rolls, subtracted)
    return [change, *_wake(who)] if amount else [change]


def life_set_to(who: Combatant, life: int) -> LifeChanged:
    return LifeChanged(who.id, "set", "set", abs(life - who.life), who.life, life)


def set_life(options: Options, who: Combatant, life: int) -> list[Event]:
    change = life_set_to(who, life)
    if life > who.life:
        return [change, *_wake(who)]
    return [change] if life else [change, *_fall(options, who)]


def set_status(who: Combatant, status: Status) -> list[Event]:
    events: list[Event] = [life_set_to(who, 1)] if status == "active" and not who.life else []
    events.append(StatusChanged(who.id, status, "by the GM's ruling"))
    return events + [Marked(who.id, mark, on=False) for mark in who.marks_until("status is set")]


def _fall(options: Options, who: Combatant) -> list[Event]:
    status = status_at_zero(options, who.player)
    return (
        [StatusChanged(who.id, status)] if who.life and who.status not in ("dead", status) else []
    )


def _wake(who: Combatant) -> list[Event]:
    return [StatusChanged(who.id, "active")] if who.status == "unconscious" else []
