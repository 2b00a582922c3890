"""All that the page may show. The server gets nothing else of a fight."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.engine.combatants.combatant import Place
from tracker.engine.stepping.stepper import Stepper
from tracker.saves.history import History
from tracker.sharing.requests import Receipt
from tracker.views.lines import Line
from tracker.views.maps import MapPicture
from tracker.views.players.story import RunningStory
from tracker.views.players.table import PlayersView, players_picture, players_view
from tracker.views.players.turns import Curtain

_STORY_LINES = 30


class AskedRoll(NamedTuple):
    about: str
    dice: str  # Empty if only the player knows them.
    bonus: int
    wants_total: bool  # With all that the player adds.
    kind: str = "roll"  # Or "attack" or "defence".
    in_words: str = ""  # Such as `roll two d20 and take the lower`.
    faces: int = 0  # How many dice fall.
    damage_types: tuple[str, ...] = ()  # Those that called damage may name.
    may_be_critical: bool = False  # The app cannot tell that from a called total.


class Offer(NamedTuple):
    """Something that the player can propose."""

    kind: str  # The field of that name in a proposal, as are the next two.
    label: str
    ability: str = ""
    targets: tuple[str, ...] = ()
    is_common: bool = False  # Everybody has it, so it is listed apart.


class Sheet(NamedTuple):
    """A PC, as its own player sees it."""

    facts: tuple[str, ...]
    resources: tuple[str, ...]
    abilities: tuple[tuple[str, str], ...]  # Each with its uses, and then what it does.


class SeatView(NamedTuple):
    name: str
    is_admitted: bool = False
    question: str = ""  # Names the open question, if it is this player's.
    roll: AskedRoll | None = None
    offers: tuple[Offer, ...] = ()
    reach: tuple[Place, ...] = ()  # The squares to which its PC can move.
    proposed: str = ""
    tapped: Place | None = None
    reaction: str = ""  # What it is offered, to take or leave.
    sheet: Sheet | None = None  # None if its PC is not in the fight.
    is_contested: bool = False  # Two phones want this seat.


class Snapshot(NamedTuple):
    view: PlayersView | None = None  # None until there is a fight.
    story: tuple[Line, ...] = ()
    picture: MapPicture | None = None
    pcs: tuple[str, ...] = ()  # Those that a phone may ask to play.
    seats: Mapping[str, SeatView] = {}  # By the phone's secret, as is the next.
    receipts: Mapping[str, Receipt] = {}


class Snapshots:
    def __init__(self, history: History) -> None:
        self.history, self._story = history, RunningStory(history, _STORY_LINES)
        self._curtain, self._last = Curtain(history), Snapshot()
        self.is_held = False  # The last one taken was an earlier one, kept for a secret's sake.

    def take(self, stepper: Stepper) -> Snapshot:
        history = self.history
        view, story = players_view(history, stepper.question), tuple(self._story.lines())
        snapshot = Snapshot(view, story, players_picture(history))
        self.is_held = self._curtain.is_drawn(stepper, snapshot)
        if not self.is_held:
            self._last = snapshot
        return self._last
