"""The triggers and zones, with keys to fire, arm and disarm them."""

from collections.abc import Callable

from tracker.commands.handlers import triggers
from tracker.commands.spec import Command, CommandSpec
from tracker.engine.pending import ENCOUNTER, RuleCommand
from tracker.errors import Refusal
from tracker.tui.drawing import spread, with_style, wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.views.lines import Line, Span
from tracker.views.triggers import TriggerRow, trigger_rows

_INDENT = 4


class TriggersPage(ScrollingPage):
    title = "Triggers and zones"
    opened_by = "triggers"
    hints = (
        ("↑ ↓", "choose"),
        ("f", "fire"),
        ("a", "arm"),
        ("d", "disarm"),
        ("n", "new"),
        ("esc", "close"),
    )

    def __init__(self, model: FightModel, begin: Callable[[CommandSpec[...], str], None]) -> None:
        """`begin` opens the command line for a command, with some text already typed."""
        super().__init__(model)
        self._index, self._begin = 0, begin
        # The order is that at opening, so that a row does not jump away as it is disarmed.
        self._idle = {
            _as_typed(row) for row in trigger_rows(model.session.history) if not row.is_live
        }

    def content(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        rows = self._rows()
        for index, row in enumerate(rows):
            block = _block(row, width, is_chosen=index == self._index)
            if index == self._index:
                self.top = min(len(lines), max(self.top, len(lines) + len(block) - height))
            lines += block
        return lines or [[Span("There are no triggers.", "muted")]]

    def handle_key(self, key: str) -> bool:
        model, rows = self.model, self._rows()
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "home": -len(rows), "end": len(rows)}
        steps |= {"pageup": -5, "[": -5, "pagedown": 5, "]": 5}
        if step := steps.get(model.keymap.navigation_key(key)):
            self._index = max(0, min(self._index + step, len(rows) - 1))
        elif key == "n":
            model.close_overlay()
            self._begin(triggers.arm, "")
        elif not (rows and key in ("f", "a", "d")):
            return super().handle_key(key)
        elif key == "d":
            self._run_and_stay(triggers.disarm(_as_typed(rows[self._index])))
        elif rows[self._index].zone:
            model.show_message("A zone works by itself. To end it, press d.", "warning")
        elif key == "a":
            self._run_and_stay(triggers.arm(_as_typed(rows[self._index])))
        else:
            self._fire(rows[self._index])
        return True

    def _rows(self) -> list[TriggerRow]:
        rows = trigger_rows(self.model.session.history)
        self._index = max(0, min(self._index, len(rows) - 1))
        return sorted(rows, key=lambda row: _as_typed(row) in self._idle)

    def _run_and_stay(self, command: Command) -> None:
        self.model.run(command)
        if not self.model.overlay:  # A step closes whatever page is open.
            self.model.show_overlay(self)

    def _fire(self, row: TriggerRow) -> None:
        model = self.model
        model.close_overlay()
        if self._needs_a_target(row):
            self._begin(triggers.fire, f"{_as_typed(row)} on ")
        else:
            model.run(triggers.fire(_as_typed(row)))

    def _needs_a_target(self, row: TriggerRow) -> bool:
        assert row.ability
        owner = row.owner.id if row.owner else ENCOUNTER
        command = RuleCommand("trigger", (), (owner,), (row.ability.name,))
        try:
            use = self.model.ruleset.turns.prepared.firing_by_hand(self.model.fight, command).use
        except Refusal:
            return True
        return row.ability.has_effect and not (use.targets or use.area)


def _as_typed(row: TriggerRow) -> str:
    if row.zone:
        return f"zone {row.zone.number}"
    assert row.ability
    return triggers.trigger_as_typed(row.owner, row.ability)


def _block(row: TriggerRow, width: int, is_chosen: bool) -> list[Line]:
    role = "text" if row.is_live else "muted"
    title = [Span("» " if is_chosen else "  ", "accent bold"), Span(row.title, f"{role} bold")]
    head = spread(title, [Span(f" {row.state}", "warning" if row.is_live else "muted")], width)
    text = [
        Span(" " * _INDENT),
        Span(f"{row.when[:1].upper()}{row.when[1:]}: ", "dice" if row.is_live else "muted"),
        Span(row.effect or "no set effect", role),
    ]
    return [with_style(head, "highlight") if is_chosen else head, *wrap(text, width, _INDENT)]
