"""What a game brings. No code outside `rulesets/` asks which game is in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Generic, NamedTuple, Never

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.attacks import Attacks
from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.open_ground import NoDistances
from tracker.engine.battlefield.protocol import Battlefield, Move, Mover
from tracker.engine.battlefield.terrain import Terrain
from tracker.engine.battlefield.units import METRES, Unit
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Pair
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.conditions import Condition, effect_text
from tracker.engine.combatants.sheet import Gear, GearField, OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifier
from tracker.engine.rules.budget import TurnBudget
from tracker.engine.rules.commands import RuleCommandSpec
from tracker.engine.rules.movement import goal_of
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.rules.questions import Phrase, Step
from tracker.engine.state import Fight
from tracker.engine.turns.loop import TurnLoop
from tracker.errors import Refusal

_NONE: Mapping[str, Never] = MappingProxyType({})


class GameSample(NamedTuple):
    """What a game from a file tells of itself, for `tracker check`."""

    fields: dict[str, object]  # What an entry must give, besides its name and its life.
    rules_in_words: list[str]
    abilities: list[Ability]  # Its own, whose names and orders can be checked only in a fight.
    difficulty: int = 0  # For a sample save.


class SheetRow(NamedTuple):
    """One line of a stat block."""

    label: str  # Such as `Attacks`. Rows that follow each other may share it.
    facts: Sequence[str]
    riders: Sequence[Ability] = ()  # What a hit with this attack does besides.


class RangeBand(NamedTuple):
    name: str
    up_to: float
    typical: int  # The distance at which `place` puts someone.
    difficulty: int


class RangeRules(Generic[SheetT, OptionsT]):
    """What the range selector needs of a game that has distances."""

    bands: tuple[RangeBand, ...]  # From near to far. The first is melee.
    is_aimed_by_band = False  # A shot's difficulty goes by its band, which the GM may shift.
    hindrances: Mapping[str, int] = _NONE  # What the GM may add to that difficulty.

    def band_at(self, length: float) -> RangeBand:
        return next(band for band in self.bands if length <= band.up_to)

    def shot_difficulty(self, fight: Fight[SheetT, OptionsT], shot: Attack) -> tuple[Modifier, ...]:
        """Returns the parts of a shot's difficulty: the band's first, then whatever raises it."""
        return ()

    def __init__(self, budget: TurnBudget[SheetT, OptionsT]) -> None:
        self.move_left = budget.move_left

    def mover(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> Mover:
        left = self.move_left(fight, who)
        return Mover(who, fight.enemies_of(who), fight.order, False, left, who.spent.move > 0)

    def enemy_met(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], move: Move
    ) -> int | None:
        """Returns the enemy with whom the move would pair `who`, or None, as at a full front."""
        return None

    def plan_move(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], command: RuleCommand
    ) -> Move:
        return fight.battlefield.plan_move(self.mover(fight, who), goal_of(command))


class Ruleset(ABC, Generic[SheetT, OptionsT]):
    """One game's rules. A ruleset never changes, and can be pickled for the forecast."""

    name: str
    summary: str
    life_unit: str  # Also a spelling of the field `lp`.
    unit: Unit = METRES
    usual_distance = 10  # Between the sides, on the line.
    lists_attacks = False  # Whether each combatant lists its attacks, with a bonus for each.
    has_odds = True  # If not, it resolves no attacks.
    definition = ""  # Of a game from a file: all of it as JSON, which a save holds.

    # What files, forms and `set` may say.
    sheet: type[SheetT]
    options: type[OptionsT]
    identifying_column: str  # The roster column that only this game has.
    spellings: Mapping[str, str] = _NONE  # For a field, its other spellings, set apart by spaces.
    main_fields: tuple[str, ...] = ()  # Those that a form shows first, with the required ones.
    damage_types: tuple[str, ...] = ()
    gear: Mapping[str, type[Gear]] = _NONE  # By field of the sheet.
    gear_fields: Mapping[str, GearField] = _NONE
    signed_fields: tuple[str, ...] = ()  # Those whose value may start with +.
    traits: tuple[str, ...] = ()  # The optional fields of an entry that it uses, such as `holds`.

    effects: tuple[str, ...] = ()  # What a condition may add to.
    dice_effects: tuple[str, ...] = ()  # Those of them that may be dice.
    conditions: Mapping[str, Condition] = _NONE  # Those that need no effects typed.
    captivity: tuple[str, ...] = ()  # The conditions of a prisoner, which a summary shows.
    shown_marks: Mapping[str, str] = _NONE  # Marks that cards show, with the log's words for each.

    machine: PhaseMachine
    steps: Mapping[str, Callable[[Fight[SheetT, OptionsT]], Step | None]]  # The rule of each phase.
    # Run after anyone has changed, until none returns events.
    upkeep: Sequence[Callable[[Fight[SheetT, OptionsT]], list[Event] | None]]
    commands: Sequence[RuleCommandSpec[Fight[SheetT, OptionsT]]]
    turns: TurnLoop[SheetT, OptionsT]
    ranges: RangeRules[SheetT, OptionsT] | None = None

    @abstractmethod
    def initiative_key(self, who: Profile[SheetT]) -> tuple[int, ...]:
        """Returns the key of the turn order, lowest first. Ties go to the order entered."""

    def takes_turns(self, who: Combatant[SheetT]) -> bool:
        return who.in_play

    @property
    def attacks(self) -> Attacks[SheetT, OptionsT]:
        return self.turns.attacks

    @property
    def abilities(self) -> Abilities[SheetT, OptionsT]:
        return self.turns.abilities

    @property
    def mechanics(self) -> Mechanics[SheetT, OptionsT]:
        return self.turns.attacks.mechanics

    @abstractmethod
    def card_facts(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> list[str]:
        """Returns the facts that the combatant's card shows, the most important first."""

    @abstractmethod
    def after_ruling(self, fight: Fight[SheetT, OptionsT], ruling: list[Event]) -> list[Event]:
        """Returns what follows at once from a GM's command, such as a decided fight reopening."""

    def sheet_rows(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> list[SheetRow]:
        """Returns the game's part of a stat block: scores and saves, defences, then attacks."""
        return [SheetRow("Stats", self.card_facts(fight, who))]

    def card_flags(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> list[str]:
        """Returns the words that a card shows beside its conditions."""
        return []

    def describe_effects(self, effects: Mapping[str, int | str]) -> list[str]:
        """Words a condition's effects for the log and the sheet."""
        return [f"{effect} {effect_text(amount)}" for effect, amount in effects.items()]

    def stats_as_json(self, who: Combatant[SheetT]) -> dict[str, object]:
        """Returns the game's own fields for `show --json`."""
        return {}

    def sample(self) -> GameSample:
        return GameSample({}, [], [])

    def why_no_forecast(self, fight: Fight[SheetT, OptionsT]) -> str | None:
        return None

    def ranges_in(self, fight: Fight[SheetT, OptionsT]) -> RangeRules[SheetT, OptionsT] | None:
        return self.ranges if fight.battlefield.has_distances else None

    def facing(self, fight: Fight[SheetT, OptionsT]) -> list[Pair]:
        """Returns the pairs of combatants who fight each other."""
        return list(fight.pairs)

    def describe(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Phrase:
        """Says what a command would do on this turn, for the prompt."""
        if command.name == "use":
            return self.abilities.describe_use(fight, command)
        return (f"{command.name} ", command.who[-1]) if command.who else (command.name,)

    def outlasts_the_fight(self, condition: Condition) -> bool:
        """Says whether a condition is kept. By default it must be untimed, and not built in."""
        is_untimed = condition.rounds is None and not (condition.is_kept_up or condition.save_ends)
        is_built_in = all(part in self.conditions for part in condition.parts)
        return is_untimed and (condition.level > 0 or not is_built_in)

    def sheet_in_form(self, who: Combatant[SheetT], form: SheetT, kept: set[str]) -> SheetT:
        """Returns the sheet of a form that `who` takes, with the stats that it keeps."""
        return form

    def fill_caches(self, fight: Fight[SheetT, OptionsT]) -> None:
        """Fills what a fight's copies share, before it is copied again and again."""
        self.turns.triggers.index(fight)

    def open_ground(self, distance: int) -> Battlefield:
        """Returns the battlefield for a fight with no map."""
        return NoDistances(distance, self.unit)

    def new_battlefield(self, distance: int, terrain: Terrain | None) -> Battlefield:
        if terrain and not self.ranges:
            raise Refusal(f"The {self.name} rules have no distances, and so no maps.")
        return (
            MapBattlefield(terrain, distance, self.unit) if terrain else self.open_ground(distance)
        )

    def recommended_options(self) -> OptionsT:
        """Returns a new encounter's house rules. A file's defaults stay the first release's."""
        return self.options()

    def new_character_dice(self) -> Mapping[str, str]:
        """Returns the dice for each field, in a game where characters are rolled up."""
        return {}

    def find_command(self, name: str) -> RuleCommandSpec[Fight[SheetT, OptionsT]] | None:
        specs = [*self.commands, self.turns.prepared.command]
        return next((spec for spec in specs if spec.name == name), None)
