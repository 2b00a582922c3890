"""Who acts, who is next, who has acted, and who fights whom."""

from tracker.engine.attack import pair_of
from tracker.engine.combatant import Combatant
from tracker.engine.state import Fight
from tracker.tui.drawing import ClickTarget, Pane, spread, visible_range, with_style
from tracker.tui.fight.model import FightModel
from tracker.views.lines import Span, shorten_name, side_role
from tracker.views.wording import place_text

_SHORT_STATUS = {"unconscious": "down", "surrendered": "yields"}


def turn_order_pane(model: FightModel, present: list[Combatant], width: int, height: int) -> Pane:
    fight, ruleset, actors = model.fight, model.ruleset, model.actors
    up_next = () if fight.decided else ruleset.up_next(fight)
    focus = next((index for index, who in enumerate(present) if who.id in actors), 0)
    shown = [present[index] for index in visible_range(len(present), height, focus)]
    faced: dict[int, list[int]] = {who.id: list(who.opponents) for who in shown}
    for pair in () if fight.pairs else ruleset.facing(fight):
        for one, other in (pair, pair[::-1]):
            faced.get(one, []).append(other)
    digits, lines = max(2, len(str(len(fight.combatants)))), []
    for who in shown:
        if who.id in actors:
            mark = Span("▶", "accent bold")
        elif who.id in up_next:
            mark = Span("›", "accent")
        else:
            mark = Span("✓" if _is_done(fight, who) else " ", "muted")
        whereabouts = _whereabouts(fight, who, faced[who.id])
        room = width - digits - 4 - len(whereabouts.text)
        name = Span(shorten_name(who.name, room), side_role(who.side) if who.in_play else "muted")
        line = spread(
            [mark, Span(f"{who.id:>{digits}} ", "muted"), name], [whereabouts, Span(" ")], width
        )
        lines.append(with_style(line, "bold highlight") if who.id in actors else line)
    targets = tuple(ClickTarget(row, 0, width, who.id) for row, who in enumerate(shown))
    return Pane("Turn order", lines, "", targets)


def _is_done(fight: Fight, who: Combatant) -> bool:
    if not who.in_play or fight.decided:
        return False
    if who.opponents:
        return all(pair_of(who.id, other) in fight.fought for other in who.opponents)
    return who.id in fight.acted


def _whereabouts(fight: Fight, who: Combatant, opponents: list[int]) -> Span:
    if who.status != "active":
        return Span(_SHORT_STATUS.get(who.status, who.status), "muted")
    if who.hidden:
        return Span("hidden", "muted")
    if opponents:
        listed = ",".join(map(str, opponents[:4]))
        return Span(
            f"×{listed}" if len(listed) < 9 and len(opponents) < 5 else "×many",
            "warning",
        )
    return Span(place_text(fight, who), "muted")
