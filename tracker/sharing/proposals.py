"""What a player may propose for its PC. Neither offers nor refusals tell of the unseen."""

from collections.abc import Iterator
from contextlib import suppress

from tracker.commands.vocabulary import rule_command
from tracker.engine.actions.ability_targets import is_harmful, is_helpful
from tracker.engine.battlefield.protocol import Mover
from tracker.engine.battlefield.terrain import CLOSED_DOOR, STANDABLE
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.engine.rules.questions import Choice, RollRequest
from tracker.engine.state import EXPLORE
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.requests import Proposal
from tracker.sharing.snapshot import Offer
from tracker.views.abilities import ability_label
from tracker.views.players.witness import current_witness

_MAX_TARGETS = 30  # Of each side.
_MAX_DISTANCES = 12


def has_turn(session: Session, who: Combatant) -> bool:
    return session.fight.turn == who.id and session.stepper.suggested_command is not None


def may_lead(session: Session, who: Combatant) -> bool:
    """Says whether the party waits to walk, so that any of its PCs can propose a square."""
    asked = session.question
    is_waiting = isinstance(asked, Choice) and asked.purpose == EXPLORE
    return is_waiting and who.in_party and who.is_active


def _is_about_to_fight(session: Session, who: Combatant) -> bool:
    """Says whether it is asked for its roll in a melee, which is all the turn that it gets."""
    fight, asked = session.fight, session.question
    is_melee = fight.attack and fight.attack.style == "melee" and who.id in fight.attack.both
    is_busy = fight.blows or fight.pending_commands or session.stepper.trigger
    return bool(is_melee and not is_busy) and isinstance(asked, RollRequest) and asked.who == who.id


def _in_sight(session: Session, who: Combatant) -> dict[str, Combatant]:
    """Returns those whom the PC sees, by the players' names: itself, and then the nearest."""
    witness, fight = current_witness(session.history), session.fight
    seen = [
        each
        for each in fight.present()
        if witness.sees(each.id)
        and each.status in ("active", "unconscious")
        and fight.battlefield.can_see(who, each)
    ]
    seen.sort(key=lambda each: (each is not who, fight.battlefield.distance(who, each)))
    return {witness.names[each.id]: each for each in seen}


def _mover(session: Session, who: Combatant) -> Mover | None:
    """Returns the PC as one who can move now, among only those whom the players see."""
    fight, ranges = session.fight, session.ruleset.ranges_in(session.fight)
    if not (ranges and has_turn(session, who)) or who.opponents:
        return None
    sees, mover = current_witness(session.history).sees, ranges.mover(fight, who)
    enemies = [each for each in mover.enemies if sees(each.id)]
    everyone = [each for each in mover.everyone if sees(each.id)]
    return mover._replace(enemies=enemies, everyone=everyone) if mover.move_left > 0 else None


def reach_of(session: Session, who: Combatant) -> tuple[Place, ...]:
    """Returns the known squares on which the PC's move could end."""
    ground, sight = session.fight.map, current_witness(session.history).sight
    if sight and may_lead(session, who):
        seen = sight.known_squares().items()
        return tuple(sorted(at for at, tile in seen if tile in STANDABLE + CLOSED_DOOR))
    if not (ground and sight and (mover := _mover(session, who))):
        return ()
    known = sight.known_squares()
    return tuple(sorted(known.keys() & ground.reachable(mover).keys() - {ground.place_of(who)}))


def offers_for(session: Session, who: Combatant) -> tuple[Offer, ...]:
    if not (has_turn(session, who) or _is_about_to_fight(session, who)):
        return ()
    seen = _in_sight(session, who)
    uses = _uses(session, who, seen)
    if not has_turn(session, who):
        return tuple(uses)
    return (*_attacks(session, who, seen), *uses, *_moves(session, who), Offer("pass", "Pass"))


def _attack(target: Combatant, weapon: str) -> RuleCommand:
    return RuleCommand("attack", (target.id,), words=tuple(weapon.split()))


def _attacks(session: Session, who: Combatant, seen: dict[str, Combatant]) -> Iterator[Offer]:
    attacks = session.ruleset.attacks
    enemies = [name for name, each in seen.items() if each.side != who.side and each.in_play]
    weapons = list(dict.fromkeys(attacks.weapon_names(who)))
    for weapon in weapons if len(weapons) > 1 else [""]:
        targets = []
        for name in enemies[:_MAX_TARGETS]:
            with suppress(Refusal):
                begun = attacks.begin(session.fight, _attack(seen[name], weapon))
                if not any(isinstance(each, Noted) for each in begun):  # A warning to the GM.
                    targets.append(name)
        if targets:
            label = f"Attack: {weapon}" if weapon else "Attack"
            yield Offer("attack", label, weapon, tuple(targets))


