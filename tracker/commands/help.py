"""The help that `--plain` prints and the app shows."""

from tracker.commands.vocabulary import offered_commands
from tracker.session.session import Session

WHO_HELP = (
    "WHO is a name or its start, a tag (O6), a card's number (#3), a pattern (gob*), a side or a "
    "comma list."
)
ANSWERS_HELP = (
    "A roll is answered by its total (9), its faces (4 5) or its total with modifiers (=12), and a "
    "choice by its letter or name."
)

_MOST_USED = (
    "next", "round", "move", "attack", "use", "damage", "heal", "condition", "clear",
    "add", "set", "roll", "undo", "status", "quit",
)  # fmt: skip


def phase_rule(session: Session) -> str:
    return session.ruleset.machine.phases[session.fight.phase].help


def house_rules(session: Session) -> str:
    options = session.fight.options.model_dump()
    rules = ", ".join(f"{name} {str(value).lower()}" for name, value in options.items())
    return f"Dice: {session.fight.dice_mode}." + (f" House rules: {rules}." if rules else "")


def command_groups(session: Session) -> dict[str, list[tuple[str, str]]]:
    """Returns each command's usage and summary, under a title. The most used come first."""
    rows = {name: (spec.usage, spec.summary) for name, spec in offered_commands(session).items()}
    first = [rows.pop(name) for name in _MOST_USED if name in rows]
    return {"Most used": first, "The others": list(rows.values())}
