"""The exact odds that belong to the open question, in words."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from tracker.engine.actions.action import IN_RETURN, EachTarget
from tracker.engine.actions.interpreter import blow_scope
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events.combat import Checked
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Answer, Asking, Choice, RollRequest, one_after_another
from tracker.engine.stepping.stepper import Stepper
from tracker.errors import Refusal
from tracker.odds.actions import action_odds, attack_odds
from tracker.odds.exact import outcome_chances
from tracker.session.session import Session
from tracker.views.abilities import ability_odds_text, use_odds_text
from tracker.views.lines import percent
from tracker.views.wording import OddsText, average_damage, outcomes_text, short_name

OddsJob = Callable[[int | None], OddsText]
"""Works out the odds as text. Given a limit on the dice paths to follow, it may raise TooSlow."""


def odds_for_question(session: Session, aimed: RuleCommand | None = None) -> OddsJob | None:
    """For what is aimed, or else for the open step or its suggestion."""
    if not session.ruleset.has_odds:
        return None
    aimed = aimed or session.proposal
    try:
        job = _job_for_command(session.stepper, aimed) if aimed else _find_job(session.stepper)
    except Refusal as refusal:  # Such as a target that is out of range.
        return partial(_instead, str(refusal))
    return partial(_or_nothing, job) if job else None


def _instead(why: str, max_paths: int | None) -> OddsText:
    return OddsText(why)


def _or_nothing(job: OddsJob, max_paths: int | None) -> OddsText:
    try:
        return job(max_paths)
    except Refusal:  # Too many outcomes, dice that only a player knows, or a formula that fails.
        return OddsText()


def _job_for_command(now: Stepper, command: RuleCommand) -> OddsJob | None:
    if command.name == "use":
        return partial(use_odds_text, now.fight, now.ruleset, command, ())
    attack = now.ruleset.attacks.attack_for_command(now.fight, command)
    return partial(_attack_odds, now, attack, []) if attack else None


def _find_job(now: Stepper) -> OddsJob | None:
    fight, question = now.fight, now.question
    if not question:
        return None
    offers = [
        each
        for each in now.answered
        if isinstance(each.question, Choice) and each.question.is_offer
    ]
    is_offer = isinstance(question, Choice) and question.is_offer
    if not now.trigger and (is_offer or any(each.answer == "yes" for each in offers)):
        return None  # A reaction has changed, or may change, what the step's odds would go by.
    answers = [each.answer for each in now.answered]
    check = partial(_check_odds, now, answers) if question.is_check else None
    dice: list[Answer] = [answer for answer in answers if not isinstance(answer, str)]
    if (firing := now.firing) and firing.ability:
        return partial(ability_odds_text, fight, now.ruleset, firing.ability, firing.use, dice)
    if (command := now.command_under_way) and command.name == "use":
        return partial(use_odds_text, fight, now.ruleset, command, dice)
    if now.trigger and (fight.attack or fight.pending_commands):
        return check
    if fight.pending_commands:
        return check if len(fight.pending_commands[-1].who) == 1 else None
    if fight.attack and isinstance(question, RollRequest) and question.purpose == IN_RETURN:
        return None
    if fight.attack and fight.blows:
        roller = question.who if isinstance(question, RollRequest) else None
        blow = next((blow for blow in fight.blows if blow.striker == roller), fight.blows[0])
        own = [each.answer for each in now.answered if each.question.involved[0] == blow.striker]
        return partial(_damage_odds, now, fight.attack, blow, own)
    if fight.attack:
        return partial(_attack_odds, now, fight.attack, answers)
    return (now.suggested_command and _job_for_command(now, now.suggested_command)) or check


def _attack_odds(
    now: Stepper, attack: Attack, answers: list[Answer], max_paths: int | None
) -> OddsText:
    odds = attack_odds(now.fight, now.ruleset, attack, answers, max_paths)
    attacker, target = (short_name(now.fight, each) for each in attack.both)
    hits, drops, is_hit = percent(odds.hit), percent(odds.defeat), percent(odds.be_hit)
    it = "them" if now.fight.combatants[attack.both[1]].player else "it"
    brief, in_danger = f"hits {hits}, drops {it} {drops}", _in_danger(attack.both[1], odds.defeat)
    if named := outcomes_text(odds.outcomes):
        more = f"It is {drops} likely to drop {target}. {average_damage(odds.mean_damage)}"
        return OddsText(f"{named[0].upper()}{named[1:]}.", more, brief, in_danger)
    sentence = f"{attacker} is {hits} likely to hit {target} and {drops} to drop {it}."
    if attack.style == "melee":
        if not odds.hit and _may_win_without_wounding(now, attack, answers):
            return OddsText(f"{attacker} cannot wound {target}, and is {is_hit} likely to be hit.")
        sentence = f"{attacker} is {hits} likely to hit {target}, {drops} to drop {it}"
        sentence += f" and {is_hit} to be hit."
    return OddsText(sentence, average_damage(odds.mean_damage), brief, in_danger)


def _may_win_without_wounding(now: Stepper, attack: Attack, answers: list[Answer]) -> bool:
    test = partial(now.ruleset.mechanics.attack_test, now.fight, attack)
    return True in outcome_chances(test, lambda tested: attack.attacker in tested.parried, answers)


def _damage_odds(
    now: Stepper, attack: Attack, blow: Blow, answers: list[Answer], max_paths: int | None
) -> OddsText:
    scope = blow_scope(now.ruleset.mechanics, now.fight, attack, blow)
    effects = scope.mechanics.on_hit(now.fight, attack)
    if blow.outcome:
        effects = scope.mechanics.on_outcome(now.fight, attack, blow.outcome, effects)
    odds = action_odds(scope, (EachTarget(effects),), answers, max_paths).targets[blow.target]
    likely = f"is {percent(odds.defeat)} likely to" if odds.defeat else "cannot"
    sentence = f"The blow {likely} drop {short_name(now.fight, blow.target)}."
    in_danger = _in_danger(blow.target, odds.defeat)
    return OddsText(sentence, average_damage(odds.mean_damage), in_danger=in_danger)


def _in_danger(who: int, chance_to_drop: Fraction) -> int | None:
    return who if chance_to_drop >= Fraction(1, 2) else None


def _check_odds(now: Stepper, answers: list[Answer], max_paths: int | None) -> OddsText:
    chances = outcome_chances(partial(_first_check, now), lambda found: found, answers, max_paths)
    (who, outcome), chance = min(chances.items())
    subject = "each" if len(who) > 1 else short_name(now.fight, who[0])
    it = subject if now.fight.combatants[who[0]].player else "it"
    others = [f"{percent(p)} that {it} {text}" for (_, text), p in sorted(chances.items())[1:]]
    return OddsText(f"{', '.join([f'{percent(chance)} that {subject} {outcome}', *others])}.")


def _first_check(now: Stepper) -> Asking[tuple[tuple[int, ...], str]]:
    """Runs the paused rule, without applying it, as far as the outcome of its first check."""
    rule = now.current_step()
    assert rule is not None and not isinstance(rule, list)
    asked = next(rule := one_after_another([rule]))
    while True:
        for event in asked if isinstance(asked, list) else ():
            if isinstance(event, Checked):
                return event.who, event.in_full
        asked = next(rule) if isinstance(asked, list) else rule.send((yield asked))
