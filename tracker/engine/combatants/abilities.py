"""An ability: a spell, a potion, a breath, a poisoned bite or a war cry."""

import re
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from tracker.dice.damage_types import TypedPart, split_by_type
from tracker.dice.fields import number_or_dice
from tracker.engine.combatants.combinations import read_combinations
from tracker.engine.combatants.conditions import Effects, UntilText
from tracker.engine.combatants.facts import Fact, parse_facts, read_facts
from tracker.engine.combatants.resources import Cost, parse_cost
from tracker.engine.combatants.when import (
    EARLIER,
    PLACES,
    When,
    WhenClause,
    parse_when,
    places_as_written,
    read_ending,
    read_when,
)
from tracker.files.fields import (
    MAX_LIFE,
    Amount,
    Flag,
    Length,
    Name,
    StrictModel,
    int_between,
    one_of,
    read_int,
    read_notes,
)
from tracker.text import clean_text, fold, join_words, keyword, quoted

AVERAGE_DIFFICULTY = 6
MAX_ABILITIES = 30  # For one combatant.
RECHARGE_DIE = "1d6"
MAX_TRIGGERS = 200  # For one encounter.
MAX_NAME_FROM_WHEN = 60
MAX_ORDERS = 30  # Lines in one `do`.
ORDER_VERBS = (
    "say", "note", "reveal", "hide", "act", "flee", "surrender",
    "morale", "condition", "clear", "door", "paint", "end", "set",
)  # fmt: skip

ActionKind = Literal[
    "action", "bonus", "reaction", "attack", "half_move", "legendary", "lair", "with_attacks"
]
FOR_GAME_FILES = (
    "action", "concentration", "magical", "attack", "times", "adds_bonus",
    "contest", "escape", "frees", "always", "cancels", "harder", "push", "moves", "shares",
    "width", "starts_as", "ongoing", "ongoing_at", "worse", "worse_by", "on_drop", "drains",
    "spits", "replaces",
    "waits", "inert", "repeats", "as_melee", "teleports", "stops", "splits", "within", "roams",
    "up_to_life", "avoided_by", "transforms", "combines",
)  # fmt: skip

_OF_ADDED_DAMAGE = {"name", "when", "damage", "only_if", "unless", "once_a_turn", "not_played"}
_NumberOrDice = Annotated[int | str, number_or_dice(0, MAX_LIFE, may_have_label=True)]


def _read_places(value: object) -> str:
    text = clean_text(str(value))
    if not re.fullmatch(PLACES, text, re.IGNORECASE):
        raise ValueError(f"{quoted(text)} is no square such as G5, nor a place on the line")
    return places_as_written(text)


