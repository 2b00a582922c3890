"""Finds all that is wrong with a game's file, before anybody plays it."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tracker.dice.evaluation import MAX_PARTS, MAX_SEPARATE_ROLLS, TooManyRolls, plan_roll
from tracker.dice.formulas import TARGET, Dice, Name, is_name, nodes_of, parse_formula
from tracker.engine.combatants.combatant import Profile
from tracker.engine.combatants.sheet import Sheet
from tracker.errors import Refusal, unknown_word
from tracker.files.validation import NestedErrors
from tracker.rulesets.from_file.game import definition as models
from tracker.rulesets.from_file.game.comparisons import NO_DICE, formulas_in
from tracker.rulesets.from_file.game.consistency import Location, outcome_errors, track_errors
from tracker.rulesets.from_file.game.definition import (
    DICE_EFFECTS,
    DOUBLE,
    DOUBLE_DICE,
    RIDER_FIELDS,
    Definition,
    stat_kind,
)
from tracker.rulesets.from_file.game.sheet import MAX_STAT, default_as_read, fields_in_use
from tracker.text import join_words, keyword, quoted

# Every entry has these fields, under these spellings, or formulas and conditions have the words.
_TAKEN = {
    *Profile.__dataclass_fields__,
    "lp",
    "hp",
    "health",
    "count",
    "qty",
    "at",
    "from",
    "wounds",
    "max",
    "pc",
    "note",
    "ability",
}
_TAKEN -= {"initiative", "sheet", "entered_as", "size", "front", "resources", "not_played", "texts"}
_TAKEN -= {"loot"}
_TAKEN |= {"test", "save", "stat", "difficulty", "distance", "target", "attack", "helpless"}
_OF_ANYBODY = ("life", "max_life")
_MODELS: dict[str, type[BaseModel]] = {
    "initiative": models.InitiativeRule,
    "attack": models.AttackRule,
    "save": models.SaveRule,
    "check": models.SaveRule,
    "spells": models.SpellRule,
    "concentration": models.ConcentrationRule,
    "movement": models.MovementRule,
    "dying": models.DyingRule,
    "turn": models.TurnRule,
    "tracks": models.TrackRule,
    "triggers": models.TriggerRule,
}
_OF_A_ROLL = ("roll", "natural", "margin")
_OF_A_TRIGGER = ("damage", "overflow", "fallen", "side_size", "round")
_READ_IN = {
    "margin": "the damage and the outcomes of a roll",
    "roll": "the if or the margin of an outcome, and the if of a grade",
    "natural": "the if or the margin of an outcome",
    "damage": "what an outcome does, a track's takes, life_loses and triggers",
    "overflow": "a track's takes and triggers",
    "stat": "[save], [check] and the if of a grade",
    "difficulty": "[save] and [check]",
    **dict.fromkeys(("grade", "target.grade"), "the if of an outcome, in an attack with grades"),
    **dict.fromkeys(("distance", "attacks_made"), "[attack], but for its count and range"),
    **dict.fromkeys(("attack.bonus", "attack.damage"), "[attack], if its roll or damage reads it"),
    **dict.fromkeys(("fallen", "side_size", "round"), "the if and the adds of a trigger"),
}


class _Use(NamedTuple):
    where: Location
    text: str | None
    extra_names: Iterable[str] = ()
    may_roll: bool = True


def checked_definition(document: dict[str, Any]) -> tuple[Definition, list[tuple[Location, str]]]:
    """Returns the game with its mistakes. It refuses one of which no ruleset can be built."""
    game, errors = _read_past_mistakes(document)
    fatal = [*_name_errors(game), *_cycles(game)]
    if not fatal:
        errors += _formula_errors(game)
        fatal += _other_errors(game)
    errors = [*dict.fromkeys([*errors, *fatal, *outcome_errors(game), *track_errors(game)])]
    if fatal:
        raise NestedErrors(errors)
    return game, errors


def _read_past_mistakes(document: dict[str, Any]) -> tuple[Definition, list[tuple[Location, str]]]:
    """Reads the file with stand-ins for its wrong values, so that the rest can be checked too."""
    errors: list[tuple[Location, str]] = []
    for stand_in in ("1", None, None):
        try:
            return Definition.model_validate(document), errors
        except ValidationError as invalid:
            errors = errors or [*map(_in_words, invalid.errors())]
            if not all(_replace(document, each, stand_in) for each in invalid.errors()):
                break
    raise NestedErrors(errors)


def _replace(document: dict[str, Any], error: ErrorDetails, stand_in: str | None) -> bool:
    """Replaces or removes one wrong value. It leaves a table, whose loss would mislead."""
    *path, key = error["loc"]
    table: Any = document
    try:
        for part in path:
            table = table[part]
        if isinstance(table.get(key), dict | list) or not (key in table or stand_in):
            return False
    except (LookupError, TypeError, AttributeError):
        return False
    if stand_in and error["type"] != "extra_forbidden":
        table[key] = stand_in
    else:
        table.pop(key, None)
    return True


def _in_words(error: ErrorDetails) -> tuple[Location, str]:
    where = tuple(
        part if isinstance(part, str) else str(part + 1)
        for part in error["loc"]
        if part not in ("effects", "[key]")
    )
    if error["type"] == "extra_forbidden":
        return where, str(unknown_word("field", where[-1], _fields_at(where)))
    if error["type"] == "tuple_type" and where[-1] in ("outcomes", "grades", "triggers"):
        return where, f"Write each under a line [[{'.'.join(where)}]], with two brackets."
    if error["type"] == "too_long" and where[-1] in ("outcomes", "grades", "triggers", "tracks"):
        return where, f"There are more than the limit of {error['ctx']['max_length']}."
    if error["type"] == "missing":
        return where, "It is missing."
    if error["type"] in ("model_type", "dict_type"):
        return where, f"Write it as a table, under a line [{'.'.join(where)}]."
    return where, error["msg"].removeprefix("Value error, ").rstrip(".") + "."


def _fields_at(where: Location) -> list[str]:
    """Returns the fields that the table may have in which this key stands."""
    lists = {"outcomes": models.OutcomeRule, "grades": models.GradeRule}
    model = Definition if len(where) == 1 else _MODELS[where[0]]
    model = lists.get(where[1], model) if len(where) > 3 else model
    fields = [each.alias or name for name, each in model.model_fields.items() if name != "rider"]
    return [*fields, *RIDER_FIELDS] if model is models.OutcomeRule else fields


def _name_errors(game: Definition) -> Iterator[tuple[Location, str]]:
    taken = _TAKEN | {keyword(game.life)} | (fields_in_use(game) - {"initiative"})
    for table, names in (("stats", game.stats), ("derived", game.derived)):
        for name in names:
            if not is_name(name) or name.startswith(("_", "model_")):
                yield (table, name), "A name is letters, digits and _, and does not look like dice."
            elif name == "wounds":
                yield (table, name), "An entry's wounds are its lost life. Call it injuries, say."
            elif name in taken or hasattr(Sheet, name):
                yield (table, name), "The tracker has its own use for that name. Choose another."
            elif table == "derived" and name in game.stats:
                yield (table, name), "It is a stat already."
    for name, default in game.stats.items():
        if not isinstance(default, str) and not (type(default) is int and abs(default) <= MAX_STAT):
            yield ("stats", name), f"A default is a whole number up to {MAX_STAT:,}, dice or text."
        elif _reads_other_stats(game, name):
            yield ("stats", name), "A default cannot read other stats. Put it under [derived]."
        else:
            try:
                default_as_read(game, name)
            except ValidationError as invalid:
                yield ("stats", name), _in_words(invalid.errors()[0])[1]


def _reads_other_stats(game: Definition, name: str) -> bool:
    """Says whether a default is a formula of stats. Text such as `half-orc` names none."""
    try:
        names = parse_formula(str(game.stats[name])).names
    except Refusal:
        return False
    return bool(names) and set(names) <= set(game.number_names)


def _cycles(game: Definition) -> Iterator[tuple[Location, str]]:
    try:
        _in_dependency_order(game)
    except CycleError as error:
        circle = error.args[1][::-1]
        yield ("derived", circle[0]), f"It depends on itself: {' → '.join(circle)}."


def _in_dependency_order(game: Definition) -> list[str]:
    needs = {name: parse_formula(text).names for name, text in game.derived.items()}
    return [name for name in TopologicalSorter(needs).static_order() if name in needs]


def _uses(game: Definition) -> Iterator[_Use]:
    own_life = (*_OF_ANYBODY, keyword(game.life))
    yield from (_Use(("derived", name), text) for name, text in game.derived.items())
    yield _Use(("initiative", "roll"), game.initiative.roll)
    yield _Use(("initiative", "ties"), game.initiative.ties, may_roll=False)
    yield _Use(("armour",), game.armour, may_roll=False)
    yield _Use(("movement", "move"), game.movement.move, may_roll=False)
    of_target = [f"target.{name}" for name in (*game.number_names, *game.flag_names, *own_life)]
    if attack := game.attack:
        listed = ["attack.bonus", "attack.damage"] if game.lists_attacks else []
        names = [*of_target, *listed, "distance", "attacks_made"]
        for field in ("roll", "against", "damage", "critical", "fumble", "critical_damage"):
            if (text := getattr(attack, field)) not in (DOUBLE, DOUBLE_DICE):
                known = [*names, "margin"] if attack.roll and "damage" in field else names
                yield _Use(("attack", field), text, known, field not in ("critical", "fumble"))
        of_grades = ["grade", "target.grade"] if attack.grades else []
        yield from _outcome_uses("attack", attack.outcomes, names, of_grades)
        yield from (_Use(("attack", "graded_by"), each, names, False) for each in attack.graded_by)
        yield from (
            _Use(("attack", "blows_by"), each, game.number_names, False) for each in attack.blows_by
        )
        for number, grade in enumerate(attack.grades, 1):
            where = ("attack", "grades", str(number), "if")
            for text in formulas_in(grade.if_):
                yield _Use(where, text, [*names, "roll", "stat"], False)
        yield _Use(("attack", "count"), attack.count, may_roll=False)
        yield _Use(("attack", "range"), attack.range, may_roll=False)
    for table, rule in (("save", game.save), ("check", game.check)):
        if rule:
            yield from (_Use((table, "stats", name), text) for name, text in rule.stats.items())
            for field in ("roll", "against"):
                yield _Use((table, field), getattr(rule, field), ("stat", "difficulty"))
            yield from _outcome_uses(table, rule.outcomes, (), ["stat", "difficulty"])
    yield _Use(("life_loses",), game.life_loses, ["damage"], False)
    for name, track in game.tracks.items():
        yield _Use(("tracks", name, "max"), track.max, may_roll=False)
        yield _Use(("tracks", name, "takes"), track.takes, ["damage", "overflow"], False)
        for field in ("short_rest", "long_rest"):
            yield _Use(("tracks", name, field), getattr(track, field), may_roll=False)
    if turn := game.turn:
        yield _Use(("turn", "actions"), turn.actions, may_roll=False)
        yield _Use(("turn", "opportunity_attacks"), turn.opportunity_attacks, may_roll=False)
    for number, trigger in enumerate(game.triggers, 1):
        at, known = ("triggers", str(number)), [*of_target, *_OF_A_TRIGGER]
        yield from (_Use((*at, "if"), text, known, False) for text in formulas_in(trigger.if_))
        yield from (_Use((*at, "adds"), text, known) for text in trigger.adds.values())
    if game.spells:
        yield from (_Use(("spells", field), text, may_roll=False) for field, text in game.spells)
    if game.concentration:
        yield _Use(
            ("concentration", "difficulty"), game.concentration.difficulty, ["damage"], False
        )
    if game.dying:
        yield _Use(("dying", "roll"), game.dying.roll)
    for name, condition in game.conditions.items():
        yield _Use(("conditions", name), condition.reminder_number, ["damage"], may_roll=False)


def _outcome_uses(
    table: str, outcomes: Iterable[models.OutcomeRule], names: Iterable[str], of_roll: list[str]
) -> Iterator[_Use]:
    before, after = [*names, *_OF_A_ROLL, *of_roll], [*names, "margin", "damage"]
    for number, each in enumerate(outcomes, 1):
        where = (table, "outcomes", str(number))
        yield _Use((*where, "margin"), each.margin, before, False)
        yield from (_Use((*where, "if"), text, before, False) for text in formulas_in(each.if_))
        yield _Use((*where, "damage"), each.damage, after, table == "attack")
        yield _Use((*where, "attacker_takes"), each.attacker_takes, after)
        for field in ("adds", "attacker_adds"):
            yield from (_Use((*where, field), at, after) for at in getattr(each, field).values())


def _formula_errors(game: Definition) -> Iterator[tuple[Location, str]]:
    # For each name that holds dice: how many parts it has when it is written out.
    sizes = {name: 3 for name, value in game.stats.items() if stat_kind(value) == "dice"}
    sizes["attack.damage"] = 3

    def size_with_dice(text: str) -> int:
        nodes = nodes_of(parse_formula(text).tree)
        inlined = sum(
            sizes.get(n.name.removeprefix("target."), 0) for n in nodes if isinstance(n, Name)
        )
        return len(nodes) + inlined if inlined or any(isinstance(n, Dice) for n in nodes) else 0

    for name in _in_dependency_order(game):
        sizes[name] = size_with_dice(game.derived[name])
    for where, text, extra_names, may_roll in _uses(game):
        if text is None:
            continue
        known = [*game.number_names, *game.flag_names, *_OF_ANYBODY, keyword(game.life)]
        known += extra_names
        for name in parse_formula(text).names:
            if name.removeprefix("target.") in game.stats and name not in known and "." not in name:
                yield where, f"{quoted(name)} is text, and no number."
            elif name not in known:
                yield where, _unknown_name(name, known, where)
        if size_with_dice(text) and not may_roll:
            yield where, NO_DICE if where[-1] == "if" else "It cannot have dice."
        elif size_with_dice(text) > MAX_PARTS:
            yield where, f"Written out, it has more than the limit of {MAX_PARTS} parts."
        elif _needs_too_many_rolls(text):
            yield where, f"It needs more than the limit of {MAX_SEPARATE_ROLLS} separate rolls."


def _unknown_name(name: str, known: list[str], where: Location) -> str:
    """Says where a name is valid. The nearest spelling may read the wrong combatant's sheet."""
    owner, _, stat = name.rpartition(".")
    if name in _READ_IN:
        return f"{quoted(name)} cannot be read here, only in {_READ_IN[name]}."
    has_target = any(each.startswith(TARGET) for each in known)
    if not owner or (owner == "target" and has_target) or stat not in known:
        return str(unknown_word("name", name, known))
    if where[0] in ("tracks", "life_loses") and where[-1] in ("takes", "life_loses"):
        return (
            f"{quoted(name)} cannot be read here, since this reads only the sheet of whoever is "
            "hurt. To go by the attacker, give [attack] an outcome with if and adds."
        )
    if has_target:
        whose = "attacker" if where[0] == "attack" else "owner"
        return (
            f"Unknown name {quoted(name)}. "
            f"The {whose}'s is {quoted(stat)}, and the other's {quoted(TARGET + stat)}."
        )
    return (
        f"{quoted(name)} cannot be read here, since this reads only one's own sheet. "
        f"Only the rolls of [attack] and triggers read another's, as {quoted(TARGET + stat)}."
    )


