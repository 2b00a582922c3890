"""What a seated phone shows of its own PC."""

from dataclasses import replace

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.rules.questions import Choice, RollRequest
from tracker.session.session import Session
from tracker.sharing import proposals
from tracker.sharing.rolls import asked_roll
from tracker.sharing.snapshot import SeatView, Sheet
from tracker.text import join_words
from tracker.views.abilities import ability_label, ability_summary
from tracker.views.players.turns import offered_ability, player_with_offer
from tracker.views.players.witness import current_witness


def roll_of(session: Session, who: Combatant) -> RollRequest | None:
    question = session.question
    return question if isinstance(question, RollRequest) and question.who == who.id else None


def reaction_of(session: Session, who: Combatant) -> str:
    """Words the reaction that the PC is offered, or returns an empty text if there is none."""
    witness, offer = current_witness(session.history), session.question
    if not isinstance(offer, Choice) or player_with_offer(session.stepper, witness) is not who:
        return ""
    enemies = [each for each in offer.who if witness.side_of(each) != who.side]
    against = f" against {join_words([witness.names[each] for each in enemies])}" * bool(enemies)
    if not (ability := offered_ability(who, offer)):
        return f"Make an {offer.purpose}{against}?"
    return f"Use {ability_label(ability)}{against}? {_what_it_does(session, ability)}".strip()


def seat_view(session: Session, who: Combatant, name: str, question: str) -> SeatView:
    request, offers = roll_of(session, who), proposals.offers_for(session, who)
    reaction, reach = reaction_of(session, who), proposals.reach_of(session, who)
    return SeatView(
        name,
        is_admitted=True,
        question=question if request or offers or reaction or reach else "",
        roll=asked_roll(session, request) if request else None,
        offers=offers,
        reach=reach,
        reaction=reaction,
        sheet=_sheet(session, who),
    )


def _sheet(session: Session, who: Combatant) -> Sheet:
    # A trigger is the GM's to prepare, unless it is one that the player chooses or pays for.
    own = [each for each in who.abilities if not each.when or each.action or each.costs]
    open_conditions = tuple(each for each in who.conditions if not each.is_secret)
    known = replace(who, conditions=open_conditions, cache=None)
    return Sheet(
        tuple(session.ruleset.card_facts(session.fight, known)),
        tuple(f"{each.name}: {each.left} of {each.most}" for each in who.resources),
        tuple((ability_label(each), _what_it_does(session, each)) for each in own),
    )


def _what_it_does(session: Session, ability: Ability) -> str:
    public = ability.changed(do=(), when=None, on=None, at=None, ask=False, secret=False)
    summary = ability_summary(public, session.ruleset)
    is_touch = ability.is_chosen and ability.has_effect and not ability.shape
    return f"{summary}, in reach" if is_touch and ability.range is None else summary
