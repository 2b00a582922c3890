"""The triggers that a GM writes: abilities with a `when`, of a combatant or of the encounter."""

from dataclasses import replace
from functools import partial

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.action import Action, GiveOrders, LeaveZone, SetCondition, Use
from tracker.engine.actions.facts import facts_hold
from tracker.engine.actions.interpreter import perform
from tracker.engine.actions.targets import is_in_range
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import NO_REACTIONS, Combatant
from tracker.engine.combatants.when import When, WhenClause
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet
from tracker.engine.events.combatant import ResourcesSet
from tracker.engine.events.triggers import SetOff, TriggerSet
from tracker.engine.pending import ENCOUNTER, Happening, RuleCommand
from tracker.engine.rules.commands import RuleCommandSpec, named_in
from tracker.engine.rules.questions import Choice, Phrase, Step, one_after_another
from tracker.engine.state import Fight
from tracker.engine.triggers.cancelling import roll_to_cancel, undoing
from tracker.engine.triggers.names import named_by
from tracker.engine.triggers.queue import REACTION_OPTIONS, Firing, OwnerlessTrigger, Trigger
from tracker.engine.triggers.targets import WITH_NO_OTHER_PARTY, Aimed, aim_trigger, aimed_around
from tracker.engine.triggers.traps import concerns, entry_into, places_or_none
from tracker.errors import Refusal
from tracker.text import fold, join_orders, quoted

DEEDS: dict[When, str] = {
    "turn start": "starts a turn",
    "turn end": "ends a turn",
    "half life": "is down to half life",
}


