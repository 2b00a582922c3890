"""`pool`, put together."""

from functools import partial

from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed
from tracker.engine.questions import Step
from tracker.engine.ruleset import RuleCommandSpec, Ruleset
from tracker.engine.state import Fight
from tracker.engine.values import Pair, Phase, RuleCommand, pair_of
from tracker.files.fields import Armour
from tracker.rulesets.common import rounds
from tracker.rulesets.common.attacks import check_enemies
from tracker.rulesets.common.commands import named, shared_verbs
from tracker.rulesets.common.flight import Flight
from tracker.rulesets.pool import turns
from tracker.rulesets.pool.combat import ATTACKS, faced_by, facts
from tracker.rulesets.pool.phases import HELP, MACHINE
from tracker.rulesets.pool.sheet import Options, Sheet, Weapon


def _attack(fight: Fight, command: RuleCommand) -> list[Event]:
    return ATTACKS.engage(fight, ATTACKS.aim(fight, command))


def _test_step(fight: Fight) -> Step:
    assert fight.attack
    return ATTACKS.test_step(fight, fight.attack)


def _facing(fight: Fight) -> list[Pair]:
    faced = [(who, faced_by(fight, who)) for who in fight.order]
    return list(dict.fromkeys(pair_of(who.id, target.id) for who, target in faced if target))


def _flank(fight: Fight, command: RuleCommand) -> list[Event]:
    who, target = named(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "last_target", target.id)]


def _pair(fight: Fight, command: RuleCommand) -> list[Event]:
    return _flank(fight, command) + _flank(fight, command._replace(who=command.who[::-1]))


def _free(fight: Fight, command: RuleCommand) -> list[Event]:
    involved = [who for who in fight.present() if {who.id, who.last_target} & set(command.who)]
    return [Changed(who.id, "last_target", None) for who in involved]


_FLIGHT = Flight(MACHINE, turns.run_away)

POOL = Ruleset(
    name="pool",
    summary="A dice-pool brawl",
    life_unit="HP",
    identifying_column="agl",
    sheet=Sheet,
    gear={"weapon": Weapon, "spare": Weapon, "armour": Armour},
    options=Options,
    machine=MACHINE,
    phases=(Phase.LOCK_IN, Phase.TEST, Phase.DAMAGE, Phase.FLIGHT),
    steps={
        Phase.SETUP: partial(rounds.start, machine=MACHINE),
        Phase.LOCK_IN: turns.lock_in_step,
        Phase.TEST: _test_step,
        Phase.DAMAGE: ATTACKS.damage_step,
        Phase.FLIGHT: _FLIGHT.step,
        Phase.OVER: lambda fight: None,
    },
    upkeep=(
        ATTACKS.drop_invalid_attack,
        rounds.end_lost_turn,
        partial(rounds.decide, machine=MACHINE),
    ),
    attacks=ATTACKS,
    verbs=[
        RuleCommandSpec("attack", "WHO", "Strike", _attack, "one"),
        RuleCommandSpec("flee", "WHO", "Try to escape, now or on its turns", turns.flee),
        RuleCommandSpec("pair", "WHO, WHO", "Make two face each other", _pair, "two"),
        RuleCommandSpec("free", "WHO", "Make it face nobody, and nobody face it", _free),
        RuleCommandSpec("flank", "WHO, TARGET", "Make it face its target", _flank, "two"),
        *shared_verbs(ATTACKS, _FLIGHT),
    ],
    seating=lambda profile: (-profile.sheet.agl, not profile.player),
    up_next=turns.up_next,
    facing=_facing,
    facts=facts,
    phase_help=HELP,
)
