"""python -m tests.benchmarks [NAME…], with names from `MEASURES`.

Prints a Markdown table. It needs Linux, for /proc, and a machine that is otherwise idle.
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path

import tracker
from tests.benchmarks import in_process, in_terminal, library, maps, pages, prepared, walks

MEASURES = [
    in_terminal.start,
    in_terminal.keys,
    in_terminal.rest,
    in_terminal.latencies,
    in_process.forecast,
    in_process.long_save,
    in_process.growth,
    prepared.prepared,
    maps.maps,
    maps.crowd,
    walks.walks,
    pages.pages,
    library.library,
]

# As pip does for an install that is not editable.
compileall.compile_dir(Path(tracker.__file__).parent, quiet=1)

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(TRACKER_SAVES=folder, XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
    print("| Measure | Result | Target |\n|---|---|---|")
    for measure in MEASURES:
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            for row in measure():
                print(f"| {' | '.join(row)} |", flush=True)
