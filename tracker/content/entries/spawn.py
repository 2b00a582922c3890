"""Turns entries into combatants: counts and life rolled, names numbered, places taken."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from tracker.content.entries.entry import Entry
from tracker.content.entries.numbering import unique_names
from tracker.dice.notation import parse
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import MAX_COMBATANTS, Combatant, Place, Profile
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import DiceRolled, Noted
from tracker.engine.events.combatant import ConditionSet, Joined
from tracker.engine.events.exploring import FellAsleep
from tracker.engine.rules.durations import timed
from tracker.engine.rules.initiative import join
from tracker.engine.rules.life import rolled_life, status_at_zero
from tracker.engine.rulings.checking import mistakes_in
from tracker.engine.rulings.written_conditions import why_only_a_label
from tracker.engine.stepping.stepper import Stepper
from tracker.errors import Refusal
from tracker.text import fold


def spawn(stepper: Stepper, entries: Sequence[Entry]) -> dict[int, Entry]:
    """Adds the entries' combatants to the fight, and returns the entry of each by its id."""
    fight = stepper.fight
    counts = [_roll_count(stepper, entry) for entry in entries]
    total = len(fight.present()) + sum(counts)
    if total > MAX_COMBATANTS:
        raise Refusal(f"That makes {total:,} combatants, and the limit is {MAX_COMBATANTS}.")
    one_each = [entry for entry, count in zip(entries, counts, strict=True) for _ in range(count)]
    used = [*fight.former_names, *(who.name for who in fight.order)]
    names = unique_names([entry.basics.name for entry in one_each], used)
    sides = {fold(side): side for side in fight.sides()}
    starts = [
        entry.start(count)._replace(
            side=sides.setdefault(fold(entry.side), entry.side) if count else ""
        )
        for entry, count in zip(entries, counts, strict=True)
    ]
    places = chain.from_iterable(fight.battlefield.starting_places(starts, fight.present()))
    profiles = [
        _profile(stepper, entry, name, sides[fold(entry.side)], place)
        for entry, name, place in zip(one_each, names, places, strict=True)
    ]
    events = join(fight, stepper.ruleset.initiative_key, profiles)
    stepper.apply_ruling([*events])
    stepper.apply(*[each for event in events for each in _timers(stepper, event)])
    if fight.explores and not fight.round:
        by_entry = groupby(zip(events, one_each, strict=True), lambda each: id(each[1]))
        groups = [[fight.combatants[event.who] for event, _ in group] for _, group in by_entry]
        stepper.apply(
            *[
                FellAsleep(tuple([who.id for who in each]))
                for each in groups
                if not each[0].in_party
            ]
        )
    for entry in entries:
        warnings = [why_only_a_label(label, stepper.ruleset) for label in _labels_in(entry)]
        texts = filter(None, (*entry.notices, *warnings))
        stepper.apply(*[Noted(f"{entry.basics.name}: {text}", by_gm=False) for text in texts])
    for first in {id(entry): event for event, entry in zip(events, one_each, strict=True)}.values():
        who = fight.combatants[first.who]
        stepper.apply(*trigger_warnings(stepper, who, who.abilities))
    return {event.who: entry for event, entry in zip(events, one_each, strict=True)}


def _timers(stepper: Stepper, joined: Joined) -> list[Event]:
    """Starts the time of each condition that ends with some turn, as being surprised does."""
    fight, machine, who = stepper.fight, stepper.ruleset.machine, joined.who
    untimed = [each for each in joined.profile.conditions if each.until and not each.rounds]
    return [ConditionSet(who, timed(fight, machine, at, who, None), quietly=True) for at in untimed]


def trigger_warnings(
    stepper: Stepper, owner: Combatant | None, abilities: Iterable[Ability]
) -> list[Event]:
    """Warns of triggers that were written for another fight, and will do nothing in this one."""
    whose = f"{owner.name}'s " if owner else ""
    return [
        Noted(f"{whose}{ability.name}: {mistake}", by_gm=False, is_reminder=True)
        for ability in abilities
        for _, mistake in mistakes_in(stepper.fight, stepper.ruleset, owner, ability)
    ]


def _labels_in(entry: Entry) -> list[str]:
    """Returns the conditions that the entry has or can set, and that have no effects written."""
    own = [
        each.name
        for each in entry.basics.conditions
        if not (each.effects or each.helpless or each.level)
    ]
    return own + [each.label for each in entry.basics.abilities if each.label]


def _roll_count(stepper: Stepper, entry: Entry) -> int:
    count = entry.basics.count
    if isinstance(count, int):
        return count
    rolled = stepper.roll_expression(parse(count))
    stepper.apply(DiceRolled(rolled._replace(label=f"{entry.basics.name}, how many")))
    return max(0, rolled.total)


def _profile(stepper: Stepper, entry: Entry, name: str, side: str, place: Place) -> Profile:
    basics, fight = entry.basics, stepper.fight
    if isinstance(basics.lp, int):
        max_life, life = basics.lp, basics.lp - basics.wounds
    else:
        max_life, life = rolled_life(stepper.roll_expression(parse(basics.lp)).total, basics.wounds)
    conditions = {each.name: each.resolve(stepper.ruleset) for each in basics.conditions}
    return Profile(
        name=name,
        side=side,
        player=entry.player,
        life=life,
        max_life=max_life,
        sheet=entry.sheet,
        status="active"
        if life or stepper.ruleset.mechanics.stands_at_zero
        else status_at_zero(fight.options, entry.player),
        position=place,
        hidden=basics.hidden or (basics.appears or 0) > max(fight.round, 1),
        appears=basics.appears,
        holds=basics.holds,
        cornered=basics.cornered,
        flees_below=basics.flees_below,
        nature=basics.nature,
        notes=basics.notes,
        known_as=basics.known_as,
        conditions=tuple(conditions.values()),
        entered_as=basics.name,
        abilities=basics.abilities,
        tactics=basics.tactics,
        size=basics.token_size,
        front=basics.at_front,
        resources=basics.pools,
        not_played=basics.left_to_gm,
        texts=basics.named_texts,
        loot=basics.carried_loot,
    )
