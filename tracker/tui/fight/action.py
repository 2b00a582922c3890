"""One row of the table of actions."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.tui.fight.model import FightModel


def _never(model: FightModel) -> bool:
    return False


class Action(NamedTuple):
    id: str  # Its name in the settings file.
    keys: tuple[str, ...]
    help: str
    run: Callable[[FightModel], object]
    in_footer: Callable[[FightModel], bool] = _never
    needs: str = ""  # A command that the game must have.
    needs_map: bool = False
    needs_triggers: bool = False  # Or zones.
    label: str = ""  # What the footer calls it, if not by its id.

    def is_available(self, model: FightModel) -> bool:
        if self.needs_map and not model.fight.map:
            return False
        if self.needs_triggers and not (model.fight.has_triggers or model.fight.zones):
            return False
        return not self.needs or model.ruleset.find_command(self.needs) is not None
