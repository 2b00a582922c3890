"""The forecast in detail, and its switch."""

from tracker.config.settings import save_setting
from tracker.errors import Refusal
from tracker.odds.forecast import Forecast, ForecastStart
from tracker.tui.drawing import fit, wrap
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.overlays.base import Overlay
from tracker.tui.forecaster import Forecaster
from tracker.views import charts
from tracker.views.lines import Line, Span, side_role
from tracker.views.summary import round_starts

_MOST_ROUNDS = 8
_FIGHTS_A_ROUND = 400


class ForecastDetail(Overlay):
    title = "Forecast"
    hints = (("o", "on or off"), ("↑ ↓", "scroll"), ("esc", "close"))
    opened_by = "forecast"

    def __init__(self, controller: FightController) -> None:
        super().__init__(controller)
        self._starts = round_starts(controller.session.history, _MOST_ROUNDS)
        self._swing = Forecaster(controller.host.post, controller.host.redraw)
        self._ask()

    def _ask(self) -> None:
        if self.controller.host.settings.forecast and self._starts:
            self._swing.ask([ForecastStart(fight) for fight in self._starts], _FIGHTS_A_ROUND)

    def close(self) -> None:
        self._swing.close()

    def handle_key(self, key: str) -> bool:
        if key != "o":
            return super().handle_key(key)
        settings = self.controller.host.settings
        settings.forecast = not settings.forecast
        self._swing.close()
        self.controller.forecaster.close()
        self.controller.ask_forecast()
        self._ask()
        try:
            save_setting("forecast", settings.forecast)
        except Refusal as refusal:
            self.controller.tell(refusal, "bad")
        return True

    def content(self, width: int, height: int) -> list[Line]:
        controller, forecast = self.controller, self.controller.forecaster.results.get(0)
        if not controller.host.settings.forecast:
            return [[Span("The forecast is switched off. Press o to switch it on.")]]
        if not forecast:
            why = (
                "It has failed, and tries again at the next step."
                * controller.forecaster.has_failed
            )
            why = why or (
                "Working…"
                if not controller.forecaster.is_settled
                else "There is nothing to forecast now."
            )
            return [[Span(why, "muted")], [], *self._swing_chart(None, width)]
        basis = f"{forecast.fights:,} fights, {charts.margin_text(forecast)}. {charts.ASSUMPTION}"
        half = width // 2 - 1
        left = [
            *charts.wins_chart(forecast, controller.fight, half),
            [],
            *charts.down_chart(forecast, controller.fight, half),
        ]
        rows = max(4, min(10, height - len(self._starts) - 6))
        right = [*charts.rounds_chart(forecast, half, rows), [], *self._swing_chart(forecast, half)]
        tall = max(len(left), len(right))
        left, right = (left + [[]] * tall)[:tall], (right + [[]] * tall)[:tall]
        columns = [
            [*fit(one, half), Span("  "), *other] for one, other in zip(left, right, strict=True)
        ]
        return [*wrap([Span(basis, "muted")], width), *columns]

    def _swing_chart(self, now: Forecast | None, width: int) -> list[Line]:
        if not (sides := self.controller.fight.sides()):
            return []
        side, known = sides[0], self._swing.results
        points = [(f"round {self._starts[index].round}", known[index]) for index in sorted(known)]
        points += [("now", now)] if now else []
        rows = [(label, forecast.chance(side), side_role(side)) for label, forecast in points]
        margin = f" ({charts.margin_text(known[0])})" if 0 in known else ""
        return [
            [Span(f"The chance of {side} so far{margin}", "accent bold")],
            *charts.bars(rows, width),
        ]
