"""The combatants: a card each, or a line each where cards do not fit."""

from rich.cells import cell_len

from tracker.engine.state import Combatant
from tracker.tui import drawing
from tracker.tui.drawing import ClickTarget, Pane, edge, fit, joined, life_bar, truncate, width_of
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.layout import CARD_HEIGHT, Layout
from tracker.views.gm import flags, traits
from tracker.views.lines import Line, Span, pad, plain, shorten_name, side_role


def cards_pane(
    controller: FightController, present: list[Combatant], width: int, height: int, plan: Layout
) -> Pane:
    if not present:
        return Pane("Combatants", [[Span(" Nobody is here yet.", "muted")]])
    if not (columns := plan.columns):
        return _rows(
            controller, present, width, height, () if plan.order_width else controller.actors
        )
    each = width // columns
    lines: list[Line] = []
    targets: list[ClickTarget] = []
    for start in range(0, len(present), columns):
        row = present[start : start + columns]
        for column, who in enumerate(row):
            rows = range(len(lines), len(lines) + CARD_HEIGHT)
            targets += [ClickTarget(y, column * each, (column + 1) * each, who.id) for y in rows]
        lines += drawing.side_by_side(*[_card(controller, who, each) for who in row])
    return Pane("Combatants", lines, "", tuple(targets))


def _name_role(who: Combatant) -> str:
    return (
        f"{side_role(who.side)} bold"
        if who.in_play
        else "muted strike"
        if who.status == "dead"
        else "muted"
    )


def _flags(who: Combatant) -> list[Span]:
    return [Span(flag, "warning" if who.standing else "bad") for flag in flags(who)]


def _details(controller: FightController, who: Combatant) -> list[Span]:
    role = "text" if who.standing else "muted"
    facts = [Span(fact, role) for fact in controller.session.ruleset.facts(controller.fight, who)]
    notes = [Span(f"“{truncate(who.notes, 60)}”", "muted")] if who.notes else []
    return [*facts[:4], *[Span(trait, "muted") for trait in traits(who)], *notes, *facts[4:]]


def _life(controller: FightController, who: Combatant, bar_width: int, digits: int) -> Line:
    figure = f" {who.life}/{who.max_life}".rjust(2 * digits + 2)
    unit = Span(f" {controller.session.ruleset.life_unit}", "muted")
    return [*life_bar(who.life, who.max_life, max(2, bar_width)), Span(figure, "text bold"), unit]


def _card(controller: FightController, who: Combatant, width: int) -> list[Line]:
    is_selected, acts = who.id == controller.selected, who.id in controller.actors
    frame = drawing.HEAVY if is_selected else drawing.LIGHT
    role = "text" if is_selected else "accent" if acts else "muted"
    inner = width - 4
    mark = [Span("▶ ", "accent bold")] * acts
    title = [
        *mark,
        Span(f"{who.id} ", "muted"),
        Span(shorten_name(who.name, inner - 6), _name_role(who)),
    ]
    kind = "PC" if who.player else "" if side_role(who.side) == "foes" else who.side
    tag = " ".join(["✎"] * bool(who.notes) + [kind] * bool(kind))
    tagged = [Span(tag, "muted")] if tag and width_of(title) + cell_len(tag) + 2 <= inner else []
    digits = len(str(who.max_life))
    first, rest = joined(_details(controller, who), inner)
    last, unshown = joined(_flags(who) + [Span(text, "muted") for text, _ in rest], inner)
    if unshown and len(unshown) > len(rest):
        last.append(Span(" …", "warning"))
    left, right = [Span(f"{frame[5]} ", role)], [Span(f" {frame[5]}", role)]
    return [
        edge(frame[0:2], frame[4], title, tagged, width, role),
        left
        + fit(_life(controller, who, inner - 2 * max(2, digits) - 5, max(2, digits)), inner)
        + right,
        left + fit(first, inner) + right,
        edge(frame[2:4], frame[4], last, [], width, role),
    ]


def _rows(
    controller: FightController,
    present: list[Combatant],
    width: int,
    height: int,
    marked_actors: tuple[int, ...],
) -> Pane:
    focus = next((place for place, who in enumerate(present) if who.id == controller.in_view), 0)
    places = drawing.window(len(present), height, focus)
    shown = present[places.start : places.stop]
    name_width = min(max((cell_len(who.name) for who in shown), default=0), max(8, width // 4))
    digits = len(str(max((who.max_life for who in shown), default=0)))
    id_width, lines, more = len(str(len(controller.fight.combatants))), [], ""
    for who in shown:
        is_selected = who.id == controller.selected
        line = [
            Span("»" if is_selected else "▶" if who.id in marked_actors else " ", "text bold"),
            Span(f"{who.id:>{id_width}}{'•' if who.in_party else ' '}", "muted"),
            Span(pad(shorten_name(who.name, name_width), name_width), _name_role(who)),
            Span("✎" if who.notes else " ", "muted"),
            *_life(controller, who, min(20, width // 8), digits),
            Span(" "),
        ]
        marked = _flags(who) + [Span(who.side, "other")] * (side_role(who.side) == "other")
        details, unshown = joined(marked + _details(controller, who), width - width_of(line))
        if any(part in marked for part in unshown):
            details.append(Span(" …", "warning"))
        if is_selected:
            more = plain(joined([Span(f"#{who.id}"), *unshown], width - 20)[0]) * bool(unshown)
        line = fit(line + details, width)
        lines.append(drawing.restyled(line, "lit") if is_selected else line)
    remark = f"{places.start + 1}–{places.stop} of {len(present)}" * (len(shown) < len(present))
    targets = tuple(ClickTarget(row, 0, width, who.id) for row, who in enumerate(shown))
    return Pane(
        "Combatants",
        lines,
        " · ".join(filter(None, (truncate(more, width - 17 - len(remark) - 3), remark))),
        targets,
    )
