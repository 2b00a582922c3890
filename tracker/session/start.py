"""How an encounter becomes round 1."""

from datetime import UTC, datetime

from tracker.content.encounters import Encounter
from tracker.content.spawn import spawn
from tracker.dice.notation import parse
from tracker.engine.events.combatant import Joined
from tracker.engine.ruleset import Ruleset
from tracker.engine.stepper import Stepper
from tracker.engine.values import DiceMode, RuleCommand
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart
from tracker.rulesets.common.initiative import join
from tracker.saves.history import History
from tracker.saves.records import FORMAT, VERSION, Header, Record


def _seated(encounter: Encounter, seed: int, dice_mode: DiceMode) -> Stepper:
    fight = encounter.empty_fight()
    fight.seed, fight.dice_mode = seed, dice_mode
    stepper = Stepper(fight, encounter.ruleset, 0)
    profiles = spawn(fight, encounter.entries, stepper.dice.face)
    stepper.apply(*join(fight, encounter.ruleset, profiles))
    return stepper


def can_rest(ruleset: Ruleset) -> bool:
    return any(verb.name == "rest" for verb in ruleset.verbs)


def opened(
    encounter: Encounter, seed: int = 0, dice_mode: DiceMode = "app", rested: bool = False
) -> History:
    stepper = _seated(encounter, seed, dice_mode)
    if rested and not can_rest(encounter.ruleset):
        raise Refusal(f"The {encounter.ruleset.name} rules have no night's rest.")
    if rested and (
        party := [who.id for who in stepper.fight.order if who.in_party and who.status != "dead"]
    ):
        stepper.execute(RuleCommand("rest", tuple(party)))
    stepper.advance()
    header = Header(
        FORMAT,
        VERSION,
        encounter.name,
        encounter.ruleset.name,
        encounter.options,
        encounter.distance,
        seed,
        dice_mode,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    history = History(header)
    history.add_record(Record(1, "open", "", stepper.dice.rolled, stepper.events))
    return history


def forecast_start(encounter: Encounter) -> ForecastStart:
    """For the forecast, which rolls life given as dice anew for each fight."""
    stepper = _seated(encounter, 0, "app")
    each = [entry.basics for entry in encounter.entries for _ in range(entry.basics.count)]
    numbers = [event.who for event in stepper.events if isinstance(event, Joined)]
    lives = [
        (number, parse(basics.lp), basics.wounds)
        for number, basics in zip(numbers, each, strict=True)
        if isinstance(basics.lp, str)
    ]
    return ForecastStart(stepper.fight, tuple(lives))
