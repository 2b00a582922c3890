"""`python -m tests.golden` accepts today's transcripts. Read the difference before you commit."""

import os
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.golden.transcripts import ENCOUNTERS, GOLDEN, transcript

with TemporaryDirectory() as folder, chdir(folder):
    os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "TRACKER_SAVES"), folder)
    for name in ENCOUNTERS:
        (GOLDEN / f"{name}.txt").write_text(transcript(name), encoding="utf-8", newline="\n")
