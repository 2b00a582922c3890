"""The combatants: a card each, or a row each where cards do not fit."""

from rich.cells import cell_len

from tracker.engine.combatant import Combatant
from tracker.tui import drawing
from tracker.tui.drawing import (
    ClickTarget,
    Pane,
    fit,
    frame_edge,
    join_to_fit,
    life_bar,
    truncate,
    width_of,
)
from tracker.tui.fight.layout import CARD_HEIGHT, Layout
from tracker.tui.fight.model import FightModel
from tracker.views.abilities import ability_label
from tracker.views.gm import flags, traits
from tracker.views.lines import Line, Span, pad, plain, shorten_name, side_role

_TITLE = "Combatants"


def cards_pane(
    model: FightModel, present: list[Combatant], width: int, height: int, layout: Layout
) -> Pane:
    if not present:
        return Pane(_TITLE, [[Span(" Nobody is here yet.", "muted")]])
    if not layout.columns:
        # Without the turn order beside them, the rows must show who acts.
        return _rows(model, present, width, height, () if layout.order_width else model.actors)
    card_width = width // layout.columns
    lines: list[Line] = []
    targets: list[ClickTarget] = []
    for start in range(0, len(present), layout.columns):
        row = present[start : start + layout.columns]
        for column, who in enumerate(row):
            left = column * card_width
            ys = range(len(lines), len(lines) + CARD_HEIGHT)
            targets += [ClickTarget(y, left, left + card_width, who.id) for y in ys]
        lines += drawing.side_by_side(*[_card(model, who, card_width) for who in row])
    return Pane(_TITLE, lines, "", tuple(targets))


def _name_role(who: Combatant) -> str:
    if who.in_play:
        return f"{side_role(who.side)} bold"
    return "muted strike" if who.status == "dead" else "muted"


def _flags(model: FightModel, who: Combatant) -> list[Span]:
    role = "warning" if who.is_active else "bad"
    return [Span(flag, role) for flag in flags(who, model.ruleset, model.seen_as.get(who.id))]


def _details(model: FightModel, who: Combatant) -> list[Span]:
    role = "text" if who.is_active else "muted"
    facts = [Span(fact, role) for fact in model.ruleset.card_facts(model.fight, who)]
    notes = [Span(f"“{truncate(who.notes, 60)}”", "muted")] if who.notes else []
    abilities = [
        Span(ability_label(each), "dice" if each.is_available else "muted")
        for each in who.abilities
    ]
    return [
        *abilities,
        *facts[:4],
        *[Span(trait, "muted") for trait in traits(who)],
        *notes,
        *facts[4:],
    ]


def _life(model: FightModel, who: Combatant, bar_width: int, digits: int) -> Line:
    figure = f" {who.life}/{who.max_life}".rjust(2 * digits + 2)
    unit = Span(f" {model.ruleset.life_unit}", "muted")
    return [*life_bar(who.life, who.max_life, max(2, bar_width)), Span(figure, "text bold"), unit]


def _corner_label(who: Combatant) -> str:
    parts = ["✎"] if who.notes else []
    if who.player:
        parts.append("PC")
    elif side_role(who.side) != "foes":
        parts.append(who.side)
    return " ".join(parts)


def _card(model: FightModel, who: Combatant, width: int) -> list[Line]:
    acts, inner = who.id in model.actors, width - 4
    border, role = drawing.LIGHT, "accent" if acts else "muted"
    if who.id == model.selected:
        border, role = drawing.HEAVY, "text"

    title = [Span("▶ ", "accent bold")] if acts else []
    title += [Span(f"{who.id} ", "muted"), Span(shorten_name(who.name, inner - 6), _name_role(who))]
    label = _corner_label(who)
    corner = (
        [Span(label, "muted")] if label and width_of(title) + cell_len(label) + 2 <= inner else []
    )

    details, more_details = join_to_fit(_details(model, who), inner)
    bottom, left_out = join_to_fit(
        _flags(model, who) + [Span(text, "muted") for text, _ in more_details], inner
    )
    if len(left_out) > len(more_details):  # A flag did not fit.
        bottom.append(Span(" …", "warning"))

    digits = max(2, len(str(who.max_life)))
    left, right = [Span(f"{border.vertical} ", role)], [Span(f" {border.vertical}", role)]
    return [
        frame_edge(border.top_corners, border.horizontal, title, corner, width, role),
        left + fit(_life(model, who, inner - 2 * digits - 5, digits), inner) + right,
        left + fit(details, inner) + right,
        frame_edge(border.bottom_corners, border.horizontal, bottom, [], width, role),
    ]


def _rows(
    model: FightModel, present: list[Combatant], width: int, height: int, actors: tuple[int, ...]
) -> Pane:
    focus = next((index for index, who in enumerate(present) if who.id == model.in_view), 0)
    visible = drawing.visible_range(len(present), height, focus)
    shown = present[visible.start : visible.stop]
    name_width = min(max((cell_len(who.name) for who in shown), default=0), max(8, width // 4))
    digits = len(str(max((who.max_life for who in shown), default=0)))
    id_width = len(str(len(model.fight.combatants)))
    lines, overflow = [], ""
    for who in shown:
        is_selected = who.id == model.selected
        mark = "▶" if who.id in actors else " "
        line = [
            Span("»" if is_selected else mark, "text bold"),
            Span(f"{who.id:>{id_width}}{'•' if who.in_party else ' '}", "muted"),
            Span(pad(shorten_name(who.name, name_width), name_width), _name_role(who)),
            Span("✎" if who.notes else " ", "muted"),
            *_life(model, who, min(20, width // 8), digits),
            Span(" "),
        ]
        important = _flags(model, who)
        if side_role(who.side) == "other":
            important.append(Span(who.side, "other"))
        details, left_out = join_to_fit(important + _details(model, who), width - width_of(line))
        if any(part in important for part in left_out):
            details.append(Span(" …", "warning"))
        if is_selected and left_out:
            overflow = plain(join_to_fit([Span(f"#{who.id}"), *left_out], width - 20)[0])
        line = fit(line + details, width)
        lines.append(drawing.with_style(line, "highlight") if is_selected else line)
    scrolled = (
        f"{visible.start + 1}–{visible.stop} of {len(present)}" if len(shown) < len(present) else ""
    )
    remarks = (truncate(overflow, width - len(scrolled) - 20), scrolled)
    targets = tuple(ClickTarget(y, 0, width, who.id) for y, who in enumerate(shown))
    return Pane(_TITLE, lines, " · ".join(filter(None, remarks)), targets)
