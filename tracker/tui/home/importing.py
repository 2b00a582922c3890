"""Asks for a bestiary, shows what importing it would do, and does that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from textual.app import App

from tracker.content.games import find_ruleset, game_names
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import typed_file
from tracker.files.validation import IS_MISSING, FieldErrors
from tracker.tui.widgets.dialogs import Proceed
from tracker.tui.widgets.form import Form, FormChoice, FormField

_Report = Callable[[object, str], None]  # A message, and its colour.
_MAX_SKIPPED_SHOWN = 3


class _Request(NamedTuple):
    path: Path
    ruleset: Ruleset
    columns: list[str]
    rolls_life: bool


def ask_what_to_import(app: App[Any], report: _Report) -> None:
    here = paths.files_in(Path(), *paths.ROSTER_SUFFIXES, ".json", ".txt", ".md")
    lives = [FormChoice("the fixed number", value="fixed"), FormChoice("the dice", value="dice")]
    fields = [
        FormField(
            "file",
            "",
            "Stat blocks or a table: .txt, .md, .json, .csv, .xlsx or .ods",
            [FormChoice(each.name) for each in here],
            "File",
        ),
        FormField("rules", "", "", [FormChoice(name) for name in game_names()], "For the game"),
        FormField("life", "fixed", "", lives, "Life is"),
        FormField(
            "columns", "", "Where a title is not understood: THEIRS=OURS, …", label="Columns"
        ),
    ]
    app.push_screen(Form("Import creatures", fields, _read, partial(_preview, app, report)))


def _read(values: dict[str, str]) -> _Request:
    if missing := {key: key + IS_MISSING for key in ("file", "rules") if key not in values}:
        raise FieldErrors(missing)
    path = typed_file(values["file"], ".csv")
    columns = [each for each in values.get("columns", "").split(",") if each.strip()]
    return _Request(
        path, find_ruleset(values["rules"], Path()), columns, values.get("life") == "dice"
    )


def _preview(app: App[Any], report: _Report, request: _Request) -> None:
    from tracker.content.importing.plan import plan_import

    def write() -> None:
        try:
            path = plan.write()
            report(f"{plan.summary()[0]} They are in {path}", "good")
        except Refusal as refusal:
            report(refusal, "bad")

    try:
        plan = plan_import(*request)
    except Refusal as refusal:
        report(refusal, "bad")
        return
    problems = [each.replace(f"{request.path}, ", "") for each in (*plan.warnings, *plan.skipped)]
    lines = [*plan.summary(), *problems[:_MAX_SKIPPED_SHOWN], "", "Import them?"]
    app.push_screen(Proceed(request.path.name, "\n".join(lines), write))
