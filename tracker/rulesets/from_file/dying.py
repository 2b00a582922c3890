"""Death saves, for a PC who is at 0 life."""

from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import Changed, SheetChanged, StatusChanged
from tracker.engine.events.flow import TurnEnded
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import named_in
from tracker.engine.rules.life import heal
from tracker.engine.rules.questions import Asking, RollRequest, Step, one_after_another
from tracker.errors import Refusal
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import DyingRule
from tracker.rulesets.from_file.game.rolling import roll_plan
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet


def is_down(who: Fighter) -> bool:
    return who.player and not who.life and who.status == "unconscious" and not who.removed


def is_dying(rule: DyingRule | None, who: Fighter) -> bool:
    return rule is not None and is_down(who) and who.sheet.saves_made < rule.needed


def takes_turns(rule: DyingRule | None, who: Fighter) -> bool:
    """Says whether the combatant gets turns. A dying one does, to roll its death save."""
    return who.in_play or is_dying(rule, who)


def count_saves(
    rule: DyingRule, who: Fighter, sheet: GameSheet, made: int = 0, failed: int = 0
) -> list[Event]:
    """Adds death saves to the tally. A stable PC who is hurt starts the count again."""
    if sheet.saves_made >= rule.needed:
        sheet = sheet.changed(saves_made=0, saves_failed=0)
    sheet = sheet.changed(
        saves_made=sheet.saves_made + made, saves_failed=sheet.saves_failed + failed
    )
    if sheet.saves_failed >= rule.needed:
        return [SheetChanged(who.id, sheet, ""), StatusChanged(who.id, "dead", "death saves")]
    state = tally(rule, sheet)
    return [SheetChanged(who.id, sheet, f"is {state}")]


def tally(rule: DyingRule, sheet: GameSheet) -> str:
    if sheet.saves_made >= rule.needed:
        return "stable"
    return f"dying {sheet.saves_made}✓ {sheet.saves_failed}✗"


def forget_saves(fight: GameFight) -> list[Event] | None:
    """Clears the death saves of one who is up again. It is part of upkeep."""
    for who in fight.order:
        if who.life and (who.sheet.saves_made or who.sheet.saves_failed):
            return [SheetChanged(who.id, who.sheet.healed(), "")]
    return None


def notes_on_new_players(
    rule: DyingRule | None, fight: GameFight, ruling: list[Event]
) -> list[Event]:
    """Says what becomes of one at 0 life whom the ruling has made a PC or an NPC."""
    notes: list[Event] = []
    for event in ruling:
        if rule and isinstance(event, Changed) and event.field == "player":
            who = fight.combatants[event.who]
            if is_down(who):
                notes.append(Noted(f"{who.name} is a PC, and {tally(rule, who.sheet)}.", False))
            elif not who.life and who.status == "unconscious":
                text = f"{who.name} is an NPC, so it makes no death saves and stays unconscious."
                notes.append(Noted(f"{text} To kill it: set #{who.id} status dead", False))
    return notes


class DeathSaves:
    def __init__(self, rule: DyingRule, calculator: Calculator) -> None:
        self._rule, self._calculator = rule, calculator

    def due(self, fight: GameFight) -> Step | None:
        """Returns the death save of a dying PC whose place in the turn order has come."""
        acted = fight.acted
        for who in fight.order:
            if who.id not in acted and who.id not in fight.delayed:
                if who.in_play:
                    return None
                if who.player and is_dying(self._rule, who):
                    return self._roll(who, TurnEnded(who.id))
        return None

    def roll_now(self, fight: GameFight, command: RuleCommand) -> Step:
        return one_after_another([self._roll(who) for who in self._dying(fight, command)])

    def stabilize(self, fight: GameFight, command: RuleCommand) -> list[Event]:
        return [
            event
            for who in self._dying(fight, command)
            for event in count_saves(self._rule, who, who.sheet, made=self._rule.needed)
        ]

    def _dying(self, fight: GameFight, command: RuleCommand) -> list[Fighter]:
        named = named_in(fight, command)
        if not (dying := [who for who in named if is_dying(self._rule, who)]):
            raise Refusal(f"{named[0].name} is not dying.")
        return dying

    def _roll(self, who: Fighter, *turn: Event) -> Asking[list[Event]]:
        """Rolls a death save. The events in `turn` end the PC's turn, unless it wakes."""
        rule = self._rule
        request = RollRequest(who.id, "death save", "", waits=True, skip=turn, is_check=True)
        rolled = yield from roll_plan(self._calculator.plan(rule.roll, who), request)
        natural = rolled.total if rolled.natural is None else rolled.natural
        if rule.wakes is not None and natural >= rule.wakes:
            outcome, after = "wakes", heal(who, 1, "death save")
        elif rule.fails_twice is not None and natural <= rule.fails_twice:
            outcome, after = "fails twice", [*count_saves(rule, who, who.sheet, failed=2), *turn]
        elif rolled.total >= rule.succeeds:
            outcome, after = "succeeds", [*count_saves(rule, who, who.sheet, made=1), *turn]
        else:
            outcome, after = "fails", [*count_saves(rule, who, who.sheet, failed=1), *turn]
        return [
            Checked((who.id,), outcome, rolled.shown_rolls, "death save", is_public=True),
            *after,
        ]
