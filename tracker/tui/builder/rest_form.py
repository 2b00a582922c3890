"""The form for a saved party's rest: what kind it is, and what the table has rolled."""

from collections.abc import Callable

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import Entry
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE, read_number
from tracker.files.validation import FieldErrors
from tracker.odds.rests import Rest, read_rest, rest_words
from tracker.session.between_fights import rested
from tracker.tui.widgets.form import Form, FormChoice, FormField

_NIGHTS = (
    FormChoice("sheltered, without care", value="night"),
    FormChoice("with medical care", value="care"),
    FormChoice("in the open", value="unsheltered"),
    FormChoice("in the open, with care", value="care unsheltered"),
)
_LENGTHS = (FormChoice("long", value="long"), FormChoice("short", value="short"))


def rest_form(
    party: Encounter, on_result: Callable[[list[Entry]], object]
) -> Form[list[Entry]] | None:
    """Returns the form, or None if the game's rest has nothing to ask."""
    if not (words := rest_words(party.ruleset)):
        return None
    has_lengths = "short" in words
    kinds = _LENGTHS if has_lengths else _NIGHTS
    hint = "The die that was rolled at the table. If it is empty, the app rolls"
    if has_lengths:
        hint = f"For a short rest, the {party.ruleset.life_unit} that its dice give back"
    fields = [FormField("kind", kinds[0].text, choices=kinds, label="Rest")]
    fields += [
        FormField(str(index), hint=hint, label=each.basics.name)
        for index, each in enumerate(party.entries)
        if each.basics.wounds
    ]

    def after(entry: Entry, rest: Rest, typed: str) -> Entry:
        if has_lengths and typed:
            regained = read_number("The life regained", typed, 0, MAX_LIFE)
            return rested(entry, party, rest._replace(numbers=(regained,)))
        return rested(entry, party, rest, typed)

    def read(given: dict[str, str]) -> list[Entry]:
        rest, entries = read_rest(given.get("kind", ""), party.ruleset), []
        for index, entry in enumerate(party.entries):
            try:
                entries.append(after(entry, rest, given.get(str(index), "")))
            except Refusal as refusal:
                raise FieldErrors({str(index): f"{index}: {refusal}"}) from None
        return entries

    return Form("A rest for all", fields, read, on_result)
