"""Asks what the survivors of a fight meet next, and opens the builder on it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from textual.app import App

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.saved_parties import with_party
from tracker.content.parties.survivors import survivors
from tracker.errors import Refusal
from tracker.files.fields import MAX_NAME
from tracker.saves.history import History
from tracker.text import split_number
from tracker.tui.builder.screen import BuilderScreen
from tracker.tui.home.rows import encounter_summaries, summary_rows
from tracker.tui.widgets.picker import Picker, row_width
from tracker.views.lines import Line, Span


def ask_for_next_fight(app: App[Any], history: History) -> None:
    party = survivors(history)
    stem, count = split_number(party.name)
    sequel = replace(party, name=f"{stem[: MAX_NAME - 8]} {(count or 1) + 1}")
    rows: list[tuple[Line, Encounter]] = [([Span("New foes…")], sequel)]
    summaries = encounter_summaries()
    lines = summary_rows(summaries.values(), row_width(app))
    for item, line in zip(summaries, lines, strict=True):
        with suppress(Refusal):
            encounter = with_party(read_encounter_file(item.path), party)
            rows.append((line, encounter))
    title = f"After {party.name}: what do the survivors meet?"
    app.push_screen(Picker(title, rows, lambda chosen: app.push_screen(BuilderScreen(chosen))))
