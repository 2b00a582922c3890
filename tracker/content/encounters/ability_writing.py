"""Writes triggers and abilities into an encounter's file, and touches only what has changed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import tomlkit
from tomlkit.items import AoT

from tracker.content.encounters.triggers import read_encounter_trigger
from tracker.content.entries.abilities import ability_as_table, ability_as_text, read_ability
from tracker.content.library.library import Library
from tracker.engine.combatants.abilities import Ability
from tracker.engine.rulings.ability_text import ABILITY_SPELLINGS
from tracker.errors import Refusal
from tracker.files.toml.editing import toml_table, toml_value, update_table
from tracker.files.toml.layout import Block, comments_below


def trigger_parts(triggers: tuple[Ability, ...], old: list[Block], library: Library) -> list[str]:
    """Returns the encounter's triggers as text, with the comments that they had."""
    before: dict[int, Ability] = {}
    for index, block in enumerate(old):
        with suppress(Refusal):
            table = tomlkit.parse(block.text).unwrap()["triggers"][0]
            before[index] = read_encounter_trigger(table, library, tuple(before.values()))
    origins = _origins(before, triggers)
    left_over = [index for index in range(len(old)) if index not in origins]
    parts = []
    for position, (trigger, origin) in enumerate(zip(triggers, origins, strict=True)):
        while left_over and (origin is None or left_over[0] < origin):
            parts.append(comments_below(old[left_over.pop(0)]))
        document: Any = tomlkit.parse("[[triggers]]\n" if origin is None else old[origin].text)
        read = partial(read_encounter_trigger, library=library, others=triggers[:position])
        _update(document["triggers"][0], None if origin is None else before[origin], trigger, read)
        parts.append(document.as_string())
    return [*parts, *[comments_below(old[index]) for index in left_over]]


def update_abilities(
    items: Any, before: Sequence[Ability], after: Sequence[Ability], library: Library
) -> None:
    """Makes an entry's list, which gives the abilities `before`, give those `after`."""
    origins = _origins(dict(enumerate(before)), after)
    kept = [each for each in origins if each is not None]
    if origins[: len(kept)] != sorted(kept):  # They are in a new order.
        origins = [None] * len(after)
    for index in reversed(range(len(before))):
        if index not in origins:
            del items[index]
    read = partial(read_ability, library=library)
    for position, (ability, origin) in enumerate(zip(after, origins, strict=True)):
        if origin is None and isinstance(items, AoT):
            items.append(toml_table(ability_as_table(ability)))
        elif origin is None:
            items.append(_as_item(ability, library))
        elif isinstance(items[position], dict):
            _update(items[position], before[origin], ability, read)
        elif before[origin] != ability:
            items[position] = _as_item(ability, library)


def _as_item(ability: Ability, library: Library) -> object:
    """Returns the ability's name if the library has it so, and else a table."""
    is_usual = ability_as_text(ability, library) == ability.name
    return ability.name if is_usual else toml_value(ability_as_table(ability))


def _origins(before: dict[int, Ability], after: Sequence[Ability]) -> list[int | None]:
    """Returns for each the index of the earlier one that it is: by name, or else by likeness."""
    by_name = {each.name: index for index, each in before.items()}
    origins = [by_name.get(each.name) for each in after]
    for position, ability in enumerate(after):
        if origins[position] is None:
            alike = (i for i, was in before.items() if i not in origins and _is_like(was, ability))
            origins[position] = next(alike, None)
    return origins


def _is_like(one: Ability, other: Ability) -> bool:
    """Says whether at least half of what is written for the two, names apart, is the same."""
    first, second = (each.model_dump(exclude_defaults=True) for each in (one, other))
    for ability, written in ((one, first), (other, second)):
        if ability.clause:  # Its WHO may have been renamed.
            written["when"] = ability.clause.deed
    fields = (first.keys() | second.keys()) - {"name"}
    return 2 * sum(first.get(field) == second.get(field) for field in fields) >= len(fields)


def _update(table: Any, was: Ability | None, new: Ability, read: Callable[[Any], Ability]) -> None:
    """Changes only the fields that differ, if that is enough, so that `from` and spellings stay."""

    def is_done() -> bool:
        try:
            return read(table.unwrap()) == new
        except Refusal:
            return False

    if is_done():
        return
    fields = {"name": new.name} | ({"when": new.when} if new.when else {}) | ability_as_table(new)
    old = ability_as_table(was) if was else {}
    as_written = {ABILITY_SPELLINGS.field_name(key): key for key in table}
    for field in fields | old:
        is_implied = field == "name" and not (new.has_own_name or field in as_written)
        if field not in fields:
            table.pop(as_written.get(field, field), None)
        elif fields[field] != old.get(field) and not is_implied:
            table[as_written.get(field, field)] = toml_value(fields[field])
    if not is_done():
        update_table(table, fields)
