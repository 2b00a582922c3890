"""The `attacks` that a combatant lists, as tables or in words."""

import re
from functools import partial
from itertools import pairwise
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from tracker.dice.damage_types import TypedPart, split_by_type
from tracker.dice.formulas import parse_formula
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.facts import read_facts
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.ability_text import field_words, in_quotes, split_ability_text
from tracker.engine.rulings.written_abilities import fields_of, validated_ability
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import Amount, Bonus, Flag, Length, Name, StrictModel, int_between, one_of
from tracker.files.spellings import Spellings
from tracker.files.validation import validate_or_refuse
from tracker.text import clean_text, fold, keyword, quoted

MAX_ATTACKS = 30
MAX_RIDERS = 4
MATERIALS = ("silvered", "adamantine")  # A defence against nonmagical attacks may except them.
_NOT_ON_A_HIT = {
    "when", "area", "range", "targets", "uses", "recharge", "costs", "action",
    "attack", "concentration", "frees", "always", "quick",
}  # fmt: skip
_MAX_TYPES_IN_ONE = 4
_OF_THE_TARGET = (
    r"(?:target (?:hurt|held|free|size [1-4]|is \w+|just hit)"
    r"|first attack|unused|new target|is \w+)"
)
_ONLY_IF = re.compile(rf"(?i) only[ _]if ({_OF_THE_TARGET}(?: (?:and|or) {_OF_THE_TARGET})*)")

_SPELLINGS = Spellings({"bonus": "to_hit attack_bonus", "damage": "dmg", "type": "damage_type"})
# A comma or a semicolon, unless more of the same attack's damage follows.
_NEXT_ATTACK = re.compile(
    r"[;,](?! *[0-9]*d?[0-9]+(?: *[-+] *[0-9]+)? +[a-z]+ *(?:[;,]|$))", re.IGNORECASE
)
_QUOTED = re.compile(r'(?<= )(?:"[^"]*"|“[^”]*”)')  # Such as the name of a rider.
_IN_WORDS = re.compile(
    r"(?P<name>.*?[^\s:(])[\s:(]+(?:(?P<bonus>[-+−][0-9]+)(?: to hit)?[\s,(:]+)?"
    r"(?P<damage>(?:[0-9]*d)?[0-9].*?)\)?",
    re.IGNORECASE,
)
_OPTION = re.compile(
    r"\s+(?:[x×](?P<count>[0-9]+)|(?P<field>count|reach|range|costs|grips|moves|replaces|uses) "
    r"(?P<value>[0-9]+(?: ?(?:ft|m))?)"
    r"(?:/(?P<long>[0-9]+(?: ?(?:ft|m))?))?"
    r"|(?P<flag>magical|extra|silvered|adamantine))(?!\S)",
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


def _read_target_facts(value: object) -> str:
    facts = read_facts(value)
    if not re.fullmatch(rf"{_OF_THE_TARGET}(?: (?:and|or) {_OF_THE_TARGET})*", facts):
        raise ValueError(
            "is target hurt, target held, first attack, unused, or such as target is prone"
        )
    return facts


class Weapon(StrictModel):
    name: Name
    bonus: Bonus = 0
    damage: Annotated[str, BeforeValidator(_read_damage)]
    type: Annotated[str, BeforeValidator(lambda value: keyword(str(value)))] = ""
    # Attacks a turn. At 0, it is only made in place of another.
    count: Annotated[int, int_between(0, 20)] = 1
    replaces: Annotated[int, int_between(1, 20)] | None = None  # Attacks, if more than one.
    reach: Length | None = None
    range: Length | None = None
    magical: Flag = False
    extra: Flag = False  # It is what an extra action is spent on.
    costs: Annotated[int, int_between(1, 99)] | None = None  # In such actions, if not one.
    long: Length | None = None  # With whole turns it reaches so far, at a disadvantage.
    on_hit: tuple[Ability, ...] | None = None
    # With so many in its owner's hold, it can attack only those.
    grips: Annotated[int, int_between(1, 99)] | None = None
    only_if: Annotated[str, BeforeValidator(_read_target_facts)] | None = None
    uses: Amount | None = None  # How many are left, as of arrows.
    moves: Length | None = None  # Before it is made as an extra action, by up to so much.
    material: Annotated[str, BeforeValidator(one_of(*MATERIALS))] | None = None

    @property
    def is_close(self) -> bool:
        return self.range is None or self.reach is not None

    @property
    def parts(self) -> tuple[TypedPart, ...]:
        """Splits the weapon's damage by type."""
        return split_by_type(self.damage, self.type)

    def in_words(self, ruleset: Ruleset) -> str:
        words = [self.name, f"{self.bonus:+}", self.damage]
        words += [self.type] if self.parts != split_by_type(self.damage) else []
        words += [f"x{self.count}"] if self.count != 1 else []
        words += [
            f"{field} {n}"
            for field in ("reach", "range")
            if (n := getattr(self, field)) is not None
        ]
        words[-1] += f"/{self.long}" if self.long and self.range is not None else ""
        words += [flag for flag in ("magical", "extra") if getattr(self, flag)]
        counted = ("costs", "grips", "moves", "replaces")
        words += [f"{key} {n}" for key in counted if (n := getattr(self, key))]
        words += [] if self.uses is None else [f"uses {self.uses}"]
        words += [self.material] if self.material else []
        words += [f"only if {self.only_if}"] if self.only_if else []
        split = partial(split_ability_text, ruleset=ruleset)
        for rider in self.on_hit or ():
            named = [] if rider.name == self.name else [f"name {in_quotes(rider.name)}"]
            words += ["on hit", *field_words(rider, Ability(name=rider.name), split), *named]
        return " ".join(words)


def read_weapons(value: object, ruleset: Ruleset) -> tuple[Weapon, ...]:
    if isinstance(value, str):
        value = _split_attacks(value[:8_000])
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if len(items) > MAX_ATTACKS:
        raise ValueError(f"There are more than the limit of {MAX_ATTACKS}")
    weapons: dict[str, Weapon] = {}
    try:
        for item in items:
            weapon = item if isinstance(item, Weapon) else _read_weapon(item, ruleset)
            if weapons.setdefault(fold(weapon.name), weapon) is not weapon:
                raise Refusal(
                    f"{quoted(weapon.name)} is given twice. For two a turn, give it count 2."
                )
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return tuple(weapons.values())


def _split_attacks(text: str) -> list[str]:
    spans = [range(*found.span()) for found in _QUOTED.finditer(text)]
    cuts = [found.start() for found in _NEXT_ATTACK.finditer(text)]
    cuts = [cut for cut in cuts if not any(cut in each for each in spans)]
    items = [text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)])]
    return [item for item in items if item.strip()]


