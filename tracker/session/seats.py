"""Which phone plays which PC. It goes by names, so that a seat lasts from fight to fight."""

from collections.abc import Callable, Iterable, Mapping

from tracker.errors import Refusal, unknown_word
from tracker.text import fold, starts_words_of

MAX_WAITING = 20


class Seats:
    def __init__(self, on_change: Callable[[], object]) -> None:
        # Each has the PC's name, by the phone's secret.
        self.admitted: dict[str, str] = {}
        self.waiting: dict[str, str] = {}
        self._on_change = on_change

    def ask(self, phone: str, name: str) -> None:
        if phone not in self.waiting and len(self.waiting) >= MAX_WAITING:
            raise Refusal("Too many are waiting to be let in.")
        if self.admitted.get(phone) != name:
            self.admitted.pop(phone, None)
            self.waiting.pop(phone, None)  # So that it goes to the back of the queue.
            self.waiting[phone] = name
            self._on_change()

    def leave(self, phone: str) -> None:
        self.admitted.pop(phone, None)
        self.waiting.pop(phone, None)
        self._on_change()

    def rename(self, new_names: Mapping[str, str]) -> None:
        for seats in (self.admitted, self.waiting):
            seats.update({phone: new_names.get(name, name) for phone, name in seats.items()})

    def is_held(self, name: str) -> bool:
        return name in self.admitted.values()

    def request_in_words(self, name: str, admit: str = "admit") -> str:
        """Tells the GM of a phone that waits. `admit` is how to let in one that replaces nobody."""
        if self.is_held(name):
            return f"A second phone asks to play {name}. admit {name} replaces the first"
        return f"A phone asks to play {name}. {admit} lets it in"

    def admit(self, typed: str = "") -> str:
        """Lets in the phone that is named, or else the first that would replace no other."""
        if not self.waiting:
            raise Refusal("No phone is waiting to be let in.")
        waiting = [each for each in self.waiting.items() if typed or not self.is_held(each[1])]
        if not waiting:
            name = next(iter(self.waiting.values()))
            raise Refusal(f"Another phone plays {name} already. To replace it: admit {name}")
        phone = _find(waiting, typed)
        name = self.waiting.pop(phone)
        self.admitted = {each: its for each, its in self.admitted.items() if its != name} | {
            phone: name
        }
        self._on_change()
        return name

    def drop(self, typed: str = "") -> str:
        """Drops the one named, or the first in the queue. One that waits goes before a holder."""
        if not (seats := [*self.waiting.items(), *(self.admitted.items() if typed else ())]):
            raise Refusal("No phone is waiting. To drop one that plays, name its PC.")
        phone = _find(seats, typed)
        name: str = dict(seats)[phone]
        self.leave(phone)
        return name


def _find(seats: Iterable[tuple[str, str]], typed: str) -> str:
    names = dict(seats)
    exact = [phone for phone, name in names.items() if not typed or fold(name) == fold(typed)]
    if phones := exact or [phone for phone, name in names.items() if starts_words_of(name, typed)]:
        return phones[0]
    raise unknown_word("phone's PC", typed, names.values())
