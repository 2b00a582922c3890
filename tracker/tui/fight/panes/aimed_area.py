"""The area that is being aimed, suggested, typed or rolled for."""

from contextlib import suppress
from math import inf
from typing import NamedTuple

from tracker.commands.handlers.abilities import use
from tracker.commands.spec import Command
from tracker.engine.actions.targets import Aim, area_aimed, can_aim_at
from tracker.engine.battlefield.areas import Area
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.pending import RuleCommand
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.text import join_words
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.action_menu import ActionMenuMode
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.views.lines import Line, Span
from tracker.views.tags import as_ranges


class AimedArea(NamedTuple):
    area: Area
    ability: Ability
    user: Combatant | None
    caught: tuple[int, ...]
    place: Place | None = None  # If it is aimed at a place, and not at somebody.

    @property
    def lies_round_somebody(self) -> bool:
        """Says whether it is a burst on a combatant, which is drawn with a line of sight."""
        return bool(self.user) and self.place is None and not self.ability.shape


def typed_use(model: FightModel) -> tuple[Fight, RuleCommand] | None:
    """Returns the `use` that is being typed, with the fight that has any ability made up in it."""
    if isinstance(model.mode, CommandLineMode):
        with suppress(Refusal):
            parsed = model.mode.parse()
            if isinstance(parsed, Command) and parsed.spec is use:
                after = model.session.preview(parsed).fight
                return after, after.pending_commands[-1]
    return None


def area_of_use(model: FightModel, fight: Fight, command: RuleCommand) -> AimedArea | None:
    if command.name != "use":
        return None
    user, *caught = [fight.combatants[each] for each in command.who]
    ability = user.find_ability(command.words[0])
    if not (ability and (action := model.ruleset.abilities.action_of(ability)).shape):
        return None
    place = command.numbers[0] if command.numbers else None
    aim: Aim = user if action.range == 0 or not caught else caught[0]
    if isinstance(model.mode, ActionMenuMode) and model.mode.rows:
        aim = model.mode.rows[model.mode.index].target
    area = area_aimed(fight, user, action.shape, aim if place is None else place)
    return area and AimedArea(area, ability, user, command.who[1:], place)


def area_under_way(model: FightModel) -> AimedArea | None:
    """Returns the area of the trigger or the ability whose question is open."""
    stepper = model.session.stepper
    if firing := stepper.firing:
        _, user, targets, area = firing.use
        ids = tuple([who.id for who in targets])
        return AimedArea(area, firing.ability, user, ids) if area and firing.ability else None
    command = stepper.command_under_way
    aimed = area_of_use(model, model.fight, command) if command else None
    return None if aimed and aimed.lies_round_somebody else aimed


def area_caption(fight: Fight, aimed: AimedArea) -> Line:
    """Says where the area is aimed, whom it catches, and what speaks against that."""
    ability, user, place = aimed.ability, aimed.user, aimed.place
    at = "" if place is None else f" at {fight.battlefield.describe(place)}"
    line = [Span(f"{ability.name if ability.has_own_name else 'It'}{at}", "text bold")]
    if user and place is not None and not ability.shape:
        if not can_aim_at(fight, user, place, inf):
            line.append(Span(" (out of sight)", "bad"))
        elif not can_aim_at(fight, user, place, ability.range):
            line.append(Span(" (out of range)", "warning"))
    caught = [fight.combatants[each] for each in sorted(aimed.caught)]
    friends = [who.name for who in caught if user and who.side == user.side]
    if ability.damage is None:
        friends = []
    others = [who.name for who in caught if who.name not in friends]
    line.append(Span(f" catches {'' if caught else 'nobody'}"))
    if friends:
        text = f"its own {join_words(as_ranges(friends))}{', and ' if others else ''}"
        line.append(Span(text, "warning bold"))
    return [*line, Span(join_words(as_ranges(others)))] if others else line
