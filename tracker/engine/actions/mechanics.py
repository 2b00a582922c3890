"""What a game supplies to every action: how a check is rolled, and how damage is lessened."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Generic, NamedTuple

from tracker.engine.actions.action import BLOW, Effects
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow, Outcome
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition, Save
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.pending import Happening
from tracker.engine.rolls import NO_MODIFIERS, Modifiers, RollResult
from tracker.engine.rules.budget import TurnBudget
from tracker.engine.rules.life import hurt
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.engine.rules.rule_cache import cached_rule
from tracker.engine.state import Fight
from tracker.errors import Refusal

TypedAmounts = Sequence[tuple[int, str]]


class AttributeRoll(NamedTuple):
    rolls: tuple[RollResult, ...]
    succeeds: bool
    outcome: Outcome | None = None
    short_by: int = 0  # How far a failed roll is from the worst that succeeds.
    fails_for: str = ""  # The condition that makes it fail with no roll.


class CheckResult(NamedTuple):
    events: list[Event]
    passes: bool
    blows: tuple[Blow, ...] = ()
    outcome: Outcome | None = None
    short_by: int = 0


class RolledAmount(NamedTuple):
    total: int
    rolls: tuple[RollResult, ...] = ()
    working: str = ""  # If the rolls and their modifiers do not simply add up to it.


@dataclass(slots=True)
class DamageRolls:
    """Damage in parts that are rolled one by one, so that their odds can simply be added up."""

    parts: Sequence[tuple[Callable[[], Asking[RolledAmount]], str]]  # Each rule with its type.
    is_magical: bool = False


class Mechanics(ABC, Generic[SheetT, OptionsT]):
    """A game's rolls and damage. A method that rolls yields no events, as the odds rerun it."""

    attributes: tuple[str, ...] = ()  # Those that a save or a test may roll.
    has_difficulty = True  # Whether a save reads the ability's `difficulty`.
    has_spells = False  # Whether a spell needs a casting roll.
    has_casters = False  # Whether a sheet gives the numbers of its spells.
    is_from_a_file = False
    stands_at_zero = False  # Whether one with no life left fights on.
    outcome_names: tuple[str, ...] = ()  # Those of attacks and then of saves, each best first.
    exits: Collection[str] = ()  # The keywords of conditions that at once become a status.
    concentration: Condition | None = None  # That of one who keeps a spell up.
    # Plays the triggers that come before an outcome is final, and says whether one cancels it.
    interrupt: Callable[[Fight, Happening], Asking[bool]]
    # For the odds: what triggers would add to a blow, which may be the first of its action.
    sure_to_follow: Callable[[Fight[SheetT, OptionsT], Attack, Blow, bool], Effects]

    def __init__(self, machine: PhaseMachine, budget: TurnBudget[SheetT, OptionsT]) -> None:
        self.machine, self.budget = machine, budget
        self.has_triggers = False  # Whether the game gives everybody abilities with a `when`.

    @abstractmethod
    def attack_test(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> Asking[Tested]: ...

    @abstractmethod
    def attack_damage(
        self, fight: Fight[SheetT, OptionsT], attack: Attack, blow: Blow
    ) -> DamageRolls: ...

    def on_hit(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> Effects:
        """Returns what a blow of this attack does: its damage, and any riders."""
        return BLOW

    def on_outcome(
        self, fight: Fight[SheetT, OptionsT], attack: Attack, outcome: Outcome, usual: Effects = ()
    ) -> Effects:
        """Returns what follows an attack with this outcome, in place of the `usual` effects."""
        return usual

    def after_save(
        self, who: Combatant[SheetT], user: int | None, usual: Effects, outcome: Outcome
    ) -> Effects:
        """Returns what follows a save with this outcome, in place of the `usual` effects."""
        return usual

    def attribute_roll(
        self,
        fight: Fight[SheetT, OptionsT],
        who: Combatant[SheetT],
        attribute: str,
        difficulty: int,
        purpose: str,
    ) -> Asking[AttributeRoll]:
        raise Refusal("These rules have no saves.")

    @property
    def checks(self) -> tuple[str, ...]:
        """Returns what a test or a contest may roll."""
        return self.attributes

    def save_roll(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], save: Save, purpose: str
    ) -> Asking[AttributeRoll]:
        return self.attribute_roll(fight, who, save.attribute, save.difficulty, purpose)

    def contest_roll(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], choices: Sequence[str]
    ) -> Asking[RolledAmount]:
        """Rolls the best of these checks, against nothing."""
        raise Refusal("These rules have no contests.")

    def passive_score(self, who: Combatant[SheetT], choices: Sequence[str]) -> int:
        """Returns what the best of these checks usually comes to, with no roll."""
        raise Refusal("These rules have no contests.")

    def ability_attack(
        self,
        fight: Fight[SheetT, OptionsT],
        user: Combatant[SheetT],
        target: Combatant[SheetT],
        ability: Ability,
    ) -> Attack:
        raise Refusal("In these rules an ability makes no attack roll.")

    def test_key(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> Hashable:
        """Returns a key that attacks with the same chances share, or None if the game has none."""
        return None

    def settle_hit(self, fight: Fight[SheetT, OptionsT]) -> Asking[None]:
        """Lets reactions answer the blows that have landed. One that is turned leaves `blows`."""
        yield from ()

    def can_be_attacked(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> bool:
        return who.in_play

    def can_make_out(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], other: Combatant[SheetT]
    ) -> bool:
        """Says whether conditions and zones let `who` see the other. Walls are not counted."""
        return True

    def has_effect(self, who: Combatant[SheetT], effect: str) -> bool:
        return any(effect in each.all_effects for each in who.conditions)

    def can_affect(self, ability: Ability, who: Combatant[SheetT]) -> bool:
        if who.status == "unconscious":
            return ability.heals_targets
        return who.status in ("active", "surrendered")

    def stabilised(self, who: Combatant[SheetT]) -> list[Event]:
        """Returns the events that keep one who is unconscious at 0 life from dying."""
        return []

    def can_be_healed(self, who: Combatant[SheetT], is_magical: bool) -> bool:
        return True

    def as_set_on(self, who: Combatant[SheetT], condition: Condition) -> Condition | None:
        """Returns the condition as it would be set on `who`, or None if `who` is immune to it."""
        return condition

    def at_level(self, condition: Condition, level: int) -> Condition:
        raise Refusal(f"{condition.name} has no levels.")

    def edge(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> int:
        """Returns 1 if the attack has advantage, -1 if it has disadvantage, and else 0."""
        return 0

    def is_melee(self, fight: Fight[SheetT, OptionsT], attack: Attack) -> bool:
        return attack.style != "shot"

    def cast(self, caster: Combatant[SheetT], level: int, name: str) -> Asking[CheckResult]:
        raise Refusal("These rules have no casting roll.")

    def protection(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> Modifiers:
        """Returns the negative modifiers that the combatant's armour applies to damage."""
        return NO_MODIFIERS

    def least_damage(self, fight: Fight[SheetT, OptionsT]) -> int:
        """Returns the least damage that gets through any armour."""
        return 0

    def after_defences(
        self, who: Combatant[SheetT], parts: TypedAmounts, is_magical: bool
    ) -> tuple[int, str]:
        """Returns the damage left after resistances, and the working if they have changed it."""
        return parts[0][0] if len(parts) == 1 else sum(map(itemgetter(0), parts)), ""

    def life_to_lose(self, who: Combatant[SheetT]) -> int:
        """Returns how much damage it takes to drop the combatant."""
        return who.life

    def add_to_track(
        self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT], track: str, by: RolledAmount
    ) -> list[Event]:
        raise Refusal("These rules have no tracks.")

    def is_dropped_by(self, who: Combatant[SheetT], damage: int, added: Mapping[str, int]) -> bool:
        """Says whether the damage drops the combatant, with so much added to its tracks."""
        return damage >= self.life_to_lose(who) > 0

    def wound(
        self,
        fight: Fight[SheetT, OptionsT],
        who: Combatant[SheetT],
        amount: int,
        cause: str,
        rolls: tuple[RollResult, ...] = (),
        by: int | None = None,
        working: str = "",
        parts: TypedAmounts = (),
        is_critical: bool = False,
    ) -> list[Event]:
        return hurt(fight.options, who, amount, cause, rolls, by, working)


def damage_roll(
    blow: Blow, dice: str, dealt: Modifiers, stopped: Modifiers = NO_MODIFIERS, waits: bool = True
) -> RollRequest:
    striker, target = blow.striker, blow.target
    wording = (striker, " has hit ", target, " critically" if blow.is_critical else "")
    request = RollRequest(striker, "damage", dice, dealt.plus(stopped), (target,), wording, waits)
    request.defence = stopped.total
    return request


@lru_cache(maxsize=512)
def plain_damage(
    blow: Blow, dice: str, dealt: Modifiers, stopped: Modifiers, least: int, waits: bool = True
) -> DamageRolls:
    """Returns the damage of a blow that is one roll, less armour."""
    return DamageRolls([(_roll_damage(blow, dice, dealt, stopped, least, waits), "")])


@cached_rule
def _roll_damage(
    blow: Blow, dice: str, dealt: Modifiers, stopped: Modifiers, least: int, waits: bool, /
) -> Asking[RolledAmount]:
    roll = yield from damage_roll(blow, dice, dealt, stopped, waits).ask()
    return RolledAmount(max(least, roll.total), (roll,))
