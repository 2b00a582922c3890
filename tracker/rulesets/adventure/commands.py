"""The commands of `adventure`."""

from tracker.engine.rules.commands import ANYWAY, Detail, RuleCommandSpec, Who
from tracker.rulesets.adventure import exchanges, flight, turns
from tracker.rulesets.adventure.actions import hazards, magic, throwing
from tracker.rulesets.adventure.actions.abilities import ABILITIES
from tracker.rulesets.adventure.actions.attacks import ATTACKS
from tracker.rulesets.adventure.melee import placing
from tracker.rulesets.adventure.phases import MOVE
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureFight
from tracker.rulesets.common.commands import COMMON_COMMANDS, place_command
from tracker.rulesets.common.gear import swap_command
from tracker.rulesets.common.guarding import GUARD_COMMANDS
from tracker.rulesets.common.out_of_order import out_of_order_commands

_BANDS = tuple(band.name for band in RANGES.bands)
_SHOT_DETAILS = (
    Detail("BAND", _BANDS, optional=True),
    Detail("", tuple(RANGES.hindrances), optional=True),
    Detail("", (ANYWAY,), optional=True),
    Detail("+N", number=True, needs_sign=True, optional=True),
)

COMMANDS: list[RuleCommandSpec[AdventureFight]] = [
    RuleCommandSpec(
        "move",
        "Move N m toward the nearest enemy (negative is away), or to a map's square",
        turns.move,
        who=None,
        details=(Detail("N|SQUARE", number=True, square=True),),
        is_about_open_step=True,
    ),
    RuleCommandSpec(
        "attack",
        "Shoot or throw; in the melee, pick the next pair",
        exchanges.attack,
        Who("one"),
        _SHOT_DETAILS,
        is_about_open_step=True,
    ),
    *ABILITIES.commands(),
    RuleCommandSpec(
        "throw",
        "Throw the weapon in hand; out of turn, name the thrower first",
        throwing.throw,
        Who("any", "[WHO,] TARGET"),
        _SHOT_DETAILS,
        is_about_open_step=True,
    ),
    RuleCommandSpec("pickup", "Take up a thrown weapon again", throwing.pick_up),
    *out_of_order_commands(MOVE),
    RuleCommandSpec("disengage", "Lift its locks, and let it move now", turns.disengage),
    *GUARD_COMMANDS,
    RuleCommandSpec("flee", "Leave the fight, unless cornered", flight.flee),
    place_command(RANGES),
    RuleCommandSpec("pair", "Lock any two", placing.pair, Who("two", "WHO, WHO")),
    RuleCommandSpec("free", "Lift its locks until the end of its next turn", placing.free),
    RuleCommandSpec(
        "flank", "Send it round the melee to its target", placing.flank, Who("two", "WHO, TARGET")
    ),
    RuleCommandSpec(
        "fall",
        "1d6 for each full 4 m, at most 6d6",
        hazards.fall,
        details=(Detail("METRES", number=True),),
    ),
    RuleCommandSpec(
        "fire",
        "Burn by torch, fireplace, breath or lava, or for N d6",
        hazards.fire,
        details=(Detail("SOURCE|N", tuple(hazards.FIRE_DICE), number=True),),
    ),
    RuleCommandSpec(
        "spell",
        "Cast a spell of that level",
        magic.spell,
        Who("one"),
        details=(Detail("LEVEL", number=True),),
    ),
    RuleCommandSpec(
        "rest",
        "A night's rest",
        hazards.rest,
        details=tuple(Detail(word, (word,), optional=True) for word in hazards.REST_MODIFIERS),
    ),
    *ATTACKS.commands(),
    *flight.FLIGHT_RULES.commands(),
    swap_command(lambda sheet: (sheet.weapon, sheet.spare)),
    *COMMON_COMMANDS,
]
