"""The `attacks` that a combatant lists, as tables or in words."""

import re
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from tracker.dice.damage_types import TypedPart, split_by_type
from tracker.dice.formulas import parse_formula
from tracker.engine.battlefield.units import Unit
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import Bonus, Flag, Length, Name, StrictModel, int_between
from tracker.files.spellings import Spellings
from tracker.files.validation import validate_or_refuse
from tracker.text import clean_text, fold, keyword, quoted

MAX_ATTACKS = 30
_MAX_TYPES_IN_ONE = 4

_SPELLINGS = Spellings({"bonus": "to_hit attack_bonus", "damage": "dmg", "type": "damage_type"})
# A comma or a semicolon, unless more of the same attack's damage follows.
_NEXT_ATTACK = re.compile(
    r"[;,](?! *[0-9]*d?[0-9]+(?: *[-+] *[0-9]+)? +[a-z]+ *(?:[;,]|$))", re.IGNORECASE
)
_IN_WORDS = re.compile(
    r"(?P<name>.*?[^\s:(])[\s:(]+(?:(?P<bonus>[-+−][0-9]+)(?: to hit)?[\s,(:]+)?"
    r"(?P<damage>(?:[0-9]*d)?[0-9].*?)\)?",
    re.IGNORECASE,
)
_OPTION = re.compile(
    r"\s+(?:[x×](?P<count>[0-9]+)|(?P<field>count|reach|range) (?P<value>[0-9]+(?: ?(?:ft|m))?)"
    r"(?:/[0-9]+)?"
    r"|(?P<flag>magical|extra))(?!\S)",
    re.IGNORECASE,
)


def _read_damage(value: object) -> str:
    try:
        parts = split_by_type(text := clean_text(str(value)))
        if len(parts) > _MAX_TYPES_IN_ONE or any(parse_formula(dice).names for dice, _ in parts):
            raise Refusal(f"Cannot read {quoted(text)}. Write it like 1d8+3 slashing + 1d6 fire.")
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return text


class Weapon(StrictModel):
    name: Name
    bonus: Bonus = 0
    damage: Annotated[str, BeforeValidator(_read_damage)]
    type: Annotated[str, BeforeValidator(lambda value: keyword(str(value)))] = ""
    # Attacks a turn. At 0, it is only made in place of another.
    count: Annotated[int, int_between(0, 20)] = 1
    reach: Length | None = None
    range: Length | None = None
    magical: Flag = False
    extra: Flag = False  # It is what an extra action is spent on.

    @property
    def is_close(self) -> bool:
        return self.range is None or self.reach is not None

    @property
    def parts(self) -> tuple[TypedPart, ...]:
        """Splits the weapon's damage by type."""
        return split_by_type(self.damage, self.type)

    def in_words(self) -> str:
        words = [self.name, f"{self.bonus:+}", self.damage]
        words += [self.type] if self.parts != split_by_type(self.damage) else []
        words += [f"x{self.count}"] if self.count != 1 else []
        words += [
            f"{field} {n}"
            for field in ("reach", "range")
            if (n := getattr(self, field)) is not None
        ]
        return " ".join(words + [flag for flag in ("magical", "extra") if getattr(self, flag)])


def read_weapons(value: object, damage_types: tuple[str, ...], unit: Unit) -> tuple[Weapon, ...]:
    if isinstance(value, str):
        value = [item for item in _NEXT_ATTACK.split(value[:4_000]) if item.strip()]
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if len(items) > MAX_ATTACKS:
        raise ValueError(f"There are more than the limit of {MAX_ATTACKS}")
    weapons: dict[str, Weapon] = {}
    try:
        for item in items:
            weapon = item if isinstance(item, Weapon) else _read_weapon(item, damage_types, unit)
            if weapons.setdefault(fold(weapon.name), weapon) is not weapon:
                raise Refusal(
                    f"{quoted(weapon.name)} is given twice. For two a turn, give it count 2."
                )
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return tuple(weapons.values())


def _read_weapon(item: object, damage_types: tuple[str, ...], unit: Unit) -> Weapon:
    fields = _SPELLINGS.by_field(item, {}) if isinstance(item, dict) else _from_words(str(item))
    fields |= {key: unit.converted(fields[key]) for key in ("reach", "range") if key in fields}
    try:
        weapon = validate_or_refuse(Weapon, fields)
        for kind in {weapon.type, *[kind for _, kind in weapon.parts]} - {"", *damage_types}:
            if damage_types:
                raise unknown_word("type of damage", kind, damage_types)
    except Refusal as refusal:
        raise Refusal(f"{clean_text(str(fields.get('name', 'One')))[:40]}: {refusal}") from None
    return weapon


def _from_words(text: str) -> dict[str, object]:
    text, fields = clean_text(text)[:300], dict[str, object]()
    for option in _OPTION.finditer(text):
        field = option["field"] or option["flag"] or "count"
        fields[field.lower()] = option["count"] or option["value"] or True
    if not (match := _IN_WORDS.fullmatch(_OPTION.sub("", text))):
        raise Refusal(f"Cannot read {quoted(text)}. Write it like: sword +5 1d8+3 slashing")
    return fields | {key: value for key, value in match.groupdict().items() if value}


class Routines(NamedTuple):
    """Holds a turn's attacks, close or far. Each is listed as often as it is made."""

    close: tuple[Weapon, ...]
    far: tuple[Weapon, ...]
