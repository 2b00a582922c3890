"""The commands of a game from a file. It has those for which its file gives it a use."""

from functools import partial

from tracker.engine.actions.targets import is_in_range
from tracker.engine.combatants.abilities import ORDER_VERBS, Ability
from tracker.engine.combatants.combatant import NO_REACTIONS, Status
from tracker.engine.events import Event
from tracker.engine.events.combatant import Marked, SheetChanged, StatusChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import (
    ANYWAY,
    Detail,
    RuleCommandSpec,
    Who,
    check_can_strike,
    check_in_play,
    check_undecided,
    named_in,
    number_in,
    turn_holder,
)
from tracker.engine.rules.questions import Step
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.common.commands import place_command
from tracker.rulesets.from_file.actions.abilities import GameAbilities
from tracker.rulesets.from_file.actions.aiming import COVER
from tracker.rulesets.from_file.actions.attacks import GameAttacks
from tracker.rulesets.from_file.actions.budget import GameRanges
from tracker.rulesets.from_file.actions.moving import Movement
from tracker.rulesets.from_file.dying import DeathSaves
from tracker.rulesets.from_file.game.sheet import GameFight
from tracker.rulesets.from_file.triggers import ExtraActions

Commands = list[RuleCommandSpec[GameFight]]

_WEAPON = Detail("ATTACK", optional=True, any_words=True)


def attack_commands(attacks: GameAttacks, lists_attacks: bool) -> Commands:
    details = (
        *([_WEAPON] if lists_attacks else []),
        Detail("|".join(attacks.switches), attacks.switches, optional=True),
        Detail("", (COVER, ANYWAY), optional=True),
        Detail("+N", number=True, needs_sign=True, optional=True),
    )
    summary = "Make the turn's next attack; +N is added in its favour"
    attack = RuleCommandSpec(
        "attack", summary, attacks.begin, Who("one"), details, is_about_open_step=True
    )
    return [attack, *attacks.commands()]


def movement_commands(ranges: GameRanges, movement: Movement) -> Commands:
    summary = "Move N toward the nearest enemy (negative is away), or to a map's square"
    goal = Detail("N|SQUARE", number=True, square=True)
    return [
        RuleCommandSpec("move", summary, movement.move, None, (goal,), is_about_open_step=True),
        place_command(ranges),
        RuleCommandSpec("flee", "Leave the fight", partial(_leave, "fled")),
        RuleCommandSpec("surrender", "Give up", partial(_leave, "surrendered")),
    ]


def _leave(status: Status, fight: GameFight, command: RuleCommand) -> list[Event]:
    check_undecided(fight)
    return [StatusChanged(check_in_play(who).id, status) for who in named_in(fight, command)]


def give_temporary_life(fight: GameFight, command: RuleCommand) -> list[Event]:
    amount = number_in(command, "the temporary life", 0, MAX_LIFE)
    events: list[Event] = []
    for who in named_in(fight, command):
        temp = max(amount, who.sheet.temp) if amount else 0
        summary = f"{'has' if temp == amount else 'keeps its'} {temp} temporary life"
        events.append(SheetChanged(who.id, who.sheet.changed(temp=temp), summary))
    return events


TEMP: RuleCommandSpec[GameFight] = RuleCommandSpec(
    "temp",
    "Give temporary life; the higher stays, and 0 takes it away",
    give_temporary_life,
    details=(Detail("N", number=True),),
)


def dying_commands(saves: DeathSaves) -> Commands:
    return [
        RuleCommandSpec("deathsave", "Roll one now, as after the fight", saves.roll_now),
        RuleCommandSpec("stabilize", "End its death saves", saves.stabilize),
    ]


def extra_action_command(extra: ExtraActions) -> RuleCommandSpec[GameFight]:
    return RuleCommandSpec(
        extra.name,
        "Spend N of this round's uses; with a target, on an attack",
        extra.spend,
        Who("any", "WHO[, TARGET]"),
        (_WEAPON, Detail("N", number=True, optional=True)),
    )


def action_commands(abilities: GameAbilities) -> Commands:
    """Returns a command for each action that everybody has. Whoever has the turn takes it."""
    return [
        RuleCommandSpec(
            name,
            _summary_of(ability),
            partial(_take_action, abilities, ability),
            None if ability.range == 0 else Who("one"),
            is_about_open_step=True,
        )
        for name, ability in abilities.of_everybody.items()
        if name.isidentifier() and name not in ORDER_VERBS
    ]


def _summary_of(action: Ability) -> str:
    is_own = action.range == 0
    if action.condition:
        deed = f"{'be' if is_own else 'make WHO'} {action.condition}"
    elif action.ends or action.frees:
        deed = f"end {action.ends or 'a hold'}{'' if is_own else ' on WHO'}"
    elif action.push:
        deed = "push WHO away"
    else:
        deed = f"take that action{'' if is_own else ', on WHO'}"
    return f"Try to {deed}" if action.contest or action.save else deed[0].upper() + deed[1:]


def _take_action(
    abilities: GameAbilities, ability: Ability, fight: GameFight, command: RuleCommand
) -> Step:
    who = turn_holder(fight)
    for target in named_in(fight, command):
        if not is_in_range(fight, who, target, ability.range):
            gap = f"{fight.battlefield.distance(who, target)} {fight.unit}"
            raise Refusal(
                f"{target.name} is {gap} away, out of reach. "
                f"To overrule: use #{who.id} {ability.name} on #{target.id}"
            )
        overrule = f"To overrule: use #{who.id} {ability.name} on #{target.id} {ANYWAY}"
        if ability.contest:
            check_can_strike(fight, who, target, overrule)
        if why := abilities.why_not_on(fight, who, ability, target):
            raise Refusal(f"{why} {overrule}")
    return abilities.use(
        fight, RuleCommand("use", (who.id, *(command.who or [who.id])), words=(ability.name,))
    )


def _set_reactions(fight: GameFight, command: RuleCommand) -> list[Event]:
    is_off = "no" in command.words
    return [Marked(who_id, NO_REACTIONS, on=is_off) for who_id in command.who]


REACTIONS: RuleCommandSpec[GameFight] = RuleCommandSpec(
    "reactions",
    "Be asked for its reactions, or not",
    _set_reactions,
    details=(Detail("yes|no", ("yes", "no")),),
)
