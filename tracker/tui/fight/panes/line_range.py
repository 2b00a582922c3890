"""The range pane of the line: where everyone stands, and the selector for a move or a shot."""

from collections import Counter

from tracker.engine.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import RangeRules
from tracker.engine.state import Fight
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.move import heading
from tracker.tui.fight.panes.distance_line import distance_line
from tracker.views.lines import Line, Span, name_span

_MAX_GAUGE_CELLS = 8  # Each way.
_ANY_DISTANCE = 10**6


def line_rows(
    model: FightModel, ranges: RangeRules, command: RuleCommand | None, width: int, height: int
) -> list[Line]:
    fight = model.fight
    goal, marked = None, model.actors
    if command and command.name not in ("attack", "move", "pass"):
        marked, selector = command.who, _nearest_enemy_row(model, ranges)
    elif not command or fight.turn is None:
        selector = _nearest_enemy_row(model, ranges)
    elif command.name == "attack":
        marked += command.who
        selector = _shot_row(model, ranges, command, width)
    else:
        who, metres = fight.combatants[fight.turn], command.numbers[0] if command.numbers else 0
        goal = ranges.plan_move(fight, who, metres).end if metres else None
        selector = _move_row(fight, ranges, who, metres)
    standing = [who for who in fight.order if who.is_active]
    line, places = distance_line(standing, marked, goal, ranges.bands[0].up_to, width - 2)
    return [line, places, selector] if height > 2 else [line, selector]


def _bands(ranges: RangeRules, chosen: str, first: int = 0) -> Line:
    line = []
    for index, band in enumerate(ranges.bands[first:], first):
        text = f"{band.name} {band.difficulty}" if index else band.name
        line.append(
            Span(f"[{text}]", "accent bold") if band.name == chosen else Span(f" {text} ", "muted")
        )
    return line


def _distance(fight: Fight, one: Combatant, other: Combatant, name_width: int = 16) -> Line:
    metres = Span(f" {fight.battlefield.distance(one, other)} m  ")
    return [name_span(one, name_width), Span(" → ", "muted"), name_span(other, name_width), metres]


def _nearest_enemy_row(model: FightModel, ranges: RangeRules) -> Line:
    """For the attack under way, or else for the selected card."""
    fight = model.fight
    other: Combatant | None
    if fight.attack:
        one, other = (
            fight.combatants[fight.attack.attacker],
            fight.combatants[fight.attack.defender],
        )
    elif model.selected:
        one = fight.combatants[model.selected]
        other = fight.battlefield.nearest(one, fight.enemies_of(one))
    else:
        return []
    if not other:
        return []
    band = ranges.band_at(fight.battlefield.distance(one, other))
    return _distance(fight, one, other) + _bands(ranges, band.name)


def _gauge(cells: int, knob: int) -> str:
    """`┃` is where it stands, and `◆` where it would go."""
    signs = dict.fromkeys(range(-cells, cells + 1), "·")
    signs |= dict.fromkeys(range(min(0, knob), max(0, knob)), "━")
    signs[0] = "┃"
    signs[knob] = "◆"
    return "".join(signs.values())


def _move_row(fight: Fight, ranges: RangeRules, who: Combatant, metres: int) -> Line:
    left, describe = ranges.metres_left(fight, who), fight.battlefield.describe
    cells = min(left, _MAX_GAUGE_CELLS)
    knob = round(metres * heading(fight, ranges, who) * cells / left) if left else 0
    move = ranges.plan_move(fight, who, metres)
    line = [
        name_span(who),
        Span(" ◀", "muted"),
        Span(_gauge(cells, knob), "accent"),
        Span("▶ ", "muted"),
        Span(f"{move.metres} of {left} m", "text bold"),
        Span(f", to {describe(move.end)}"),
    ]
    if move.stopped_by:
        return [
            *line,
            Span(" · locks with ", "warning"),
            name_span(fight.combatants[move.stopped_by]),
        ]
    farthest = ranges.plan_move(fight, who, -_ANY_DISTANCE if metres < 0 else _ANY_DISTANCE)
    if farthest.stopped_by:
        line.append(Span(f" · would lock at {describe(farthest.end)}", "muted"))
    return line


def _shot_row(model: FightModel, ranges: RangeRules, command: RuleCommand, width: int) -> Line:
    fight = model.fight
    shot = model.ruleset.attacks.aim(fight, command)
    difficulty = ranges.shot_difficulty(fight, shot)
    (_, for_range), raised = difficulty[0], Counter[str]()
    for name, amount in difficulty[1:]:
        raised[name] += amount
    band = next(each.name for each in ranges.bands[1:] if each.difficulty == for_range)
    is_aiming, is_wide = bool(model.mode and model.mode.command), width > 88

    shooter, target = fight.combatants[shot.attacker], fight.combatants[shot.defender]
    line = _distance(fight, shooter, target, 13 if is_wide or not is_aiming else 10)
    if width >= 100 or not is_aiming:
        line += _bands(ranges, band, first=1)
    else:
        line.append(Span(f"◀{band} {for_range}▶", "accent bold"))
    for name in {**ranges.hindrances, **raised} if is_wide or is_aiming else raised:
        line.append(
            Span(f" {name}{raised[name]:+}", "warning bold")
            if name in raised
            else Span(f" {name}", "muted")
        )
    return [*line, Span(f" = {sum(amount for _, amount in difficulty)}", "text bold")]
