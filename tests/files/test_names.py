from pathlib import Path, PureWindowsPath

import pytest

from tests.support import DUEL, Table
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


@pytest.mark.parametrize(
    ("typed", "made"),
    [
        ("12/29/2026", "12-29-2026.md"),
        ("Session 29/12", "Session 29-12.md"),
        ('"29/12/26 The crypt.md"', "29-12-26 The crypt.md"),
        ("2026/12/29", "2026-12-29.md"),
        ("29/Dec/2026", "29-Dec-2026.md"),
        ("12/2026", "12-2026.md"),
        ("28/12 to 29/12", "28-12 to 29-12.md"),
        ("recaps/12/29/2026", "recaps/12-29-2026.md"),
        ("2026/12/crypt", "2026/12/crypt.md"),
        ("act1/2", "act1/2.md"),
    ],
)
def test_a_date_is_a_name_and_other_slashes_are_folders(typed, made, tmp_path):
    assert typed_path(typed, ".md") == tmp_path / made


def test_a_folder_that_exists_is_no_part_of_a_date(tmp_path):
    (tmp_path / "Season 3").mkdir()
    assert typed_path("Season 3/12", ".md") == tmp_path / "Season 3" / "12.md"
    assert typed_path("Season 3/29/12", ".md") == tmp_path / "Season 3" / "29-12.md"


def test_export_and_save_by_a_date_make_no_folders(tmp_path):
    Table(DUEL).say("export markdown 12/29/2026", "save Session 29/12")
    assert (tmp_path / "12-29-2026.md").is_file() and (tmp_path / "Session 29-12.jsonl").is_file()
    assert not (tmp_path / "12").exists() and not (tmp_path / "Session 29").exists()
