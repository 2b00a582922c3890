"""What every screen with a row for messages can do."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from tracker.errors import Refusal


class ShowsMessages:
    @abstractmethod
    def show_message(self, message: object, role: str = "good") -> None: ...

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.show_message(refusal, "bad")
