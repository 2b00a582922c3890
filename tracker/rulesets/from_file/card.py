"""What a card and the log say of stats and conditions, in a game from a file."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import TARGET, parse_formula
from tracker.engine.combatants.conditions import MAX_EFFECT, effect_text
from tracker.engine.ruleset import SheetRow
from tracker.errors import Refusal
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition, stat_kind
from tracker.rulesets.from_file.game.sheet import DEFENCES, Fighter, stat_label
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.text import format_number, join_words, keyword, signed


def card_facts(
    game: Definition, calculator: Calculator, who: Fighter, initiative: int | None
) -> list[str]:
    sheet = who.sheet
    names = list(dict.fromkeys((*game.tracks, *(game.stats if game.card is None else game.card))))
    stats = [
        f"{_label(name)} {text}"
        for name in names
        if (text := stat_text(game, calculator, who, name))
    ]
    weapons = [_weapon_text(each) for each in sheet.attacks] if game.lists_attacks else []
    columns = [f"{title} {value}" for title, value in sheet.columns.items() if value]
    defences = _defences(game, who)
    order = (
        []
        if initiative is None or game.initiative.roll in names
        else [f"initiative {format_number(initiative)}"]
    )
    return [*stats[:1], *weapons, *columns, *defences, *stats[1:], *order]


def sheet_rows(
    game: Definition, calculator: Calculator, who: Fighter, initiative: int | None
) -> list[SheetRow]:
    """Sorts the stats by what the game's formulas use them for."""

    def texts(names: Iterable[str]) -> list[str]:
        found = [(name, stat_text(game, calculator, who, name)) for name in names]
        return [f"{_label(name)} {text}" for name, text in found if text]

    saves = game.save.stats if game.save else {}
    rule = game.attack
    formulas = [rule.roll, rule.against, rule.damage] if rule else []
    read = {name for each in formulas if each for name in parse_formula(each).names}
    scores = [name for name in game.stats if name in saves]
    defences = [
        name
        for name in (*game.stats, *game.derived)
        if name not in scores and (TARGET + name in read or name == game.armour)
    ]
    others = [
        name
        for name in dict.fromkeys((*(game.card or ()), *game.stats))
        if name not in (*scores, *defences) and _is_worth_showing(game, who, name)
    ]
    is_listed = initiative is None or game.initiative.roll in others
    rows = [
        SheetRow("Scores", texts(scores)),
        SheetRow(
            "Saves",
            [
                f"{_label(name)} {_with_sign(stat_text(game, calculator, who, formula))}"
                for name, formula in saves.items()
                if formula != name
            ],
        ),
        SheetRow("Defences", [*texts(defences), *_defences(game, who)]),
        SheetRow(
            "Stats",
            [
                *texts(others),
                *[f"{title} {value}" for title, value in who.sheet.columns.items() if value],
                *([] if is_listed else [f"initiative {format_number(initiative or 0)}"]),
            ],
        ),
    ]
    return rows + [
        SheetRow("Attacks", _weapon_facts(game, each), each.on_hit or ())
        for each in (who.sheet.attacks if game.lists_attacks else ())
    ]


def _is_worth_showing(game: Definition, who: Fighter, name: str) -> bool:
    """Says whether the card shows the stat, or the sheet gives it a value of its own."""
    is_shown = game.card is None or name in game.card or name in game.tracks
    return is_shown or getattr(who.sheet, name) != game.stats[name]


def _with_sign(text: str) -> str:
    return f"+{text}" if text.isdigit() else text


def _defences(game: Definition, who: Fighter) -> list[str]:
    return [
        f"{name} {', '.join(getattr(who.sheet, name))}"
        for name in DEFENCES
        if game.damage_types and getattr(who.sheet, name)
    ]


def _weapon_facts(game: Definition, weapon: Weapon) -> list[str]:
    unit, long = game.movement.measure.name, f"/{weapon.long}" if weapon.long else ""
    facts = {
        _weapon_text(weapon): True,
        " + ".join(kind for _, kind in weapon.parts if kind): True,
        f"reach {weapon.reach} {unit}": weapon.reach,
        f"range {weapon.range}{long} {unit}": weapon.range,
        "magical": weapon.magical,
        f"{weapon.uses} left": weapon.uses is not None,
        f"only if {weapon.only_if}": weapon.only_if,
        f"{weapon.costs or 1} {game.extra_actions}": weapon.extra and game.extra_actions,
    }
    return [text for text, applies in facts.items() if text and applies]


def stat_text(game: Definition, calculator: Calculator, who: Fighter, name: str) -> str:
    if name in game.stats and stat_kind(game.stats[name]) == "text":
        return str(getattr(who.sheet, name))
    with suppress(Refusal):
        top = game.tracks[name].max if name in game.tracks else None
        return "/".join(_plan_text(calculator.plan(each, who)) for each in (name, top) if each)
    return "?"


