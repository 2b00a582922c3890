"""`trigger`, `arm`, `disarm` and `triggers`."""

import re
from contextlib import suppress

from tracker.commands.argument import Scope, Text
from tracker.commands.handlers.abilities import check_against_fight
from tracker.commands.spec import Outcome, session_command, step_command
from tracker.content.encounters.triggers import read_encounter_trigger
from tracker.engine.combatants.abilities import MAX_TRIGGERS, Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events.abilities import ZoneEnded
from tracker.engine.events.triggers import TriggerSet
from tracker.engine.pending import ENCOUNTER, RuleCommand
from tracker.engine.rules.names import NameIndex
from tracker.engine.rulings.ability_text import split_ability_text
from tracker.engine.state import Fight
from tracker.engine.triggers.prepared import trigger_changed
from tracker.errors import Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.session.session import Session
from tracker.text import WORD, fold, join_words, keyword, quoted, starts_words_of, unquote
from tracker.views.tags import tags_in

_Prepared = tuple[Combatant | None, Ability]


def _find(fight: Fight, text: str) -> list[_Prepared]:
    """Finds triggers by name or by the start of its words, after an owner as in `Orc 2's rage`."""
    among = fight.prepared_triggers()
    if exact := [each for each in among if fold(each[1].name) == fold(unquote(text))]:
        return exact
    if found := re.fullmatch(r"(#[0-9]+|.+?(?=['’]s ))(?:['’]s)? (.+)", text):
        with suppress(Refusal):
            ids = NameIndex(fight.order, tags_in(fight)).resolve(found[1])
            among, text = [each for each in among if each[0] and each[0].id in ids], found[2]
    name = unquote(text)
    alike = [each for each in among if fold(each[1].name) == fold(name)] or [
        each for each in among if starts_words_of(each[1].name, name)
    ]
    if len(names := dict.fromkeys(ability.name for _, ability in alike)) > 1:
        raise Refusal(f"{quoted(name)} could be {join_words(names, 'or')}.")
    return alike


def _find_some(fight: Fight, text: str) -> list[_Prepared]:
    if found := _find(fight, text):
        return found
    if not (names := _names(fight)):
        raise Refusal("This fight has no triggers. To make one: arm NAME when … damage …")
    raise unknown_word("trigger", text, names)


def _names(fight: Fight) -> list[str]:
    named = [ability.name for _, ability in fight.prepared_triggers()]
    return list(dict.fromkeys(named + [zone.ability.name for zone in fight.zones]))


def trigger_as_typed(owner: Combatant | None, ability: Ability) -> str:
    """Returns words that name just this trigger in `trigger`, `arm` and `disarm`."""
    return f'#{owner.id} "{ability.name}"' if owner else f'"{ability.name}"'


class _TriggerName(Text):
    def words(self, scope: Scope) -> list[str]:
        return _names(scope.fight)


@step_command(
    "trigger", "Set a trigger off now", _TriggerName("NAME [on WHO]"), needs_triggers=True
)
def fire(context: CommandContext, text: str) -> None:
    fight, name, whom = context.fight, text, ""
    links = [word for word in WORD.finditer(text) if word.start() and fold(word[0]) == "on"]
    if links and not _find(fight, text):
        name, whom = text[: links[-1].start()].strip(), text[links[-1].end() :].strip()
    (owner, ability), *others = _find_some(fight, name)
    if others:
        typed = trigger_as_typed(owner or others[0][0], ability)
        raise Refusal(f"Several have {ability.name}. Say whose, as in: trigger {typed}")
    targets = tuple(NameIndex(fight.order, tags_in(fight)).resolve(whom)) if whom else ()
    owner_id = owner.id if owner else ENCOUNTER
    context.stepper.execute(RuleCommand("trigger", targets, (owner_id,), (ability.name,)))


@step_command(
    "arm",
    "Arm a trigger again, or make one: arm Pit when party enters G5 damage 1d6",
    _TriggerName("NAME [when …]"),
)
def arm(context: CommandContext, text: str) -> None:
    fight = context.fight
    is_new = keyword(text.partition(" ")[0]) == "when"
    names = {fold(each.name) for each in fight.triggers}
    name, fields = split_ability_text(text, context.ruleset, lambda name: fold(name) in names)
    if not (fields or is_new) or _find(fight, text):
        armed = [(owner, _armed(ability)) for owner, ability in _find_some(fight, text)]
        context.stepper.apply(*[trigger_changed(*each) for each in armed])
        return
    if fold(name) not in names and len(names) >= MAX_TRIGGERS:
        raise Refusal(f"An encounter has at most {MAX_TRIGGERS} triggers.")
    ability = _armed(read_encounter_trigger(text, context.library, fight.triggers))
    check_against_fight(context, None, ability)
    context.stepper.apply(TriggerSet(ability))


def _armed(ability: Ability) -> Ability:
    return ability.changed(armed=True, ready=True, uses=1 if ability.uses == 0 else ability.uses)


@step_command(
    "disarm",
    "Keep a trigger from going off, or end a zone",
    _TriggerName("NAME"),
    needs_triggers=True,
)
def disarm(context: CommandContext, text: str) -> None:
    fight = context.fight
    zones = [
        zone
        for zone in fight.zones
        if fold(text) == f"zone {zone.number}" or starts_words_of(zone.ability.name, unquote(text))
    ]
    if zones and not any(ability.armed for _, ability in _find(fight, text)):
        context.stepper.apply(*[ZoneEnded(zone.number, zone.ability.name) for zone in zones])
        return
    found = [each for each in _find_some(fight, text) if each[1].armed]
    context.stepper.apply(*[trigger_changed(who, each.changed(armed=False)) for who, each in found])


@session_command("triggers", "List the triggers and zones", needs_triggers=True)
def show_triggers(session: Session) -> Outcome:
    return Outcome(request="triggers")
