"""The fight screen's one state machine. Every key goes through it, in order, with no waiting."""

from collections.abc import Callable
from typing import Protocol

from tracker.commands.parser import choice_letters
from tracker.config.settings import Settings
from tracker.engine.questions import Choice
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Phase, RuleCommand
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart
from tracker.session.session import Session
from tracker.text import printable
from tracker.tui.fight.keymap import Keymap
from tracker.tui.fight.modes import CommandLineMode, DiceEntryMode, Mode, MoveMode, aim_or_pick_pair
from tracker.tui.fight.odds_cache import OddsCache
from tracker.tui.fight.overlays.base import Overlay
from tracker.tui.fight.panes.log import Log
from tracker.tui.forecaster import Forecaster
from tracker.views.lines import Span
from tracker.views.prompt import prompt_for


class Host(Protocol):
    """What the desk needs of the app."""

    settings: Settings

    def post(self, callback: Callable[[], None]) -> None: ...
    def redraw(self) -> None: ...
    def exit(self) -> None: ...
    def go_home(self) -> None: ...
    def next_fight(self) -> None: ...
    def next_theme(self) -> str: ...


class FightController:
    def __init__(self, session: Session, host: Host, notices: list[str]) -> None:
        self.session: Session = session
        self.host: Host = host
        self.keymap = Keymap(host.settings.keys)
        self.mode: Mode | None = None
        self.overlay: Overlay | None = None
        self.selected: int | None = None
        self.in_view: int | None = None  # The card to scroll to.
        self.lines_typed: list[str] = []
        self.notices = [*notices, *self.keymap.warnings]  # The help keeps them.
        self.messages = [Span(text, "warning") for text in self.notices]
        self.log: Log = Log(session)
        self.odds = OddsCache(lambda: host.post(host.redraw))
        self.forecaster = Forecaster(host.post, host.redraw)
        self._follow_fight(was_over=False)

    @property
    def fight(self) -> Fight:
        return self.session.fight

    @property
    def suggested(self) -> RuleCommand | None:
        """On a turn that is still open, what Space would do."""
        question = self.session.question
        return question.command if isinstance(question, Choice) else None

    @property
    def choice_letters(self) -> dict[str, str]:
        """They outrank the hotkeys, except on a turn."""
        question = self.session.question
        return (
            choice_letters(question)
            if isinstance(question, Choice) and not question.command
            else {}
        )

    @property
    def actors(self) -> tuple[int, ...]:
        fight, question = self.fight, self.session.question
        if isinstance(question, Choice):
            return question.who
        if fight.attack and not fight.pending_commands:
            return fight.attack[:2] if fight.turn is None else (fight.turn,)
        return ((question.who,) if question.who else question.about[:1]) if question else ()

    def handle_key(self, key: str) -> None:
        self.messages = []
        if self.overlay and self.overlay.handle_key(key):
            return
        if mode := self.mode:
            if key == "escape":
                mode.cancel()
            elif mode.handle_key(key):
                return
            self.mode = None
        if key in self.choice_letters:
            self.run(self.choice_letters[key])
        elif key.isdigit():
            self.mode = DiceEntryMode(self, prompt_for(self.session).typed or "dice", key)
        elif action := self.keymap.actions.get(key):
            action.run(self)

    def paste(self, text: str) -> None:
        text = printable(text.strip("\r\n"))
        if self.overlay and self.overlay.paste(text):
            return
        if not isinstance(self.mode, CommandLineMode):
            self.mode = CommandLineMode(self)
        self.mode.paste(text)

    def run(self, line: str, dice: str = "") -> bool:
        """A refusal leaves what was typed in place, to be mended."""
        before = self.session.now
        try:
            _, notice, request = self.session.enter(line, dice)
        except Refusal as refusal:
            self.tell(refusal, "bad")
            return False
        self.mode = None
        if notice and (line or not self.overlay):
            self.tell(notice)
        while self.session.library.warnings:
            self.tell(self.session.library.warnings.pop(), "warning")
        if self.session.now is not before:
            self._follow_fight(before.fight.phase is Phase.OVER)
            self.log.to_end()
            self.ask_forecast()
        if request == "quit":
            self.host.exit()
        elif request:
            self.show(request)
        return True

    def tell(self, text: object, role: str = "good") -> None:
        self.messages.append(Span(printable(str(text)), role))

    def show(self, name: str) -> None:
        from tracker.tui.fight.overlays.catalogue import OVERLAYS

        self.dismiss()
        self.overlay = OVERLAYS[name](self)

    def dismiss(self) -> None:
        if overlay := self.overlay:
            self.overlay = None
            overlay.close()

    def close(self) -> str:
        self.dismiss()
        self.forecaster.close()
        return self.session.close()

    def card(self) -> Combatant | None:
        if self.selected is None:
            self.tell("There is nobody here yet. Add somebody first.", "bad")
            return None
        return self.fight.combatants[self.selected]

    def select(self, number: int | None) -> None:
        self.selected = self.in_view = number

    def select_by(self, step: int) -> None:
        numbers = [who.id for who in self.fight.present()]
        if self.selected in numbers:
            self.select(numbers[(numbers.index(self.selected) + step) % len(numbers)])

    def select_actor(self) -> None:
        actors = [*self.actors, *(self.fight.attack or ())[:2]]
        if actors := list(dict.fromkeys(actors)):
            place = actors.index(self.selected) + 1 if self.selected in actors else 0
            self.select(actors[place % len(actors)])

    def nudge(self, way: str) -> None:
        if not (suggested := self.suggested):
            self.tell("The range selector works while somebody has a turn.", "muted")
        elif self.session.ruleset.ground:
            self.mode = MoveMode(self, suggested)
        else:
            aim_or_pick_pair(self)
        if self.mode:
            self.mode.handle_key(way)

    def ask_forecast(self) -> None:
        if self.host.settings.forecast and self.session.question and not self.fight.decided:
            self.forecaster.ask([ForecastStart(self.fight)])
        else:
            self.forecaster.drop()

    def _follow_fight(self, was_over: bool) -> None:
        fight = self.fight
        chosen = fight.combatants.get(self.selected or 0)
        if not chosen or chosen.removed:
            present = fight.present()
            later = [who for who in present if not chosen or who.rank > chosen.rank]
            self.selected = (later or present[-1:])[0].id if present else None
        ruled_on = f"#{self.selected}" in self.session.history.steps[-1].said.split()
        self.in_view = self.selected if ruled_on or not self.actors else self.actors[0]
        if fight.phase is not Phase.OVER:
            self.dismiss()
        elif not was_over:
            self.show("summary")
