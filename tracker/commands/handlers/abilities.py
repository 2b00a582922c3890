"""`use` and `do`, and giving abilities."""

import re
from contextlib import suppress
from math import inf
from typing import NamedTuple, cast

from tracker.commands.argument import Argument, OptionalText, Scope, continuations
from tracker.commands.handlers.forms import TRUE_FORM, forms_for, take_form
from tracker.commands.spec import Command, step_command
from tracker.commands.who import Ids, WhoArgument
from tracker.content.entries.abilities import read_ability
from tracker.content.library.library import ABILITIES, Library
from tracker.engine.actions.abilities import level_in, use_command
from tracker.engine.actions.costs import is_repeat, why_unpaid
from tracker.engine.actions.targets import can_aim_at
from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.terrain import OPAQUE, tile_in_words
from tracker.engine.combatants.abilities import MAX_ABILITIES, Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.when import PLACES, places_as_written
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilityRemoved, AbilitySet
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import ANYWAY, Who, check_sight
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.ability_text import split_ability_list, split_ability_text
from tracker.engine.rulings.checking import mistakes_in
from tracker.engine.rulings.written_conditions import why_only_a_label
from tracker.engine.state import Fight
from tracker.engine.triggers.traps import places_named
from tracker.errors import IncompleteCommand, Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.text import WORD, fold, join_words, keyword, nearest, quoted, starts_words_of, unquote

_TEST = re.compile(r"(?P<text>.*?),? test (?P<attribute>\S+)(?: (?P<difficulty>[-+]?[0-9]{1,3}))?")


_SLOT = re.compile(r"(?: with| at| from)?(?: a)? (?:slot|level) ([1-9][0-9]?)\b", re.IGNORECASE)


class Use(NamedTuple):
    ability: str | Ability  # The name of one that it has, or one that is made up or changed here.
    targets: Ids = ()
    is_aimed: bool = False  # `at`: its area, or its other targets, follow from the one named.
    needs_sight: bool = True
    place: Place | None = None  # If it is aimed at a square, or at a place on the line.
    written_place: str = ""
    level: int = 0  # Of the slot to spend, if it is not the lowest that will do.
    form: str = ""  # The creature that its user becomes.


class _UseArgument(Argument[Use]):
    label = "ABILITY [on WHO|at WHO|at SQUARE]"

    def read(self, text: str, scope: Scope) -> Use:
        if not text:
            raise scope.incomplete()
        start, _, last = text.rpartition(" ")
        if start and keyword(last) == ANYWAY and not _user(scope).find_ability(text):
            return self.read(start, scope)._replace(needs_sight=False)
        user = _user(scope)
        if changing := _change_of_form(text, user):
            return Use(changing[0].name, form=changing[1])
        if (
            (slot := _SLOT.search(text))
            and not user.find_ability(text[: slot.end()])
            and "cost" not in text
        ):
            rest = text[: slot.start()] + text[slot.end() :]
            return self.read(rest, scope)._replace(level=int(slot[1]))
        named, link, whom = _split_at_link(text, user)
        if link and not whom:
            raise scope.incomplete()
        common = scope.ruleset.abilities.find(scope.fight, user, unquote(named))
        ability = common.name if common else _find_or_make(named, user, scope.context.library)
        if keyword(whom) in ("self", "itself", "himself", "herself"):
            return Use(ability, (user.id,), link == "at")
        if link and (at := _place_in(whom, scope)):
            place, *more = places_named(scope.fight.battlefield, at)
            if more:
                raise Refusal(f"Aim at one square, not at all of {at}.")
            return Use(ability, is_aimed=True, place=place, written_place=at)
        targets = tuple(scope.names.resolve(whom)) if whom else ()
        own = user.find_ability(ability) if isinstance(ability, str) else ability
        if own and own.splits and len(targets) > 1:  # One who is named twice gets two shares.
            targets = tuple(scope.names.resolve_with_repeats(whom))
        if link == "at" and len(targets) > 1:
            raise Refusal("at takes one to aim at. To name all its targets, write on.")
        return Use(ability, targets, link == "at")

    def complete(self, text: str, scope: Scope) -> list[str]:
        user = _user(scope)
        if changing := _change_of_form(text, user):
            start = text[: text.rindex(changing[1])] if changing[1] else f"{text.rstrip()} "
            forms = forms_for(user, scope.context.library, changing[1])
            return [start + each for each in [TRUE_FORM] * bool(user.true_form) + forms]
        _, link, whom = _split_at_link(text.rstrip(), user)
        if not link or not (whom or text.endswith(" ")):
            return continuations(
                text,
                [each.name for each in scope.ruleset.abilities.available_to(scope.fight, user)],
            )
        typed = text[text.rindex(whom) :] if whom else ""
        anyone = Scope(scope.context, scope.usage)
        return [text.removesuffix(typed) + each for each in WhoArgument().complete(typed, anyone)]

    def write(self, value: Use) -> str:
        assert isinstance(value.ability, str)
        whom = WhoArgument().write(value.targets)
        what = f'"{value.ability}"{f" slot {value.level}" if value.level else ""}'
        if value.form:
            return f"{what} as {value.form}"
        if value.place is not None:
            return f"{what} at square {value.written_place}"
        return f"{what} {'at' if value.is_aimed else 'on'} {whom}".removesuffix(" on ")


