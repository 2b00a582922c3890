"""Asks what the survivors of a fight meet next, and opens the builder on it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from textual.app import App

from tracker.errors import Refusal
from tracker.play.lines import Line, Span
from tracker.rules.shared.fields import MAX_NAME
from tracker.store import files
from tracker.store.encounter import Encounter
from tracker.store.history import History
from tracker.text import split_number
from tracker.ui.screens import home_rows
from tracker.ui.screens.builder import BuilderScreen
from tracker.ui.screens.dialogs import Picker


def carry_on(app: App[Any], history: History) -> None:
    party = files.survivors(history)
    stem, count = split_number(party.name)
    sequel = replace(party, name=f"{stem[: MAX_NAME - 8]} {(count or 1) + 1}")
    rows: list[tuple[Line, Encounter]] = [([Span("New foes…")], sequel)]
    for place, digest in home_rows.prepared_fights().items():
        with suppress(Refusal):
            encounter = files.with_party(files.read_prepared(place.path), party)
            rows.append((home_rows.row_of(digest), encounter))
    title = f"After {party.name}: what do the survivors meet?"
    app.push_screen(Picker(title, rows, lambda chosen: app.push_screen(BuilderScreen(chosen))))
