"""The range pane: a picture of the battlefield, and what is being moved or aimed."""

from collections import Counter
from contextlib import suppress

from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.exploring.rooms import is_a_room
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import RangeRules
from tracker.errors import Refusal
from tracker.tui.drawing import Pane, first_that_fits, width_of
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.aim import AimMode
from tracker.tui.fight.panes.aimed_area import area_caption
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.fight.panes.range.facing import facing_rows
from tracker.tui.fight.panes.range.line import line_legend, line_rows
from tracker.tui.fight.panes.range.map import map_pane
from tracker.views.lines import Line, Span, name_span
from tracker.views.maps import position_in_words
from tracker.views.triggers import stopped_by_trap
from tracker.views.wording import place_text

_TITLE = "Range"
_ROOM_FOR_THE_TITLE = len(_TITLE) + 8


def least_range_rows(model: FightModel) -> int:
    """None are needed where there are no distances, and no attacks to show."""
    return 3 if model.ranges else int(model.ruleset.has_odds)


def range_pane(frame: FrameState, width: int, height: int) -> Pane:
    fight, ranges, command = frame.fight, frame.model.ranges, frame.command
    if not ranges:
        rows = facing_rows(frame, width - 2, height)
        return Pane(_TITLE, _indented(rows), [Span("everyone is in reach", "muted")])
    viewer = _viewer(frame)
    move, lead = None, []
    if viewer and command and command.name == "move":
        move, trap = stopped_by_trap(fight, viewer, ranges.plan_move(fight, viewer, command))
        lead = _move_text(frame, ranges, viewer, move)
        if trap and is_a_room(fight, trap):
            lead.append(Span(f" · enters {trap}", "accent"))
        elif trap:
            lead.append(Span(f" · sets off {trap}", "bad bold"))
    elif frame.area and not frame.area.lies_round_somebody:
        lead = area_caption(fight, frame.area)
    elif command and command.name == "attack":
        with suppress(Refusal):  # The target may be out of range, which the prompt says.
            room = width - (0 if fight.map else _ROOM_FOR_THE_TITLE)
            lead = _shot_text(frame, ranges, command, room)
    elif viewer and fight.map:
        lead = [
            name_span(fight, viewer),
            Span(f" {position_in_words(fight, fight.map, viewer)}", "muted"),
        ]
    elif viewer:
        at = Span(f", at {place_text(fight, viewer)}", "muted")
        lead = [Span("from ", "muted"), name_span(fight, viewer), at]
    if fight.map:
        return map_pane(frame, fight.map, viewer, move, lead, (width, height))
    is_long = lead and width_of(lead) + _ROOM_FOR_THE_TITLE > width
    if viewer and is_long and lead[0].text == viewer.name:
        lead[0] = lead[0]._replace(text=frame.tags[viewer.id])
    rows = line_rows(frame, ranges, viewer, move, (width - 2, height)) if viewer else []
    legend = line_legend(fight)
    fits = width_of([*lead, *legend]) + _ROOM_FOR_THE_TITLE <= width
    rows = [[]] * min(1, height - len(rows)) + _indented(rows)
    return Pane(_TITLE, rows, legend if fits else [], lead=lead)


def _indented(rows: list[Line]) -> list[Line]:
    return [[Span(" "), *row] for row in rows]


def _viewer(frame: FrameState) -> Combatant | None:
    """Whoever is about to do something, or else the selected card."""
    command = frame.command
    if command and command.name in ("move", "attack"):
        return frame.fight.combatants.get(frame.fight.turn or 0)
    if command and command.who:
        return frame.fight.combatants[command.who[0]]
    return frame.fight.combatants.get(frame.model.selected or 0)


def _move_text(frame: FrameState, ranges: RangeRules, who: Combatant, move: Move) -> Line:
    fight = frame.fight
    line = [
        name_span(fight, who),
        Span(f" moves {move.length} of {ranges.move_left(fight, who)} {fight.unit}", "text bold"),
        Span(f", to {fight.battlefield.describe(move.end)}"),
    ]
    if enemy := ranges.enemy_met(fight, who, move):
        line += [Span(" · locks with ", "warning"), name_span(fight, fight.combatants[enemy])]
    return line


def _shot_text(frame: FrameState, ranges: RangeRules, command: RuleCommand, width: int) -> Line:
    """Uses tags where the names would crowd out the difficulty."""
    fight = frame.fight
    shot = frame.model.ruleset.attacks.aim(fight, command)
    shooter, target = (fight.combatants[each] for each in shot.both)
    gap = Span(f", {fight.battlefield.distance(shooter, target)} {fight.unit}")
    rest = [gap, *_difficulty_text(frame, ranges, shot)]
    one, other = name_span(fight, shooter), name_span(fight, target)
    one_tag = one._replace(text=frame.tags[shooter.id])
    other_tag = other._replace(text=frame.tags[target.id])
    forms = ((one, other), (one_tag, other), (one_tag, other_tag))
    return first_that_fits(width, *[[a, Span(" → ", "muted"), b, *rest] for a, b in forms])


def _difficulty_text(frame: FrameState, ranges: RangeRules, shot: Attack) -> Line:
    fight = frame.fight
    if not ranges.is_aimed_by_band or shot.style == "melee":  # A flier strikes on its turn.
        return []
    (band, for_range), *others = ranges.shot_difficulty(fight, shot)
    raised = Counter[str]()
    for name, amount in others:
        raised[name] += amount
    band = band.removesuffix(" range")
    is_aiming = isinstance(frame.model.mode, AimMode)
    line = [
        Span(": "),
        Span(f"◀ {band} ▶" if is_aiming else band, "accent bold"),
        Span(f", difficulty {for_range}"),
        *[Span(f" {name}{amount:+}", "warning bold") for name, amount in raised.items()],
    ]
    return [*line, Span(f" = {for_range + raised.total()}", "text bold")] if raised else line
