"""The recap for a spreadsheet: one row for each roll."""

import csv
import io
from collections.abc import Iterator, Sequence

from tracker.dice.rolling import ExpressionResult
from tracker.engine.events import Event, bookkeeping, combat, combatant
from tracker.engine.rolls import RollResult
from tracker.saves.history import History
from tracker.saves.past_rolls import rolls_in
from tracker.views.players.witness import Witness

_COLUMNS = (
    "round",
    "who",
    "purpose",
    "target",
    "dice",
    "faces",
    "rolled",
    "modifiers",
    "total",
    "rolled_by",
)


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text


def _rolls_with_targets(event: Event) -> list[tuple[RollResult, int | None]]:
    match event:
        case combat.Tested(attack, rolls):
            return [
                (roll, attack.attacker if roll.who == attack.defender else attack.defender)
                for roll in rolls
            ]
        case combatant.LifeChanged(who):
            return [(roll, who) for roll in rolls_in(event)[0]]
    return [(roll, None) for roll in rolls_in(event)[0]]


def as_csv(histories: Sequence[History], for_players: bool) -> str:
    output, columns = io.StringIO(), (*_COLUMNS, "fight") if len(histories) > 1 else _COLUMNS
    output.write(",".join(columns) + "\r\n")
    # Quoted, since a spreadsheet in many countries would split text at a semicolon.
    writer = csv.DictWriter(output, columns, quoting=csv.QUOTE_NONNUMERIC, extrasaction="ignore")
    for history in histories:
        writer.writerows(
            row | {"fight": _as_text(history.name)} for row in _rows(history, for_players)
        )
    return output.getvalue()


def _rows(history: History, for_players: bool) -> Iterator[dict[str, object]]:
    witness = Witness(history)
    names = witness.names if for_players else {who.id: who.name for who in history.fight.order}
    for (event, fight), _ in zip(history.replay(), witness.watch(history.steps), strict=True):
        if isinstance(event, bookkeeping.DiceRolled) and not for_players:
            yield {"round": fight.round} | _free_roll_row(event.rolled)
        for roll, target in _rolls_with_targets(event):
            by_party = roll.who is not None and fight.combatants[roll.who].in_party
            if for_players and not (by_party and witness.sees(roll.who, target)):
                continue
            row = {"round": fight.round} | _row(roll, target, names)
            # What is added to a blow tells of the armour of whoever takes it.
            if for_players and isinstance(event, combatant.LifeChanged) and event.by is not None:
                del row["modifiers"], row["total"]
            yield row


def _row(roll: RollResult, target: int | None, names: dict[int, str]) -> dict[str, object]:
    return {
        "who": "GM" if roll.who is None else _as_text(names[roll.who]),
        "purpose": _as_text(roll.purpose),
        "target": "" if target is None else _as_text(names[target]),
        "dice": _as_text(roll.dice),
        "faces": " ".join(map(str, roll.shown.faces)),
        "rolled": roll.shown.total,
        "modifiers": _as_text(", ".join(f"{name} {amount:+}" for name, amount in roll.modifiers)),
        "total": roll.total,
        "rolled_by": "table" if roll.shown.typed else "app",
    }


def _free_roll_row(rolled: ExpressionResult) -> dict[str, object]:
    return {
        "who": "GM",
        "purpose": _as_text(rolled.label or "roll"),
        "dice": _as_text(rolled.breakdown),
        "total": rolled.total,
        "rolled_by": "app",
    }
