"""What the next key means while something is half entered."""

from typing import TYPE_CHECKING

from tracker.commands.completion import completions
from tracker.engine.values import RuleCommand
from tracker.errors import Refusal
from tracker.rulesets.common.rounds import enemies
from tracker.tui.fight.editor import LineEditor

if TYPE_CHECKING:
    from tracker.tui.fight.controller import FightController


class Mode:
    """Escape ends any mode. A key that a mode does not take ends it too, and goes on as usual."""

    hints: tuple[tuple[str, str], ...] = ()
    command: RuleCommand | None = None  # What Enter would do on this turn.

    def __init__(self, controller: "FightController") -> None:
        self.controller = controller

    def handle_key(self, key: str) -> bool:
        raise NotImplementedError

    def cancel(self) -> None:
        """Takes back whatever the mode has changed on the screen."""


class CommandLineMode(Mode):
    """A command line. A key such as `d` has typed its `head` already."""

    def __init__(
        self, controller: "FightController", label: str = ":", head: str = "", text: str = ""
    ) -> None:
        super().__init__(controller)
        self.label, self.head, self.editor = label, head, LineEditor(text)
        self._recalled = len(controller.lines_typed)
        self._draft = ""
        self._cycle: list[str] = []

    @property
    def line(self) -> str:
        return self.head + self.editor.text

    def offers(self) -> list[str]:
        if self._cycle:
            return self._cycle
        found = completions(self.controller.session, self.line) if len(self.line) < 200 else []
        return [each[len(self.head) :] for each in found if each.startswith(self.head)]

    def handle_key(self, key: str) -> bool:
        if key in ("pageup", "pagedown"):
            self.controller.log.page(1 if key == "pageup" else -1)
        elif key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return True
        elif key == "enter":
            self._submit()
        elif key in ("up", "down"):
            self._recall(1 if key == "down" else -1)
        elif key == "backspace" and not self.editor.text:
            self.controller.mode = None
        else:
            self.editor.handle_key(key)
        self._cycle = []
        return True

    def paste(self, text: str) -> None:
        self.editor.insert(text)
        self._cycle = []

    def _submit(self) -> None:
        if not self.line.strip():
            self.controller.mode = None
        elif self.controller.run(self.line) and self.line not in self.controller.lines_typed[-1:]:
            self.controller.lines_typed.append(self.line)

    def _complete(self, step: int) -> None:
        if self._cycle:
            place = self._cycle.index(self.editor.text)
            self.editor.set(self._cycle[(place + step) % len(self._cycle)])
        elif offers := self.offers():
            self._cycle = offers if len(offers) > 1 else []
            self.editor.set(offers[0] if self._cycle else f"{offers[0]} ")

    def _recall(self, step: int) -> None:
        lines = self.controller.lines_typed
        if self._recalled == len(lines):
            self._draft = self.editor.text
        place = self._recalled + step
        while 0 <= place < len(lines) and not lines[place].startswith(self.head):
            place += step
        if 0 <= place <= len(lines):
            self._recalled = place
            self.editor.set(lines[place][len(self.head) :] if place < len(lines) else self._draft)


class DiceEntryMode(CommandLineMode):
    """Real dice. Once nothing is typed, Space is a hotkey again."""

    hints = (("9", "a total"), ("4 5", "the faces"), ("enter", "done"), ("esc", "cancel"))

    def __init__(
        self, controller: "FightController", label: str, text: str, aimed: "AimMode | None" = None
    ) -> None:
        super().__init__(controller, label, text=text)
        self._aimed, self._was_refused = aimed, False
        self.command = aimed.command if aimed else None

    def offers(self) -> list[str]:
        return []

    def handle_key(self, key: str) -> bool:
        was_refused, self._was_refused = self._was_refused, key == "enter"
        if key == "enter":
            self.controller.run(*((self._aimed.line, self.line) if self._aimed else (self.line,)))
        elif was_refused and key.isdigit():
            self.editor.set(key)  # The dice are typed anew; any other key mends what is there.
        else:
            self.editor.handle_key(key)
            if not self.editor.text:
                self.controller.mode = self._aimed
        return True


class CardNumberMode(Mode):
    """`#` and a card's number. The card is selected as the digits come."""

    hints = (("0-9", "a card's number"), ("any other key", "acts on it"), ("esc", "cancel"))

    def __init__(self, controller: "FightController") -> None:
        super().__init__(controller)
        self.digits, self._before = "", controller.selected

    def handle_key(self, key: str) -> bool:
        if key == "enter":
            self.controller.mode = None
            return True
        if not (key.isascii() and key.isdigit()):
            return False
        wanted = self.digits + key
        numbers = {str(who.id) for who in self.controller.fight.present()}
        if any(number.startswith(wanted) for number in numbers):
            self.digits = wanted
        else:
            self.controller.tell(f"No card has the number {wanted}.", "bad")
        if wanted in numbers:
            self.controller.select(int(wanted))
        return True

    def cancel(self) -> None:
        self.controller.select(self._before)


