"""What `tracker check` needs to know of a game from a file, to try it out and to describe it."""

from tracker.dice.formulas import Dice, nodes_of, parse_formula
from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY, Ability
from tracker.engine.ruleset import GameSample
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.written_parts import WrittenParts

_ATTACK = "weapon +0 1d6"  # In a game whose entries list their own.


def sample_of(game: Definition, written: WrittenParts) -> GameSample:
    fields = {name: game.stats[name] for name in game.required}
    fields |= {"attacks": _ATTACK} if game.lists_attacks else {}
    lines = ["It has no [attack], so the GM resolves the attacks."]
    if rule := game.attack:
        hits = f"hits if {rule.roll} is {rule.hits} {rule.against}" if rule.roll else "always hits"
        hits = f"compares the grades of {rule.roll} and {rule.against}" if rule.grades else hits
        lines = [f"An attack {hits}.", f"Its damage is {rule.damage}."]
    lines += [
        f"Everybody's {each.name}: {ability.when}{f', if {each.if_}' if each.if_ else ''}"
        for each, ability, _ in written.triggers
    ]
    abilities = [*[each.ability for each in written.triggers], *written.riders.values()]
    return GameSample(fields, lines, abilities, _difficulty(game, abilities))


def _difficulty(game: Definition, abilities: list[Ability]) -> int:
    """Returns that of the game's own first save, or else one that suits the kind of roll."""
    for each in abilities:
        if each.save and each.difficulty != AVERAGE_DIFFICULTY:
            return each.difficulty
    nodes = nodes_of(parse_formula(game.save.roll).tree) if game.save else []
    pools = [each for each in nodes if isinstance(each, Dice)]
    is_small = any(each.counts_successes or each.sides == "dF" for each in pools)
    return 1 if is_small else AVERAGE_DIFFICULTY
