"""Events of the queue of triggers."""

from typing import Literal

from tracker.engine.events.base import event
from tracker.engine.pending import Happening, When
from tracker.engine.state import Fight


@event
class Happened:
    happening: Happening
    kind: Literal["happened"] = "happened"

    def apply(self, fight: Fight) -> None:
        new, queue = self.happening, fight.happenings
        if new.waits:  # It replaces the last of its kind, so that an offer is not made twice.
            queue = tuple([each for each in queue if each.when != new.when])
        fight.happenings = (*queue, new)


@event
class TriggerFired:
    """The trigger is done with the oldest happening of that kind, even if it was declined."""

    when: When
    who: int
    name: str
    kind: Literal["trigger-fired"] = "trigger-fired"

    def apply(self, fight: Fight) -> None:
        queue = list(fight.happenings)
        for index, each in enumerate(queue):
            if each.when == self.when:
                queue[index] = each._replace(fired=(*each.fired, (self.who, self.name)))
                break
        fight.happenings = tuple(queue)


@event
class HappeningsPassed:
    """The oldest `count` of the happenings that do not wait leave the queue."""

    count: int = 1
    kind: Literal["happenings-passed"] = "happenings-passed"

    def apply(self, fight: Fight) -> None:
        waiting = [each for each in fight.happenings if each.waits]
        urgent = [each for each in fight.happenings if not each.waits]
        fight.happenings = (*waiting, *urgent[self.count :])
