"""The range pane on a map: where the mover can go, its path, a line of sight, an area."""

from functools import partial

from tracker.engine.battlefield.bodies import footprint, nearest_squares
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Move
from tracker.engine.battlefield.sight import squares_crossed
from tracker.engine.battlefield.squares import square_name, straight_length
from tracker.engine.battlefield.terrain import DROP, FLOOR, TILE_NAMES
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.exploring.sleepers import scouts
from tracker.engine.pending import RuleCommand
from tracker.tui.drawing import Pane, two_columns, width_of, wrap
from tracker.tui.fight.modes.action_menu import ActionMenuMode
from tracker.tui.fight.modes.area_aim import AreaAimMode
from tracker.tui.fight.modes.map_cursor import MapCursorMode, free_mover
from tracker.tui.fight.modes.walk import WalkMode
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.map_drawing import (
    Overlays,
    hidden_sides,
    legend_line,
    legend_rows,
    map_rows,
    sign_legend_rows,
    viewport_for,
)
from tracker.views.lines import Line, Span, name_span
from tracker.views.maps import MapPicture, Token, gm_picture, squares_in
from tracker.views.triggers import names_at

_IN_REACH = Span("∘", "party")
_PATH = Span("•", "accent bold")
_LATER = Span("•", "muted")  # The part of a path that is for later turns.
_SIGHT = Span("∗", "warning bold")
_COVERED = Span("×", "warning bold")
_LEGEND_WIDTH = 18
_WIDTH_FOR_ONE_ROW = 60


def map_pane(
    frame: FrameState,
    ground: MapBattlefield,
    viewer: Combatant | None,
    move: Move | None,
    caption: Line,
    size: tuple[int, int],
) -> Pane:
    model, (width, height) = frame.model, size
    cursor = model.mode if isinstance(model.mode, MapCursorMode) else None
    if cursor:
        caption = _cursor_caption(frame, ground, cursor, caption)
    # Enlarged, it has room beside the title.
    caption_rows = 0 if model.is_map_enlarged else 1 if width >= _WIDTH_FOR_ONE_ROW else 2
    picture = _picture(frame, ground)
    pointed = model.mode.place if isinstance(model.mode, MapCursorMode | AreaAimMode) else None
    aimed = pointed or (frame.area and frame.area.place)
    focus, *also = [aimed] if aimed else _focus(frame, ground, viewer)
    view = model.map_view = viewport_for(
        picture, focus, (width, height - caption_rows), model.map_view, also
    )

    overlays = _overlays(frame, ground, viewer, move, cursor)
    overlays = overlays._replace(cursor=pointed, cursor_size=cursor.size if cursor else 1)
    rows, has_legend = _with_legend(map_rows(picture, view, overlays), picture, width)
    if caption_rows:
        rows += wrap([Span(" "), *caption], width, indent=1)[: max(1, height - len(rows))]
    if not has_legend and (signs := sign_legend_rows(picture)):
        rows += wrap([Span(" "), *legend_line(signs)], width, indent=1)  # If there is room.
    key = model.keymap.label("map")
    hint = f"{key} {'smaller' if model.is_map_enlarged else 'larger'}" if key else ""
    remark = f"{hidden_sides(picture, view)} {hint}".strip()
    return Pane(
        "Range",
        rows,
        [Span(remark, "muted")] if remark else [],
        lead=() if caption_rows else caption,
    )


def _overlays(
    frame: FrameState,
    ground: MapBattlefield,
    viewer: Combatant | None,
    move: Move | None,
    cursor: MapCursorMode | None,
) -> Overlays:
    marks: dict[Place, Span] = {}
    tiles, aimed = ground.terrain.tiles, frame.area
    tints = {at: "bad" for who in frame.present if who.opponents for at in ground.squares_of(who)}
    if aimed:
        tints = dict.fromkeys(squares_in(ground, aimed.area), "warning") or tints
    if aimed and not aimed.lies_round_somebody:
        covered = [at for at in squares_in(ground, aimed.area) if tiles[at] in (FLOOR, DROP)]
        return Overlays(tints, dict.fromkeys(covered, _COVERED))
    if frame.command and frame.command.name != "move" and frame.targets and viewer:
        marks = _line_of_sight(frame, ground, viewer, frame.command)
    if (mover := free_mover(frame.model)) and not isinstance(frame.model.mode, ActionMenuMode):
        size = mover.who.size
        reachable = [at for place in ground.reachable(mover) for at in footprint(place, size)]
        tints = dict.fromkeys(reachable, "party") | tints
        marks = {at: _IN_REACH for at in reachable if tiles[at] == FLOOR} | marks
        if cursor and not frame.targets:
            marks |= dict.fromkeys(ground.way_to(mover, cursor.place)[0], _LATER)
    if isinstance(cursor, WalkMode) and cursor.plan:
        marks |= dict.fromkeys(cursor.plan.path, _LATER)
        viewer, move = cursor.plan.walkers[0], cursor.plan.lead
    if move and move.length and viewer:
        marks |= dict.fromkeys(move.via, _PATH)
        marks |= dict.fromkeys(footprint(move.end, viewer.size), _PATH._replace(text="◎"))
    return Overlays(tints, marks)