def _user(scope: Scope) -> Combatant:
    return scope.fight.combatants[cast(Ids, scope.values[0])[0]]


def _change_of_form(text: str, user: Combatant) -> tuple[Ability, str] | None:
    """Splits words such as `wild shape as wolf` into an ability that transforms, and the form."""
    if not (found := re.fullmatch(r"(?i)(.+?) (?:as|into)(?: (.*))?", text)):
        return None
    name = unquote(found[1])
    alike = [at for at in user.abilities if at.transforms and starts_words_of(at.name, name)]
    return (alike[0], unquote((found[2] or "").strip())) if alike else None


def _place_in(text: str, scope: Scope) -> str | None:
    """Returns the place that the text names. A tag such as `G5` goes before a square."""
    word, _, rest = text.partition(" ")
    if keyword(word) == "square" and re.fullmatch(PLACES, rest, re.IGNORECASE):
        return places_as_written(rest)
    if ":" in text or not re.fullmatch(PLACES, text, re.IGNORECASE):
        return None
    with suppress(Refusal):
        scope.names.resolve(text)
        return None
    return places_as_written(text) if scope.fight.map or not text[0].isalpha() else None


def _split_at_link(text: str, user: Combatant) -> tuple[str, str, str]:
    """At `on` or `at`. A name may hold those words too, as `lay on hands` does."""
    splits = [
        (text[: word.start()].strip(), word[0].lower(), text[word.end() :].strip())
        for word in WORD.finditer(text)
        if word.start() and word[0].lower() in ("on", "at")
    ]
    for split in [(text, "", ""), *reversed(splits)]:
        if user.find_ability(unquote(split[0])):
            return split
    return splits[-1] if splits else (text, "", "")


def ability_named(user: Combatant, typed: str) -> Ability | None:
    """By its name, or by the start of any of its words."""
    if exact := user.find_ability(typed):
        return exact
    alike = [each for each in user.abilities if starts_words_of(each.name, typed)]
    if len(alike) > 1:
        raise Refusal(
            f"{quoted(typed)} could be {join_words([each.name for each in alike], 'or')}."
        )
    return alike[0] if alike else None


def _find_or_make(text: str, user: Combatant, library: Library) -> str | Ability:
    if owned := user.find_ability(unquote(text)):
        return owned.name
    name, fields = split_ability_text(text, library.ruleset)
    if fields:
        return read_ability(text, library, user.abilities)
    if owned := ability_named(user, name):
        return owned.name
    names = [each.name for each in user.abilities]
    if start := next((each for each in names if fold(name).startswith(f"{fold(each)} ")), None):
        advice = f"Write on before the targets: use #{user.id} {start} on WHO"
    elif meant := nearest(name, names):
        advice = f'Did you mean "{meant}"?'
    elif known := library.get(ABILITIES, name):
        advice = f"To give it one: set #{user.id} ability {known.name}"
    else:
        advice = f"To make it up: use #{user.id} {name[:40]} damage 2d6 range 10"
    has = join_words(names)
    raise Refusal(f"{user.name} has {f'{has}, but ' if has else ''}no {quoted(name)}. {advice}")


