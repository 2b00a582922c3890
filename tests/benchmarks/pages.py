"""What open pages cost the GM, and how soon a step reaches them."""

import re
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from statistics import median

from tests.benchmarks import fights
from tests.benchmarks.in_terminal import DICE, FIRST_FRAME, TRACKER, compared, key_times
from tests.benchmarks.in_terminal import seconds_until as wait_for
from tests.web.phones import Phone


def _read(stream, arrivals):
    with suppress(Exception):  # The app has ended.
        arrivals.extend(time.perf_counter() for line in stream if b'"story"' in line)


@contextmanager
def _open_pages(count, delays, terminal):
    terminal.send("W")
    wait_for(terminal, rb"plain HTTP", time.perf_counter())
    terminal.drain(0.3)
    url = re.search(r"http://\S+/", terminal.screen)[0]
    terminal.send("q")
    arrivals = [[] for _ in range(count)]
    with ExitStack() as stack:
        for each in arrivals:
            connection = stack.enter_context((phone := Phone(url)).connect())
            connection.request("GET", phone.url.path + "events")
            reading = partial(_read, connection.getresponse(), each)
            threading.Thread(target=reading, daemon=True).start()
        yield
        for _ in range(5):
            terminal.drain(0.4)
            began = time.perf_counter()
            terminal.send("d1\r")
            terminal.drain(0.4)
            delays.append(max(each[-1] for each in arrivals) - began)
        terminal.send("q")
        terminal.drain(0.5)


def pages():
    table, alone, shared, delays = fights.played(fights.melee(12), 10), [], [], []
    for _ in range(3):
        alone += key_times([TRACKER, "play", fights.fresh_copy(table)], FIRST_FRAME, DICE)
        command = [TRACKER, "play", fights.fresh_copy(table)]
        shared += key_times(command, FIRST_FRAME, DICE, prepare=partial(_open_pages, 20, delays))
    assert min(delays) > 0
    yield compared("Key with 20 pages open, to none", shared, alone, 1.3)
    figures = f"{median(delays) * 1_000:.0f} ms, at worst {max(delays) * 1_000:.0f}"
    yield "A step on the last of those pages", figures, "≤ 250 ms"
