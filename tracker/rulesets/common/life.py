"""Losing and regaining life, and the status that follows."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeCause, LifeChanged, Marked, StatusChanged
from tracker.engine.state import Combatant
from tracker.engine.values import RollResult, Status
from tracker.files.fields import MAX_LIFE


def rolled_life(total: int, wounds: int) -> tuple[int, int]:
    """Maximum and present life. Low dice never take someone out before the fight."""
    most = min(max(1, total), MAX_LIFE)
    return most, max(1, most - wounds)


def status_at_zero(player: bool) -> Status:
    return "unconscious" if player else "dead"


def hurt(
    who: Combatant,
    amount: int,
    cause: LifeCause,
    tallies: tuple[RollResult, ...] = (),
    by: int | None = None,
) -> list[Event]:
    life = who.life
    if amount < life:
        return [LifeChanged(who.id, cause, amount, life, life - amount, by, tallies)]
    events: list[Event] = [LifeChanged(who.id, cause, amount, life, 0, by, tallies)]
    fallen = status_at_zero(who.player)
    if life and who.status not in ("dead", fallen):
        events.append(StatusChanged(who.id, fallen))
    return events


def heal(
    who: Combatant, amount: int, cause: LifeCause, tallies: tuple[RollResult, ...] = ()
) -> list[Event]:
    life = min(who.max_life, who.life + amount)
    events: list[Event] = [LifeChanged(who.id, cause, amount, who.life, life, None, tallies)]
    if who.status == "unconscious" and amount:
        events.append(StatusChanged(who.id, "active"))
    return events


def set_life(who: Combatant, life: int) -> list[Event]:
    if life < who.life:
        return hurt(who, who.life - life, "set")
    return heal(who, life - who.life, "set")


def set_status(who: Combatant, status: Status) -> list[Event]:
    events: list[Event] = [StatusChanged(who.id, status, "by the GM's ruling")]
    if status == "active" and not who.life:
        events.insert(0, LifeChanged(who.id, "set", 1, 0, 1))
    if "fleeing" in who.marks:
        events.append(Marked(who.id, "fleeing", on=False))
    return events
