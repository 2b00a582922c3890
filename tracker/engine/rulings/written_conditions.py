"""The conditions that an entry starts a fight with, as a file gives them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import BeforeValidator

from tracker.engine.combatants.conditions import Condition, Effects, condition_named
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import Flag, Name, StrictModel, int_between
from tracker.text import join_words, keyword, quoted


def known_effects(written: Mapping[str, int | str], ruleset: Ruleset) -> dict[str, int | str]:
    """Returns the effects under the game's names and in its order. Refuses an unknown one."""
    given = {keyword(effect): amount for effect, amount in written.items()}
    if unknown := given.keys() - set(ruleset.effects):
        raise unknown_word("effect", min(unknown), ruleset.effects)
    for effect, amount in given.items():
        if isinstance(amount, str) and effect not in ruleset.dice_effects:
            allowed = join_words(ruleset.dice_effects)
            only = f"Only {allowed} can be dice" if allowed else "In these rules no effect is dice"
            raise Refusal(f"{effect}: {only}. Give a number.")
    return {effect: given[effect] for effect in ruleset.effects if effect in given}


class WrittenCondition(StrictModel):
    name: Name
    effects: Effects = {}  # noqa: RUF012
    helpless: Flag = False
    level: Annotated[int, int_between(0, 99)] = 0
    secret: Flag = False

    def resolve(self, ruleset: Ruleset, existing: Condition | None = None) -> Condition:
        """Builds the condition on top of the one in force, or else on the game's own."""
        base = existing or condition_named(self.name, ruleset.conditions)
        base = ruleset.mechanics.at_level(base, self.level) if self.level else base
        base = base._replace(is_secret=base.is_secret or self.secret)
        return base.with_effects(known_effects(self.effects, ruleset), self.helpless)

    @classmethod
    def of(cls, condition: Condition) -> Self:
        named = cls(name=condition.name, secret=condition.is_secret)
        if condition.level:
            return named.changed(level=condition.level)
        return named.changed(effects=condition.all_effects, helpless=condition.helpless)

    def as_written(self) -> str | dict[str, Any]:
        return (
            self.model_dump(exclude_defaults=True)
            if self.effects or self.helpless or self.level or self.secret
            else self.name
        )


def _as_tables(value: object) -> list[object]:
    """Turns written conditions into tables. A spreadsheet's cell lists names with commas."""
    if isinstance(value, str):
        value = [name for name in value.split(",") if keyword(name) not in ("", "none")]
    items = value if isinstance(value, list | tuple) else [value]
    return [item if isinstance(item, dict | WrittenCondition) else _named(item) for item in items]


def _named(item: object) -> dict[str, object]:
    name, is_secret = take_secret(item) if isinstance(item, str) else (item, False)
    return {"name": name, "secret": is_secret}


def take_secret(text: str) -> tuple[str, bool]:
    """Takes out the word `secret` where it follows a condition's name, outside any quotes."""
    rest, found = re.subn(r'(?i)(?<=\S) secret(?= |$)(?=[^"]*$)', "", text, count=1)
    return rest, bool(found)


WrittenConditions = Annotated[tuple[WrittenCondition, ...], BeforeValidator(_as_tables)]


def known_start_of(label: str, ruleset: Ruleset) -> str | None:
    """Returns the game's own condition with which a longer label starts, if there is one."""
    words = re.findall(r"[^\W_]+", keyword(label))
    if keyword(label) in ruleset.conditions:
        return None
    starts = ["_".join(words[:count]) for count in range(len(words), 0, -1)]
    return next((ruleset.conditions[at].name for at in starts if at in ruleset.conditions), None)


def why_only_a_label(label: str, ruleset: Ruleset) -> str | None:
    """Warns of a label that looks like one of the game's own conditions, and is not."""
    if all(part in ruleset.conditions for part in Condition(label).parts):
        return None
    for word in re.findall(r"[^\W_]+", keyword(label)):
        alike = [name for name in ruleset.conditions if len(word) > 3 and name.startswith(word[:6])]
        for name in alike or get_close_matches(word, ruleset.conditions, n=1, cutoff=0.8):
            own = ruleset.conditions[name].name
            return f"{quoted(label)} is only a label, with none of the effects of {own}."
    return None
