"""`add goblin x4 at 20` and `add Ogre str 18 dex 8 lp 30`."""

import re
from collections.abc import Callable, Container
from typing import Any

from tracker.commands.spec import CommandContext
from tracker.commands.targets import split_words, unquote
from tracker.content.entries import entry_fields, entry_of, read_entry, written_fields
from tracker.content.library import CREATURES
from tracker.content.spawn import spawn
from tracker.content.spellings import field_name
from tracker.engine.ruleset import Ruleset
from tracker.engine.values import PARTY, RuleCommand
from tracker.errors import IncompleteCommand, Refusal, unknown_word
from tracker.rulesets.common.initiative import join
from tracker.text import fold, keyword, split_number

_COUNT = re.compile(r"[x×](\d+)|(\d+)[x×]", re.IGNORECASE)
_FLAGS = ("hidden", "holds", "cornered", "player")
_DICE_GOES_ON = re.compile(r"[-+*/()\d]")


def add(context: CommandContext) -> None:
    ruleset = context.stepper.ruleset
    name, fields = _read_fields(split_words(context.text), ruleset)
    if not name and "from" not in fields:
        raise IncompleteCommand(context.usage)
    bands = [band.name for band in ruleset.ground.bands] if ruleset.ground else []
    band = keyword(fields.pop("at")) if keyword(fields.get("at", "")) in bands else None
    known = _known_as(context, name, fields)
    is_pc = "from" not in known | fields and field_name(fields.get("side", "")) == PARTY
    entry = read_entry(known | fields, context.library, in_party=is_pc)
    if not entry.basics.count:
        raise Refusal("Add at least one.")
    newcomers = spawn(context.fight, [entry], context.stepper.dice.face)
    first = len(context.fight.combatants) + 1
    context.stepper.apply_ruling(join(context.fight, ruleset, newcomers))
    if band:
        context.stepper.execute(
            RuleCommand("place", tuple(range(first, first + len(newcomers))), words=(band,))
        )


def _known_as(context: CommandContext, name: str, fields: dict[str, str]) -> dict[str, Any]:
    """What the name stands for: a library's creature, another like one here, or only itself."""
    ruleset, library = context.stepper.ruleset, context.library
    if "from" in fields:
        return {"name": name} if name else {}
    needed = [key for key, field in ruleset.sheet.model_fields.items() if field.is_required()]
    if fields.keys() >= {"lp", *needed}:
        return {"name": name}
    if item := library.get(CREATURES, name):
        return {"from": item.name, "name": item.name}
    stems = (name, name.removesuffix("s"), name.removesuffix("ves"))
    for who in context.fight.order:
        if fold(kind := split_number(who.name)[0]) in map(fold, stems):
            like = written_fields(entry_of(who, name=kind, player=None), ruleset)
            return {field_name(field): value for field, value in like.items()}
    for stem in filter(None, stems):
        if items := library.starting_with(CREATURES, stem):
            return {"from": items[0].name, "name": items[0].name}
    if fields.keys() & {"lp", *ruleset.sheet.model_fields}:
        return {"name": name}
    refusal = unknown_word(
        "creature", name, [item.name for item in library.section(CREATURES).values()]
    )
    sheet = " ".join(f"{field} N" for field in (*needed, ruleset.life_unit.lower()))
    raise Refusal(f"{refusal} For a new one, go on with: {sheet}")


def _is_more_of_the_name(words: list[str], starts_field: Callable[[str], bool]) -> bool:
    """As in `Animated armour str 9` and `Dark Side Cultist`."""
    word, following = words[0], "".join(words[1:2])
    if _COUNT.fullmatch(word) or _DICE_GOES_ON.match(following):
        return False
    lacks_value = field_name(word) not in _FLAGS and (not following or starts_field(following))
    return bool(following) and (lacks_value or word.istitle())


def _read_fields(words: list[str], ruleset: Ruleset) -> tuple[str, dict[str, str]]:
    known = entry_fields(ruleset)

    def starts_field(word: str) -> bool:
        return field_name(word) in known or bool(_COUNT.fullmatch(word))

    def take_phrase(within: Container[str] = ()) -> str:
        phrase = [words.pop(0)]
        while words and (not starts_field(words[0]) or field_name(words[0]) in within):
            phrase.append(words.pop(0))
        return unquote(" ".join(phrase))

    fields: dict[str, str] = {}
    if len(words) > 1 and (words[0].isdigit() or _COUNT.fullmatch(words[0])):
        fields["count"] = words.pop(0).lower().strip("x×")
    name = take_phrase() if words and field_name(words[0]) not in ("from", "name") else ""
    while name and words and _is_more_of_the_name(words, starts_field):
        name += f" {take_phrase()}"
    while words:
        written = words.pop(0)
        field = field_name(written)
        if count := _COUNT.fullmatch(written):
            field, value = "count", count[1] or count[2]
        elif field not in known:
            raise unknown_word("field", written, known)
        elif field in _FLAGS and (not words or starts_field(words[0])):
            value = "yes"
        elif not words:
            raise Refusal(f"Give a value for {written}.")
        elif field == "notes":
            value, words[:] = unquote(" ".join(words)), []
        elif field in ruleset.gear:
            value = take_phrase(ruleset.gear[field].model_fields)
        elif field in ("name", "from"):
            value = take_phrase()
        else:
            value = unquote(words.pop(0))
            while (
                field == "lp"
                and words
                and _DICE_GOES_ON.match(words[0])
                and not starts_field(words[0])
            ):
                value += f" {words.pop(0)}"
        if field in fields:
            raise Refusal(f"{field} is given twice.")
        fields[field] = value
    return fields.pop("name", name), fields
