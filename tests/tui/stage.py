"""The fight screen with no terminal: keys go in, and lines of text come out."""

from unittest.mock import Mock

from tests.support import Table
from tests.tui.driver import NAMED
from tracker.config.settings import Settings
from tracker.content.encounters.files import read_encounter_file
from tracker.session.session import Session
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.scene import draw_scene
from tracker.views.lines import plain


class Stage:
    def __init__(self, session):
        self.session, self.host = session, Mock(settings=Settings(forecast=False))
        self.controller = FightController(session, self.host, [])
        session.max_seconds_at_once = None

    @classmethod
    def of(cls, text, dice="app"):
        return cls(Table(text, dice).session)

    @classmethod
    def of_file(cls, path, seed):
        return cls(Session.start(read_encounter_file(path), seed=seed))

    def type(self, keys):
        for key in keys:
            self.controller.handle_key(NAMED.get(key, key))
        return self

    def spans(self, size=(120, 40)):
        return draw_scene(self.controller.model, *size).lines

    def lines(self, size=(120, 40)):
        return [plain(line) for line in self.spans(size)]

    def text(self, size=(120, 40)):
        return "\n".join(self.lines(size))

    def log(self, width=49):
        """Returns the log's rows, as wide as they are at 120 columns, without their brackets."""
        pane = self.controller.model.log.pane(width, 200, "D")
        return [" ".join(plain(line).lstrip(" ╭│╰┆").split()) for line in pane.lines]

    def role_of(self, text, size=(120, 40)):
        return next(span.role for line in self.spans(size) for span in line if text in span.text)

    def who(self, name):
        return next(who for who in self.session.fight.order if who.name == name)
