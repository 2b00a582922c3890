"""`loot WHO WHAT`."""

from tracker.commands.argument import Text
from tracker.commands.spec import step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.content.entries.loot import Belongings, read_found, with_found
from tracker.engine.events.abilities import AbilitySet
from tracker.engine.events.combatant import LootSet, SheetChanged
from tracker.session.commands import CommandContext
from tracker.text import join_words, unquote


@step_command("loot", "Give coin, ammunition or anything else", WhoArgument(), Text("WHAT"))
def give_loot(context: CommandContext, ids: Ids, text: str) -> None:
    items = read_found(unquote(text))
    gained = [str(each) for each in items if each.amount > 0]
    lost = [str(each._replace(amount=-each.amount)) for each in items if each.amount < 0]
    deeds = (("gets", gained), ("parts with", lost))
    summary = ", and ".join(f"{verb} {join_words(what)}" for verb, what in deeds if what)
    for who in context.combatants(ids):
        had = Belongings(who.sheet, who.abilities, who.loot)
        has = with_found(who.name, had, items, context.library)
        context.stepper.apply(LootSet(who.id, has.loot, summary))
        if has.sheet != had.sheet:
            context.stepper.apply(SheetChanged(who.id, has.sheet, ""))
        for each in has.abilities:
            if each not in had.abilities:
                is_known = who.find_ability(each.name) is not None
                context.stepper.apply(AbilitySet(who.id, each, quietly=is_known))
