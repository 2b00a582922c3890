"""`set WHO FIELD VALUE`."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from typing import cast, get_args

from tracker.commands.argument import OneWord, Scope, Text
from tracker.commands.handlers.abilities import set_abilities
from tracker.commands.handlers.life import roll_amount
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.content.entries.entry import PROFILE_FIELDS, BasicFields, entry_fields, read_at
from tracker.content.entries.gear import NOTHING, gear_as_text, read_gear
from tracker.content.library.library import ABILITIES, Library
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.dice.notation import parse
from tracker.engine.battlefield.bodies import body_of
from tracker.engine.combatants.combatant import Combatant, Status, Tactics
from tracker.engine.combatants.resources import resources_as_text
from tracker.engine.combatants.sheet import Gear, GearField, Options, Sheet
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import (
    ChangeableField,
    Changed,
    LootSet,
    Moved,
    NotPlayedSet,
    ResourcesSet,
    SheetChanged,
)
from tracker.engine.pending import RuleCommand
from tracker.engine.rules import life
from tracker.engine.rules.initiative import reorder
from tracker.engine.rulings.sides import side_changed
from tracker.engine.state import Fight
from tracker.engine.turns.hiding import appear
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import MAX_LIFE, MAX_NAME, MAX_NOTES, read_number
from tracker.files.validation import validate_or_refuse
from tracker.session.commands import CommandContext
from tracker.text import fold, keyword, quoted, unquote

_STATUSES: tuple[Status, ...] = get_args(Status)
_MAY_START_WITH_PLUS = ("at", "notes", "name")
_CHANGE = re.compile(r"[-+−] ?[0-9(]|[-+−] ?d[0-9%]", re.IGNORECASE)
_FIRST_NUMBER = re.compile(r"[-−]?[0-9]{1,9}(?![0-9.,]|d[0-9])")


class _FieldName(OneWord[str]):
    label = "FIELD"

    def split(self, text: str, scope: Scope) -> tuple[str, str]:
        """A further field's title may have several words."""
        for title in sorted(_further_titles(scope.fight), key=len, reverse=True):
            if " " in title and fold(text).startswith(f"{fold(title)} "):
                return title, text.split(" ", title.count(" ") + 1)[-1]
        return super().split(text, scope)

    def read(self, text: str, scope: Scope) -> str:
        for title in _further_titles(scope.fight):
            if keyword(title) == keyword(text):
                return title
        # In a file, `life` is a spelling of the maximum. Here it is the life that is left.
        field = {"life": "life", "max": "lp"}.get(keyword(text)) or scope.field_name(text)
        if field not in ("lp", *map(scope.field_name, self.words(scope)), *self.words(scope)):
            if scope.ruleset.sheet.takes_further_fields and _is_new_title(text, self.words(scope)):
                return text
            raise unknown_word("field", text, self.words(scope))
        return field

    def words(self, scope: Scope) -> list[str]:
        ruleset = scope.ruleset
        unused = {"abilities", "tactics", "at_front"} - set(ruleset.traits)
        usual = {own: name for own, name in PROFILE_FIELDS.items() if scope.field_name(name) == own}
        basics = [
            usual.get(name, name)
            for name in BasicFields.model_fields
            if name not in ("count", "lp", "at", "conditions", *unused)
        ]
        place = ["at"] if scope.fight.battlefield.has_distances else []
        sheet = [*ruleset.sheet.written_fields(), *ruleset.gear_fields]
        return [
            "life",
            ruleset.life_unit.lower(),
            "status",
            *place,
            *sheet,
            *_further_titles(scope.fight),
            *basics,
        ]


def _further_titles(fight: Fight) -> list[str]:
    return list(dict.fromkeys(title for who in fight.order for title in who.sheet.further_fields))


def _is_new_title(text: str, known: list[str]) -> bool:
    """Not if it is a slip for a known one, nor one of those that `set` leaves out."""
    is_slip = any(SequenceMatcher(None, fold(text), fold(each)).ratio() >= 0.8 for each in known)
    is_reserved = COMMON_SPELLINGS.field_name(text) in (*BasicFields.model_fields, "from")
    return text.isidentifier() and len(text) <= MAX_NAME and not (is_slip or is_reserved)


class _FieldValue(Text):
    def read(self, text: str, scope: Scope) -> str:
        value = super().read(text, scope).removeprefix("= ").strip()
        return value if scope.values[-1] == "abilities" else unquote(value)

    def words(self, scope: Scope) -> list[str]:
        field = str(scope.values[-1])
        if gear := scope.ruleset.gear.get(field):
            return sorted(scope.context.library.names(gear.section))
        if field == "abilities":
            named = scope.context.combatants(cast(Ids, scope.values[0]))
            owned = [ability.name for who in named for ability in who.abilities]
            return owned + sorted(scope.context.library.names(ABILITIES))
        choices = {"status": _STATUSES, "side": scope.fight.sides(), "tactics": get_args(Tactics)}
        return list(choices.get(field, ()))


