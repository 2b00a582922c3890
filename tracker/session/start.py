"""How an encounter becomes round 1."""

from datetime import UTC, datetime

from tracker.config.dice_mode import DiceMode
from tracker.content.encounters import Encounter
from tracker.content.spawn import spawn
from tracker.engine.events.combatant import Joined
from tracker.engine.initiative import join
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import Ruleset
from tracker.engine.stepper import Stepper
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart, RolledLife
from tracker.saves.history import History
from tracker.saves.records import FORMAT, VERSION, Header, Record


def _with_combatants(encounter: Encounter, seed: int, dice_mode: DiceMode) -> Stepper:
    fight = encounter.empty_fight()
    fight.seed, fight.dice_mode = seed, dice_mode
    stepper = Stepper(fight, encounter.ruleset, 0)
    profiles = spawn(fight, encounter.entries, stepper.dice.face)
    stepper.apply(*join(fight, encounter.ruleset.initiative_key, profiles))
    return stepper


def can_rest(ruleset: Ruleset) -> bool:
    return ruleset.find_command("rest") is not None


def opening_history(
    encounter: Encounter, seed: int = 0, dice_mode: DiceMode = "app", rested: bool = False
) -> History:
    stepper = _with_combatants(encounter, seed, dice_mode)
    if rested and not can_rest(encounter.ruleset):
        raise Refusal(f"The {encounter.ruleset.name} rules have no night's rest.")
    party = [who.id for who in stepper.fight.order if who.in_party and who.status != "dead"]
    if rested and party:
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
    stepper = _with_combatants(encounter, 0, "app")
    one_each = [entry.basics for entry in encounter.entries for _ in range(entry.basics.count)]
    ids = [event.who for event in stepper.events if isinstance(event, Joined)]
    lives = [
        RolledLife(who_id, basics.lp, basics.wounds)
        for who_id, basics in zip(ids, one_each, strict=True)
        if isinstance(basics.lp, str)
    ]
    return ForecastStart(stepper.fight, encounter.ruleset, tuple(lives))
