"""Flight checks and surrender."""

from abc import ABC, abstractmethod
from typing import Generic, Literal, get_args

from tracker.engine.combatants.combatant import Combatant, are_same_npc_kind
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import Marked, StatusChanged
from tracker.engine.events.flow import SideShaken
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import RuleCommandSpec, check_in_play, check_undecided, named_in
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.rules.questions import Asking, Choice, RollRequest, Step, one_after_another
from tracker.engine.state import Fight
from tracker.engine.turns.rounds import end_round
from tracker.errors import Refusal

FLIGHT_TRAITS = ("nature", "flees_below", "cornered")
FLIGHT_HELP = (
    "A check is offered once to an NPC at half its life or less, and once to the NPCs of a side "
    "that has lost half its number. On 1d6 below its flees_below it breaks. The cornered "
    "surrender if they can hope for mercy. You decide: roll, flee, surrender or fight on."
)

# Marks.
FLEEING = "fleeing"  # It has broken, in a game where getting away takes more.
_SHAKEN = "shaken"  # It has been offered the check for its wounds.
_WAVERING = "wavering"  # It is owed the check for its side's losses.

_Option = Literal["roll", "flee", "surrender", "fight on"]
_OPTIONS: tuple[_Option, ...] = get_args(_Option)
_DICE = "1d6"
_WORDINGS = {  # By cause: what stands before and after the names.
    "wounds": ("Flight check: ", " is badly hurt"),
    "losses": ("Flight check after heavy losses: ", ""),
    "morale": ("Flight check: ", ""),
}


class Flight(ABC, Generic[SheetT, OptionsT]):
    """Runs flight checks. A game fills in what running away means, and whether mercy is given."""

    def __init__(self, machine: PhaseMachine) -> None:
        self._machine = machine

    @abstractmethod
    def run_away(self, who: Combatant[SheetT]) -> Event: ...

    @abstractmethod
    def gives_quarter(self, fight: Fight[SheetT, OptionsT]) -> bool: ...

    def step(self, fight: Fight[SheetT, OptionsT]) -> Step:
        """Returns the next flight check that is owed, or else the end of the round."""
        wavering = []
        for who in fight.order:
            if who.in_play and not who.player and who.flees_below and _may_break(who):
                if who.is_badly_hurt and _SHAKEN not in who.marks:
                    return self._check(fight, [who], "wounds", [Marked(who.id, _SHAKEN)])
                if _WAVERING in who.marks:
                    wavering.append(who)
        if wavering:
            group = _first_group(wavering)
            unmarked: list[Event] = [Marked(who.id, _WAVERING, on=False) for who in group]
            return self._check(fight, group, "losses", unmarked)
        return _mark_heavy_losses(fight) or end_round(fight, self._machine)

    def why_no_surrender(self, fight: Fight[SheetT, OptionsT], who: Combatant) -> str | None:
        if who.nature != "sentient":
            return "it is an animal"
        if not any(enemy.nature == "sentient" for enemy in fight.enemies_of(who)):
            return "no enemy here is more than an animal"
        return None if who.player or self.gives_quarter(fight) else "no quarter is given"

    def commands(self) -> list[RuleCommandSpec[Fight[SheetT, OptionsT]]]:
        return [
            RuleCommandSpec("surrender", "Give up, where the rules allow it", self._surrender),
            RuleCommandSpec("morale", "Call for a flight check now", self._morale),
        ]

    def _surrender(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> list[Event]:
        check_undecided(fight)
        for who in named_in(fight, command):
            if why := self.why_no_surrender(fight, check_in_play(who)):
                overrule = f"set #{who.id} status surrendered"
                raise Refusal(f"{who.name} cannot surrender: {why}. To overrule: {overrule}")
        return [StatusChanged(who_id, "surrendered", "weapons dropped") for who_id in command.who]

    def _morale(self, fight: Fight[SheetT, OptionsT], command: RuleCommand) -> Step:
        check_undecided(fight)
        named = [check_in_play(who) for who in named_in(fight, command)]
        if player := next((who for who in named if who.player), None):
            raise Refusal(f"{player.name} is a PC, and its player decides: use flee or surrender.")
        groups = []
        while named:
            groups.append(_first_group(named))
            named = [who for who in named if not any(who is each for each in groups[-1])]
        return one_after_another(self._check(fight, group, "morale", []) for group in groups)

    def _check(
        self,
        fight: Fight[SheetT, OptionsT],
        group: list[Combatant[SheetT]],
        cause: str,
        marks: list[Event],
    ) -> Asking[list[Event]]:
        ids, needed = tuple([who.id for who in group]), group[0].flees_below
        before, after = _WORDINGS[cause]
        wording = (before, ids, f"{after} (breaks below {needed})")
        choice = yield from Choice(
            ids, cause, wording, _OPTIONS, "roll", "fight on", first_roll=_DICE, is_check=True
        ).ask()
        if choice == "surrender":
            return marks + [StatusChanged(who_id, "surrendered") for who_id in ids]
        if choice == "roll":
            roll = yield from RollRequest(
                ids[0], "flight", _DICE, about=ids[1:], is_check=True
            ).ask()
            breaks = roll.total < needed
            heading = f"flight check, breaks below {needed}" if needed else ""
            checked = Checked(ids, "breaks" if breaks else "fights on", (roll,), heading)
        else:
            breaks = choice == "flee"
            checked = Checked(ids, "breaks" if breaks else "fights on")
        return [*marks, checked, *[self._break(fight, who) for who in group if breaks]]

    def _break(self, fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]) -> Event:
        if not _is_cornered(fight, who):
            return self.run_away(who)
        if self.why_no_surrender(fight, who):
            return Checked((who.id,), "is cornered without hope of mercy: fights on")
        return StatusChanged(who.id, "surrendered", "cornered")


def _is_cornered(fight: Fight, who: Combatant) -> bool:
    return who.cornered or not fight.battlefield.has_way_out(who, fight.order)


def check_can_flee(fight: Fight, who: Combatant[SheetT]) -> Combatant[SheetT]:
    if _is_cornered(fight, check_in_play(who)):
        raise Refusal(f"{who.name} is cornered. To overrule: set #{who.id} status fled")
    return who


def _may_break(who: Combatant) -> bool:
    return who.in_play and not who.player and who.flees_below > 0 and FLEEING not in who.marks


def _first_group(among: list[Combatant[SheetT]]) -> list[Combatant[SheetT]]:
    """Returns the first combatant, and those who share its die for a flight check."""
    first = among[0]
    return [
        who
        for who in among
        if who.flees_below == first.flees_below and are_same_npc_kind(who, first)
    ]


def _mark_heavy_losses(fight: Fight) -> list[Event] | None:
    if not [who for who in fight.order if not (who.is_active or who.side in fight.shaken_sides)]:
        return None
    sides = [who.side for who in fight.involved()]
    standing = [who.side for who in fight.order if who.is_active]
    for side in dict.fromkeys(sides):
        if side not in fight.shaken_sides and 2 * standing.count(side) <= sides.count(side):
            owed = [who for who in fight.order if who.side == side and _may_break(who)]
            return [SideShaken(side), *[Marked(who.id, _WAVERING) for who in owed]]
    return None
