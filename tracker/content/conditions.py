"""The conditions that an entry starts a fight with, as a file gives them."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator

from tracker.engine.conditions import Condition
from tracker.engine.ruleset import Ruleset
from tracker.errors import unknown_word
from tracker.files.fields import Flag, Name, StrictModel, int_between
from tracker.text import keyword

MAX_EFFECT = 99


class WrittenCondition(StrictModel):
    name: Name
    effects: dict[str, Annotated[int, int_between(-MAX_EFFECT, MAX_EFFECT)]] = {}  # noqa: RUF012
    helpless: Flag = False

    def resolve(self, ruleset: Ruleset, existing: Condition | None = None) -> Condition:
        """What is not written comes from the condition in force, or else from the game's own."""
        given = {keyword(effect): amount for effect, amount in self.effects.items()}
        if unknown := given.keys() - set(ruleset.effects):
            raise unknown_word("effect", min(unknown), ruleset.effects)
        base = existing or ruleset.conditions.get(keyword(self.name), Condition(self.name))
        amounts = dict(base.effects) | given
        effects = tuple((each, amounts[each]) for each in ruleset.effects if amounts.get(each))
        return Condition(base.name, effects=effects, helpless=base.helpless or self.helpless)

    @classmethod
    def of(cls, condition: Condition) -> Self:
        return cls(
            name=condition.name, effects=dict(condition.effects), helpless=condition.helpless
        )

    def as_written(self) -> str | dict[str, Any]:
        return (
            self.model_dump(exclude_defaults=True) if self.effects or self.helpless else self.name
        )


def _as_tables(value: object) -> list[object]:
    """A spreadsheet's cell lists names with commas."""
    if isinstance(value, str):
        value = [name for name in value.split(",") if name.strip()]
    items = value if isinstance(value, list | tuple) else [value]
    return [item if isinstance(item, dict | WrittenCondition) else {"name": item} for item in items]


WrittenConditions = Annotated[tuple[WrittenCondition, ...], BeforeValidator(_as_tables)]