class PreparedTriggers:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self.command: RuleCommandSpec = RuleCommandSpec("trigger", "", self._fire_by_hand)

    def of_combatant(self, who: Combatant) -> list[Trigger]:
        return [
            Trigger(ability.name, when, partial(self.plan, ability))
            for ability in who.abilities
            if ability.when and ability.is_available
            for when in _heard_at(ability)
        ]

    def of_encounter(self, fight: Fight) -> list[OwnerlessTrigger]:
        return [
            OwnerlessTrigger(ability.name, when, partial(self._plan_ownerless, ability))
            for ability in fight.triggers
            if ability.is_available and (when := ability.heard_at)
        ]

    def firing_by_hand(self, fight: Fight, command: RuleCommand) -> Firing:
        """Plans `trigger`, whose number is the owner, and whose ids are any targets named."""
        owner, name = fight.combatants.get(command.numbers[0]), command.words[0]
        among = owner.abilities if owner else fight.triggers
        ability = next((each for each in among if each.name == name), None)
        if not (ability and (clause := ability.clause)):
            raise Refusal(f"There is no trigger {quoted(name)}.")
        named = named_in(fight, command)
        if named and ability.area is None:
            can_affect = self._abilities.mechanics.can_affect
            aimed = Aimed([who for who in named if who is owner or can_affect(ability, who)])
        elif named:
            aimed = aimed_around(self._abilities, fight, owner, ability, named)
        else:
            subject = _likely_subject(fight, owner, clause)
            aimed = aim_trigger(
                self._abilities, fight, owner, ability, Happening(clause.kind, subject)
            )
        if ability.has_effect and not (aimed.targets or aimed.area or ability.do):
            raise Refusal(f'{name} has no target. Name one: trigger "{name}" on WHO')
        return self._firing(fight, owner, ability, aimed, None, "")

    def _fire_by_hand(self, fight: Fight, command: RuleCommand) -> Step:
        firing = self.firing_by_hand(fight, command)
        effects = perform(self._abilities.mechanics, fight, firing.use)
        return one_after_another([[*firing.payment], effects])

    def _plan_ownerless(
        self, ability: Ability, fight: Fight, happening: Happening
    ) -> Firing | None:
        return self.plan(ability, fight, None, happening)

    def plan(
        self, ability: Ability, fight: Fight, owner: Combatant | None, happening: Happening
    ) -> Firing | None:
        clause = ability.clause
        if not (clause and _is_met(fight, owner, clause, happening)):
            return None
        if happening.when == "is targeted" and fold(ability.stops or "") != fold(happening.line):
            return None
        if not self._is_free_to_fire(fight, owner, ability, happening):
            return None
        if ability.cancels:
            if fight.is_forecast and owner and self._only_delays_the_end(fight, owner, ability):
                return None
            aimed = Aimed([fight.combatants[happening.who or ENCOUNTER]])
            if (
                owner
                and ability.range
                and not is_in_range(fight, owner, aimed.targets[0], ability.range)
            ):
                return None
        else:
            aimed = aim_trigger(self._abilities, fight, owner, ability, happening)
        if ability.heals_targets and not (ability.condition or ability.ends or ability.do):
            aimed = aimed._replace(
                targets=[who for who in aimed.targets if who.life < who.max_life]
            )
        if ability.has_effect and not (aimed.targets or ability.do or ability.lasts):
            # An area that goes off once is worth a line even if it is wasted.
            recurs = clause.kind in WITH_NO_OTHER_PARTY and not clause.round
            if recurs or not (aimed.area or ability.at):
                return None
        firing = self._firing(
            fight, owner, ability, aimed, happening.who, _deed(fight, clause, happening), happening
        )
        if ability.avoided_by and all(who.helpless for who in aimed.targets):
            return firing  # They can do nothing to avoid it.
        if ability.avoided_by:
            avoiding = (SetCondition(self._abilities.condition_named(ability.avoided_by)),)
            firing = firing._replace(declined=firing.use._replace(action=Action("", avoiding)))
        if ability.ask or ability.action in ("reaction", "lair"):
            return firing._replace(offer=self._offer(fight, firing, happening))
        return firing

    def _only_delays_the_end(self, fight: Fight, owner: Combatant, ability: Ability) -> bool:
        """Says whether it leaves the last of a side helpless, whom a table would finish off."""
        condition = self._abilities.condition_of(ability)
        if not (ability.heard_at == "before a drop" and condition and condition.helpless):
            return False
        return all(who.helpless for who in fight.order if who.is_active and who.side == owner.side)

    def _is_free_to_fire(
        self, fight: Fight, owner: Combatant | None, ability: Ability, happening: Happening
    ) -> bool:
        """Says whether its owner can pay for it now, and the facts hold on which it depends."""
        rules = self._abilities
        if owner and (rules.why_unusable(owner, ability) or rules.why_spent(fight, owner, ability)):
            return False
        if (
            owner
            and ability.action == "reaction"
            and (owner.helpless or NO_REACTIONS in owner.marks)
        ):
            return False
        if fight.has_used_up_this_turn(owner.id if owner else None, ability):
            return False
        subject, other = (fight.combatants.get(each or ENCOUNTER) for each in happening[1:3])
        is_own_blow = happening.when == "hits" and subject is owner and fight.last_hit
        attack = fight.last_hit.attack if is_own_blow and fight.last_hit else None
        if attack and ability.name in attack.traits:  # The blow has counted it.
            return False
        if ability.inert or not (ability.only_if or ability.unless):  # Its zone asks of each.
            return True
        target = other if subject is owner else subject
        is_aimed = ability.range != 0 and ability.area is None and not (ability.on or ability.at)
        if owner and not target and is_aimed and happening.when in WITH_NO_OTHER_PARTY:
            # Its target is yet to be picked, from among those of whom the facts hold.
            return any(facts_hold(rules.mechanics, fight, ability, owner, at) for at in fight.order)
        return facts_hold(rules.mechanics, fight, ability, owner, target, attack)

    def _firing(
        self,
        fight: Fight,
        owner: Combatant | None,
        ability: Ability,
        aimed: Aimed,
        subject: int | None,
        deed: str,
        happening: Happening | None = None,
    ) -> Firing:
        rules, targets = self._abilities, sorted(aimed.targets, key=lambda who: who.rank)
        ids = tuple([who.id for who in targets]) if ability.has_effect or ability.cancels else ()
        name = ability.name if ability.has_own_name else ""
        payment: list[Event] = [SetOff(owner.id if owner else None, name, ids, subject, deed)]
        if owner:
            payment += rules.payment(fight, owner, ability)
        elif (spent := ability.after_use(has_owner=False)) is not ability:
            payment.append(TriggerSet(spent, quietly=True))
        cast = played = rules.as_used(owner, ability)
        if happening and happening.when == "hits" and (hit := fight.last_hit):
            played = rules.after_hit(fight, cast, hit.attack, hit.is_critical)
        elif ability.cancels:
            played = cast.changed(save=None)  # The save is its owner's.
        action = rules.action_of(played)
        if not (
            targets or (ability.spell is not None and rules.mechanics.has_spells)
        ):  # Nobody is there to roll for.
            rest = [each for each in action.effects if isinstance(each, LeaveZone | GiveOrders)]
            action = action._replace(effects=tuple(rest))
        firing = Firing(Use(action, owner, targets, aimed.area), None, tuple(payment), played)
        if owner and ability.action == "reaction" and (level := cast.level) is not None:
            casting = Happening("casts", owner.id, amount=level, line=ability.name)
            firing = firing._replace(casting=casting)
        if not (ability.cancels and happening):
            return firing
        needs = roll_to_cancel(rules.mechanics, fight, owner or targets[0], cast, happening)
        return firing._replace(undoing=undoing(targets[0], happening, ability.name), needs=needs)

    def _offer(self, fight: Fight, firing: Firing, happening: Happening) -> Choice:
        rules, set_off, ability, owner = (
            self._abilities,
            firing.set_off,
            firing.ability,
            firing.use.user,
        )
        assert set_off and ability
        involved = tuple({each: 0 for each in (set_off.who, set_off.subject) if each})
        wording = set_off_phrase(replace(set_off, name=set_off.name or join_orders(ability.do)))
        if pool := next((each for each in firing.payment if isinstance(each, ResourcesSet)), None):
            wording += (f" ({pool.summary.partition(',')[0]})",)
        if ability.avoided_by:
            wording += (f" (no: it is {ability.avoided_by} instead)",)
        options = REACTION_OPTIONS if ability.action == "reaction" else ("yes", "no")
        is_taken = not owner or rules.is_worth_taking(fight, owner, ability, happening)
        offer = Choice(
            involved,
            f"offer of {ability.name}",
            wording,
            options,
            "yes" if is_taken else "no",
            "no",
            is_offer=True,
        )
        if is_taken and set_off.targets:
            offer.first_roll = rules.first_dice(owner, ability)
        return offer


