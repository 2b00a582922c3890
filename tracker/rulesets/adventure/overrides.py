"""The GM's ways round the line: place, pair, free and flank."""

from tracker.engine.events import Event
from tracker.engine.events.combat import Paired, Unpaired
from tracker.engine.events.combatant import Changed, Marked, Moved
from tracker.engine.ruleset import RangeBand
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import RuleCommand, pair_of
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES
from tracker.rulesets.adventure.locks import BANDS, REACH, heading, nearest
from tracker.rulesets.common.attacks import check_enemies, check_in_play
from tracker.rulesets.common.commands import named, number_in
from tracker.rulesets.common.rounds import enemies


def place(fight: Fight, command: RuleCommand) -> list[Event]:
    if len(command.words) + len(command.numbers) > 1:
        raise Refusal("Give a place in metres or one band.")
    band = next((band for band in BANDS if band.name in command.words), None)
    places = {
        who.id: _place_in(fight, who, band)
        if band
        else number_in(command, "a place in metres", -MAX_METRES, MAX_METRES)
        for who in named(fight, command)
    }
    events: list[Event] = [
        Moved(number, fight.combatants[number].position, metres, on_foot=False)
        for number, metres in places.items()
    ]
    after = {who.id: who.position for who in fight.order} | places
    parted = tuple(
        (one, other)
        for one, other in fight.pairs
        if (one in places or other in places) and abs(after[one] - after[other]) > REACH
    )
    return [*events, Unpaired(parted)] if parted else events


def _place_in(fight: Fight, who: Combatant, band: RangeBand) -> int:
    foes = enemies(fight, who)
    if not (enemy := nearest(who, foes)):
        raise Refusal(f"{who.name} has no enemy in sight to measure a band from. Give metres.")
    away = -heading(fight, who)
    if band.up_to == REACH:
        return enemy.position + away * band.typical
    # Beyond the outermost, so that no other enemy is nearer than the band says.
    return away * (max(away * foe.position for foe in foes) + band.typical)


def pair(fight: Fight, command: RuleCommand) -> list[Event]:
    two = [check_in_play(who) for who in named(fight, command)]
    if fight.decided:
        raise Refusal("The fight is decided. Add or revive an enemy to reopen it.")
    events: list[Event] = [Marked(who.id, "free", on=False) for who in two if "free" in who.marks]
    events += [Changed(who.id, "flanking", None) for who in two if who.flanking is not None]
    return [*events, Paired((pair_of(*command.who),), by_gm=True)]


def free(fight: Fight, command: RuleCommand) -> list[Event]:
    marks = [Marked(check_in_play(who).id, "free") for who in named(fight, command)]
    return [*marks, *_unpaired(fight, command.who)]


def flank(fight: Fight, command: RuleCommand) -> list[Event]:
    who, target = named(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "flanking", target.id), *_unpaired(fight, (who.id,))]


def _unpaired(fight: Fight, numbers: tuple[int, ...]) -> list[Event]:
    pairs = tuple(pair for pair in fight.pairs if set(pair) & set(numbers))
    return [Unpaired(pairs)] if pairs else []
