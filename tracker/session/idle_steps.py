"""Which steps the full-screen app takes by itself: those with no choice and no player's die."""

from tracker.engine.pending import PASS
from tracker.engine.rules.questions import Choice, RollRequest
from tracker.engine.stepping.stepper import Stepper


def is_idle_step(stepper: Stepper) -> bool:
    """Says whether the open question has nothing in it for the table."""
    fight, question = stepper.fight, stepper.question
    if isinstance(question, Choice):
        return _only_holds(stepper, question)
    if not (isinstance(question, RollRequest) and question.who) or fight.pending_commands:
        return False
    who = fight.combatants[question.who]
    return not who.player and (who.status == "fled" or _was_called_for(stepper))


def _only_holds(stepper: Stepper, choice: Choice) -> bool:
    fight, rules = stepper.fight, stepper.ruleset.abilities
    # Where the game resolves no attacks, or the GM has given the turn, the GM has a use for it.
    if choice.command != PASS or fight.interruptions or not stepper.ruleset.has_odds:
        return False
    who = fight.combatants[choice.who[0]]
    has_more = rules.not_played(who) or any(each.is_available for each in who.chosen_abilities)
    return who.holds and not (who.player or has_more)


def _was_called_for(stepper: Stepper) -> bool:
    """Says whether the GM has just taken a check, whose die could have been typed instead."""
    asked = stepper.answered[-1].question if stepper.answered else None
    is_check = isinstance(asked, Choice) and asked.is_check and not asked.command
    return is_check and not stepper.fight.autopilot
