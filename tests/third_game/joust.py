"""A tiny game that shares next to nothing with the built-in ones, to prove the ruleset seam.

Initiative is 1d10 + verve. On its turn a rider charges, as often as it has lances, or rallies. A
charge is two like rolls of 2d4kh1, and hits if they come to 6 with the rider's aim. The rider then
picks helm (1d6 * 2) or shield (3). There are no weapons, distances or flight.
"""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import Options, Sheet
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import Marked
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.commands import Detail, RuleCommandSpec, Who, named_in, number_in
from tracker.engine.rules.initiative import set_initiative
from tracker.engine.rules.life import heal, hurt
from tracker.engine.rules.phases import DECIDED, ROUND_BEGINS, Phase, PhaseMachine
from tracker.engine.rules.questions import Asking, Choice, RollRequest, Step
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import OVER, SETUP, Fight
from tracker.files.fields import int_between
from tracker.rulesets.common import rounds
from tracker.rulesets.common.attacks import ATTACK, BACK_TO_TURNS, HIT, BaseAttacks, damage_roll
from tracker.rulesets.common.commands import COMMON_COMMANDS
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.common.reopening import reopen_if_needed


class JoustSheet(Sheet):
    verve: Annotated[int, int_between(0, 9)]
    lances: Annotated[int, int_between(1, 3)] = 1


class JoustOptions(Options):
    needed: Annotated[int, int_between(2, 8)] = Field(6, description="What a charge must reach")


Joust = Fight[JoustSheet, JoustOptions]
Rider = Combatant[JoustSheet]

RIDE, CLASH, FALL = "ride", "clash", "fall"
RALLIED = "rallied"
MACHINE = PhaseMachine(
    Phase(SETUP, {ROUND_BEGINS: RIDE, DECIDED: OVER}, in_round=False),
    Phase(RIDE, {ATTACK: CLASH, ROUND_BEGINS: RIDE, DECIDED: OVER}, help="Charge or rally."),
    Phase(CLASH, {HIT: FALL, BACK_TO_TURNS: RIDE, DECIDED: OVER}, needs_attack=True),
    Phase(FALL, {BACK_TO_TURNS: RIDE, DECIDED: OVER}, needs_attack=True),
    Phase(OVER, {ROUND_BEGINS: RIDE}, in_round=False),
)


class Charges(BaseAttacks[JoustSheet, JoustOptions]):
    def test(self, fight: Joust, attack: Attack) -> Asking[Tested]:
        aim = Modifiers.of(*condition_modifiers(fight.combatants[attack.attacker], "aim"))
        wording = (attack.attacker, " rides at ", attack.defender)
        first = yield from RollRequest(
            attack.attacker, "charge", "2d4kh1", aim, wording=wording
        ).ask()
        second = yield from RollRequest(attack.attacker, "charge", "2d4kh1", wording=wording).ask()
        hits = first.total + second.total >= fight.options.needed
        return Tested(attack, (first, second), (Blow(*attack.both),) if hits else ())

    def damage(self, fight: Joust, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        spots: tuple[Literal["helm", "shield"], ...] = ("helm", "shield")
        wording = ("Where does ", blow.striker, " strike?")
        spot = yield from Choice((blow.striker,), "spot", wording, spots, "helm", "shield").ask()
        target = fight.combatants[blow.target]
        if spot == "shield":
            return hurt(target, 3, "blow", by=blow.striker)
        roll = yield from damage_roll(blow, "1d6*2", Modifiers(), waits=False).ask()
        return hurt(target, roll.total, "blow", (roll,), blow.striker)

    def suggested_target(self, fight: Joust, who: Rider) -> Rider | None:
        return min(fight.enemies_of(who), key=lambda enemy: enemy.life, default=None)

    def attacks_per_turn(self, fight: Joust, attack: Attack) -> int:
        return fight.combatants[attack.attacker].sheet.lances


CHARGES = Charges(MACHINE, CLASH, FALL)


def by_initiative(who: Profile[JoustSheet]) -> tuple[int, ...]:
    return (-(who.initiative or 0),)


def roll_initiative(
    fight: Fight[JoustSheet], who: Combatant[JoustSheet], request: RollRequest
) -> Asking[list[Event]]:
    roll = yield from request.ask()
    return set_initiative(fight, by_initiative, who, roll.total, (roll,))


def ride_step(fight: Joust) -> Step:
    for who in fight.order:
        if who.in_play and who.initiative is None:
            verve = Modifiers.of(("verve", who.sheet.verve))
            request = RollRequest(who.id, "initiative", "1d10", verve)
            return roll_initiative(fight, who, request)
    if fight.turn is not None:
        return take_turn(fight, fight.combatants[fight.turn])
    turn = rounds.next_turn(fight)
    return [turn] if turn else rounds.end_round(fight, MACHINE)


def take_turn(fight: Joust, who: Rider) -> Asking[list[Event]]:
    target = CHARGES.suggested_target(fight, who)
    command = RuleCommand("attack", (target.id,)) if target else RuleCommand("rally")
    options = ("attack", "rally") if target else ("rally",)
    first_roll = "2d4kh1" if target else ""
    wording = (who.id, " is up")
    choice = Choice((who.id,), "turn", wording, options, command.name, "rally", command, first_roll)
    if (yield from choice.ask()) == "attack":
        return CHARGES.begin(fight, command)
    return [Marked(who.id, RALLIED), *rounds.end_turn(who)]


def cheer(fight: Joust, command: RuleCommand) -> list[Event]:
    amount = number_in(command, "how loud", 1, 3)
    return [event for who in named_in(fight, command) for event in heal(who, amount, "cheer")]


class JoustRules(Ruleset[JoustSheet, JoustOptions]):
    name = "joust"
    summary = "Riders with lances"
    life_unit = "VP"
    sheet = JoustSheet
    options = JoustOptions
    identifying_column = "verve"
    spellings = {"verve": "dash"}
    effects = ("aim",)
    conditions = {"dazzled": Condition("dazzled", effects=(("aim", -1),))}
    shown_marks = {RALLIED: "rallies"}
    machine = MACHINE
    steps = {
        SETUP: partial(rounds.start_if_ready, machine=MACHINE),
        RIDE: ride_step,
        CLASH: CHARGES.test_step,
        FALL: CHARGES.damage_step,
        OVER: lambda fight: None,
    }
    upkeep = (
        CHARGES.drop_if_invalid,
        rounds.end_lost_turn,
        partial(rounds.decide, machine=MACHINE),
    )
    commands = [
        RuleCommandSpec("attack", "Charge", CHARGES.begin, Who("one")),
        RuleCommandSpec("cheer", "The crowd heals it", cheer, details=(Detail("N", number=True),)),
        *CHARGES.commands(),
        *COMMON_COMMANDS,
    ]
    attacks = CHARGES

    def initiative_key(self, who: Profile[JoustSheet]) -> tuple[int, ...]:
        return by_initiative(who)

    def up_next(self, fight: Joust) -> tuple[int, ...]:
        return rounds.next_to_act(fight)

    def card_facts(self, fight: Joust, who: Rider) -> list[str]:
        return [f"verve {who.sheet.verve}", f"lances {who.sheet.lances}"]

    def after_ruling(self, fight: Joust, ruling: list[Event]) -> list[Event]:
        return reopen_if_needed(fight, MACHINE, ruling)
