"""Keeps a forecast coming from a worker process."""

import threading
from collections.abc import Callable

from tracker.odds.forecast import Forecast, ForecastStart
from tracker.odds.jobs import Failure, Job, Report, Worker

_MAX_SECONDS = 4.0  # For one start, so that a huge fight does not keep a core busy.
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
        self._is_fresh = False
        self.is_settled = False
        self.failure = ""

    def request(self, starts: list[ForecastStart], fights: int = 2_000) -> None:
        self._job_id += 1
        self._is_fresh = self.is_settled = False
        self.failure = ""
        self._last_index = len(starts) - 1
        if not self._worker:
            self._worker = Worker(
                lambda report: self._post(lambda: self._on_report(report)), low_priority=True
            )
        self._worker.submit(Job(self._job_id, tuple(starts), range(fights), seconds=_MAX_SECONDS))

    def cancel(self) -> None:
        if self._worker and not self.is_settled:
            self.request([])
        self.results, self.is_settled = {}, True
        self._end_worker_when_idle()

    def close(self) -> None:
        self._job_id += 1
        self.results = {}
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
            self.results = (self.results if self._is_fresh else {}) | {
                report.start_index: report.forecast
            }
            self._is_fresh = True
            self.is_settled = report.done and report.start_index == self._last_index
            if self.is_settled:
                self._end_worker_when_idle()
        else:
            return
        self._on_change()


def can_forecast(start: ForecastStart) -> bool:
    fight = start.fight
    is_open = not fight.decided and len(fight.sides()) > 1
    return is_open and not start.ruleset.why_no_forecast(fight)
