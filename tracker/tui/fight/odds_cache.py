"""The odds for the prompt: at once if that is quick, and otherwise from a thread."""

import threading
from collections.abc import Callable

from tracker.engine.pending import RuleCommand
from tracker.odds.exact import TooSlow
from tracker.session.session import Session
from tracker.views.chances.odds import OddsJob, odds_for_question
from tracker.views.wording import OddsText

_MAX_PATHS_BETWEEN_KEYS = 400
_DELAY_SECONDS = 0.03  # Lets the key be drawn first, and spares the work if another follows.


class OddsCache:
    def __init__(self, on_ready: Callable[[], object]) -> None:
        self._on_ready = on_ready
        self._computed_for: object = None  # The state of the fight.
        self._texts: dict[RuleCommand | None, OddsText] = {}
        self._one_at_a_time = threading.Lock()

    def text(self, session: Session, aimed: RuleCommand | None) -> OddsText:
        if self._computed_for is not session.stepper:
            self._computed_for, self._texts = session.stepper, {}
        aimed = aimed or session.proposal
        if aimed not in self._texts:
            job = odds_for_question(session, aimed)
            try:
                self._texts[aimed] = job(_MAX_PATHS_BETWEEN_KEYS) if job else OddsText()
            except TooSlow:
                self._texts[aimed] = OddsText("…", brief="…")
                work = (self._texts, aimed, job)
                timer = threading.Timer(_DELAY_SECONDS, self._compute_in_thread, work)
                timer.daemon = True
                timer.start()
        return self._texts[aimed]

    def _compute_in_thread(
        self, texts: dict[RuleCommand | None, OddsText], aimed: RuleCommand | None, job: OddsJob
    ) -> None:
        with self._one_at_a_time:
            if texts is not self._texts:
                return
            texts[aimed] = job(None)
        self._on_ready()