def _with_legend(rows: list[Line], picture: MapPicture, width: int) -> tuple[list[Line], bool]:
    """Returns the rows, and whether there was room for the legend beside them."""
    legend, map_width = [[], *sign_legend_rows(picture), *legend_rows(picture)], width_of(rows[0])
    if map_width + _LEGEND_WIDTH > width or len(legend) > len(rows):
        return rows, False
    return two_columns(rows, legend, map_width, gap=3), True


def _picture(frame: FrameState, ground: MapBattlefield) -> MapPicture:
    picture = gm_picture(frame.fight, ground)
    tokens = dict(picture.tokens)
    for who_id in (*frame.targets, *frame.actors):
        if (who := frame.fight.combatants[who_id]).is_active:
            token = Token(
                frame.tags[who_id],
                frame.label_role(who),
                frame.fight.battlefield.place_of(who),
                who.size,
                who.flying,
            )
            tokens |= dict.fromkeys(ground.squares_of(who), token)
    return picture._replace(tokens=tokens)


def _focus(frame: FrameState, ground: MapBattlefield, viewer: Combatant | None) -> list[Place]:
    """Returns the places to show, by importance: one combatant's, and then its nearest enemy's.

    A card that the GM has picked, or a target that is being chosen, outranks whoever acts.
    While the party explores, the rest of it stands in for the enemy.
    """
    who = frame.fight.combatants.get(frame.model.in_view or 0) or viewer
    if not who:
        return [next(ground.terrain.standable_places(), 0)]
    here, is_exploring = ground.place_of(who), frame.model.is_exploring
    others = scouts(frame.fight) if is_exploring else frame.fight.enemies_of(who)
    near = sorted(map(ground.place_of, others), key=partial(straight_length, here))
    return [here, *(near if is_exploring else near[:1])]


def _line_of_sight(
    frame: FrameState, ground: MapBattlefield, viewer: Combatant, command: RuleCommand
) -> dict[Place, Span]:
    mode, target = frame.model.mode, frame.fight.combatants[command.who[-1]]
    ability = viewer.find_ability(command.words[0]) if command.name == "use" else None
    if isinstance(mode, ActionMenuMode) and mode.rows:
        target = mode.rows[mode.index].target
    elif ability and len(command.who) > 1:
        target = viewer if ability.range == 0 else frame.fight.combatants[command.who[1]]
    crossed = squares_crossed(*nearest_squares(viewer, target))
    return {place: _SIGHT for place in crossed if ground.terrain.tiles[place] == FLOOR}


def _cursor_caption(
    frame: FrameState, ground: MapBattlefield, cursor: MapCursorMode, usual: Line
) -> Line:
    if cursor.command and cursor.command.name == "attack":
        return usual
    line = [Span(f"{square_name(cursor.place)} ", "accent bold")]
    if occupant := cursor.occupant:
        line.append(name_span(frame.fight, occupant))
    else:
        line.append(Span(TILE_NAMES[ground.terrain.tiles[cursor.place]], "muted"))
    line += [Span(f", {name}", "warning") for name in names_at(frame.fight, cursor.place)]
    if occupant and occupant.is_asleep:
        line.append(Span(", asleep", "muted"))
    if isinstance(cursor, WalkMode) and (plan := cursor.plan):
        line.append(Span(f" · {plan.lead.length} {ground.unit.name}", "muted"))
        if plan.stopped_by:
            stop = f" · stops at {square_name(plan.lead.end)} for {plan.stopped_by}"
            line.append(Span(stop, "warning bold"))
    elif isinstance(cursor, WalkMode) and not (occupant and occupant.in_party):
        line.append(Span(" · no way there", "warning"))
    if not cursor.mover:
        return line
    path, length = ground.way_to(cursor.mover, cursor.place)
    if not cursor.command:
        return [*line, Span(" · no way there now", "warning")]
    if path and cursor.command.words != (square_name(path[-1]),):
        return [*line, Span(f" · {length} {ground.unit.name} on foot ·", "warning"), *usual[1:]]
    return [*line, Span(" ·", "muted"), *usual[1:]]
