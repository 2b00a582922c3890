"""A roll's faces and modifiers as text."""

from collections.abc import Iterable

from tracker.engine.rolls import Modifier, RollResult
from tracker.text import signed


def faces_text(roll: RollResult) -> str:
    """With the dice named, unless the faces simply add up to what they showed."""
    shown = roll.shown
    if shown.by_type:
        return "".join(f"[{f'{amount} {kind}'.strip()}]" for amount, kind in shown.by_type)
    if not shown.faces:
        return f"[{shown.total} on {roll.dice}]" if roll.dice else f"[{shown.total}]"
    faces = "".join(f"[{face}]" for face in shown.faces)
    return faces if sum(shown.faces) == shown.total else f"{faces} ({shown.total} on {roll.dice})"


def modifiers_text(modifiers: Iterable[Modifier]) -> str:
    return " ".join(f"{signed(amount)} {name}" for name, amount in modifiers)
