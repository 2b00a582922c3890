"""The turn order of a game from a file: by a stat, by a roll, or as the GM has typed it."""

from math import inf

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import Dice, nodes_of, parse_formula
from tracker.engine.combatants.combatant import Profile, are_same_npc_kind
from tracker.engine.events import Event
from tracker.engine.events.flow import CountReached
from tracker.engine.rules.initiative import set_initiative
from tracker.engine.rules.questions import Asking, RollRequest, Step
from tracker.engine.rules.rule_cache import cached_rule
from tracker.rulesets.from_file.dying import takes_turns
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.rolling import FormulaResult, roll_plan
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet


class Initiative:
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._rule, self._dying, self._calculator = game.initiative, game.dying, calculator
        nodes = nodes_of(parse_formula(game.initiative.roll).tree)
        self._is_always_rolled = any(
            isinstance(each, Dice) and isinstance(each.number, int) and each.number > 0
            for each in nodes
        )
        # Read very often, and a model's fields are slow to read.
        self._is_rolled_each_round, self._by = self._rule.each_round, self._rule.by
        self._has_ties, self._way = self._rule.ties != "0", 1 if self._rule.lowest_first else -1
        self._may_be_typed = "initiative" not in (*game.stats, *game.derived)

    def value(self, who: Profile[GameSheet]) -> int | None:
        """Returns the combatant's initiative, or None if it is still to be rolled."""
        if self._may_be_typed and who.sheet.initiative is not None:
            return who.sheet.initiative
        if who.initiative is not None:
            return who.initiative
        if self._is_always_rolled:
            return None
        plan = self._calculator.plan(self._rule.roll, _unconditioned(who))
        return None if plan.dice else plan.total([])

    def key(self, who: Profile[GameSheet]) -> tuple[int, ...]:
        if (value := self.value(who)) is None:
            return 1, 0, 0
        if not self._has_ties:
            return 0, self._way * value, 0
        return 0, self._way * value, -self._calculator.number(self._rule.ties, _unconditioned(who))

    def due(self, fight: GameFight) -> Step | None:
        """Returns the step that settles the next initiative that is owed, between turns."""
        if not self._is_rolled_each_round:
            for who in fight.order:
                if who.initiative is None:
                    break
            else:
                return None  # As between most turns.
        waiting = self._yet_to_roll(fight)
        for who in waiting.values():
            if self._must_roll(who):
                for mate in fight.order if self._by in ("side", "kind") else ():
                    if mate.id not in waiting and self._share_a_roll(who, mate):
                        return set_initiative(fight, self.key, who, mate.initiative or 0)
                return self._roll(fight, who)
        return None

    def count_reached(self, fight: GameFight) -> Step | None:
        """Returns the next initiative, above that of the coming turn, at which a trigger waits."""
        clauses = [ability.clause for _, ability in fight.prepared_triggers()]
        passed = inf if fight.count_reached is None else fight.count_reached
        counts = [
            each.initiative
            for each in clauses
            if each and each.kind == "initiative" and each.initiative < passed
        ]
        if not counts:
            return None
        waiting = (
            who
            for who in fight.order
            if who.id not in (*fight.acted, *fight.delayed) and takes_turns(self._dying, who)
        )
        coming = next(map(self.value, waiting), None)
        return [CountReached(max(counts))] if coming is None or coming < max(counts) else None

    def _yet_to_roll(self, fight: GameFight) -> dict[int, Fighter]:
        everyone = fight.combatants.values()
        if self._is_rolled_each_round:
            return {who.id: who for who in everyone if who.initiative_round != fight.round}
        return {who.id: who for who in everyone if who.initiative is None}

    def _must_roll(self, who: Fighter) -> bool:
        is_typed = self._may_be_typed and who.sheet.initiative is not None
        return takes_turns(self._dying, who) and not is_typed and bool(self._plan(who).dice)

    def _plan(self, who: Fighter) -> RollPlan:
        cache = cache_of(who)
        cache.initiative = cache.initiative or self._calculator.plan(self._rule.roll, who)
        return cache.initiative

    def _share_a_roll(self, one: Fighter, other: Fighter) -> bool:
        if self._by == "side":
            return one.side == other.side
        return self._by == "kind" and are_same_npc_kind(one, other)

    def _roll(self, fight: GameFight, who: Fighter) -> Asking[list[Event]]:
        rolled = yield from _roll_initiative(who.id, self._plan(who))()
        return set_initiative(fight, self.key, who, rolled.total, rolled.shown_rolls)


@cached_rule
def _roll_initiative(who_id: int, plan: RollPlan, /) -> Asking[FormulaResult]:
    request = RollRequest(who_id, "initiative", "", takes_any_total=not plan.modifiers)
    return roll_plan(plan, request)


def _unconditioned(who: Profile[GameSheet]) -> Profile[GameSheet]:
    """Returns the profile without conditions, so that they do not shift the turn order."""
    return Profile(who.name, who.side, who.player, who.life, who.max_life, who.sheet)
