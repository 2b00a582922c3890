"""A real program in a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte


def _take_terminal():
    # Tests that run in the background would pass on their deafness to these.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Terminal:
    def __init__(self, command, size=(80, 24), **variables):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._unparsed = self.output = b""
        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [*map(str, command)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
            preexec_fn=_take_terminal,
            env=environment | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | variables,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def send(self, keys):
        os.write(self.master, keys.encode())

    def read(self, timeout):
        """Whatever comes next; nothing if it is quiet for so long, or has ended."""
        data = b""
        if select.select([self.master], [], [], timeout)[0]:
            with suppress(OSError):
                data = os.read(self.master, 1 << 20)
        self.output += data
        self._unparsed += data
        return data

    def drain(self, quiet=0.05):
        while self.read(quiet):
            pass

    @property
    def screen(self):
        # pyte does not know the private sequences by which programs ask for modern keyboards.
        self._stream.feed(re.sub(rb"\x1b\[[<>=][0-9;]*u", b"", self._unparsed))
        self._unparsed = b""
        return "\n".join(self._screen.display)

    def until(self, text, patience=60):
        deadline = time.monotonic() + patience
        while text not in self.screen:
            assert time.monotonic() < deadline, f"{text!r} never showed:\n{self.screen}"
            self.read(0.05)

    def wait(self):
        deadline = time.monotonic() + 60
        while self.process.poll() is None:
            assert time.monotonic() < deadline, "It did not end."
            self.read(0.05) if self.master is not None else time.sleep(0.05)
        if self.master is not None:
            self.drain()
        return self.process.returncode

    def others_in_session(self):
        """The live processes that it has started."""
        leader = str(self.process.pid)
        return [
            int(pid)
            for pid, group, state in _processes()
            if group == leader != pid and "Z" not in state
        ]


def _processes():
    """The id, group and state of each. A small Linux may have no `ps`, and macOS has no /proc."""
    if not Path("/proc/self/stat").exists():
        join_words = subprocess.check_output(["ps", "-A", "-o", "pid=,pgid=,stat="], text=True)
        yield from (line.split() for line in join_words.splitlines())
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, ValueError):
            state, _, group, *_ = path.read_text().rpartition(")")[2].split()
            yield path.parent.name, group, state
