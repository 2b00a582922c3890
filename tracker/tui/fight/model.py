"""The state of the fight screen. Modes, overlays and actions change it, and the panes draw it."""

from collections.abc import Callable

from tracker.commands.parser import run_input
from tracker.commands.spec import Command, Outcome
from tracker.commands.vocabulary import rule_command
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Accept, Choice, Reply, TypedDice
from tracker.engine.ruleset import RangeRules, Ruleset
from tracker.engine.state import EXPLORE, Fight
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart
from tracker.session.session import Session
from tracker.text import printable
from tracker.tui.fight.interfaces import Mode, Overlay
from tracker.tui.fight.keymap import Keymap
from tracker.tui.fight.log_view import LogView
from tracker.tui.fight.odds_cache import OddsCache
from tracker.tui.forecaster import Forecaster, can_forecast
from tracker.tui.host import Host
from tracker.tui.map_drawing import Viewport
from tracker.tui.widgets.messages import ShowsMessages
from tracker.views.gm import by_side
from tracker.views.lines import Span
from tracker.views.prompt import choice_letters

_SLICE_SECONDS = 0.05  # Of work on a long step, between looks at the keyboard.


class FightModel(ShowsMessages):
    def __init__(
        self,
        session: Session,
        host: Host,
        keymap: Keymap,
        notices: list[str],
        on_request: Callable[[Outcome], None],
    ) -> None:
        """`on_request` carries out what only the screen can, such as `help`."""
        self.session, self.host, self.keymap = session, host, keymap
        self.mode: Mode | None = None
        self.overlay: Overlay | None = None
        self.selected: int | None = None
        self.in_view: int | None = None  # The card to scroll to.
        self.seen_as: dict[int, str] = {}  # The players' names, where they differ from the GM's.
        self.life_lost: dict[int, int] = {}  # In the last change of anybody's life.
        self.is_map_enlarged = False
        self.map_view: Viewport | None = None  # As last drawn.
        self.typed_lines: list[str] = []
        self.notices = notices  # Warnings from start-up, which the help page lists.
        self.messages = [Span(text, "warning") for text in notices]  # Until the next key.
        self.log = LogView(session)
        self.odds = OddsCache(lambda: host.post(host.redraw))
        self.forecaster = Forecaster(host.post, host.redraw)
        self._on_request = on_request
        session.max_seconds_at_once = _SLICE_SECONDS
        session.takes_idle_steps = True

    @property
    def fight(self) -> Fight:
        return self.session.fight

    @property
    def ruleset(self) -> Ruleset:
        return self.session.ruleset

    @property
    def ranges(self) -> RangeRules | None:
        return self.ruleset.ranges_in(self.fight)

    @property
    def suggested(self) -> RuleCommand | None:
        return self.session.suggested_command

    @property
    def is_exploring(self) -> bool:
        return self.fight.phase == EXPLORE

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
        """Those whom the open question is for."""
        fight, question = self.fight, self.session.question
        if isinstance(question, Choice):
            return question.who
        if fight.attack and not fight.pending_commands:
            if fight.turn is not None:
                return (fight.turn,)
            return tuple(blow.striker for blow in fight.blows) or fight.attack.both
        return question.involved[:1] if question else ()

    def run(self, given: Command | RuleCommand | Reply, dice: TypedDice | None = None) -> bool:
        """False if it is refused. The mode then stays, so that what was typed can be mended."""
        try:
            parsed = rule_command(given, self.session) if isinstance(given, RuleCommand) else given
            outcome = run_input(self.session, parsed, dice)
        except Refusal as refusal:
            self.show_message(refusal, "bad")
            return False
        self.mode = None
        if isinstance(parsed, Command) and self.selected in parsed.targets:
            self.in_view = self.selected
        if outcome.notice and not (self.overlay and isinstance(parsed, Accept)):
            self.show_message(outcome.notice)
        while self.session.library.warnings:
            self.show_message(self.session.library.warnings.pop(), "warning")
        if outcome.request:
            self._on_request(outcome)
        if self.session.long_step:
            self.host.run_long_step()
        return True

    def continue_long_step(self) -> None:
        with self.showing_refusals():
            self.session.continue_long_step()

    def cancel_long_step(self) -> None:
        self.session.cancel_long_step()
        self.show_message("Stopped. The fight is as it was before.", "warning")

    def run_on_card(self, command: RuleCommand) -> None:
        """Nothing was typed, so the GM is told whom it was done to."""
        if self.run(command) and not self.messages:
            name = self.fight.combatants[command.who[0]].name
            self.show_message(f"{command.name} {name}   ({self.keymap.label('undo')} undoes it)")

    def show_message(self, message: object, role: str = "good") -> None:
        self.messages.append(Span(printable(str(message)), role))

    def show_overlay(self, overlay: Overlay) -> None:
        self.close_overlay()
        self.overlay = overlay

    def close_overlay(self) -> None:
        if overlay := self.overlay:
            self.overlay = None
            overlay.close()

    def selected_card(self) -> Combatant | None:
        """The selected combatant. If there is none, the GM is shown a message."""
        if self.selected is None:
            self.show_message("There is nobody here yet. Add somebody first.", "bad")
            return None
        return self.fight.combatants[self.selected]

    def select(self, who_id: int | None) -> None:
        self.selected = self.in_view = who_id

    def move_selection(self, step: int) -> None:
        ids = [who.id for who in by_side(self.fight)]
        if self.selected in ids:
            self.select(ids[(ids.index(self.selected) + step) % len(ids)])

    def select_next_actor(self) -> None:
        attack = self.fight.attack
        if ids := list(dict.fromkeys([*self.actors, *(attack.both if attack else ())])):
            index = ids.index(self.selected) + 1 if self.selected in ids else 0
            self.select(ids[index % len(ids)])

    def request_forecast(self) -> None:
        start = ForecastStart(self.fight, self.ruleset)
        if self.host.settings.forecast and self.session.question and can_forecast(start):
            self.forecaster.request([start])
        else:
            self.forecaster.cancel()

    def close(self) -> str:
        """Says where the fight is saved."""
        self.close_overlay()
        self.forecaster.close()
        return self.session.close()
