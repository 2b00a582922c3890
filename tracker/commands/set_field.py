"""`set WHO FIELD VALUE`."""

from dataclasses import replace
from typing import cast, get_args

from tracker.commands.spec import CommandContext, read_number
from tracker.commands.targets import unquote
from tracker.content.entries import CommonFields, parts_of
from tracker.content.gear import NOTHING, gear_words, read_gear
from tracker.content.library import Library
from tracker.content.spellings import field_name
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Unpaired
from tracker.engine.events.combatant import Changed, PlainField, SheetChanged
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Combatant
from tracker.engine.values import RuleCommand, Status, pair_of
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import MAX_LIFE, MAX_METRES, Gear
from tracker.files.validation import validate_or_refuse
from tracker.rulesets.common import life
from tracker.rulesets.common.initiative import reseat
from tracker.text import fold, keyword

_STATUSES: tuple[Status, ...] = get_args(Status)
_MAY_HAVE_A_SIGN = ("at", "reach", "damage", "ranged_damage", "weapon", "ranged", "notes", "name")


def settable(ruleset: Ruleset) -> list[str]:
    basics = [name for name in CommonFields.model_fields if name not in ("count", "lp", "at")]
    place = ["at"] if ruleset.ground else []
    sheet = [*ruleset.sheet.model_fields, *parts_of(ruleset)]
    return ["life", ruleset.life_unit.lower(), "status", *place, *sheet, *basics]


def set_field(context: CommandContext) -> None:
    targets, rest = context.subjects(2)
    written, _, value = rest.partition(" ")
    value = unquote(value.removeprefix("= ").strip())
    field = {"life": "life", "max": "lp"}.get(keyword(written)) or field_name(written)
    ruleset = context.stepper.ruleset
    if field not in ("lp", *settable(ruleset)):
        raise unknown_word("field", written, settable(ruleset))
    if field == "name" and len(targets) > 1:
        raise Refusal("Rename one at a time.")
    if value.startswith("+") and field not in _MAY_HAVE_A_SIGN:
        raise Refusal(f"Give the new {field} itself: set does not add.")
    for who in targets:
        if field == "at":
            is_band = value.isalpha()
            metres = (
                ()
                if is_band
                else (read_number("at", value.removesuffix("m"), -MAX_METRES, MAX_METRES),)
            )
            context.stepper.execute(
                RuleCommand("place", (who.id,), metres, (keyword(value),) * is_band)
            )
        elif field in ("life", "lp", "wounds", "status"):
            context.stepper.apply_ruling(_set_health(who, field, value))
        elif field in CommonFields.model_fields:
            context.stepper.apply_ruling(_set_basic(context, who, field, value))
        else:
            context.stepper.apply_ruling(_set_on_sheet(context, who, field, value))


def _set_health(who: Combatant, field: str, value: str) -> list[Event]:
    if field == "status":
        if (status := keyword(value)) not in _STATUSES:
            raise unknown_word("status", value, _STATUSES)
        return life.set_status(who, status)
    if field == "lp":
        most = read_number("The maximum", value, 1, MAX_LIFE)
        lowered = life.set_life(who, most) if most < who.life else []
        return [Changed(who.id, "max_life", most), *lowered]
    number = read_number(f"{who.name}'s {field}", value, 0, who.max_life)
    return life.set_life(who, number if field == "life" else who.max_life - number)


def _set_basic(context: CommandContext, who: Combatant, field: str, value: str) -> list[Event]:
    fight = context.fight
    cleared = field in ("appears", "notes") and keyword(value) in NOTHING - {"no", "unarmed"}
    given = {} if cleared else {field: value}
    new = getattr(validate_or_refuse(CommonFields, {"name": "-", "lp": 1} | given), field)
    others = [each for each in fight.present() if each is not who]
    if field == "name" and any(fold(each.name) == fold(new) for each in others):
        raise Refusal(f"{new} is the name of another combatant.")
    if field == "side":
        new = next((each.side for each in others if fold(each.side) == fold(new)), new)
    events: list[Event] = [Changed(who.id, cast(PlainField, field), new)]
    if field == "side":
        allies = [each for each in who.opponents if fight.combatants[each].side == new]
        events += [Unpaired((pair_of(who.id, ally),)) for ally in allies]
    if field == "name":
        events.append(Noted(f"{who.name} is now called {new}.", by_gm=False))
    if field == "appears" and new and new > fight.round and not who.hidden:
        events.append(Changed(who.id, "hidden", True))
    if field == "hidden" and not new and who.appears:
        events.append(Changed(who.id, "appears", None))
    if field == "player":
        events += reseat(fight, context.stepper.ruleset, who, replace(who, player=new))
    return events


def _set_on_sheet(context: CommandContext, who: Combatant, field: str, value: str) -> list[Event]:
    ruleset, new = context.stepper.ruleset, None
    slot, part = parts_of(ruleset).get(field, (field, ""))
    given = None if keyword(value) in NOTHING else value
    if part:
        if not (item := getattr(who.sheet, slot)) and slot == "ranged":
            raise Refusal(f"{who.name} has no ranged weapon. First: set #{who.id} ranged NAME")
        new = validate_or_refuse(
            ruleset.gear[slot], (item.model_dump() if item else {}) | {part: given}
        )
    elif slot in ruleset.gear:
        new = _new_gear(getattr(who.sheet, slot), value, ruleset.gear[slot], context.library)
    sheet = validate_or_refuse(
        ruleset.sheet, dict(who.sheet) | {slot: new if slot in ruleset.gear else given}
    )
    summary = f"{slot}: {_shown(getattr(who.sheet, slot))} → {_shown(getattr(sheet, slot))}"
    moved = reseat(context.fight, ruleset, who, replace(who, sheet=sheet))
    return [SheetChanged(who.id, sheet, summary), *moved]


def _new_gear(old: Gear | None, typed: str, kind: type[Gear], library: Library) -> Gear | None:
    """`damage 3` changes a part of the old item; anything else replaces it."""
    parts = kind.model_fields.keys() - {"name"}
    if old and field_name(typed.split(" ")[0]) in parts:
        # Of two values for one part, the first is kept.
        typed = f"{old.name} {typed}{gear_words(old).removeprefix(old.name)}"
    return read_gear(typed, {}, kind, library)


def _shown(value: object) -> str:
    return gear_words(value) if isinstance(value, Gear) else str(value).lower()
