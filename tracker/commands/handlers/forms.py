"""Taking the form of a creature from the library, as in `use Druid wild shape as Brown bear`."""

from dataclasses import replace

from tracker.content.entries.reader import read_entry
from tracker.content.library.library import CREATURES, Library
from tracker.engine.combatants.abilities import MAX_ABILITIES
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import FLYING_CONDITION, Condition
from tracker.engine.combatants.forms import (
    KIN,
    abilities_kept,
    as_spent_by,
    in_true_form,
    names_kept,
    with_the_moment_of,
)
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionEnded, ConditionSet, Transformed
from tracker.errors import Refusal
from tracker.session.commands import CommandContext
from tracker.text import fold, keyword

TRUE_FORM = "itself"
_MAX_OFFERED = 100


def forms_for(who: Combatant, library: Library, typed: str) -> list[str]:
    """Returns the creatures that the words may mean. Those of its own kin come first."""
    family = dict((who.true_form or who).texts).get(KIN)
    kin = library.starting_with(CREATURES, f"{family},") if family else []
    names = [each.name for each in kin if fold(typed) in fold(each.name.partition(",")[2])]
    return names or [each.name for each in library.search(CREATURES, typed)[:_MAX_OFFERED]]


def take_form(context: CommandContext, who: Combatant, typed: str) -> list[Event]:
    true = in_true_form(who)
    if keyword(typed) in (TRUE_FORM, "self", "true_form"):
        if not who.true_form:
            raise Refusal(f"{who.name} is in its true form.")
        return _become(who, "", true, who.true_form.has_condition(FLYING_CONDITION))
    library, found = context.library, forms_for(who, context.library, typed)
    name = found[0] if len(found) == 1 else library.find(CREATURES, typed).name
    entry = read_entry({"from": name}, library)
    basics, kept = entry.basics, abilities_kept(true)
    gained = [
        as_spent_by(true, as_spent_by(who, each))
        for each in basics.abilities
        if not (each.transforms or each.action in ("legendary", "lair"))
        and all(fold(each.name) != fold(own.name) for own in kept)
    ]
    own_pools = {each.name for each in true.resources}
    sheet = context.ruleset.sheet_in_form(true, entry.sheet, names_kept(true))
    form = replace(
        true,
        sheet=with_the_moment_of(who.sheet, sheet),
        abilities=(*kept, *gained)[:MAX_ABILITIES],
        size=basics.token_size,
        resources=(*true.resources, *[at for at in basics.pools if at.name not in own_pools]),
        not_played=basics.left_to_gm,
        texts=basics.named_texts,
    )
    return _become(who, name, form, entry.body.flies)


def _become(who: Combatant, name: str, form: Combatant, flies: bool) -> list[Event]:
    events: list[Event] = [
        Transformed(
            who.id, name, form.sheet, form.abilities, form.size,
            form.resources, form.not_played, form.texts,
        )
    ]  # fmt: skip
    flight = next((each for each in who.conditions if each.name == FLYING_CONDITION), None)
    if flies and not flight:
        events.append(ConditionSet(who.id, Condition(FLYING_CONDITION)))
    elif flight and not (flies or flight.source):
        events.append(ConditionEnded(who.id, FLYING_CONDITION))
    return events
