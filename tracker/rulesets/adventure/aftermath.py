"""After the fight: the winners recover, the defeated meet their fate, the losers recover."""

from tracker.dice.results import ONE_D6
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import ConditionSet, Marked, StatusChanged
from tracker.engine.questions import TOTAL, Asking, Choice, RollRequest, Step
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Condition, Phase
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.common.conditions import BUILT_IN, is_prisoner
from tracker.rulesets.common.life import heal, set_life

_OUTCOMES = {
    "bind": "is bound",
    "rob": "is robbed",
    "enslave": "is enslaved",
    "finish off": "is finished off",
    "release": "is released",
    "eat": "is killed and eaten",
    "leave": "is left alone",
}
_LEAVES_CONDITION = {"bind": BUILT_IN["bound"], "enslave": Condition("enslaved")}


def aftermath_step(fight: Fight) -> Step:
    living = [who for who in fight.present() if who.status != "dead"]
    waiting = [who for who in living if "recovered" not in who.marks]
    for who in waiting:
        if who.side == fight.winner:
            return _recover(fight, who)
    for who in waiting:
        captive = who.status in ("unconscious", "surrendered") and not who.hidden
        if captive and fight.winner is not None and "judged" not in who.marks:
            return _fate(fight, who)
    return _recover(fight, waiting[0]) if waiting else [MACHINE.fire(Phase.AFTERMATH, "phase done")]


def _recover(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    events: list[Event] = []
    if who.life < who.max_life:
        roll = RollRequest(
            who.id, "recovery", ONE_D6, waits=True, skip=(Marked(who.id, "recovered"),)
        )
        gained = roll.tally((yield roll))
        if who.side == fight.winner:
            events = heal(who, gained[TOTAL], "recovery", (gained,))
        else:
            roll = RollRequest(who.id, "setback", ONE_D6, skip=roll.skip)
            lost = roll.tally((yield roll))
            events = heal(who, max(1, gained[TOTAL] - lost[TOTAL]), "recovery", (gained, lost))
    elif who.status == "unconscious":
        events = [StatusChanged(who.id, "active")]
    if who.status == "surrendered" and not is_prisoner(who):
        events.append(StatusChanged(who.id, "active", "free to act"))
    return [*events, Marked(who.id, "recovered")]


def _fate(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    natures = {each.nature for each in fight.order if each.standing and each.side == fight.winner}
    options: tuple[str, ...] = ("leave",)
    if "sentient" in natures:
        options = ("bind", "rob", "enslave", "finish off", "release")
    elif "carnivore" in natures:
        options = ("eat", "leave")
    if who.player and who.status == "surrendered":
        options = tuple(option for option in options if option not in ("finish off", "eat"))
    fate = options[0]
    if len(options) > 1:
        fate = yield Choice((who.id,), "fate", options, fate, skip=options[-1])
    events: list[Event] = [
        Marked(who.id, "judged"),
        Checked((who.id,), "fate", (), _OUTCOMES[fate]),
    ]
    if fate in ("finish off", "eat"):
        events += set_life(who, 0)[:1] if who.life else []
        events.append(StatusChanged(who.id, "dead"))
    elif fate in _LEAVES_CONDITION:
        events.append(ConditionSet(who.id, _LEAVES_CONDITION[fate], quietly=True))
    return events
