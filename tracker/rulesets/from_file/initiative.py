"""The turn order of a game from a file: by a stat, by a roll, or as the GM has typed it."""

from tracker.dice.formulas import Dice, nodes_of, parse_formula
from tracker.engine.combatant import Profile, are_same_npc_kind
from tracker.engine.events import Event
from tracker.engine.initiative import set_initiative
from tracker.engine.questions import Asking, RollRequest, Step
from tracker.rulesets.from_file.definition import Definition
from tracker.rulesets.from_file.dying import is_dying
from tracker.rulesets.from_file.rolling import roll_plan
from tracker.rulesets.from_file.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.values import Values


class Initiative:
    def __init__(self, game: Definition, values: Values) -> None:
        self._rule, self._dying, self._values = game.initiative, game.dying, values
        nodes = nodes_of(parse_formula(game.initiative.roll).tree)
        self._is_always_rolled = any(
            isinstance(each, Dice) and isinstance(each.number, int) and each.number > 0
            for each in nodes
        )
        self._may_be_typed = "initiative" not in (*game.stats, *game.derived)

    def value(self, who: Profile[GameSheet]) -> int | None:
        """None until it is rolled."""
        if self._may_be_typed and who.sheet.initiative is not None:
            return who.sheet.initiative
        if who.initiative is not None:
            return who.initiative
        if self._is_always_rolled:
            return None
        plan = self._values.plan(self._rule.roll, _unconditioned(who))
        return None if plan.dice else plan.total([])

    def key(self, who: Profile[GameSheet]) -> tuple[int, ...]:
        if (value := self.value(who)) is None:
            return 1, 0, 0
        ties = (
            0
            if self._rule.ties == "0"
            else self._values.number(self._rule.ties, _unconditioned(who))
        )
        return 0, value if self._rule.lowest_first else -value, -ties

    def due(self, fight: GameFight) -> Step | None:
        """Between turns: the next roll that is owed."""
        for who in fight.combatants.values():
            if not self._has_rolled(fight, who) and self._must_roll(who):
                mates = (each for each in fight.order if self._share_a_roll(who, each))
                if mate := next((each for each in mates if self._has_rolled(fight, each)), None):
                    return set_initiative(fight, self.key, who, mate.initiative or 0)
                return self._roll(fight, who)
        return None

    def _has_rolled(self, fight: GameFight, who: Fighter) -> bool:
        return (
            who.initiative_round == fight.round
            if self._rule.each_round
            else who.initiative is not None
        )

    def _must_roll(self, who: Fighter) -> bool:
        is_typed = self._may_be_typed and who.sheet.initiative is not None
        takes_turns = who.in_play or is_dying(self._dying, who)
        return takes_turns and not is_typed and bool(self._values.plan(self._rule.roll, who).dice)

    def _share_a_roll(self, one: Fighter, other: Fighter) -> bool:
        if self._rule.by == "side":
            return one.side == other.side
        return self._rule.by == "kind" and are_same_npc_kind(one, other)

    def _roll(self, fight: GameFight, who: Fighter) -> Asking[list[Event]]:
        plan = self._values.plan(self._rule.roll, who)
        request = RollRequest(who.id, "initiative", "", takes_any_total=not plan.modifiers)
        rolled = yield from roll_plan(plan, request)
        return set_initiative(fight, self.key, who, rolled.total, rolled.shown_rolls)


def _unconditioned(who: Profile[GameSheet]) -> Profile[GameSheet]:
    """A place in the order does not shift as conditions come and go."""
    return Profile(who.name, who.side, who.player, who.life, who.max_life, who.sheet)
