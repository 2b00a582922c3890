"""Named pools that abilities spend, such as spell slots, and what an ability costs."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from tracker.caching import cached_by_identity
from tracker.files.fields import Amount, Name, StrictModel, read_name
from tracker.text import clean_text, fold, keyword, quoted, split_number

MAX_RESOURCES = 30

_AMOUNT = re.compile(r"(?:([0-9]{1,4}) ?/ ?)?([0-9]{1,4})(?: (?:per |a )?(short|long)(?: rest)?)?")
_NAMED_AMOUNT = re.compile(rf"(.*?\S)(?: ?[=:] ?| )({_AMOUNT.pattern})", re.IGNORECASE)
_COST = re.compile(r"(?:([0-9]{1,4})(?: |$))?(.*)")

Rest = Literal["short", "long"]


class Resource(StrictModel):
    name: Name  # With a number at its end, as in `slot 2`, a higher one can stand in for it.
    most: Amount
    spent: Amount = 0
    rest: Rest = "long"  # The shortest that gives it back.

    @property
    def left(self) -> int:
        return max(0, self.most - self.spent)

    @property
    def amount_as_written(self) -> int | str:
        amount = f"{self.left}/{self.most}" if self.spent else self.most
        return f"{amount} short" if self.rest == "short" else amount

    def after_rest(self, rest: Rest) -> "Resource":
        return self.changed(spent=0) if rest in ("long", self.rest) else self


class Cost(NamedTuple):
    amount: int
    pool: str  # It is empty for the uses that come with the kind of action, such as legendary ones.

    @property
    def family(self) -> str:
        return fold(split_number(self.pool)[0])

    @property
    def level(self) -> int:
        return split_number(self.pool)[1] or 0


@lru_cache(maxsize=512)
def parse_cost(text: str) -> Cost:
    """Reads `ki`, `2 ki`, `slot 3` or `2`."""
    found = _COST.fullmatch(text)
    assert found
    return Cost(int(found[1] or 1), found[2])


@cached_by_identity
def pools_for(resources: tuple[Resource, ...], cost: Cost) -> list[Resource]:
    """Returns the pools of the cost's family, the lowest first, whatever is left in them."""
    family = [each for each in resources if Cost(1, each.name).family == cost.family]
    return sorted(family, key=lambda each: Cost(1, each.name).level)


@cached_by_identity
def payable_pools(resources: tuple[Resource, ...], cost: Cost) -> list[Resource]:
    """Returns the pools from which the cost can be paid now, the lowest first."""
    high_enough = [
        each for each in pools_for(resources, cost) if Cost(1, each.name).level >= cost.level
    ]
    return [each for each in high_enough if each.left >= cost.amount]


def read_resources(value: object) -> tuple[Resource, ...]:
    """Reads a table such as `{ "slot 1" = 4, ki = "3/5 short" }`, or the same as words."""
    if isinstance(value, tuple | list) and all(isinstance(each, Resource) for each in value):
        return tuple(value)
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else re.split("[,;]", str(value)[:4_000])
        texts = [clean_text(str(item)) for item in items]
        value = dict(_split_name(text) for text in texts if keyword(text) not in ("", "none"))
    if len(value) > MAX_RESOURCES:
        raise ValueError(f"has at most {MAX_RESOURCES} pools")
    pools = [_read_resource(read_name(name), amount) for name, amount in value.items()]
    return tuple({fold(each.name): each for each in pools}.values())


def resources_as_text(resources: Iterable[Resource]) -> str:
    return ", ".join(f"{each.name} = {each.amount_as_written}" for each in resources)


def _split_name(text: str) -> tuple[str, str]:
    if not (found := _NAMED_AMOUNT.fullmatch(text[:200])):
        raise ValueError(f"{quoted(text)} is not like slot 1 = 4, or ki = 3/5 short")
    return found[1], found[2]


def _read_resource(name: str, amount: object) -> Resource:
    if not (found := _AMOUNT.fullmatch(fold(str(amount)))):
        raise ValueError(f'{name}: {quoted(amount)} is not like 4, "3/4" or "5 short"')
    most, left = int(found[2]), int(found[1] or found[2])
    if left > most:
        raise ValueError(f"{name}: {left} is more than its {most}")
    return Resource(name=name, most=most, spent=most - left, rest=cast(Rest, found[3] or "long"))