def _heard_at(ability: Ability) -> list[When]:
    own = [ability.heard_at] if ability.heard_at else []
    return [*own, "is targeted"] if ability.stops else own


def trigger_changed(owner: Combatant | None, ability: Ability, quietly: bool = False) -> Event:
    return AbilitySet(owner.id, ability, quietly) if owner else TriggerSet(ability, quietly)


def set_off_phrase(event: SetOff) -> Phrase:
    """Words what has gone off and why, as in `Ann is hit: Orc's thorns on Ann`."""
    on: Phrase = (" on ", event.targets) if event.targets not in ((), (event.who,)) else ()
    if event.zone is not None and event.subject:
        return event.subject, f" {event.deed} {event.name}"
    what: Phrase = (event.name or "a trigger",)
    if event.who and event.who != event.subject:
        what = (event.who, "'s ", *what)
    if not event.deed:
        return "The GM sets off ", *what, *on
    cause: Phrase = (event.subject, f" {event.deed}") if event.subject else (event.deed,)
    return *cause, ": ", *what, *on


def _is_met(
    fight: Fight, owner: Combatant | None, clause: WhenClause, happening: Happening
) -> bool:
    subject = fight.combatants.get(happening.who or ENCOUNTER)
    is_its_last = subject is owner and clause.kind == "drops"
    if clause.kind == "drops" and subject and subject.is_active:  # Something has kept it up.
        return False
    if fight.decided or (owner and not owner.is_on_the_field and not is_its_last):
        return False
    if owner and owner.dormant and not clause.where:
        return False
    if not concerns(fight, owner, clause, happening.who):
        return False
    match clause.kind:
        case "round begins":
            return clause.round in (None, fight.round)
        case "initiative":
            return clause.initiative == happening.amount
        case "turn start" | "turn end":
            return bool(subject and subject.in_play)
        case "door opens":
            return not places_or_none(fight.battlefield, clause.where).isdisjoint(happening.places)
        case "enters":
            is_inside = places_or_none(fight.battlefield, clause.where).__contains__
            return bool(
                subject
                and subject.is_on_the_field
                and entry_into(fight, subject, happening.places, is_inside)
            )
    return True


def _deed(fight: Fight, clause: WhenClause, happening: Happening) -> str:
    if happening.when == "is targeted":
        return f"is the target of {happening.line}"
    if happening.when == "casts":
        level = f"level {happening.amount}" if happening.amount else "a cantrip"
        return f"casts {happening.line}, {level}"
    if clause.kind == "round begins":
        return f"Round {fight.round} begins"
    if clause.kind == "initiative":
        return f"Initiative {clause.initiative}"
    if clause.kind == "door opens":
        door = f"door at {clause.where}"
        return f"opens the {door}" if happening.who else f"The {door} opens"
    return DEEDS.get(clause.kind, clause.deed)


def _likely_subject(fight: Fight, owner: Combatant | None, clause: WhenClause) -> int | None:
    """Returns whom the GM probably means to have set the trigger off, if that is plain."""
    if clause.where:
        ground, places = fight.battlefield, places_or_none(fight.battlefield, clause.where)
        there = [who for who in fight.order if who.in_play and places & set(ground.squares_of(who))]
        return there[0].id if there else None
    named = named_by(fight, owner.id if owner else None, clause.who) if clause.who else []
    return named[0] if len(named) == 1 else None
