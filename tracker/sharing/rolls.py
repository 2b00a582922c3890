"""A player's roll in words: what is asked, what fell, and what came of it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tracker.dice.results import DiceResult, roll_dice
from tracker.engine.events import Event, abilities, bookkeeping, combat, combatant
from tracker.engine.rules.questions import TOTAL, RollRequest
from tracker.saves.past_rolls import rolls_in
from tracker.session.session import Session
from tracker.sharing.snapshot import AskedRoll
from tracker.text import format_number, join_words
from tracker.views.players.story import check_in_words, without_difficulty
from tracker.views.players.witness import Witness, current_witness

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_KEPT_DICE = re.compile(r"([0-9]+)(d[0-9]+)k([hl]?)([0-9]*)")
_POOL = re.compile(r"([0-9]*)(d[0-9]+)")


class FallenRoll(NamedTuple):
    request: RollRequest
    shown: DiceResult


def dice_in_words(dice: str) -> str:
    """Returns `roll two d20 and take the lower` for `2d20kl1`."""

    def number(digits: str) -> str:
        return _NUMBERS[int(digits or 1)] if int(digits or 1) < len(_NUMBERS) else digits

    if kept := _KEPT_DICE.fullmatch(dice):
        count, die, end, how_many = kept.groups()
        which = ("low" if end == "l" else "high") + ("er" if count == "2" else "est")
        taken = which if how_many in ("", "1") else f"{number(how_many)} {which}"
        return f"roll {number(count)} {die} and take the {taken}"
    if pool := _POOL.fullmatch(dice):
        return f"roll {number(pool[1])} {pool[2]}"
    return f"roll {dice}" if dice else ""


def asked_roll(session: Session, request: RollRequest) -> AskedRoll:
    witness, firing = current_witness(session.history), session.stepper.firing
    others = [witness.names[each] for each in request.about if witness.sees(each)]
    is_secret = firing and firing.set_off  # A label may name a trigger that is yet to be told.
    about = request.purpose if is_secret else without_difficulty(request.label or request.purpose)
    attack, kind = session.fight.attack, "roll"
    is_test = not (firing or session.fight.blows or session.fight.pending_commands)
    if attack and is_test and attack.style != "melee" and request.who in attack.both:
        kind = "attack" if request.who == attack.attacker else "defence"
    return AskedRoll(
        f"{about} against {join_words(others)}" if others else about,
        request.dice,
        request.own_bonus,
        request.takes_any_total or not request.dice,
        kind,
        dice_in_words(request.dice),
        len(roll_dice(request.dice, lambda _: 1).faces) if request.dice else 0,
        () if request.dice else request.damage_types,
        kind == "attack" and request.called == TOTAL and bool(session.ruleset.find_command("crit")),
    )


def fallen_roll(request: RollRequest, events: Sequence[Event]) -> FallenRoll | None:
    """Finds the dice that answered the request, among the events that the answer led to."""
    for event in events:
        match event:
            case bookkeeping.AnswerStored(key, DiceResult() as shown) if (
                key.who[0] == request.who and key.purpose == request.purpose
            ):
                return FallenRoll(request, shown)
        if own := _own_dice(request, event):
            return FallenRoll(request, own[-1])
    return None


def _own_dice(request: RollRequest, event: Event) -> list[DiceResult]:
    asked = (request.who, request.purpose, request.dice)
    return [roll.shown for roll in rolls_in(event)[0] if roll[:3] == asked]


def roll_in_words(roll: FallenRoll) -> str:
    """Returns the dice and the total, as in `Test: you rolled 5 and 4, +3, total 12.`"""
    request, shown = roll
    faces = join_words([str(face) for face in shown.faces] or [format_number(shown.total)])
    parts = [f"you rolled {faces}"] if shown.faces or request.own_bonus else []
    parts += [f"{request.own_bonus:+}"] if request.own_bonus else []
    parts.append(f"total {format_number(shown.total + request.own_bonus)}")
    return f"{request.purpose[:1].upper()}{request.purpose[1:]}: {', '.join(parts)}."


def outcome_of(roll: FallenRoll, events: Sequence[Event], witness: Witness) -> str | None:
    """Says what came of the roll, or returns None if these events do not settle it."""
    me = roll.request.who
    for index, event in enumerate(events):
        if roll.shown not in _own_dice(roll.request, event):
            continue
        match event:
            case combat.Tested(attack, blows=blows):
                hits = any(blow.striker == me for blow in blows)
                is_hit = any(blow.target == me for blow in blows)
                if blows:
                    return " ".join(["You hit!"] * hits + ["You are hit."] * is_hit)
                if attack.style == "melee":
                    return "Nobody is hit."
                return "You miss." if attack.attacker == me else "It misses you."
            case combat.Checked((who,), is_public=True) if witness.sees(who):
                return f"{witness.names[who]} {check_in_words(event)}."
            case combatant.LifeChanged():
                return _changes_of_life([event], witness)
            case abilities.AmountRolled():
                return _changes_of_life(events[index:], witness)
        return ""
    return None


def _changes_of_life(events: Sequence[Event], witness: Witness) -> str:
    changes = [each for each in events if isinstance(each, combatant.LifeChanged)]
    return " ".join(
        f"{witness.names[each.who]} {'recovers' if each.change == 'heal' else 'takes'} "
        f"{each.amount}."
        for each in changes
        if each.cause == changes[0].cause and witness.sees(each.who)
    )