def _read_orders(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_ORDERS:
        raise ValueError(f"has at most {MAX_ORDERS} lines")
    lines = tuple(line for item in items if (line := read_notes(item).removeprefix(":")))
    for line in lines:
        if keyword(verb := line.partition(" ")[0]) not in ORDER_VERBS:
            raise ValueError(f"{quoted(verb)} is not {join_words(ORDER_VERBS, 'or')}")
    return lines


def _read_names(value: object) -> str:
    return read_notes(", ".join(map(str, value)) if isinstance(value, list) else value)


def read_action(value: object) -> str:
    return one_of(*get_args(ActionKind))(keyword(str(value)).removesuffix("_action"))


def read_attack(value: object) -> int | str:
    return "spell" if keyword(str(value)) in ("spell", "true") else read_int(value, -99, 99)


def read_push(value: object) -> int:
    return read_int(value, -999, 999)


def read_higher(value: object) -> str:
    """Reads what a higher slot adds: dice, one more target or one more attack."""
    if (text := fold(str(value)).removeprefix("+").removeprefix("1 ")) in ("target", "attack"):
        return text
    if not re.fullmatch(r"[0-9]{1,2}(?:d[0-9]{1,3}(?:\+[0-9]{1,2})?)?", text):
        raise ValueError(f"{quoted(value)} is not dice such as 1d6, target or attack")
    return text


def _read_spits(value: object) -> str:
    if not re.fullmatch(r"[1-9][0-9]{0,3} \w+ [0-9]{1,2}", text := fold(str(value))):
        raise ValueError(f"{quoted(value)} is not damage, a save and a difficulty, as in 30 con 14")
    return text


def read_contest(value: object) -> str:
    if not re.fullmatch(r"\w+(?: or \w+)? against \w+(?: or \w+)?", text := fold(str(value))):
        raise ValueError(f"{quoted(value)} is not like str against str or dex")
    return text


_Spared = Annotated[Literal["friends", "enemies"], BeforeValidator(one_of("friends", "enemies"))]
_Facts = Annotated[str, BeforeValidator(read_facts)]


class Ability(StrictModel):
    name: Name

    damage: _NumberOrDice | None = None
    type: Name | None = None  # Of the damage.
    armour: Flag = False  # Whether armour counts against the damage.
    heal: _NumberOrDice | None = None  # Together with damage, it is the user who is healed.
    condition: Name | None = None
    rounds: Annotated[int, int_between(1, 9_999)] | None = None
    effects: Effects = {}  # noqa: RUF012
    helpless: Flag = False

    range: Length | None = None  # None is in reach, and 0 is the user alone.
    area: Length | None = None
    targets: Annotated[int, int_between(1, 500)] | None = None

    save: Name | None = None
    difficulty: Annotated[int, int_between(-99, 999)] = AVERAGE_DIFFICULTY
    on_save: Annotated[Literal["half", "none"], BeforeValidator(one_of("half", "none"))] = "half"

    uses: Amount | None = None
    recharge: Annotated[int, int_between(1, 6)] | None = None
    ready: Flag = True  # False from its use until it has recharged.
    spell: Annotated[int, int_between(0, 99)] | None = None
    quick: Flag = False
    shape: Annotated[Literal["cone", "line"], BeforeValidator(one_of("cone", "line"))] | None = None
    spares: _Spared | None = None
    lasts: Annotated[int, int_between(1, 9_999)] | None = None  # In rounds, as a zone.
    do: Annotated[tuple[str, ...], BeforeValidator(_read_orders)] = ()
    until: UntilText | None = None  # In place of `rounds`.
    ends_when: Annotated[When, BeforeValidator(read_ending)] | None = None
    save_ends: Flag = False
    ends: Name | None = None  # A condition that it takes away.
    costs: Name | None = None
    higher: Annotated[str, BeforeValidator(read_higher)] | None = None  # For each level above.
    only_if: _Facts | None = None
    unless: _Facts | None = None
    not_played: Name | None = None  # What it does besides, which is left to the GM.
    # These need a game from a file. `FOR_GAME_FILES` lists them.
    action: Annotated[ActionKind, BeforeValidator(read_action)] | None = None
    concentration: Flag = False
    magical: Flag = False
    attack: Annotated[int | Literal["spell"], BeforeValidator(read_attack)] | None = None
    times: Annotated[int, int_between(1, 20)] = 1  # How many such attacks.
    adds_bonus: Flag = False  # Its user's bonus for spells is added to its damage or healing.
    contest: Annotated[str, BeforeValidator(read_contest)] | None = None  # In place of `save`.
    escape: Annotated[int, int_between(0, 99)] | None = None
    frees: Flag = False  # It tries to end the user's conditions that have an `escape`.
    always: Flag = False  # Its effects are a trait of its owner's.
    cancels: Flag = False  # It undoes what sets it off, if its owner makes any `save`.
    harder: Flag = False  # That save is harder by the damage taken, or by the spell's level.
    push: Annotated[int, BeforeValidator(read_push)] | None = None  # Less than 0 pulls.
    moves: Length | None = None  # Afterwards its user closes on an enemy, by up to so much.
    # A milder condition that comes first. The save is rolled again, to end it or to make it worse.
    starts_as: Name | None = None
    width: Length | None = None  # Of a line, if it is more than a square.
    shares: Name | None = None  # Another ability of its owner's, whose uses or recharge it spends.
    waits: Flag = False  # Its zone does nothing as it is laid.
    inert: Flag = False  # Once it is laid, its zone only gives its `within`.
    repeats: Annotated[int, int_between(1, 9_999)] | None = None  # For so many rounds, unpaid.
    as_melee: Flag = False  # Its attack is a blow, whatever its range.
    teleports: Length | None = None  # Its user, by up to so much.
    stops: Name | None = None  # An ability that sets it off too, and that its condition keeps out.
    splits: Flag = False  # Each die of its damage may go to another target.
    within: Name | None = None  # A condition that one has for as long as it is in the zone.
    roams: Length | None = None  # It has a place, which moves by up to so much at each repeat.
    up_to_life: _NumberOrDice | None = None  # It takes the weakest targets whose life this covers.
    avoided_by: Name | None = None  # A condition that its target takes if the trigger is declined.
    # Its user takes another creature's form. It keeps its life, and the stats and abilities named.
    transforms: Annotated[str, BeforeValidator(_read_names)] | None = None
    # With a `when` it is a trigger. The fields below are a trigger's alone.
    when: Annotated[str, BeforeValidator(read_when)] | None = None
    on: Annotated[str, BeforeValidator(_read_names)] | None = None
    at: Annotated[str, BeforeValidator(_read_places)] | None = None
    ask: Flag = False
    armed: Flag = True
    once_a_turn: Flag = False
    # Any ability may have this.
    secret: Flag = False  # The players are not told of its condition.
    # These too need a game from a file.
    ongoing: _NumberOrDice | None = None  # Damage in each turn of its condition's bearer.
    ongoing_at: Annotated[Literal["start", "end"], BeforeValidator(one_of("start", "end"))] = (
        "start"
    )
    worse: Name | None = None  # A further condition, if the save fails by `worse_by` or more.
    worse_by: Annotated[int, int_between(1, 99)] = 5
    on_drop: Name | None = None  # For one whom it takes to 0: `dead`, or a condition while stable.
    drains: Flag = False  # The damage also comes off the target's maximum, until a long rest.
    spits: Annotated[str, BeforeValidator(_read_spits)] | None = None  # Such as `30 con 14`.
    replaces: Annotated[int, int_between(1, 20)] = 1  # How many attacks, if it takes an attack.
    # Of a trait: the attacks that its owner may make together.
    combines: Annotated[str, BeforeValidator(read_combinations)] | None = None

    @property
    def is_chosen(self) -> bool:
        """Says whether its owner uses it by choice, unlike a trigger or a trait."""
        return not (self.when or self.always)

    @property
    def is_free(self) -> bool:
        """Says whether it leaves its user the turn's action."""
        return self.quick or bool(self.when) or self.action not in (None, "action")

    @property
    def is_magical(self) -> bool:
        return self.magical or self.level is not None

    @property
    def fate(self) -> tuple[str, int | None] | None:
        """Returns the two parts of `on_drop`: `dead` or a condition, and any number of rounds."""
        found = self.on_drop and re.fullmatch(r"(.*?)(?: ([1-9][0-9]{0,3}))?", self.on_drop)
        return (found[1], int(found[2]) if found[2] else None) if found else None

    @property
    def cost(self) -> Cost | None:
        return parse_cost(self.costs) if self.costs else None

    @property
    def level(self) -> int | None:
        """Returns its level if it is a spell: its `spell`, or else that of its slot."""
        if self.spell is not None:
            return self.spell
        return (cost.level or None) if (cost := self.cost) else None

    @property
    def heard_at(self) -> When | None:
        """Returns the kind of happening at which it goes off."""
        if not (clause := self.clause):
            return None
        is_early = self.cancels or (self.action == "reaction" and clause.kind == "is hit")
        return EARLIER.get(clause.kind, clause.kind) if is_early else clause.kind

    @property
    def facts(self) -> list[Fact]:
        texts = filter(None, (self.only_if, self.unless))
        return [fact for text in texts for group in parse_facts(text) for fact in group]

    @property
    def goes_by_conditions(self) -> bool:
        """Says whether it depends on nothing but its owner's conditions, if on anything."""
        return all(fact.kind == "is" for fact in self.facts)

    @property
    def only_adds_damage(self) -> bool:
        """Says whether all that it does is to add to the damage of its owner's hits, unasked."""
        if self.when != "hits" or self.damage is None or self.damage_type:
            return False
        fields = self.model_dump(exclude_defaults=True).keys()
        is_known_before = all(fact.kind != "critical" for fact in self.facts)
        return is_known_before and fields <= _OF_ADDED_DAMAGE

    @property
    def remembers_saves(self) -> bool:
        """Says whether it matters to it who has saved against it."""
        return any(fact.kind.startswith("target saved") for fact in self.facts)

    @property
    def clause(self) -> WhenClause | None:
        return parse_when(self.when) if self.when else None

    @property
    def has_own_name(self) -> bool:
        """Says whether it was given a name. An encounter's trigger may be known by its `when`."""
        return (
            not self.when or self.name.partition(" (")[0] != self.when[:MAX_NAME_FROM_WHEN].strip()
        )

    @property
    def farthest(self) -> int:
        """Returns how far from its user it can be aimed, or 0 if only at those in reach."""
        return (self.area if self.shape else self.range) or 0

    @property
    def is_available(self) -> bool:
        return self.ready and self.uses != 0 and self.armed

    @property
    def heals_targets(self) -> bool:
        return self.heal is not None and self.damage is None

    @property
    def has_effect(self) -> bool:
        has_amount = self.damage is not None or self.heal is not None
        return (
            has_amount
            or self.drains
            or bool(self.on_drop)
            or bool(
                self.condition
                or self.ends
                or self.frees
                or self.push
                or self.moves
                or self.teleports
                or self.within
                or self.transforms
            )
        )

    @property
    def damage_type(self) -> str:
        return self.type or split_by_type(str(self.damage))[0][1]

    @property
    def damage_parts(self) -> list[TypedPart]:
        """Returns its damage with one part for each type."""
        by_type: dict[str, list[str]] = {}
        for amount, kind in split_by_type(str(self.damage), self.damage_type):
            by_type.setdefault(kind, []).append(amount)
        return [("+".join(amounts), kind) for kind, amounts in by_type.items()]

    @property
    def label(self) -> str | None:
        """Returns the name of the condition that the ability sets, if it gives that no effects."""
        return None if self.effects or self.helpless else self.condition

    def after_use(self, has_owner: bool = True) -> "Ability":
        if self.uses is not None or self.recharge is not None:
            return self.changed(uses=self.uses and self.uses - 1, ready=self.recharge is None)
        return self.changed(armed=False) if self.fires_once(has_owner) else self

    def fires_once(self, has_owner: bool) -> bool:
        """Says whether it is a trigger that is disarmed by going off."""
        if not (clause := self.clause) or self.uses is not None or self.recharge is not None:
            return False
        recurs = clause.is_timed and clause.round is None
        return clause.kind == "half life" if has_owner else not recurs

    def after_fight(self) -> "Ability":
        return self.changed(ready=True, armed=self.armed or self.fires_once(has_owner=True))
