"""What a card says, apart from how it is laid out."""

from typing import NamedTuple

from tracker.engine.combatants.combatant import Combatant
from tracker.tui.fight.modes.card_number import CardNumberMode
from tracker.tui.fight.panes.frame_state import ACTOR, FrameState
from tracker.views.abilities import ability_label
from tracker.views.gm import flags, traits
from tracker.views.lines import Span
from tracker.views.maps import TRAP
from tracker.views.triggers import has_had_its_round


class Opponents(NamedTuple):
    names: tuple[str, ...]
    tags: tuple[str, ...]
    role: str


class CardContent(NamedTuple):
    gutter: Span
    name: Span
    number: str  # It stands before the name while the GM picks a card by its number.
    tag: str
    acts: bool
    is_selected: bool
    is_player: bool
    life: int
    max_life: int
    life_lost: int
    life_unit: str
    flags: tuple[str, ...]
    opponents: Opponents | None
    abilities: tuple[Span, ...]
    triggers: str  # The names of those that are armed.
    notes: str
    # An imported creature's notes are long, and would push its armour and attacks off their row.
    has_long_notes: bool
    facts: tuple[str, ...]  # The weapon in use and the armour come first.
    traits: tuple[str, ...]
    distance: tuple[str, ...]  # To the nearest enemy: by its name, and by its tag.


def card_content(frame: FrameState, who: Combatant, size: int) -> CardContent:
    """Without what a card of so many rows has no place for."""
    fight, model, tag = frame.fight, frame.model, frame.tags[who.id]
    acts = who.id in frame.actors
    name_role = f"{frame.role(who)} bold" if who.in_play else "muted"
    opponents = _opponents(frame, who)
    danger = ["in danger"] if who.id == frame.in_danger else []
    return CardContent(
        gutter=_gutter(frame, who),
        name=Span(who.name, ACTOR if acts else name_role),
        number=card_number(frame, who),
        tag=tag,
        acts=acts,
        is_selected=who.id == model.selected,
        is_player=who.player,
        life=who.life,
        max_life=who.max_life,
        life_lost=model.life_lost.get(who.id, 0),
        life_unit=model.ruleset.life_unit,
        flags=(*danger, *flags(fight, who, model.ruleset, model.seen_as.get(who.id))),
        opponents=opponents,
        abilities=_abilities(who),
        triggers=_triggers(frame, who),
        notes=who.notes,
        has_long_notes=bool(model.ruleset.definition),
        facts=tuple(model.ruleset.card_facts(fight, who)) if size > 1 else (),
        traits=tuple(traits(who)),
        distance=_distance_to_enemy(frame, who) if size > 2 and not opponents else (),
    )


def card_number(frame: FrameState, who: Combatant) -> str:
    is_picking = isinstance(frame.model.mode, CardNumberMode)
    return f"{frame.tags[who.id]} {who.id} " if is_picking else ""


def _gutter(frame: FrameState, who: Combatant) -> Span:
    if who.id in frame.actors:
        return Span("▶", "accent bold")
    if who.id == frame.model.selected:
        return Span("»", "text bold")
    return frame.mark(who) if who.is_active else Span("✗" if not who.life else "·", "muted")


def _opponents(frame: FrameState, who: Combatant) -> Opponents | None:
    if not (ids := frame.opponents.get(who.id)):
        return None
    role, ids = frame.role(frame.fight.combatants[ids[0]]), sorted(ids)
    return Opponents(tuple(frame.names(ids)), tuple([frame.tags[each] for each in ids]), role)


def _abilities(who: Combatant) -> tuple[Span, ...]:
    return tuple(
        [
            Span(ability_label(each), "dice" if each.is_available else "muted")
            for each in who.chosen_abilities
        ]
    )


def _triggers(frame: FrameState, who: Combatant) -> str:
    armed = [each for each in who.abilities if each.when and each.is_available]
    names = [each.name for each in armed if not has_had_its_round(frame.fight, each)]
    return f"{TRAP} {', '.join(names)}" if names else ""


def _distance_to_enemy(frame: FrameState, who: Combatant) -> tuple[str, ...]:
    battlefield = frame.fight.battlefield
    enemy = battlefield.nearest(who, frame.fight.enemies_of(who))
    if not (enemy and battlefield.has_distances):
        return ()
    length = f"{battlefield.distance(who, enemy)} {frame.fight.unit}"
    return f"{length} from {enemy.name}", f"{length} from {frame.tags[enemy.id]}"
