"""One combatant guards another, and meets whoever comes for it."""

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combat import Unpaired
from tracker.engine.events.combatant import Changed
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import RuleCommandSpec, Who, check_in_play, named_in
from tracker.engine.state import Fight
from tracker.errors import Refusal


def ward_of(fight: Fight, guard: Combatant) -> Combatant | None:
    """Returns the guard's ward, if it can guard now. The game says how near it must stand."""
    if guard.guarding is None or not guard.in_play or guard.helpless or guard.flying:
        return None
    ward = fight.combatants[guard.guarding]
    return ward if ward.in_play and ward.side == guard.side else None


def _guard(fight: Fight, command: RuleCommand) -> list[Event]:
    guard, ward = map(check_in_play, named_in(fight, command))
    if guard.side != ward.side:
        raise Refusal(f"{ward.name} is not on the side of {guard.name}.")
    # Nobody is both a guard and a ward, or two could shield each other from everything.
    former = [
        who for who in fight.order if who.guarding == guard.id or (who is ward and who.guarding)
    ]
    events: list[Event] = [Changed(who.id, "guarding", None) for who in former]
    events.append(Changed(guard.id, "guarding", ward.id))
    made_by_gm = tuple(pair for pair, by_gm in fight.pairs.items() if by_gm and ward.id in pair)
    return [*events, Unpaired(made_by_gm)] if made_by_gm else events


def _unguard(fight: Fight, command: RuleCommand) -> list[Event]:
    guards = [
        who for who in fight.present() if who.guarding and {who.id, who.guarding} & {*command.who}
    ]
    if not guards:
        raise Refusal(f"{fight.combatants[command.who[0]].name} is neither guard nor ward.")
    return [Changed(who.id, "guarding", None) for who in guards]


GUARD_COMMANDS: list[RuleCommandSpec[Fight]] = [
    RuleCommandSpec(
        "guard", "Meet whoever comes for the ward, from now on", _guard, Who("two", "WHO, WARD")
    ),
    RuleCommandSpec("unguard", "Stop guarding, or being guarded", _unguard),
]
