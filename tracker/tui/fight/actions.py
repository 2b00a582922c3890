"""The one table of actions, from which keys, footer, help, palette and docs all come."""

from tracker.commands.handlers import control, pacing, table
from tracker.engine.combatants.combatant import are_same_npc_kind
from tracker.engine.rules.questions import Accept
from tracker.tui.fight import key_handlers as handlers
from tracker.tui.fight.action import Action
from tracker.tui.fight.key_handlers import begin_command, is_over, run, run_on_card
from tracker.tui.fight.menus import open_export_menu, open_palette
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.map_cursor import free_mover
from tracker.tui.fight.overlays.forecast import ForecastPage
from tracker.tui.fight.overlays.help import HelpPage
from tracker.tui.fight.overlays.sharing import show_sharing
from tracker.tui.fight.overlays.sheet import SheetPage
from tracker.tui.fight.overlays.summary import SummaryPage
from tracker.tui.widgets.footer import Hint


def available_actions(model: FightModel) -> list[Action]:
    return [action for action in ACTIONS.values() if action.is_available(model)]


def _always(model: FightModel) -> bool:
    return True


def _has_question(model: FightModel) -> bool:
    return model.session.question is not None


def _has_round(model: FightModel) -> bool:
    return _has_question(model) and not model.is_exploring


def _is_undecided(model: FightModel) -> bool:
    return _has_round(model) and not model.fight.decided and model.ruleset.has_odds


def _has_card(model: FightModel) -> bool:
    return model.selected is not None and not is_over(model)


def _has_actions(model: FightModel) -> bool:
    return _has_card(model) and ACTIONS["abilities"].is_available(model)


def _has_triggers(model: FightModel) -> bool:
    return ACTIONS["triggers"].is_available(model) and not is_over(model)


def _can_attack(model: FightModel) -> bool:
    """In a game without distances anyone may attack; with them, only a shooter."""
    suggested = model.suggested
    if not suggested or suggested.name == "pass":
        return False
    return suggested.name == "attack" or not model.ranges


def _is_in_group(model: FightModel) -> bool:
    fight = model.fight
    if (
        fight.turn is None
        or not model.suggested
        or not (up_next := model.ruleset.turns.up_next(fight))
    ):
        return False
    return are_same_npc_kind(fight.combatants[fight.turn], fight.combatants[up_next[0]])


def _may_surprise(model: FightModel) -> bool:
    fight = model.fight
    return fight.explores and fight.round == 1 and not (fight.acted or fight.decided)


def _on_card(name: str, key: str, help: str) -> Action:
    return Action(name, (key,), help, run_on_card(name), needs=name)


