"""Hands fights to worker processes, and takes their reports."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.odds.forecast import Forecast, ForecastStart, play_many

_FIGHTS_FOR_ONE_CORE = 200  # Fewer do not pay for starting another process.
# Lets the key that caused a job be drawn first, and a burst of keys cause one job.
_DEBOUNCE_SECONDS = 0.03
_FIRST_REPORT_SECONDS = 0.06
_REPORT_EVERY_SECONDS = 0.4


class Job(NamedTuple):
    job_id: int
    starts: tuple[ForecastStart, ...]
    numbers: range  # Of the fights to play.
    seed: int = 0
    seconds: float = inf  # For each start.


class Report(NamedTuple):
    job_id: int
    start_index: int  # Which of the job's starts.
    forecast: Forecast  # All of it so far.
    done: bool


class Failure(NamedTuple):
    """A report that the worker process has ended or could not start."""

    message: str


def play_job(
    job: Job, is_wanted: Callable[[], bool] = lambda: True
) -> Generator[Report, None, None]:
    for index, start in enumerate(job.starts):
        forecast, started = Forecast(), time.monotonic()
        report_at, batch, done = started + _FIRST_REPORT_SECONDS, 1, False
        while not done and is_wanted():
            numbers = job.numbers[forecast.fights : forecast.fights + batch]
            began = time.monotonic()
            forecast += play_many(start, job.seed, numbers)
            now = time.monotonic()
            # Batches stay short, so that a newer job never waits long.
            batch = batch * 2 if now - began < 0.01 else batch
            done = forecast.fights == len(job.numbers) or now - started > job.seconds
            if done or now > report_at:
                yield Report(job.job_id, index, forecast, done)
                report_at = now + _REPORT_EVERY_SECONDS


class Worker:
    """A process that plays jobs. A newer job cancels the one in hand."""

    def __init__(
        self, on_report: Callable[[Report | Failure], object], low_priority: bool = False
    ) -> None:
        self._on_report, self._low_priority = on_report, low_priority
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._closed = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._send, daemon=True).start()

    def submit(self, job: Job) -> None:
        self._jobs.put(job)

    def close(self) -> None:
        self._closed.set()
        self._jobs.put(None)
        if self._process:
            self._process.kill()
            self._process.wait()

    def _send(self) -> None:
        delay = _DEBOUNCE_SECONDS if self._low_priority else 0
        if self._closed.wait(delay):
            return
        try:
            with self._start() as process:
                assert process.stdin
                threading.Thread(target=self._receive, args=(process,), daemon=True).start()
                while (job := self._jobs.get()) and not self._closed.wait(delay):
                    if self._jobs.empty():
                        pickle.dump(job, process.stdin)
                        process.stdin.flush()
                process.kill()
        except BrokenPipeError:
            pass  # `_receive` reports why it has ended.
        except OSError as error:
            self._fail(f"The worker could not be started: {error}")

    def _start(self) -> "subprocess.Popen[bytes]":
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tracker.odds.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        )
        if self._low_priority and hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 10)
        return self._process

    def _receive(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout and process.stderr
        try:
            while True:
                self._on_report(pickle.load(process.stdout))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            process.kill()
            with suppress(OSError, ValueError):
                self._fail(process.stderr.read().decode(errors="replace"))

    def _fail(self, details: str) -> None:
        from tracker.config.crash_reports import write_report

        if not self._closed.is_set():
            self._on_report(Failure(f"The forecast has failed. {write_report(details)}"))


def simulate(
    starts: list[ForecastStart], fights: int, seed: int, cores: int
) -> Iterator[list[Forecast]]:
    """Yields the forecasts as they grow, ending with the complete ones."""
    cores = max(1, min(cores, fights, fights * len(starts) // _FIGHTS_FOR_ONE_CORE))
    jobs = [Job(core, tuple(starts), range(core, fights, cores), seed) for core in range(cores)]
    shares = [[Forecast()] * cores for _ in starts]
    with closing(_from_workers(jobs) if cores > 1 else play_job(jobs[0])) as reports:
        for report in reports:
            shares[report.start_index][report.job_id] = report.forecast
            yield [sum(share, Forecast()) for share in shares]


def _from_workers(jobs: list[Job]) -> Generator[Report, None, None]:
    reports: SimpleQueue[Report | Failure] = SimpleQueue()
    workers = [Worker(reports.put) for _ in jobs]
    try:
        for worker, job in zip(workers, jobs, strict=True):
            worker.submit(job)
        unfinished = sum(len(job.starts) for job in jobs)
        while unfinished:
            # The timeout lets Ctrl+C through on Windows.
            with suppress(Empty):
                if isinstance(report := reports.get(timeout=0.2), Failure):
                    raise Refusal(report.message)
                unfinished -= report.done
                yield report
    finally:
        for worker in workers:
            worker.close()
