"""What the next key means while something is half entered."""

from typing import TYPE_CHECKING

from tracker.commands.completion import completions
from tracker.engine.values import Command
from tracker.errors import Refusal
from tracker.rulesets.common.rounds import enemies
from tracker.tui.fight.editor import Editor

if TYPE_CHECKING:
    from tracker.tui.fight.controller import Desk


class Mode:
    """Escape ends any mode. A key that a mode does not take ends it too, and goes on as usual."""

    hints: tuple[tuple[str, str], ...] = ()
    command: Command | None = None  # What Enter would do on this turn.

    def __init__(self, desk: "Desk") -> None:
        self.desk = desk

    def take(self, key: str) -> bool:
        raise NotImplementedError

    def cancel(self) -> None:
        """Takes back whatever the mode has changed on the screen."""


class Typing(Mode):
    """A command line. A key such as `d` has typed its `head` already."""

    def __init__(self, desk: "Desk", label: str = ":", head: str = "", text: str = "") -> None:
        super().__init__(desk)
        self.label, self.head, self.editor = label, head, Editor(text)
        self._recalled = len(desk.lines_typed)
        self._draft = ""
        self._cycle: list[str] = []

    @property
    def line(self) -> str:
        return self.head + self.editor.text

    def offers(self) -> list[str]:
        if self._cycle:
            return self._cycle
        found = completions(self.desk.session, self.line) if len(self.line) < 200 else []
        return [each[len(self.head) :] for each in found if each.startswith(self.head)]

    def take(self, key: str) -> bool:
        if key in ("pageup", "pagedown"):
            self.desk.log.page(1 if key == "pageup" else -1)
        elif key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return True
        elif key == "enter":
            self._submit()
        elif key in ("up", "down"):
            self._recall(1 if key == "down" else -1)
        elif key == "backspace" and not self.editor.text:
            self.desk.mode = None
        else:
            self.editor.take(key)
        self._cycle = []
        return True

    def paste(self, text: str) -> None:
        self.editor.insert(text)
        self._cycle = []

    def _submit(self) -> None:
        if not self.line.strip():
            self.desk.mode = None
        elif self.desk.run(self.line) and self.line not in self.desk.lines_typed[-1:]:
            self.desk.lines_typed.append(self.line)

    def _complete(self, step: int) -> None:
        if self._cycle:
            place = self._cycle.index(self.editor.text)
            self.editor.set(self._cycle[(place + step) % len(self._cycle)])
        elif offers := self.offers():
            self._cycle = offers if len(offers) > 1 else []
            self.editor.set(offers[0] if self._cycle else f"{offers[0]} ")

    def _recall(self, step: int) -> None:
        lines = self.desk.lines_typed
        if self._recalled == len(lines):
            self._draft = self.editor.text
        place = self._recalled + step
        while 0 <= place < len(lines) and not lines[place].startswith(self.head):
            place += step
        if 0 <= place <= len(lines):
            self._recalled = place
            self.editor.set(lines[place][len(self.head) :] if place < len(lines) else self._draft)


class TypingDice(Typing):
    """Real dice. Once nothing is typed, Space is a hotkey again."""

    hints = (("9", "a total"), ("4 5", "the faces"), ("enter", "done"), ("esc", "cancel"))

    def __init__(self, desk: "Desk", label: str, text: str, aimed: "Aiming | None" = None) -> None:
        super().__init__(desk, label, text=text)
        self._aimed, self._was_refused = aimed, False
        self.command = aimed.command if aimed else None

    def offers(self) -> list[str]:
        return []

    def take(self, key: str) -> bool:
        was_refused, self._was_refused = self._was_refused, key == "enter"
        if key == "enter":
            self.desk.run(*((self._aimed.line, self.line) if self._aimed else (self.line,)))
        elif was_refused and key.isdigit():
            self.editor.set(key)  # The dice are typed anew; any other key mends what is there.
        else:
            self.editor.take(key)
            if not self.editor.text:
                self.desk.mode = self._aimed
        return True


