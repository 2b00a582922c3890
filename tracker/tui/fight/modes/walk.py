"""The cursor on a map while the party explores. Enter walks there, however far."""

from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.combatants.combatant import Place
from tracker.engine.exploring.rooms import rooms_of
from tracker.engine.exploring.walking import PlannedWalk, in_order_of_march, plan_walk
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.errors import Refusal
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.map_cursor import MapCursorMode


class WalkMode(MapCursorMode):
    def __init__(self, model: FightModel, ground: MapBattlefield) -> None:
        self._is_alone = False
        self.plan: PlannedWalk | None = None
        super().__init__(model, ground)
        self.hints = (
            ("←↑↓→", "point"),
            ("tab", "room"),
            ("enter", "walk"),
            ("a", "card alone"),
            ("o", "door"),
            ("t", "terrain"),
            ("esc", "cancel"),
        )
        for leader in in_order_of_march(model.fight)[:1]:
            self.point_at(ground.place_of(leader))

    def handle_key(self, key: str) -> bool:
        if key != "a":
            return super().handle_key(key)
        self._is_alone = not self._is_alone
        self.point_at(self.place)
        return True

    def confirm(self) -> None:
        self._model.run(self._walk())  # If there is no way, it is refused with the reason.

    def _walk(self) -> RuleCommand:
        selected = self._model.selected
        return move_to(self.place)._replace(who=(selected,) if self._is_alone and selected else ())

    def _command_for_square(self) -> RuleCommand | None:
        try:
            self.plan = plan_walk(self._model.fight, self._walk())
        except Refusal:
            self.plan = None
        return self._walk() if self.plan else None

    def _places_for_tab(self) -> list[Place]:
        fight = self._model.fight
        rooms = [room.floor[0] for room in rooms_of(fight)]
        sleepers = {
            who.wakes_with: fight.battlefield.place_of(who) for who in fight.order if who.is_asleep
        }
        return list(dict.fromkeys([*rooms, *sleepers.values()]))


def cursor_for(model: FightModel, ground: MapBattlefield) -> MapCursorMode:
    return WalkMode(model, ground) if model.is_exploring else MapCursorMode(model, ground)
