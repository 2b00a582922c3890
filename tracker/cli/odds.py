"""`tracker odds`."""

from fractions import Fraction
from pathlib import Path

from tracker.cli.output import CHART_WIDTH, print_json, print_lines
from tracker.cli.sources import read_history
from tracker.commands.name_index import NameIndex
from tracker.engine.combatant import Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.errors import Refusal, unknown_word
from tracker.odds.abilities import ability_odds
from tracker.odds.exact import Odds, attack_odds
from tracker.text import quoted
from tracker.views import charts
from tracker.views.lines import plain


def run_odds(
    path: Path, attacker: str, defender: str, metres: int | None, ability: str | None, as_json: bool
) -> None:
    history = read_history(path)
    fight, ruleset = history.fight.copy(), history.ruleset
    fight.tested, fight.turn_spent = set(), frozenset()  # As at the start of a round.
    try:
        one, other = _find_one(fight, attacker), _find_one(fight, defender)
        if one is other:
            raise Refusal("Name two different combatants.")
        if metres is not None and not fight.battlefield.has_distances:
            raise Refusal(f"The {ruleset.name} rules have no distances.")
        if ability:
            result = _odds_of_ability(fight, ruleset, one, other, ability)
        else:
            attack = ruleset.attacks.hypothetical_attack(one, other, metres)
            result = attack_odds(fight, ruleset, attack)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    if as_json:
        names = ("hit", "be_hit", "mean_damage", "defeat")
        print_json({name: _fraction(getattr(result, name)) for name in names})
    else:
        how = "against" if metres is None else f"shoots over {metres} m at"
        how = f"uses {ability} on" if ability else how
        print_lines([f"{one.name} {how} {other.name} ({other.life} {ruleset.life_unit})"])
        print_lines(_report(result))


def _odds_of_ability(
    fight: Fight, ruleset: Ruleset, user: Combatant, target: Combatant, name: str
) -> Odds:
    if not (ruleset.abilities and (ability := user.find_ability(name))):
        raise unknown_word(f"ability of {user.name}", name, [each.name for each in user.abilities])
    return ability_odds(fight, ruleset.abilities, user, ability, [target]).targets[0].harm


def _find_one(fight: Fight, text: str) -> Combatant:
    ids = NameIndex(fight).resolve(text)
    if len(ids) != 1:
        raise Refusal(f"{quoted(text)} names more than one combatant.")
    return fight.combatants[ids[0]]


def _fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"


def _report(result: Odds) -> list[str]:
    chances = {"hits": result.hit, "is hit": result.be_hit, "drops it": result.defeat}
    shares = {amount: float(chance) for amount, chance in result.damage.items()}
    return [
        *[
            f"  {label:<15}{float(each):>7.1%}  {_fraction(each)}"
            for label, each in chances.items()
        ],
        f"  average damage {float(result.mean_damage):>7.2f}  {_fraction(result.mean_damage)}",
        "",
        "Damage (a miss is 0)",
        *map(plain, charts.histogram(shares, CHART_WIDTH, max_rows=20, alone=0)),
    ]
