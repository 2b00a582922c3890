"""Asks what the survivors of a fight meet next, and opens the builder on it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from textual.app import App

from tracker.content import parties
from tracker.content.encounters import Encounter
from tracker.errors import Refusal
from tracker.files.fields import MAX_NAME
from tracker.saves.history import History
from tracker.text import split_number
from tracker.tui.builder.screen import BuilderScreen
from tracker.tui.home.rows import prepared_fights, row_of
from tracker.tui.widgets.dialogs import Picker
from tracker.views.lines import Line, Span


def carry_on(app: App[Any], history: History) -> None:
    party = parties.survivors(history)
    stem, count = split_number(party.name)
    sequel = replace(party, name=f"{stem[: MAX_NAME - 8]} {(count or 1) + 1}")
    rows: list[tuple[Line, Encounter]] = [([Span("New foes…")], sequel)]
    for place, digest in prepared_fights().items():
        with suppress(Refusal):
            encounter = parties.with_party(parties.read_encounter_file(place.path), party)
            rows.append((row_of(digest), encounter))
    title = f"After {party.name}: what do the survivors meet?"
    app.push_screen(Picker(title, rows, lambda chosen: app.push_screen(BuilderScreen(chosen))))