@step_command("use", "Use an ability, or one made up here", WhoArgument(Who("one")), _UseArgument())
def use(context: CommandContext, ids: Ids, given: Use) -> None:
    fight, rules, (user,) = context.fight, context.ruleset.abilities, context.combatants(ids)
    if isinstance(given.ability, Ability):
        context.stepper.apply(
            _given(user, given.ability), *_warnings([given.ability], context.ruleset)
        )
        check_against_fight(context, user, given.ability)
    ability = rules.find(fight, user, getattr(given.ability, "name", str(given.ability)))
    assert ability
    if why := rules.why_unusable(user, ability) or why_unpaid(user, ability, given.level):
        raise Refusal(why)
    ability = rules.as_used(user, ability, given.level)

    if ability.transforms:
        if not given.form:
            raise Refusal(
                f"Say what {user.name} becomes: use #{user.id} {ability.name} as CREATURE, "
                f"or as {TRUE_FORM}."
            )
        context.stepper.apply_ruling(take_form(context, user, given.form))
    named = context.combatants(given.targets)
    if named and given.needs_sight:
        _check_sight(fight, user, ability, named)
        for who in () if given.is_aimed and ability.area is not None else named:
            if why := rules.why_not_on(fight, user, ability, who):
                raise Refusal(f"{why} To overrule, add the word {ANYWAY}.")
    if given.place is not None:
        command = _aimed_at_place(context, user, ability, given)
    elif (ability.has_effect or ability.lasts) and (given.is_aimed or not named):
        aim = named[0] if named else rules.targeting(fight, user, ability).best_aim()
        command = rules.aimed_use(fight, user, ability, user if aim is None else aim)
        if aim is None or not (command.who[1:] or ability.lasts or ability.roams):
            length = rules.action_of(ability).range
            reach = "in reach" if length is None else f"within {length} {fight.unit}"
            reach += " and in sight" if fight.map and length else ""
            reach += ", besides those whom it spares" if ability.spares else ""
            raise Refusal(
                f"{ability.name} has no target {reach}. To overrule, name them: "
                f"use #{user.id} {ability.name} on WHO"
            )
    else:
        command = use_command(fight, user, ability, named, None)
    slot = (str(given.level),) if given.level else ()
    context.stepper.execute(command._replace(words=(*command.words, *slot)))


def _aimed_at_place(
    context: CommandContext, user: Combatant, ability: Ability, given: Use
) -> RuleCommand:
    fight, rules, place = context.fight, context.ruleset.abilities, given.place
    assert place is not None
    where = fight.battlefield.describe(place)
    if ability.shape and fight.map and place in fight.map.squares_of(user):
        raise Refusal(f"{user.name} is on {where}. Aim the {ability.shape} at another square.")
    if not ability.shape and fight.map and (tile := fight.map.terrain.tiles[place]) in OPAQUE:
        raise Refusal(f"{where} is {tile_in_words(tile)}. Aim at a square beside it.")
    if ability.roams and is_repeat(user, ability, given.level):  # Its range is for the casting.
        return rules.aimed_use(fight, user, ability, place)
    if not ability.shape and given.needs_sight and not can_aim_at(fight, user, place, inf):
        raise Refusal(f"{user.name} cannot see {where}. To overrule, add the word {ANYWAY}.")
    command = rules.aimed_use(fight, user, ability, place)
    if ability.area is None and not (command.who[1:] or ability.teleports or ability.roams):
        raise Refusal(f"{ability.name} has no area, and nobody is at {where}.")
    length = ability.teleports or ability.range
    if not (ability.shape or can_aim_at(fight, user, place, length) or not given.needs_sight):
        note = f"{where} is out of the range of {ability.name}."
        context.stepper.apply(Noted(note, by_gm=False))
    return command


def _check_sight(fight: Fight, user: Combatant, ability: Ability, named: list[Combatant]) -> None:
    """An area needs sight only of where it lands."""
    if ability.area is None or not any(fight.battlefield.can_see(user, who) for who in named):
        for who in named:
            check_sight(fight, user, who)


