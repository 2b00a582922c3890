"""What a game's file may say. See docs/games.md."""

from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tracker.dice.formulas import parse_formula
from tracker.engine.battlefield.units import FEET, METRES, SQUARES, Unit
from tracker.engine.combatants.conditions import Effects, UntilText
from tracker.engine.combatants.when import When, read_ending
from tracker.engine.rolls import Modifier
from tracker.errors import Refusal
from tracker.files.fields import Bonus, Flag, Name, Notes, StrictModel, int_between, one_of
from tracker.rulesets.from_file.game.comparisons import formulas_in, read_comparisons
from tracker.text import clean_text, join_words, keyword, quoted

MAX_NAMES = 100  # Of stats, of derived values, and of conditions.
MAX_OUTCOMES = 12  # Of one kind of roll, and as many grades.
MAX_TRACKS = 8
MAX_GAME_TRIGGERS = 30
MAX_ACTIONS = 10  # In a turn.

Comparison = Literal["at least", "above", "at most", "below"]
_COMPARISONS = ("at least", "above", "at most", "below")
_UNITS = {
    "m": METRES,
    "metres": METRES,
    "meters": METRES,
    "ft": FEET,
    "feet": FEET,
    "squares": SQUARES,
}
DICE_EFFECTS = ("test", "save", "damage")
TURN_EFFECTS = (
    "extra_action", "extra_attack", "no_reactions", "dashes", "disengages",
    "move_halved", "crawls", "spares_source", "life_halved", "dies", "no_healing", "one_deed",
    "life_lowered", "inside", "carried", "always_hits", "reacts_each_turn",
    "move_doubled", "avoids_source", "unseen", "sees_nothing", "sees_unseen", "grounded", "hovers",
    "obscures", "darkens", "sees_in_darkness", "toward_source", "always_critical",
    "only_magic_heals", "never_sleeps", "apart", "runs_away", "sees_invisible", "illusion",
    "own_blows_only",
)  # fmt: skip
DOUBLE, DOUBLE_DICE = "double", "double dice"
DOWN, DEAD, STANDS = "down", "dead", "stands"  # What may happen at 0 life, or at a track's end.
DROPS = (DEAD, DOWN, "unconscious")  # The ends that take one out of the fight, the gravest first.
# The fields of an ability that an outcome may have, and so may what a trigger does after a save.
RIDER_FIELDS = (
    "condition", "rounds", "until", "ends_when", "effects", "helpless", "ends", "push", "do",
    "save", "difficulty", "save_ends",
)  # fmt: skip


