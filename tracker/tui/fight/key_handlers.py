"""What the keys do, where that takes more than one command."""

from collections.abc import Callable

from tracker.commands.handlers import files, general, pacing, table
from tracker.commands.spec import Command, CommandSpec
from tracker.commands.vocabulary import vocabulary
from tracker.dice.modes import DICE_MODES
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import check_in_play
from tracker.tui.fight.log_view import LogFilter
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.action_menu import ActionMenuMode
from tracker.tui.fight.modes.aim import AimMode
from tracker.tui.fight.modes.amend import AmendMode
from tracker.tui.fight.modes.card_number import CardNumberMode
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.tui.fight.modes.confirm import ConfirmMode
from tracker.tui.fight.modes.move import MoveMode
from tracker.tui.fight.modes.search import SearchMode
from tracker.tui.fight.modes.walk import cursor_for
from tracker.tui.fight.overlays.triggers import TriggersPage
from tracker.views.markup import PostKind

Handler = Callable[[FightModel], object]

_TAKE_OUT_OF_THE_FIGHT = ("flee", "surrender", "remove", "hide")


def run(command: Command) -> Handler:
    return lambda model: model.run(command)


def run_on_card(name: str) -> Handler:
    """For a command of the ruleset."""

    def handle(model: FightModel) -> None:
        if not (who := model.selected_card()):
            return
        command = RuleCommand(name, (who.id,))
        if name in _TAKE_OUT_OF_THE_FIGHT and model.ruleset.find_command(name):
            question = f"Take {who.name} out of the fight ({name})?"
            model.mode = ConfirmMode(model, question, lambda: model.run_on_card(command))
        else:
            model.run_on_card(command)

    return handle


def begin_command(name: str, on_card: bool = False) -> Handler:
    """Opens the line for the rest of the command's arguments."""

    def handle(model: FightModel) -> None:
        if not (spec := vocabulary(model.ruleset).get(name)):
            # The line opens all the same, so that what is typed next is not taken for hotkeys.
            model.mode = CommandLineMode(model, text=f"{name} ")
            return
        if not on_card:
            model.mode = CommandLineMode(model, spec)
        elif who := model.selected_card():
            model.mode = CommandLineMode(model, spec, who.id)

    return handle


def open_command_line(model: FightModel) -> None:
    model.mode = CommandLineMode(model)


def open_action_menu(model: FightModel) -> None:
    if who := model.selected_card():
        with model.showing_refusals():
            model.mode = ActionMenuMode(model, who if who.is_active else check_in_play(who))


def show_triggers(model: FightModel) -> None:
    def begin(spec: CommandSpec[...], text: str) -> None:
        model.mode = CommandLineMode(model, spec, text=text)

    model.show_overlay(TriggersPage(model, begin))


def pick_roll_to_amend(model: FightModel) -> None:
    with model.showing_refusals():
        model.mode = AmendMode(model)


def search_log(model: FightModel) -> None:
    model.mode = SearchMode(model)


def filter_log_to_card(model: FightModel) -> None:
    is_on = model.log.filter.who == model.selected
    model.log.show_only(LogFilter() if is_on else LogFilter(who=model.selected))


def select_by_number(model: FightModel) -> None:
    model.mode = CardNumberMode(model)


def keep_card(model: FightModel) -> None:
    if who := model.selected_card():
        model.run(files.keep_creature((who.id,)))


def hide_or_reveal(model: FightModel) -> None:
    if who := model.selected_card():
        run_on_card("reveal" if who.hidden else "hide")(model)


def give_surprise_round(model: FightModel) -> None:
    if who := model.selected_card():
        question = f"Give {who.name}'s side a surprise round?"
        command = RuleCommand("surprise", (who.id,))
        model.mode = ConfirmMode(model, question, lambda: model.run(command))


def next_dice_mode(model: FightModel) -> None:
    index = DICE_MODES.index(model.fight.dice_mode) + 1
    model.run(general.set_dice_mode(DICE_MODES[index % len(DICE_MODES)]))


def play_round_or_aftermath(model: FightModel) -> None:
    model.run(pacing.play_to_the_end() if model.fight.decided else pacing.play_round())


def is_over(model: FightModel) -> bool:
    return model.fight.decided and not model.session.question


def next_fight(model: FightModel) -> None:
    if is_over(model):
        model.host.next_fight()
    else:
        model.show_message("This fight is not over yet. Play it out, or type :end", "bad")


def write_party_back(model: FightModel) -> None:
    if not model.fight.decided:
        model.show_message(
            "This fight is not over yet. To save the party as it stands, type :party", "bad"
        )
    elif model.session.history.header.party:
        model.run(files.keep_party(""))
    else:
        begin_command("party")(model)


def copy_post(model: FightModel) -> None:
    model.run(table.post(PostKind(markup=model.host.settings.post)))


def aim_or_pick_pair(model: FightModel) -> None:
    if model.fight.turn is None and model.selected is not None:
        model.run(RuleCommand("attack", (model.selected,)))
        return
    with model.showing_refusals():
        model.mode = AimMode(model)


def toggle_map_size(model: FightModel) -> None:
    if model.fight.map:
        model.is_map_enlarged = not model.is_map_enlarged
        model.close_overlay()


def open_range_selector(direction: str) -> Handler:
    def handle(model: FightModel) -> None:
        if model.fight.map:
            model.mode = cursor_for(model, model.fight.map)
        elif not (suggested := model.suggested):
            model.show_message("The range selector works while somebody has a turn.", "muted")
        elif ranges := model.ranges:
            model.mode = MoveMode(model, ranges, suggested)
        else:
            aim_or_pick_pair(model)
        if model.mode:
            model.mode.handle_key(direction)

    return handle
