"""The exact odds that belong to the open question, in words."""

from collections.abc import Callable
from functools import partial

from tracker.dice.results import DiceResult
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.questions import Asking, Choice, RollRequest
from tracker.engine.stepper import Stepper
from tracker.engine.values import Attack, Phase, RuleCommand
from tracker.odds.exact import Odds, attack_odds, blow_odds, outcome_chances
from tracker.session.session import Session
from tracker.views.lines import percent

OddsJob = Callable[[int | None], str]
"""Takes the most ways for the dice to fall that it may follow, and raises TooSlow past them."""

_CHECKS = ("wounds", "losses", "flight", "escape", "pursuit")
_CHECKING_VERBS = ("morale", "flee", "test", "spell")


def odds_for_question(session: Session, aimed: RuleCommand | None = None) -> OddsJob | None:
    """Of the step in hand, or of what is aimed or suggested on a turn."""
    now, fight, question = session.now, session.fight, session.question
    fallen = [answer for _, answer in now.answered if isinstance(answer, DiceResult)]
    if fight.pending_commands:
        pending = fight.pending_commands[-1]
        is_one_check = pending.verb in _CHECKING_VERBS and len(pending.who) == 1
        return partial(_check, now, fallen) if is_one_check else None
    if isinstance(question, Choice) and (command := aimed or question.command):
        if command.verb == "escape" and question.leads_to_roll:
            return partial(_check, now, fallen)
        attack = _attack_in(now, command)
        return partial(_attack, now, attack, []) if attack else None
    if isinstance(question, RollRequest) and (attack := fight.attack):
        if fight.phase is Phase.DAMAGE:
            return partial(_blow, now, attack, (question.who or 0, question.about[0]))
        return partial(_attack, now, attack, fallen)
    # An escape that was picked against the suggestion cannot be replayed on the suggestions.
    as_suggested = all(a == q.suggestion for q, a in now.answered if isinstance(q, Choice))
    if question and question.purpose in _CHECKS and as_suggested:
        return partial(_check, now, fallen)
    return None


def _attack_in(now: Stepper, command: RuleCommand) -> Attack | None:
    """The attack itself, or the melee that a move would lead to."""
    fight, ruleset = now.fight, now.ruleset
    if command.verb == "attack":
        return ruleset.attacks.aim(fight, command)
    if command.verb == "move" and ruleset.ground and fight.turn is not None:
        mover = fight.combatants[fight.turn]
        if enemy := ruleset.ground.stride(fight, mover, command.numbers[0]).caught_by:
            return ruleset.attacks.between(mover, fight.combatants[enemy], None)
    return None


def _attack(now: Stepper, attack: Attack, fallen: list[DiceResult], most_paths: int | None) -> str:
    odds = attack_odds(now.fight, now.ruleset, attack, fallen, most_paths)
    if not odds.hit and _can_only_parry(now, attack, fallen):
        return f"cannot wound, is hit {percent(odds.be_hit)}"
    be_hit = f"is hit {percent(odds.be_hit)}, " if attack.style == "melee" else ""
    return f"hits {percent(odds.hit)}, {be_hit}{_harm(odds)}"


def _can_only_parry(now: Stepper, attack: Attack, fallen: list[DiceResult]) -> bool:
    test = partial(now.ruleset.attacks.test, now.fight, attack)
    return attack.style == "melee" and True in outcome_chances(
        test, lambda tested: attack.attacker in tested.parried, fallen
    )


def _blow(now: Stepper, attack: Attack, blow: tuple[int, int], most_paths: int | None) -> str:
    return _harm(blow_odds(now.fight, now.ruleset, attack, blow, most_paths))


def _harm(odds: Odds) -> str:
    return f"drops it {percent(odds.defeat)}, {float(odds.mean_damage):.1f} damage"


def _check(now: Stepper, fallen: list[DiceResult], most_paths: int | None) -> str:
    def rule() -> Asking[list[Event]]:
        step = now.current_step()
        assert step
        assert not isinstance(step, list)
        return step

    def outcome(events: list[Event]) -> str:
        return next(each.outcome for each in events if isinstance(each, Checked))

    found = outcome_chances(rule, outcome, fallen, most_paths)
    return ", ".join(f"{name} {percent(chance)}" for name, chance in sorted(found.items()))