def _label(name: str) -> str:
    return stat_label(name) if len(name) <= 3 else name.replace("_", " ")


def _plan_text(plan: RollPlan) -> str:
    if not plan.dice:
        return format_number(plan.total([]))
    return f"{', '.join(plan.dice)}{signed(plan.bonus) if plan.bonus else ''}"


def _weapon_text(weapon: Weapon) -> str:
    damage = " + ".join(dice.replace(" ", "") for dice, _ in weapon.parts)
    times = f" ×{weapon.count}" if weapon.count > 1 else ""
    return f"{weapon.name} {signed(weapon.bonus)} {damage}{times}"


_ROLLS = {"save": "saves", "magic_save": "saves against magic", "check": "checks"}
_OF_A_STAT = {"magic_save": "saves against magic", "check": "checks", "attack": "attacks"}
_TURN_EFFECTS = {
    "extra_action": "one more action",
    "extra_attack": "one more attack",
    "no_reactions": "no reactions",
    "dashes": "moves twice",
    "disengages": "provokes no attacks",
    "move_halved": "half speed",
    "move_doubled": "double speed",
    "avoids_source": "no nearer to its source",
    "crawls": "each step counts double",
    "spares_source": "cannot attack its source",
    "life_halved": "at most half its life",
    "dies": "dies",
    "carried": "moves with its source",
    "always_hits": "cannot miss",
    "reacts_each_turn": "a reaction in every turn",
    "inside": "inside its source",
    "one_deed": "one attack, action or bonus action",
    "no_healing": "cannot be healed",
    "unseen": "unseen",
    "sees_nothing": "cannot see",
    "sees_unseen": "sees the unseen",
    "sees_invisible": "sees the invisible",
    "illusion": "fools only the eyes",
    "own_blows_only": "helps only its blows in its turn",
    "grounded": "cannot fly",
    "hovers": "hovers",
    "obscures": "nobody sees through its zone",
    "darkens": "its zone is dark",
    "sees_in_darkness": "sees in darkness",
    "toward_source": "only toward its source",
    "always_critical": "hits critically",
    "only_magic_heals": "healed only by magic",
    "never_sleeps": "no magic puts it to sleep",
    "runs_away": "can only run away",
    "apart": "out of everybody's reach",
}
_EXPOSED = {"exposed_near": " from near", "exposed_far": " from afar"}


def effects_in_words(game: Definition, effects: Mapping[str, int | str]) -> list[str]:
    saves = {formula: name for name, formula in game.save.stats.items()} if game.save else {}
    is_exposed_alike = len({effects.get(each) for each in _EXPOSED}) == 1
    words, failed = [], []
    for effect, amount in effects.items():
        if isinstance(amount, str):
            words.append(f"{effect} {effect_text(amount)}")
            continue
        edge, takes_all = "advantage" if amount > 0 else "disadvantage", amount == -MAX_EFFECT
        if effect == "advantage":
            words.append(f"attacks with {edge}")
        elif effect in _EXPOSED:
            words.append(f"attacked with {edge}{'' if is_exposed_alike else _EXPOSED[effect]}")
        elif effect.endswith("_advantage") and effect not in game.number_names:
            rolls = effect.removesuffix("_advantage")
            if (stake := rolls.removesuffix("_save")) in map(keyword, game.conditions):
                words.append(f"{edge} on saves against being {stake}")
                continue
            stat, _, kind = rolls.partition("_")
            if kind in _OF_A_STAT:
                words.append(
                    f"{edge} on {stat.upper() if len(stat) <= 3 else stat} {_OF_A_STAT[kind]}"
                )
                continue
            words.append(
                f"{edge} on {_ROLLS.get(rolls) or rolls.removesuffix('_save').upper() + ' saves'}"
            )
        elif effect.endswith("_evasion"):
            words.append(f"evasion on {effect.removesuffix('_evasion').upper()} saves")
        elif effect.startswith(("resists_", "absorbs_")):
            words.append(effect.replace("_", " "))
        elif effect == "grounded" and len(effects) > 1:
            continue  # Few fly, and a flier's fall has a line of its own.
        elif effect in _TURN_EFFECTS:
            words.append(_TURN_EFFECTS[effect])
        elif effect == "life_lowered":
            words.append(f"maximum life {signed(-amount)}")
        elif effect == "critical_near":
            words.append("hit critically from near")
        elif takes_all and effect == game.movement.move:
            words.append("cannot move")
        elif takes_all and effect in saves:
            failed.append(saves[effect].upper())
        else:
            words.append(f"{effect.replace('_', ' ')} {signed(amount)}")
    if failed:
        words.append(f"fails {join_words(failed)} saves")
    return list(dict.fromkeys(words))
