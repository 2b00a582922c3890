"""A fight from first to last, as the summary and the recaps tell it. Undone steps are no part."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.events.exploring import FightLeft
from tracker.engine.events.flow import PhaseEntered, RoundBegan
from tracker.engine.state import EXPLORE, Fight
from tracker.saves.history import History
from tracker.views.lines import Line, side_role
from tracker.views.log.events import LogWriter
from tracker.views.players.story import PlayersLog, seen_verdict
from tracker.views.players.table import health_of
from tracker.views.players.witness import Witness
from tracker.views.wording import chapter_title, fights_won_text, verdict


@dataclass
class CombatantSummary:
    """One combatant's part."""

    name: str
    side: str
    role: str  # Its side's colour.
    status: str
    life: str
    dealt: int
    taken: int
    # Its share of life at the start and after each chapter. None while it is absent or secret.
    life_shares: list[float | None]
    healed: int = 0  # By any means, recovery after the fight among them.


@dataclass
class Chapter:
    title: str
    lines: list[Line] = field(default_factory=list)


@dataclass
class FightSummary:
    name: str
    outcome: str
    life_unit: str
    combatants: list[CombatantSummary]
    chapters: list[Chapter]

    @property
    def most_damage(self) -> int:
        """The most that anyone dealt or took, and at least 1: the scale of the bars."""
        return max([1, *(max(who.dealt, who.taken) for who in self.combatants)])


def round_starts(history: History, max_rounds: int) -> list[Fight]:
    """The fight at the start of its rounds, at most so many of them, evenly spread."""
    every = ceil(max(1, history.fight.round) / max_rounds)
    starts, is_due = list[Fight](), False
    for event, fight in history.replay():
        if isinstance(event, FightLeft):  # Only the fight in hand counts.
            starts, is_due = [], False
        if is_due and not isinstance(event, PhaseEntered):
            starts.append(fight.copy())
            is_due = False
        if isinstance(event, RoundBegan) and (event.round - 1) % every == 0:
            is_due = True
    return starts


def summarize(history: History, for_players: bool = False, with_lines: bool = True) -> FightSummary:
    players_log = PlayersLog(history) if for_players else None
    gm_log = LogWriter(history.fight, history.ruleset)
    players_lines = players_log.events_with_lines() if players_log else iter(())
    totals = _Totals(players_log.witness if players_log else None, history.ruleset.captivity)
    chapters = [Chapter("Setup")]
    for event, fight in history.replay():
        if players_log:
            lines = [line] if (line := next(players_lines)[1]) else []
        else:
            lines = gm_log.lines([event]) if with_lines else []
        totals.note(event, fight)
        if title := chapter_title(event, history.ruleset):
            totals.chart(fight)
            # What comes before round 1 is told as part of it.
            is_first = chapters[-1].title == "Setup"
            chapters.append(Chapter(title, chapters.pop().lines if is_first else []))
        else:
            chapters[-1].lines += lines

    end = history.fight
    totals.chart(end)
    names = players_log.witness.names if players_log else {who.id: who.name for who in end.order}
    sides = players_log.witness.other_sides if players_log else end.other_sides
    combatants = [
        totals.summary_of(who, names[who.id], sides) for who in end.order if who.id in names
    ]
    outcome = "Not yet decided."
    if end.phase == EXPLORE:
        outcome = f"The party explores, with {fights_won_text(end.fights_won)}."
    if end.decided:
        outcome = (
            seen_verdict(players_log.witness, end.winner) if players_log else verdict(end.winner)
        )
    return FightSummary(end.name, outcome, history.ruleset.life_unit, combatants, chapters)


class _Totals:
    """For the players, nothing counts that happens to someone whom they do not see."""

    def __init__(self, witness: Witness | None, captivity: Sequence[str]) -> None:
        self._witness, self._captivity = witness, captivity
        self._dealt: Counter[int] = Counter()
        self._taken: Counter[int] = Counter()
        self._healed: Counter[int] = Counter()
        self._life_shares: list[dict[int, float]] = []
        self._as_last_seen: dict[int, Combatant] = {}

    def note(self, event: Event, fight: Fight) -> None:
        """`fight` is as it was just before."""
        for who in self._witness.went_out_of_sight if self._witness else ():
            self._as_last_seen[who] = replace(fight.combatants[who])
        match event:
            case LifeChanged(who, "harm", by=by) if self._is_seen(fight.combatants[who]):
                self._taken[who] += event.before - event.after
                if by is not None and self._is_seen(fight.combatants[by]):
                    self._dealt[by] += event.before - event.after
            case LifeChanged(who) if self._is_seen(fight.combatants[who]):
                self._healed[who] += max(0, event.after - event.before)

    def chart(self, fight: Fight) -> None:
        charted = [who for who in fight.present() if self._is_seen(who) and self._shows_life(who)]
        self._life_shares.append({who.id: who.life / who.max_life for who in charted})

    def summary_of(self, who: Combatant, name: str, other_sides: Sequence[str]) -> CombatantSummary:
        if is_unseen := not self._is_seen(who):
            who = self._as_last_seen[who.id]
        status: str = "removed" if who.removed else who.status
        if status == "active":
            status = next((c.name for c in who.conditions if c.name in self._captivity), status)
        if who.is_asleep and not self._witness:
            status = "asleep"
        if is_unseen and status == "active" and self._witness and self._witness.sight:
            status = "out of sight"
        return CombatantSummary(
            name,
            who.side,
            side_role(who.side, other_sides),
            status,
            f"{who.life}/{who.max_life}" if self._shows_life(who) else health_of(who),
            self._dealt[who.id],
            self._taken[who.id],
            [shares.get(who.id) for shares in self._life_shares],
            self._healed[who.id],
        )

    def _is_seen(self, who: Combatant) -> bool:
        return not self._witness or self._witness.sees(who.id)

    def _shows_life(self, who: Combatant) -> bool:
        return who.in_party or not self._witness
