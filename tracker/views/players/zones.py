"""The zones that the players can see."""

from tracker.engine.state import Fight
from tracker.engine.zones import Zone
from tracker.text import join_words
from tracker.views.maps import DrawnZone, drawn_zones, squares_in
from tracker.views.players.witness import Witness
from tracker.views.triggers import stretch_in_words


def zones_on_map(fight: Fight, witness: Witness) -> tuple[DrawnZone, ...]:
    """Returns the parts of the zones that a PC now has in sight."""
    if not ((ground := fight.map) and (sight := witness.sight)):
        return ()
    return drawn_zones(
        (witness.zone_names[zone.number], filter(sight.sees_square, squares_in(ground, area)))
        for zone in _open_zones(fight, witness)
        if (area := fight.area_of(zone))
    )


def zones_in_words(fight: Fight, witness: Witness) -> list[str]:
    """Returns where each zone lies on the line, or who is in it if there are no distances."""
    told = []
    for zone in [] if fight.map else _open_zones(fight, witness):
        name = witness.zone_names[zone.number]
        if area := fight.area_of(zone):
            told.append(f"{name}: {stretch_in_words(fight, area)}")
        elif inside := [witness.names[each] for each in zone.members if witness.sees(each)]:
            told.append(f"{name}: on {join_words(inside)}")
    return told


def _open_zones(fight: Fight, witness: Witness) -> list[Zone]:
    """Leaves out a zone that moves with somebody unseen, since it would show where that one is."""
    return [zone for zone in fight.zones if zone.anchor is None or witness.sees(zone.user)]
