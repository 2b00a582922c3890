"""`add goblin x4 at 20` and `add Ogre str 18 dex 8 lp 30`."""

from typing import Any, NamedTuple

from tracker.commands.argument import Argument, Scope, continuations
from tracker.commands.entry_text import read_entry_text
from tracker.commands.spec import step_command
from tracker.content.entries.entry import Entry, creature_fields, required_stats
from tracker.content.entries.reader import read_entry
from tracker.content.entries.spawn import spawn
from tracker.content.library.library import CREATURES
from tracker.engine.combatants.combatant import PARTY
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.pending import RuleCommand
from tracker.errors import Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.text import fold, keyword, split_number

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
        values = _fields_for_name(name, fields, scope) | fields
        is_pc = "from" not in values and scope.field_name(fields.get("side", "")) == PARTY
        entry = read_entry(values, scope.context.library, in_party=is_pc)
        if not entry.basics.count:
            raise Refusal("Add at least one.")
        return Newcomers(entry, band)

    def complete(self, text: str, scope: Scope) -> list[str]:
        library = scope.context.library
        items = library.starting_with(CREATURES, text) or library.search(CREATURES, text)
        return continuations(text, sorted(item.name for item in items[:_MAX_COMPLETIONS]))


def _fields_for_name(name: str, typed: dict[str, str], scope: Scope) -> dict[str, Any]:
    """What the name stands for: a library's creature, another like one here, or only itself."""
    ruleset, library = scope.ruleset, scope.context.library
    if "from" in typed:
        return {"name": name} if name else {}
    if typed.keys() >= {"lp", *required_stats(ruleset)}:
        return {"name": name}
    if item := library.implied_by(CREATURES, name):
        return {"from": item.name, "name": item.name}
    singulars = (name, name.removesuffix("s"), name.removesuffix("ves"))
    for who in scope.fight.order:
        if fold(split_number(who.name)[0]) in map(fold, singulars):
            return library.spellings.by_field(creature_fields(who, ruleset), {})
    items = [at for each in singulars if each for at in library.starting_with(CREATURES, each)]
    is_described = bool(typed.keys() & {"lp", *ruleset.sheet.written_fields()})
    if not is_described:
        items += [item for start in singulars for item in library.search(CREATURES, start)]
    if item := min(items, key=lambda each: each.is_on_request, default=None):
        return {"from": item.name, "name": item.name}
    if is_described:
        return {"name": name}
    refusal = unknown_word("creature", name, library.names(CREATURES))
    sheet = " ".join(
        f"{field} N" for field in (*required_stats(ruleset), ruleset.life_unit.lower())
    )
    raise Refusal(f"{refusal} For a new one, go on with: {sheet}")


@step_command("add", "From the library, or in one line", _NewcomersArgument(), previews_dice=True)
def add(context: CommandContext, newcomers: Newcomers) -> None:
    stepper = context.stepper
    ids = tuple(sorted(spawn(stepper, [newcomers.entry])))
    if ids and newcomers.band:
        stepper.execute(RuleCommand("place", ids, words=(newcomers.band,)))
    if context.fight.decided and newcomers.entry.basics.appears:
        stepper.apply(Noted("No more rounds will come. To bring it in: reveal WHO", by_gm=False))
