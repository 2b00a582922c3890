"""Flight checks and surrender. A ruleset says only what running away means."""

from collections.abc import Callable
from dataclasses import dataclass

from tracker.dice.results import ONE_D6
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import Marked, StatusChanged
from tracker.engine.events.flow import SideShaken
from tracker.engine.phases import PhaseMachine
from tracker.engine.questions import TOTAL, Asking, Choice, RollRequest, Step
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import RollResult, RuleCommand
from tracker.errors import Refusal
from tracker.rulesets.common.attacks import check_in_play
from tracker.rulesets.common.rounds import end_round, enemies
from tracker.text import split_number

CHOICES = ("roll", "flee", "surrender", "fight on")
PHASE_HELP = (
    "A check is offered once to an NPC at half its life or less, and once to the NPCs of a side "
    "that has lost half its number. On 1d6 below its flees_below it breaks. The cornered "
    "surrender if they can hope for mercy. You decide: roll, flee, surrender or fight on."
)


def are_like_npcs(one: Combatant, other: Combatant) -> bool:
    return (
        not (one.player or other.player)
        and one.side == other.side
        and split_number(one.name)[0] == split_number(other.name)[0]
    )


@dataclass(frozen=True, slots=True)
class Flight:
    machine: PhaseMachine
    run_away: Callable[[Combatant], Event]

    def step(self, fight: Fight) -> Step:
        wavering = None
        for who in fight.order:
            if who.flees_below and _may_break(who):
                if who.is_badly_hurt and "shaken" not in who.marks:
                    return self._check(fight, [who], "wounds", [Marked(who.id, "shaken")])
                if not wavering and "wavering" in who.marks:
                    wavering = who
        if wavering:
            owed = [who for who in fight.order if "wavering" in who.marks and _may_break(who)]
            group = _group_of(wavering, owed)
            settled: list[Event] = [Marked(who.id, "wavering", on=False) for who in group]
            return self._check(fight, group, "losses", settled)
        return _shake_a_side(fight) or end_round(fight, self.machine)

    def morale(self, fight: Fight, command: RuleCommand) -> Step:
        _check_undecided(fight)
        named = [check_in_play(fight.combatants[number]) for number in command.who]
        if player := next((who for who in named if who.player), None):
            raise Refusal(f"{player.name} is a PC, and its player decides: use flee or surrender.")
        return self._check_all(fight, named)

    def _check_all(self, fight: Fight, named: list[Combatant]) -> Asking[list[Event]]:
        events: list[Event] = []
        while named:
            group = _group_of(named[0], named)
            events += yield from self._check(fight, group, "morale", [])
            named = [who for who in named if not any(who is member for member in group)]
        return events

    def _check(
        self, fight: Fight, group: list[Combatant], cause: str, events: list[Event]
    ) -> Asking[list[Event]]:
        numbers = tuple([who.id for who in group])
        choice = yield Choice(numbers, cause, CHOICES, "roll", leads_to_roll=True, skip="fight on")
        if choice == "surrender":
            return events + [StatusChanged(number, "surrendered") for number in numbers]
        tallies: tuple[RollResult, ...] = ()
        breaks = choice == "flee"
        if choice == "roll":
            roll = RollRequest(numbers[0], "flight", ONE_D6, about=numbers[1:])
            tallies = (roll.tally((yield roll)),)
            breaks = tallies[0][TOTAL] < group[0].flees_below
        outcome = "breaks" if breaks else "fights on"
        events.append(Checked(numbers, "flight", tallies, outcome, group[0].flees_below))
        return events + [self._broken(fight, who) for who in group if breaks]

    def _broken(self, fight: Fight, who: Combatant) -> Event:
        if not who.cornered:
            return self.run_away(who)
        if why_no_surrender(fight, who):
            return Checked((who.id,), "flight", (), "is cornered without hope of mercy: fights on")
        return StatusChanged(who.id, "surrendered", "cornered")


def check_can_flee(who: Combatant) -> Combatant:
    if check_in_play(who).cornered:
        raise Refusal(f"{who.name} is cornered. To overrule: set #{who.id} status fled")
    return who


def _check_undecided(fight: Fight) -> None:
    if fight.decided:
        raise Refusal("The fight is decided. To change a status now: set WHO status STATUS")


def surrender(fight: Fight, command: RuleCommand) -> list[Event]:
    _check_undecided(fight)
    for number in command.who:
        who = check_in_play(fight.combatants[number])
        if bar := why_no_surrender(fight, who):
            raise Refusal(
                f"{who.name} cannot surrender: {bar}. To overrule: set #{number} status surrendered"
            )
    return [StatusChanged(number, "surrendered", "weapons dropped") for number in command.who]


def why_no_surrender(fight: Fight, who: Combatant) -> str | None:
    if who.nature != "sentient":
        return "it is an animal"
    if not any(enemy.nature == "sentient" for enemy in enemies(fight, who)):
        return "no enemy here is more than an animal"
    return None if who.player or fight.options.quarter else "no quarter is given"


def _may_break(who: Combatant) -> bool:
    return who.in_play and not who.player and who.flees_below > 0 and "fleeing" not in who.marks


def _group_of(first: Combatant, among: list[Combatant]) -> list[Combatant]:
    return [
        who for who in among if who.flees_below == first.flees_below and are_like_npcs(who, first)
    ]


def _shake_a_side(fight: Fight) -> list[Event] | None:
    margin: dict[str, int] = {}  # Those standing less those lost.
    for who in fight.order:
        if not who.removed and who.side not in fight.shaken_sides:
            margin[who.side] = margin.get(who.side, 0) + (1 if who.standing else -1)
    for side, left in margin.items():
        if left <= 0:
            owed = [who for who in fight.order if who.side == side and _may_break(who)]
            return [SideShaken(side), *[Marked(who.id, "wavering") for who in owed]]
    return None
