"""The range selector on an attack: its target, its band and what makes it harder."""

from tracker.commands.vocabulary import find_spec
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import RangeRules
from tracker.text import fold
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.tui.fight.modes.dice_entry import DiceEntryMode


class AimMode(Mode):
    command: RuleCommand

    def __init__(self, model: FightModel) -> None:
        self._model = model
        attacks = model.ruleset.attacks
        attack = attacks.aim(model.fight, RuleCommand("attack"))
        has_band = model.ranges and model.ranges.is_aimed_by_band and attack.style != "melee"
        self._ranges = model.ranges if has_band else None
        self._attacker, self._target = attack.both
        self._band: str | None = None
        self._switched_on: set[str] = set()
        self._extra_difficulty = 0
        switches = self._ranges.hindrances if self._ranges else attacks.switches
        self._switch_by_key = {name[0]: name for name in switches}
        self._weapons = ["", *attacks.weapon_names(model.fight.combatants[self._attacker])]
        self._weapon = 0  # The first stands for whichever is due.
        label = model.keymap.label
        for_shots = (
            (f"{label('left')} {label('right')}", "band"),
            *self._switch_by_key.items(),
            ("+ -", "harder"),
        )
        self.hints = (
            (f"{label('up')} {label('down')}", "target"),
            *(for_shots if self._ranges else self._switch_by_key.items()),
            *([("w", "weapon")] if len(self._weapons) > 2 else []),
            ("esc", "cancel"),
        )
        self._update()

    def handle_key(self, key: str) -> bool:
        model = self._model
        if key in ("enter", " "):
            model.run(self.command)
            return True
        if self._ranges and key in ("left", "right"):
            self._shift_band(self._ranges, 1 if key == "right" else -1)
        elif key in ("up", "down", "tab", "left", "right"):
            self._shift_target(-1 if key in ("up", "left") else 1)
        elif key in self._switch_by_key:
            self._switched_on ^= {self._switch_by_key[key]}
        elif key == "w" and len(self._weapons) > 2:
            self._weapon = (self._weapon + 1) % len(self._weapons)
        elif self._ranges and key in ("+", "-"):
            self._extra_difficulty += 1 if key == "+" else -1
        elif key.isdigit() or key == "=":
            model.mode = DiceEntryMode(model, "the attacker's dice", key, aiming=self)
        elif len(key) == 1 and (key.isalpha() or key == "#"):
            model.mode = CommandLineMode(model, find_spec("attack", model.ruleset), text=key)
        else:
            return False
        self._update()
        return True

    def _shift_target(self, step: int) -> None:
        fight = self._model.fight
        attacker = fight.combatants[self._attacker]
        ids = [
            who.id for who in fight.enemies_of(attacker) if fight.battlefield.can_see(attacker, who)
        ]
        self._target, self._band = ids[(ids.index(self._target) + step) % len(ids)], None

    def _shift_band(self, ranges: RangeRules, step: int) -> None:
        fight = self._model.fight
        length = fight.battlefield.distance(
            fight.combatants[self._attacker], fight.combatants[self._target]
        )
        names = [band.name for band in ranges.bands[1:]]
        current = self._band or ranges.band_at(length).name
        index = names.index(current) if current in names else 0
        self._band = names[max(0, min(index + step, len(names) - 1))]

    def _update(self) -> None:
        words = [self._band] if self._band else []
        words += [name for name in self._switch_by_key.values() if name in self._switched_on]
        words += [fold(self._weapons[self._weapon])] if self._weapon else []
        numbers = (self._extra_difficulty,) if self._extra_difficulty else ()
        self.command = RuleCommand("attack", (self._target,), numbers, tuple(words))
        self._model.in_view = self._target
