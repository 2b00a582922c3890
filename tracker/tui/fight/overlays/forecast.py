"""The forecast in detail, and its switch."""

from tracker.config.settings import save_setting
from tracker.odds.forecast import Forecast, ForecastStart
from tracker.tui.drawing import two_columns, wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.tui.forecaster import Forecaster
from tracker.views.chances import charts
from tracker.views.lines import Line, Span, side_role

_MAX_ROUNDS = 8
_FIGHTS_A_ROUND = 400


class ForecastPage(ScrollingPage):
    title = "Forecast"
    hints = (("o", "on or off"), ("↑ ↓", "scroll"), ("esc", "close"))
    opened_by = "forecast"

    def __init__(self, model: FightModel) -> None:
        from tracker.views.summary import round_starts

        super().__init__(model)
        self._round_starts = round_starts(model.session.history, _MAX_ROUNDS)
        self._past = Forecaster(model.host.post, model.host.redraw)
        self._request_past()

    def _request_past(self) -> None:
        can_forecast = not self.model.ruleset.why_no_forecast(self.model.fight)
        if self.model.host.settings.forecast and self._round_starts and can_forecast:
            starts = [ForecastStart(fight, self.model.ruleset) for fight in self._round_starts]
            self._past.request(starts, _FIGHTS_A_ROUND)

    def close(self) -> None:
        self._past.close()

    def handle_key(self, key: str) -> bool:
        if key != "o":
            return super().handle_key(key)
        settings = self.model.host.settings
        settings.forecast = not settings.forecast
        self._past.close()
        self.model.forecaster.close()
        self.model.request_forecast()
        self._request_past()
        with self.model.showing_refusals():
            save_setting("forecast", settings.forecast)
        return True

    def content(self, width: int, height: int) -> list[Line]:
        model, forecast = self.model, self.model.forecaster.results.get(0)
        if not model.host.settings.forecast:
            return [[Span("The forecast is switched off. Press o to switch it on.")]]
        if why := model.ruleset.why_no_forecast(model.fight) or (forecast and forecast.problem):
            return wrap([Span(f"There is no forecast: {why.rstrip('.')}.")], width)
        if not forecast:
            why = "There is nothing to forecast now." if model.forecaster.is_settled else "Working…"
            if model.forecaster.failure:
                why = f"{model.forecaster.failure}. It tries again at the next step."
            return [*wrap([Span(why, "muted")], width), [], *self._past_chart(None, width)]
        head = wrap([Span(charts.basis_text(forecast), "muted")], width)
        if left_out := charts.not_played_text(model.fight, model.ruleset):
            head += wrap([Span(left_out, "warning")], width)
        half = width // 2 - 1
        left = [
            *charts.wins_chart(forecast, model.fight, half),
            [],
            *charts.down_chart(forecast, model.fight, half),
        ]
        rows = max(4, min(10, height - len(self._round_starts) - len(head) - 5))
        right = [*charts.rounds_chart(forecast, half, rows), [], *self._past_chart(forecast, half)]
        return [*head, *two_columns(left, right, half, gap=2)]

    def _past_chart(self, now: Forecast | None, width: int) -> list[Line]:
        if not (sides := self.model.fight.sides()):
            return []
        side, known = sides[0], self._past.results
        points = [
            (f"round {self._round_starts[index].round}", known[index]) for index in sorted(known)
        ]
        points += [("now", now)] if now else []
        role = side_role(side, self.model.fight.other_sides)
        rows = [(label, forecast.chance(side), role) for label, forecast in points]
        return [
            [Span(f"The chance of {side} so far", "accent bold")],
            *charts.bars(rows, width),
        ]