def _needs_too_many_rolls(text: str) -> bool:
    formula = parse_formula(text)
    try:
        plan_roll(formula, (1,) * len(formula.names))
    except Refusal as refusal:  # Any other may be due to these made-up values.
        return isinstance(refusal, TooManyRolls)
    return False


def _other_errors(game: Definition) -> Iterator[tuple[Location, str]]:
    names = [*game.stats, *game.derived]
    listed = [
        *[(("required",), name, list(game.stats)) for name in game.required],
        *[(("card",), name, names) for name in game.card or ()],
        *[(("spellings", name), name, [*names, *fields_in_use(game)]) for name in game.spellings],
        *[(("extra_actions",), name, game.number_names) for name in [game.extra_actions] if name],
    ]
    yield from (
        (at, str(unknown_word("stat", name, known)))
        for at, name, known in listed
        if name not in known
    )
    for name, condition in game.conditions.items():
        for effects in (condition.effects, *condition.levels):
            for effect, amount in effects.items():
                if effect not in game.effects:
                    yield (
                        ("conditions", name, effect),
                        str(unknown_word("effect", effect, game.effects)),
                    )
                elif isinstance(amount, str) and effect not in DICE_EFFECTS:
                    yield (
                        ("conditions", name, effect),
                        f"Only {join_words(DICE_EFFECTS)} can be dice.",
                    )
    dying, concentration = game.dying, game.concentration
    for where, named in (
        (("dying", "counts_as"), dying and dying.counts_as),
        (("dying", "wakes_as"), dying and dying.wakes_as),
        (("concentration", "condition"), concentration and concentration.condition),
    ):
        if named and named not in game.conditions:
            yield where, str(unknown_word("condition", named, game.conditions))
    if concentration and concentration.save not in (saves := game.save.stats if game.save else {}):
        yield ("concentration", "save"), str(unknown_word("save", concentration.save, saves))
    if attack := game.attack:
        if (attack.roll is None) != (attack.against is None):
            given, lacking = ("roll", "against") if attack.roll else ("against", "roll")
            yield ("attack", given), f"It needs {lacking} beside it."
        for field in ("critical", "fumble", "advantage"):
            if getattr(attack, field) and not attack.roll:
                yield ("attack", field), "It needs a roll."
