"""A condition, such as `prone`, and the point of a round at which it runs out."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from tracker.engine.combatants.when import When
from tracker.files.fields import read_int, with_plain_sign
from tracker.text import fold, keyword, quoted

MAX_EFFECT = 99
FLYING_CONDITION = "flying"  # It means the same in every game.
PRONE = "prone"
DRAINED, LIFE_LOWERED = "drained", "life_lowered"  # A condition, and its one effect.
INSIDE = "inside"  # An effect. Its amount is the move that it takes to climb out of the corpse.
DEALT_INSIDE = "dealt inside "  # The start of the mark that counts a turn's damage to a swallower.
CONTESTED = 0  # As a condition's `escape`: the roll is against its source's, not against a number.
# Of these effects, more is worse for the bearer.
HARMFUL_EFFECTS = (
    "exposed_near", "exposed_far", "critical_near", "move_halved", "crawls",
    "spares_source", "life_halved", "dies", "no_healing", "one_deed", "life_lowered", "inside",
    "carried", "avoids_source", "sees_nothing", "grounded", "only_magic_heals", "runs_away",
)  # fmt: skip

_DICE_EFFECT = re.compile(r"\+?(-?) ?([0-9]{0,2})(d[0-9]{1,3})")
_NAMESAKE_NUMBER = re.compile(r" \([0-9]+\)$")  # As in `grappled (2)`.
_UNTIL = re.compile(
    r"(?:until )?(?:the )?(?P<edge>start|end) of (?:the |this )?"
    r"(?:(?P<user>my|user's)|(?P<its>its|their|his|her|target's))? ?"
    r"(?P<of>next turn|turn|round)"
)


def read_effect(value: object) -> int | str:
    """Reads what a condition adds: a number, or plain dice such as `1d4` or `-1d4`."""
    if dice := _DICE_EFFECT.fullmatch(with_plain_sign(str(value)).lower()):
        if not int(dice[2] or 1) * int(dice[3][1:]):
            raise ValueError(f"{quoted(value)} has no dice")
        return f"{dice[1]}{dice[2] or 1}{dice[3]}"
    return read_int(value, -MAX_EFFECT, MAX_EFFECT)


def read_until(value: object) -> str:
    """Reads the end of a condition, and returns it in its usual words."""
    found = _UNTIL.fullmatch(fold(str(value)).replace("’", "'"))
    if not found or (found["of"] == "round" and found["edge"] == "start"):
        raise ValueError(f"{quoted(value)} is not like end of turn, or start of my next turn")
    if found["of"] == "round" or (found["of"], found["edge"]) == ("turn", "end"):
        return f"end of {'its ' if found['its'] and found['of'] == 'turn' else ''}{found['of']}"
    return f"{found['edge']} of {'my' if found['user'] else 'its'} next turn"


Effects = dict[str, Annotated[int | str, BeforeValidator(read_effect)]]
UntilText = Annotated[str, BeforeValidator(read_until)]


class Save(NamedTuple):
    """The target's roll to resist. As a check of an action, it passes if that roll fails."""

    attribute: str
    difficulty: int
    is_magical: bool = False
    against: str = ""  # The condition that is at stake.
    has_cover: bool = False  # From where the area starts.


class Stage(IntEnum):
    """The parts of a round, in order. Each phase belongs to one."""

    TURNS = 0
    MELEE = 1
    AFTERWARDS = 2


class RoundPoint(NamedTuple):
    """A moment in a round. It names who acts by id, not by index, since the order can change."""

    stage: Stage = Stage.TURNS
    who: tuple[int, ...] = ()
    in_damage: bool = False
    # If the GM has named the start or the end of that turn; with nobody, the end of the round.
    edge: Literal["", "start", "end"] = ""


