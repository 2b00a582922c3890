"""The fight as it stands, as the players see it."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.battlefield.squares import ROW_STRIDE, place_at
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.rules.questions import Question
from tracker.engine.state import EXPLORE
from tracker.saves.history import History
from tracker.views.abilities import ability_label
from tracker.views.lines import side_mark
from tracker.views.maps import UNKNOWN, MapPicture, Token, picture_as_text, tokens_of
from tracker.views.players.story import seen_verdict
from tracker.views.players.turns import seen_turn
from tracker.views.players.witness import Witness, current_witness
from tracker.views.players.zones import zones_in_words, zones_on_map
from tracker.views.tags import tags_for
from tracker.views.wording import condition_text, place_text


class SeenCombatant(NamedTuple):
    name: str
    side: str
    role: str  # Its side's colour.
    mark: str
    life: tuple[int, int] | None  # Only the party's.
    health: str
    status: str
    place: str
    conditions: list[str]
    abilities: list[str]  # Only the party's.
    opponents: list[str]
    acts: bool
    tag: str
    spot: int | None  # Where it stands, if on the line.
    flags: tuple[str, ...] = ()  # Only the party's, such as death saves and temporary life.
    is_player: bool = False
    square: Place | None = None  # Where it stands, if on a map.


class PlayersView(NamedTuple):
    name: str
    round: int
    life_unit: str
    now: str
    next: str
    combatants: list[SeenCombatant]
    zones: list[str]  # In words, where there is no map to show them.


def health_of(who: Combatant) -> str:
    if who.status == "fled" and not who.in_party:  # They do not see it recover.
        return "gone"
    if not who.life or who.status in ("dead", "unconscious"):
        return "down"
    if who.life == who.max_life:
        return "unhurt"
    return "badly hurt" if who.is_badly_hurt else "hurt"


def open_conditions(who: Combatant) -> list[str]:
    return [condition_text(each) for each in who.conditions if not each.is_secret]


def players_view(history: History, question: Question | None = None) -> PlayersView:
    """Returns the view. With the open question, it also names who rolls outside any turn."""
    fight, ruleset, witness = history.fight, history.ruleset, current_witness(history)
    names = {
        who.id: witness.names[who.id]
        for who in fight.present()
        if witness.sees(who.id) and who.dormant != "done"
    }
    opponents: dict[int, list[str]] = {who_id: [] for who_id in names}
    for one, other in ruleset.facing(fight):
        if one in names and other in names:
            opponents[one].append(names[other])
            opponents[other].append(names[one])
    acting, following, doing = seen_turn(history, witness, question)

    def against(ids: Iterable[int]) -> str:
        return " against ".join(names[who_id] for who_id in ids if who_id in names)

    tags, is_on_line = _tags(witness), fight.battlefield.has_distances and not fight.map
    combatants = [
        SeenCombatant(
            names[who.id],
            who.side,
            witness.role_of(who.id),
            side_mark(who.side, witness.other_sides),
            (who.life, who.max_life) if who.in_party else None,
            health_of(who),
            who.status,
            place_text(fight, who),
            [] if witness.has_fled(who.id) else open_conditions(who),
            [ability_label(ability) for ability in who.chosen_abilities if who.in_party],
            opponents[who.id],
            who.id in acting,
            tags[who.id],
            fight.battlefield.place_of(who) if is_on_line else None,
            tuple(ruleset.card_flags(fight, who)) if who.in_party else (),
            who.player,
            fight.map.place_of(who) if fight.map and who.status != "fled" else None,
        )
        for who in fight.order
        if who.id in names
    ]
    now = seen_verdict(witness, fight.winner) if fight.decided else against(acting)
    if fight.phase == EXPLORE:
        now, following = now or "Exploring", ()
    return PlayersView(
        fight.name,
        fight.round,
        ruleset.life_unit,
        f"{now}: {doing}" if doing else now,
        against(following),
        combatants,
        zones_in_words(fight, witness),
    )


def players_picture(history: History) -> MapPicture | None:
    """None without a map, and until a PC has seen some of it. It is cut to what they know."""
    witness = current_witness(history)
    ground = history.fight.map
    if not (ground and witness.sight and (known := witness.sight.known_squares())):
        return None
    tags, tokens = _tags(witness), dict[Place, Token]()
    for who in sorted(history.fight.present(), key=lambda who: who.is_active):
        if witness.sees(who.id) and who.status != "fled":
            tokens |= tokens_of(ground, who, tags[who.id], witness.role_of(who.id))
    # One who is large is drawn whole, even if they see only a part of it.
    shown = [*known, *[place for place, token in tokens.items() if token.size > 1]]
    top, bottom = min(shown) // ROW_STRIDE, max(shown) // ROW_STRIDE
    left, right = (
        min(place % ROW_STRIDE for place in shown),
        max(place % ROW_STRIDE for place in shown),
    )
    tiles = [
        "".join(known.get(place_at(row, column), UNKNOWN) for column in range(left, right + 1))
        for row in range(top, bottom + 1)
    ]
    return MapPicture(tiles, tokens, top, left, zones=zones_on_map(history.fight, witness))


def players_map_lines(history: History) -> list[str]:
    picture = players_picture(history)
    return picture_as_text(picture) if picture else []


def _tags(witness: Witness) -> dict[int, str]:
    return dict(zip(witness.names, tags_for(tuple(witness.names.values())), strict=True))


def describe_seen(seen: SeenCombatant, life_unit: str) -> list[str]:
    parts = [f"{seen.life[0]}/{seen.life[1]} {life_unit}" if seen.life else seen.health]
    if seen.status != "active":
        parts.append(seen.status)
    if seen.place:
        parts.append(f"at {seen.place}")
    if seen.opponents:
        parts.append(f"fights {', '.join(seen.opponents)}")
    return [*parts, *seen.flags, *seen.conditions, *seen.abilities]
