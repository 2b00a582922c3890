"""How an encounter becomes round 1."""

from datetime import UTC, datetime

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import written_fields
from tracker.content.entries.spawn import spawn, trigger_warnings
from tracker.dice.modes import DiceMode
from tracker.engine.events.bookkeeping import NotesSet
from tracker.engine.events.exploring import ExploringSet
from tracker.engine.events.triggers import TriggerSet
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import Ruleset
from tracker.engine.stepping.stepper import Stepper
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart, RolledLife
from tracker.saves.history import History
from tracker.saves.records import FORMAT, VERSION, Header, Record
from tracker.text import fold


def _empty_fight(encounter: Encounter, seed: int, dice_mode: DiceMode) -> Stepper:
    fight = encounter.empty_fight()
    fight.seed, fight.dice_mode = seed, dice_mode
    stepper = Stepper(fight, encounter.ruleset, dice_rolled=0)
    if encounter.explore:
        stepper.apply(ExploringSet(True))
    stepper.apply(*[TriggerSet(each, quietly=True) for each in encounter.triggers])
    return stepper


def can_rest(ruleset: Ruleset) -> bool:
    return ruleset.find_command("rest") is not None


def opening_history(
    encounter: Encounter, seed: int = 0, dice_mode: DiceMode = "app", rested: bool = False
) -> History:
    stepper = _empty_fight(encounter, seed, dice_mode)
    members = {
        who_id: written_fields(saved, encounter.ruleset)
        for who_id, entry in spawn(stepper, encounter.starting_entries()).items()
        if entry.in_party and (saved := encounter.saved_members.get(fold(entry.basics.name)))
    }
    stepper.apply(*trigger_warnings(stepper, None, encounter.triggers))
    if encounter.notes:
        stepper.apply(NotesSet(encounter.notes))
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
        map=encounter.map.rows if encounter.map else (),
        party=encounter.party_name,
        members=members,
        game=encounter.ruleset.definition,
    )
    history = History(header)
    history.add_record(Record(1, "open", "", stepper.dice.rolled, stepper.events))
    return history


def forecast_start(encounter: Encounter) -> ForecastStart:
    """For the forecast, which rolls life given as dice anew for each fight."""
    stepper = _empty_fight(encounter, 0, "app")
    stepper.fight.notes = encounter.notes  # For the previews.
    lives = [
        RolledLife(who_id, entry.basics.lp, entry.basics.wounds)
        for who_id, entry in spawn(stepper, encounter.starting_entries()).items()
        if isinstance(entry.basics.lp, str)
    ]
    return ForecastStart(stepper.fight, encounter.ruleset, tuple(lives))
