"""What a command checks before it does anything. Each refuses with the cause."""

from tracker.engine.combatant import Combatant
from tracker.engine.pending import RuleCommand
from tracker.engine.sheet import SheetT
from tracker.engine.state import Fight
from tracker.errors import Refusal

ANYWAY = "anyway"  # The word with which the GM overrules the need for sight.


def named_in(fight: Fight[SheetT], command: RuleCommand) -> list[Combatant[SheetT]]:
    return [fight.combatants[who_id] for who_id in command.who]


def number_in(command: RuleCommand, what: str, lowest: int, highest: int) -> int:
    if not command.numbers or not lowest <= command.numbers[0] <= highest:
        raise Refusal(f"Give {what}, from {lowest:,} to {highest:,}.")
    return command.numbers[0]


def turn_holder(fight: Fight[SheetT]) -> Combatant[SheetT]:
    """Whoever has the turn and is free to use it."""
    if fight.turn is None:
        raise Refusal("It is nobody's turn now.")
    if fight.attack:
        raise Refusal("An attack is under way. Finish it, skip it with next, or undo.")
    return fight.combatants[fight.turn]


def check_in_play(who: Combatant[SheetT]) -> Combatant[SheetT]:
    if not who.in_play:
        verb = "has" if who.status in ("fled", "surrendered") else "is"
        raise Refusal(f"{who.name} {verb} {'hidden' if who.is_active else who.status}.")
    return who


def check_enemies(one: Combatant, other: Combatant) -> None:
    if check_in_play(one).side == check_in_play(other).side:
        raise Refusal(
            f"{other.name} is no enemy of {one.name}. Use damage, or set another side first."
        )


def check_sight(fight: Fight, who: Combatant, target: Combatant) -> None:
    if not fight.battlefield.can_see(who, target):
        raise Refusal(f"{who.name} cannot see {target.name}. To overrule, add the word {ANYWAY}.")


def check_undecided(fight: Fight) -> None:
    if fight.decided:
        raise Refusal("The fight is decided. To change a status now: set WHO status STATUS")
