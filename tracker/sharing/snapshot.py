"""All that the page may show. The server gets nothing else of a fight."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.saves.history import History
from tracker.views.lines import Line
from tracker.views.maps import MapPicture
from tracker.views.players.story import RunningStory
from tracker.views.players.table import PlayersView, players_picture, players_view

_STORY_LINES = 30


class AskedRoll(NamedTuple):
    about: str
    dice: str  # Empty if only the player knows them.
    bonus: int
    wants_total: bool  # With all that the player adds.


class Offer(NamedTuple):
    """Something that the player can propose."""

    kind: str  # The field of that name in a proposal, as are the next two.
    label: str
    ability: str = ""
    targets: tuple[str, ...] = ()


class SeatView(NamedTuple):
    name: str
    is_admitted: bool = False
    question: str = ""  # Names the open question, if it is this player's.
    roll: AskedRoll | None = None
    offers: tuple[Offer, ...] = ()
    may_pick_square: bool = False
    proposed: str = ""


class Snapshot(NamedTuple):
    view: PlayersView | None = None  # None until there is a fight.
    story: tuple[Line, ...] = ()
    picture: MapPicture | None = None
    pcs: tuple[str, ...] = ()  # Those that a phone may ask to play.
    seats: Mapping[str, SeatView] = {}  # By the phone's secret.


class Snapshots:
    def __init__(self, history: History) -> None:
        self.history, self._story = history, RunningStory(history, _STORY_LINES)

    def take(self) -> Snapshot:
        return Snapshot(
            players_view(self.history), tuple(self._story.lines()), players_picture(self.history)
        )
