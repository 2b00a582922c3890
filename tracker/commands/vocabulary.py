"""Every command that a game has, for the app's line, its keys and `--plain` alike."""

from functools import cache

from tracker.commands import amend
from tracker.commands.handlers import abilities, control, files, pacing, table, terrain, triggers
from tracker.commands.handlers.ruleset_commands import command_for_rule
from tracker.commands.spec import Command, CommandSpec
from tracker.commands.step_commands import command_name, step_commands
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.rulesets.registry import built_in_rulesets
from tracker.session.session import Session

_SESSION_COMMANDS: list[CommandSpec[...]] = [
    control.undo,
    control.redo,
    amend.amend,
    files.keep_creature,
    files.keep_party,
    files.export,
    table.post,
    table.admit,
    table.drop,
    files.save_as,
    terrain.show_map,
    triggers.show_triggers,
    control.show_status,
    control.show_help,
    control.leave,
]


@cache
def vocabulary(ruleset: Ruleset) -> dict[str, CommandSpec[...]]:
    return step_commands(ruleset) | {spec.name: spec for spec in _SESSION_COMMANDS}


def offered_commands(session: Session) -> dict[str, CommandSpec[...]]:
    """Those that make sense in this fight."""
    specs = vocabulary(session.ruleset).items()
    unused = (table.admit, table.drop) if session.seats is None else ()
    return {
        name: spec
        for name, spec in specs
        if spec not in unused
        and (session.fight.map or not spec.needs_map)
        and (session.fight.has_triggers or session.fight.zones or not spec.needs_triggers)
    }


def find_spec(written: str, ruleset: Ruleset) -> CommandSpec[...]:
    name = command_name(written)
    if spec := vocabulary(ruleset).get(name):
        return spec
    if any(other.find_command(name) for other in built_in_rulesets()):
        raise Refusal(f"The {ruleset.name} rules have no {name}.")
    raise unknown_word("command", written, vocabulary(ruleset))


def rule_command(command: RuleCommand, session: Session) -> Command:
    fight, ruleset = session.fight, session.ruleset
    if command.name == "pass":
        return pacing.skip()
    if command.name == "use":
        return abilities.command_for_use(fight, command)
    return command_for_rule(find_spec(command.name, ruleset), command)
