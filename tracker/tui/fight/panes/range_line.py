"""The range pane: the distance line and the selector, or who faces whom."""

from collections.abc import Callable

from tracker.engine.ruleset import Ground
from tracker.engine.state import Combatant
from tracker.engine.values import RuleCommand
from tracker.rulesets.common.rounds import enemies
from tracker.tui.drawing import Pane, wrap
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.panes.distance_line import distance_line
from tracker.views.lines import Line, Span, shorten_name, side_role
from tracker.views.log import number

_GAUGE = 8  # Its most cells each way.


def range_pane(controller: FightController, width: int, height: int) -> Pane:
    fight = controller.fight
    command = (controller.mode.command if controller.mode else None) or controller.suggested
    if not (ground := controller.session.ruleset.ground):
        return Pane("Range", _facing(controller, command, width, height), "everyone is in reach")
    goal, marked = None, controller.actors
    if command and fight.turn is not None:
        who = fight.combatants[fight.turn]
        if command.verb == "attack":
            marked += command.who
            selector = _shot(controller, ground, who, command, width)
        else:
            metres = command.numbers[0] if command.numbers else 0
            goal = ground.stride(fight, who, metres).end if metres else None
            selector = _move(controller, ground, who, metres)
    else:
        selector = _at_rest(controller, ground)
    standing = [who for who in fight.order if who.standing]
    line, places = distance_line(standing, marked, goal, ground.bands[0].up_to, width - 2)
    rows = [line, places, selector] if height > 2 else [line, selector]
    return Pane("Range", [[Span(" "), *row] for row in rows])


def _name(who: Combatant, width: int = 16) -> Span:
    return Span(shorten_name(who.name, width), f"{side_role(who.side)} bold")


def _bands(ground: Ground, chosen: str, first: int = 0) -> Line:
    line = []
    for index, band in enumerate(ground.bands[first:], first):
        text = f"{band.name} {band.difficulty}" if index else band.name
        line.append(
            Span(f"[{text}]", "accent bold") if band.name == chosen else Span(f" {text} ", "muted")
        )
    return line


def _apart(one: Combatant, other: Combatant, width: int = 16) -> Line:
    metres = abs(one.position - other.position)
    return [_name(one, width), Span(" → ", "muted"), _name(other, width), Span(f" {metres} m  ")]


def _at_rest(controller: FightController, ground: Ground) -> Line:
    fight = controller.fight
    if fight.attack:
        one, other = (fight.combatants[each] for each in fight.attack[:2])
    elif controller.selected and (
        foes := enemies(fight, one := fight.combatants[controller.selected])
    ):
        other = min(foes, key=lambda foe: abs(foe.position - one.position))
    else:
        return []
    return _apart(one, other) + _bands(
        ground, ground.band_at(abs(one.position - other.position)).name
    )


def _move(controller: FightController, ground: Ground, who: Combatant, metres: int) -> Line:
    fight = controller.fight
    left, way = ground.allowance(fight, who), ground.heading(fight, who)
    cells = min(left, _GAUGE)
    knob = round(metres * way * cells / left) if left else 0
    gauge = "".join(
        "◆"
        if cell == knob
        else "┃"
        if cell == 0
        else "━"
        if cell * knob > 0 and abs(cell) < abs(knob)
        else "·"
        for cell in range(-cells, cells + 1)
    )
    end, caught_by = ground.stride(fight, who, metres)
    line = [_name(who), Span(" ◀", "muted"), Span(gauge, "accent"), Span("▶ ", "muted")]
    line += [
        Span(f"{abs(end - who.position)} of {left} m", "text bold"),
        Span(f", to {number(end)} m"),
    ]
    if caught_by:
        return [*line, Span(" · locks with ", "warning"), _name(fight.combatants[caught_by])]
    lock = ground.stride(fight, who, 10**6 * (-1 if metres < 0 else 1))
    return [
        *line,
        Span(f" · would lock at {number(lock.end)} m" * bool(lock.caught_by), "muted"),
    ]


def _shot(
    controller: FightController, ground: Ground, who: Combatant, command: RuleCommand, width: int
) -> Line:
    target = controller.fight.combatants[command.who[0]]
    difficulty = ground.difficulty(controller.fight, command)
    band = next(each.name for each in ground.bands[1:] if each.difficulty == difficulty[0][1])
    raised = dict(difficulty[1:])
    roomy, aiming = width >= 100, bool(controller.mode and controller.mode.command)
    line = _apart(who, target, 13 if width > 88 or not aiming else 10)
    line += (
        _bands(ground, band, 1)
        if roomy or not aiming
        else [Span(f"◀{band} {difficulty[0][1]}▶", "accent bold")]
    )
    for name in {**ground.hindrances, **raised} if width > 88 or aiming else raised:
        line.append(
            Span(f" {name}{raised[name]:+}", "warning bold")
            if name in raised
            else Span(f" {name}", "muted")
        )
    return [*line, Span(f" = {sum(amount for _, amount in difficulty)}", "text bold")]


def _arrows(pairs: list[tuple[Combatant, Combatant]], label: Callable[[Combatant], Span]) -> Line:
    line: Line = []
    for one, other in pairs:
        mutual = one.last_target == other.id and other.last_target == one.id
        arrow = "↔" if mutual else "→" if one.last_target == other.id else "←"
        line += [label(one), Span(f" {arrow} ", "warning"), label(other), Span("    ")]
    return line[:-1] or [Span("Nobody faces anybody yet.", "muted")]


def _facing(
    controller: FightController, command: RuleCommand | None, width: int, height: int
) -> list[Line]:
    fight = controller.fight
    aimed = (fight.turn, command.who[0]) if command and command.who and fight.turn else fight.attack
    pairs = [*map(fight.in_turn_order, controller.session.ruleset.facing(fight)[: width * height])]
    room = max(1, height - 1)
    rows = wrap(_arrows(pairs, _name), width - 2)
    if len(rows) > room:
        by_number = _arrows(pairs, lambda who: Span(str(who.id), side_role(who.side)))
        rows = wrap(by_number, width - 2)
    if len(rows) > room:  # Made too long, so that it is cut off with an ellipsis.
        rows[room - 1 :] = [[span for row in rows[room - 1 :] for span in row]]
    if aimed:
        attacker, target = fight.combatants[aimed[0]], fight.combatants[aimed[1]]
        ends = (" ◀ ", " ▶") if command else (" ", "")
        rows.append(
            [
                _name(attacker),
                Span(" attacks"),
                Span(ends[0], "accent"),
                _name(target),
                Span(ends[1], "accent"),
            ]
        )
    return [[Span(" "), *row] for row in rows]
