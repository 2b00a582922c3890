"""Hands fights to worker processes, and takes their reports."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.odds.forecast import GOOD_TO_SHOW, Forecast, ForecastStart, play_many

_FIGHTS_FOR_ONE_CORE = 200  # Fewer do not pay for starting another process.
# Lets the key that caused a job be drawn first, and a burst of keys cause one job.
_DEBOUNCE_SECONDS = 0.03
_FIRST_REPORT_SECONDS = 0.06
_REPORT_EVERY_SECONDS = 0.4
_FEWEST_FOR_THE_DETAILS = 400  # A sure win is known sooner than who goes down in it.


class Job(NamedTuple):
    job_id: int
    starts: tuple[ForecastStart, ...]
    numbers: range  # Of the fights to play.
    seed: int = 0
    seconds: float = inf  # For each start.
    margin: float = 0  # It ends early once the chances to win are this good.
    batch_seconds: float = 0.01  # About how long a newer job may have to wait.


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
        margin = 1.0
        while not done and is_wanted():
            numbers = job.numbers[forecast.fights : forecast.fights + batch]
            began = time.monotonic()
            forecast += play_many(start, job.seed, numbers)
            now = time.monotonic()
            batch = batch * 2 if now - began < job.batch_seconds else batch
            earlier, margin = margin, forecast.margin
            done = forecast.fights == len(job.numbers) or now - started > job.seconds
            if job.margin and forecast.fights >= _FEWEST_FOR_THE_DETAILS:
                done = done or margin <= job.margin
            if done or now > report_at or margin <= GOOD_TO_SHOW < earlier:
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


class Crew:
    """Processes that share out one batch of fights after another. With none, it plays itself."""

    def __init__(self, processes: int) -> None:
        self._reports: SimpleQueue[Report | Failure] = SimpleQueue()
        self._workers = [Worker(self._reports.put) for _ in range(processes)]

    def play(
        self, starts: Sequence[ForecastStart], numbers: range, seed: int
    ) -> Iterator[list[Forecast]]:
        """Yields the forecasts as they grow, ending with the complete ones."""
        hands = max(1, min(len(self._workers), len(numbers)))
        jobs = [
            Job(hand, tuple(starts), numbers[hand::hands], seed, batch_seconds=0.1)
            for hand in range(hands)
        ]
        shares = [[Forecast()] * hands for _ in starts]
        for report in self._from_workers(jobs) if self._workers else play_job(jobs[0]):
            shares[report.start_index][report.job_id] = report.forecast
            yield [sum(share, Forecast()) for share in shares]

    def close(self) -> None:
        """Ends the processes. A `play` that another thread waits on is refused."""
        self._reports.put(Failure("Stopped."))
        for worker in self._workers:
            worker.close()

    def _from_workers(self, jobs: list[Job]) -> Iterator[Report]:
        for worker, job in zip(self._workers, jobs, strict=False):
            worker.submit(job)
        unfinished = sum(len(job.starts) for job in jobs)
        while unfinished:
            # The timeout lets Ctrl+C through on Windows.
            with suppress(Empty):
                if isinstance(report := self._reports.get(timeout=0.2), Failure):
                    raise Refusal(report.message)
                unfinished -= report.done
                yield report


def simulate(
    starts: list[ForecastStart], fights: int, seed: int, cores: int
) -> Iterator[list[Forecast]]:
    """Yields the forecasts as they grow, ending with the complete ones."""
    cores = min(cores, fights, fights * len(starts) // _FIGHTS_FOR_ONE_CORE)
    with closing(Crew(cores if cores > 1 else 0)) as crew:
        yield from crew.play(starts, range(fights), seed)