class MoveMode(Mode):
    """The range selector on a move. The arrows go the way that they point on the line."""

    hints = (("← →", "metres"), ("enter", "move"), ("g", "move the group"), ("esc", "cancel"))

    def __init__(self, controller: "FightController", suggested: RuleCommand) -> None:
        super().__init__(controller)
        self.metres = suggested.numbers[0] if suggested.verb == "move" else 0
        self.command = RuleCommand("move", numbers=(self.metres,))

    def handle_key(self, key: str) -> bool:
        fight, ground = self.controller.fight, self.controller.session.ruleset.ground
        assert ground
        assert fight.turn is not None
        who = fight.combatants[fight.turn]
        if key in ("left", "right"):
            step = ground.heading(fight, who) * (1 if key == "right" else -1)
            wanted = self.metres + step
            gets_there = abs(ground.stride(fight, who, wanted).end - who.position) == abs(wanted)
            if abs(wanted) <= ground.allowance(fight, who) and gets_there:
                self.metres, self.command = wanted, RuleCommand("move", numbers=(wanted,))
        elif key in ("enter", " "):
            self.controller.run(f"move {self.metres}")
        elif key in self.controller.keymap.keys["group"]:
            self.controller.run(f"group {self.metres}")
        else:
            return False
        return True


class AimMode(Mode):
    """The range selector on an attack: its target, its band and what makes it harder."""

    def __init__(self, controller: "FightController") -> None:
        super().__init__(controller)
        fight, ruleset = controller.fight, controller.session.ruleset
        self.attacker, self.target, _, _ = ruleset.attacks.aim(fight, RuleCommand("attack"))
        self.band: str | None = None
        self.hindrances: list[str] = []
        self.extra = 0
        self._ground = ground = ruleset.ground
        shot = (("← →", "band"), (" ".join(self.toggles()), "+2 each"), ("+ -", "any"))
        self.hints = (
            ("↑ ↓", "target"),
            *(shot if ground else ()),
            ("enter", "attack"),
            ("esc", "cancel"),
        )
        self._update()

    def toggles(self) -> dict[str, str]:
        return {name[0]: name for name in self._ground.hindrances} if self._ground else {}

    @property
    def line(self) -> str:
        assert self.command
        return " ".join(
            [
                f"attack #{self.target}",
                *self.command.words,
                *map("{:+}".format, self.command.numbers),
            ]
        )

    def handle_key(self, key: str) -> bool:
        if key in ("enter", " "):
            self.controller.run(self.line)
        elif key in ("up", "down", "tab") or (key in ("left", "right") and not self._ground):
            self._turn_to(-1 if key in ("up", "left") else 1)
        elif key in ("left", "right"):
            self._shift_band(1 if key == "right" else -1)
        elif name := self.toggles().get(key):
            self.hindrances = [
                each
                for each in self.toggles().values()
                if (each in self.hindrances) != (each == name)
            ]
        elif key in ("+", "-") and self._ground:
            self.extra += 1 if key == "+" else -1
        elif key.isdigit():
            self.controller.mode = DiceEntryMode(self.controller, "the attacker's dice", key, self)
        elif len(key) == 1 and (key.isalpha() or key == "#"):
            self.controller.mode = CommandLineMode(self.controller, "attack", "attack ", key)
        else:
            return False
        self._update()
        return True

    def _turn_to(self, step: int) -> None:
        fight = self.controller.fight
        numbers = [who.id for who in enemies(fight, fight.combatants[self.attacker])]
        self.target, self.band = numbers[(numbers.index(self.target) + step) % len(numbers)], None

    def _shift_band(self, step: int) -> None:
        assert self._ground
        shooter, target = (
            self.controller.fight.combatants[n] for n in (self.attacker, self.target)
        )
        names = [band.name for band in self._ground.bands[1:]]
        now = self.band or self._ground.band_at(abs(shooter.position - target.position)).name
        place = names.index(now) if now in names else 0
        self.band = names[max(0, min(place + step, len(names) - 1))]

    def _update(self) -> None:
        words = (*([self.band] if self.band else []), *self.hindrances)
        self.command = RuleCommand(
            "attack", (self.target,), (self.extra,) * bool(self.extra), words
        )
        self.controller.in_view = self.target


def aim_or_pick_pair(controller: "FightController") -> None:
    if controller.fight.turn is None and controller.selected is not None:
        controller.run(f"attack #{controller.selected}")
        return
    try:
        controller.mode = AimMode(controller)
    except Refusal as refusal:
        controller.tell(refusal, "bad")