class Condition(NamedTuple):
    name: str
    rounds: int | None = None
    counted_in: int = 0  # The round in which it was set or last counted down.
    point: RoundPoint = RoundPoint()
    effects: tuple[tuple[str, int], ...] = ()  # Amounts, by the ruleset's names for effects.
    helpless: bool = False
    dice: tuple[tuple[str, str], ...] = ()  # The effects that are rolled each time.
    source: int | None = None  # Who has set it.
    until: str = ""  # When it ends, if whoever sets it does not say.
    ends_when: When | None = None  # Something that its bearer does or suffers.
    save_ends: Save | None = None  # Rolled as each of its bearer's turns ends.
    is_kept_up: bool = False  # By its source's concentration.
    escape: int | None = None  # The difficulty of breaking free, if an action can.
    level: int = 0
    is_secret: bool = False  # The players are not told of it.
    becomes: "tuple[Condition, ...]" = ()  # What takes its place if the save to end it fails.
    ongoing: str = ""  # Damage that its bearer takes in each round,
    ongoing_at: When = (
        "turn start"  # at this edge of its turn, or of its source's if it is inside that.
    )
    spits: tuple[int, Save] | None = None  # After so much damage in a turn, its source must save.

    @property
    def encloses(self) -> bool:
        """Says whether its bearer is inside its source, or else apart from everybody."""
        return any(name in (INSIDE, "apart") for name, _ in self.effects)

    @property
    def all_effects(self) -> dict[str, int | str]:
        return {**dict(self.effects), **dict(self.dice)}

    @property
    def parts(self) -> list[str]:
        """Returns the names in one such as `grappled and restrained`, which is set as a whole."""
        return [keyword(part) for part in _NAMESAKE_NUMBER.sub("", self.name).split(" and ")]

    def with_effects(self, effects: Mapping[str, int | str], helpless: bool) -> "Condition":
        """Returns this condition with no time set, and with these effects on top of its own."""
        amounts = (self.all_effects | dict(effects)).items()
        return self._replace(
            rounds=None,
            counted_in=0,
            point=RoundPoint(),
            effects=tuple((name, each) for name, each in amounts if each and isinstance(each, int)),
            dice=tuple((name, each) for name, each in amounts if isinstance(each, str)),
            helpless=self.helpless or helpless,
        )


def condition_named(name: str, known: Mapping[str, Condition]) -> Condition:
    """Returns the game's condition of that name, or several joined by `and`, or else a label."""
    if own := known.get(keyword(name)):
        return own
    parts = [known[each] for each in Condition(name).parts if each in known]
    if len(parts) < 2 or len(parts) < len(Condition(name).parts):
        return Condition(name)
    joined = parts[0]._replace(name=" and ".join(each.name for each in parts))
    for part in parts[1:]:
        joined = joined.with_effects(part.all_effects, part.helpless)
    return joined


def beside_those_had(had: tuple[Condition, ...], new: Condition) -> Condition:
    """Returns the condition to set, so that a namesake from elsewhere is not lost or put off."""
    alike = [each for each in had if each.parts == new.parts]
    if not alike or new.level:
        return new
    old = alike[0]
    if old.becomes:  # Its second save stays due.
        return old
    has_own_save = new.save_ends and old.save_ends and new.save_ends[:2] != old.save_ends[:2]
    if new.escape is not None or has_own_save:  # Each is then ended apart.
        own = [each.name for each in alike if each.source == new.source]
        names = [new.name, *[f"{new.name} ({number})" for number in range(2, len(alike) + 2)]]
        free = [name for name in names if all(each.name != name for each in alike)]
        return new._replace(name=(*own, *free)[0])
    if old.source == new.source or old.all_effects != new.all_effects:
        return new
    may_end_early = old.save_ends or old.ends_when or old.is_kept_up
    outlasts = new.rounds is not None and (old.rounds is None or old.rounds > new.rounds)
    return old if outlasts and not may_end_early else new


def effect_text(amount: int | str) -> str:
    """Words an effect's number or dice with its sign, as in `+2` or `−1d4`."""
    text = str(amount).replace("-", "−")
    return text if text.startswith("−") else f"+{text}"
