"""One combatant, in as many rows as there is room for."""

from rich.cells import cell_len

from tracker.engine.combatant import Combatant
from tracker.text import split_number
from tracker.tui import drawing
from tracker.tui.drawing import fit, frame_edge, join_to_fit, life_bar, spread, truncate, width_of
from tracker.tui.fight.layout import BOXED_CARD_HEIGHT
from tracker.tui.fight.modes.card_number import CardNumberMode
from tracker.tui.fight.panes.frame_state import ACTOR, FrameState
from tracker.views.abilities import ability_label
from tracker.views.gm import flags, traits
from tracker.views.lines import Line, Span, pad, shorten_name
from tracker.views.tags import as_ranges

_LOW_BARS = "▁▂▃▄▅▆▇█"
_MAX_OPPONENTS_NAMED = 12
_MAX_ENEMY_WIDTH = 10


def card_rows(
    frame: FrameState, who: Combatant, size: int, width: int, name_width: int
) -> list[Line]:
    """`size` is its number of rows. At 4, the last is empty."""
    if size == BOXED_CARD_HEIGHT:
        return _boxed(frame, who, width)
    if size == 1:
        line = _head(frame, who, width, name_width, bar_width=max(4, (width - name_width - 6) // 3))
        rows = [[*line, Span(" "), *_state(frame, who, width - width_of(line) - 1, is_tight=True)]]
    else:
        head = _head(frame, who, width, name_width, bar_width=None)
        # An imported creature's notes are long, and would push its armour and attacks off the row.
        marks_notes = size == 2 and bool(frame.model.ruleset.definition)
        state, gear = _state(frame, who, width - 2, marks_notes=marks_notes), gear_parts(frame, who)
        if size == 2:
            room = width - 2 - width_of(state) - 3
            more = join_to_fit(gear, room)[0] if gear and cell_len(gear[0].text) <= room else []
            below = [[*state, Span(" · " if more and state else "", "muted"), *more]]
        else:
            below = [state or _distance_to_enemy(frame, who), join_to_fit(gear, width - 2)[0]]
        rows = [head, *[[Span("  "), *row] for row in below]]
    rows = [fit(row, width) for row in rows]
    if who.id == frame.model.selected or who.id in frame.actors:
        rows = [drawing.with_style(row, "highlight") for row in rows]
    return rows + [fit([], width)] * (size - len(rows))


def fallen_row(frame: FrameState, who: Combatant, width: int, name_width: int) -> Line:
    life = f"{who.life}/{who.max_life}" if who.life else ""
    state = [Span(flag, "bad" if who.player else "muted") for flag in _flags(frame, who)]
    lost = frame.model.life_lost.get(who.id, 0)
    line = [
        _gutter(frame, who),
        Span(" "),
        _name(frame, who, name_width),
        Span(" "),
        *join_to_fit([*state, Span(life, "muted")] if life else state, width - name_width - 3)[0],
        Span(f" · lost {lost}" if lost > 0 else "", "bad"),
    ]
    line = fit(line, width)
    return drawing.with_style(line, "highlight") if who.id == frame.model.selected else line


def all_fallen_row(frame: FrameState, fallen: list[Combatant], width: int) -> Line:
    statuses = dict.fromkeys(who.status for who in fallen)
    texts = [
        f"{status}: {' '.join(as_ranges(frame.tags[w.id] for w in fallen if w.status == status))}"
        for status in statuses
    ]
    if cell_len(" · ".join(texts)) > width - 2:
        texts = [f"{sum(who.status == each for who in fallen)} {each}" for each in statuses]
    return fit([Span(f"✗ {' · '.join(texts)}", "muted")], width)


def folded_row(frame: FrameState, alike: list[Combatant], kind: str, width: int) -> Line:
    """Each one's life is a bar of one cell, after its number if there is room."""
    name = Span(f"{shorten_name(kind, 14)} ×{len(alike)} ", frame.role(alike[0]))
    room = width - 2 - cell_len(name.text)
    numbers = [str(split_number(who.name)[1] or "") for who in alike]
    if sum(len(number) + 2 for number in numbers) > room:
        numbers = []
        alike = sorted(alike, key=lambda who: who.life / who.max_life)[: max(0, room)]
    line = [frame.mark(alike[0]) if alike else Span(" "), Span(" "), name]
    for index, who in enumerate(alike):
        bar = _LOW_BARS[(len(_LOW_BARS) * who.life - 1) // who.max_life]
        line += [Span(f" {numbers[index]}", "muted")] if numbers else []
        line.append(Span(bar, drawing.life_role(who.life, who.max_life)))
    return fit(line, width)


def gear_parts(frame: FrameState, who: Combatant) -> list[Span]:
    """The weapon in use and the armour come first."""
    facts = [Span(fact) for fact in frame.model.ruleset.card_facts(frame.fight, who)]
    rest = [Span(text, "muted") for text in (*traits(who), *[fact.text for fact in facts[3:]])]
    return facts[:3] + rest


def _abilities(who: Combatant) -> list[Span]:
    return [
        Span(ability_label(each), "dice" if each.is_available else "muted")
        for each in who.abilities
    ]


def _flags(frame: FrameState, who: Combatant) -> list[str]:
    return flags(frame.fight, who, frame.model.ruleset, frame.model.seen_as.get(who.id))


def _gutter(frame: FrameState, who: Combatant) -> Span:
    if who.id in frame.actors:
        return Span("▶", "accent bold")
    if who.id == frame.model.selected:
        return Span("»", "text bold")
    return frame.mark(who) if who.is_active else Span("✗" if not who.life else "·", "muted")


def _name(frame: FrameState, who: Combatant, width: int) -> Span:
    name = who.name
    if isinstance(frame.model.mode, CardNumberMode):
        name = f"{frame.tags[who.id]} {who.id} {name}"
    text = pad(shorten_name(name, width) if name == who.name else truncate(name, width), width)
    if who.id in frame.actors:
        return Span(text, ACTOR)
    return Span(text, f"{frame.role(who)} bold" if who.in_play else "muted")


def _life(frame: FrameState, who: Combatant, bar_width: int, unit: bool = False) -> Line:
    lost = frame.model.life_lost.get(who.id, 0)
    role = drawing.life_role(who.life, who.max_life)
    figure = Span(
        f" {who.life}/{who.max_life}".rjust(6), f"{'text' if role == 'good' else role} bold"
    )
    after = [Span(f" {frame.model.ruleset.life_unit}", "muted")] if unit else []
    return [*life_bar(who.life, who.max_life, max(2, bar_width), lost), figure, *after]


def _head(
    frame: FrameState, who: Combatant, width: int, name_width: int, bar_width: int | None
) -> Line:
    """With no `bar_width`, it has the row to itself."""
    line = [_gutter(frame, who), Span(" "), _name(frame, who, name_width), Span(" ")]
    if bar_width is not None:
        return line + _life(frame, who, bar_width)
    tag = Span(f" {frame.tags[who.id]:<3}", "muted")
    room = width - width_of(line) - width_of([*_life(frame, who, 2), tag]) + 2
    return spread(line + _life(frame, who, min(room, 24)), [tag], width)


def _state(
    frame: FrameState, who: Combatant, width: int, is_tight: bool = False, marks_notes: bool = False
) -> Line:
    """Whom it fights, its conditions and its abilities. What does not fit is marked."""
    warnings = [Span(flag, "warning") for flag in _flags(frame, who)]
    parts = []
    if opponents := frame.opponents.get(who.id):
        room = width - sum(cell_len(each.text) + 3 for each in warnings[:1])
        parts.append(_opponents(frame, opponents, room, is_tight))
    notes = (
        [Span("✎" if is_tight or marks_notes else f"✎ {who.notes}", "muted")] if who.notes else []
    )
    parts += warnings + _abilities(who) + notes
    line, left_out = join_to_fit(parts, width, gap=" " if is_tight else " · ")
    if left_out and width - width_of(line) > 4:
        return [*line, Span(" " if is_tight else " · ", "muted"), left_out[0]]
    return [*line, Span("…", "warning")] if any(each in warnings for each in left_out) else line


def _distance_to_enemy(frame: FrameState, who: Combatant) -> list[Span]:
    battlefield = frame.fight.battlefield
    enemy = battlefield.nearest(who, frame.fight.enemies_of(who))
    if not (enemy and battlefield.has_distances):
        return []
    name = shorten_name(enemy.name, _MAX_ENEMY_WIDTH)
    return [Span(f"{battlefield.distance(who, enemy)} {frame.fight.unit} from {name}", "muted")]


def _opponents(frame: FrameState, ids: list[int], width: int, is_tight: bool) -> Span:
    role = frame.role(frame.fight.combatants[ids[0]])
    ids, verb = sorted(ids), "vs" if is_tight else "fights"
    if len(ids) <= _MAX_OPPONENTS_NAMED:
        for text in (
            f"{verb} {', '.join(as_ranges(frame.names(ids)))}",
            f"vs {' '.join(as_ranges(frame.tags[each] for each in ids))}",
        ):
            if cell_len(text) <= width or (len(ids) == 1 and text.endswith(frame.tags[ids[0]])):
                return Span(text, role)
    return Span(f"vs {len(ids)} foes" if width >= 10 else f"vs ×{len(ids)}", role)


def _boxed(frame: FrameState, who: Combatant, width: int) -> list[Line]:
    inner, acts = width - 4, who.id in frame.actors
    border, role = drawing.LIGHT, "text bold" if who.id == frame.model.selected else "muted"
    if acts:
        border, role = drawing.HEAVY, "accent bold"
    text, name_role = _name(frame, who, inner - 9)
    title = [_gutter(frame, who), Span(f" {text.rstrip()}{' ' if acts else ''}", name_role)]
    lost = frame.model.life_lost.get(who.id, 0)
    life = _life(frame, who, 2, unit=True)
    loss = [Span(f" −{lost}", "bad bold")] if lost > 0 else []
    life = _life(frame, who, inner - width_of(life + loss) + 2, unit=True) + loss
    gear, more_gear = join_to_fit(gear_parts(frame, who), inner)
    bottom = join_to_fit([Span(text, "muted") for text, _ in more_gear], inner)[0]
    left, right = Span(f"{border.vertical} ", role), Span(f" {border.vertical}", role)
    tag = [Span(frame.tags[who.id], "muted")]
    state = _state(frame, who, inner) or _distance_to_enemy(frame, who)
    return [
        frame_edge(border.top_corners, border.horizontal, title, tag, width, role),
        *[[left, *fit(row, inner), right] for row in (life, state, gear)],
        frame_edge(border.bottom_corners, border.horizontal, bottom, [], width, role),
    ]
