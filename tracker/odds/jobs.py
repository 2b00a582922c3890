"""Hands fights to worker processes, and takes their reports."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.odds.forecast import Forecast, ForecastStart

_FIGHTS_FOR_ONE_CORE = 200  # Fewer do not pay for starting another process.
# Lets the key that caused a job be drawn first, and a burst of keys cause one job.
_DEBOUNCE_SECONDS = 0.03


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
    """The process has ended."""

    message: str


class Worker:
    """A newer job cancels the one in hand."""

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
    """The forecasts so far, again and again, ending with the whole ones."""
    cores = max(1, min(cores, fights, fights * len(starts) // _FIGHTS_FOR_ONE_CORE))
    reports: SimpleQueue[Report | Failure] = SimpleQueue()
    workers = [Worker(reports.put) for _ in range(cores)]
    shares = [[Forecast()] * cores for _ in starts]
    try:
        for core, worker in enumerate(workers):
            worker.submit(Job(core, tuple(starts), range(core, fights, cores), seed))
        unfinished = cores * len(starts)
        while unfinished:
            # The timeout lets Ctrl+C through on Windows.
            with suppress(Empty):
                if isinstance(report := reports.get(timeout=0.2), Failure):
                    raise Refusal(report.message)
                shares[report.start_index][report.job_id] = report.forecast
                unfinished -= report.done
                yield [sum(share, Forecast()) for share in shares]
    finally:
        for worker in workers:
            worker.close()
