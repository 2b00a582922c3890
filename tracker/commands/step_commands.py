"""The commands that change a fight, and so can be played again."""

from functools import cache

from tracker.commands.handlers import (
    abilities,
    add,
    conditions,
    general,
    life,
    loot,
    pacing,
    set_field,
    terrain,
    triggers,
)
from tracker.commands.handlers.ruleset_commands import spec_for_rule
from tracker.commands.spec import CommandSpec
from tracker.engine.ruleset import Ruleset
from tracker.text import keyword

# Help lists these first, then the game's own commands, then the others.
_MOST_USED: list[CommandSpec[...]] = [
    pacing.skip,
    pacing.play_round,
    pacing.play_to_the_end,
    pacing.play_group,
    life.damage,
    life.heal,
]
_OTHERS: list[CommandSpec[...]] = [
    set_field.set_field,
    add.add,
    conditions.set_condition,
    conditions.clear_condition,
    loot.give_loot,
    pacing.set_march,
    terrain.toggle_door,
    terrain.paint,
    abilities.spend,
    triggers.fire,
    triggers.arm,
    triggers.disarm,
    general.roll_into_log,
    general.note,
    general.say,
    general.end,
    general.set_dice_mode,
    general.set_house_rule,
]
_WITH_OWN_SYNTAX: dict[str, CommandSpec[...]] = {"use": abilities.use, "do": abilities.do}
_ALIASES = {
    "option": "rule",
    "exit": "quit",
    "skip": "next",
    "?": "help",
    "dmg": "damage",
    "cast": "use",
}


@cache
def step_commands(ruleset: Ruleset) -> dict[str, CommandSpec[...]]:
    of_game = [_WITH_OWN_SYNTAX.get(each.name) or spec_for_rule(each) for each in ruleset.commands]
    return {spec.name: spec for spec in (*_MOST_USED, *of_game, *_OTHERS)}


def command_name(written: str) -> str:
    return _ALIASES.get(keyword(written), keyword(written))
