"""A tiny game that shares next to nothing with the built-in ones, to prove the ruleset seam.

Initiative is 1d10 + verve. On its turn a rider charges, as often as it has lances, or rallies. A
charge is two like rolls of 2d4kh1, and hits if they come to 6 with the rider's aim. The rider then
picks helm (1d6 * 2) or shield (3). A barbed lance does 2 more and dazzles, unless
its target rolls 5 or more on 1d6. There are no weapons, distances or flight.
"""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.action import BLOW, Check, Damage, Effects, SetCondition
from tracker.engine.actions.attacks import ATTACK, BACK_TO_TURNS, HIT, Attacks
from tracker.engine.actions.mechanics import (
    AttributeRoll,
    DamageRolls,
    Mechanics,
    RolledAmount,
    damage_roll,
)
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.conditions import Condition, Save
from tracker.engine.combatants.sheet import Options, Sheet
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import Marked
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.budget import TurnBudget, end_turn
from tracker.engine.rules.commands import Detail, RuleCommandSpec, Who, named_in, number_in
from tracker.engine.rules.initiative import set_initiative
from tracker.engine.rules.life import heal
from tracker.engine.rules.phases import DECIDED, PHASE_DONE, ROUND_BEGINS, Phase, PhaseMachine
from tracker.engine.rules.questions import Asking, Choice, RollRequest, Step
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import OVER, SETUP, Fight
from tracker.engine.turns import rounds
from tracker.engine.turns.loop import TurnLoop, TurnOffer
from tracker.files.fields import Flag, int_between
from tracker.rulesets.common.commands import COMMON_COMMANDS
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.common.reopening import reopen_if_needed


class JoustSheet(Sheet):
    verve: Annotated[int, int_between(0, 9)]
    lances: Annotated[int, int_between(1, 3)] = 1
    barbed: Flag = False


class JoustOptions(Options):
    needed: Annotated[int, int_between(2, 8)] = Field(6, description="What a charge must reach")


Joust = Fight[JoustSheet, JoustOptions]
Rider = Combatant[JoustSheet]

RIDE, CLASH, FALL, TURN_ABOUT = "ride", "clash", "fall", "turn about"
RALLIED, RALLY = "rallied", RuleCommand("rally")
DAZZLED = Condition("dazzled", effects=(("aim", -1),))
BARBED_BLOW: Effects = (*BLOW, Check(Save("verve", 5), (Damage(2), SetCondition(DAZZLED, 1))))
MACHINE = PhaseMachine(
    Phase(SETUP, {ROUND_BEGINS: RIDE, DECIDED: OVER}, in_round=False),
    Phase(RIDE, {ATTACK: CLASH, PHASE_DONE: TURN_ABOUT, DECIDED: OVER}, help="Charge or rally."),
    Phase(TURN_ABOUT, {ROUND_BEGINS: RIDE, DECIDED: OVER}, in_round=False),
    Phase(CLASH, {HIT: FALL, BACK_TO_TURNS: RIDE, DECIDED: OVER}, needs_attack=True),
    Phase(FALL, {BACK_TO_TURNS: RIDE, DECIDED: OVER}, needs_attack=True),
    Phase(OVER, {ROUND_BEGINS: RIDE}, in_round=False),
)


class JoustMechanics(Mechanics[JoustSheet, JoustOptions]):
    def attack_test(self, fight: Joust, attack: Attack) -> Asking[Tested]:
        aim = Modifiers.of(*condition_modifiers(fight.combatants[attack.attacker], "aim"))
        wording = (attack.attacker, " rides at ", attack.defender)
        first = yield from RollRequest(
            attack.attacker, "charge", "2d4kh1", aim, wording=wording
        ).ask()
        second = yield from RollRequest(attack.attacker, "charge", "2d4kh1", wording=wording).ask()
        hits = first.total + second.total >= fight.options.needed
        return Tested(attack, (first, second), (Blow(*attack.both),) if hits else ())

    def attack_damage(self, fight: Joust, attack: Attack, blow: Blow) -> DamageRolls:
        def strike() -> Asking[RolledAmount]:
            spots: tuple[Literal["helm", "shield"], ...] = ("helm", "shield")
            wording = ("Where does ", blow.striker, " strike?")
            choice = Choice((blow.striker,), "spot", wording, spots, "helm", "shield")
            if (yield from choice.ask()) == "shield":
                return RolledAmount(3)
            roll = yield from damage_roll(blow, "1d6*2", Modifiers(), waits=False).ask()
            return RolledAmount(roll.total, (roll,))

        return DamageRolls([(strike, "")])

    def on_hit(self, fight: Joust, attack: Attack) -> Effects:
        return BARBED_BLOW if fight.combatants[attack.attacker].sheet.barbed else BLOW

    def attribute_roll(
        self, fight: Joust, who: Rider, attribute: str, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        roll = yield from RollRequest(who.id, purpose, "1d6").ask()
        return AttributeRoll((roll,), roll.total >= difficulty)


class Lances(TurnBudget[JoustSheet, JoustOptions]):
    def attacks(self, fight: Joust, latest: Attack) -> int:
        return fight.combatants[latest.attacker].sheet.lances


class Charges(Attacks[JoustSheet, JoustOptions]):
    def suggested_target(self, fight: Joust, who: Rider) -> Rider | None:
        return min(fight.enemies_of(who), key=lambda enemy: enemy.life, default=None)


MECHANICS = JoustMechanics(MACHINE, Lances())
CHARGES = Charges(MECHANICS, CLASH, FALL)


def by_initiative(who: Profile[JoustSheet]) -> tuple[int, ...]:
    return (-(who.initiative or 0),)


def roll_initiative(
    fight: Fight[JoustSheet], who: Combatant[JoustSheet], request: RollRequest
) -> Asking[list[Event]]:
    roll = yield from request.ask()
    return set_initiative(fight, by_initiative, who, roll.total, (roll,))


class Rides(TurnLoop[JoustSheet, JoustOptions]):
    def step(self, fight: Joust) -> Step:
        for who in fight.order:
            if who.in_play and who.initiative is None:
                verve = Modifiers.of(("verve", who.sheet.verve))
                return roll_initiative(fight, who, RollRequest(who.id, "initiative", "1d10", verve))
        return super().step(fight)

    def offer(self, fight: Joust, who: Rider) -> TurnOffer:
        if not (target := CHARGES.suggested_target(fight, who)):
            return TurnOffer((RALLY,), RALLY)
        charge = RuleCommand("attack", (target.id,))
        return TurnOffer((charge, RALLY), charge, "2d4kh1")

    def take(self, fight: Joust, who: Rider, command: RuleCommand) -> Step:
        if command == RALLY:
            return [Marked(who.id, RALLIED), *end_turn(who)]
        return super().take(fight, who, command)


RIDES = Rides(CHARGES, Abilities(MECHANICS, {}))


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
    conditions = {"dazzled": DAZZLED}
    shown_marks = {RALLIED: "rallies"}
    machine = MACHINE
    steps = {
        SETUP: partial(rounds.start_if_ready, machine=MACHINE),
        RIDE: RIDES.step,
        TURN_ABOUT: partial(rounds.end_round, machine=MACHINE),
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
    turns = RIDES

    def initiative_key(self, who: Profile[JoustSheet]) -> tuple[int, ...]:
        return by_initiative(who)

    def card_facts(self, fight: Joust, who: Rider) -> list[str]:
        return [f"verve {who.sheet.verve}", f"lances {who.sheet.lances}"]

    def after_ruling(self, fight: Joust, ruling: list[Event]) -> list[Event]:
        return reopen_if_needed(fight, MACHINE, ruling)
