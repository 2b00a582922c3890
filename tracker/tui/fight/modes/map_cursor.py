"""The cursor on a map. On a turn, Enter goes toward its square, or shoots whoever is there."""

from contextlib import suppress

from tracker.commands.handlers import terrain
from tracker.commands.vocabulary import find_spec
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Mover
from tracker.engine.battlefield.squares import ROW_STRIDE, square_name
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.errors import Refusal
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.command_line import CommandLineMode

ARROWS = {"left": -1, "right": 1, "up": -ROW_STRIDE, "down": ROW_STRIDE}
LEAP = 5  # Squares, with Shift.


def moved_cursor(ground: MapBattlefield, place: Place, key: str) -> Place | None:
    """Returns where an arrow key takes the cursor, or None for any other key."""
    if not (step := ARROWS.get(key.removeprefix("shift+"))):
        return None
    for _ in range(LEAP if key.startswith("shift+") else 1):
        place += step if ground.terrain.contains(place + step) else 0
    return place


def free_mover(model: FightModel) -> Mover | None:
    """Whoever has the turn, if it is able to move."""
    fight, ranges = model.fight, model.ranges
    if not (ranges and model.suggested and fight.turn):
        return None
    mover = ranges.mover(fight, fight.combatants[fight.turn])
    return None if mover.who.opponents else mover


class MapCursorMode(Mode):
    def __init__(self, model: FightModel, ground: MapBattlefield) -> None:
        self._model, self._ground, self.mover = model, ground, free_mover(model)
        start = self.mover.who if self.mover else model.fight.combatants.get(model.selected or 0)
        self.hints = (
            ("←↑↓→", "point"),
            ("tab", "enemy"),
            ("enter", "go" if self.mover else "select"),
            ("o", "door"),
            ("t", "terrain"),
            ("p", "place"),
            ("esc", "cancel"),
        )
        self.point_at(ground.place_of(start) if start else ROW_STRIDE + 1)

    @property
    def occupant(self) -> Combatant | None:
        present = self._model.fight.present()
        there = [who for who in present if self.place in self._ground.squares_of(who)]
        if self.mover and self.place != self._ground.place_of(self.mover.who):
            there = [who for who in there if who is not self.mover.who]  # It is leaving.
        return max(there, key=lambda who: who.is_on_the_field, default=None)

    @property
    def size(self) -> int:
        """Returns the cursor's side in squares, which is the mover's unless it is on another."""
        other = self.occupant
        if not self.mover or (other and other is not self.mover.who and other.is_on_the_field):
            return 1
        return self.mover.who.size

    def point_at(self, place: Place) -> None:
        self.place = place
        self.command = self._command_for_square()

    def handle_key(self, key: str) -> bool:
        model, square = self._model, square_name(self.place)
        if place := moved_cursor(self._ground, self.place, key):
            self.point_at(place)
        elif key == "tab":
            if places := self._places_for_tab():
                index = places.index(self.place) + 1 if self.place in places else 0
                self.point_at(places[index % len(places)])
        elif key in ("enter", " "):
            self.confirm()
        elif key == "o":
            model.run(terrain.toggle_door(self.place))
        elif key == "t":
            model.mode = CommandLineMode(
                model, find_spec("paint", model.ruleset), text=f"{square} "
            )
        elif key == "p":
            if who := model.selected_card():
                model.run(RuleCommand("place", (who.id,), words=(square,)))
        elif key in model.keymap.keys["map"]:
            model.is_map_enlarged = not model.is_map_enlarged
        else:
            return False
        return True

    def confirm(self) -> None:
        if self.command:
            self._model.run(self.command)
        elif self.mover:
            self._model.run(move_to(self.place))  # It is refused, with the reason.
        else:
            self._model.mode = None
            if occupant := self.occupant:
                self._model.select(occupant.id)

    def _command_for_square(self) -> RuleCommand | None:
        if not (mover := self.mover):
            return None
        if (occupant := self.occupant) and any(occupant is each for each in mover.enemies):
            with suppress(Refusal):
                attack = RuleCommand("attack", (occupant.id,))
                self._model.ruleset.attacks.aim(self._model.fight, attack)
                return attack
        move = self._ground.move_toward(mover, self.place)
        return move_to(move.end) if move.length or move.end == self.place else None

    def _places_for_tab(self) -> list[Place]:
        fight, ground = self._model.fight, self._ground
        who = self.mover.who if self.mover else fight.combatants.get(self._model.selected or 0)
        if not who:
            return []
        enemies = sorted(fight.enemies_of(who), key=lambda enemy: ground.distance(who, enemy))
        return [ground.place_of(enemy) for enemy in enemies]