def command_for_use(fight: Fight, command: RuleCommand) -> Command:
    if not command.numbers:
        return use(command.who[:1], Use(command.words[0], command.who[1:], level=level_in(command)))
    place = command.numbers[0]
    written = square_name(place) if fight.map else str(place)
    return use(
        command.who[:1], Use(command.words[0], (), True, True, place, written, level_in(command))
    )


def check_against_fight(context: CommandContext, owner: Combatant | None, ability: Ability) -> None:
    """Refuses an ability whose `when` or `do` names somebody or some square that is not there."""
    if mistakes := mistakes_in(context.fight, context.ruleset, owner, ability):
        raise Refusal(f"{ability.name}: {mistakes[0][1]}")


@step_command(
    "spend",
    "Spend an ability with no effect; alone, the one that is being rolled",
    WhoArgument(Who("one", optional=True)),
    OptionalText("[ABILITY]"),
)
def spend(context: CommandContext, ids: Ids, name: str) -> None:
    fight, stepper, rules = context.fight, context.stepper, context.ruleset.abilities
    under_way, level = stepper.command_under_way, 0
    if not ids:
        if not (under_way and under_way.name == "use"):
            raise IncompleteCommand("spend WHO ABILITY")
        ids, name, level = under_way.who[:1], under_way.words[0], level_in(under_way)
        stepper.drop_use()
    (user,) = context.combatants(ids)
    if not (ability := ability_named(user, unquote(name)) if name else None):
        raise unknown_word(f"ability of {user.name}", name, [each.name for each in user.abilities])
    stepper.apply(*rules.spend(fight, user, ability, level))


class _Deed(Argument[RuleCommand]):
    label = "TEXT [test ATTRIBUTE [N]]"

    def read(self, text: str, scope: Scope) -> RuleCommand:
        if not text:
            raise scope.incomplete()
        rules, who = scope.ruleset.mechanics, cast(Ids, scope.values[0])
        match = _TEST.fullmatch(f" {text}" if text.startswith("test ") else text)
        if match and (attribute := scope.field_name(match["attribute"])) in rules.checks:
            numbers = (int(match["difficulty"]),) if match["difficulty"] else ()
            return RuleCommand("do", who, numbers, (unquote(match["text"]) or "a test", attribute))
        if match and match["difficulty"]:
            raise unknown_word("attribute", match["attribute"], rules.attributes)
        return RuleCommand("do", who, words=(unquote(text),))


@step_command("do", "Spend the turn on something else", WhoArgument(Who("one")), _Deed())
def do(context: CommandContext, ids: Ids, deed: RuleCommand) -> None:
    context.stepper.execute(deed)


def set_abilities(context: CommandContext, who: Combatant, text: str) -> list[Event]:
    """For `set`: gives or changes each that is listed. `NAME none` and `none` take away."""
    if keyword(text) == "none":
        return [AbilityRemoved(who.id, each.name) for each in who.abilities]
    events: list[Event] = []
    for item in split_ability_list(text):
        name, _, last = item.rpartition(" ")
        if keyword(last) == "none" and (owned := who.find_ability(unquote(name))):
            events.append(AbilityRemoved(who.id, owned.name))
        else:
            events.append(AbilitySet(who.id, read_ability(item, context.library, who.abilities)))
    _check_room(who, given := [event.ability for event in events if isinstance(event, AbilitySet)])
    for ability in given:
        check_against_fight(context, who, ability)
    return events + _warnings(given, context.ruleset)


def _warnings(given: list[Ability], ruleset: Ruleset) -> list[Event]:
    texts = [why_only_a_label(each.label, ruleset) for each in given if each.label]
    return [Noted(text, by_gm=False) for text in texts if text]


def _given(who: Combatant, ability: Ability) -> Event:
    _check_room(who, [ability])
    return AbilitySet(who.id, ability)


def _check_room(who: Combatant, given: list[Ability]) -> None:
    if len({fold(each.name) for each in (*who.abilities, *given)}) > MAX_ABILITIES:
        raise Refusal(f"A combatant has at most {MAX_ABILITIES} abilities.")
