"""The commands of `adventure`."""

from tracker.engine.commands import Detail, RuleCommandSpec, Who
from tracker.rulesets.adventure import action_tests, flight, hazards, magic, melee, placing, turns
from tracker.rulesets.adventure.combat import ATTACKS
from tracker.rulesets.adventure.options import AdventureFight
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import ATTRIBUTES
from tracker.rulesets.common.commands import COMMON_COMMANDS
from tracker.rulesets.common.gear import swap_command

_BANDS = tuple(band.name for band in RANGES.bands)

COMMANDS: list[RuleCommandSpec[AdventureFight]] = [
    RuleCommandSpec(
        "move",
        "Move N m toward the nearest enemy; negative is away",
        turns.move,
        who=None,
        details=(Detail("N", number=True),),
    ),
    RuleCommandSpec(
        "attack",
        "Shoot or throw; in the melee, pick the next pair",
        melee.attack,
        Who("one"),
        details=(
            Detail("BAND", _BANDS, optional=True),
            Detail("", tuple(RANGES.hindrances), optional=True),
            Detail("+N", number=True, needs_sign=True, optional=True),
        ),
    ),
    RuleCommandSpec("flee", "Leave the fight, unless cornered", flight.flee),
    RuleCommandSpec(
        "place",
        "Put at N m on the line, or in a range band",
        placing.place,
        details=(Detail("N|BAND", _BANDS, number=True),),
    ),
    RuleCommandSpec("pair", "Lock any two", placing.pair, Who("two", "WHO, WHO")),
    RuleCommandSpec("free", "Lift its locks until the end of its next turn", placing.free),
    RuleCommandSpec(
        "flank", "Send it round the melee to its target", placing.flank, Who("two", "WHO, TARGET")
    ),
    RuleCommandSpec(
        "test",
        f"An action test against difficulty N ({action_tests.AVERAGE_DIFFICULTY})",
        action_tests.action_test,
        details=(Detail("|".join(ATTRIBUTES), ATTRIBUTES), Detail("N", number=True, optional=True)),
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