@step_command(
    "set", "Change life, status or any field", WhoArgument(), _FieldName(), _FieldValue("VALUE")
)
def set_field(context: CommandContext, ids: Ids, field: str, value: str) -> None:
    known = ("life", "status", *entry_fields(context.ruleset))
    if field not in known:
        named = context.combatants(ids)
        change = _change_by(context, named, field, value)
        for who in named:
            context.stepper.apply_ruling([_set_further(who, field, value, change)])
        return
    if field == "name" and len(ids) > 1:
        raise Refusal("Rename one at a time.")
    if field in ("life", "lp") and _CHANGE.match(value):
        command = "heal" if value.startswith("+") else "damage"
        raise Refusal(f"set does not add or subtract. Use: {command} WHO {value[1:].strip()[:20]}")
    if value.startswith("+") and field not in (
        *_MAY_START_WITH_PLUS,
        *context.ruleset.signed_fields,
    ):
        raise Refusal(f"Give the new {field} itself: set does not add.")
    for who in context.combatants(ids):
        if field == "at":
            context.stepper.execute(_place_command(who, str(context.ruleset.unit.converted(value))))
        elif field in ("life", "lp", "wounds", "status"):
            context.stepper.apply_ruling(_set_health(context.fight.options, who, field, value))
        elif field == "abilities":
            context.stepper.apply(*set_abilities(context, who, value))
        elif field == "pools":
            context.stepper.apply(_set_resources(who, value))
        elif field in BasicFields.model_fields:
            context.stepper.apply_ruling(_set_basic(context, who, field, value))
        else:
            context.stepper.apply_ruling(_set_on_sheet(context, who, field, value))


def _change_by(
    context: CommandContext, named: list[Combatant], title: str, value: str
) -> int | None:
    """A sign adds or takes off all that follows it, which may be dice. `=-3` is no change."""
    if not _CHANGE.match(value):
        return None
    has_number = any(_FIRST_NUMBER.match(who.sheet.further_fields.get(title, "")) for who in named)
    try:
        if (amount := parse(value[1:])).label:
            raise Refusal(f"Cannot read {quoted(amount.label)}.")
    except Refusal as refusal:
        if not has_number:
            return None  # It is text, such as `+1 sword`.
        raise Refusal(f"{refusal} To put text in place of the number, start it with =") from None
    size = amount.term if isinstance(amount.term, int) else roll_amount(context, amount)
    return size if value.startswith("+") else -size


def _set_further(who: Combatant, title: str, value: str, change: int | None) -> Event:
    fields = dict(who.sheet.further_fields)
    old, new = (
        fields.get(title, ""),
        "" if keyword(value) == "none" else value.removeprefix("=").strip(),
    )
    if change is not None:
        if not (number := _FIRST_NUMBER.match(old)):
            raise Refusal(f"{who.name} has no number for {title}. Give the number itself.")
        total = int(number[0].replace("−", "-")) + change
        new = f"{total}{old[number.end() :]}"
    if len(new) > MAX_NOTES:
        raise Refusal(f"{title}: It has at most {MAX_NOTES:,} characters.")
    sheet = who.sheet.with_further_fields(fields | {title: new})
    return SheetChanged(who.id, sheet, f"{title}: {old or 'none'} → {new or 'none'}")


def _place_command(who: Combatant, value: str) -> RuleCommand:
    if value.isalpha():
        return RuleCommand("place", (who.id,), words=(keyword(value),))
    try:
        at = read_at(value)
    except ValueError as error:
        raise Refusal(f"at: {error}.") from None
    if isinstance(at, str):
        return RuleCommand("place", (who.id,), words=(at,))
    return RuleCommand("place", (who.id,), (at,))


def _set_health(options: Options, who: Combatant, field: str, value: str) -> list[Event]:
    if field == "status":
        if (status := keyword(value)) not in _STATUSES:
            raise unknown_word("status", value, _STATUSES)
        return life.set_status(who, status)
    if field == "lp":
        if value.strip() == "0":
            raise Refusal(f"The maximum is at least 1. To drop {who.name}: set #{who.id} life 0")
        maximum = read_number("The maximum", value, 1, MAX_LIFE)
        lowered = life.set_life(options, who, maximum) if maximum < who.life else []
        return [Changed(who.id, "max_life", maximum), *lowered]
    number = read_number(f"{who.name}'s {field}", value, 0, who.max_life)
    return life.set_life(options, who, number if field == "life" else who.max_life - number)


