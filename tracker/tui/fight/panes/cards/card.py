"""Lays out one card, in as many rows as there is room for."""

from functools import lru_cache

from rich.cells import cell_len

from tracker.tui import drawing
from tracker.tui.drawing import fit, frame_edge, join_to_fit, life_bar, spread, truncate, width_of
from tracker.tui.fight.layout import BOXED_CARD_HEIGHT
from tracker.tui.fight.panes.cards.content import CardContent, Opponents
from tracker.views.lines import Line, Span, pad, shorten_name
from tracker.views.tags import as_ranges

_MAX_OPPONENTS_NAMED = 12
_MAIN_FACTS = 3


@lru_cache(maxsize=256)  # A step changes only a few cards.
def card_rows(card: CardContent, size: int, width: int, name_width: int) -> list[Line]:
    """`size` is its number of rows. At 4, the last is empty."""
    if size == BOXED_CARD_HEIGHT:
        return _boxed(card, width)
    if size == 1:
        line = _head(card, width, name_width, bar_width=max(4, (width - name_width - 6) // 3))
        rows = [[*line, Span(" "), *_state(card, width - width_of(line) - 1, is_tight=True)]]
    else:
        head, gear = _head(card, width, name_width, bar_width=None), gear_parts(card)
        state = _state(card, width - 2, marks_notes=size == 2 and card.has_long_notes)
        if size == 2:
            room = width - 2 - (width_of(state) + 3 if state else 0)
            more = join_to_fit(gear, room)[0] if gear and cell_len(gear[0].text) <= room else []
            below = [[*state, Span(" · " if more and state else "", "muted"), *more]]
        else:
            below = [state or _distance(card, width - 2), _gear(gear, width - 2)[0]]
        rows = [head, *[[Span("  "), *row] for row in below]]
    rows = [fit(row, width) for row in rows]
    if card.is_selected or card.acts:
        rows = [drawing.with_style(row, "highlight") for row in rows]
    return rows + [fit([], width)] * (size - len(rows))


def fallen_row(card: CardContent, width: int, name_width: int) -> Line:
    state = [Span(flag, "bad" if card.is_player else "muted") for flag in card.flags]
    if card.life:
        state.append(Span(f"{card.life}/{card.max_life}", "muted"))
    if card.life_lost > 0:
        state.append(Span(f"lost {card.life_lost}", "bad"))
    for_name = min(cell_len(card.number + card.name.text), width - 3 - width_of(state[:1]))
    name_width = max(name_width, for_name)
    facts = join_to_fit(state, width - name_width - 3)[0]
    line = fit([card.gutter, Span(" "), _name(card, name_width), Span(" "), *facts], width)
    return drawing.with_style(line, "highlight") if card.is_selected else line


def gear_parts(card: CardContent) -> list[Span]:
    main, rest = card.facts[:_MAIN_FACTS], (*card.traits, *card.facts[_MAIN_FACTS:])
    return [Span(text) for text in main] + [Span(text, "muted") for text in rest]


def _name(card: CardContent, width: int) -> Span:
    name, role = card.name
    text = truncate(card.number + name, width) if card.number else shorten_name(name, width)
    return Span(pad(text, width), role)


def _life(card: CardContent, bar_width: int, unit: bool = False) -> Line:
    role = drawing.life_role(card.life, card.max_life)
    text = f" {card.life}/{card.max_life}".rjust(max(6, len(f" {card.max_life}") * 2))
    figure = Span(text, f"{'text' if role == 'good' else role} bold")
    after = [Span(f" {card.life_unit}", "muted")] if unit else []
    return [*life_bar(card.life, card.max_life, max(2, bar_width), card.life_lost), figure, *after]


def _head(card: CardContent, width: int, name_width: int, bar_width: int | None) -> Line:
    """With no `bar_width`, it has the row to itself."""
    line = [card.gutter, Span(" "), _name(card, name_width), Span(" ")]
    if bar_width is not None:
        return line + _life(card, bar_width)
    tag = Span("" if card.number else f" {card.tag:<3}", "muted")
    room = width - width_of(line) - width_of([*_life(card, 2), tag]) + 2
    return spread(line + _life(card, min(room, 24)), [tag], width)


def _state(
    card: CardContent, width: int, is_tight: bool = False, marks_notes: bool = False
) -> Line:
    """Whom it fights, its conditions and its abilities. What does not fit is left out whole."""
    warnings = [Span(flag, "warning") for flag in card.flags]
    parts = []
    if card.opponents:
        room = width - sum(cell_len(each.text) + 3 for each in warnings[:1])
        parts.append(_opponents(card.opponents, room, is_tight))
    wordings = [[each] for each in parts]
    wordings += [_with_and_without_its_time(each) for each in (*warnings, *card.abilities)]
    if card.notes:
        in_full = [] if is_tight or marks_notes else [Span(f"✎ {card.notes}", "muted")]
        wordings.append([*in_full, Span("✎", "muted")])
    if card.triggers:
        in_full = [] if is_tight else [Span(card.triggers, "muted")]
        wordings.append([*in_full, Span(card.triggers[0], "muted")])
    gap = Span(" " if is_tight else " · ", "muted")
    line, left_out = _whole_parts(wordings, width, gap)
    if not any(each in warnings for each in left_out):
        return line
    # A condition is never left out without a sign, and one that is alone is rather cut.
    return [*line, Span(" …", "warning")] if line else warnings[:1]


def _with_and_without_its_time(part: Span) -> list[Span]:
    return [part, part._replace(text=part.text.partition(" (")[0].partition(" to round ")[0])]


def _whole_parts(wordings: list[list[Span]], width: int, gap: Span) -> tuple[Line, list[Span]]:
    """Returns each part in its longest wording that still fits, and the parts that do not."""
    line: Line = []
    left_out: list[Span] = []
    for index, each in enumerate(wordings):
        # While a warning is still to come, there must be room for the sign that it is left out.
        later = [part[0] for part in wordings[index + 1 :]] + left_out
        room = width - 2 * any(part.role == "warning" for part in later)
        joined = [[*line, gap, part] if line else [part] for part in each]
        is_outranked = not line and any(part.role == "warning" for part in left_out)
        if not is_outranked and (found := [at for at in joined if width_of(at) <= room]):
            line = found[0]
        else:
            left_out.append(each[0])
    return line, left_out


def _gear(parts: list[Span], width: int) -> tuple[Line, list[Span]]:
    """Returns the first parts that fit, and the rest. One too long for any row is left out."""
    fitting = [each for each in parts if cell_len(each.text) <= width]
    return join_to_fit(fitting, width)


def _distance(card: CardContent, width: int) -> Line:
    return [Span(text, "muted") for text in card.distance if cell_len(text) <= width][:1]


def _opponents(opponents: Opponents, width: int, is_tight: bool) -> Span:
    names, tags, role = opponents
    if len(names) <= _MAX_OPPONENTS_NAMED:
        for text in (
            f"{'vs' if is_tight else 'fights'} {', '.join(as_ranges(names))}",
            f"vs {' '.join(as_ranges(tags))}",
        ):
            if cell_len(text) <= width or (len(names) == 1 and text.endswith(tags[0])):
                return Span(text, role)
    return Span(f"vs {len(names)} foes" if width >= 10 else f"vs ×{len(names)}", role)


def _boxed(card: CardContent, width: int) -> list[Line]:
    inner = width - 4
    border, role = drawing.LIGHT, "text bold" if card.is_selected else "muted"
    if card.acts:
        border, role = drawing.HEAVY, "accent bold"
    text, name_role = _name(card, inner - 9)
    title = [card.gutter, Span(f" {text.rstrip()}{' ' if card.acts else ''}", name_role)]
    life = _life(card, 2, unit=True)
    loss = [Span(f" −{card.life_lost}", "bad bold")] if card.life_lost > 0 else []
    for_loss = len(f" −{card.max_life:2}")  # Always kept free, so that the bar keeps its length.
    life = _life(card, inner - width_of(life) - for_loss + 2, unit=True) + loss
    gear, more_gear = _gear(gear_parts(card), inner)
    bottom = _gear([Span(text, "muted") for text, _ in more_gear], inner)[0]
    left, right = Span(f"{border.vertical} ", role), Span(f" {border.vertical}", role)
    tag = [Span(card.tag, "muted")]
    state = _state(card, inner) or _distance(card, inner)
    return [
        frame_edge(border.top_corners, border.horizontal, title, tag, width, role),
        *[[left, *fit(row, inner), right] for row in (life, state, gear)],
        frame_edge(border.bottom_corners, border.horizontal, bottom, [], width, role),
    ]