def _read_weapon(item: object, ruleset: Ruleset) -> Weapon:
    damage_types, unit = ruleset.damage_types, ruleset.unit
    fields = _SPELLINGS.by_field(item, {}) if isinstance(item, dict) else _from_words(str(item))
    if "/" in str(fields.get("range")):
        fields["range"], _, fields["long"] = str(fields["range"]).partition("/")
    lengths = fields.keys() & {"reach", "range", "long", "moves"}
    fields |= {key: unit.converted(fields[key]) for key in lengths}
    try:
        if riders := fields.pop("on_hit", None):
            fields["on_hit"] = _read_riders(riders, str(fields.get("name")), ruleset)
        weapon = validate_or_refuse(Weapon, fields)
        for kind in {weapon.type, *[kind for _, kind in weapon.parts]} - {"", *damage_types}:
            if damage_types:
                raise unknown_word("type of damage", kind, damage_types)
    except Refusal as refusal:
        raise Refusal(f"{clean_text(str(fields.get('name', 'One')))[:40]}: {refusal}") from None
    return weapon


def _read_riders(value: object, name: str, ruleset: Ruleset) -> tuple[Ability, ...]:
    """Reads `on_hit`: an ability's fields as a table or as words, or a list of those."""
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_RIDERS:
        raise Refusal(f"on_hit has at most {MAX_RIDERS} parts.")
    riders = []
    for item in items:
        if isinstance(item, Ability):
            item = item.model_dump(exclude_defaults=True)
        if isinstance(item, dict):
            fields = fields_of(item)
        else:
            _, fields = split_ability_text(f'"-" {item}', ruleset)
        try:
            rider = validated_ability({"name": name} | fields, ruleset)
        except Refusal as refusal:
            raise Refusal(f"on_hit: {str(refusal).removeprefix(f'{name}: ')}") from None
        if unused := rider.model_dump(exclude_defaults=True).keys() & _NOT_ON_A_HIT:
            raise Refusal(
                f'on_hit has no use for {min(unused)}. For that, give an ability when = "hits".'
            )
        riders.append(rider)
    return tuple(riders)


def _from_words(text: str) -> dict[str, object]:
    text, *riders = re.split(r"(?i) on[ _]hit:? ", clean_text(text))
    text, fields = text[:300], dict[str, object](on_hit=riders)
    if facts := _ONLY_IF.search(text):
        text, fields["only_if"] = text.replace(facts[0], ""), facts[1]
    for option in _OPTION.finditer(text):
        field = option["field"] or option["flag"] or "count"
        if field.lower() in MATERIALS:
            fields["material"] = field
            continue
        fields[field.lower()] = option["count"] or option["value"] or True
        if option["long"] and field.lower() == "range":
            fields["long"] = option["long"]
    if not (match := _IN_WORDS.fullmatch(_OPTION.sub("", text))):
        raise Refusal(f"Cannot read {quoted(text)}. Write it like: sword +5 1d8+3 slashing")
    return fields | {key: value for key, value in match.groupdict().items() if value}


class Routines(NamedTuple):
    """Holds a turn's attacks, close or far. Each is listed as often as it is made."""

    close: tuple[Weapon, ...]
    far: tuple[Weapon, ...]