class Picking(Mode):
    """`#` and a card's number. The card is selected as the digits come."""

    hints = (("0-9", "a card's number"), ("any other key", "acts on it"), ("esc", "cancel"))

    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.digits, self._before = "", desk.selected

    def take(self, key: str) -> bool:
        if key == "enter":
            self.desk.mode = None
            return True
        if not (key.isascii() and key.isdigit()):
            return False
        wanted = self.digits + key
        numbers = {str(who.id) for who in self.desk.fight.present()}
        if any(number.startswith(wanted) for number in numbers):
            self.digits = wanted
        else:
            self.desk.tell(f"No card has the number {wanted}.", "bad")
        if wanted in numbers:
            self.desk.select(int(wanted))
        return True

    def cancel(self) -> None:
        self.desk.select(self._before)


class Striding(Mode):
    """The range selector on a move. The arrows go the way that they point on the line."""

    hints = (("← →", "metres"), ("enter", "move"), ("g", "move the group"), ("esc", "cancel"))

    def __init__(self, desk: "Desk", suggested: Command) -> None:
        super().__init__(desk)
        self.metres = suggested.numbers[0] if suggested.verb == "move" else 0
        self.command = Command("move", numbers=(self.metres,))

    def take(self, key: str) -> bool:
        fight, ground = self.desk.fight, self.desk.session.ruleset.ground
        assert ground
        assert fight.turn is not None
        who = fight.combatants[fight.turn]
        if key in ("left", "right"):
            step = ground.heading(fight, who) * (1 if key == "right" else -1)
            wanted = self.metres + step
            gets_there = abs(ground.stride(fight, who, wanted).end - who.position) == abs(wanted)
            if abs(wanted) <= ground.allowance(fight, who) and gets_there:
                self.metres, self.command = wanted, Command("move", numbers=(wanted,))
        elif key in ("enter", " "):
            self.desk.run(f"move {self.metres}")
        elif key in self.desk.keymap.keys["group"]:
            self.desk.run(f"group {self.metres}")
        else:
            return False
        return True


class Aiming(Mode):
    """The range selector on an attack: its target, its band and what makes it harder."""

    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        fight, ruleset = desk.fight, desk.session.ruleset
        self.attacker, self.target, _, _ = ruleset.attacks.aim(fight, Command("attack"))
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

    def take(self, key: str) -> bool:
        if key in ("enter", " "):
            self.desk.run(self.line)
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
            self.desk.mode = TypingDice(self.desk, "the attacker's dice", key, self)
        elif len(key) == 1 and (key.isalpha() or key == "#"):
            self.desk.mode = Typing(self.desk, "attack", "attack ", key)
        else:
            return False
        self._update()
        return True

    def _turn_to(self, step: int) -> None:
        fight = self.desk.fight
        numbers = [who.id for who in enemies(fight, fight.combatants[self.attacker])]
        self.target, self.band = numbers[(numbers.index(self.target) + step) % len(numbers)], None

    def _shift_band(self, step: int) -> None:
        assert self._ground
        shooter, target = (self.desk.fight.combatants[n] for n in (self.attacker, self.target))
        names = [band.name for band in self._ground.bands[1:]]
        now = self.band or self._ground.band_at(abs(shooter.position - target.position)).name
        place = names.index(now) if now in names else 0
        self.band = names[max(0, min(place + step, len(names) - 1))]

    def _update(self) -> None:
        words = (*([self.band] if self.band else []), *self.hindrances)
        self.command = Command("attack", (self.target,), (self.extra,) * bool(self.extra), words)
        self.desk.in_view = self.target


def aim_or_pick_pair(desk: "Desk") -> None:
    if desk.fight.turn is None and desk.selected is not None:
        desk.run(f"attack #{desk.selected}")
        return
    try:
        desk.mode = Aiming(desk)
    except Refusal as refusal:
        desk.tell(refusal, "bad")
