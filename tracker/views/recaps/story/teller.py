"""Picks the turning points out of one save, and words them with their causes."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from tracker.engine.actions.action import BLOW_CAUSE
from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.terrain import OPEN_DOOR, SECRET_DOOR
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events import (
    Event,
    abilities,
    bookkeeping,
    combat,
    combatant,
    exploring,
    flow,
    terrain,
    triggers,
)
from tracker.engine.exploring.rooms import Room, room_set_off
from tracker.saves.history import History
from tracker.text import pluralize
from tracker.views.players.story import PlayersLog, check_in_words, seen_verdict, verdict_in_words
from tracker.views.recaps.story.gains import level_gained
from tracker.views.recaps.story.luck import Luck, luck_in
from tracker.views.recaps.story.paragraphs import Page, kinds_text, names_text

_HAZARDS = {"fall": "a fall", "fire": "fire"}
_RESTS = {"rest": "The party rests", "recovery": "The party catches its breath"}
# What follows the name of one, and the names of several.
_STATUSES = {
    "active": (" is up again", " are up again"),
    "unconscious": (" goes down", " go down"),
    "dead": (" dies", " die"),
    "fled": (" flees", " flee"),
    "surrendered": (" surrenders", " surrender"),
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ARRIVALS = (combatant.Joined, combatant.Changed, exploring.Woke)


class ToldRoll(NamedTuple):
    luck: Luck
    text: str


class Teller:
    """For the players, it tells only of those whom they see, and names only causes they know."""

    def __init__(self, history: History, for_players: bool) -> None:
        self.page, self.ruleset = Page(), history.ruleset
        self.totals: defaultdict[int, Counter[str]] = defaultdict(Counter)  # Of the party.
        self.falls: list[tuple[int, str]] = []  # Who of the party has gone down, and to what.
        self.dead: set[int] = set()
        self.rolls: list[ToldRoll] = []
        self.fights = self.rounds = 0
        # The members in sight, by name: as they came into this save, and as they leave it.
        self.at_start: dict[str, Combatant] = {}
        self.at_end: dict[str, Combatant] = {}
        self._history, self._log = history, PlayersLog(history) if for_players else None
        self._fight = history.empty_fight()
        self._met: set[int] = set()
        self._may_meet = self._is_new_fight = False
        self._source: tuple[int | None, str] | None = None  # The ability or trigger at work.
        self._test: combat.Tested | None = None
        self._last_life: combatant.LifeChanged | None = None  # It waits for what it leads to.
        self._room: Room | None = None  # The one whose `do` is being carried out.
        self._last_room = ""
        self._opened: set[Place] = set()  # Secret doors that the party has yet to see open.
        self._read()

    def name(self, who_id: int) -> str:
        if self._log:
            return self._log.witness.names[who_id]
        return self._history.fight.combatants[who_id].name

    def _sees(self, *ids: int | None) -> bool:
        return not self._log or self._log.witness.sees(*ids)

    def _is_ours(self, who_id: int | None) -> bool:
        return who_id is not None and self._fight.combatants[who_id].in_party and self._sees(who_id)

    def _read(self) -> None:
        lines = self._log.events_with_lines() if self._log else None
        for index, step in enumerate(self._history.steps):
            for event in step.events:
                if not isinstance(event, combatant.StatusChanged | combatant.Harmed):
                    self._tell_life()
                if self._may_meet and not isinstance(event, _ARRIVALS):
                    self._tell_arrivals()
                is_told = bool(next(lines)[1]) if lines else True
                if not (self._log and self._log.witness.is_secret):
                    self._note(event, is_told)
                event.apply(self._fight)
                self._tell_secret_doors()
                if not index and isinstance(event, combatant.Joined) and self._is_ours(event.who):
                    self.at_start[self.name(event.who)] = replace(self._fight.combatants[event.who])
                self._may_meet |= isinstance(event, _ARRIVALS) or bool(
                    self._log and self._log.witness.came_into_sight
                )
            self._tell_life()
            self._tell_arrivals()
            self._room = None
        members = [who for who in self._fight.present() if self._is_ours(who.id)]
        self.at_end = {self.name(who.id): who for who in members}
        for who in members:
            self.totals[who.id].update()
        if self._fight.round and not self._fight.decided:
            self.page.set_apart("verdict", f"Round {self._fight.round}: not yet decided.")

    def _tell_arrivals(self) -> None:
        if not (self._may_meet and self._fight.round):
            return
        new = [
            who.id
            for who in self._fight.present()
            if who.id not in self._met
            and who.is_active
            and not (who.hidden or who.dormant)
            and self._sees(who.id)
        ]
        self._met.update(new)
        if self._is_new_fight:
            if foes := [self.name(each) for each in sorted(new) if not self._is_ours(each)]:
                self.page.scenes[-1].heading = f"Against {kinds_text(foes)}"
        else:
            for each in sorted(new):
                self.page.tell_of("", self.name(each), " joins the fight", " join the fight")
        self._may_meet = self._is_new_fight = False

    def _note(self, event: Event, is_told: bool) -> None:
        """Takes an event before it is applied. `is_told` is false if the reader never learnt it."""
        page = self.page
        match event:
            case bookkeeping.Noted(text, is_public=True):
                page.set_apart("narration", text)
            case bookkeeping.Noted(text, by_gm=True, is_reminder=False) if not self._log:
                about = (
                    f" on {room.trigger.name}"
                    if (room := self._room) and room.trigger.has_own_name
                    else ""
                )
                page.set_apart("note", f"Note{about}: {text}")
            case flow.RoundBegan(number) if number:
                if number == 1:
                    page.begin_scene("The fight")
                    self.fights, self._met = self.fights + 1, set()
                    self._may_meet = self._is_new_fight = True
                self.rounds += 1
                page.begin_paragraph(f"Round {number}")
            case flow.Decided(winner):
                page.set_apart("verdict", self._verdict(winner))
                page.begin_paragraph()
            case flow.Reopened():
                page.tell("The fight is on again")
            case exploring.FightLeft():
                nth = _ORDINALS[self.fights - 1 : self.fights]
                page.begin_scene(
                    f"After the {nth[0]} fight" if nth else f"After fight {self.fights}"
                )
            case terrain.SquaresChanged(places) if self._fight.is_dungeon and self._fight.map:
                tiles = self._fight.map.terrain.tiles
                self._opened -= set(places)
                if event.sign == OPEN_DOOR:
                    self._opened |= {place for place in places if tiles[place] == SECRET_DOOR}
            case flow.TurnBegan() | flow.TurnEnded():
                self._source = None
            case combatant.Moved() if not self._fight.round:
                self._source = None
            case combat.Tested():
                self._test = event
                self._note_rolls(event)
            case combat.Disengaged():
                self._test = None
            case abilities.AbilityUsed(who, name):
                self._source = (who, name) if is_told and self._sees(who) else None
            case triggers.SetOff():
                self._note_trigger(event, is_told)
                self._tell_room(event)
            case combatant.LifeChanged(who) if self._sees(who) and event.change != "set":
                self._last_life = event
                self._count(event)
            case combatant.StatusChanged(who) if self._sees(who):
                self._tell_status(event)
            case combatant.ConditionSet(who, quietly=False) if self._sees(who):
                self._tell_condition(event)
            case combat.Checked((who,), "rests, unhurt") if self._is_ours(who):
                self._tell_rest("rest", "")
            case combat.Checked((who,), is_public=True) if is_told and self._is_ours(who):
                if not self._fight.round or (self._source and self._source[0] is None):
                    page.tell(f"{self.name(who)} {check_in_words(event)}")
            case combatant.ResourcesSet(who, _, text) if text.endswith(" rest"):
                if self._is_ours(who):
                    self._tell_rest("rest", "")
            case combatant.LootSet(who, _, text) if self._is_ours(who):
                if not text.startswith("loot:"):  # `set` corrects the list, and is no find.
                    page.tell_of("", self.name(who), f" {text}", f" each {_plural(text)}")
            case combatant.SheetChanged(who, sheet) if self._is_ours(who):
                for gain in level_gained(self._fight.combatants[who].sheet, sheet):
                    page.tell_of("", self.name(who), f" {gain}", f" {_plural(gain)}")

    def _verdict(self, winner: str | None) -> str:
        said = seen_verdict(self._log.witness, winner) if self._log else verdict_in_words(winner)
        said = said.removesuffix("!").removesuffix(".")
        if rounds := self._fight.round:
            return f"{said} after {pluralize(rounds, 'round')}."
        return "The walk is over." if self.fights else f"{said}."

    def _note_trigger(self, event: triggers.SetOff, is_told: bool) -> None:
        name = event.name
        if self._log:
            name = name if event.zone is None else self._log.witness.zone_names[event.zone]
            is_told = is_told and any(map(self._sees, event.targets)) and self._sees(event.who)
        self._source = (event.who, name) if is_told and name else None
        is_a_trap = event.who is None and event.zone is None and event.targets
        if self._source and is_a_trap:
            caught = [self.name(each) for each in event.targets if self._sees(each)]
            self.page.tell(f"{name} catches {names_text(caught)}")

    def _tell_room(self, event: triggers.SetOff) -> None:
        """The players get only a room's number, since its name may give something away."""
        room = self._room = room_set_off(self._fight, event)
        if not (room and event.subject and self._is_ours(event.subject)):
            return
        if room.trigger.name != self._last_room:  # One that repeats goes off for each of them.
            self._last_room = room.trigger.name
            numbered = f"room {room.number}" if event.name and room.number else "a room"
            who = self.name(event.subject) if self._fight.round else "The party"
            self.page.tell(f"{who} enters {numbered if self._log else event.name or numbered}")

    def _tell_secret_doors(self) -> None:
        for place in sorted(self._opened - self._fight.unseen_doors) if self._opened else ():
            sight = self._log and self._log.witness.sight
            if not sight or place in sight.known_squares():
                self._opened.remove(place)
                where = "" if self._log else f" at {square_name(place)}"
                self.page.tell(f"The party finds a secret door{where}")

    def _note_rolls(self, test: combat.Tested) -> None:
        for luck in luck_in(test):
            who, attack = luck.roll.who, test.attack
            other = attack.attacker if who == attack.defender else attack.defender
            if who is not None and self._is_ours(who) and self._sees(other):
                rolled = f"{luck.roll.shown.total} on {luck.roll.dice}"
                self.rolls.append(
                    ToldRoll(luck, f"{self.name(who)}, with {rolled} against {self.name(other)}")
                )

    def _count(self, event: combatant.LifeChanged) -> None:
        if event.change == "harm":
            if self._is_ours(event.who):
                self.totals[event.who]["taken"] += event.before - event.after
            if event.by is not None and self._is_ours(event.by):
                self.totals[event.by]["dealt"] += event.before - event.after

    def _doer(self, event: combatant.LifeChanged) -> int | None:
        return event.by if event.by != event.who and self._sees(event.by) else None

    def _means(self, event: combatant.LifeChanged) -> str:
        """Returns what has changed its life, if the reader may know: `a fall`, `fireball`."""
        if event.cause == BLOW_CAUSE:
            if not (self._test and self._sees(event.by)) or (
                self._log and not self._is_ours(event.by)
            ):
                return ""
            blows = [each for each in self._test.blows if each.target == event.who]
            is_critical = any(each.is_critical for each in blows)
            attack = self._test.attack
            weapon = (
                f"the {attack.weapon}" if attack.weapon else "a shot" * (attack.style == "shot")
            )
            return "a critical hit" if is_critical else weapon
        if self._source and self._source[1] == event.cause:
            return event.cause
        if event.by is None and event.cause in _HAZARDS:
            return _HAZARDS[event.cause]
        return "" if self._log or event.cause in ("damage", "heal") else event.cause

    def _tell_life(self) -> None:
        """Tells of a change of life that has felled nobody, if it is worth telling."""
        event, self._last_life = self._last_life, None
        if not event or event.before == event.after:
            return
        who, name = self._fight.combatants[event.who], self.name(event.who)
        means, doer = self._means(event), self._doer(event)
        if event.change == "heal":
            gain = f"{name} recovers {event.after - event.before}"
            if event.cause in _RESTS and who.in_party:
                self._tell_rest(event.cause, gain)
            elif who.in_party:
                self.page.tell(f"{gain}{self._thanks_to(event)}")
            return
        is_turning = who.in_party and event.before * 2 > who.max_life >= event.after * 2
        left = ", and is badly hurt" if is_turning else ""
        if doer is not None and (is_turning or means == "a critical hit"):
            how = f" with {means}" if means else ""
            left = f", and {name} is badly hurt" if is_turning else ""
            self.page.tell(f"{self.name(doer)} hits {name}{how} for {event.amount}{left}")
        elif doer is None and who.in_party and (means or is_turning or not self._fight.round):
            how = f" from {means}" if means else ""
            self.page.tell(f"{name} takes {event.amount} damage{how}{left}")

    def _thanks_to(self, event: combatant.LifeChanged) -> str:
        if not (self._source and self._source[1] == event.cause):
            return ""
        user, name = self._source
        owner = "" if user is None or user == event.who else f"{self.name(user)}'s "
        return f", thanks to {owner}{name}"

    def _tell_rest(self, cause: str, gain: str) -> None:
        self.page.tell_under(_RESTS[cause], gain)

    def _tell_status(self, event: combatant.StatusChanged) -> None:
        who, name, status = self._fight.combatants[event.who], self.name(event.who), event.status
        life = self._last_life if self._last_life and self._last_life.who == event.who else None
        is_a_fall, cause = status in ("dead", "unconscious"), ""
        if life and life.change == "harm" and is_a_fall:
            self._last_life, means, doer = None, self._means(life), self._doer(life)
            if doer is not None:
                verb = "kills" if status == "dead" else "strikes down"
                ending = f" with {means}" if means else ""
                self.page.tell_of(f"{self.name(doer)} {verb} ", name, ending)
                cause = self.name(doer)
                if self._is_ours(doer) and not who.in_party and who.is_active:
                    self.totals[doer]["felled"] += 1
            else:
                cause, how = means, f" from {means}" if means else ""
                self.page.tell_of("", name, *[each + how for each in _STATUSES[status]])
        elif life and status == "active" and life.cause not in _RESTS:
            self._last_life = None
            self.page.tell(f"{name} is up again{self._thanks_to(life)}")
        elif life and status == "active":
            self._tell_life()
        else:
            self._tell_life()
            why = f" ({event.cause})" if event.cause and not self._log else ""
            self.page.tell_of("", name, *[each + why for each in _STATUSES[status]])
        if who.in_party and is_a_fall:
            self.totals[who.id]["down"] += who.is_active
            self.falls.append((who.id, cause))
        self.dead = self.dead | {who.id} if status == "dead" else self.dead - {who.id}

    def _tell_condition(self, event: combatant.ConditionSet) -> None:
        """Tells of a condition that takes somebody out of the fight, or that a trap has set."""
        condition, name = event.condition, self.name(event.who)
        is_captive = condition.name in self.ruleset.captivity
        is_by_a_trap = self._source is not None and self._source[0] is None
        if not (condition.helpless or is_captive or is_by_a_trap):
            return
        state = f"secretly {condition.name}" if condition.is_secret else condition.name
        if self._source and (user := self._source[0]) not in (None, event.who) and not is_captive:
            assert user is not None
            self.page.tell_of(f"{self.name(user)}'s {self._source[1]} leaves ", name, f" {state}")
        else:
            self.page.tell_of("", name, f" is {state}", f" are {state}")


def _plural(deed: str) -> str:
    """Returns `get 30 gold` for `gets 30 gold`, and `reach level 4` for `reaches level 4`."""
    verb, _, rest = deed.partition(" ")
    verb = "reach" if verb == "reaches" else verb.removesuffix("s")
    return f"{verb} {rest.replace(', and parts with ', ', and part with ')}"
