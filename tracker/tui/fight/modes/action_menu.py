"""What the selected card can do: its abilities, and the ways to leave the usual order."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from tracker.commands.vocabulary import find_spec, rule_command
from tracker.engine.actions.abilities import Abilities, at_level
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.resources import Cost, payable_pools
from tracker.engine.pending import RuleCommand
from tracker.errors import Refusal
from tracker.text import fold
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.area_aim import AreaAimMode
from tracker.tui.fight.modes.command_line import CommandLineMode

_CURSOR_KEY = "c"
_TAKEN_KEYS = "acjklnps"  # An action that the game gives everybody gets another letter.


@dataclass
class AimedAction:
    """A row of the menu: something that has a target."""

    key: str
    name: str
    targets: list[Combatant]
    command_at: Callable[[Combatant, int], RuleCommand]  # Given the target and the level.
    index: int = 0  # Of the target.
    ability: Ability | None = None
    in_range: frozenset[int] | None = None
    at_place: RuleCommand | None = None  # The suggestion, if that is aimed beside its targets.
    level: int = 0  # Of the slot, if the GM has picked one above the lowest.

    @property
    def target(self) -> Combatant:
        return self.targets[self.index]

    @property
    def command(self) -> RuleCommand:
        return at_level(self.at_place or self.command_at(self.target, self.level), self.level)


class Shortcut(NamedTuple):
    """Something that its key does at once."""

    key: str
    name: str
    run: Callable[[], object]


class ActionMenuMode(Mode):
    def __init__(self, model: FightModel, who: Combatant) -> None:
        self.who, self._model = who, model
        self.rows = [*self._ability_rows(), *self._other_rows()]
        self.shortcuts = self._shortcuts()
        self.shortcuts[:0] = self._common_actions()
        usable = (index for index, row in enumerate(self.rows) if not self.is_dimmed(row))
        self.index = next(usable, 0)
        self._update()

    def why_not(self, row: AimedAction) -> str | None:
        rules = self._model.ruleset.abilities
        return rules.why_unusable(self.who, row.ability) if row.ability else None

    def is_dimmed(self, row: AimedAction) -> bool:
        """Says whether the rules are against it. One that only lacks its action may still go."""
        fight, rules = self._model.fight, self._model.ruleset.abilities
        is_spent = (
            row.ability and not fight.decided and rules.why_spent(fight, self.who, row.ability)
        )
        return bool(is_spent or self.why_not(row))

    def levels(self, row: AimedAction) -> list[int]:
        """Returns the levels of the slots that could pay for the row, the lowest first."""
        cost = row.ability.cost if row.ability else None
        pools = payable_pools(self.who.resources, cost) if cost and cost.level else []
        return [Cost(1, pool.name).level for pool in pools]

    def handle_key(self, key: str) -> bool:
        keys = [row.key for row in self.rows]
        if shortcut := next((each for each in self.shortcuts if each.key == key), None):
            shortcut.run()
        elif key in keys:
            self.index = keys.index(key)
        elif self.rows and key in ("up", "down", "k", "j"):
            self.index = (self.index + (1 if key in ("down", "j") else -1)) % len(self.rows)
        elif self.rows and key in ("left", "right", "tab"):
            row = self.rows[self.index]
            step = 0 if row.at_place else -1 if key == "left" else 1
            row.index, row.at_place = (row.index + step) % len(row.targets), None
        elif self.rows and key in ("+", "=", "-"):
            self._shift_level(self.rows[self.index], -1 if key == "-" else 1)
        elif key == _CURSOR_KEY and self._can_aim_at_a_place():
            self._aim_at_a_place(self.rows[self.index])
        elif self.rows and key in ("enter", " "):
            self._run(self.rows[self.index])
        if self._model.mode is self:
            self._update()
        return True  # A slip here must not act as a hotkey.

    def _run(self, row: AimedAction) -> None:
        if row.ability and row.ability.transforms:
            self._begin("use", f"{row.ability.name} as ")
        else:
            self._model.run(row.command)

    def _shift_level(self, row: AimedAction, step: int) -> None:
        levels = [0, *self.levels(row)[1:]]
        row.level = levels[max(0, min(levels.index(row.level) + step, len(levels) - 1))]

    def _can_aim_at_a_place(self) -> bool:
        """Says whether the chosen row has an area that need not lie round its user."""
        ability = self.rows[self.index].ability if self.rows else None
        if not (ability and self._model.fight.battlefield.has_distances):
            return False
        return ability.area is not None and (ability.range != 0 or bool(ability.shape))

    def _aim_at_a_place(self, row: AimedAction) -> None:
        assert row.ability
        ground = self._model.fight.battlefield
        _, place = ground.facing_squares(ground.squares_of(self.who), ground.squares_of(row.target))
        place = row.at_place.numbers[0] if row.at_place else place
        self._model.mode = AreaAimMode(self._model, self.who, row.ability, place, row.level)

    def _update(self) -> None:
        label = self._model.keymap.label
        cursor = _CURSOR_KEY, f"aim at a {'square' if self._model.fight.map else 'place'}"
        for_rows = (
            (f"{label('up')} {label('down')}", "choose"),
            (f"{label('left')} {label('right')}", "target"),
            *([cursor] if self._can_aim_at_a_place() else []),
            *(
                [("+ -", "slot")]
                if self.rows and len(self.levels(self.rows[self.index])) > 1
                else []
            ),
            ("enter", "do it"),
        )
        self.hints = (*(for_rows if self.rows else ()), ("esc", "cancel"))
        if self.rows:
            self.command = self.rows[self.index].command
            self._model.in_view = self.rows[self.index].target.id

    def _ability_rows(self) -> list[AimedAction]:
        rules = self._model.ruleset.abilities
        keys = "123456789".ljust(len(self.who.chosen_abilities), "·")
        return [
            self._ability_row(rules, key, ability)
            for key, ability in zip(keys, self.who.chosen_abilities, strict=False)
        ]

    def _common_actions(self) -> list[Shortcut]:
        """Returns those that make sense now. Each keeps its letter, whichever others are there."""
        fight, rules, who = self._model.fight, self._model.ruleset.abilities, self.who
        taken = {
            *_TAKEN_KEYS,
            *[each.key for each in self.rows],
            *[at.key for at in self.shortcuts],
        }
        shortcuts = []
        for ability in rules.available_to(fight, who)[len(who.abilities) :]:
            letters = (each for each in fold(ability.name) + ascii_lowercase if each.isalpha())
            taken.add(key := next((each for each in letters if each not in taken), ""))
            if key and fight.turn == who.id and rules.makes_sense(fight, who, ability):
                shortcuts.append(Shortcut(key, ability.name, partial(self._take, key, ability)))
        return shortcuts

    def _take(self, key: str, ability: Ability) -> None:
        """Takes an action that needs no target at once. Any other becomes a row, to be aimed."""
        row = self._ability_row(self._model.ruleset.abilities, key, ability)
        if ability.range == 0:
            self._model.run(row.command)
        else:
            self.shortcuts = [each for each in self.shortcuts if each.key != key]
            self.rows, self.index = [*self.rows, row], len(self.rows)

    def _ability_row(self, rules: Abilities, key: str, ability: Ability) -> AimedAction:
        fight, user = self._model.fight, self.who
        targeting = rules.targeting(fight, user, ability)
        possible = targeting.possible_targets()
        in_range = frozenset(each.id for each in possible)
        is_for_friends = bool(possible) and possible[0].side == user.side
        # Those out of range are offered too, since the GM may know better.
        targets = [
            each
            for each in fight.order
            if (each.in_play or each.id in in_range)
            and ((each.side == user.side) == is_for_friends or ability.area is not None)
        ]
        in_sight = [each for each in targets if fight.battlefield.can_see(user, each)]
        if is_for_friends or any(each.side != user.side for each in in_sight):
            targets = in_sight
        if (ability.range == 0 and not ability.shape) or not targets:
            targets = [user]
        enemies = [each for each in targets if each.side != user.side]
        first = possible[0] if possible else fight.battlefield.nearest(user, enemies)

        def command_at(target: Combatant, level: int) -> RuleCommand:
            cast = rules.as_used(user, ability, level) if level else ability  # It may catch more.
            use = rules.aimed_use(fight, user, cast, target)
            return use if use.who[1:] or ability.lasts else use._replace(who=(user.id, target.id))

        index = next((index for index, each in enumerate(targets) if each is first), 0)
        aim = targeting.best_aim() if ability.area is not None else None
        at_place = rules.aimed_use(fight, user, ability, aim) if isinstance(aim, int) else None
        return AimedAction(
            key, ability.name, targets, command_at, index, ability, in_range, at_place
        )

    def _other_rows(self) -> list[AimedAction]:
        fight, who = self._model.fight, self.who
        friends = [each for each in fight.order if each.in_play and each.side == who.side]
        rows = []
        for key, name, targets in (
            (
                "t",
                "throw",
                [at for at in fight.enemies_of(who) if fight.battlefield.can_see(who, at)],
            ),
            ("g", "guard", [each for each in friends if each is not who]),
        ):
            if nearest := fight.battlefield.nearest(who, targets):
                command_at = partial(_between, name, who)
                row = AimedAction(key, name, targets, command_at, targets.index(nearest))
                rows += [row] if self._is_possible(row.command) else []
        return rows

    def _shortcuts(self) -> list[Shortcut]:
        model, who = self._model, self.who
        offered = [
            ("d", "disengage", RuleCommand("disengage", (who.id,)), bool(who.opponents)),
            ("a", "act now", RuleCommand("act", (who.id,)), True),
            ("l", "delay", RuleCommand("delay"), model.fight.turn == who.id),
            ("p", "pick up", RuleCommand("pickup", (who.id,)), True),
            ("u", "stop guarding", RuleCommand("unguard", (who.id,)), who.guarding is not None),
        ]
        shortcuts = [
            Shortcut(key, name, partial(model.run, command))
            for key, name, command, applies in offered
            if applies and self._is_possible(command)
        ]
        if model.ruleset.find_command("use"):
            shortcuts.append(Shortcut("s", "something else", partial(self._begin, "do")))
            shortcuts.append(Shortcut("n", "new ability", partial(self._begin, "set", "ability ")))
        return shortcuts

    def _is_possible(self, command: RuleCommand) -> bool:
        with suppress(Refusal):
            self._model.session.preview(rule_command(command, self._model.session))
            return True
        return False

    def _begin(self, name: str, text: str = "") -> None:
        model = self._model
        model.mode = CommandLineMode(model, find_spec(name, model.ruleset), self.who.id, text)


def _between(name: str, who: Combatant, other: Combatant, level: int) -> RuleCommand:
    return RuleCommand(name, (who.id, other.id))
