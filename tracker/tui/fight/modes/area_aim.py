"""Aiming an ability's area at a square, or at a place on the line."""

from tracker.engine.actions.abilities import at_level
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.pending import RuleCommand
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.map_cursor import LEAP, moved_cursor


class AreaAimMode(Mode):
    command: RuleCommand

    def __init__(
        self, model: FightModel, user: Combatant, ability: Ability, place: Place, level: int
    ) -> None:
        self._level = level
        self._model, self._user, self._ability = model, user, ability
        self.hints = (
            ("←↑↓→" if model.fight.map else "←→", "aim"),
            ("tab", "enemy"),
            ("enter", "use it"),
            ("esc", "cancel"),
        )
        self.point_at(place)

    def point_at(self, place: Place) -> None:
        model, self.place = self._model, place
        rules = model.ruleset.abilities
        self.command = at_level(
            rules.aimed_use(model.fight, self._user, self._ability, place), self._level
        )

    def handle_key(self, key: str) -> bool:
        model, fight = self._model, self._model.fight
        if fight.map and (place := moved_cursor(fight.map, self.place, key)):
            self.point_at(place)
        elif way := {"left": -1, "right": 1}.get(key.removeprefix("shift+")):
            step = int(fight.battlefield.unit.square) * (LEAP if key.startswith("shift+") else 1)
            self.point_at(self.place + way * step)
        elif key == "tab":
            self._point_at_next_enemy()
        elif key in ("enter", " "):
            self.confirm()
        elif fight.map and key in model.keymap.keys["map"]:
            model.is_map_enlarged = not model.is_map_enlarged
        return True  # A slip here must not act as a hotkey.

    def confirm(self) -> None:
        self._model.run(self.command)

    def _point_at_next_enemy(self) -> None:
        fight, user = self._model.fight, self._user
        ground = fight.battlefield
        enemies = sorted(fight.enemies_of(user), key=lambda enemy: ground.distance(user, enemy))
        facing = [ground.square_facing(enemy, ground.place_of(user)) for enemy in enemies]
        if places := list(dict.fromkeys(facing)):
            index = places.index(self.place) + 1 if self.place in places else 0
            self.point_at(places[index % len(places)])
