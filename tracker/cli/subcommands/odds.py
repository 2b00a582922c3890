"""`tracker odds`."""

from fractions import Fraction
from pathlib import Path

from rich.cells import cell_len

from tracker.cli.file_arguments import read_history
from tracker.cli.output import CHART_WIDTH, print_json, print_lines
from tracker.commands.handlers.abilities import ability_named
from tracker.engine.actions.action import Use
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events.flow import RoundBegan
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.names import NameIndex
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.errors import Refusal, unknown_word
from tracker.odds.actions import Odds, attack_odds, use_odds
from tracker.text import quoted
from tracker.views.chances import charts
from tracker.views.lines import pad, plain
from tracker.views.tags import tags_in


def run_odds(
    path: Path,
    attacker: str,
    defender: str,
    length: int | None,
    is_shot: bool,
    ability: str | None,
    as_json: bool,
    rules: str | None,
) -> None:
    history = read_history(path, rules)
    fight, ruleset = history.fight.copy(), history.ruleset
    RoundBegan(fight.round).apply(fight)  # Nobody has spent anything then.
    try:
        one, other = _find_one(fight, attacker), _find_one(fight, defender)
        if length is not None and is_shot:
            raise Refusal("Give --shot or --distance, not both.")
        if not ruleset.has_odds:
            raise Refusal(f"The {ruleset.name} rules resolve no attacks, and so have no odds.")
        if (length is not None or is_shot) and not ruleset.ranges:
            raise Refusal(f"The {ruleset.name} rules have no distances.")
        if ability:
            figures, lines = _ability_report(fight, ruleset, one, other, ability)
        elif is_shot:
            figures, lines = _shot_report(fight, ruleset, one, other)
        else:
            figures, lines = attack_report(fight, ruleset, one, other, length)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    if as_json:
        print_json({name: _fraction(value) for name, value in figures.items()})
    else:
        print_lines(lines)


def attack_report(
    fight: Fight, ruleset: Ruleset, one: Combatant, other: Combatant, length: int | None
) -> tuple[dict[str, Fraction], list[str]]:
    if one is other:
        raise Refusal("Name two different combatants.")
    how = "against" if length is None else f"shoots over {length} {fight.unit} at"
    return _report(fight, ruleset, ruleset.attacks.hypothetical_attack(one, other, length), how)


def _shot_report(
    fight: Fight, ruleset: Ruleset, one: Combatant, other: Combatant
) -> tuple[dict[str, Fraction], list[str]]:
    if not fight.battlefield.can_see(one, other):
        raise Refusal(f"{one.name} cannot see {other.name}.")
    fight.turn, fight.attack = one.id, None
    shot = ruleset.attacks.aim(fight, RuleCommand("attack", (other.id,)))
    cover = " and across cover" if fight.has_cover(one, other) else ""
    how = f"shoots over {fight.battlefield.distance(one, other)} {fight.unit}{cover} at"
    return _report(fight, ruleset, shot, how)


def _report(
    fight: Fight, ruleset: Ruleset, attack: Attack, how: str
) -> tuple[dict[str, Fraction], list[str]]:
    odds = attack_odds(fight, ruleset, attack)
    one, other = (fight.combatants[each] for each in attack.both)
    return _figures(odds), [
        f"{one.name} {how} {other.name} ({other.life} {ruleset.life_unit})",
        *_chances({"hits": odds.hit, "is hit": odds.be_hit}),
        *_damage(odds),
        *outcome_lines(odds),
    ]


def _ability_report(
    fight: Fight, ruleset: Ruleset, user: Combatant, target: Combatant, name: str
) -> tuple[dict[str, Fraction], list[str]]:
    if not (ability := ability_named(user, name)):
        raise unknown_word(f"ability of {user.name}", name, [each.name for each in user.abilities])
    if not fight.battlefield.can_see(user, target):
        raise Refusal(f"{user.name} cannot see {target.name}.")
    ability = ruleset.abilities.as_used(user, ability)
    odds = use_odds(fight, ruleset, Use(ruleset.abilities.action_of(ability), user, [target]))
    harm = odds.targets[target.id]
    lines = [
        f"{user.name} uses {ability.name} on {target.name} ({target.life} {ruleset.life_unit})",
        *_chances({"works": odds.works, "works in full": harm.hit}),
    ]
    if ability.heal is not None:
        lines.append(_average("healing", odds.mean_healing))
    if ability.damage is not None:
        lines += _damage(harm)
    lines += outcome_lines(harm)
    return _figures(harm) | {"mean_healing": odds.mean_healing}, lines


def _figures(odds: Odds) -> dict[str, Fraction]:
    return {name: getattr(odds, name) for name in ("hit", "be_hit", "mean_damage", "defeat")}


def _find_one(fight: Fight, text: str) -> Combatant:
    ids = NameIndex(fight.order, tags_in(fight)).resolve(text)
    if len(ids) != 1:
        raise Refusal(f"{quoted(text)} names more than one combatant.")
    return fight.combatants[ids[0]]


def _fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"


def _chances(chances: dict[str, Fraction]) -> list[str]:
    width = max(15, *map(cell_len, chances))
    return [
        f"  {pad(label, width)}{float(each):>7.1%}  {_fraction(each)}"
        for label, each in chances.items()
    ]


def outcome_lines(odds: Odds) -> list[str]:
    return ["", "Outcomes", *_chances(dict(odds.outcomes))] if odds.outcomes else []


def _average(what: str, mean: Fraction) -> str:
    return f"  {f'average {what}':<15}{float(mean):>7.2f}  {_fraction(mean)}"


def _damage(odds: Odds) -> list[str]:
    shares = {amount: float(chance) for amount, chance in odds.damage.items()}
    return [
        *_chances({"drops it": odds.defeat}),
        _average("damage", odds.mean_damage),
        "",
        "Damage (a miss is 0)",
        *map(plain, charts.histogram(shares, CHART_WIDTH, max_rows=20, alone=0)),
    ]