def _set_resources(who: Combatant, value: str) -> Event:
    """Sets the pools that are named. A number alone is what is left of one that it has."""
    fields = {"name": "-", "lp": 1, "pools": value}
    try:
        given = validate_or_refuse(BasicFields, fields).pools
    except Refusal as refusal:
        raise Refusal(str(refusal).replace("pools", "resources", 1)) from None
    pools = {fold(each.name): each for each in who.resources} if given else {}
    for new in given:
        if (old := pools.get(fold(new.name))) and not new.spent and f"/{new.most}" not in value:
            most = max(old.most, new.most)
            new = old.changed(most=most, spent=most - new.most)
        pools[fold(new.name)] = new
    resources = tuple(pools.values())
    return ResourcesSet(who.id, resources, f"resources: {resources_as_text(resources) or 'none'}")


def _set_basic(context: CommandContext, who: Combatant, field: str, value: str) -> list[Event]:
    fight = context.fight
    may_be_empty = field in ("appears", "notes", "tactics", "known_as")
    is_cleared = may_be_empty and keyword(value) in NOTHING - {"no", "unarmed"}
    given = {} if is_cleared else {field: value}
    new = getattr(validate_or_refuse(BasicFields, {"name": "-", "lp": 1} | given), field)
    others = [each for each in fight.present() if each is not who]
    also: list[Event] = []
    if field == "name":
        if any(fold(each.name) == fold(new) for each in others):
            raise Refusal(f"{new} is the name of another combatant.")
        also = [Noted(f"{who.name} is now called {new}.", by_gm=False)]
    elif field == "known_as" and not new:
        also = [Noted(f"The players now know {who.name} by its own name.", by_gm=False)]
    elif field == "side":
        return side_changed(fight, who, new)
    elif field == "appears" and new and new > fight.round and not who.hidden:
        also = [Changed(who.id, "hidden", True)]
    elif field == "hidden" and not new and who.appears:
        return appear(fight, [who])
    elif field == "player":
        also = reorder(
            fight, context.ruleset.initiative_key, who, replace(who, player=new, cache=None)
        )
    elif field == "named_texts":
        raise Refusal("Its texts come from its file. For words of your own, set its notes.")
    elif field == "carried_loot":
        return [LootSet(who.id, new, f"loot: {', '.join(new) or 'none'}")]
    elif field == "left_to_gm":
        return [NotPlayedSet(who.id, new)]
    elif field == "token_size":
        return [*_room_to_grow(fight, who, new), Changed(who.id, "size", new)]
    return [Changed(who.id, cast(ChangeableField, PROFILE_FIELDS.get(field, field)), new), *also]


def _room_to_grow(fight: Fight, who: Combatant, size: int) -> list[Event]:
    """Moves the combatant to the nearest place with room for that size. Refuses if none has."""
    ground, here = fight.battlefield, fight.battlefield.place_of(who)
    taken = fight.taken_places(but=(who.id,)) if who.is_on_the_field else ()
    (place,) = ground.free_places(here, 1, taken, body_of(who)._replace(size=size))
    return [] if place == here else [Moved(who.id, here, place)]


def _set_on_sheet(context: CommandContext, who: Combatant, field: str, value: str) -> list[Event]:
    ruleset = context.ruleset
    given = None if keyword(value) in NOTHING else value
    new: object = given
    if gear_field := ruleset.gear_fields.get(field):
        field = gear_field.slot
        new = _with_gear_field(who, gear_field, given, ruleset.gear[field])
    elif field in ruleset.gear:
        new = _new_gear(getattr(who.sheet, field), value, ruleset.gear[field], context.library)
    sheet = validate_or_refuse(ruleset.sheet, dict(who.sheet) | {field: new})
    summary = f"{field}: {_as_text(who.sheet, field)} → {_as_text(sheet, field)}"
    reordered = reorder(
        context.fight, ruleset.initiative_key, who, replace(who, sheet=sheet, cache=None)
    )
    return [SheetChanged(who.id, sheet, summary), *reordered]


def _with_gear_field(
    who: Combatant, gear_field: GearField, value: str | None, kind: type[Gear]
) -> Gear:
    slot, field = gear_field
    item: Gear | None = getattr(who.sheet, slot)
    if not item and not kind.is_innate:
        raise Refusal(f"{who.name} has no {slot} weapon. First: set #{who.id} {slot} NAME")
    return validate_or_refuse(kind, (item.model_dump() if item else {}) | {field: value})


def _new_gear(old: Gear | None, typed: str, kind: type[Gear], library: Library) -> Gear | None:
    """`damage 3` changes a number of the old item; anything else replaces it."""
    if old and library.spellings.field_name(typed.split(" ")[0]) in kind.model_fields.keys() - {
        "name"
    }:
        # Of two values for one field, the first is kept.
        typed = f"{old.name} {typed}{gear_as_text(old).removeprefix(old.name)}"
    return read_gear(typed, {}, kind, library)


def _as_text(sheet: Sheet, field: str) -> str:
    if (text := sheet.field_text(field)) is not None:
        return text or "none"
    value = getattr(sheet, field)
    return gear_as_text(value) if isinstance(value, Gear) else str(value).lower()
