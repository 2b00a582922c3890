"""Keeps a forecast coming from a worker process."""

import threading
from collections.abc import Callable

from tracker.engine.state import EXPLORE
from tracker.odds.forecast import GOOD_TO_SHOW, Forecast, ForecastStart
from tracker.odds.jobs import Failure, Job, Report, Worker

_GOOD_TO_REST = 0.02
_MOST_FIGHTS = 2_500  # An even fight is good to two points after 2,400.
_SECONDS_FOR_A_SKETCH = 4.0  # For each start, so that a huge fight does not keep a core busy.
_REPORTS_BEFORE_FORGETTING = 4  # So long, about a second, the figure before a change may stay.
_IDLE_SECONDS = 3.0  # Then the worker ends, since it takes half as much memory as the app.


class Forecaster:
    """`post` hands a callback to the app's thread; `on_change` is called there."""

    def __init__(
        self, post: Callable[[Callable[[], None]], object], on_change: Callable[[], None]
    ) -> None:
        self._post, self._on_change = post, on_change
        self._worker: Worker | None = None
        self._idle_timer: threading.Timer | None = None
        self._job_id = self._last_index = 0
        self.results: dict[int, Forecast] = {}  # By index. Stale until a new report comes.
        self._reports = 0  # On the job in hand.
        self.figure: Forecast | None = None  # The latest that is good to ten points.
        self.is_stale = False  # The figure is from before the last request.
        self.is_settled = False
        self.failure = ""

    def request(self, starts: list[ForecastStart], fights: int | None = None) -> None:
        """Plays until the chances are good to two points, or so many fights for a sketch."""
        self._job_id += 1
        self._reports, self.is_stale, self.is_settled = 0, True, False
        self.failure = ""
        self._last_index = len(starts) - 1
        if not self._worker:
            self._worker = Worker(
                lambda report: self._post(lambda: self._on_report(report)), low_priority=True
            )
        job = Job(self._job_id, tuple(starts), range(fights or _MOST_FIGHTS))
        self._worker.submit(
            job._replace(seconds=_SECONDS_FOR_A_SKETCH)
            if fights
            else job._replace(margin=_GOOD_TO_REST)
        )

    def cancel(self) -> None:
        if self._worker and not self.is_settled:
            self.request([])
        self.results, self.figure, self.is_settled = {}, None, True
        self._end_worker_when_idle()

    def close(self) -> None:
        self._job_id += 1
        self.results, self.figure = {}, None
        self._end_worker()

    def _end_worker(self) -> None:
        self._cancel_idle_timer()
        if self._worker:
            self._worker.close()
            self._worker = None

    def _end_worker_when_idle(self) -> None:
        job_id = self._job_id

        def end_if_idle() -> None:
            if job_id == self._job_id:
                self._end_worker()

        self._cancel_idle_timer()
        if self._worker:
            self._idle_timer = threading.Timer(_IDLE_SECONDS, self._post, [end_if_idle])
            self._idle_timer.daemon = True
            self._idle_timer.start()

    def _cancel_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()

    def _on_report(self, report: Report | Failure) -> None:
        if isinstance(report, Failure):
            self.close()
            self.failure = report.message
        elif report.job_id == self._job_id:
            self.results = (self.results if self._reports else {}) | {
                report.start_index: report.forecast
            }
            self._reports += 1
            self._update_figure(report.forecast)
            self.is_settled = report.done and report.start_index == self._last_index
            if self.is_settled:
                self._end_worker_when_idle()
        else:
            return
        self._on_change()

    def _update_figure(self, forecast: Forecast) -> None:
        # Once shown it stays, though the margin may widen a little as the chance nears a half.
        if forecast.margin <= GOOD_TO_SHOW or not self.is_stale:
            self.figure, self.is_stale = forecast, False
        elif self._reports >= _REPORTS_BEFORE_FORGETTING:
            self.figure = None


def can_forecast(start: ForecastStart) -> bool:
    fight = start.fight
    is_open = not fight.decided and fight.phase != EXPLORE and len(fight.sides()) > 1
    return is_open and not start.ruleset.why_no_forecast(fight)
