"""Which odds belong to the open question."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tracker.fight.questions import Choice, Roll
from tracker.fight.values import Command, Phase
from tracker.odds.exact import Odds, attack_odds, blow_odds
from tracker.play.session import Session


class Prospect(NamedTuple):
    work_out: Callable[[int | None], Odds]  # Takes the most paths that it may follow.
    landed: bool = False


def prospect(session: Session, aimed: Command | None = None) -> Prospect | None:
    """Of the attack in hand, or of the one that is aimed or suggested."""
    fight, ruleset, question = session.fight, session.ruleset, session.question
    if fight.errands:
        return None
    if isinstance(question, Choice) and (command := aimed or question.command):
        if command.verb != "attack":
            return None
        return Prospect(
            partial(attack_odds, fight, ruleset, ruleset.attacks.aim(fight, command), ())
        )
    if not (isinstance(question, Roll) and fight.attack):
        return None
    if fight.phase is Phase.DAMAGE:
        blow = (question.who or 0, question.about[0])
        return Prospect(partial(blow_odds, fight, ruleset, fight.attack, blow), landed=True)
    fallen = [throw for _, throw in session.now.answered]
    return Prospect(partial(attack_odds, fight, ruleset, fight.attack, fallen))
