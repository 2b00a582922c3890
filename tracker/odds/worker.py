"""The process that plays fights. It reads jobs from its input and exits when that closes,
which happens however its parent ends."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from queue import SimpleQueue

from tracker.odds.forecast import Forecast, play_many
from tracker.odds.jobs import Job, Report

_FIRST_REPORT_SECONDS = 0.06
_REPORT_EVERY_SECONDS = 0.4


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_receive, args=(jobs,), daemon=True).start()
    while True:
        job = jobs.get()
        for start_index in range(len(job.starts)):
            _work(job, start_index, jobs)


def _receive(jobs: SimpleQueue[Job]) -> None:
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def _work(job: Job, start_index: int, newer: SimpleQueue[Job]) -> None:
    forecast, started = Forecast(), time.monotonic()
    report_at, batch = started + _FIRST_REPORT_SECONDS, 1
    while newer.empty():
        numbers = job.numbers[forecast.fights : forecast.fights + batch]
        began = time.monotonic()
        forecast += play_many(job.starts[start_index], job.seed, numbers)
        now = time.monotonic()
        # Batches stay short, so that a newer job never waits long.
        batch = batch * 2 if now - began < 0.01 else batch
        done = forecast.fights == len(job.numbers) or now - started > job.seconds
        if done or now > report_at:
            pickle.dump(Report(job.job_id, start_index, forecast, done), sys.stdout.buffer)
            sys.stdout.buffer.flush()
            report_at = now + _REPORT_EVERY_SECONDS
        if done:
            return


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)  # A normal exit would wait on the thread that is reading.
