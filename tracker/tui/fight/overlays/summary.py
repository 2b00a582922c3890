"""How the fight has gone. It lets keys through, so that undo and the rest still work."""

from rich.cells import cell_len

from tracker.text import pluralize
from tracker.tui.drawing import fit
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.overlays.base import Overlay
from tracker.views.lines import Line, Span, bar, pad, shorten_name, side_role
from tracker.views.summary import summarize


class Summary(Overlay):
    title = "Summary"
    hints = (("esc", "cards"),)
    takes_every_key = False
    opened_by = "summary"

    def __init__(self, controller: FightController) -> None:
        super().__init__(controller)
        self._story = summarize(controller.session.history, with_lines=False)

    def height(self, room: int) -> int:
        return min(len(self._story.combatants) + 4, max(room - 4, room // 2))

    def handle_key(self, key: str) -> bool:
        action = self.controller.keymap.actions.get(key)
        name = action.id if action else ""
        if self.controller.mode:
            return False
        if key == "escape" or name in ("up", "down", "summary"):
            return super().handle_key(key)
        # Any key that acts on a card brings the cards back first.
        if action and name not in ("step", "next", "round", "theme") and not name.startswith("log"):
            self.controller.dismiss()
        return False

    def content(self, width: int, height: int) -> list[Line]:
        story, rounds = self._story, pluralize(self.controller.fight.round, "round")
        name_width = min(22, max([4, *(cell_len(role.name) for role in story.combatants)])) + 2
        meter = max(0, min(24, (width - name_width - 34) // 2))
        most = max([1, *(max(role.dealt, role.taken) for role in story.combatants)])
        titles = (
            f"{'':{name_width}}{story.life_unit:>7}  {'':12}{'dealt':>5} {'':{meter}}{'taken':>6}"
        )
        lines = [
            [Span(story.outcome, "accent bold"), Span(f"  {rounds}", "muted")],
            [Span(titles, "muted")],
        ]
        for role in story.combatants:
            lines.append(
                [
                    Span(
                        pad(shorten_name(role.name, name_width - 2), name_width),
                        side_role(role.side),
                    ),
                    Span(f"{role.life:>7}  "),
                    Span(f"{role.status:12}", "muted" if role.status == "active" else "bad"),
                    Span(f"{role.dealt:>5} "),
                    *fit([Span(bar(role.dealt / most, meter), "good")], meter),
                    Span(f"{role.taken:>6} "),
                    Span(bar(role.taken / most, meter), "bad"),
                ]
            )
        return lines
