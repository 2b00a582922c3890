"""`add goblin x4 at 20` and `add Ogre str 18 dex 8 lp 30`."""

from typing import NamedTuple

from tracker.commands.argument import Argument, Scope, continuations
from tracker.commands.entry_text import fields_for_name, read_entry_text
from tracker.commands.spec import step_command
from tracker.content.entries.entry import Entry
from tracker.content.entries.reader import read_entry
from tracker.content.entries.spawn import spawn
from tracker.content.library.library import CREATURES
from tracker.engine.combatants.combatant import PARTY
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.pending import RuleCommand
from tracker.errors import Refusal
from tracker.session.commands import CommandContext
from tracker.text import keyword

_MAX_COMPLETIONS = 100


class Newcomers(NamedTuple):
    entry: Entry
    band: str | None  # If they are placed by range band.


class _NewcomersArgument(Argument[Newcomers]):
    label = "NAME [xN] [FIELD VALUE]…"

    def read(self, text: str, scope: Scope) -> Newcomers:
        name, fields = read_entry_text(text, scope.ruleset)
        if not name and "from" not in fields:
            raise scope.incomplete()
        ranges = scope.ruleset.ranges_in(scope.fight)
        bands = [band.name for band in ranges.bands] if ranges else []
        band = keyword(fields.pop("at")) if keyword(fields.get("at", "")) in bands else None
        values = fields_for_name(name, fields, scope.context.library, scope.fight.order) | fields
        is_pc = "from" not in values and scope.field_name(fields.get("side", "")) == PARTY
        entry = read_entry(values, scope.context.library, in_party=is_pc)
        if not entry.basics.count:
            raise Refusal("Add at least one.")
        return Newcomers(entry, band)

    def complete(self, text: str, scope: Scope) -> list[str]:
        library = scope.context.library
        items = library.starting_with(CREATURES, text) or library.search(CREATURES, text)
        return continuations(text, sorted(item.name for item in items[:_MAX_COMPLETIONS]))


@step_command("add", "From the library, or in one line", _NewcomersArgument(), previews_dice=True)
def add(context: CommandContext, newcomers: Newcomers) -> None:
    stepper = context.stepper
    ids = tuple(sorted(spawn(stepper, [newcomers.entry])))
    if ids and newcomers.band:
        stepper.execute(RuleCommand("place", ids, words=(newcomers.band,)))
    if context.fight.decided and newcomers.entry.basics.appears:
        stepper.apply(Noted("No more rounds will come. To bring it in: reveal WHO", by_gm=False))
