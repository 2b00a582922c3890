"""`pool`, put together."""

from functools import partial

from tracker.engine.combatants.attack import Pair
from tracker.engine.combatants.combatant import Profile
from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import RuleCommandSpec, Who
from tracker.engine.rules.questions import Phrase
from tracker.engine.ruleset import Ruleset, SheetRow
from tracker.engine.state import OVER, SETUP
from tracker.engine.turns import rounds
from tracker.rulesets.common.commands import COMMON_COMMANDS
from tracker.rulesets.common.conditions import CONDITIONS, EFFECTS
from tracker.rulesets.common.facing import facing_pairs
from tracker.rulesets.common.flight import FLEEING, FLIGHT_TRAITS
from tracker.rulesets.common.gear import GEAR_FIELDS, GEAR_SPELLINGS, Armour, swap_command
from tracker.rulesets.common.guarding import GUARD_COMMANDS
from tracker.rulesets.common.out_of_order import out_of_order_commands
from tracker.rulesets.common.reopening import reopen_if_needed
from tracker.rulesets.pool import derived_stats, flight, front
from tracker.rulesets.pool.combat import ABILITIES, ATTACKS
from tracker.rulesets.pool.phases import DAMAGE, FLIGHT, LOCK_IN, MACHINE, TEST
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet, PoolWeapon
from tracker.rulesets.pool.turns import TURNS

_COMMANDS: list[RuleCommandSpec[PoolFight]] = [
    RuleCommandSpec("attack", "Strike", ATTACKS.begin, Who("one"), is_about_open_step=True),
    *ABILITIES.commands(),
    *out_of_order_commands(LOCK_IN),
    *GUARD_COMMANDS,
    RuleCommandSpec("flee", "Try to escape, now or on its turns", flight.flee),
    RuleCommandSpec(
        "pair", "Make two face each other", front.face_each_other, Who("two", "WHO, WHO")
    ),
    RuleCommandSpec("free", "Make it face nobody, and nobody face it", front.face_nobody),
    RuleCommandSpec("flank", "Make it face its target", front.face, Who("two", "WHO, TARGET")),
    *ATTACKS.commands(),
    *flight.FLIGHT_RULES.commands(),
    swap_command(lambda sheet: (sheet.weapon, sheet.spare)),
    *COMMON_COMMANDS,
]


class PoolRules(Ruleset[PoolSheet, PoolOptions]):
    name = "pool"
    summary = "A dice-pool brawl"
    life_unit = "HP"

    sheet = PoolSheet
    options = PoolOptions
    identifying_column = "agl"
    spellings = {
        "str": "strength",
        "agl": "agility agi",
        "defense": "defence",
        "at_front": "front",
        **GEAR_SPELLINGS,
    }
    gear = {"weapon": PoolWeapon, "spare": PoolWeapon, "armour": Armour}
    gear_fields = GEAR_FIELDS
    signed_fields = ("weapon", "damage")
    traits = (*FLIGHT_TRAITS, "abilities", "tactics", "at_front")

    effects = EFFECTS
    conditions = CONDITIONS
    shown_marks = {FLEEING: "tries to get away"}

    machine = MACHINE
    steps = {
        SETUP: partial(rounds.start_if_ready, machine=MACHINE),
        LOCK_IN: TURNS.step,
        TEST: ATTACKS.test_step,
        DAMAGE: ATTACKS.damage_step,
        FLIGHT: flight.FLIGHT_RULES.step,
        OVER: lambda fight: None,
    }
    upkeep = (
        ATTACKS.drop_if_invalid,
        rounds.end_lost_turn,
        partial(rounds.decide, machine=MACHINE),
    )
    commands = _COMMANDS
    turns = TURNS

    def initiative_key(self, who: Profile[PoolSheet]) -> tuple[int, ...]:
        return -who.sheet.agl, not who.player

    def sheet_rows(self, fight: PoolFight, who: PoolCombatant) -> list[SheetRow]:
        return derived_stats.sheet_rows(fight, who)

    def card_facts(self, fight: PoolFight, who: PoolCombatant) -> list[str]:
        return derived_stats.card_facts(fight, who)

    def fill_caches(self, fight: PoolFight) -> None:
        super().fill_caches(fight)
        for who in fight.order:
            derived_stats.derived_stats(fight, who)

    def after_ruling(self, fight: PoolFight, ruling: list[Event]) -> list[Event]:
        return reopen_if_needed(fight, MACHINE, ruling)

    def recommended_options(self) -> PoolOptions:
        return self.options.model_validate({"tactics": "formation", "at_zero": "unconscious"})

    def facing(self, fight: PoolFight) -> list[Pair]:
        return facing_pairs(fight)

    def describe(self, fight: PoolFight, command: RuleCommand) -> Phrase:
        return ("try to escape",) if command.name == "escape" else super().describe(fight, command)
