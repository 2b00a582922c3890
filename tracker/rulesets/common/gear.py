"""Armour and spare weapons, for the games that have them."""

from collections.abc import Callable

from tracker.engine.combatants.sheet import Gear, GearField, SheetT
from tracker.engine.events import Event
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifier
from tracker.engine.rules.commands import RuleCommandSpec, named_in
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import Amount, Name

GEAR_FIELDS = {
    "damage": GearField("weapon", "damage"),
    "protection": GearField("armour", "protection"),
}
GEAR_SPELLINGS = {
    "armour": "armor armours armors",
    "weapon": "weapons",
    "damage": "dmg weapon_damage",
}


class Armour(Gear):
    section = "armour"
    main_field = "protection"
    name: Name = "armour"
    protection: Amount = 0


def armour_modifiers(armour: Armour | None) -> list[Modifier]:
    return [(armour.name, -armour.protection)] if armour else []


def worn(armour: Armour | None) -> list[str]:
    """Names the armour for a card, if it has a name of its own."""
    return [f"in {armour.name}"] if armour and armour.name != "armour" else []


def swap_command(
    weapon_and_spare: Callable[[SheetT], tuple[Gear | None, Gear | None]],
) -> RuleCommandSpec[Fight[SheetT]]:
    def swap(fight: Fight[SheetT], command: RuleCommand) -> list[Event]:
        events: list[Event] = []
        for who in named_in(fight, command):
            weapon, spare = weapon_and_spare(who.sheet)
            if spare:
                summary = f"takes up the {spare.name}"
            elif weapon:
                summary = f"puts away the {weapon.name}"
            else:
                raise Refusal(f"{who.name} has no weapon. Give one with: set #{who.id} weapon NAME")
            swapped = who.sheet.changed(weapon=spare, spare=weapon)
            events.append(SheetChanged(who.id, swapped, summary))
        return events

    return RuleCommandSpec("swap", "Change between weapon and spare", swap)
