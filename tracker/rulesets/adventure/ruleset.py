"""`adventure`, put together."""

from functools import partial

from tracker.engine.events import Event
from tracker.engine.events.combatant import StatusChanged
from tracker.engine.ruleset import Ground, RuleCommandSpec, Ruleset
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Phase, RuleCommand
from tracker.files.fields import Armour
from tracker.rulesets.adventure import hazards, locks, melee, overrides, pairing, turns
from tracker.rulesets.adventure.aftermath import aftermath_step
from tracker.rulesets.adventure.combat import ATTACKS, HINDRANCES, difficulty_of
from tracker.rulesets.adventure.derived_stats import facts
from tracker.rulesets.adventure.options import Options
from tracker.rulesets.adventure.phases import HELP, MACHINE
from tracker.rulesets.adventure.sheet import ATTRIBUTES, Ranged, Sheet, Weapon, roll_up
from tracker.rulesets.common import rounds
from tracker.rulesets.common.commands import named, shared_verbs
from tracker.rulesets.common.flight import Flight, check_can_flee


def _run_away(who: Combatant) -> Event:
    return StatusChanged(who.id, "fled")


def _flee(fight: Fight, command: RuleCommand) -> list[Event]:
    return [_run_away(check_can_flee(who)) for who in named(fight, command)]


_FLIGHT = Flight(MACHINE, _run_away)
_BANDS = tuple(band.name for band in locks.BANDS)

_VERBS = [
    RuleCommandSpec(
        "move",
        "N",
        "Move N m toward the nearest enemy; negative is away",
        turns.move,
        "nobody",
        numbers=1,
    ),
    RuleCommandSpec(
        "attack",
        "WHO [BAND] [+N]",
        "Shoot or throw; in the melee, pick the next pair",
        melee.attack,
        "one",
        words=(*_BANDS, *HINDRANCES),
        numbers=1,
        signed=True,
    ),
    RuleCommandSpec("flee", "WHO", "Leave the fight, unless cornered", _flee),
    RuleCommandSpec(
        "place",
        "WHO N|BAND",
        "Put at N m on the line, or in a range band",
        overrides.place,
        needs=1,
        words=_BANDS,
        numbers=1,
    ),
    RuleCommandSpec("pair", "WHO, WHO", "Lock any two", overrides.pair, "two"),
    RuleCommandSpec("free", "WHO", "Lift its locks until the end of its next turn", overrides.free),
    RuleCommandSpec(
        "flank", "WHO, TARGET", "Send it round the melee to its target", overrides.flank, "two"
    ),
    RuleCommandSpec(
        "test",
        "WHO str|dex|knw [N]",
        "An action test against difficulty N (6)",
        hazards.action_test,
        needs=1,
        words=ATTRIBUTES,
        numbers=1,
    ),
    RuleCommandSpec(
        "fall", "WHO METRES", "1d6 for each full 4 m, at most 6d6", hazards.fall, needs=1, numbers=1
    ),
    RuleCommandSpec(
        "fire",
        "WHO SOURCE|N",
        "Burn by torch, fireplace, breath or lava, or for N d6",
        hazards.fire,
        needs=1,
        words=tuple(hazards.FIRES),
        numbers=1,
    ),
    RuleCommandSpec(
        "spell", "WHO LEVEL", "Cast a spell of that level", hazards.spell, "one", needs=1, numbers=1
    ),
    RuleCommandSpec(
        "rest",
        "WHO [care] [unsheltered]",
        "A night's rest",
        hazards.rest,
        words=tuple(hazards.LODGINGS),
    ),
]

ADVENTURE = Ruleset(
    name="adventure",
    summary="Have you ever felt Adventure?",
    life_unit="LP",
    identifying_column="dex",
    sheet=Sheet,
    gear={"weapon": Weapon, "spare": Weapon, "ranged": Ranged, "armour": Armour},
    options=Options,
    machine=MACHINE,
    phases=(Phase.MOVE, Phase.LOCK_IN, Phase.TEST, Phase.DAMAGE, Phase.FLIGHT),
    steps={
        Phase.SETUP: partial(rounds.start, machine=MACHINE),
        Phase.MOVE: turns.move_step,
        Phase.LOCK_IN: pairing.lock_in,
        Phase.TEST: melee.test_step,
        Phase.DAMAGE: ATTACKS.damage_step,
        Phase.FLIGHT: _FLIGHT.step,
        Phase.AFTERMATH: aftermath_step,
        Phase.OVER: lambda fight: None,
    },
    upkeep=(
        pairing.drop_broken_pairs,
        ATTACKS.drop_invalid_attack,
        rounds.end_lost_turn,
        partial(rounds.decide, machine=MACHINE),
        pairing.end_flanking,
    ),
    attacks=ATTACKS,
    verbs=[*_VERBS, *shared_verbs(ATTACKS, _FLIGHT)],
    seating=lambda profile: (not profile.player,),
    up_next=melee.up_next,
    facing=lambda fight: list(fight.pairs),
    facts=facts,
    phase_help=HELP,
    ground=Ground(
        locks.BANDS,
        locks.band_at,
        HINDRANCES,
        difficulty_of,
        turns.allowance,
        locks.heading,
        locks.stride,
        reading=lambda fight: f"{fight.options.dex_roll} roll",
    ),
    roll_up=roll_up,
)
