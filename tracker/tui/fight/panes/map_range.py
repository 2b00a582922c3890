"""The range pane on a map: where the mover can go, its path, a line of sight, an area."""

from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Move
from tracker.engine.battlefield.sight import field_of_view, squares_crossed
from tracker.engine.battlefield.squares import square_name, straight_length
from tracker.engine.battlefield.terrain import FLOOR, TILE_NAMES
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.pending import RuleCommand
from tracker.tui.drawing import Pane, two_columns, width_of, wrap
from tracker.tui.fight.modes.action_menu import ActionMenuMode
from tracker.tui.fight.modes.map_cursor import MapCursorMode, free_mover
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.map_drawing import Overlays, hidden_sides, legend_rows, map_rows, viewport_for
from tracker.views.lines import Line, Span, name_span
from tracker.views.maps import MapPicture, gm_picture

_IN_REACH = Span("∘", "party")
_PATH = Span("•", "accent bold")
_LATER = Span("•", "muted")  # The part of a path that is for later turns.
_SIGHT = Span("∗", "warning bold")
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
    focus = cursor.place if cursor else _focus(frame, ground, viewer)
    view = model.map_view = viewport_for(
        picture, focus, (width, height - caption_rows), model.map_view
    )

    marks: dict[Place, Span] = {}
    tints = {ground.place_of(who): "bad" for who in frame.present if who.opponents}
    if frame.command and frame.command.name != "move" and frame.targets and viewer:
        marks, area = _aim(frame, ground, viewer, frame.command)
        tints = dict.fromkeys(area, "warning") or tints
    if (mover := free_mover(model)) and not isinstance(model.mode, ActionMenuMode):
        reachable = ground.reachable(mover)
        tints = dict.fromkeys(reachable, "party") | tints
        marks = {at: _IN_REACH for at in reachable if ground.terrain.tiles[at] == FLOOR} | marks
        if cursor and not frame.targets:
            marks |= dict.fromkeys(ground.way_to(mover, cursor.place)[0], _LATER)
    if move and move.length:
        marks |= dict.fromkeys(move.via, _PATH) | {move.end: _PATH._replace(text="◎")}

    rows = map_rows(picture, view, Overlays(tints, marks, cursor.place if cursor else None))
    rows = _with_legend(rows, picture, width)
    if caption_rows:
        rows += wrap([Span(" "), *caption], width, indent=1)[: max(1, height - len(rows))]
    key = model.keymap.label("map")
    hint = f"{key} {'smaller' if model.is_map_enlarged else 'larger'}" if key else ""
    remark = f"{hidden_sides(picture, view)} {hint}".strip()
    return Pane(
        "Range",
        rows,
        [Span(remark, "muted")] if remark else [],
        lead=() if caption_rows else caption,
    )


def _with_legend(rows: list[Line], picture: MapPicture, width: int) -> list[Line]:
    legend, map_width = [[], *legend_rows(picture)], width_of(rows[0])
    if map_width + _LEGEND_WIDTH > width or len(legend) > len(rows):
        return rows
    return two_columns(rows, legend, map_width, gap=3)


def _picture(frame: FrameState, ground: MapBattlefield) -> MapPicture:
    picture = gm_picture(frame.fight, ground)
    tokens = dict(picture.tokens)
    for who_id in (*frame.targets, *frame.actors):
        if (who := frame.fight.combatants[who_id]).is_active:
            tokens[ground.place_of(who)] = frame.label(who, frame.tags[who_id])
    return picture._replace(tokens=tokens)


def _focus(frame: FrameState, ground: MapBattlefield, viewer: Combatant | None) -> Place:
    """A card that the GM has picked, or a target that is being chosen, outranks whoever acts."""
    who = frame.fight.combatants.get(frame.model.in_view or 0) or viewer
    return ground.place_of(who) if who else next(ground.terrain.standable_places(), 0)


def _aim(
    frame: FrameState, ground: MapBattlefield, viewer: Combatant, command: RuleCommand
) -> tuple[dict[Place, Span], list[Place]]:
    """The line of sight, and the squares of an ability's area."""
    mode, target = frame.model.mode, frame.fight.combatants[command.who[-1]]
    ability = viewer.find_ability(command.words[0]) if command.name == "use" else None
    if isinstance(mode, ActionMenuMode) and mode.rows:
        target = mode.rows[mode.index].target
    elif ability and len(command.who) > 1:
        target = viewer if ability.range == 0 else frame.fight.combatants[command.who[1]]
    centre, tiles = ground.place_of(target), ground.terrain.tiles
    crossed = squares_crossed(ground.place_of(viewer), centre)
    line = {place: _SIGHT for place in crossed if tiles[place] == FLOOR}
    if not ability or ability.area is None:
        return line, []
    reach = ground.unit.to_map(ability.area)
    in_view = field_of_view(ground.terrain, centre)
    return line, [place for place in in_view if straight_length(centre, place) <= reach]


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
    if not cursor.mover:
        return line
    path, length = ground.way_to(cursor.mover, cursor.place)
    if not cursor.command:
        return [*line, Span(" · no way there now", "warning")]
    if path and cursor.command.words != (square_name(path[-1]),):
        return [*line, Span(f" · {length} {ground.unit.name} on foot ·", "warning"), *usual[1:]]
    return [*line, Span(" ·", "muted"), *usual[1:]]
