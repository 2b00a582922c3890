"""The range pane of a game without distances: who faces whom."""

from collections.abc import Callable

from tracker.engine.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.tui.drawing import wrap
from tracker.tui.fight.model import FightModel
from tracker.views.lines import Line, Span, name_span, side_role


def facing_rows(
    model: FightModel, command: RuleCommand | None, width: int, height: int
) -> list[Line]:
    fight, max_rows = model.fight, max(1, height - 1)
    pairs = [fight.in_turn_order(pair) for pair in model.ruleset.facing(fight)[: width * height]]
    rows = wrap(_arrows(pairs, name_span), width - 2)
    if len(rows) > max_rows:
        rows = wrap(_arrows(pairs, lambda who: Span(str(who.id), side_role(who.side))), width - 2)
    if len(rows) > max_rows:  # The last row is left too long, so that it ends in an ellipsis.
        rows[max_rows - 1 :] = [[span for row in rows[max_rows - 1 :] for span in row]]

    if command and command.name == "attack" and command.who and fight.turn:
        rows.append(_attack_row(model, fight.turn, command.who[0], " ◀ ", " ▶"))
    elif fight.attack:
        rows.append(_attack_row(model, *fight.attack.both, " ", ""))
    return rows


def _attack_row(model: FightModel, attacker: int, target: int, before: str, after: str) -> Line:
    combatants = model.fight.combatants
    return [
        name_span(combatants[attacker]),
        Span(" attacks"),
        Span(before, "accent"),
        name_span(combatants[target]),
        Span(after, "accent"),
    ]


def _arrows(pairs: list[tuple[Combatant, Combatant]], label: Callable[[Combatant], Span]) -> Line:
    line: Line = []
    for one, other in pairs:
        arrow = "←"
        if one.last_target == other.id:
            arrow = "↔" if other.last_target == one.id else "→"
        line += [label(one), Span(f" {arrow} ", "warning"), label(other), Span("    ")]
    return line[:-1] or [Span("Nobody faces anybody yet.", "muted")]
