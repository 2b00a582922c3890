"""The odds for the prompt: at once if that is quick, and otherwise from a thread."""

import threading
from collections.abc import Callable

from tracker.engine.values import RuleCommand
from tracker.odds.exact import TooSlow
from tracker.session.session import Session
from tracker.views.odds import OddsJob, odds_for_question

_PATHS_BETWEEN_KEYS = 400
_PAUSE = 0.03  # Lets the key be drawn first, and spares the work if another follows.


class OddsCache:
    def __init__(self, on_ready: Callable[[], object]) -> None:
        self._on_ready = on_ready
        self._about: tuple[object, RuleCommand | None] = (None, None)
        self._text = ""
        self._one_at_a_time = threading.Lock()

    def text(self, session: Session, aimed: RuleCommand | None) -> str:
        if self._about != (about := (session.now, aimed)):
            self._about, self._text = about, ""
            if ahead := odds_for_question(session, aimed):
                try:
                    self._text = ahead(_PATHS_BETWEEN_KEYS)
                except TooSlow:
                    self._text = "…"
                    timer = threading.Timer(_PAUSE, self._work_out, (about, ahead))
                    timer.daemon = True
                    timer.start()
        return self._text

    def _work_out(self, about: object, ahead: OddsJob) -> None:
        with self._one_at_a_time:
            text = ahead(None) if self._about is about else ""
        if self._about is about:
            self._text = text
            self._on_ready()
