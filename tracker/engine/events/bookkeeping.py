"""Events of the table rather than of the story: notes, settings and half-answered steps."""

from typing import Literal

from tracker.dice.results import Throw
from tracker.dice.rolling import Rolled
from tracker.engine.events.base import event
from tracker.engine.state import Fight, Options
from tracker.engine.values import Autopilot, Command, DiceMode, Topic


@event
class Noted:
    text: str
    by_gm: bool = True  # False for the tracker's own remarks.
    kind: Literal["noted"] = "noted"

    def apply(self, fight: Fight) -> None:
        """It is only for the log."""


@event
class DiceRolled:
    rolled: Rolled
    kind: Literal["rolled"] = "rolled"

    def apply(self, fight: Fight) -> None:
        """It is only for the log."""


@event
class Configured:
    dice_mode: DiceMode | None = None
    seed: int | None = None
    kind: Literal["configured"] = "configured"

    def apply(self, fight: Fight) -> None:
        fight.dice_mode = self.dice_mode or fight.dice_mode
        fight.seed = fight.seed if self.seed is None else self.seed


@event
class OptionsChanged:
    options: Options
    summary: str
    kind: Literal["options"] = "options"

    def apply(self, fight: Fight) -> None:
        fight.options, fight.disturbed = self.options, True
        for each in fight.order:
            each.derived = None


@event
class Held:
    topic: Topic
    answer: Throw | str
    kind: Literal["held"] = "held"

    def apply(self, fight: Fight) -> None:
        fight.held[self.topic] = self.answer


@event
class Released:
    topic: Topic
    used: bool  # False when its question is no longer asked.
    kind: Literal["released"] = "released"

    def apply(self, fight: Fight) -> None:
        del fight.held[self.topic]


@event
class ErrandsChanged:
    errands: tuple[Command, ...]
    kind: Literal["errands"] = "errands"

    def apply(self, fight: Fight) -> None:
        fight.errands = self.errands


@event
class AutopilotSet:
    autopilot: Autopilot | None = None
    kind: Literal["autopilot"] = "autopilot"

    def apply(self, fight: Fight) -> None:
        fight.autopilot = self.autopilot
