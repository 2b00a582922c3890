"""The GM's side of sharing. All but `_submit` runs on the session's thread, or under its lock."""

import hmac
from collections.abc import Callable
from functools import partial
from typing import Protocol

from tracker.config.crash_reports import report_error
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import bookkeeping, combatant
from tracker.errors import Refusal
from tracker.saves.past_rolls import rolls_in
from tracker.session.seats import Seats
from tracker.session.session import Session, Update
from tracker.sharing.address import Address
from tracker.sharing.inputs import Inputs
from tracker.sharing.kept import renew_address
from tracker.sharing.place import Place
from tracker.sharing.protocol import OpenServer, Server
from tracker.sharing.requests import PlayerRequest, Receipt, SeatRequest
from tracker.sharing.seat_view import seat_view
from tracker.sharing.snapshot import SeatView, Snapshot, Snapshots
from tracker.views.players.witness import current_witness

_LEAVE_A_QUESTION_OPEN = (
    bookkeeping.Noted | bookkeeping.DiceRolled | combatant.LifeChanged | combatant.Changed
)
_Reply = Callable[[Receipt], object]


class FrontEnd(Protocol):
    """What sharing needs of the app, or of `--plain`."""

    def run_for_player(self, work: Callable[[], None]) -> None:
        """Queues `work` until it will not interrupt the GM. Any thread may call this."""

    def run_after_redraw(self, work: Callable[[], None]) -> None:
        """Runs `work` once the GM has been shown what has changed."""

    def report(self, message: str) -> None: ...


class SharedTable:
    def __init__(self, open_server: OpenServer, address: Address, front_end: FrontEnd) -> None:
        self._front_end = front_end
        self._session: Session | None = None
        self._snapshots: Snapshots | None = None
        self._question_id = ""
        self._question: object = None
        self._names: dict[int, str] = {}  # Of the PCs, so that a seat follows a new name.
        self._published = Snapshot()
        self._is_publishing_due = False
        self.seats, self._inputs = Seats(self.publish_soon), Inputs(self.publish_soon)
        self.place = Place(open_server, address, self._submit)
        self.seats.admitted = dict(self.place.kept.seats)
        self._inputs.answers = dict(self.place.kept.answers)

    @property
    def server(self) -> Server:
        return self.place.server

    def move_to(self, address: Address) -> None:
        """Moves the server. The token and the seats stay."""
        try:
            self.place.move_to(address)
        finally:
            self.publish_soon()

    def renew_address(self) -> None:
        self.place.kept, self.seats.admitted, self.seats.waiting = renew_address(), {}, {}
        self.move_to(self.server.address)

    def follow(self, session: Session | None) -> None:
        """Shows that fight. With None, the page keeps the last one, and takes no answers."""
        if old := self._session:
            old.decline_proposal()
            self._publish()
            old.unsubscribe(self._on_update)
            old.seats = None
        self._session, self._names = session, {}
        self._inputs.follow(session)
        if session:
            if any(map(self.seats.is_held, self._pcs())):
                session.let_players_roll()
            session.subscribe(self._on_update)
            session.seats, self._snapshots = self.seats, Snapshots(session.history)
            self._name_question(session)
        self._publish()

    def close(self) -> None:
        self.server.close()
        self.follow(None)

    def _name_question(self, session: Session) -> None:
        """Names it by its line in the save, so that it fits no other and outlasts a restart."""
        history = session.history
        line = (str(session.journal.path.resolve()), history.header.created, history.record_count)
        digest = hmac.digest(self.place.kept.salt.encode(), ascii(line).encode(), "sha256")
        self._question_id, self._question = digest[:9].hex(), session.question

    def _on_update(self, update: Update) -> None:
        assert self._session
        keeps_it_open = update.events and all(
            isinstance(event, _LEAVE_A_QUESTION_OPEN) and not rolls_in(event)[0]
            for event in update.events
        )
        if self._session.question != self._question or not keeps_it_open:
            self._name_question(self._session)
        self.publish_soon()

    def publish_soon(self) -> None:
        if not self._is_publishing_due:
            self._is_publishing_due = True
            self._front_end.run_after_redraw(self._publish)

    def _publish(self) -> None:
        self._is_publishing_due = False
        try:
            self._published = self._snapshot()
            self.server.publish(self._published)
            self._keep()
        except Exception as error:  # The page may fall behind, but the fight goes on.
            self._front_end.report(report_error(error, "The players' page cannot show this"))

    def _keep(self) -> None:
        seats, answers = dict(self.seats.admitted), self._inputs.answers
        self.place.keep(seats=seats, answers={at: answers[at] for at in seats if at in answers})

    def _snapshot(self) -> Snapshot:
        session, last, pcs = self._session, self._published, self._pcs()
        snapshot, is_held = last, False
        if session and self._snapshots:
            snapshot, is_held = self._snapshots.take(session.stepper), self._snapshots.is_held
        seats = {phone: SeatView(name) for phone, name in self.seats.waiting.items()}
        for phone, name in self.seats.admitted.items():
            if is_held and (seat := last.seats.get(phone)) and seat.is_admitted:
                seats[phone] = seat
            elif session and name in pcs:
                seat = seat_view(session, pcs[name], name, self._question_id)
                seats[phone] = self._inputs.with_proposal(phone, seat)
            else:
                seats[phone] = SeatView(name, is_admitted=True)
        contested = set(filter(self.seats.is_held, self.seats.waiting.values()))
        seats = {
            at: seat._replace(is_contested=seat.name in contested) for at, seat in seats.items()
        }
        for phone in last.seats.keys() - seats.keys():
            self._inputs.note_unseated(phone, last.seats[phone], self.seats)
        return snapshot._replace(pcs=tuple(pcs), seats=seats, receipts=self._inputs.receipts())

    def _pcs(self) -> dict[str, Combatant]:
        """Returns the PCs by the names that the players know, and keeps the seats in step."""
        if not self._session:
            return {}
        witness, present = current_witness(self._session.history), self._session.fight.present()
        pcs = {witness.names[who.id]: who for who in present if who.player and witness.sees(who.id)}
        self.seats.rename({self._names.get(who.id, name): name for name, who in pcs.items()})
        self._names = {who.id: name for name, who in pcs.items()}
        return pcs

    def _submit(self, phone: str, request: PlayerRequest, reply: _Reply) -> None:
        self._front_end.run_for_player(partial(self._handle, phone, request, reply))

    def _handle(self, phone: str, request: PlayerRequest, reply: _Reply) -> None:
        if receipt := self._inputs.earlier_receipt(phone, request):
            reply(receipt)
            return
        try:
            if isinstance(request, SeatRequest):
                receipt = self._seat(phone, request.name)
            else:
                pcs = self._pcs()
                who = pcs.get(self.seats.admitted.get(phone, ""))
                receipt = self._inputs.take(phone, who, request, self._question_id)
        except Refusal as refusal:
            receipt = Receipt("refused", str(refusal))
        except Exception as error:
            self._front_end.report(report_error(error, "A player's input could not be taken"))
            receipt = Receipt("refused", "Something went wrong. Tell your GM.")
        receipt = self._inputs.note(phone, request, receipt)
        self._keep()
        self.publish_soon()
        reply(receipt)

    def _seat(self, phone: str, name: str) -> Receipt:
        if not name:
            self.seats.leave(phone)
        elif name in self._pcs():
            self.seats.ask(phone, name)
        else:
            raise Refusal("There is no such PC.")
        return Receipt("taken")
