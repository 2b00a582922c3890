"""Reads a weapon or armour: a library name, a table, a bare number, or `club damage 2`."""

import re
from typing import Any

from tracker.content.library.library import Library
from tracker.engine.combatants.sheet import Gear
from tracker.errors import Refusal
from tracker.files.fields import without_remark
from tracker.files.toml.parsing import parse_toml
from tracker.files.validation import FieldErrors, validate_fields
from tracker.text import clean_text, keyword, quoted, starts_words_of

NOTHING = {"", "_", "—", "–", "none", "no", "unarmed", "false"}
_NUMBER = re.compile(r"[-+−]?\d[\d.,]*(?:[eE][-+]?\d+)?")


def read_gear(
    value: Any, beside: dict[str, Any], kind: type[Gear], library: Library
) -> Gear | None:
    """Reads one item. `beside` holds fields given apart from it, as in a roster's columns."""
    errors: dict[str, str] = {}
    if isinstance(value, str) and value.strip().startswith("{"):
        value = parse_toml(f"item = {clean_text(value)}", "The table")["item"]
    if isinstance(value, dict):
        if not value and not beside:
            return None
        fields = _from_table(library.spellings.by_field(value, errors), kind, library)
    elif value is None or keyword(str(value)) in NOTHING:
        if not beside:
            return None
        fields = {}
    else:
        fields = _from_words(clean_text(str(value)), bool(beside), kind, library)
    item = validate_fields(kind, fields | beside, errors)
    if errors or not item:
        raise FieldErrors(errors)
    # A spreadsheet has 0 for those who carry nothing.
    is_only_numbers = not isinstance(value, dict) and (
        not fields or bool(_NUMBER.match(str(value)))
    )
    return None if is_only_numbers and item == kind.model_validate({}) else item


def _from_table(fields: dict[str, Any], kind: type[Gear], library: Library) -> dict[str, Any]:
    if "from" in fields:
        return library.find(kind.section, str(fields.pop("from"))).fields | fields
    known = library.get(kind.section, str(fields["name"])) if list(fields) == ["name"] else None
    return known.fields if known else fields


def _from_words(
    text: str, has_numbers_beside: bool, kind: type[Gear], library: Library
) -> dict[str, Any]:
    if _NUMBER.fullmatch(without_remark(text)):
        return {kind.main_field: text}
    if known := library.get(kind.section, text):
        return known.fields
    words, field_name = text.split(" "), library.spellings.field_name
    fields: dict[str, Any] = {}
    while len(words) > 1 and field_name(words[-2]) in kind.model_fields.keys() - {"name"}:
        value = words.pop()
        fields[field_name(words.pop())] = None if keyword(value) in NOTHING else value
    if not fields and len(words) > 1 and _NUMBER.fullmatch(words[-1]):
        fields[kind.main_field] = words.pop()
    if not (name := " ".join(words)):
        return fields
    try:
        return library.find(kind.section, name).fields | fields
    except Refusal as refusal:
        if fields or has_numbers_beside:
            return {"name": name, **fields}
        _refuse_if_other_kind(name, kind, library)
        raise Refusal(
            f'{refusal} For one of your own, write "{name[:40]} {kind.main_field} 2".'
        ) from None


def _refuse_if_other_kind(name: str, kind: type[Gear], library: Library) -> None:
    """Refuses an item that belongs in another slot, such as a bow given as the weapon."""
    ruleset = library.ruleset
    for slot, other in ruleset.gear.items():
        if other is not kind and any(
            starts_words_of(n, name) for n in library.names(other.section)
        ):
            title = ruleset.sheet.model_fields[slot].title
            raise Refusal(
                f"{quoted(name)} belongs in the field {slot}{f' ({title})' if title else ''}."
            )


def gear_as_text(item: Gear) -> str:
    """Writes the item so that `read_gear` reads it back, whatever the library holds."""
    numbers = item.model_dump(exclude={"name"})
    return " ".join([item.name, *(f"{k} {'none' if v is None else v}" for k, v in numbers.items())])


def gear_numbers(item: Gear) -> str:
    """Lists the item's numbers, as in `reach 1, damage 2`."""
    numbers = item.model_dump(exclude={"name"}, exclude_none=True)
    return ", ".join(f"{field} {value}" for field, value in numbers.items())
