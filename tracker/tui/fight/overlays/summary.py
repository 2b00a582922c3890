"""How the fight has gone. It lets keys through, so that undo and the rest still work."""

from rich.cells import cell_len

from tracker.text import pluralize
from tracker.tui.drawing import fit
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.views.lines import Line, Span, bar, pad, shorten_name


class SummaryPage(ScrollingPage):
    title = "Summary"
    hints = (("esc", "cards"),)
    takes_every_key = False
    opened_by = "summary"

    def __init__(self, model: FightModel) -> None:
        from tracker.views.summary import summarize

        super().__init__(model)
        self._summary = summarize(model.session.history, with_lines=False)

    def height(self, available: int) -> int:
        return min(len(self._summary.combatants) + 4, max(available - 4, available // 2))

    def handle_key(self, key: str) -> bool:
        action = self.model.keymap.action_for(key)
        if self.model.mode:
            return False
        if key == "escape" or action in ("up", "down", "summary"):
            return super().handle_key(key)
        # Any key that acts on a card brings the cards back first.
        if (
            action
            and action not in ("step", "next", "round", "theme")
            and not action.startswith("log")
        ):
            self.model.close_overlay()
        return False

    def content(self, width: int, height: int) -> list[Line]:
        fight = self.model.fight
        summary, rounds = self._summary, pluralize(fight.earlier_rounds + fight.round, "round")
        name_width = min(22, max([4, *(cell_len(who.name) for who in summary.combatants)])) + 2
        healed = "healed" if any(who.healed for who in summary.combatants) else ""
        meter = max(0, min(24, (width - name_width - 36 - len(healed)) // 2))
        most = summary.most_damage
        titles = (
            f"{'':{name_width}}{summary.life_unit:>7}  {'':12}{'dealt':>5} {'':{meter}}{'taken':>6}"
        )
        lines = [
            [Span(summary.outcome, "accent bold"), Span(f"  {rounds}", "muted")],
            [Span(f"{titles} {'':{meter}} {healed}".rstrip(), "muted")],
        ]
        for who in summary.combatants:
            lines.append(
                [
                    Span(
                        pad(shorten_name(who.name, name_width - 2), name_width),
                        who.role,
                    ),
                    Span(f"{who.life:>7}  "),
                    Span(f"{who.status:12}", "muted" if who.status == "active" else "bad"),
                    Span(f"{who.dealt:>5} "),
                    *fit([Span(bar(who.dealt / most, meter), "good")], meter),
                    Span(f"{who.taken:>6} "),
                    *fit([Span(bar(who.taken / most, meter), "bad")], meter),
                    Span(f" {who.healed:>{len(healed)}}" if who.healed else ""),
                ]
            )
        return lines
