"""A turn in `pool`: attack, escape, surrender or pass."""

from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import Marked, StatusChanged
from tracker.engine.questions import TOTAL, Asking, Choice, Step
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Phase, RuleCommand
from tracker.rulesets.common.commands import named
from tracker.rulesets.common.flight import check_can_flee, why_no_surrender
from tracker.rulesets.common.hiding import offer_reveal
from tracker.rulesets.common.rounds import end_turn, enemies, next_turn, skip_helpless_turn
from tracker.rulesets.pool.combat import ATTACKS, agility_roll, suggested_target
from tracker.rulesets.pool.phases import MACHINE


def lock_in_step(fight: Fight) -> Step:
    if fight.turn is None:
        if fight.hidden_ids and (offer := offer_reveal(fight)):
            return offer
        return [next_turn(fight, bool) or MACHINE.fire(Phase.LOCK_IN, "phase done")]
    who = fight.combatants[fight.turn]
    return skip_helpless_turn(who) if who.helpless else _take_turn(fight, who)


def up_next(fight: Fight) -> tuple[int, ...]:
    turn = None if fight.turn is None else next_turn(fight, bool)
    return (turn.who,) if turn else ()


def _take_turn(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    target = suggested_target(fight, who)
    attack = RuleCommand("attack", (target.id,)) if target else None
    flees = "fleeing" in who.marks and not who.cornered
    suggested = RuleCommand("escape") if flees else attack or RuleCommand("pass")
    open_to_it = {
        "attack": attack,
        "escape": not who.cornered,
        "surrender": not why_no_surrender(fight, who),
        "pass": True,
    }
    options = tuple([option for option, is_open in open_to_it.items() if is_open])
    verb = suggested.verb
    rolls = target is not None
    choice = yield Choice((who.id,), "turn", options, verb, suggested, rolls, "pass")
    if choice == "attack" and attack:
        return ATTACKS.engage(fight, ATTACKS.aim(fight, attack))
    if choice == "escape":
        return (yield from _escape(fight, who))
    if choice == "surrender":
        return [StatusChanged(who.id, "surrendered")]
    return end_turn(who, "passes")


def _escape(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    fled: list[Event] = [StatusChanged(who.id, "fled"), Marked(who.id, "fleeing", on=False)]
    chaser = max(enemies(fight, who), key=lambda enemy: enemy.sheet.agl, default=None)
    if not chaser:
        return fled
    mine = yield from agility_roll(who, "escape", chaser)
    theirs = yield from agility_roll(chaser, "pursuit", who)
    if mine[TOTAL] > theirs[TOTAL]:
        return [Checked((who.id,), "escape", (mine, theirs), "escapes"), *fled]
    return [Checked((who.id,), "escape", (mine, theirs), "cannot get away"), *end_turn(who)]


def run_away(who: Combatant) -> Event:
    return Marked(who.id, "fleeing")


def flee(fight: Fight, command: RuleCommand) -> Step:
    runners = [check_can_flee(who) for who in named(fight, command)]
    if command.who == (fight.turn,) and not fight.attack:
        return _escape(fight, runners[0])
    return [run_away(who) for who in runners]
