"""The recap for a spreadsheet: one row for each roll."""

import csv
import io
from collections.abc import Iterator

from tracker.engine.events import Event, bookkeeping, combat, combatant
from tracker.engine.values import RollResult
from tracker.saves.history import History
from tracker.views.players import PlayersLog, seen_names
from tracker.views.summary import replay

_COLUMNS = "round,who,purpose,target,dice,faces,rolled,modifiers,total,rolled_by".split(",")  # noqa: SIM905

_Roll = tuple[str, int | None, RollResult]  # Its purpose, its target and its arithmetic.


def _text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text


def _rolls(event: Event) -> Iterator[_Roll]:
    match event:
        case combat.Tested(attack, tallies):
            purpose = "shot" if attack.style == "shot" else "test"
            for tally in tallies:
                target = attack.attacker if tally[0] == attack.defender else attack.defender
                yield _purpose(tally, purpose), target, tally
        case combat.Checked(_, purpose, tallies):
            yield from ((_purpose(tally, purpose), None, tally) for tally in tallies)
        case combatant.LifeChanged(who, cause, tallies=tallies):
            yield from (("damage" if cause == "blow" else cause, who, tally) for tally in tallies)


def _purpose(tally: RollResult, purpose: str) -> str:
    who, dice, *_ = tally
    if who is not None:
        return purpose
    return "tie" if dice.number == 1 else "resistance"


def as_csv(history: History, for_players: bool) -> str:
    end, log = history.fight, PlayersLog(history.fight)
    names = seen_names(end) if for_players else {who.id: who.name for who in end.order}
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    for event, fight in replay(history):
        log.lines([event])
        if isinstance(event, bookkeeping.DiceRolled) and not for_players:
            working, total, label = event.rolled
            row = (fight.round, "GM", _text(label or "roll"), "", _text(working))
            writer.writerow([*row, "", "", "", total, "app"])
        for purpose, target, (who, dice, throw, modifiers, total) in _rolls(event):
            by_party = who is not None and end.combatants[who].in_party
            if for_players and (not by_party or log.involves_hidden(who, target)):
                continue
            # What is added to a blow tells of the armour of whoever takes it.
            bare = for_players and purpose == "damage"
            added = ", ".join(f"{name} {amount:+}" for name, amount in modifiers)
            writer.writerow(
                [
                    fight.round,
                    "GM" if who is None else _text(names[who]),
                    purpose,
                    "" if target is None else _text(names[target]),
                    dice,
                    " ".join(map(str, throw.faces)),
                    throw.total,
                    "" if bare else _text(added),
                    "" if bare else total,
                    "table" if throw.typed else "app",
                ]
            )
    return output.getvalue()
