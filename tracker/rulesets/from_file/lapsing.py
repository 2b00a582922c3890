"""Conditions that end, begin or kill because of something else, as part of upkeep."""

from tracker.engine.actions.costs import is_repeat
from tracker.engine.actions.interpreter import kept_up_by
from tracker.engine.actions.swallowing import CAME_OUT, let_out
from tracker.engine.combatants.conditions import (
    FLYING_CONDITION,
    INSIDE,
    LIFE_LOWERED,
    Condition,
    condition_named,
)
from tracker.engine.events import Event
from tracker.engine.events.abilities import ZoneEnded
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combatant import (
    ConditionEnded,
    ConditionSet,
    Marked,
    StatusChanged,
)
from tracker.engine.rules.durations import timed
from tracker.engine.rules.life import life_set_to, status_at_zero
from tracker.engine.rules.movement import put_beside
from tracker.engine.triggers.zones import conditions_within
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.dying import is_down
from tracker.rulesets.from_file.game.conditions import amounts
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.text import fold, keyword

WAS_DOWN = "was down"  # A mark.
_ALOFT, _HELD_ALOFT = "aloft", "held aloft"  # Marks: it flies by itself, or by an ability.
_WITHIN = "within a zone: "  # The start of a mark, which ends in the zone's condition.


