"""Moving in a game from a file, and the attacks that leaving an enemy's reach allows."""

from itertools import pairwise, starmap
from operator import itemgetter

from tracker.engine.actions.interpreter import attack_use, perform
from tracker.engine.battlefield.protocol import Move
from tracker.engine.battlefield.squares import ODD_DIAGONAL, is_diagonal
from tracker.engine.battlefield.units import to_tenths
from tracker.engine.combatants.combatant import NO_REACTIONS, Place
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import Marked
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import ANYWAY, turn_holder
from tracker.engine.rules.movement import checked_move, walk
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.triggers.queue import REACTION_OPTIONS, STOP_ASKING
from tracker.engine.triggers.traps import cut_by_traps
from tracker.engine.triggers.zones import cut_by_zones
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.abilities import GameAbilities
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.actions.budget import REACTION_SPENT, GameRanges
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.conditions import amounts
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Weapon


class Movement:
    def __init__(
        self,
        ranges: GameRanges,
        attacks: GameAttacks,
        abilities: GameAbilities,
        calculator: Calculator,
    ) -> None:
        self._ranges, self._attacks, self._arsenal = ranges, attacks, attacks.arsenal
        self._abilities, self._calculator = abilities, calculator

    def move(self, fight: GameFight, command: RuleCommand) -> Step:
        who = turn_holder(fight)
        move = cut_by_traps(
            fight, who, checked_move(fight, self._ranges.mover(fight, who), command)
        )
        if fight.zones and fight.options.has_full_turns:
            move = cut_by_zones(fight, who, move)
        openings = self.openings(fight, who, move)
        why = why_not_nearer(fight, who, move.end)
        warning: list[Event] = [Noted(why, by_gm=False)] if why else []
        if openings:
            return self._move_away(fight, who, move, openings, warning)
        return warning + self._walk(fight, who, move) + _diagonals_counted(fight, who, move)

    def openings(self, fight: GameFight, who: Fighter, move: Move) -> list[tuple[int, Fighter]]:
        """Returns each enemy whose reach the move leaves, after how many stages it does so."""
        if not (fight.options.has_full_turns and move.length) or self._calculator.modifiers(
            who, "disengages"
        ):
            return []
        way, ground, found = (move.start, *fight.battlefield.stages_of(move)), fight.battlefield, []
        on_its_way: list[Fighter] = []
        for enemy in fight.enemies_of(who):
            weapon = self._weapon_of(enemy)
            if not (weapon and self._abilities.can_react(enemy)) or aiming.charm_by(enemy, who):
                continue
            if not self._attacks.game_budget.takes_opportunities(enemy):
                continue
            if not self._attacks.mechanics.can_make_out(fight, enemy, who):
                continue
            if ground.distance(enemy, who) > move.length + (weapon.reach or self._arsenal.reach):
                continue
            on_its_way = on_its_way or [who.standing_at(place) for place in way]
            is_near = [self._arsenal.reaches(fight, enemy, weapon, each) for each in on_its_way]
            leaves = [
                index for index, (now, then) in enumerate(pairwise(is_near)) if now and not then
            ]
            found += [(index, enemy) for index in leaves[:1]]
        return sorted(found, key=itemgetter(0))

    def _weapon_of(self, who: Fighter) -> Weapon | None:
        """Returns what it strikes with, as if that could not be thrown."""
        close = self._arsenal.routines(who).close
        return (
            close[0].changed(range=None, long=None)
            if close and close[0].range
            else next(iter(close), None)
        )

    def _move_away(
        self,
        fight: GameFight,
        who: Fighter,
        move: Move,
        openings: list[tuple[int, Fighter]],
        warning: list[Event],
    ) -> Asking[list[Event]]:
        if warning:
            yield warning
        done = 0
        for stage, enemy in openings:
            yield self._walk(fight, who, _part_of(fight, who, move, done, stage))
            done, left = stage, self._ranges.move_left(fight, who)
            yield from self._offer_attack(fight, enemy, who)
            if not who.in_play or who.helpless or self._ranges.move_left(fight, who) < left:
                return _diagonals_counted(fight, who, move, done)
        rest = _part_of(fight, who, move, done, len(fight.battlefield.stages_of(move)))
        return self._walk(fight, who, rest) + _diagonals_counted(fight, who, move)

    def _walk(self, fight: GameFight, who: Fighter, move: Move | None) -> list[Event]:
        """Returns the move's events. Crawling counts double, as difficult ground does."""
        if move and self._attacks.game_budget.crawls(fight, who):
            move = move._replace(length=2 * move.length)
        return walk(who, move) if move else []

    def _offer_attack(self, fight: GameFight, enemy: Fighter, who: Fighter) -> Asking[None]:
        weapon = self._weapon_of(enemy)
        assert weapon
        attack = self._attacks.aimed(fight, enemy, who, (*weapon.name.split(), ANYWAY))
        wording = (who.id, " leaves ", enemy.id, "'s reach: opportunity attack")
        offer = Choice(
            (enemy.id, who.id),
            "opportunity attack",
            wording,
            REACTION_OPTIONS,
            "yes",
            "no",
            is_offer=True,
        )
        offer.first_roll = "" if fight.is_forecast else self._attacks.first_dice(fight, attack)
        answer = yield from offer.ask()
        if answer == STOP_ASKING:
            yield [Marked(enemy.id, NO_REACTIONS)]
        elif answer == "yes":
            mechanics = self._attacks.mechanics
            yield [
                Marked(enemy.id, REACTION_SPENT, until="turn starts"),
                Checked((enemy.id,), "makes an opportunity attack", is_public=True),
            ]
            yield (yield from perform(mechanics, fight, attack_use(mechanics, fight, attack)))


def why_not_nearer(fight: GameFight, who: Fighter, place: Place) -> str | None:
    """Says that the place is nearer to one whom a condition makes `who` avoid, with whole turns."""
    for condition in who.conditions if fight.options.has_full_turns else ():
        source = fight.combatants.get(condition.source or 0)
        if source and source.in_play and amounts([condition], "avoids_source"):
            distance = fight.battlefield.distance
            if distance(who.standing_at(place), source) < distance(who, source):
                return f"{who.name} is {condition.name}, and may not move nearer to {source.name}."
    return None


def _diagonals_counted(
    fight: GameFight, who: Fighter, move: Move, stages: int | None = None
) -> list[Event]:
    """Carries the count of 5-10-5 from a move, or its first stages, to the turn's next move."""
    if not fight.battlefield.paths or fight.options.diagonal_rule != "5-10-5":
        return []
    way = (move.start, *fight.battlefield.stages_of(move)[:stages])
    if not sum(starmap(is_diagonal, pairwise(way))) % 2:
        return []
    return [Marked(who.id, ODD_DIAGONAL, on=ODD_DIAGONAL not in who.marks, until="turn ends")]


def _part_of(fight: GameFight, who: Fighter, move: Move, start: int, end: int) -> Move | None:
    """Returns the part of a move that lies between two of its stages."""
    if start == end:
        return None
    way = (move.start, *fight.battlefield.stages_of(move))
    before = fight.battlefield.stop_at(who, move, way[start]) if start else Move(way[0], way[0], 0)
    after = move if end == len(way) - 1 else fight.battlefield.stop_at(who, move, way[end])
    doors = tuple([each for each in after.doors if each not in before.doors])
    length = to_tenths(after.length - before.length)
    return Move(way[start], way[end], length, None, move.via[start : end - 1], doors)
