"""Every command that a game has, for the app's line, its keys and `--plain` alike."""

from functools import cache

from tracker.commands.handlers import (
    add,
    conditions,
    control,
    files,
    general,
    life,
    pacing,
    set_field,
)
from tracker.commands.handlers.ruleset_commands import command_for_rule, spec_for_rule
from tracker.commands.spec import Command, CommandSpec
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.rulesets.registry import RULESETS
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
    general.roll_into_log,
    general.note,
    general.end,
    general.set_dice_mode,
    general.set_house_rule,
    control.undo,
    control.redo,
    files.keep_creature,
    files.keep_party,
    files.export,
    files.save_as,
    control.show_status,
    control.show_help,
    control.leave,
]
_ALIASES = {"option": "rule", "exit": "quit", "skip": "next", "?": "help", "dmg": "damage"}


@cache
def vocabulary(ruleset: Ruleset) -> dict[str, CommandSpec[...]]:
    return {
        spec.name: spec for spec in (*_MOST_USED, *map(spec_for_rule, ruleset.commands), *_OTHERS)
    }


def find_spec(written: str, ruleset: Ruleset) -> CommandSpec[...]:
    name = _ALIASES.get(keyword(written), keyword(written))
    if spec := vocabulary(ruleset).get(name):
        return spec
    if any(other.find_command(name) for other in RULESETS.values()):
        raise Refusal(f"The {ruleset.name} rules have no {name}.")
    raise unknown_word("command", written, vocabulary(ruleset))


def rule_command(command: RuleCommand, ruleset: Ruleset) -> Command:
    return command_for_rule(find_spec(command.name, ruleset), command)