def _read_formula(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError("must be a formula in quotes, or a whole number")
    try:
        return parse_formula(clean_text(str(value))).text
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None


def _read_comparison(value: object) -> str:
    if (words := keyword(str(value)).replace("_", " ")) not in _COMPARISONS:
        raise ValueError(f"{quoted(value)} is not {join_words(_COMPARISONS, 'or')}")
    return words


def _read_critical_damage(value: object) -> str:
    words = keyword(str(value)).replace("_", " ")
    return words if words in (DOUBLE, DOUBLE_DICE) else _read_formula(value)


def _read_words(value: object) -> list[str]:
    items = value if isinstance(value, list | tuple) else str(value).split(",")
    return [keyword(str(item)) for item in items]


FormulaText = Annotated[str, BeforeValidator(_read_formula)]
Words = Annotated[tuple[str, ...], BeforeValidator(_read_words), Field(max_length=MAX_NAMES)]
_Hits = Annotated[Comparison, BeforeValidator(_read_comparison)]
_Number = Annotated[int, int_between(-9_999, 9_999)]
_Keyword = Annotated[str, AfterValidator(keyword)]
_If = Annotated[str, BeforeValidator(read_comparisons)]
_Adds = Annotated[dict[_Keyword, FormulaText], Field(max_length=MAX_TRACKS)]
_End = Annotated[Name, AfterValidator(keyword)]


def _keyed(value: object) -> Any:
    if not isinstance(value, dict):
        return value
    return {keyword(key): each for key, each in value.items()}


class GradeRule(StrictModel):
    name: Name
    if_: _If | None = Field(None, alias="if")


class OutcomeRule(GradeRule):
    """A named band of an attack's or a save's results."""

    margin: FormulaText | None = None
    succeeds: Flag | None = None
    critical: Flag = False
    damage: FormulaText | None = None
    attacker_takes: FormulaText | None = None
    adds: _Adds = {}
    attacker_adds: _Adds = {}
    text: Notes = ""
    rider: dict[str, Any] = {}  # In the file, these stand beside the other fields.

    @property
    def has_damage(self) -> bool:
        return self.damage not in (None, "0")

    @property
    def spares_life(self) -> bool:
        """Says whether a hit moves only tracks, for which any damage is then rolled."""
        return self.damage == "0" and bool(self.adds)

    @property
    def amounts(self) -> list[str]:
        """Returns the formulas that are worked out once the outcome is known."""
        formulas = (self.damage, self.attacker_takes, *self.adds.values())
        return [each for each in (*formulas, *self.attacker_adds.values()) if each]


def _gather_rider(value: object) -> object:
    if not isinstance(fields := _keyed(value), dict):
        return value
    own = {key: each for key, each in fields.items() if key not in RIDER_FIELDS}
    return own | {"rider": {key: fields[key] for key in RIDER_FIELDS if key in fields}}


_Outcomes = Annotated[
    tuple[Annotated[OutcomeRule, BeforeValidator(_gather_rider)], ...],
    Field(max_length=MAX_OUTCOMES),
]


class TrackRule(StrictModel):
    max: FormulaText | None = None  # With it the track counts up, and without it down to 0.
    takes: FormulaText | None = None
    at_end: _End = STANDS
    short_rest: FormulaText | None = None  # Its value after that rest.
    long_rest: FormulaText | None = None


class TurnRule(StrictModel):
    actions: FormulaText = "1"
    move_is_action: Flag = False
    opportunity_attacks: FormulaText = "1"


class TriggerRule(StrictModel):
    """A trigger that everybody has. In the file, its ability's fields stand beside these."""

    name: Name
    if_: _If | None = Field(None, alias="if")
    uses: Annotated[int, int_between(1, 99)] | None = None
    adds: _Adds = {}
    text: Notes = ""
    if_saved: dict[_Keyword, Any] = {}
    ability: dict[str, Any] = {}

    @cached_property
    def names(self) -> set[str]:
        return names_in(*formulas_in(self.if_), *self.adds.values())


def _gather_ability(value: object) -> object:
    if not isinstance(fields := _keyed(value), dict):
        return value
    own = {key: fields.pop(key) for key in {"if", *TriggerRule.model_fields} & fields.keys()}
    return own | {"ability": fields}


def names_in(*formulas: str | None) -> set[str]:
    return {name for text in formulas if text for name in parse_formula(text).names}


class InitiativeRule(StrictModel):
    roll: FormulaText = "0"
    by: Annotated[
        Literal["combatant", "kind", "side"], BeforeValidator(one_of("combatant", "kind", "side"))
    ] = "combatant"
    each_round: Flag = False
    lowest_first: Flag = False
    ties: FormulaText = "0"


class AttackRule(StrictModel):
    roll: FormulaText | None = None
    against: FormulaText | None = None
    hits: _Hits = "at least"
    damage: FormulaText
    count: FormulaText = "1"
    range: FormulaText = "0"
    critical: FormulaText | None = None
    fumble: FormulaText | None = None
    critical_damage: Annotated[str, BeforeValidator(_read_critical_damage)] = DOUBLE
    advantage: Flag = False
    cover: Bonus = 2
    outcomes: _Outcomes = ()
    step_up: _Number | None = None
    step_down: _Number | None = None
    grades: Annotated[
        tuple[Annotated[GradeRule, BeforeValidator(_keyed)], ...], Field(max_length=MAX_OUTCOMES)
    ] = ()
    graded_by: tuple[FormulaText, ...] = ()  # The attacker's `stat`, and the defender's.
    # The stat that blows and throws go by, and the one that takes its place if it is higher.
    blows_by: Annotated[tuple[FormulaText, ...], Field(max_length=2)] = ()


class SaveRule(StrictModel):
    stats: Annotated[
        dict[Annotated[str, AfterValidator(keyword)], FormulaText],
        BeforeValidator(
            lambda value: {each: each for each in value} if isinstance(value, list) else value
        ),
        Field(min_length=1, max_length=MAX_NAMES),
    ]
    roll: FormulaText
    against: FormulaText = "difficulty"
    hits: _Hits = "at least"
    outcomes: _Outcomes = ()
    step_up: _Number | None = None
    step_down: _Number | None = None
    # By attribute: what cover adds to a save against an area, with whole turns.
    cover: dict[Annotated[str, AfterValidator(keyword)], _Number] = {}


class SpellRule(StrictModel):
    """A caster's numbers, for the spells that do not state their own."""

    difficulty: FormulaText = "10"
    attack: FormulaText = "0"
    bonus: FormulaText = "0"


class ConcentrationRule(StrictModel):
    condition: Name
    save: Annotated[str, AfterValidator(keyword)]
    difficulty: FormulaText


class MovementRule(StrictModel):
    unit: Annotated[str, BeforeValidator(one_of(*_UNITS))] = "m"
    move: FormulaText | None = None
    reach: Annotated[int, int_between(0, 999)] | None = None
    falling: Notes = ""  # What the GM is told when a flier falls.

    @property
    def measure(self) -> Unit:
        return _UNITS[self.unit]


class DyingRule(StrictModel):
    roll: FormulaText
    succeeds: _Number
    needed: Annotated[int, int_between(1, 9)] = 3
    wakes: _Number | None = None
    fails_twice: _Number | None = None
    counts_as: Name | None = None  # The condition whose effects hold for the dying.
    wakes_as: Name | None = None  # The condition in which one comes round.


_Exit = Literal["down", "dead", "unconscious", "fled", "surrendered"]


class ConditionRule(StrictModel):
    """Defines a condition. In the file, its effects stand beside its other fields."""

    effects: Effects = {}
    helpless: Flag = False
    spellings: Words = ()
    reminder: Notes = ""
    reminder_number: FormulaText | None = None
    until: UntilText | None = None
    ends_when: Annotated[When, BeforeValidator(read_ending)] | None = None
    ends_if_helpless: Flag = False
    # In `reach` it ends when its source is gone. Out of `sight` of that, it hinders no attack.
    needs_source: (
        Annotated[Literal["reach", "sight"], BeforeValidator(one_of("reach", "sight"))] | None
    ) = None
    escape: Annotated[int, int_between(0, 99)] | None = None
    levels: Annotated[tuple[Effects, ...], Field(max_length=20)] = ()  # Each adds to those before.
    becomes: Annotated[_Exit, BeforeValidator(one_of(*get_args(_Exit)))] | None = None


_NEVER_NUMBERS = ("until", "ends_when", "ends_if_helpless", "needs_source", "levels", "becomes")


def _gather_effects(value: object) -> object:
    if not isinstance(value, dict):
        return value
    own = {key: each for key, each in value.items() if key in ConditionRule.model_fields}
    # A game may have a stat with the name of a later field, and then this is an effect on it.
    own = {
        key: each for key, each in own.items() if key not in _NEVER_NUMBERS or type(each) is not int
    }
    effects = {keyword(key): each for key, each in value.items() if key not in own}
    return own | {"effects": effects | own.get("effects", {})} if effects else own


def _table(parent: object, key: str) -> dict[str, Any]:
    """Returns a copy of the table under the key, which is empty if there is none."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return dict(value) if isinstance(value, dict) else {}


def _as_initiative(value: object) -> object:
    return value if isinstance(value, dict) else {"roll": value}


_Names: Any = Field(default_factory=dict, max_length=MAX_NAMES)


class Definition(StrictModel):
    name: Name
    summary: Notes = ""
    life: Annotated[Name, Field(max_length=20)] = "HP"
    initiative: Annotated[InitiativeRule, BeforeValidator(_as_initiative)] = InitiativeRule()
    required: Words = ()
    card: Words | None = None
    further_columns: Flag = False
    damage_types: Words = ()
    armour: FormulaText = "0"
    temporary_life: Flag = False
    extra_actions: _Keyword | None = None
    extra_actions_return: Annotated[
        Literal["round", "turn"], BeforeValidator(one_of("round", "turn"))
    ] = "round"

    stats: dict[_Keyword, object] = _Names
    derived: dict[_Keyword, FormulaText] = _Names
    spellings: dict[_Keyword, Words] = _Names
    attack: AttackRule | None = None
    save: SaveRule | None = None
    check: SaveRule | None = None
    spells: SpellRule | None = None
    concentration: ConcentrationRule | None = None
    rests: Flag = False
    actions: dict[Name, dict[str, Any]] = _Names  # Abilities that everybody has.
    movement: MovementRule = MovementRule()
    dying: DyingRule | None = None
    conditions: dict[Name, Annotated[ConditionRule, BeforeValidator(_gather_effects)]] = _Names
    at_zero: _End = DOWN
    life_loses: FormulaText | None = None
    tracks: dict[_Keyword, Annotated[TrackRule, BeforeValidator(_keyed)]] = Field(
        default_factory=dict, max_length=MAX_TRACKS
    )
    turn: TurnRule | None = None
    triggers: Annotated[
        tuple[Annotated[TriggerRule, BeforeValidator(_gather_ability)], ...],
        Field(max_length=MAX_GAME_TRIGGERS),
    ] = ()

    @model_validator(mode="before")
    @classmethod
    def _keep_a_stat_named_escape(cls, game: Any) -> Any:
        """Makes a condition's `escape` an effect, in a game that has a stat of that name."""
        names = [keyword(name) for key in ("stats", "derived") for name in _table(game, key)]
        if "escape" not in names:
            return game
        conditions = _table(game, "conditions")
        for name in conditions:
            if "escape" in (fields := _table(conditions, name)):
                effects = {"escape": fields.pop("escape")} | _table(fields, "effects")
                conditions[name] = fields | {"effects": effects}
        return game | {"conditions": conditions} if conditions else game

    @property
    def lists_attacks(self) -> bool:
        """Says whether combatants list their own attacks, which formulas read as `attack.…`."""
        formulas = [self.attack.roll, self.attack.damage] if self.attack else []
        names = [name for text in formulas if text for name in parse_formula(text).names]
        return any(name.startswith("attack.") for name in names)

    @property
    def all_outcomes(self) -> list[tuple[str, int, OutcomeRule]]:
        """Returns each outcome with the name of its table, and its index in that."""
        rules = {"attack": self.attack, "save": self.save, "check": self.check}
        return [
            (table, index, each)
            for table, rule in rules.items()
            for index, each in enumerate(rule.outcomes if rule else ())
        ]

    @property
    def flag_names(self) -> list[str]:
        """Returns the names that formulas read as 1 or 0: `is_pc`, and those of conditions."""
        names = ("is_pc", *map(keyword, self.conditions))
        return [name for name in names if name not in self.stats and name not in self.derived]

    @property
    def number_names(self) -> list[str]:
        """Returns the names of the stats and derived values that a formula may use."""
        return [name for name, value in self.stats.items() if stat_kind(value) != "text"] + [
            *self.derived
        ]

    @property
    def effects(self) -> tuple[str, ...]:
        effects = ["test", "damage", "protection"] if self.attack else []
        if self.attack and self.attack.advantage:
            effects += ["advantage", "exposed_near", "exposed_far"]
        if self.attack and self.attack.critical:
            effects.append("critical_near")
        if self.save:
            effects += ["test", "save", *[f"{name}_evasion" for name in self.save.stats]]
        effects += self.number_names
        if self.save and self.attack and self.attack.advantage:
            effects += ["save_advantage", "magic_save_advantage", "check_advantage"]
            effects += [f"{name}_save_advantage" for name in self.save.stats]
            effects += [f"{keyword(name)}_save_advantage" for name in self.conditions]
            effects += [f"{name}_magic_save_advantage" for name in self.save.stats]
            effects += [f"{name}_check_advantage" for name in (self.check or self.save).stats]
            effects += [f"{name}_attack_advantage" for name in self.attack.blows_by[:1]]
        if self.damage_types:
            effects += [f"absorbs_{name}" for name in self.damage_types]
            effects += [f"resists_{name}" for name in ("all", *self.damage_types)]
        if self.attack:
            effects += TURN_EFFECTS
        return tuple(dict.fromkeys(effects))


def stat_kind(default: object) -> Literal["number", "dice", "text"]:
    if not isinstance(default, str):
        return "number"
    try:
        return "text" if parse_formula(default).names else "dice"
    except Refusal:
        return "text"


def is_roll_under(hits: Comparison) -> bool:
    return hits in ("at most", "below")


def worst_success(hits: Comparison, against: int) -> int:
    """Returns the worst total that still succeeds."""
    return against + {"above": 1, "below": -1}.get(hits, 0)


def is_as_good_as(hits: Comparison, total: int, mark: int) -> bool:
    return total <= mark if is_roll_under(hits) else total >= mark


def in_favour(hits: Comparison, modifiers: list[Modifier]) -> list[Modifier]:
    """Signs modifiers for the game: where low rolls are good, what helps is taken off the roll."""
    return [(name, -amount) for name, amount in modifiers] if is_roll_under(hits) else modifiers
