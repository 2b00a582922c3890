import io

import pytest

from tracker.cli.main import run


@pytest.fixture
def tracker(capsys, monkeypatch):
    def call(*arguments, lines="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        assert run([*map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return call
