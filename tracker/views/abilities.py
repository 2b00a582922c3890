"""Abilities in words: what one does, what is left of it, and its odds."""

from collections.abc import Sequence
from fractions import Fraction

from tracker.engine.actions.abilities import area_of, level_in
from tracker.engine.actions.action import Use
from tracker.engine.actions.costs import is_repeat, pool_to_pay
from tracker.engine.actions.targets import in_turn_order, is_kept_out
from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY, Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Answer
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.odds.actions import use_odds
from tracker.text import join_words, pluralize, signed
from tracker.views.lines import percent
from tracker.views.wording import OddsText, average_damage, outcomes_text, short_name

_ACTIONS: dict[str | None, str] = {
    "reaction": "reaction",
    "attack": "in place of an attack",
    "half_move": "half its move",
    "with_attacks": "with its attacks",
}


def uses_text(ability: Ability) -> str:
    """Empty for one that can be used at will."""
    if not ability.armed:
        return "not armed"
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


def price_text(user: Combatant, ability: Ability, level: int = 0) -> str:
    """Says what a use takes besides a plain action, as in `bonus · slot 2 (3 left)`."""
    parts = (
        [] if ability.action in (None, "action") else [_ACTIONS.get(ability.action, ability.action)]
    )
    if is_repeat(user, ability, level):
        return " · ".join([*parts, "paid for"])
    if (cost := ability.cost) and (pool := pool_to_pay(user, ability, level)):
        parts.append(
            f"{cost.amount if cost.amount > 1 else ''} {pool.name} ({pool.left} left)".strip()
        )
    elif ability.costs:
        parts.append(ability.costs)
    return " · ".join(filter(None, [*parts, uses_text(ability)]))


def ability_summary(ability: Ability, ruleset: Ruleset) -> str:
    """Such as `6d6 damage, 10 m, area 4 m, DEX 6 halves, recharge 5`."""
    unit = ruleset.unit.name
    parts = [f"when {ability.when}"] if ability.when else []
    parts += [] if ability.spell is None else [f"spell {ability.spell}"]
    if ability.always:
        parts += ruleset.describe_effects(ability.effects)
    parts += [ability.combines.replace(",", " +").replace(";", ", or")] if ability.combines else []
    parts += [
        f"{word} {facts}"
        for word, facts in (("if", ability.only_if), ("unless", ability.unless))
        if facts
    ]
    if ability.attack is not None:
        bonus = signed(ability.attack) if isinstance(ability.attack, int) else "spell"
        parts.append(f"{bonus} attack{f' ×{ability.times}' if ability.times > 1 else ''}")
    if ability.cancels:
        parts.append("cancels it")
    if ability.damage is not None:
        kind = f" {ability.type}" if ability.type else ""
        parts.append(f"{ability.damage}{kind} damage{' less armour' if ability.armour else ''}")
    if ability.heal is not None:
        parts.append(f"heals {'' if ability.heals_targets else 'its user '}{ability.heal}")
    if ability.condition:
        parts.append(_condition_text(ability, ruleset))
    parts += [f"{ability.worse} if it fails by {ability.worse_by}"] if ability.worse else []
    if ability.spits:
        damage, save, difficulty = ability.spits.split()
        parts.append(f"{save.upper()} {difficulty} to keep it in after {damage} damage")
    parts += [f"takes {ability.replaces} attacks"] if ability.replaces > 1 else []
    parts += ["lowers the maximum"] if ability.drains else []
    if fate := ability.fate:
        name, rounds = fate
        lasting = f" for {pluralize(rounds, 'round')}" if rounds else ""
        parts.append(
            f"one who drops is {name if name == 'dead' else f'stable and {name}'}{lasting}"
        )
    if ability.ends or ability.frees:
        parts.append(f"ends {ability.ends or 'a hold'}")
    if ability.push:
        parts.append(f"{'pushes' if ability.push > 0 else 'pulls'} {abs(ability.push)} {unit}")
    parts += [f"moves {ability.moves} {unit}"] if ability.moves else []
    parts += [f"teleports {ability.teleports} {unit}"] if ability.teleports else []
    parts += [f"up to {ability.up_to_life} life in all"] if ability.up_to_life else []
    parts += [f"unless its target is {ability.avoided_by}"] if ability.avoided_by else []
    parts += [f"takes a form, and keeps {ability.transforms}"] if ability.transforms else []
    parts += [f"stops {ability.stops}"] if ability.stops else []
    parts += [f"repeats for {pluralize(ability.repeats, 'round')}"] if ability.repeats else []
    parts += [f"roams {ability.roams} {unit}"] if ability.roams else []
    parts += [f"{ability.within} inside"] if ability.within else []
    parts += [f"spends {ability.shares}"] if ability.shares else []
    if ability.on or ability.at:
        parts.append(f"on {ability.on}" if ability.on else f"at {ability.at}")
    if ability.range is not None and not ability.shape:
        parts.append(f"{ability.range} {unit}" if ability.range else "itself")
    if ability.area is not None:
        parts.append(f"{ability.shape or 'area'} {ability.area} {unit}")
    parts += [f"{ability.width} {unit} wide"] if ability.width else []
    if ability.spares:
        parts.append(f"spares {ability.spares}")
    if ability.lasts:
        parts.append(f"lasts {pluralize(ability.lasts, 'round')}")
    if ability.targets:
        parts.append(f"up to {ability.targets}")
    if ability.contest:
        parts.append(ability.contest)
    if ability.save and ability.cancels:
        more = " or more" if ability.harder else ""
        parts.append(f"needs {ability.save.upper()} {ability.difficulty}{more}")
    elif ability.save:
        halves = ability.on_save == "half" and ability.damage is not None
        is_casters = (
            ruleset.mechanics.has_casters
            and ability.level is not None
            and ability.difficulty == AVERAGE_DIFFICULTY
        )
        difficulty = (
            f" {ability.difficulty}" if ruleset.mechanics.has_difficulty and not is_casters else ""
        )
        parts.append(f"{ability.save.upper()}{difficulty} {'halves' if halves else 'avoids'}")
    if ability.recharge:
        parts.append(f"recharge {ability.recharge}" if ability.recharge > 1 else "once a round")
    flags = {
        "save ends": ability.save_ends,
        "secret": ability.secret,
        "concentration": ability.concentration,
        "once a turn": ability.once_a_turn,
        "may be split": ability.splits,
        "melee": ability.as_melee,
        "nothing at first": ability.waits,
        "only at first": ability.inert,
        "quick": ability.quick,
        "asks": ability.ask,
    }
    parts += [word for word, is_set in flags.items() if is_set]
    if ability.action not in (None, "action"):
        parts.append(_ACTIONS.get(ability.action, f"{ability.action} action"))
    if ability.costs:
        gain = f"1 {ability.higher}" if ability.higher in ("target", "attack") else ability.higher
        parts.append(f"costs {ability.costs}{f' (+{gain} a level)' if gain else ''}")
    return ", ".join([*parts, f"do: {'; '.join(ability.do)}"] if ability.do else parts)


