"""Keeps a forecast of the present position coming from a worker process."""

from collections.abc import Callable

from tracker.odds.forecast import Forecast, ForecastStart
from tracker.odds.jobs import Job, Report, Worker

_SECONDS = 4.0  # For one position, so that a huge fight does not keep a core busy.


class Forecaster:
    """`post` hands a callback to the app's thread; `changed` is called there."""

    def __init__(
        self, post: Callable[[Callable[[], None]], object], changed: Callable[[], None]
    ) -> None:
        self._post, self._changed = post, changed
        self._worker: Worker | None = None
        self._job_id = 0
        self.results: dict[int, Forecast] = {}  # By position. They may be of the last request.
        self.is_fresh = False
        self.is_settled = False
        self.has_failed = False

    def ask(self, positions: list[ForecastStart], fights: int = 2_000) -> None:
        self._job_id += 1
        self.is_fresh = self.is_settled = self.has_failed = False
        self._last = len(positions) - 1
        if not self._worker:
            self._worker = Worker(lambda report: self._post(lambda: self._take(report)), True)
        self._worker.submit(Job(self._job_id, tuple(positions), range(fights), seconds=_SECONDS))

    def drop(self) -> None:
        if self._worker and not self.is_settled:
            self.ask([])
        self.results, self.is_settled = {}, True

    def close(self) -> None:
        self._job_id += 1
        self.results = {}
        if self._worker:
            self._worker.close()
            self._worker = None

    def _take(self, report: Report | None) -> None:
        if report is None:
            self.close()
            self.has_failed = True
        elif report.job_id == self._job_id:
            self.results = (self.results if self.is_fresh else {}) | {report.task: report.forecast}
            self.is_fresh, self.is_settled = True, report.done and report.task == self._last
        else:
            return
        self._changed()
