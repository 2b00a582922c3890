"""The one table of actions, from which keys, footer, help, palette and docs all come."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tracker.rulesets.common.flight import are_like_npcs
from tracker.tui.fight.modes import CardNumberMode, CommandLineMode, aim_or_pick_pair

if TYPE_CHECKING:
    from tracker.tui.fight.controller import FightController

Run = Callable[["FightController"], object]


class Action(NamedTuple):
    id: str
    keys: tuple[str, ...]
    help: str
    run: Run
    in_footer: Callable[["FightController"], object] = lambda controller: False
    word: str = ""  # The command that it needs the ruleset to have.


def _do(line: str) -> Run:
    return lambda controller: controller.run(line)


def _do_to_card(name: str) -> Run:
    """These act at once, so they say to whom."""

    def run(controller: "FightController") -> None:
        if (
            (who := controller.card())
            and controller.run(f"{name} #{who.id}")
            and not controller.messages
        ):
            controller.tell(f"{name} {who.name}   ({controller.keymap.label('undo')} undoes it)")

    return run


def _type(name: str) -> Run:
    return lambda controller: setattr(
        controller, "mode", CommandLineMode(controller, name, f"{name} ")
    )


def _type_for_card(name: str, joiner: str = "") -> Run:
    def run(controller: "FightController") -> None:
        if who := controller.card():
            controller.mode = CommandLineMode(
                controller, f"{name} {who.name}{joiner}", f"{name} #{who.id}{joiner} "
            )

    return run


def _hide_or_reveal(controller: "FightController") -> None:
    if who := controller.card():
        controller.run(f"{'reveal' if who.hidden else 'hide'} #{who.id}")


def _next_dice_mode(controller: "FightController") -> None:
    following = {"app": "players", "players": "table", "table": "app"}
    controller.run(f"dice {following[controller.fight.dice_mode]}")


def _next_fight(controller: "FightController") -> None:
    if _over(controller):
        controller.host.next_fight()
    else:
        controller.tell("This fight is not over yet. Play it out, or type :end", "bad")


def _going(controller: "FightController") -> bool:
    return controller.session.question is not None


def _fighting(controller: "FightController") -> bool:
    return _going(controller) and not controller.fight.decided


def _over(controller: "FightController") -> bool:
    return controller.fight.decided and not _going(controller)


def _can_attack(controller: "FightController") -> bool:
    return bool(controller.suggested and controller.suggested.verb in ("attack", "escape"))


def _has_group(controller: "FightController") -> bool:
    fight = controller.fight
    if not controller.suggested or not (following := controller.session.ruleset.up_next(fight)):
        return False
    return are_like_npcs(fight.combatants[fight.turn or 0], fight.combatants[following[0]])


def _has_card(controller: "FightController") -> bool:
    return controller.selected is not None and not _over(controller)


def _always(controller: "FightController") -> bool:
    return True


ACTIONS = (
    Action("step", (" ", "enter"), "Take the step that the prompt shows", _do("")),
    Action(
        "left",
        ("left",),
        "Range selector: move left on the line",
        lambda controller: controller.nudge("left"),
    ),
    Action(
        "right",
        ("right",),
        "Range selector: move right on the line",
        lambda controller: controller.nudge("right"),
    ),
    Action(
        "attack",
        ("a",),
        "Aim an attack; in the melee, the card's pair fights next",
        aim_or_pick_pair,
        _can_attack,
    ),
    Action("group", ("g",), "Play the turns of like NPCs at once", _do("group"), _has_group),
    Action("next", ("n",), "Pass the turn, or skip the step", _do("next"), _going),
    Action(
        "undo", ("u",), "Undo", _do("undo"), lambda controller: controller.session.history.can_undo
    ),
    Action(
        "redo", ("U",), "Redo", _do("redo"), lambda controller: controller.session.history.undone
    ),
    Action("next-fight", (">",), "Carry the survivors on to another fight", _next_fight, _over),
    Action("export", ("E",), "Write a recap", lambda controller: controller.show("export"), _over),
    Action(
        "home", ("M",), "Go to the home screen", lambda controller: controller.host.go_home(), _over
    ),
    Action("damage", ("d",), "Damage the selected card", _type_for_card("damage"), _has_card),
    Action("heal", ("h",), "Heal it", _type_for_card("heal"), _has_card),
    Action(
        "round",
        ("R",),
        "Take the suggestions until the round, or the aftermath, ends",
        lambda controller: controller.run("auto" if controller.fight.decided else "round"),
        _going,
    ),
    Action(
        "actor",
        ("tab",),
        "Select whoever acts",
        lambda controller: controller.select_actor(),
        _going,
    ),
    Action("add", ("+",), "Add from the library, or in one line", _type("add"), _always),
    Action(
        "condition", ("c",), "Set a condition on the card", _type_for_card("condition"), _has_card
    ),
    Action("clear", ("C",), "End one of its conditions", _type_for_card("clear")),
    Action(
        "edit", ("e",), "Set any of its fields, or its status", _type_for_card("set"), _has_card
    ),
    Action("flee", ("f",), "It flees", _do_to_card("flee")),
    Action("surrender", ("s",), "It surrenders", _do_to_card("surrender")),
    Action("morale", ("m",), "It makes a flight check", _do_to_card("morale")),
    Action("place", ("p",), "Place it by metres or band", _type_for_card("place"), word="place"),
    Action("pair", ("l",), "Lock it with another", _type_for_card("pair", ",")),
    Action("free", ("L",), "Lift its locks", _do_to_card("free")),
    Action("swap", ("w",), "Swap its weapon and its spare", _do_to_card("swap")),
    Action("hide", ("H",), "Hide or reveal it", _hide_or_reveal),
    Action("remove", ("x",), "Remove it from the fight", _do_to_card("remove")),
    Action("keep", ("K",), "Save it in your library", _do_to_card("keep")),
    Action(
        "info",
        ("i",),
        "Show its sheet and notes in full",
        lambda controller: controller.show("status"),
    ),
    Action(
        "down", ("down", "j"), "Select the next card", lambda controller: controller.select_by(1)
    ),
    Action(
        "up", ("up", "k"), "Select the card before", lambda controller: controller.select_by(-1)
    ),
    Action(
        "number",
        ("#",),
        "Select a card by its number",
        lambda controller: setattr(controller, "mode", CardNumberMode(controller)),
    ),
    Action("roll", ("r",), "Roll any dice into the log", _type("roll"), _always),
    Action("note", ("N",), "Write a note into the log", _type("note")),
    Action("dice", ("D",), "Switch who rolls: app, players, table", _next_dice_mode),
    Action("rule", ("O",), "Change a house rule", _type("rule")),
    Action(
        "forecast",
        ("F",),
        "Show the forecast in detail",
        lambda controller: controller.show("forecast"),
        _fighting,
    ),
    Action(
        "summary", ("S",), "Show the summary", lambda controller: controller.show("summary"), _over
    ),
    Action(
        "log-back",
        ("pageup", "["),
        "Scroll the log back",
        lambda controller: controller.log.page(1),
    ),
    Action(
        "log-on", ("pagedown", "]"), "Scroll the log on", lambda controller: controller.log.page(-1)
    ),
    Action(
        "log-start",
        ("home", "{"),
        "Scroll the log to round 1",
        lambda controller: controller.log.to_start(),
    ),
    Action(
        "log-end", ("end", "}"), "Scroll the log to now", lambda controller: controller.log.to_end()
    ),
    Action(
        "theme",
        ("T",),
        "Switch to the next theme",
        lambda controller: controller.tell(controller.host.next_theme()),
    ),
    Action(
        "palette",
        ("ctrl+p", "/"),
        "Search the actions and commands",
        lambda controller: controller.show("palette"),
        _always,
    ),
    Action(
        "command",
        (":",),
        "Type a command",
        lambda controller: setattr(controller, "mode", CommandLineMode(controller)),
    ),
    Action(
        "help",
        ("?",),
        "Show the keys and this phase's rule",
        lambda controller: controller.show("help"),
    ),
    Action("quit", ("q",), "Quit; the fight is saved", lambda controller: controller.host.exit()),
)

ALWAYS_IN_FOOTER = ("command", "help", "quit")


def footer_hints(controller: "FightController") -> list[tuple[str, str]]:
    """The keys that apply now, the most useful first."""
    keymap, taken = controller.keymap, controller.choice_letters
    arrows = keymap.label("left") + keymap.label("right")
    hints = [(arrows, "move" if controller.session.ruleset.ground else "target")] * bool(
        controller.suggested
    )
    for action in ACTIONS:
        if (key := keymap.label(action.id)) and key not in taken and action.in_footer(controller):
            hints.append((key, action.id.replace("-", " ")))
    return hints