def _condition_text(ability: Ability, ruleset: Ruleset) -> str:
    words = [f"{ability.starts_as}, then on a second failure"] if ability.starts_as else []
    words.append(str(ability.condition))
    if ability.rounds:
        words.append(f"for {pluralize(ability.rounds, 'round')}")
    words += [f"until {ability.until}"] if ability.until else []
    words += [f"until it {ability.ends_when}"] if ability.ends_when else []
    effects = ruleset.describe_effects(ability.effects)
    effects += [f"escape {ability.escape}"] if ability.escape else []
    if ability.ongoing:
        effects.append(f"{ability.ongoing} damage at each turn's {ability.ongoing_at}")
    if ability.helpless:
        effects.append("cannot act")
    return " ".join([*words, f"({', '.join(effects)})"] if effects else words)


def use_odds_text(
    fight: Fight,
    ruleset: Ruleset,
    command: RuleCommand,
    answered: Sequence[Answer],
    max_paths: int | None,
) -> OddsText:
    user, *targets = [fight.combatants[each] for each in command.who]
    if not (ability := ruleset.abilities.find(fight, user, command.words[0])):
        return OddsText()
    ability = ruleset.abilities.as_used(user, ability, level_in(command))
    action = ruleset.abilities.action_on(ability, targets)
    use = Use(action, user, in_turn_order(targets), area_of(fight, action, command))
    return ability_odds_text(fight, ruleset, ability, use, answered, max_paths)


def ability_odds_text(
    fight: Fight,
    ruleset: Ruleset,
    ability: Ability,
    use: Use,
    answered: Sequence[Answer],
    max_paths: int | None,
) -> OddsText:
    if ability.waits:
        return OddsText()
    use = use._replace(targets=[who for who in use.targets if not is_kept_out(ability, who)])
    odds = use_odds(fight, ruleset, use, answered, max_paths)
    # While the saves are being rolled, only the next one's is of interest.
    ids = list(odds.targets)
    unsettled = [each for each in ids if 0 < odds.targets[each].hit < odds.works]
    ids = unsettled[:1] if answered and 0 < len(unsettled) < len(ids) else ids
    harms = [odds.targets[each] for each in ids]
    whom = short_name(fight, ids[0]) if len(ids) == 1 else "each target"
    is_cast = ability.spell is not None and ruleset.mechanics.has_spells
    chances = [(percent(odds.works), "work", "works")] if is_cast else []
    more = []
    if (
        (ability.save or ability.contest or ability.attack is not None)
        and harms
        and not ability.frees
    ):
        past_save = _span([each.hit for each in harms])
        if ability.damage is None:
            chances.append((past_save, f"take hold of {whom}", "takes hold"))
        else:
            is_rolled = ability.attack is not None
            chances.append(
                (past_save, *(("hit", "hits") if is_rolled else ("hit in full", "in full")))
            )
    if ability.damage is not None and harms:
        chances.append((_span([harm.defeat for harm in harms]), f"drop {whom}", "drops"))
        more.append(
            average_damage(sum((harm.mean_damage for harm in harms), Fraction()) / len(harms))
        )
    brief = [f"{label} {chance}" for chance, _, label in chances]
    if ability.damage and harms and not any(each.mean_damage for each in harms):
        brief = ["no damage"] if any(each.hit for each in harms) else brief
    if ability.heal is not None:
        more.append(f"Average healing {float(odds.mean_healing):.1f}.")
        brief.append(f"heals {float(odds.mean_healing):.1f}")
    if not chances:
        return OddsText(" ".join(more), brief=", ".join(brief))
    (chance, verb, _), *others = chances
    parts = [f"It is {chance} likely to {verb}", *[f"{each} to {does}" for each, does, _ in others]]
    sentences = [f"{join_words(parts)}.", *more]
    if len(harms) == 1 and (named := outcomes_text(harms[0].outcomes)):
        sentences.insert(0, f"{'Save' if ability.save else 'Attack'}: {named}.")
    return OddsText(sentences[0], " ".join(sentences[1:]), ", ".join(brief))


def _span(chances: list[Fraction]) -> str:
    low, high = percent(min(chances)), percent(max(chances))
    return low if low == high else f"{low.removesuffix('%')}–{high}"