_TABLE = (
    Action(
        "step",
        (" ", "enter"),
        "Take the step that the prompt shows",
        lambda model: model.run(Accept()),
    ),
    Action(
        "left",
        ("left",),
        "Range selector: left on the line or the map",
        handlers.open_range_selector("left"),
    ),
    Action(
        "right",
        ("right",),
        "Range selector: right on the line or the map",
        handlers.open_range_selector("right"),
    ),
    Action(
        "attack",
        ("a",),
        "Aim an attack; in the melee, let the selected card fight next",
        handlers.aim_or_pick_pair,
        _can_attack,
    ),
    Action(
        "abilities",
        ("v",),
        "What the card can do: abilities, throw, guard, act now and more",
        handlers.open_action_menu,
        _has_actions,
        needs="act",
        label="actions",
    ),
    Action(
        "surprise",
        ("X",),
        "Give the card's side a surprise round",
        handlers.give_surprise_round,
        _may_surprise,
        needs="surprise",
    ),
    Action(
        "group",
        ("g",),
        "Play all NPCs of this kind at once, such as every goblin",
        run(pacing.play_group(None)),
        _is_in_group,
    ),
    Action("next", ("n",), "Pass the turn, or skip the step", run(pacing.skip()), _has_round),
    Action(
        "undo", ("u",), "Undo", run(control.undo()), lambda model: model.session.history.can_undo
    ),
    Action(
        "redo",
        ("U",),
        "Redo",
        run(control.redo()),
        lambda model: bool(model.session.history.undone),
    ),
    Action(
        "amend", ("A",), "Pick a past roll in the log, and change it", handlers.pick_roll_to_amend
    ),
    Action(
        "next-fight",
        (">",),
        "Carry the survivors on to another fight",
        handlers.next_fight,
        is_over,
    ),
    Action(
        "write-back",
        ("B",),
        "Save the party as it stands, for its next fight",
        handlers.write_party_back,
        is_over,
        label="save party",
    ),
    Action("export", ("E",), "Write a recap", open_export_menu, is_over, label="recap"),
    Action("home", ("M",), "Go to the home screen", lambda model: model.host.go_home(), is_over),
    Action(
        "damage",
        ("d",),
        "Damage the selected card",
        begin_command("damage", on_card=True),
        _has_card,
    ),
    Action(
        "triggers",
        ("!",),
        "List the triggers and zones; fire, arm or disarm one",
        handlers.show_triggers,
        _has_triggers,
        needs_triggers=True,
    ),
    Action(
        "dice",
        ("D",),
        "Switch who rolls: app, players, table",
        handlers.next_dice_mode,
        _has_question,
    ),
    Action("heal", ("h",), "Heal it", begin_command("heal", on_card=True), _has_card),
    Action(
        "round",
        ("R",),
        "Take the suggestions until the round, or the aftermath, ends",
        handlers.play_round_or_aftermath,
        _has_round,
    ),
    Action(
        "map", ("Z",), "Enlarge the map, or shrink it", handlers.toggle_map_size, needs_map=True
    ),
    Action(
        "actor", ("tab",), "Select whoever acts; again, its opponent", FightModel.select_next_actor
    ),
    Action("down", ("down", "j"), "Select the next card", lambda model: model.move_selection(1)),
    Action("up", ("up", "k"), "Select the card before", lambda model: model.move_selection(-1)),
    Action("add", ("+",), "Add from the library, or in one line", begin_command("add"), _always),
    Action(
        "condition",
        ("c",),
        "Set a condition on the card",
        begin_command("condition", on_card=True),
        _has_card,
    ),
    Action("clear", ("C",), "End one of its conditions", begin_command("clear", on_card=True)),
    Action(
        "edit",
        ("e",),
        "Set any of its fields, or its status",
        begin_command("set", on_card=True),
        _has_card,
    ),
    _on_card("flee", "f", "It flees"),
    _on_card("surrender", "s", "It surrenders"),
    _on_card("morale", "m", "It makes a flight check"),
    Action(
        "place",
        ("p",),
        "Place it by distance, band or square",
        begin_command("place", on_card=True),
        needs="place",
    ),
    Action(
        "pair", ("l",), "Lock it with another", begin_command("pair", on_card=True), needs="pair"
    ),
    _on_card("free", "L", "Lift its locks"),
    _on_card("swap", "w", "Swap its weapon and its spare"),
    Action("hide", ("H",), "Hide or reveal it", handlers.hide_or_reveal, needs="hide"),
    _on_card("remove", "x", "Remove it from the fight"),
    Action("keep", ("K",), "Save it in your library", handlers.keep_card),
    Action(
        "info",
        ("i",),
        "Show its stat block and notes",
        lambda model: model.show_overlay(SheetPage(model)),
    ),
    Action("number", ("#",), "Select a card by its tag or number", handlers.select_by_number),
    Action("roll", ("r",), "Roll any dice into the log", begin_command("roll"), _always),
    Action("note", ("N",), "Write a note into the log, for you alone", begin_command("note")),
    Action("say", ("t",), "Narrate, for the players too", begin_command("say")),
    Action(
        "post", ("P",), "Copy the last exchange or round for a chat or a forum", handlers.copy_post
    ),
    Action("share", ("W",), "Share the fight with the players' phones", show_sharing),
    Action("admit", ("Y",), "Let in the phone that asks to play", run(table.admit(""))),
    Action("rule", ("O",), "Change a house rule", begin_command("rule")),
    Action(
        "forecast",
        ("F",),
        "Show the forecast in detail",
        lambda model: model.show_overlay(ForecastPage(model)),
        _is_undecided,
    ),
    Action(
        "summary",
        ("S",),
        "Show the summary",
        lambda model: model.show_overlay(SummaryPage(model)),
        is_over,
    ),
    Action(
        "log-back", ("pageup", "["), "Scroll the log back", lambda model: model.log.scroll_pages(1)
    ),
    Action(
        "log-on", ("pagedown", "]"), "Scroll the log on", lambda model: model.log.scroll_pages(-1)
    ),
    Action(
        "log-start",
        ("home", "{"),
        "Scroll the log to round 1",
        lambda model: model.log.scroll_to_start(),
    ),
    Action(
        "log-end", ("end", "}"), "Scroll the log to now", lambda model: model.log.scroll_to_end()
    ),
    Action("log-search", ("ctrl+f", "\\"), "Search the log", handlers.search_log),
    Action("log-only", ("|",), "Show only the card's part of the log", handlers.filter_log_to_card),
    Action(
        "theme",
        ("T",),
        "Switch to the next theme",
        lambda model: model.show_message(model.host.next_theme()),
    ),
    Action(
        "palette",
        ("ctrl+p", "/"),
        "Search the actions and commands",
        lambda model: open_palette(model, available_actions(model)),
        _always,
    ),
    Action("command", (":",), "Type a command", handlers.open_command_line),
    Action(
        "help",
        ("?",),
        "Show the keys and this phase's rule",
        lambda model: model.show_overlay(HelpPage(model, available_actions(model))),
    ),
    Action("quit", ("q",), "Quit; the fight is saved", lambda model: model.host.exit()),
)

ACTIONS: dict[str, Action] = {action.id: action for action in _TABLE}
DEFAULT_KEYS = {action.id: action.keys for action in _TABLE}


def footer_hints(model: FightModel) -> list[Hint]:
    """The keys that apply now, the most useful first."""
    keymap, taken = model.keymap, model.choice_letters
    hints = []
    if model.is_exploring:
        hints.append(("←↑↓→", "walk"))
    elif model.fight.map and _has_question(model):
        hints.append(("←↑↓→", "move") if free_mover(model) else ("←→", "cursor"))
    elif model.suggested and (model.ranges or model.ruleset.has_odds):
        arrows = keymap.label("left") + keymap.label("right")
        hints.append((arrows, "move" if model.ranges else "target"))
    for action in _TABLE:
        if (key := keymap.label(action.id)) and key not in taken and action.in_footer(model):
            hints.append((key, action.label or action.id.replace("-", " ")))
        if action.id == "dice" and _has_card(model):
            label = keymap.last_label if model.fight.map else keymap.label
            hints.append((label("up") + label("down"), "select"))
    return hints


def pinned_hints(model: FightModel) -> list[Hint]:
    labels = {action: model.keymap.label(action) for action in ("command", "help", "quit")}
    return [(key, action) for action, key in labels.items() if key]
