"""A fight from first to last, as the summary and the recaps tell it. Undone steps are no part."""

from dataclasses import dataclass, field

from tracker.engine.events.combatant import LifeChanged
from tracker.engine.events.flow import PhaseEntered, RoundBegan
from tracker.engine.state import Fight
from tracker.saves.history import History
from tracker.views.lines import Line
from tracker.views.log import LogWriter
from tracker.views.players import PlayersLog, health_of, seen_names, seen_verdict
from tracker.views.wording import chapter_title, verdict


@dataclass
class CombatantSummary:
    """One combatant's part."""

    name: str
    side: str
    status: str
    life: str
    dealt: int = 0
    taken: int = 0
    # Its share of life at the start and after each chapter. None while it is absent or secret.
    life_shares: list[float | None] = field(default_factory=list)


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


def round_starts(history: History, most: int) -> list[Fight]:
    """The fight at the start of its rounds, at most so many of them, evenly spread."""
    stride = -(-max(1, history.fight.round) // most)
    starts, due = [], False
    for event, fight in history.replay():
        if due and not isinstance(event, PhaseEntered):
            starts.append(fight.copy())
            due = False
        due |= isinstance(event, RoundBegan) and (event.round - 1) % stride == 0
    return starts


def outcome_of(fight: Fight) -> str:
    return verdict(fight.winner) if fight.decided else "Not yet decided."


def summarize(history: History, for_players: bool = False, with_lines: bool = True) -> FightSummary:
    end, ruleset = history.fight, history.ruleset
    names = seen_names(end) if for_players else {who.id: who.name for who in end.order}
    secret = {who.id for who in end.order if for_players and not who.in_party}
    combatants = {
        who.id: CombatantSummary(
            names[who.id],
            who.side,
            "removed" if who.removed else who.status,
            health_of(who) if who.id in secret else f"{who.life}/{who.max_life}",
        )
        for who in end.order
        if who.id in names
    }

    def chart(fight: Fight) -> None:
        for number, role in combatants.items():
            who = None if number in secret else fight.combatants.get(number)
            shown = who and not who.removed and not (for_players and who.hidden)
            role.life_shares.append(who.life / who.max_life if who and shown else None)

    teller = PlayersLog(end, history.ruleset) if for_players else LogWriter(end, ruleset)
    chapters: list[Chapter] = []
    before_round_one: list[Line] = []
    for event, fight in history.replay():
        lines = teller.lines([event]) if with_lines else []
        if title := chapter_title(event, ruleset):
            chart(fight)
            chapters.append(Chapter(title, [] if chapters else before_round_one))
            continue
        (chapters[-1].lines if chapters else before_round_one).extend(lines)
        if isinstance(event, LifeChanged) and event.change == "harm":
            if isinstance(teller, PlayersLog) and teller.involves_hidden(event.who, event.by):
                continue
            # Life actually lost would let the players work out a foe's total.
            lost = event.amount if for_players else event.before - event.after
            combatants[event.who].taken += lost
            if event.by is not None:
                combatants[event.by].dealt += lost
    chart(end)
    outcome = seen_verdict(end, end.winner) if for_players and end.decided else outcome_of(end)
    chapters = chapters or [Chapter("Setup", before_round_one)]
    return FightSummary(end.name, outcome, ruleset.life_unit, list(combatants.values()), chapters)
