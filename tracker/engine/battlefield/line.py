"""A battlefield that is one line, measured in whole units from where the party starts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tracker.engine.battlefield.open_ground import OpenGround
from tracker.engine.battlefield.protocol import Move, Mover
from tracker.engine.combatants.combatant import PARTY, Combatant, Place, Profile
from tracker.engine.combatants.sheet import SheetT
from tracker.text import format_number


@dataclass(frozen=True)
class LineBattlefield(OpenGround):
    reach: int

    def distance(self, one: Profile, other: Profile) -> int:
        return abs(one.position - other.position)

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        here = who.position
        gaps = [abs(other.position - here) for other in among]
        return among[gaps.index(min(gaps))] if among else None

    def in_reach(self, one: Profile, other: Profile) -> bool:
        return abs(one.position - other.position) <= self.reach

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        return _places_within(place, self.reach)

    def heading(self, who: Profile, enemies: Sequence[Combatant]) -> int:
        """Returns the direction of the nearest enemy: 1 is right, and -1 is left."""
        enemy = self.nearest(who, enemies)
        if enemy and enemy.position != who.position:
            return 1 if enemy.position > who.position else -1
        return 1 if who.side == PARTY else -1

    def plan_move(self, mover: Mover, goal: int | str) -> Move:
        who, enemies, length = mover.who, mover.goals, self.read_place(goal)
        start, farthest = who.position, abs(length)
        way = self.heading(who, enemies) * (1 if length >= 0 else -1)
        ahead = [enemy for enemy in mover.blockers if (enemy.position - start) * way > 0]
        blocker = self.nearest(who, ahead)
        if blocker and (room := max(0, self.distance(who, blocker) - self.reach)) <= farthest:
            return Move(start, start + way * room, room, blocker.id)
        return Move(start, start + way * farthest, farthest)

    def place_at_distance(
        self,
        who: Combatant,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        away = -self.heading(who, facing)
        nearest = self.nearest(who, enemies)
        if nearest and length <= self.reach:
            return nearest.position + away * length
        # Beyond the outermost enemy, so that no other is nearer.
        return away * (max(away * enemy.position for enemy in enemies) + length)

    def describe(self, place: Place) -> str:
        return f"{format_number(place)} {self.unit.name}"


@lru_cache(maxsize=1024)
def _places_within(place: Place, length: int) -> tuple[tuple[Place, int], ...]:
    return tuple((place + offset, abs(offset)) for offset in range(-length, length + 1))
