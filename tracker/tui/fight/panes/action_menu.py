"""Draws the menu of what a card can do, in place of the prompt."""

from rich.cells import cell_len

from tracker.text import join_words
from tracker.tui.drawing import fit, frame_edge, spread, visible_range, with_style, wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.action_menu import ActionMenuMode, AimedAction
from tracker.tui.widgets.footer import footer_lines
from tracker.views.abilities import ability_summary, uses_text
from tracker.views.lines import Line, Span, name_span, pad, shorten_name
from tracker.views.prompt import describe_command
from tracker.views.tags import as_ranges

_MAX_NAME_WIDTH = 18
_TARGET_WIDTH = 12


def action_menu_rows(
    model: FightModel, menu: ActionMenuMode, width: int, height: int
) -> list[Line]:
    title = [name_span(model.fight, menu.who, 30), Span(" can", "text bold")]
    top = frame_edge("──", "─", title, [], width, "muted")
    bottom = footer_lines([(each.key, each.name) for each in menu.shortcuts], width, max_rows=2)
    if not menu.rows:
        return [top, *bottom]
    bottom += wrap(_chosen(model, menu, menu.rows[menu.index]), width)[:2]
    name_width = min(_MAX_NAME_WIDTH, max(cell_len(row.name) for row in menu.rows))
    shown = visible_range(len(menu.rows), max(1, height - len(bottom) - 1), menu.index)
    return [top, *[_row(model, menu, index, name_width, width) for index in shown], *bottom]


def _row(model: FightModel, menu: ActionMenuMode, index: int, name_width: int, width: int) -> Line:
    row, is_chosen = menu.rows[index], index == menu.index
    role = "muted" if menu.why_not(row) else "text bold"
    left, right = ("◀", "▶") if is_chosen and len(row.targets) > 1 else (" ", " ")
    target = name_span(model.fight, row.target, _TARGET_WIDTH)
    if row.at_place:
        target = Span(f"at {model.fight.battlefield.describe(row.at_place.numbers[0])}", "accent")
    line = [
        Span("» " if is_chosen else "  ", "accent bold"),
        Span(f"{row.key} ", "accent bold"),
        Span(pad(shorten_name(row.name, name_width), name_width + 1), role),
        Span(left, "accent"),
        *fit([target, Span(right, "accent")], _TARGET_WIDTH + 2),
        Span("cannot be used now", "muted")
        if menu.why_not(row)
        else Span(model.odds.text(model.session, row.command).brief, "dice"),
    ]
    uses = uses_text(row.ability) if row.ability else ""
    line = spread(line, [Span(f" {uses} " if uses else "", "warning")], width)
    return with_style(line, "highlight") if is_chosen else line


def _chosen(model: FightModel, menu: ActionMenuMode, row: AimedAction) -> Line:
    """What Enter would do, and to whom."""
    if why := menu.why_not(row):
        return [Span(why, "warning")]
    line = [Span("Enter ", "accent bold"), Span(describe_command(model.session, row.command))]
    rules = model.ruleset.abilities
    if not row.ability:
        return line
    fight, user = model.fight, menu.who
    warnings = rules.warnings(fight, user, row.ability)
    if row.at_place:
        pass  # A suggested place is in sight and in range.
    elif not fight.battlefield.can_see(user, row.target):
        warnings.insert(0, f"{row.target.name} is out of sight.")
    elif row.in_range is not None and row.target.id not in row.in_range:
        warnings.append(
            f"Out of range: {fight.battlefield.distance(user, row.target)} {fight.unit}."
        )
    caught = [fight.combatants[each] for each in row.command.who[1:]]
    if row.ability.damage is not None and (
        friends := [w.name for w in caught if w.side == user.side]
    ):
        warnings.insert(0, f"It catches {join_words(as_ranges(friends))}, of its own side.")
    if warnings:
        line.append(Span(f"  {' '.join(warnings)}", "warning"))
    return [*line, Span(f"  {ability_summary(row.ability, model.ruleset)}", "muted")]
