"""The state of a fight. In play only events change it, apart from its caches and hints."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, fields
from itertools import starmap
from operator import attrgetter
from typing import Generic, Self

from typing_extensions import TypeVar

from tracker.dice.modes import DiceMode
from tracker.dice.results import DiceResult
from tracker.engine.battlefield.areas import Area
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.battlefield.sight import can_see
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow, LastHit, Pair
from tracker.engine.combatants.combatant import (
    Combatant,
    Place,
    Profile,
    SheetT_co,
    combatant_values,
)
from tracker.engine.combatants.conditions import FLYING_CONDITION, INSIDE
from tracker.engine.combatants.sheet import Options
from tracker.engine.combatants.when import When
from tracker.engine.pending import (
    Autopilot,
    Happening,
    Interruption,
    KeptDice,
    QuestionKey,
    RuleCommand,
)
from tracker.engine.zones import Zone
from tracker.text import fold

# The first and the last phase of every game.
SETUP = "setup"
OVER = "over"
EXPLORE = "explore"  # Between the fights of a dungeon. Its round is 0.

OptionsT_co = TypeVar("OptionsT_co", bound=Options, default=Options, covariant=True)


@dataclass(slots=True)
class Fight(Generic[SheetT_co, OptionsT_co]):
    """The state of one fight. Inside a ruleset it is typed with that game's sheet and options."""

    name: str
    rules: str
    options: OptionsT_co
    battlefield: Battlefield
    seed: int = 0
    dice_mode: DiceMode = "app"

    # The removed stay in both: the log still names them, and conditions are timed by their place.
    combatants: dict[int, Combatant[SheetT_co]] = field(default_factory=dict)
    order: list[Combatant[SheetT_co]] = field(default_factory=list)

    former_names: tuple[str, ...] = ()
    other_sides: tuple[str, ...] = ()  # All but party and foes, as they first came.

    round: int = 0
    phase: str = SETUP
    turn: int | None = None
    attack: Attack | None = None
    blows: tuple[Blow, ...] = ()
    last_hit: LastHit | None = None
    pairs: dict[Pair, bool] = field(default_factory=dict)  # In turn order; True if the GM made it.
    shaken_sides: frozenset[str] = frozenset()  # Those that have lost half their number.
    unseen_doors: frozenset[Place] = frozenset()  # Secret ones, open, that no PC has yet seen so.
    triggers: tuple[Ability, ...] = ()  # The encounter's own.
    zones: tuple[Zone, ...] = ()
    zone_hits: frozenset[tuple[int, int]] = frozenset()  # In this turn: a zone, and whom it hit.
    fired_this_turn: frozenset[tuple[int | None, str]] = frozenset()  # An owner, and its trigger.
    ended_this_round: frozenset[tuple[int, str]] = frozenset()  # A bearer, and its condition.
    notes: str = ""  # The encounter's.
    explores: bool = False  # The party walks from fight to fight.
    is_dungeon: bool = False  # It explores, or did until the exploring was ended.
    march: tuple[int, ...] = ()  # Its order of march, as far as the GM has given one.
    fights_won: int = 0  # While exploring, and so is the next.
    earlier_rounds: int = 0
    decided: bool = False
    winner: str | None = None

    # Emptied as each round begins.
    acted: set[int] = field(default_factory=set)
    fought: set[Pair] = field(default_factory=set)
    tested: set[int] = field(default_factory=set)
    left_hidden: set[int] = field(default_factory=set)
    delayed: tuple[int, ...] = ()  # They go last, in this order.
    used_abilities: frozenset[tuple[int, str]] = frozenset()
    swoops: frozenset[tuple[int, int]] = frozenset()  # A flier, and one whom it has attacked.

    turn_edges: frozenset[tuple[When, int | None]] = frozenset()  # Those that triggers have heard.
    count_reached: int | None = None  # The lowest initiative that triggers have heard.
    spent_early: frozenset[int] = frozenset()  # Those who spent their turn before it came.

    pending_commands: tuple[RuleCommand, ...] = ()  # They wait for dice. The latest is last.
    pending_answers: dict[QuestionKey, DiceResult | str] = field(default_factory=dict)
    happenings: tuple[Happening, ...] = ()  # The queue of what may set off triggers, oldest first.
    chain: int = 0  # How many triggers have led to what happens now, each setting off the next.
    autopilot: Autopilot | None = None
    interruptions: tuple[Interruption, ...] = ()  # The latest is last.
    kept_dice: KeptDice = ()
    is_forecast: bool = False  # Then no player is there to decide when a PC uses its abilities.

    # Hints that spare the rules a search.
    hidden_ids: tuple[int, ...] = ()  # The active who are hidden.
    has_timed_conditions: bool = field(default=False, compare=False)
    has_holds: bool = field(default=False, compare=False)  # Conditions that a move may break.
    has_guards: bool = False
    has_flankers: bool = False
    has_fliers: bool = field(default=False, compare=False)
    has_triggers: bool = field(default=False, compare=False)  # Abilities with a `when`.
    trigger_cache: object = field(default=None, compare=False, repr=False)
    stale_triggers: frozenset[int] = field(default=frozenset(), compare=False)  # Their owners.
    needs_upkeep: bool = field(default=True, compare=False)

    @property
    def map(self) -> MapBattlefield | None:
        return self.battlefield if isinstance(self.battlefield, MapBattlefield) else None

    @property
    def unit(self) -> str:
        return self.battlefield.unit.name

    def taken_places(self, but: Container[int] = ()) -> set[Place]:
        others = [who for who in self.order if who.is_on_the_field and who.id not in but]
        return {place for who in others for place in self.battlefield.squares_of(who)}

    @property
    def depth(self) -> int:
        """Counts the steps that are stacked on the game's own: pending commands, and triggers."""
        is_triggered = self.happenings and any(not each.waits for each in self.happenings)
        return len(self.pending_commands) + bool(is_triggered)

    def has_cover(self, shooter: Profile, target: Profile) -> bool:
        """Says whether cover hinders the shot, under the house rules."""
        return self.battlefield.has_cover(shooter, target, self.options.is_own_cover_free)

    def apply_house_rules(self) -> None:
        """Makes the battlefield measure, and let large bodies through, as the house rules say."""
        if self.map:
            options = self.options
            self.battlefield = self.map.with_rules(options.diagonal_rule, options.has_full_turns)

    def can_strike(self, attacker: Combatant, target: Combatant) -> bool:
        """Whether flight leaves the target open to the attacker's melee attacks."""
        return not target.flying or attacker.flying or (target.id, attacker.id) in self.swoops

    def area_of(self, zone: Zone) -> Area | None:
        """Returns where the zone lies now."""
        if not zone.area or zone.anchor is None or zone.user is None:
            return zone.area
        return zone.area.shifted(
            self.battlefield.place_of(self.combatants[zone.user]) - zone.anchor
        )

    def prepared_triggers(self) -> list[tuple[Combatant[SheetT_co] | None, Ability]]:
        """Returns every ability with a `when` beside its owner, the encounter's own first."""
        if not self.has_triggers:
            return []
        owned = [(who, each) for who in self.present() for each in who.abilities if each.when]
        return [*[(None, each) for each in self.triggers], *owned]

    def present(self) -> list[Combatant[SheetT_co]]:
        """Returns the combatants who have not been removed, in turn order."""
        return [who for who in self.order if not who.removed]

    def involved(self) -> list[Combatant[SheetT_co]]:
        """Returns those present but for sleepers and the foes of a dungeon's earlier fights."""
        return [who for who in self.order if not (who.removed or who.dormant)]

    def sides(self) -> list[str]:
        return list(dict.fromkeys(who.side for who in self.combatants.values() if not who.removed))

    def enemies_of(self, who: Combatant) -> list[Combatant[SheetT_co]]:
        """Returns the combatants of other sides who are in play."""
        side = who.side
        enemies = [other for other in self.order if other.in_play and other.side != side]
        if self.has_holds:  # Those whom it cannot get at count only if there are no others.
            return [each for each in enemies if not who.is_cut_off_from(each)] or enemies
        return enemies

    def in_turn_order(self, pair: Pair) -> tuple[Combatant[SheetT_co], Combatant[SheetT_co]]:
        one, other = self.combatants[pair[0]], self.combatants[pair[1]]
        return (one, other) if one.rank < other.rank else (other, one)

    def ranks(self, pair: Pair) -> tuple[int, int]:
        one, other = self.combatants[pair[0]].rank, self.combatants[pair[1]].rank
        return (one, other) if one < other else (other, one)

    def refresh(self, who: Combatant) -> None:
        """Updates what follows from a combatant's status and from whether it is hidden."""
        who.is_active = who.status == "active" and not (who.removed or who.dormant)
        who.in_play = who.is_active and not who.hidden
        if self.hidden_ids or who.hidden:
            others = [each for each in self.hidden_ids if each != who.id]
            self.hidden_ids = (*others, who.id) if who.is_active and who.hidden else tuple(others)
        self.needs_upkeep = True
        if self.unseen_doors:
            self.notice_doors([who])

    def has_used_up_this_turn(self, owner: int | None, trigger: Ability) -> bool:
        """Says whether a trigger that goes off once a turn has done so in this one."""
        return trigger.once_a_turn and (owner, trigger.name) in self.fired_this_turn

    def refresh_conditions(self, who: Combatant) -> None:
        """Updates what follows from a combatant's conditions."""
        who.helpless = any(each.helpless for each in who.conditions)
        who.flying = any(fold(each.name) == FLYING_CONDITION for each in who.conditions)
        self.has_fliers |= who.flying
        if who.flying and self.options.has_full_turns:
            effects = [name for each in who.conditions for name, _ in each.effects]
            effects += [name for each in who.abilities if each.always for name in each.effects]
            who.flying = "hovers" in effects or "grounded" not in effects
        enclosing = next((each for each in who.conditions if each.encloses), None)
        is_apart = enclosing and INSIDE not in enclosing.all_effects
        who.inside = who.id if is_apart else enclosing.source if enclosing else None
        self.has_holds |= who.inside is not None

    def notice_doors(self, among: Iterable[Combatant], via: tuple[Place, ...] = ()) -> None:
        """Forgets the secret of each open door that one of these PCs sees, here or on its way."""
        if not (self.unseen_doors and self.map):
            return
        awake = [who for who in among if who.player and who.status in ("active", "surrendered")]
        eyes = [
            eye for who in awake if not who.removed for eye in (*self.map.squares_of(who), *via)
        ]
        terrain = self.map.terrain
        self.unseen_doors = frozenset(
            door
            for door in self.unseen_doors
            if not any(can_see(terrain, eye, door) for eye in eyes)
        )

    def insert_in_order(self, who: Combatant[SheetT_co], rank: int) -> None:
        self.order.insert(rank, who)
        first = min(rank, who.rank)
        for index, each in enumerate(self.order[first:], first):
            each.rank = index
        self.sort_pairs()

    def sort_pairs(self) -> None:
        if len(self.pairs) > 1:
            self.pairs = {pair: self.pairs[pair] for pair in sorted(self.pairs, key=self.ranks)}

    def copy(self) -> Self:
        return next(self.copies())

    def copies(self) -> Iterator[Self]:
        """Yields one copy after another. The fight itself must not change meanwhile."""
        values = _fight_values(self)
        everyone = {who.id: combatant_values(who) for who in self.combatants.values()}
        order = [who.id for who in self.order]
        while True:
            copy = type(self)(*values)
            combatants = dict(zip(everyone, starmap(Combatant, everyone.values()), strict=True))
            copy.combatants, copy.order = combatants, [combatants[each] for each in order]
            copy.pairs, copy.pending_answers = self.pairs.copy(), self.pending_answers.copy()
            copy.acted, copy.fought = self.acted.copy(), self.fought.copy()
            copy.tested, copy.left_hidden = self.tested.copy(), self.left_hidden.copy()
            yield copy


_fight_values = attrgetter(*(each.name for each in fields(Fight)))
