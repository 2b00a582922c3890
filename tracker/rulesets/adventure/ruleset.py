"""`adventure`, put together."""

from functools import partial

from tracker.engine.battlefield.line import LineBattlefield
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.combatants.combatant import Profile
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import GearField
from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Phrase
from tracker.engine.ruleset import Ruleset, SheetRow
from tracker.engine.state import OVER, SETUP
from tracker.engine.turns import rounds
from tracker.rulesets.adventure import aftermath, derived_stats, exchanges, phases, turns
from tracker.rulesets.adventure.actions.attacks import ATTACKS
from tracker.rulesets.adventure.commands import COMMANDS
from tracker.rulesets.adventure.derived_stats import REACH
from tracker.rulesets.adventure.flight import FLIGHT_RULES
from tracker.rulesets.adventure.melee import pairing
from tracker.rulesets.adventure.melee.front import FREE
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import (
    ATTRIBUTES,
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
    RangedWeapon,
    Weapon,
)
from tracker.rulesets.common.conditions import BOUND, CONDITIONS, EFFECTS, ENSLAVED
from tracker.rulesets.common.flight import FLIGHT_TRAITS
from tracker.rulesets.common.gear import GEAR_FIELDS, GEAR_SPELLINGS, Armour
from tracker.rulesets.common.reopening import reopen_if_needed


class AdventureRules(Ruleset[AdventureSheet, AdventureOptions]):
    name = "adventure"
    summary = "The default: light fantasy rules, 2d6 against 2d6"
    life_unit = "LP"

    sheet = AdventureSheet
    options = AdventureOptions
    identifying_column = "dex"
    spellings = {
        "str": "strength",
        "dex": "dexterity",
        "knw": "knowledge",
        "level": "lvl",
        "move": "movement",
        "ammo": "ammunition",
        "reach": "weapon_reach",
        "at_front": "front",
        **GEAR_SPELLINGS,
    }
    gear = {"weapon": Weapon, "spare": Weapon, "ranged": RangedWeapon, "armour": Armour}
    gear_fields = {
        "reach": GearField("weapon", "reach"),
        "ranged_damage": GearField("ranged", "damage"),
        "ammo": GearField("ranged", "ammo"),
        **GEAR_FIELDS,
    }
    signed_fields = ("weapon", "reach", "damage", "ranged", "ranged_damage")
    traits = (*FLIGHT_TRAITS, "holds", "abilities", "tactics", "at_front")

    effects = EFFECTS
    conditions = CONDITIONS
    captivity = (BOUND.name, ENSLAVED.name)
    shown_marks = {FREE: "is free of its locks until its turn ends"}

    machine = MACHINE
    steps = {
        SETUP: partial(rounds.start_if_ready, machine=MACHINE),
        phases.MOVE: turns.TURNS.step,
        phases.LOCK_IN: pairing.lock_in,
        phases.TEST: exchanges.test_step,
        phases.DAMAGE: ATTACKS.damage_step,
        phases.FLIGHT: FLIGHT_RULES.step,
        phases.AFTERMATH: aftermath.aftermath_step,
        OVER: lambda fight: None,
    }
    upkeep = (
        pairing.drop_broken_pairs,
        ATTACKS.drop_if_invalid,
        rounds.end_lost_turn,
        partial(rounds.decide, machine=MACHINE),
        pairing.end_flanking,
    )
    commands = COMMANDS
    turns = turns.TURNS
    ranges = RANGES

    def initiative_key(self, who: Profile) -> tuple[int, ...]:
        return (not who.player,)

    def sheet_rows(self, fight: AdventureFight, who: AdventureCombatant) -> list[SheetRow]:
        return derived_stats.sheet_rows(fight, who)

    def card_facts(self, fight: AdventureFight, who: AdventureCombatant) -> list[str]:
        return derived_stats.card_facts(fight, who)

    def after_ruling(self, fight: AdventureFight, ruling: list[Event]) -> list[Event]:
        return reopen_if_needed(fight, MACHINE, ruling) or aftermath.resume_aftermath(fight, ruling)

    def describe(self, fight: AdventureFight, command: RuleCommand) -> Phrase:
        if command.name == "attack":
            return turns.describe_shot(fight, ATTACKS.aim(fight, command))
        if command.name == "throw":
            return turns.describe_shot(fight, ATTACKS.aim_throw(fight, command))
        if command.name == "move":
            return turns.describe_move(fight, command)
        return super().describe(fight, command)

    def outlasts_the_fight(self, condition: Condition) -> bool:
        return condition.name != ENSLAVED.name and super().outlasts_the_fight(condition)

    def fill_caches(self, fight: AdventureFight) -> None:
        super().fill_caches(fight)
        for who in fight.order:
            derived_stats.derived_stats(fight, who)

    def open_ground(self, distance: int) -> Battlefield:
        return LineBattlefield(distance, self.unit, REACH)

    def recommended_options(self) -> AdventureOptions:
        return self.options.model_validate(
            {"tactics": "formation", "own_cover": "free", "area_aim": "squares"}
        )

    def new_character_dice(self) -> dict[str, str]:
        # The book gives no rule for LP, so they are rolled like the attributes.
        return dict.fromkeys((*ATTRIBUTES, "lp"), "2d6+6")
