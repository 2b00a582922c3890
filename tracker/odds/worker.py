"""The process that plays fights. It reads jobs from its input and exits when that closes,
which happens however its parent ends."""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from queue import SimpleQueue

from tracker.odds.jobs import Job, play_job

_OBJECTS_BEFORE_COLLECTING = 100_000  # A fight makes few cycles, and the caches are large.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_receive, args=(jobs,), daemon=True).start()
    while True:
        _work(jobs.get(), jobs)


def _receive(jobs: SimpleQueue[Job]) -> None:
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def _work(job: Job, newer: SimpleQueue[Job]) -> None:
    for report in play_job(job, is_wanted=newer.empty):
        pickle.dump(report, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)  # A normal exit would wait on the thread that is reading.
