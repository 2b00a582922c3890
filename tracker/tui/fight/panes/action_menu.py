"""Draws the menu of what a card can do, in place of the prompt."""

from rich.cells import cell_len

from tracker.text import join_words
from tracker.tui.drawing import (
    first_that_fits,
    fit,
    frame_edge,
    spread,
    visible_range,
    width_of,
    with_style,
    wrap,
)
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.action_menu import ActionMenuMode, AimedAction
from tracker.tui.widgets.footer import footer_lines
from tracker.views.abilities import ability_summary, price_text
from tracker.views.lines import MAX_NAME_WIDTH, Line, Span, name_span, pad, shorten_name
from tracker.views.prompt import describe_command
from tracker.views.tags import as_ranges

_MAX_ROWS_ABOUT_THE_CHOICE = 2


def action_menu_rows(
    model: FightModel, menu: ActionMenuMode, width: int, height: int
) -> list[Line]:
    title = [name_span(model.fight, menu.who, 30), Span(" can", "text bold")]
    top = frame_edge("──", "─", title, [], width, "muted")
    bottom = footer_lines([(each.key, each.name) for each in menu.shortcuts], width, max_rows=2)
    if not menu.rows:
        return [top, *bottom]
    about = _chosen(model, menu, menu.rows[menu.index])
    # What it does is left out whole before whom it catches is cut.
    forms = [wrap(each, width) for each in (about, [at for at in about if at.role != "muted"])]
    most = max(_MAX_ROWS_ABOUT_THE_CHOICE, height - len(bottom) - len(menu.rows) - 1)
    bottom += next((each for each in forms if len(each) <= most), forms[-1][:most])
    widths = (
        min(MAX_NAME_WIDTH, max(cell_len(row.name) for row in menu.rows)),
        max(cell_len(_target(model, row).text) for row in menu.rows),
    )
    shown = visible_range(len(menu.rows), max(1, height - len(bottom) - 1), menu.index)
    return [top, *[_row(model, menu, index, widths, width) for index in shown], *bottom]


def _target(model: FightModel, row: AimedAction) -> Span:
    if row.at_place:
        return Span(f"at {model.fight.battlefield.describe(row.at_place.numbers[0])}", "accent")
    return name_span(model.fight, row.target)


def _row(
    model: FightModel, menu: ActionMenuMode, index: int, widths: tuple[int, int], width: int
) -> Line:
    row, is_chosen, (name_width, target_width) = menu.rows[index], index == menu.index, widths
    is_dimmed = menu.is_dimmed(row)
    left, right = ("◀", "▶") if is_chosen and len(row.targets) > 1 else (" ", " ")
    line = [
        Span("» " if is_chosen else "  ", "accent bold"),
        Span(f"{row.key} ", "accent bold"),
        Span(
            pad(shorten_name(row.name, name_width), name_width + 1),
            "muted" if is_dimmed else "text bold",
        ),
        Span(left, "accent"),
        *fit([_target(model, row), Span(right, "accent")], target_width + 2),
    ]
    if is_dimmed:
        odds = Span("cannot be used now" if menu.why_not(row) else "its action is spent", "muted")
    else:
        odds = Span(model.odds.text(model.session, row.command).brief, "dice")
    price = price_text(menu.who, row.ability, row.level) if row.ability else ""
    cost = [Span(f" {price} " if price else "", "muted" if is_dimmed else "warning")]
    line = spread(first_that_fits(width - width_of(cost), [*line, odds], line), cost, width)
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
    cast = rules.as_used(user, row.ability, row.level).changed(action=None, costs=None)
    return [*line, Span(f"  {ability_summary(cast, model.ruleset)}", "muted")]
