"""After the fight: the winners recover, the defeated meet their fate, the losers recover."""

from typing import Literal

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionSet, Marked, StatusChanged
from tracker.engine.rules.life import heal, life_set_to
from tracker.engine.rules.phases import DECIDED, PHASE_DONE
from tracker.engine.rules.questions import Asking, Choice, RollRequest, Step
from tracker.engine.state import OVER, Fight
from tracker.rulesets.adventure.actions.throwing import weapons_picked_up
from tracker.rulesets.adventure.phases import AFTERMATH, MACHINE
from tracker.rulesets.adventure.sheet import AdventureFight
from tracker.rulesets.common.conditions import BOUND, ENSLAVED, is_prisoner
from tracker.rulesets.common.reopening import losers_changed_by

# Marks.
_RECOVERED = "recovered"
_JUDGED = "judged"  # The winners have decided its fate.

_Fate = Literal["bind", "rob", "enslave", "finish off", "release", "eat", "leave"]
_DEADLY: tuple[_Fate, ...] = ("finish off", "eat")
_OUTCOMES: dict[_Fate, str] = {
    "bind": "is bound",
    "rob": "is robbed",
    "enslave": "is enslaved",
    "finish off": "is finished off",
    "release": "is released",
    "eat": "is killed and eaten",
    "leave": "is left alone",
}


def aftermath_step(fight: AdventureFight) -> Step:
    if picked_up := weapons_picked_up([who for who in fight.involved() if who.status != "dead"]):
        return picked_up
    waiting = [
        who for who in fight.involved() if who.status != "dead" and _RECOVERED not in who.marks
    ]
    for who in waiting:
        if who.side == fight.winner:
            return _recover(fight, who)
    for who in waiting:
        is_captive = _is_defeated(who) and not who.hidden
        if is_captive and fight.winner is not None and _JUDGED not in who.marks:
            return _decide_fate(fight, who)
    return _recover(fight, waiting[0]) if waiting else [MACHINE.transition(AFTERMATH, PHASE_DONE)]


def resume_aftermath(fight: Fight, ruling: list[Event]) -> list[Event]:
    """Resumes the aftermath for a loser whom the GM rules alive once the fight is over."""
    losers = losers_changed_by(fight, ruling)
    is_owed = any(
        _is_defeated(who) and not who.hidden and _RECOVERED not in who.marks for who in losers
    )
    return [MACHINE.transition(OVER, DECIDED)] if is_owed and fight.phase == OVER else []


def _is_defeated(who: Combatant) -> bool:
    return who.status in ("unconscious", "surrendered")


def _recover(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    recovered = Marked(who.id, _RECOVERED, until="fight reopens")
    events: list[Event] = []
    if who.life < who.max_life:
        gain = yield from RollRequest(
            who.id, "recovery", "1d6", waits=True, skip=(recovered,)
        ).ask()
        if who.side == fight.winner:
            events = heal(who, gain.total, "recovery", (gain,))
        else:
            label = "recovery, the die to subtract"
            loss = yield from RollRequest(
                who.id, "recovery", "1d6", label=label, skip=(recovered,)
            ).ask()
            events = heal(who, max(1, gain.total - loss.total), "recovery", (gain,), (loss,))
    elif who.status == "unconscious":
        events = [StatusChanged(who.id, "active")]
    if who.status == "surrendered" and not is_prisoner(who):
        events.append(StatusChanged(who.id, "active", "free to act"))
    return [*events, recovered]


def _possible_fates(fight: Fight, who: Combatant) -> tuple[_Fate, ...]:
    """Returns the fates open to a loser. The first is suggested, and the last is the mildest."""
    natures = {each.nature for each in fight.order if each.in_play and each.side == fight.winner}
    fates: tuple[_Fate, ...] = ("leave",)
    if "sentient" in natures:
        fates = ("bind", "rob", "enslave", "finish off", "release")
    elif "carnivore" in natures:
        fates = ("eat", "leave")
    if who.player and who.status == "surrendered":
        return tuple(fate for fate in fates if fate not in _DEADLY)
    return fates


def _decide_fate(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    fates = _possible_fates(fight, who)
    fate = fates[0]
    if len(fates) > 1:
        wording = ("The fate of ", who.id)
        fate = yield from Choice(
            (who.id,), "fate", wording, fates, fate, skip=fates[-1], deadly=("finish off",)
        ).ask()
    events: list[Event] = [
        Marked(who.id, _JUDGED, until="fight reopens"),
        Checked((who.id,), _OUTCOMES[fate], is_public=True),
    ]
    if fate in _DEADLY:
        if who.life:
            events.append(life_set_to(who, 0))
        events.append(StatusChanged(who.id, "dead"))
    elif fate in ("bind", "enslave"):
        events.append(ConditionSet(who.id, BOUND if fate == "bind" else ENSLAVED, quietly=True))
    return events
