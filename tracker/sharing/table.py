"""The GM's side of sharing. All but `_submit` runs on the session's thread, or under its lock."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Protocol

from tracker.config.crash_reports import report_error
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import bookkeeping, combatant
from tracker.engine.rules.questions import Accept, RollRequest, TypedDice
from tracker.errors import Refusal
from tracker.saves.past_rolls import rolls_in
from tracker.session.seats import Seats
from tracker.session.session import Session, Update
from tracker.sharing import proposals
from tracker.sharing.address import Address
from tracker.sharing.protocol import OpenServer
from tracker.sharing.requests import Answer, PlayerRequest, Proposal, SeatRequest
from tracker.sharing.snapshot import AskedRoll, SeatView, Snapshot, Snapshots
from tracker.text import clean_text, join_words
from tracker.views.players.witness import current_witness

_LATE = "That question is no longer open."
_LEAVE_A_QUESTION_OPEN = (
    bookkeeping.Noted | bookkeeping.DiceRolled | combatant.LifeChanged | combatant.Changed
)


class FrontEnd(Protocol):
    """What sharing needs of the app, or of `--plain`."""

    def run_for_player(self, work: Callable[[], None]) -> None:
        """Queues `work` until it will not interrupt the GM. Any thread may call this."""

    def run_after_redraw(self, work: Callable[[], None]) -> None:
        """Once the GM has been shown what has changed."""

    def report(self, message: str) -> None: ...


class SharedTable:
    def __init__(self, open_server: OpenServer, address: Address, front_end: FrontEnd) -> None:
        self._open_server, self._front_end = open_server, front_end
        self.seats = Seats(self.publish_soon)
        self._session: Session | None = None
        self._snapshots: Snapshots | None = None
        self._question_id = ""  # New for each question, so that no answer fits two.
        self._question: object = None
        self._proposed = ""  # The last proposal, as its player put it.
        self._is_publishing_due = False
        self.server = open_server(address, "", self._submit)

    def move_to(self, address: Address) -> None:
        """The token and the seats stay. If the address is refused, it reopens the old one."""
        old = self.server
        old.close()
        try:
            self.server = self._open_server(address, old.token, self._submit)
        except Refusal:
            self.server = self._open_server(old.address, old.token, self._submit)
            raise
        finally:
            self.publish_soon()

    def follow(self, session: Session | None) -> None:
        """With None, the page keeps showing the last fight, and takes no answers."""
        if self._session:
            self._publish()
            self._session.unsubscribe(self._on_update)
            self._session.seats = self._session.proposal = None
        self._session, self._question_id = session, secrets.token_urlsafe(9)
        if session:
            if self.seats.admitted:
                session.let_players_roll()
            session.subscribe(self._on_update)
            session.seats, self._snapshots = self.seats, Snapshots(session.history)
            self._question = session.question
        self._publish()

    def close(self) -> None:
        self.server.close()
        self.follow(None)

    def _on_update(self, update: Update) -> None:
        asked = self._session.question if self._session else None
        keeps_it_open = update.events and all(
            isinstance(event, _LEAVE_A_QUESTION_OPEN) and not rolls_in(event)[0]
            for event in update.events
        )
        if asked != self._question or not keeps_it_open:
            self._question_id, self._question = secrets.token_urlsafe(9), asked
        self.publish_soon()

    def publish_soon(self) -> None:
        if not self._is_publishing_due:
            self._is_publishing_due = True
            self._front_end.run_after_redraw(self._publish)

    def _publish(self) -> None:
        self._is_publishing_due = False
        try:
            snapshot = self._snapshots.take() if self._snapshots else Snapshot()
            seats = {phone: SeatView(name) for phone, name in self.seats.waiting.items()}
            seats |= {phone: self._seat_view(name) for phone, name in self.seats.admitted.items()}
            self.server.publish(snapshot._replace(pcs=tuple(self._pcs()), seats=seats))
        except Exception as error:  # The page may fall behind, but the fight goes on.
            self._front_end.report(report_error(error, "The players' page cannot show this"))

    def _pcs(self) -> dict[str, Combatant]:
        """By the names that the players know."""
        if not self._session:
            return {}
        witness, present = current_witness(self._session.history), self._session.fight.present()
        return {
            witness.names[who.id]: who for who in present if who.player and witness.sees(who.id)
        }

    def _seat_view(self, name: str) -> SeatView:
        session, who, seat = self._session, self._pcs().get(name), SeatView(name, is_admitted=True)
        if not (session and who):
            return seat
        if request := _roll_of(session, who):
            witness = current_witness(session.history)
            others = [witness.names[each] for each in request.about if witness.sees(each)]
            firing = session.stepper.firing  # A label may name a trigger that is yet to be told.
            is_secret = firing and firing.set_off
            about = request.purpose if is_secret else request.label or request.purpose
            roll = AskedRoll(
                f"{about} against {join_words(others)}" if others else about,
                request.dice,
                request.own_bonus,
                request.takes_any_total or not request.dice,
            )
            return seat._replace(question=self._question_id, roll=roll)
        if _has_turn(session, who):
            return seat._replace(
                question=self._question_id,
                offers=proposals.offers_for(session, who),
                may_pick_square=bool(session.fight.map) and proposals.can_move(session, who),
                proposed=self._proposed if session.proposal else "",
            )
        return seat

    def _submit(self, phone: str, request: PlayerRequest, reply: Callable[[str], object]) -> None:
        self._front_end.run_for_player(partial(self._handle, phone, request, reply))

    def _handle(self, phone: str, request: PlayerRequest, reply: Callable[[str], object]) -> None:
        try:
            if isinstance(request, SeatRequest):
                self._seat(phone, request.name)
            else:
                self._answer_or_propose(phone, request)
        except Refusal as refusal:
            reply(str(refusal))
        except Exception as error:
            self._front_end.report(report_error(error, "A player's input could not be taken"))
            reply("Something went wrong. Tell your GM.")
        else:
            reply("")

    def _seat(self, phone: str, name: str) -> None:
        if not name:
            self.seats.leave(phone)
        elif name in self._pcs():
            self.seats.ask(phone, name)
        else:
            raise Refusal("There is no such PC.")

    def _answer_or_propose(self, phone: str, request: Answer | Proposal) -> None:
        session, who = self._session, self._pcs().get(self.seats.admitted.get(phone, ""))
        if not (session and who):
            raise Refusal("The GM has not given you a PC in this fight.")
        if request.question != self._question_id or session.long_step:
            raise Refusal(_LATE)
        if isinstance(request, Proposal) and _has_turn(session, who):
            session.proposal = proposals.command_for(session, who, request)
            self._proposed = proposals.in_words(request)
            self.publish_soon()
        elif isinstance(request, Answer) and (roll := _roll_of(session, who)):
            _answer(session, roll, clean_text(request.dice))
        else:
            raise Refusal("That question is not yours.")


def _roll_of(session: Session, who: Combatant) -> RollRequest | None:
    question = session.question
    return question if isinstance(question, RollRequest) and question.who == who.id else None


def _has_turn(session: Session, who: Combatant) -> bool:
    return session.fight.turn == who.id and session.stepper.suggested_command is not None


def _answer(session: Session, roll: RollRequest, dice: str) -> None:
    if dice or not roll.dice:
        roll.read(dice)  # Its refusal is fit to show.
    try:
        session.reply(TypedDice(dice) if dice else Accept())
    except Refusal:
        raise Refusal("That cannot be taken now. Ask your GM.") from None
