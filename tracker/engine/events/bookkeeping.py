"""Events that are no part of the story: notes, settings and half-answered steps."""

from typing import Literal

from tracker.dice.modes import DiceMode
from tracker.dice.results import DiceResult
from tracker.dice.rolling import ExpressionResult
from tracker.engine.combatants.sheet import SavedOptions
from tracker.engine.events.base import event
from tracker.engine.pending import Autopilot, KeptDice, QuestionKey, RuleCommand
from tracker.engine.state import Fight


@event
class Noted:
    text: str
    by_gm: bool = True  # False for the tracker's own remarks.
    is_reminder: bool = False  # Of something that the GM must now do.
    is_public: bool = False  # The GM's narration, for the players too.
    kind: Literal["noted"] = "noted"

    def apply(self, fight: Fight) -> None:
        """Changes nothing, since the event is only for the log."""


@event
class NotesSet:
    """Gives the fight its encounter's notes."""

    text: str
    kind: Literal["notes"] = "notes"

    def apply(self, fight: Fight) -> None:
        fight.notes = self.text


@event
class DiceRolled:
    rolled: ExpressionResult
    kind: Literal["rolled"] = "rolled"

    def apply(self, fight: Fight) -> None:
        """Changes nothing, since the event is only for the log."""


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
    options: SavedOptions
    summary: str
    kind: Literal["options"] = "options"

    def apply(self, fight: Fight) -> None:
        fight.options, fight.needs_upkeep = self.options, True
        fight.apply_house_rules()
        for each in fight.order:
            each.cache = None
            fight.refresh_conditions(each)


@event
class AnswerStored:
    """An answer to a step that still waits for more."""

    key: QuestionKey
    answer: DiceResult | str
    kind: Literal["held"] = "held"

    def apply(self, fight: Fight) -> None:
        fight.pending_answers[self.key] = self.answer


@event
class AnswerRemoved:
    key: QuestionKey
    used: bool  # False when its question is no longer asked.
    kind: Literal["released"] = "released"

    def apply(self, fight: Fight) -> None:
        del fight.pending_answers[self.key]


@event
class PendingCommandsChanged:
    commands: tuple[RuleCommand, ...]
    kind: Literal["errands"] = "errands"

    def apply(self, fight: Fight) -> None:
        fight.pending_commands = self.commands


@event
class DiceKept:
    """Keeps the dice that fell before an `amend`, to count again if their questions come."""

    dice: KeptDice
    kind: Literal["dice-kept"] = "dice-kept"

    def apply(self, fight: Fight) -> None:
        fight.kept_dice = self.dice


@event
class KeptDieUsed:
    index: int
    kind: Literal["kept-die-used"] = "kept-die-used"

    def apply(self, fight: Fight) -> None:
        fight.kept_dice = fight.kept_dice[: self.index] + fight.kept_dice[self.index + 1 :]


@event
class AutopilotSet:
    autopilot: Autopilot | None = None
    kind: Literal["autopilot"] = "autopilot"

    def apply(self, fight: Fight) -> None:
        fight.autopilot = self.autopilot
