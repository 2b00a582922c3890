"""A turn in a game from a file: what it offers, and when it ends."""

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.sheet import Options
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.questions import Step
from tracker.engine.triggers.queue import TriggerSource
from tracker.engine.turns.loop import TurnLoop, TurnOffer, suggest
from tracker.errors import Refusal
from tracker.rulesets.from_file.actions.abilities import GameAbilities
from tracker.rulesets.from_file.actions.attacks import STEERED, GameAttacks
from tracker.rulesets.from_file.actions.budget import BONUS_SPENT, GameRanges
from tracker.rulesets.from_file.actions.moving import Movement
from tracker.rulesets.from_file.dying import DeathSaves
from tracker.rulesets.from_file.game.conditions import amounts
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.initiative import Initiative
from tracker.rulesets.from_file.suggestions import Suggestions
from tracker.text import pluralize


class GameTurns(TurnLoop[GameSheet, Options]):
    def __init__(
        self,
        attacks: GameAttacks,
        abilities: GameAbilities,
        ranges: GameRanges,
        movement: Movement,
        initiative: Initiative,
        saves: DeathSaves | None,
        *triggers: TriggerSource[GameSheet],
    ) -> None:
        super().__init__(attacks, abilities, *triggers)
        self._attacks, self._ranges, self._movement = attacks, ranges, movement
        self._abilities, self._budget = abilities, attacks.game_budget
        self._initiative, self._saves = initiative, saves
        self._suggestions = Suggestions(attacks, abilities, ranges)

    def owed_step(self, fight: GameFight) -> Step | None:
        step = self._initiative.due(fight)
        if not step and fight.happenings:
            step = self.triggers.waiting_step(fight, "between turns")
        if not step and fight.has_triggers:
            step = self._initiative.count_reached(fight)
        return step or (self._saves.due(fight) if self._saves else None)

    def offer(self, fight: GameFight, who: Fighter) -> TurnOffer | None:
        command, first_roll = PASS, ""
        try:
            command = self._suggestions.next_step(fight, who)
            if command is PASS and fight.options.has_full_turns and self._is_done(fight, who):
                return None
            if command.name == "attack" and not fight.is_forecast:  # Only a prompt names dice.
                first_roll = "dice"
                first_roll = self._attacks.first_dice(
                    fight, self._attacks.usual_attack(fight, who, command)
                )
        except Refusal:
            pass  # A formula that fails is refused when it is used, and holds up no turn.
        offer = suggest(command, first_roll)
        is_listed = not fight.is_forecast and fight.options.has_full_turns
        return offer._replace(left=self._left_in_words(fight, who)) if is_listed else offer

    def take(self, fight: GameFight, who: Fighter, command: RuleCommand) -> Step:
        if command.name == "attack":
            return self._attacks.engage(fight, self._attacks.usual_attack(fight, who, command))
        if command.name == "move":
            return self._movement.move(fight, command)
        return super().take(fight, who, command)

    def _is_done(self, fight: GameFight, who: Fighter) -> bool:
        """Says whether the turn ends by itself, with its action spent and nothing suggested."""
        target = self._attacks.suggested_target(fight, who)
        if self._budget.attacks_left(fight, who, target) or self._budget.has_action_left(
            fight, who
        ):
            return False
        if fight.is_forecast:
            return True
        is_steered = STEERED in who.marks or (
            who.player and who.spent.actions > 0 and not self._has_dashed(who)
        )
        least = fight.battlefield.unit.square
        if (
            is_steered
            and fight.battlefield.has_distances
            and not who.holds
            and self._ranges.move_left(fight, who) >= least
        ):
            return False
        return not (who.player and any(self._has_a_use(fight, who, each) for each in who.abilities))

    def _has_dashed(self, who: Fighter) -> bool:
        return bool(who.spent.move and amounts(who.conditions, "dashes"))

    def _has_a_use(self, fight: GameFight, who: Fighter, ability: Ability) -> bool:
        """Says whether a PC's player may still want this. A PC's abilities are never suggested."""
        rules = self._abilities
        if not (ability.is_chosen and ability.is_free) or ability.action == "legendary":
            return False
        if rules.why_unusable(who, ability) or rules.why_spent(fight, who, ability):
            return False
        is_repeated = (who.id, ability.name) in fight.used_abilities
        return not is_repeated and (
            (ability.range == 0 and ability.heal is None)
            or rules.targeting(fight, who, ability).best_use().worth > 0
        )

    def _left_in_words(self, fight: GameFight, who: Fighter) -> str:
        left = []
        if fight.battlefield.has_distances and (move := self._ranges.move_left(fight, who)):
            left.append(f"{move} {fight.unit}")
        if (actions := self._budget.actions_left(fight, who)) > 0:
            left.append("action" if actions == 1 else f"{actions} actions")
        elif attacks := self._budget.attacks_left(
            fight, who, self._attacks.suggested_target(fight, who)
        ):
            left.append(pluralize(attacks, "attack"))
        if BONUS_SPENT not in who.marks and any(each.action == "bonus" for each in who.abilities):
            left.append("bonus")
        return f"{', '.join(left)} left" if left else ""
