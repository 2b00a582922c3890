"""The odds for the prompt: at once if that is quick, and otherwise from a thread."""

import threading
from collections.abc import Callable

from tracker.engine.pending import RuleCommand
from tracker.odds.exact import TooSlow
from tracker.session.session import Session
from tracker.views.odds import OddsJob, odds_for_question

_MAX_PATHS_BETWEEN_KEYS = 400
_DELAY_SECONDS = 0.03  # Lets the key be drawn first, and spares the work if another follows.


class OddsCache:
    def __init__(self, on_ready: Callable[[], object]) -> None:
        self._on_ready = on_ready
        self._computed_for: tuple[object, RuleCommand | None] = (None, None)
        self._text = ""
        self._one_at_a_time = threading.Lock()

    def text(self, session: Session, aimed: RuleCommand | None) -> str:
        if self._computed_for != (subject := (session.stepper, aimed)):
            self._computed_for, self._text = subject, ""
            if job := odds_for_question(session, aimed):
                try:
                    self._text = job(_MAX_PATHS_BETWEEN_KEYS)
                except TooSlow:
                    self._text = "…"
                    timer = threading.Timer(_DELAY_SECONDS, self._compute_in_thread, (subject, job))
                    timer.daemon = True
                    timer.start()
        return self._text

    def _compute_in_thread(self, subject: object, job: OddsJob) -> None:
        with self._one_at_a_time:
            text = job(None) if self._computed_for is subject else ""
        if self._computed_for is subject:
            self._text = text
            self._on_ready()
