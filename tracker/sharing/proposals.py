"""What a player may propose on its PC's turn. Neither offers nor refusals tell of the unseen."""

from contextlib import suppress

from tracker.commands.vocabulary import rule_command
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.requests import Proposal
from tracker.sharing.snapshot import Offer
from tracker.views.abilities import ability_label
from tracker.views.players.witness import current_witness

_MAX_TARGETS = 12


def _in_sight(session: Session, who: Combatant) -> dict[str, Combatant]:
    """By the players' names, the nearest first."""
    witness, fight = current_witness(session.history), session.fight
    seen = [
        each
        for each in fight.present()
        if witness.sees(each.id)
        and each.status in ("active", "unconscious")
        and fight.battlefield.can_see(who, each)
    ]
    seen.sort(key=lambda each: fight.battlefield.distance(who, each))
    return {witness.names[each.id]: each for each in seen}


def can_move(session: Session, who: Combatant) -> bool:
    ranges = session.ruleset.ranges_in(session.fight)
    return bool(ranges and not who.opponents and ranges.move_left(session.fight, who) > 0)


def offers_for(session: Session, who: Combatant) -> tuple[Offer, ...]:
    fight, ruleset, seen = session.fight, session.ruleset, _in_sight(session, who)
    enemies = [name for name, each in seen.items() if each.side != who.side and each.in_play][
        :_MAX_TARGETS
    ]
    friends = [name for name, each in seen.items() if each.side == who.side][:_MAX_TARGETS]
    offers, targets = [], []
    for name in enemies:
        with suppress(Refusal):
            ruleset.attacks.aim(fight, RuleCommand("attack", (seen[name].id,)))
            targets.append(name)
    if targets:
        offers.append(Offer("attack", "Attack", targets=tuple(targets)))
    for ability in who.chosen_abilities:
        if not ruleset.abilities.why_unusable(who, ability):
            likely = (
                enemies + friends
                if ability.damage is not None or ability.save
                else friends + enemies
            )
            if ability.shape:  # It points away from its user.
                likely = [name for name in likely if seen[name] is not who]
                offers += [Offer("use", ability_label(ability), ability.name, tuple(likely))]
                continue
            offers.append(
                Offer(
                    "use",
                    ability_label(ability),
                    ability.name,
                    tuple(likely[:1] if ability.range == 0 and ability.damage is None else likely),
                )
            )
    if can_move(session, who) and not fight.map:
        offers += [Offer("closer", "Move closer"), Offer("away", "Move away")]
    return (*offers, Offer("pass", "Pass"))


def command_for(session: Session, who: Combatant, proposal: Proposal) -> RuleCommand:
    try:
        command = _as_command(session, who, proposal)
        if command.name != "pass":
            session.preview(rule_command(command, session))
    except Refusal:  # Its words are for the GM.
        raise Refusal("That cannot be done now. Ask your GM.") from None
    return command


def _as_command(session: Session, who: Combatant, proposal: Proposal) -> RuleCommand:
    fight, ruleset = session.fight, session.ruleset
    target, ranges = _in_sight(session, who).get(proposal.target), ruleset.ranges
    if proposal.kind == "pass":
        return PASS
    if proposal.kind == "attack" and target:
        return RuleCommand("attack", (target.id,))
    if (
        proposal.kind == "use"
        and (ability := who.find_ability(proposal.ability))
        and not ability.when
    ):
        aim = who if ability.range == 0 and not ability.shape else target
        if aim:
            use = ruleset.abilities.aimed_use(fight, who, ability, aim)
            return use if use.who[1:] or ability.lasts else use._replace(who=(who.id, aim.id))
    if ranges and can_move(session, who):
        mover, sight = ranges.mover(fight, who), current_witness(session.history).sight
        if proposal.kind in ("closer", "away"):
            length = int(mover.move_left) * (1 if proposal.kind == "closer" else -1)
            return RuleCommand("move", numbers=(length,))
        if proposal.kind == "square" and fight.map and sight:
            square = fight.map.terrain.find_square(proposal.target)
            if (
                square in sight.known_squares()
                and (move := fight.map.move_toward(mover, square)).length
            ):
                return move_to(move.end)
    raise Refusal("It is not on offer.")


def in_words(proposal: Proposal) -> str:
    return {
        "attack": f"attack {proposal.target}",
        "use": f"{proposal.ability} on {proposal.target}".removesuffix(" on "),
        "closer": "move closer",
        "away": "move away",
        "square": f"move toward {proposal.target}",
        "pass": "pass",
    }[proposal.kind]
