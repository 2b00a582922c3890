"""An action as data: a tree of a few kinds of effect. `interpreter.py` plays it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition, Save
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Asking, Step
from tracker.engine.state import Fight


class Cast(NamedTuple):
    """The user's casting roll."""

    level: int


class Luck(NamedTuple):
    """A plain roll of the user's, which passes on `needed` or more."""

    dice: str
    needed: int
    purpose: str
    heading: str
    outcomes: tuple[str, str]  # In words: if it passes, and if not.


class Contest(NamedTuple):
    """The user's check against the target's, each with the best of its choices. A tie fails."""

    mine: tuple[str, ...]
    theirs: tuple[str, ...]


CheckKind = Attack | Cast | Save | Luck | Contest


class Check(NamedTuple):
    kind: CheckKind
    then: "Effects"  # If it goes the user's way.
    otherwise: "Effects" = ()
    worse: "tuple[int, Effects] | None" = None  # What also follows a save that fails by so much.


class EachTarget(NamedTuple):
    effects: "Effects"
    only: int | None = None  # The id of the one target whose share these are.

    def among(self, targets: Sequence[Combatant]) -> Sequence[Combatant]:
        return targets if self.only is None else [who for who in targets if who.id == self.only]


class SharedRoll(NamedTuple):
    """A roll that the user makes once for all targets. As an amount, it stands for its total."""

    purpose: str
    dice: str


class Mixed(NamedTuple):
    """An amount of damage that has several types: each part, with its type."""

    parts: tuple[tuple[int | SharedRoll, str], ...]


class OwnRoll(NamedTuple):
    """An amount that is rolled for each target, by that target or by the GM."""

    purpose: str
    dice: str
    by_gm: bool = False


class GameRoll(NamedTuple):
    """An amount that the game works out by a rule of its own, which returns a `RolledAmount`."""

    rule: Callable[[], Asking[Any]]


class Damage(NamedTuple):
    amount: int | SharedRoll | Mixed | OwnRoll | GameRoll | None  # None is the landed blow's.
    type: str = ""
    armour: bool = False  # Whether protection counts against it.
    halved: bool = False
    scale: tuple[str, Callable[[int], int]] | None = None  # In place of halving: why, and how.
    on_drop: "Effects" = ()  # What follows if it takes the target's last life.
    spares_life: bool = False  # It is only worked out, for `then`.
    then: Callable[[int], "Effects"] | None = None  # What follows from the amount.


class AddToTrack(NamedTuple):
    """Moves one of the game's tracks. Given the target's id, `rule` returns a `RolledAmount`."""

    track: str
    rule: Callable[[int], Asking[Any]]


class OnUser(NamedTuple):
    """Turns the action round: its target does these effects to its user."""

    name: str
    effects: "Effects"


class Heal(NamedTuple):
    amount: int | SharedRoll
    on_user: bool = False
    is_magical: bool = False


class SetCondition(NamedTuple):
    condition: Condition
    rounds: int | None = None


class EndCondition(NamedTuple):
    name: str


class Recharge(NamedTuple):
    ability: str


class Remind(NamedTuple):
    text: str


class Order(NamedTuple):
    """An effect that runs one of the GM's commands on all the targets."""

    verb: str
    rule: Callable[[Fight, RuleCommand], Step]


class LeaveZone(NamedTuple):
    """Leaves the ability's area on the field for as long as it lasts."""

    ability: Ability


class GiveOrders(NamedTuple):
    """Queues the lines of a `do`, each of which then runs as a step of its own."""

    lines: tuple[str, ...]


class Strikes(NamedTuple):
    """Makes an ability's attack rolls, at its targets in turn. The game says what a hit does."""

    ability: Ability


class Rider(NamedTuple):
    """What a blow does besides its damage, if the target still stands and the facts hold."""

    ability: Ability
    effects: "Effects"
    if_critical: "Effects"


class Push(NamedTuple):
    length: int  # Away from the user. Less than 0 is toward it.


class CloseIn(NamedTuple):
    """The user moves toward the nearest enemy, unless one is in reach."""

    length: int


class Teleport(NamedTuple):
    """The user goes to where the action is aimed, or else as far from its enemies as it can."""

    length: int


class Sustain(NamedTuple):
    """Gives the user a condition of the ability's name, while it may use that again unpaid."""

    ability: Ability


class Roam(NamedTuple):
    """Puts what the ability has made where the action is aimed."""

    ability: Ability


class RememberSave(NamedTuple):
    """Notes on the target that it has saved against this action of this user's."""

    by_kind: bool = False  # It then counts for all of the user's kind.


class Weakest(NamedTuple):
    """Works on the targets from the least life up, for as long as the amount covers their life."""

    amount: int | SharedRoll
    effects: "Effects"


class Concentrate(NamedTuple):
    """The user drops what it was keeping up, and starts on this."""

    keeps_something: bool  # A condition or a zone. With neither, it lasts for `rounds`.
    rounds: int | None


class Fate(NamedTuple):
    """One who has just dropped is stable and has this condition, or with none is dead."""

    condition: Condition | None
    rounds: int | None = None


class Drain(NamedTuple):
    """The damage that the action has last dealt comes off the target's maximum life."""


class BreakFree(NamedTuple):
    """The user tries to end each of its conditions that has an `escape`."""

    contest: Contest


Effect = (
    Check | EachTarget | OnUser | SharedRoll | Damage | Heal | AddToTrack
    | SetCondition | EndCondition | Recharge | Remind | Order | LeaveZone | GiveOrders
    | Strikes | Rider | Concentrate | BreakFree | Push | CloseIn | RememberSave
    | Fate | Drain | Weakest
    | Teleport | Sustain | Roam
)  # fmt: skip
Effects = tuple[Effect, ...]

WEAPON_DAMAGE = Damage(None)
BLOW: Effects = (WEAPON_DAMAGE,)
IN_RETURN = "damage in return"  # The purpose of a roll for what an attack costs its maker.
BLOW_CAUSE = "blow"  # What a change of life gives as its cause.


class Action(NamedTuple):
    name: str
    effects: Effects
    costs_action: bool = False  # Out of the turn's budget.
    range: float | None = None  # None is in reach, and 0 is the user alone.
    shape: Shape | None = None  # None catches only the one at whom it is aimed.


class Use(NamedTuple):
    """An action with its user, if it has one, and its targets in turn order."""

    action: Action
    user: Combatant | None
    targets: Sequence[Combatant]
    area: Area | None = None  # Where it is aimed, if it is to stay there.
