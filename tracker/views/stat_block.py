"""One combatant's sheet, a fact to a line, with what is spent dimmed."""

from itertools import groupby
from typing import NamedTuple

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.views.abilities import ability_label, ability_summary
from tracker.views.gm import flags, traits
from tracker.views.lines import Line, Span
from tracker.views.log.events import LogWriter
from tracker.views.maps import position_in_words
from tracker.views.wording import condition_text, place_text

NOT_PLAYED, NOTES, AS_WRITTEN = "Not played", "Notes", "As written"
_KINDS = ("Traits", "Abilities", "Reactions", "Legendary", "Lair", "Triggers")
_KIND_BY_ACTION: dict[str | None, str] = {
    "reaction": "Reactions",
    "legendary": "Legendary",
    "lair": "Lair",
}
_DOT = Span(" · ", "muted")


class BlockRow(NamedTuple):
    label: str
    line: Line
    name: Span | None = None  # Of an ability, which can stand for the whole line.


def stat_block(fight: Fight, ruleset: Ruleset, who: Combatant) -> list[BlockRow]:
    rows = []
    for label, facts, riders in ruleset.sheet_rows(fight, who):
        rows.append(BlockRow(label, _joined([Span(fact) for fact in facts])))
        rows += [
            BlockRow(label, [Span("  on a hit: ", "muted"), Span(ability_summary(each, ruleset))])
            for each in riders
        ]
    rows.append(BlockRow("Traits", _joined([Span(each) for each in traits(who)])))
    for each in sorted(who.abilities, key=lambda each: _KINDS.index(_kind(each))):
        line = _ability_line(fight, ruleset, who, each)
        rows.append(BlockRow(_kind(each), line, line[0]))
    pools = [
        Span(f"{each.name}: {each.left}/{each.most}", "text" if each.left else "muted")
        for each in who.resources
    ]
    rows.append(BlockRow("Resources", _joined(pools)))
    rows.append(BlockRow("Loot", _joined([Span(each) for each in who.loot])))
    rows += [
        BlockRow("Conditions", _condition_line(fight, ruleset, who, each))
        for each in who.conditions
    ]
    texts = [
        BlockRow(AS_WRITTEN, [Span(f"{name}. ", "text bold"), Span(text)])
        for name, text in who.texts
    ]
    return [row for row in rows if row.line] + reminders(ruleset, who) + texts


def with_names_only(rows: list[BlockRow]) -> list[BlockRow]:
    """Returns the block with the abilities of each kind on one row, by their names alone."""
    brief: list[BlockRow] = []
    for (label, has_name), alike in groupby(rows, lambda row: (row.label, bool(row.name))):
        if has_name:
            brief.append(BlockRow(label, _joined([row.name for row in alike if row.name])))
        else:
            brief += alike
    return brief


def reminders(ruleset: Ruleset, who: Combatant) -> list[BlockRow]:
    """Returns what the GM must keep in mind when the combatant acts."""
    left = ", ".join(ruleset.abilities.not_played(who))
    texts = ((NOT_PLAYED, left, "warning"), (NOTES, who.notes, "text"))
    return [BlockRow(label, [Span(text, role)]) for label, text, role in texts if text]


def standing(fight: Fight, ruleset: Ruleset, who: Combatant, seen_as: str | None) -> Line:
    """Returns its life, its side and its place, and what sets it apart but for conditions."""
    parts = [
        Span(f"{who.life}/{who.max_life} {ruleset.life_unit}", "text bold"),
        Span(f"{who.side} {'PC' if who.player else 'NPC'}"),
    ]
    if place := position_in_words(fight, fight.map, who) if fight.map else place_text(fight, who):
        parts.append(Span(f"at {place}"))
    conditions = [condition_text(each) for each in who.conditions]
    shown = [each for each in flags(fight, who, ruleset, seen_as) if each not in conditions]
    return _joined(parts + [Span(each, "warning") for each in shown])


def _joined(parts: list[Span]) -> Line:
    return [each for part in parts for each in (_DOT, part)][1:]


def _kind(ability: Ability) -> str:
    if ability.always:
        return "Traits"
    return _KIND_BY_ACTION.get(ability.action, "Triggers" if ability.when else "Abilities")


def _ability_line(fight: Fight, ruleset: Ruleset, who: Combatant, ability: Ability) -> Line:
    rules = ruleset.abilities
    is_spent = rules.why_unusable(who, ability) or (
        ability.action and rules.why_spent(fight, who, ability)
    )
    summary = ability_summary(rules.as_used(who, ability), ruleset)
    return [
        Span(ability_label(ability), "muted" if is_spent else "dice"),
        Span(f": {summary}" if summary else "", "muted" if is_spent else "text"),
    ]


def _condition_line(fight: Fight, ruleset: Ruleset, who: Combatant, condition: Condition) -> Line:
    is_due = condition.point.who == (fight.turn,) and condition.counted_in < fight.round
    line = [Span(LogWriter(fight, ruleset).condition_in_full(condition, is_due), "warning")]
    if condition.source and condition.source != who.id:
        how = "kept up by" if condition.is_kept_up else "from"
        line.append(Span(f", {how} {fight.combatants[condition.source].name}"))
    return [*line, Span(f", escape {condition.escape}")] if condition.escape else line
