"""The line that everyone stands on: ranges, reach and how far a move gets."""

from math import inf

from tracker.engine.ruleset import Move, RangeBand
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import PARTY

REACH = 2  # Enemies less than 3 m apart are locked.
BANDS = (
    RangeBand("locked", REACH, REACH, 5),
    RangeBand("short", 20, 10, 5),
    RangeBand("medium", 50, 35, 7),
    RangeBand("long", inf, 60, 10),
)


def band_at(metres: int) -> RangeBand:
    return next(band for band in BANDS if metres <= band.up_to)


def apart(one: Combatant, other: Combatant) -> int:
    return abs(one.position - other.position)


def targetable_enemies(fight: Fight, who: Combatant) -> list[Combatant]:
    """Its enemies, less those that it passes or is passed by on the flank."""
    side, number, target = who.side, who.id, who.flanking
    return [
        other
        for other in (fight.order if target is None else [fight.combatants[target]])
        if other.in_play
        and other.side != side
        and (other.flanking is None or other.flanking == number or target is not None)
    ]


def nearest(who: Combatant, among: list[Combatant]) -> Combatant | None:
    here = who.position
    return min(among, key=lambda other: abs(other.position - here)) if among else None


def has_enemy_in_reach(fight: Fight, who: Combatant) -> bool:
    return any(apart(who, enemy) <= REACH for enemy in targetable_enemies(fight, who))


def can_be_locked(who: Combatant) -> bool:
    return who.in_play and who.flanking is None and "free" not in who.marks


class Locks:
    """Says who is locked, with one look at the line however many are asked about."""

    def __init__(self, fight: Fight) -> None:
        self._fight = fight
        self._sides_at: dict[int, set[str]] = {}
        self._known: dict[tuple[int, str], bool] = {}  # By place and side.

    def holds(self, who: Combatant) -> bool:
        if who.opponents:
            return True
        if not can_be_locked(who):
            return False
        sides_at = self._sides_at
        if not sides_at:
            for other in self._fight.order:
                if can_be_locked(other):
                    sides_at.setdefault(other.position, set()).add(other.side)
        key = who.position, who.side
        if (known := self._known.get(key)) is None:
            near = range(who.position - REACH, who.position + REACH + 1)
            sides = set().union(*[sides_at[place] for place in near if place in sides_at])
            known = self._known[key] = len(sides) > 1
        return known

    def spares(self, who: Combatant) -> bool:
        return not (who.opponents or self.holds(who))


def heading(fight: Fight, who: Combatant) -> int:
    """The way toward its nearest enemy: 1 or -1."""
    enemy = nearest(who, targetable_enemies(fight, who))
    if enemy and enemy.position != who.position:
        return 1 if enemy.position > who.position else -1
    return 1 if who.side == PARTY else -1


def stride(fight: Fight, who: Combatant, metres: int) -> Move:
    """Where a move of so many metres toward the nearest enemy ends."""
    way = heading(fight, who) * (1 if metres >= 0 else -1)
    ahead = [
        enemy
        for enemy in targetable_enemies(fight, who)
        if (enemy.position - who.position) * way > 0
    ]
    first = None if "free" in who.marks else nearest(who, ahead)
    if first and (room := max(0, apart(who, first) - REACH)) <= abs(metres):
        return Move(who.position + way * room, first.id)
    return Move(who.position + way * abs(metres), None)
