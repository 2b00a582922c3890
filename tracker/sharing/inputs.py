"""Takes the phones' answers and proposals, each once, and keeps what has become of them."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.commands.vocabulary import rule_command
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Accept, PickedOption, RollRequest, TypedDice
from tracker.errors import Refusal
from tracker.saves.records import Record
from tracker.session.seats import Seats
from tracker.session.session import Session
from tracker.sharing import proposals
from tracker.sharing.requests import Answer, PlayerRequest, Proposal, Receipt, SeatRequest
from tracker.sharing.rolls import FallenRoll, asked_roll, fallen_roll, outcome_of, roll_in_words
from tracker.sharing.seat_view import reaction_of, roll_of
from tracker.sharing.snapshot import SeatView
from tracker.text import clean_text
from tracker.views.players.witness import current_witness

_LATE = "That question is no longer open."
_NOT_YOURS = "That question is not yours."
_MAX_RECEIPTS = 200
_STEPS_TO_SETTLE = 50  # At most, between a roll and what comes of it.


class _Taken(NamedTuple):
    """A phone's last answer, for as long as its receipt is shown."""

    step_index: int
    step: Record
    roll: FallenRoll | None


class Inputs:
    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._session: Session | None = None
        # All of these go by the phone's secret.
        self.answers: dict[str, Receipt] = {}  # The last that was taken. They outlast a restart.
        self._receipts: dict[str, Receipt] = {}
        self._taken: dict[str, _Taken] = {}
        self._proposed: tuple[str, Proposal] | None = None

    def follow(self, session: Session | None) -> None:
        self._session, self._taken, self._proposed = session, {}, None
        if session:
            session.on_proposal_ended = self._on_proposal_ended
            self._receipts = {}

    def earlier_receipt(self, phone: str, request: PlayerRequest) -> Receipt | None:
        """Returns the receipt for a request that has come before."""
        known = (self._receipts.get(phone), self.answers.get(phone))
        found = next((at for at in known if at and request.id and at.id == request.id), None)
        if found and phone not in self._receipts:  # A restart came before the phone had seen it.
            self._receipts[phone] = found
            self._on_change()
        return found

    def note(self, phone: str, request: PlayerRequest, receipt: Receipt) -> Receipt:
        question = "" if isinstance(request, SeatRequest) else request.question
        receipt, answered = (
            receipt._replace(id=request.id, question=question),
            self.answers.get(phone),
        )
        if isinstance(request, Answer) and receipt.state == "taken":
            self.answers[phone] = receipt
        elif answered and answered.question == question:
            return receipt  # A repeat must not hide what came of the first.
        else:
            self._taken.pop(phone, None)
        self._receipts.pop(phone, None)
        self._receipts[phone] = receipt
        if len(self._receipts) > _MAX_RECEIPTS:
            del self._receipts[next(iter(self._receipts))]
        return receipt

    def note_unseated(self, phone: str, seat: SeatView, seats: Seats) -> None:
        self._taken.pop(phone, None)
        if seat.is_admitted and seats.is_held(seat.name):
            self._receipts[phone] = Receipt("replaced", f"Another phone now plays {seat.name}.")
        else:
            self._receipts.pop(phone, None)

    def receipts(self) -> dict[str, Receipt]:
        """Returns each phone's last receipt, with what has come of its roll so far."""
        for phone, (index, step, roll) in list(self._taken.items()):
            assert self._session
            history, receipt = self._session.history, self._receipts.get(phone)
            steps = history.steps[index : index + _STEPS_TO_SETTLE]
            if not receipt:
                continue
            if not steps or steps[0] is not step:
                text = "The GM has taken that back."
                self._receipts[phone] = Receipt("replaced", text, id=receipt.id)
                del self._taken[phone]
            elif roll and not receipt.outcome:
                outcomes = (outcome_of(roll, at.events, current_witness(history)) for at in steps)
                outcome = next((each for each in outcomes if each is not None), "")
                self._receipts[phone] = receipt._replace(outcome=outcome)
        return dict(self._receipts)

    def with_proposal(self, phone: str, seat: SeatView) -> SeatView:
        session = self._session
        if not (session and session.proposal and self._proposed and self._proposed[0] == phone):
            return seat
        proposal, ground = self._proposed[1], session.fight.map
        is_square = proposal.kind == "square"
        tapped = ground.terrain.find_square(proposal.target) if ground and is_square else None
        return seat._replace(proposed=proposals.in_words(proposal), tapped=tapped)

    def take(
        self, phone: str, who: Combatant | None, request: Answer | Proposal, open_question: str
    ) -> Receipt:
        session, answered = self._session, self.answers.get(phone)
        if not (session and who):
            raise Refusal("The GM has not given you a PC in this fight.")
        if request.question != open_question or session.long_step:
            is_repeat = answered and answered.question == request.question
            return Receipt("refused" if is_repeat else "replaced", _LATE)
        if isinstance(request, Proposal):
            if not (proposals.offers_for(session, who) or proposals.may_lead(session, who)):
                raise Refusal(_NOT_YOURS)
            session.proposal = proposals.command_for(session, who, request)
            self._proposed = phone, request
            return Receipt("proposed", proposals.in_words(request))
        roll, index = roll_of(session, who), len(session.history.steps)
        if request.option in ("yes", "no") and reaction_of(session, who):
            _play(lambda: session.reply(PickedOption(request.option)))
            text = "You take it." if request.option == "yes" else "You let it pass."
        elif roll and request.option == "critical" and asked_roll(session, roll).may_be_critical:
            _play(lambda: rule_command(RuleCommand("crit"), session).run(session))
            text = "A critical hit."
        elif roll and not request.option:
            _answer(session, roll, clean_text(request.dice))
            text = "Your roll counts."
        else:
            raise Refusal(_NOT_YOURS)
        for step in session.history.steps[index:][:1]:
            fallen = fallen_roll(roll, step.events) if roll else None
            text = roll_in_words(fallen) if fallen else text
            self._taken[phone] = _Taken(index, step, fallen)
        return Receipt("taken", text)

    def _on_proposal_ended(self, is_taken: bool) -> None:
        if not self._proposed:
            return
        phone, proposal = self._proposed
        words = proposals.in_words(proposal)
        self._taken.pop(phone, None)
        if is_taken:
            text = f"The GM plays your proposal: {words}."
            self._receipts[phone] = Receipt("taken", text, "", proposal.id, proposal.question)
        else:  # Its question may still be open.
            text = f"The GM has set aside your proposal: {words}."
            self._receipts[phone] = Receipt("replaced", text, "", proposal.id)
        self._on_change()


def _answer(session: Session, roll: RollRequest, dice: str) -> None:
    if dice or not roll.dice:
        roll.read(dice)  # Its refusal is fit to show.
    _play(lambda: session.reply(TypedDice(dice) if dice else Accept()))


def _play(work: Callable[[], object]) -> None:
    try:
        work()
    except Refusal:  # Its words are for the GM.
        raise Refusal("That cannot be taken now. Ask your GM.") from None
