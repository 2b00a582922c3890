"""Reads an encounter's own triggers, and checks every trigger against its names and its map."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.abilities import read_ability
from tracker.content.entries.entry import Entry
from tracker.content.entries.numbering import unique_names
from tracker.content.library.library import Library
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.engine.combatants.abilities import MAX_NAME_FROM_WHEN, Ability
from tracker.engine.combatants.combatant import FOES, PARTY, Combatant
from tracker.engine.combatants.when import parse_when
from tracker.engine.rulings.ability_text import ABILITY_SPELLINGS, split_ability_text
from tracker.engine.rulings.checking import mistakes_in
from tracker.engine.rulings.written_abilities import fields_of
from tracker.engine.state import Fight
from tracker.files.problems import Problems
from tracker.files.toml.value_lines import ValueLines
from tracker.files.validation import FieldErrors
from tracker.text import clean_text, fold, keyword, quoted

_MOST_ROLLED = 20  # For a count that is dice, the names up to this number are known.


def read_encounter_trigger(value: object, library: Library, others: tuple[Ability, ...]) -> Ability:
    """Reads a trigger that no combatant owns. Without a name, it is known by its `when`."""
    if isinstance(value, dict):
        value = fields_of(value)
        if "when" in value and not (value.get("name") or "from" in value):
            value["name"] = name_from_when(value["when"], others)
        if not value.keys() & {"when", "from"}:
            raise FieldErrors({"when": "when is missing."})
    elif keyword(str(value).partition(" ")[0]) == "when":
        fields = split_ability_text(f"- {value}", library.ruleset)[1]
        value = fields | {"name": name_from_when(fields.get("when", ""), others)}
    ability = read_ability(value, library, others)
    if mistakes := _mistakes_without_an_owner(ability):
        raise FieldErrors({field: f"{ability.name}: {why}" for field, why in mistakes.items()})
    return ability


def read_further_trigger(value: object, library: Library, others: tuple[Ability, ...]) -> Ability:
    """Reads an encounter's trigger that is to stand beside the others, and not to replace one."""
    trigger = read_encounter_trigger(value, library, others)
    if any(fold(each.name) == fold(trigger.name) for each in others):
        raise FieldErrors({"name": f"Two triggers are called {quoted(trigger.name)}."})
    return trigger


def name_from_when(when: object, others: tuple[Ability, ...]) -> str:
    clause, taken = parse_when(str(when)), {fold(each.name) for each in others}
    name = (clause.text if clause else "Trigger")[:MAX_NAME_FROM_WHEN].strip()
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if fold(each) not in taken)


def _mistakes_without_an_owner(ability: Ability) -> dict[str, str]:
    if not (clause := ability.clause):
        return {"when": "when is missing."}
    is_round = clause.is_timed
    checks = [
        ("spell", ability.spell is not None, "Nobody casts it. Leave out spell."),
        *[
            (
                field,
                getattr(ability, field) not in (None, False),
                f"It has no user. Leave out {field}.",
            )
            for field in ("costs", "concentration", "attack", "contest", "action", "adds_bonus")
        ],
        ("recharge", ability.recharge, "Nobody rolls its recharge. Give it uses."),
        ("heal", ability.heal is not None and not ability.heals_targets, "It has no user to heal."),
        ("shape", ability.shape and not ability.at, 'Say where it starts, as in at = "G5".'),
        (
            "shape",
            ability.shape and is_round,
            "It points at whoever sets it off, and a round is nobody.",
        ),
        (
            "when",
            is_round and ability.has_effect and not (ability.on or ability.at),
            "Say whom it works on, with on or at.",
        ),
    ]
    return {field: why for field, is_wrong, why in checks if is_wrong}


def trial_fight(encounter: Encounter) -> tuple[Fight, list[Combatant]]:
    """Returns a fight with everybody's name and no dice rolled, and the first of each entry."""
    fight, entries = encounter.empty_fight(), encounter.entries
    counts = [
        _MOST_ROLLED if isinstance(each.basics.count, str) else each.fixed_count for each in entries
    ]
    one_each = [
        entry for entry, many in zip(entries, counts, strict=True) for _ in range(many or 1)
    ]
    names = unique_names([entry.basics.name for entry in one_each], ())
    firsts: dict[int, Combatant] = {}
    for number, (entry, name) in enumerate(zip(one_each, names, strict=True), 1):
        who = Combatant(
            name,
            entry.side,
            entry.player,
            1,
            1,
            entry.sheet,
            id=number,
            entered_as=entry.basics.name,
        )
        fight.combatants[number] = who
        fight.order.append(who)
        firsts.setdefault(id(entry), who)
    return fight, [firsts[id(entry)] for entry in entries]


class Mistake(NamedTuple):
    entry: Entry | None  # None for a trigger of the encounter's own.
    ability: Ability
    field: str
    text: str


def trigger_mistakes(encounter: Encounter) -> list[Mistake]:
    """Returns what is wrong with the names, the squares and the orders in all its abilities."""
    owned = [each for entry in encounter.entries for each in entry.basics.abilities]
    if not (encounter.triggers or any(each.when or each.do for each in owned)):
        return []
    fight, firsts = trial_fight(encounter)
    owners: list[tuple[Entry | None, Combatant | None, Sequence[Ability]]] = [
        (None, None, encounter.triggers),
        *[
            (entry, who, entry.basics.abilities)
            for entry, who in zip(encounter.entries, firsts, strict=True)
        ],
    ]
    return [
        Mistake(entry, ability, field, f"{ability.name}: {text}")
        for entry, who, abilities in owners
        for ability in abilities
        for field, text in mistakes_in(fight, encounter.ruleset, who, ability)
    ]


def mistakes_of_its_file(encounter: Encounter) -> list[Mistake]:
    """Returns the mistakes for which the encounter's file is refused.

    A party's triggers may speak of any fight, so they only bring a warning when one begins.
    """
    if not encounter.triggers and len(encounter.party()) == len(encounter.entries):
        return []
    return [
        each
        for each in trigger_mistakes(encounter)
        if not (each.entry and each.entry.in_party and encounter.party_name)
    ]


def check_triggers(encounter: Encounter, problems: Problems) -> None:
    """Adds each mistake to the problems, with its line in the encounter's text."""
    lines = ability_lines(encounter.text)
    for entry, ability, field, text in mistakes_of_its_file(encounter):
        within = field, order_at_fault(ability.do, text)
        if entry is None:
            problems.error(lines.of("triggers", encounter.triggers.index(ability), *within), text)
        elif entry.table_index is not None:
            table = PARTY if entry.in_party else FOES, entry.table_index
            line = lines.of(*table, "abilities", entry.basics.abilities.index(ability), *within)
            problems.error(line, f"{entry.basics.name}: {text}")


def ability_lines(text: str) -> ValueLines:
    """Returns the lines of an encounter's abilities and triggers, however their keys are spelt."""
    return ValueLines(
        text, lambda key: COMMON_SPELLINGS.field_name(ABILITY_SPELLINGS.field_name(key))
    )


def order_at_fault(orders: object, error: str) -> int:
    """Returns the index of the line of `do` that the error quotes, whole or by its first word."""
    lines = [clean_text(str(each)) for each in orders] if isinstance(orders, list | tuple) else []
    for quotes in (lines, [line.partition(" ")[0] for line in lines]):
        for index, quote in enumerate(quotes):
            if f"do: {quoted(quote)}" in error:
                return index
    return 0
