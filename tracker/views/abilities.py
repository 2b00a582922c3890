"""Abilities in words: what one does, what is left of it, and its odds."""

from collections.abc import Sequence
from fractions import Fraction

from tracker.engine.abilities import Ability
from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Answer
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.odds.abilities import AbilityOdds, ability_odds
from tracker.text import pluralize, signed
from tracker.views.lines import percent


def uses_text(ability: Ability) -> str:
    """Empty for one that can be used at will."""
    if ability.uses == 0:
        return "none left"
    if not ability.ready:
        return "recharging"
    if ability.uses is not None:
        return f"{ability.uses} left"
    return "" if ability.recharge is None else "ready"


def ability_label(ability: Ability) -> str:
    uses = uses_text(ability)
    return f"{ability.name} ({uses})" if uses else ability.name


def ability_summary(ability: Ability) -> str:
    """Such as `6d6 damage, 10 m, area 4 m, DEX 6 halves, recharge 5`."""
    parts = [] if ability.spell is None else [f"spell {ability.spell}"]
    if ability.damage is not None:
        parts.append(f"{ability.damage} damage{' less armour' if ability.armour else ''}")
    if ability.heal is not None:
        parts.append(f"heals {'' if ability.heals_targets else 'its user '}{ability.heal}")
    if ability.condition:
        parts.append(_condition_text(ability))
    if ability.range is not None:
        parts.append(f"{ability.range} m" if ability.range else "itself")
    if ability.area is not None:
        parts.append(f"area {ability.area} m")
    if ability.targets:
        parts.append(f"up to {ability.targets}")
    if ability.save:
        halves = ability.on_save == "half" and ability.damage is not None
        parts.append(
            f"{ability.save.upper()} {ability.difficulty} {'halves' if halves else 'avoids'}"
        )
    if ability.recharge:
        parts.append(f"recharge {ability.recharge}")
    return ", ".join([*parts, "quick"] if ability.quick else parts)


def _condition_text(ability: Ability) -> str:
    words = [str(ability.condition)]
    if ability.rounds:
        words.append(f"for {pluralize(ability.rounds, 'round')}")
    effects = [f"{effect} {signed(amount)}" for effect, amount in ability.effects.items()]
    if ability.helpless:
        effects.append("cannot act")
    return " ".join([*words, f"({', '.join(effects)})"] if effects else words)


def use_odds_text(
    fight: Fight,
    ruleset: Ruleset,
    command: RuleCommand,
    answered: Sequence[Answer],
    max_paths: int | None,
) -> str:
    user, *targets = [fight.combatants[each] for each in command.who]
    if not (ruleset.abilities and (ability := user.find_ability(command.words[0]))):
        return ""
    odds = ability_odds(fight, ruleset.abilities, user, ability, targets, answered, max_paths)
    parts = [] if ability.spell is None else [f"works {percent(odds.works)}"]
    if ability.save and odds.targets:
        saves = _span([each.saves for each in odds.targets])
        parts.append(f"{'each' if len(targets) > 1 else 'it'} saves {saves}")
    if ability.damage is not None and odds.targets:
        parts += _harm_parts(odds)
    if ability.heal is not None:
        parts.append(f"heals {float(odds.mean_healing):.1f}")
    return ", ".join(parts)


def _harm_parts(odds: AbilityOdds) -> list[str]:
    harms = [each.harm for each in odds.targets]
    mean = float(sum(harm.mean_damage for harm in harms)) / len(harms)
    drops = _span([harm.defeat for harm in harms])
    if len(harms) == 1:
        return [f"drops it {drops}", f"{mean:.1f} damage"]
    return [f"drops each {drops}", f"{mean:.1f} damage each"]


def _span(chances: list[Fraction]) -> str:
    low, high = percent(min(chances)), percent(max(chances))
    return low if low == high else f"{low.removesuffix('%')}–{high}"