def _uses(session: Session, who: Combatant, seen: dict[str, Combatant]) -> Iterator[Offer]:
    fight, rules = session.fight, session.ruleset.abilities
    for ability in rules.available_to(fight, who):
        if not ability.is_chosen or rules.why_unusable(who, ability):
            continue
        if rules.warnings(fight, who, ability):
            continue
        targets = () if _is_unaimed(ability) else _targets(session, who, ability, seen)
        if targets or _is_unaimed(ability):
            is_common = not who.find_ability(ability.name)
            yield Offer("use", ability_label(ability), ability.name, targets, is_common)


def _is_unaimed(ability: Ability) -> bool:
    return (ability.range == 0 and not ability.shape) or not (ability.has_effect or ability.lasts)


def _targets(
    session: Session, who: Combatant, ability: Ability, seen: dict[str, Combatant]
) -> tuple[str, ...]:
    """Returns those in range, the likeliest first. A harmful ability needs an enemy among them."""
    rules = session.ruleset.abilities
    possible = {each.id for each in rules.targeting(session.fight, who, ability).possible_targets()}
    near = {name: each for name, each in seen.items() if each.id in possible}
    enemies = [name for name, each in near.items() if each.side != who.side and each.in_play]
    friends = [name for name, each in near.items() if each.side == who.side]
    enemies, friends = enemies[:_MAX_TARGETS], friends[:_MAX_TARGETS]
    condition = rules.condition_of(ability)
    if is_harmful(ability, condition) or (ability.save and not is_helpful(ability, condition)):
        return (*enemies, *[name for name in friends if near[name] is not who]) if enemies else ()
    return (*friends, *enemies)


def _moves(session: Session, who: Combatant) -> list[Offer]:
    if session.fight.map or not (mover := _mover(session, who)):
        return []
    left = int(mover.move_left)
    step = next(each for each in (1, 5, 10, 50, left) if left <= each * _MAX_DISTANCES)
    lengths = tuple(f"{length} {session.fight.unit}" for length in range(left, 0, -step))
    ways = (("closer", "Move closer"), ("away", "Move away"))
    return [Offer(kind, label, targets=lengths) for kind, label in ways if lengths]


def command_for(session: Session, who: Combatant, proposal: Proposal) -> RuleCommand:
    if proposal.kind == "square":
        command = _move_toward(session, who, proposal.target)
    else:
        command = _offered(session, who, proposal)
    try:
        if command != PASS:
            session.preview(rule_command(command, session))
    except Refusal:  # Its words are for the GM.
        raise Refusal("That cannot be done now. Ask your GM.") from None
    return command


def _offered(session: Session, who: Combatant, proposal: Proposal) -> RuleCommand:
    fight, rules, kind = session.fight, session.ruleset.abilities, proposal.kind
    wanted = (kind, proposal.ability)
    offer = next((at for at in offers_for(session, who) if (at.kind, at.ability) == wanted), None)
    if not offer:
        raise Refusal("That is not on offer now.")
    if kind == "pass":
        return PASS
    name = proposal.target or (offer.targets[0] if kind in ("closer", "away") else "")
    if offer.targets and name not in offer.targets:
        raise Refusal("That is out of range or out of sight.")
    if kind in ("closer", "away"):
        return RuleCommand("move", numbers=(int(name.split()[0]) * (-1 if kind == "away" else 1),))
    aim = _in_sight(session, who)[name] if offer.targets else who
    if kind == "attack":
        return _attack(aim, offer.ability)
    ability = rules.find(fight, who, offer.ability)
    assert ability
    use = rules.aimed_use(fight, who, ability, aim)
    return use if use.who[1:] or ability.lasts else use._replace(who=(who.id, aim.id))


def _move_toward(session: Session, who: Combatant, name: str) -> RuleCommand:
    ground, sight = session.fight.map, current_witness(session.history).sight
    ranges = session.ruleset.ranges
    if ground and may_lead(session, who):
        with suppress(Refusal):
            if (square := ground.terrain.find_square(name)) in reach_of(session, who):
                return move_to(square)
        raise Refusal("You know no way to that square.")
    if not (ground and sight and ranges and _mover(session, who)):
        raise Refusal("You cannot move now.")
    with suppress(Refusal):
        square = ground.terrain.find_square(name)
        move = ground.move_toward(ranges.mover(session.fight, who), square)
        if square in sight.known_squares() and move.length:
            return move_to(move.end)
    raise Refusal("You know no way to that square.")


def in_words(proposal: Proposal) -> str:
    target, ability = proposal.target, proposal.ability
    return {
        "attack": f"attack {target} with {ability}" if ability else f"attack {target}",
        "use": f"{ability} on {target}" if target else ability,
        "closer": f"move {target} closer" if target else "move closer",
        "away": f"move {target} away" if target else "move away",
        "square": f"move toward {target}",
        "pass": "pass",
    }[proposal.kind]