class Lapsing:
    def __init__(self, game: Definition, mechanics: GameMechanics) -> None:
        self._mechanics, self._concentration = mechanics, mechanics.concentration
        self._fragile = {
            keyword(name) for name, rule in game.conditions.items() if rule.ends_if_helpless
        }
        self._exits = {
            keyword(name): rule.becomes for name, rule in game.conditions.items() if rule.becomes
        }
        self._move, self._falling = game.movement.move, game.movement.falling
        self._senseless = (game.dying and game.dying.counts_as) or ""
        wakes_as = game.dying and game.dying.wakes_as
        self._on_waking = mechanics.conditions[keyword(wakes_as)] if wakes_as else None

    def upkeep(self, fight: GameFight) -> list[Event] | None:
        for who in fight.order:
            if not (who.conditions or who.marks or fight.zones or (who.player and not who.life)):
                continue  # As most are.
            for condition in who.conditions:
                if fight.has_holds and (events := self._is_carried(fight, who, condition)):
                    return events
                if self._has_lapsed(fight, who, condition):
                    return [ConditionEnded(who.id, condition.name)]
                if self._exits and (events := self._leaves(fight, who, condition)):
                    return events
                if who.status != "dead" and condition.level and amounts([condition], "dies"):
                    return [StatusChanged(who.id, "dead", condition.name)]
            if fight.has_holds and (events := self._comes_out(fight, who)):
                return events
            # Its maximum stays as it is, so nothing has to be given back when this ends.
            if (
                who.conditions
                and who.life > (half := max(1, who.max_life // 2))
                and amounts(who.conditions, "life_halved")
            ):
                return [life_set_to(who, half)]
            if who.conditions and (lost := amounts(who.conditions, LIFE_LOWERED)):
                most = who.max_life - sum(amount for _, amount in lost)
                if who.life > max(0, most):
                    return [life_set_to(who, max(0, most))]
                if most <= 0 and who.status != "dead":
                    return [StatusChanged(who.id, "dead", lost[0][0])]
            if fight.has_fliers and (events := self._takes_off_or_falls(fight, who)):
                return events
            if (fight.zones or who.marks) and (events := self._crosses_zones(fight, who)):
                return events
            if self._on_waking and self._lies(fight, who) != (WAS_DOWN in who.marks):
                return self._falls_or_wakes(who, self._on_waking)
        for zone in fight.zones:
            if zone.ability.concentration and not self._concentrates(fight, zone.user):
                return [ZoneEnded(zone.number, zone.ability.name)]
            if zone.ability.roams and not is_repeat(fight.combatants[zone.user or 0], zone.ability):
                return [ZoneEnded(zone.number, zone.ability.name)]
        return None

    def _takes_off_or_falls(self, fight: GameFight, who: Fighter) -> list[Event]:
        """Has a flier fall when a condition grounds it, or the ability that held it up ends."""
        if not (self._falling and fight.options.has_full_turns):
            return []
        flight = next((at for at in who.conditions if fold(at.name) == FLYING_CONDITION), None)
        mark = next((each for each in (_ALOFT, _HELD_ALOFT) if each in who.marks), None)
        if who.flying and flight:
            return [] if mark else [Marked(who.id, _HELD_ALOFT if flight.source else _ALOFT)]
        if not mark:
            return []
        events: list[Event] = [Marked(who.id, mark, on=False)]
        if who.is_active and (flight or mark == _HELD_ALOFT):  # Else the GM has landed it.
            events.append(Noted(f"{who.name} falls. {self._falling}", False, is_reminder=True))
            lying = self._on_waking and self._mechanics.as_set_on(who, self._on_waking)
            if lying and not who.has_condition(lying.name):
                events.append(ConditionSet(who.id, lying._replace(source=who.id)))
        return events

    def _crosses_zones(self, fight: GameFight, who: Fighter) -> list[Event]:
        """Sets a zone's condition on entering and ends it on leaving, so a ruling between holds."""
        had = {each.removeprefix(_WITHIN) for each in who.marks if each.startswith(_WITHIN)}
        now = conditions_within(fight, who) if fight.zones else set()
        events: list[Event] = []
        for name in sorted(had ^ now):
            condition = condition_named(name, self._mechanics.conditions)
            has_it = any(each.name == condition.name for each in who.conditions)
            if name in had:
                events.append(Marked(who.id, _WITHIN + name, on=False))
                events += [ConditionEnded(who.id, condition.name)] if has_it else []
            elif not has_it and (own := self._mechanics.as_set_on(who, condition)):
                events += [Marked(who.id, _WITHIN + name), ConditionSet(who.id, own)]
        return events

    def _leaves(self, fight: GameFight, who: Fighter, condition: Condition) -> list[Event]:
        """Trades a condition for the status that it `becomes`, so that a ruling can undo that."""
        if not (way := next(filter(None, map(self._exits.get, condition.parts)), None)):
            return []
        status = status_at_zero(fight.options, who.player) if way == "down" else way
        events: list[Event] = [ConditionEnded(who.id, condition.name)]
        if who.is_active or (status == "dead" and who.status != "dead"):
            events.append(StatusChanged(who.id, status, condition.name))
        return events

    def _is_carried(self, fight: GameFight, who: Fighter, condition: Condition) -> list[Event]:
        holder = fight.combatants.get(condition.source or 0)
        if not (holder and holder.is_active and amounts([condition], "carried")):
            return []
        moves, in_reach = put_beside(fight, who, holder), fight.battlefield.in_reach
        return [each for each in moves if in_reach(holder, who.standing_at(each.after))]

    def _comes_out(self, fight: GameFight, who: Fighter) -> list[Event]:
        """Lets one out of a swallower that is dead or gone. However it comes out, it lies prone."""
        if CAME_OUT in who.marks:
            prone = self._on_waking if who.is_active else None
            lying = [ConditionSet(who.id, prone._replace(source=who.id))] if prone else []
            return [Marked(who.id, CAME_OUT, on=False), *lying]
        if not who.inside or fight.combatants[who.inside].is_active:
            return []
        events, climb = let_out(fight, who), sum(at for _, at in amounts(who.conditions, INSIDE))
        if self._move and climb > 1 and who.is_active:
            until = "end of turn" if fight.turn == who.id else "end of its next turn"
            slowed = Condition("climbing out", effects=((self._move, -climb),), until=until)
            events.append(
                ConditionSet(who.id, timed(fight, self._mechanics.machine, slowed, who.id, None))
            )
        return events

    def _lies(self, fight: GameFight, who: Fighter) -> bool:
        """Says whether it is dying or, with whole turns, has the condition of the dying."""
        if who.helpless and fight.options.has_full_turns and who.has_condition(self._senseless):
            return True
        return who.player and is_down(who)

    def _falls_or_wakes(self, who: Fighter, condition: Condition) -> list[Event]:
        if WAS_DOWN not in who.marks:
            return [Marked(who.id, WAS_DOWN)]
        # It is its own source, which tells the suggestions that getting up is no ruling's undoing.
        falls = who.is_active and self._mechanics.as_set_on(who, condition)
        lying = [ConditionSet(who.id, condition._replace(source=who.id))] if falls else []
        return [Marked(who.id, WAS_DOWN, on=False), *lying]

    def _has_lapsed(self, fight: GameFight, who: Fighter, condition: Condition) -> bool:
        if (who.helpless or not who.is_active) and keyword(condition.name) in self._fragile:
            return True
        if not condition.source:
            return False
        if condition.is_kept_up and not self._concentrates(fight, condition.source):
            return True
        if self._concentration and condition.name == self._concentration.name:
            return not kept_up_by(fight, who.id)
        if "reach" in self._mechanics.needs_of(condition):
            return not self._can_hold(fight, fight.combatants[condition.source], who)
        return False

    def _concentrates(self, fight: GameFight, who_id: int | None) -> bool:
        who, kept = fight.combatants.get(who_id or 0), self._concentration
        return bool(who and kept and any(each.name == kept.name for each in who.conditions))

    def _can_hold(self, fight: GameFight, holder: Fighter, who: Fighter) -> bool:
        ground = fight.battlefield
        reach = max([each.reach or 0 for each in holder.sheet.attacks], default=0)
        is_near = ground.in_reach(holder, who) or ground.distance(holder, who) <= reach
        return holder.is_active and not holder.helpless and is_near
