"""What a combatant keeps of itself when it takes another creature's form, and when it returns."""

from dataclasses import replace

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.sheet import Sheet
from tracker.text import fold

KIN = "Kin"  # The text that says which creatures named `Kin, Form` are its forms.
_OF_THE_MOMENT = ("temp", "initiative")  # Fields of a sheet that belong to no form.


def names_kept(who: Profile) -> set[str]:
    """Returns the names of the stats and the abilities that it keeps in every form."""
    lists = [each.transforms for each in who.abilities if each.transforms]
    return {fold(name) for each in lists for name in each.split(",")}


def abilities_kept(who: Profile) -> list[Ability]:
    named = names_kept(who)
    return [
        each
        for each in who.abilities
        if each.transforms or each.action == "lair" or fold(each.name) in named
    ]


def with_the_moment_of(now: Sheet, sheet: Sheet) -> Sheet:
    """Returns the sheet with the temporary life, and the like, that the combatant has now."""
    fields = {*now.only_in_fight, *_OF_THE_MOMENT} & type(now).model_fields.keys()
    return sheet.changed(**{name: getattr(now, name) for name in fields})


def as_spent_by(who: Profile, ability: Ability) -> Ability:
    """Returns another form's ability with the uses that `who` has left of its own of that name."""
    own = who.find_ability(ability.name)
    if own and own.uses is not None and ability.uses is not None and own.uses < ability.uses:
        return ability.changed(uses=own.uses)
    return ability


def in_true_form(who: Combatant) -> Combatant:
    """Returns a copy in its own form. What it has spent of the things that it kept stays spent."""
    true = who.true_form or who
    kept = {each.name: each for each in abilities_kept(who)}
    pools = {each.name: each for each in who.resources}
    return replace(
        who,
        true_form=None,
        sheet=with_the_moment_of(who.sheet, true.sheet),
        abilities=tuple([kept.get(each.name) or as_spent_by(who, each) for each in true.abilities]),
        size=true.size,
        resources=tuple([pools.get(each.name, each) for each in true.resources]),
        not_played=true.not_played,
        texts=true.texts,
    )
