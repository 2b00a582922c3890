"""What the fight screen offers in the search list: the palette, and the kinds of recap."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.commands.handlers.files import RecapTarget, export
from tracker.commands.spec import CommandSpec
from tracker.commands.vocabulary import offered_commands
from tracker.tui.fight.action import Action
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.tui.widgets.recap_rows import ask_for_recap
from tracker.views.lines import Line, Span, pad


def open_palette(model: FightModel, actions: Sequence[Action]) -> None:
    rows: list[tuple[Line, Callable[[], object]]] = [
        (
            _row(action.id, model.keymap.shortest_label(action.id), action.help),
            partial(action.run, model),
        )
        for action in actions
    ]
    with_a_key = {action.id for action in actions}
    rows += [
        (_row(name, ":", spec.summary), partial(_begin, model, spec))
        for name, spec in offered_commands(model.session).items()
        if name not in with_a_key
    ]
    model.host.pick("Actions and commands", rows, lambda run: run())


def open_export_menu(model: FightModel) -> None:
    def write(name: str, for_players: bool, in_full: bool) -> None:
        model.run(export(name, RecapTarget(for_players, in_full=in_full)))

    ask_for_recap(model.host, "Write a recap", write)


def _row(name: str, key: str, help: str) -> Line:
    return [Span(pad(name, 11), "dice"), Span(pad(key, 6) if key else "", "accent"), Span(help)]


def _begin(model: FightModel, spec: CommandSpec[...]) -> None:
    if spec.arguments:
        model.mode = CommandLineMode(model, spec)
    else:
        model.run(spec())
