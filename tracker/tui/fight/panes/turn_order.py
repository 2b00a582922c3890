"""The rest of the round in one strip: who acts now, who follows, and then the melees."""

from itertools import groupby, islice

from tracker.engine.combatants.attack import pair_of
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Stage
from tracker.engine.exploring.walking import in_order_of_march
from tracker.text import split_number
from tracker.tui.drawing import Pane, width_of
from tracker.tui.fight.panes.frame_state import ACTOR, FrameState
from tracker.views.lines import MAX_NAME_WIDTH, Line, Span, shorten_name
from tracker.views.tags import as_ranges

_TITLE = "Turn order"
_THEN = Span(" › ", "muted")
_MIN_MELEE_WIDTH = len(" › A vs B")


def turn_order_pane(frame: FrameState, width: int, height: int) -> Pane:
    """With no rows, the strip stands beside the title."""
    title = "Order of march" if frame.model.is_exploring else _TITLE
    room = width - 2 if height else width - len(title) - 7
    max_melees = max(0, room) * max(1, height) // _MIN_MELEE_WIDTH + 1  # More never fit.
    rows, is_whole = _strip(_steps(frame, max_melees, by_tag=False), room, max(1, height))
    if not is_whole:
        rows, _ = _strip(_steps(frame, max_melees, by_tag=True), room, max(1, height))
    if not height:
        return Pane(title, [], lead=rows[0])
    return Pane(title, [[Span(" "), *row] for row in rows])


def _strip(steps: list[Line], width: int, max_rows: int) -> tuple[list[Line], bool]:
    """And whether all the steps fit."""
    rows: list[Line] = [[]]
    for index, step in enumerate(steps):
        step = [_THEN, *step] if index else step
        if index and width_of(rows[-1] + step) > width - 2:
            if len(rows) == max_rows:
                rows[-1].append(Span(" …", "muted"))
                return rows, False
            rows.append([])
        rows[-1] += step
    return rows, True


def _steps(frame: FrameState, max_melees: int, by_tag: bool) -> list[Line]:
    """By tag, the first two still have their names."""
    fight = frame.fight
    if frame.model.is_exploring:
        return [
            [frame.label(who, frame.tags[who.id] if by_tag else who.name)]
            for who in in_order_of_march(fight)
        ]
    if fight.decided or not fight.round:
        return [_now(frame)] if frame.actors else [[Span("nobody acts", "muted")]]
    steps = [_now(frame)] if frame.actors else []

    def label(who: Combatant) -> str:
        return (
            frame.tags[who.id]
            if by_tag and len(steps) > 1
            else shorten_name(who.name, MAX_NAME_WIDTH)
        )

    for _, alike in groupby(_turns_to_come(frame), _kind):
        group = list(alike)
        steps.append([Span(", ".join(as_ranges(map(label, group))), frame.role(group[0]))])
    current = pair_of(*fight.attack.both) if fight.attack else None
    unfought = (pair for pair in fight.pairs if pair not in fight.fought and pair != current)
    for pair in islice(unfought, max_melees):
        one, other = (Span(label(who), frame.role(who)) for who in fight.in_turn_order(pair))
        steps.append([one, Span(" vs ", "muted"), other])
    return [*steps, [Span(f"round {fight.round + 1}", "muted")]]


def _kind(who: Combatant) -> object:
    """Like NPCs in a row share a step."""
    return who.id if who.player else (split_number(who.name)[0], who.side)


def _now(frame: FrameState) -> Line:
    attack = frame.fight.attack
    if attack and attack.style == "melee" and set(frame.actors) <= set(attack.both):
        text = " vs ".join(frame.names(attack.both))
    else:
        text = ", ".join(as_ranges(frame.names(frame.actors)))
    return [Span(f" ▶ {shorten_name(text, 2 * MAX_NAME_WIDTH + 4)} ", ACTOR)]


def _turns_to_come(frame: FrameState) -> list[Combatant]:
    fight = frame.fight
    first = [
        who_id
        for each in reversed(fight.interruptions)
        for who_id in (*each.waiting, each.turn)
        if who_id
    ]
    phase = fight.interruptions[0].phase if fight.interruptions else fight.phase
    is_in_turns = frame.model.ruleset.machine.phases[phase].stage is Stage.TURNS
    later = []
    if is_in_turns or (fight.turn is not None and not fight.interruptions):
        in_order = [who.id for who in fight.order if who.id not in fight.delayed]
        later = [
            each
            for each in (*in_order, *fight.delayed)
            if each not in fight.acted and not fight.combatants[each].opponents
        ]
    ids = dict.fromkeys(
        each
        for each in (*first, *later)
        if each != fight.turn and (fight.turn or each not in frame.actors)
    )
    coming = list(filter(frame.model.ruleset.takes_turns, [fight.combatants[each] for each in ids]))
    # One who reacts may be next too. The turn that it has broken into comes between.
    if fight.turn and fight.turn not in frame.actors and coming and coming[0].id in frame.actors:
        coming.insert(0, fight.combatants[fight.turn])
    return coming
