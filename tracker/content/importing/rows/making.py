"""Makes the creatures of a bestiary, in several processes if it is a large one."""

import gc
import signal
from collections.abc import Iterable, Iterator
from functools import partial

from tracker.content.importing.rows.creatures import Creature, CreatureMaker, Draft
from tracker.content.library.library import Library
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal

ROWS_FOR_A_PROCESS = 1_000  # Fewer do not pay for starting one.
_ROWS_AT_A_TIME, _MOST_PROCESSES = 100, 8

_maker: CreatureMaker  # Of a worker process.


def make_all(
    drafts: Iterable[Draft | str], library: Library, processes: int
) -> Iterator[Creature | str]:
    """Yields each row's creature in order, or else the reason why it makes none."""
    if processes < 2:
        yield from map(partial(_make, CreatureMaker(library)), drafts)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context, count = get_context("spawn"), min(processes, _MOST_PROCESSES)
    with ProcessPoolExecutor(count, context, _start_process, (library.ruleset,)) as pool:
        yield from pool.map(_make_in_process, drafts, chunksize=_ROWS_AT_A_TIME)


def _make(maker: CreatureMaker, draft: Draft | str) -> Creature | str:
    try:
        return draft if isinstance(draft, str) else maker.make(draft)
    except Refusal as refusal:
        return str(refusal)


def _start_process(ruleset: Ruleset) -> None:
    global _maker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Its parent answers Ctrl+C.
    gc.disable()  # It makes no cycles to speak of, and ends soon.
    _maker = CreatureMaker(Library(ruleset))


def _make_in_process(draft: Draft | str) -> Creature | str:
    return _make(_maker, draft)
