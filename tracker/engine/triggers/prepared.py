"""The triggers that a GM writes: abilities with a `when`, of a combatant or of the encounter."""

from dataclasses import replace
from functools import partial

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.ability_targets import can_affect
from tracker.engine.actions.action import GiveOrders, LeaveZone, Use
from tracker.engine.actions.interpreter import perform
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.when import When, WhenClause
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet
from tracker.engine.events.triggers import SetOff, TriggerSet
from tracker.engine.pending import ENCOUNTER, Happening, RuleCommand
from tracker.engine.rules.commands import RuleCommandSpec, named_in
from tracker.engine.rules.questions import Choice, Phrase, Step, one_after_another
from tracker.engine.state import Fight
from tracker.engine.triggers.names import named_by
from tracker.engine.triggers.queue import Firing, OwnerlessTrigger, Trigger
from tracker.engine.triggers.targets import WITH_NO_OTHER_PARTY, Aimed, aim_trigger, aimed_around
from tracker.engine.triggers.traps import concerns, entry_into, places_or_none
from tracker.errors import Refusal
from tracker.text import quoted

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
            Trigger(ability.name, clause.kind, partial(self._plan, ability))
            for ability in who.abilities
            if ability.when and ability.is_available and (clause := ability.clause)
        ]

    def of_encounter(self, fight: Fight) -> list[OwnerlessTrigger]:
        return [
            OwnerlessTrigger(ability.name, clause.kind, partial(self._plan_ownerless, ability))
            for ability in fight.triggers
            if ability.is_available and (clause := ability.clause)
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
        return self._firing(owner, ability, aimed, None, "")

    def _fire_by_hand(self, fight: Fight, command: RuleCommand) -> Step:
        firing = self.firing_by_hand(fight, command)
        effects = perform(self._abilities.mechanics, fight, firing.use)
        return one_after_another([[*firing.payment], effects])

    def _plan_ownerless(
        self, ability: Ability, fight: Fight, happening: Happening
    ) -> Firing | None:
        return self._plan(ability, fight, None, happening)

    def _plan(
        self, ability: Ability, fight: Fight, owner: Combatant | None, happening: Happening
    ) -> Firing | None:
        clause = ability.clause
        if not (clause and _is_met(fight, owner, clause, happening)):
            return None
        if owner and self._abilities.why_unusable(owner, ability):
            return None
        aimed = aim_trigger(self._abilities, fight, owner, ability, happening)
        if ability.has_effect and not (aimed.targets or ability.do or ability.lasts):
            # An area that goes off once is worth a line even if it is wasted.
            recurs = clause.kind in WITH_NO_OTHER_PARTY and not clause.round
            if recurs or not (aimed.area or ability.at):
                return None
        firing = self._firing(owner, ability, aimed, happening.who, _deed(fight, clause, happening))
        return firing._replace(offer=self._offer(firing)) if ability.ask else firing

    def _firing(
        self,
        owner: Combatant | None,
        ability: Ability,
        aimed: Aimed,
        subject: int | None,
        deed: str,
    ) -> Firing:
        targets = sorted(aimed.targets, key=lambda who: who.rank)
        ids = tuple([who.id for who in targets]) if ability.has_effect else ()
        name = ability.name if ability.has_own_name else ""
        payment: tuple[Event, ...] = (
            SetOff(owner.id if owner else None, name, ids, subject, deed),
        )
        if (spent := ability.after_use(has_owner=owner is not None)) is not ability:
            payment += (trigger_changed(owner, spent, quietly=True),)
        action = self._abilities.action_of(ability)
        if not (targets or ability.spell is not None):  # Nobody is there to roll for.
            rest = [each for each in action.effects if isinstance(each, LeaveZone | GiveOrders)]
            action = action._replace(effects=tuple(rest))
        return Firing(Use(action, owner, targets, aimed.area), None, payment, ability)

    def _offer(self, firing: Firing) -> Choice:
        set_off, ability, owner = firing.set_off, firing.ability, firing.use.user
        assert set_off and ability
        involved = tuple([each for each in (set_off.who, set_off.subject) if each])
        wording = set_off_phrase(replace(set_off, name=set_off.name or "; ".join(ability.do)))
        offer = Choice(involved, f"offer of {ability.name}", wording, ("yes", "no"), "yes", "no")
        offer.first_roll = self._abilities.first_dice(owner, ability) if set_off.targets else ""
        return offer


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
    if fight.decided or (owner and not owner.is_on_the_field and not is_its_last):
        return False
    if not concerns(fight, owner, clause, happening.who):
        return False
    match clause.kind:
        case "round begins":
            return clause.round in (None, fight.round)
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
    if clause.kind == "round begins":
        return f"Round {fight.round} begins"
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
