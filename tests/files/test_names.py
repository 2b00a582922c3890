from pathlib import Path, PureWindowsPath

import pytest

from tracker.errors import Refusal
from tracker.files import names
from tracker.files.names import check_can_be_named, expand_path, typed_path


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(names, "_IS_WINDOWS", True)
    monkeypatch.setenv("USERPROFILE", r"C:\Users\gm")


@pytest.mark.parametrize("typed", [r"%USERPROFILE%\r.html", r"~\r.html"])
def test_windows_expands_its_own_way(windows, typed):
    assert expand_path(typed) == r"C:\Users\gm\r.html"


@pytest.mark.parametrize(
    "typed", ["Session 3: bridge", "nul", r"C:\games\aux.jsonl", "what?", r"a.\b"]
)
def test_windows_refuses_what_it_cannot_name(windows, typed):
    with pytest.raises(Refusal, match="cannot name a file"):
        check_can_be_named(PureWindowsPath(typed))


def test_windows_takes_a_drive_and_a_share(windows):
    check_can_be_named(PureWindowsPath(r"C:\games\..\Session 3.jsonl"))
    check_can_be_named(PureWindowsPath(r"\\nas\games\a.jsonl"))
    with pytest.raises(Refusal):
        check_can_be_named(PureWindowsPath(r"\\nas\games\a:b.jsonl"))


@pytest.mark.skipif(names._IS_WINDOWS, reason="These are the ways of Linux and macOS.")
def test_elsewhere(tmp_path):
    assert typed_path(r"My\ Fight\ \(2\).toml", "") == tmp_path / "My Fight (2).toml"
    assert typed_path("$HOME/a", ".md") == typed_path("~/a", ".md") == Path.home() / "a.md"
    assert typed_path("Session 3: bridge", ".jsonl").name == "Session 3: bridge.jsonl"
    with pytest.raises(Refusal, match="cannot name a file"):
        typed_path("x" * 300, ".md")


@pytest.mark.parametrize("typed", ["Mt. Doom", "Session 1.5", "Lvl 2.3 crypt"])
def test_a_dot_in_a_name_is_no_suffix(typed):
    assert typed_path(typed, ".md").name == f"{typed}.md"


def test_an_unset_variable_makes_no_folder():
    with pytest.raises(Refusal, match="NOT_SET is not set"):
        typed_path("$NOT_SET/a.md", ".md")
