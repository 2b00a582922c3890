"""A game from a file, put together."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from tracker.engine.battlefield.line import LineBattlefield
from tracker.engine.battlefield.open_ground import NoDistances
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.combatants.attack import Pair
from tracker.engine.combatants.combatant import NO_REACTIONS, Profile
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import turn_holder
from tracker.engine.rules.questions import Phrase
from tracker.engine.ruleset import GameSample, Ruleset, SheetRow
from tracker.engine.state import OVER, SETUP
from tracker.engine.triggers.prepared import PreparedTriggers
from tracker.engine.turns import rounds
from tracker.errors import Refusal
from tracker.rulesets.common.commands import COMMON_COMMANDS
from tracker.rulesets.common.facing import facing_pairs
from tracker.rulesets.common.out_of_order import out_of_order_commands
from tracker.rulesets.common.reopening import reopen_if_needed
from tracker.rulesets.from_file import card, commands, dying, phases
from tracker.rulesets.from_file.actions.abilities import GameAbilities
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.actions.budget import REACTION_SPENT, GameBudget, GameRanges
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.actions.moving import Movement
from tracker.rulesets.from_file.card import effects_in_words
from tracker.rulesets.from_file.common_triggers import CommonTriggers
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.checking import checked_definition
from tracker.rulesets.from_file.game.definition import DICE_EFFECTS
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet, sheet_class
from tracker.rulesets.from_file.initiative import Initiative
from tracker.rulesets.from_file.lapsing import Lapsing
from tracker.rulesets.from_file.options import CountedTurnOptions, GameOptions
from tracker.rulesets.from_file.rests import rest_command
from tracker.rulesets.from_file.sample import sample_of
from tracker.rulesets.from_file.triggers import ExtraActions, Reminders, fresh_reactions
from tracker.rulesets.from_file.turns import GameTurns
from tracker.rulesets.from_file.written_parts import WrittenParts
from tracker.text import fold, join_words

_SPELLINGS = {
    "attacks": "attack weapon weapons",
    "resists": "resist resistance resistances damage_resistances",
    "immune": "immunity immunities immune_to damage_immunities",
    "vulnerable": "vulnerability vulnerabilities vulnerable_to damage_vulnerabilities",
    "initiative": "init",
    "temp": "temp_hp temporary_hp",
}


@lru_cache(maxsize=64)
def game_from_json(definition: str) -> "GameRules":
    """Returns the same rules, and so the same class of sheet, for the same definition."""
    return GameRules(definition)


def _rebuild_sheet(definition: str, fields: dict[str, Any]) -> GameSheet:
    return game_from_json(definition).sheet.model_construct(**fields)


class GameRules(Ruleset[GameSheet, Options]):
    identifying_column = ""
    traits = ("holds", "nature", "abilities")
    usual_distance = 0  # With none given, everyone is in reach.

    def __init__(self, definition: str) -> None:
        game, errors = checked_definition(json.loads(definition))
        self._game = game
        self.definition, self.name, self.summary = definition, game.name, game.summary
        self.life_unit, self.unit = game.life, game.movement.measure
        self.options = (
            (CountedTurnOptions if game.turn else GameOptions) if game.attack else Options
        )
        self.has_odds, self.damage_types = game.attack is not None, game.damage_types
        self.sheet = sheet_class(game, self, partial(_rebuild_sheet, definition))
        fields = self.sheet.written_fields()
        self.spellings = {
            name: " ".join(
                each
                for each in (*_SPELLINGS.get(name, "").split(), *game.spellings.get(name, ()))
                if each not in fields
            )
            for name in fields
        }
        self.main_fields = (*game.required, "attacks") if game.lists_attacks else (*game.stats,)[:6]
        self.effects = game.effects
        self.signed_fields = tuple(game.derived)
        self.dice_effects = tuple(each for each in DICE_EFFECTS if each in self.effects)
        self.lists_attacks = game.lists_attacks

        calculator = self._calculator = Calculator(game)
        budget = GameBudget(game, calculator)
        mechanics = self._mechanics = GameMechanics(game, calculator, budget)
        machine, self.conditions = mechanics.machine, mechanics.conditions
        self.machine = machine
        attacks = self._attacks = GameAttacks(game, mechanics)
        abilities = GameAbilities(game, mechanics, calculator)
        ranges = self.ranges = self._ranges = GameRanges(budget)
        movement = self._movement = Movement(ranges, attacks, abilities, calculator)
        self._initiative = Initiative(game, calculator)
        saves = dying.DeathSaves(game.dying, calculator) if game.dying else None
        self._extra = abilities.extra
        extra = ExtraActions(abilities.extra, attacks, abilities) if abilities.extra else None
        common = CommonTriggers(mechanics, calculator, PreparedTriggers(abilities))
        triggers = [each.triggers for each in (Reminders(game, calculator), extra, common) if each]
        triggers.append(fresh_reactions)
        self.turns = GameTurns(
            attacks, abilities, ranges, movement, self._initiative, saves, *triggers
        )
        written = self._written = WrittenParts(game, self, errors)
        abilities.of_everybody = {fold(each.name): each for each in written.actions}
        mechanics.outcomes.riders = written.riders
        common.add(written.triggers)

        self.steps = {
            SETUP: partial(rounds.start_if_ready, machine=machine),
            phases.TURN: self.turns.step,
            phases.TEST: attacks.test_step,
            phases.DAMAGE: attacks.damage_step,
            phases.ROUND_END: partial(rounds.end_round, machine=machine),
            OVER: lambda fight: None,
        }
        self.upkeep = (
            *([dying.forget_saves] if game.dying else []),
            Lapsing(game, mechanics).upkeep,
            attacks.drop_if_invalid,
            rounds.end_lost_turn,
            partial(rounds.decide, machine=machine),
        )
        self.commands = [
            *(commands.attack_commands(attacks, game.lists_attacks) if game.attack else []),
            *abilities.commands(),
            *([commands.TEMP] if game.temporary_life else []),
            *(commands.dying_commands(saves) if saves else []),
            *commands.movement_commands(ranges, movement),
            *([rest_command(mechanics)] if game.rests else []),
            *([commands.REACTIONS] if game.attack else []),
            *out_of_order_commands(phases.TURN),
            *COMMON_COMMANDS,
        ]
        if extra and not self.find_command(extra.name):
            self.commands.append(commands.extra_action_command(extra))
        self.commands += [
            each for each in commands.action_commands(abilities) if not self.find_command(each.name)
        ]

    def __reduce__(self) -> tuple[object, ...]:
        return game_from_json, (self.definition,)

    def initiative_key(self, who: Profile[GameSheet]) -> tuple[int, ...]:
        return self._initiative.key(who)

    def takes_turns(self, who: Fighter) -> bool:
        return dying.takes_turns(self._game.dying, who)

    def facing(self, fight: GameFight) -> list[Pair]:
        return facing_pairs(fight)

    def open_ground(self, distance: int) -> Battlefield:
        return (
            LineBattlefield(distance, self.unit, self._attacks.arsenal.reach)
            if distance
            else NoDistances(0, self.unit)
        )

    def recommended_options(self) -> Options:
        if not self.has_odds:
            return Options()
        whole = {"turns": "full", "diagonals": "5-5-5"} if self._game.actions else {}
        return self.options.model_validate({"own_cover": "free", "area_aim": "squares"} | whole)

    def card_facts(self, fight: GameFight, who: Fighter) -> list[str]:
        return card.card_facts(self._game, self._calculator, who, self._initiative.value(who))

    def sheet_rows(self, fight: GameFight, who: Fighter) -> list[SheetRow]:
        return card.sheet_rows(self._game, self._calculator, who, self._initiative.value(who))

    def card_flags(self, fight: GameFight, who: Fighter) -> list[str]:
        flags = []
        if self._game.dying and dying.is_down(who):
            flags.append(dying.tally(self._game.dying, who.sheet))
        if temp := self._mechanics.temporary_life(who):
            flags.append(f"+{temp} temporary")
        if who.is_active and (REACTION_SPENT in who.marks or NO_REACTIONS in who.marks):
            flags.append("has reacted" if REACTION_SPENT in who.marks else NO_REACTIONS)
        with suppress(Refusal):
            if self._extra and who.is_active and self._extra.each_round(who):
                flags.append(f"{self._extra.left(fight, who)} {self._extra.name} left")
        return flags

    def describe_effects(self, effects: Mapping[str, int | str]) -> list[str]:
        return effects_in_words(self._game, effects)

    def stats_as_json(self, who: Fighter) -> dict[str, object]:
        stats = who.sheet.model_dump(include=set(who.sheet.written_fields()), exclude_none=True)
        for written, weapon in zip(
            stats.get("attacks", ()) if self.lists_attacks else (), who.sheet.attacks, strict=False
        ):
            if weapon.on_hit:
                written["on_hit"] = [
                    each.model_dump(exclude_defaults=True) for each in weapon.on_hit
                ]
        return {"initiative": self._initiative.value(who), "stats": stats | who.sheet.columns}

    def sample(self) -> GameSample:
        return sample_of(self._game, self._written)

    def why_no_forecast(self, fight: GameFight) -> str | None:
        if not self.has_odds:
            return f"the {self.name} rules resolve no attacks"
        lacking = [
            who.name
            for who in fight.order
            if who.is_active and self._attacks.arsenal.calls_totals(who)
        ]
        return f"it lacks the attacks of {join_words(lacking)}" if lacking else None

    def sheet_in_form(self, who: Fighter, form: GameSheet, kept: set[str]) -> GameSheet:
        """Keeps a stat as it is, and of a derived one the amount by which it passes its formula."""
        game, number = self._game, self._calculator.number
        form = form.changed(**{name: getattr(who.sheet, name) for name in kept & {*game.stats}})
        if self._extra:  # No form brings extra actions.
            attacks = tuple([each.changed(extra=False) for each in form.attacks])
            form = form.changed(
                **{self._extra.name: 0}, **({"attacks": attacks} if attacks else {})
            )
        own, other = (Profile(who.name, who.side, who.player, 1, 1, at) for at in (who.sheet, form))
        for name in kept & {*game.derived}:
            if (lead := number(name, own) - number(game.derived[name], own)) > 0:
                form = form.changed(**{name: number(game.derived[name], other) + lead})
        return form

    def fill_caches(self, fight: GameFight) -> None:
        super().fill_caches(fight)
        for who in fight.order:
            with suppress(Refusal):
                self._attacks.arsenal.routines(who)

    def after_ruling(self, fight: GameFight, ruling: list[Event]) -> list[Event]:
        notes = dying.notes_on_new_players(self._game.dying, fight, ruling)
        return notes + reopen_if_needed(fight, self.machine, ruling)

    def describe(self, fight: GameFight, command: RuleCommand) -> Phrase:
        if command.name == "move":
            move = self._ranges.plan_move(fight, turn_holder(fight), command)
            doing = f"move {move.length} {fight.unit}, to {fight.battlefield.describe(move.end)}"
            provoked = tuple(
                [at.id for _, at in self._movement.openings(fight, turn_holder(fight), move)]
            )
            return (f"{doing}, provoking ", provoked) if provoked else (doing,)
        with suppress(Refusal):
            if command.name == "attack":
                attack = self._attacks.aim(fight, command)
                how = [attack.weapon, *[name for name, _ in attack.circumstances if name != "GM"]]
                details = ", ".join(filter(None, [*how, *attack.traits]))
                return "attack ", attack.defender, f" ({details})" if details else ""
        return ("end the turn",) if command.name == "pass" else super().describe(fight, command)
