"""Short tags made from names: `Br` for Bryn, `O6` for Orc 6, `Ba2` for Bandit archer 2."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, groupby, product
from string import ascii_lowercase

from rich.cells import cell_len

from tracker.engine.state import Fight
from tracker.text import fold, fold_loosely, split_number

_TITLES = {"the", "sir", "ser", "lady", "lord", "dame", "captain", "father", "sister", "brother"}
_MIN_RUN = 3  # So many numbers in a row are written as a range.


def tags_in(fight: Fight) -> dict[int, str]:
    """By id. The removed keep theirs, so that nobody else's changes."""
    names = tuple([who.name for who in fight.combatants.values()])
    return dict(zip(fight.combatants, tags_for(names), strict=True))


@lru_cache(maxsize=16)
def tags_for(names: tuple[str, ...]) -> tuple[str, ...]:
    """Earlier names have the first pick."""
    starts: dict[str, set[str]] = {}
    for name in names:
        starts.setdefault(fold(name)[:2], set()).add(name)
    codes: dict[tuple[str, bool], str] = {}  # By kind, and whether it is numbered.
    taken: set[str] = set()
    tags = []
    for name in names:
        kind, number = split_number(name)
        key = (fold(kind) if number is not None else fold(name), number is not None)
        if key not in codes:
            for code in _candidates(kind, is_numbered=number is not None):
                # Typed as WHO, the start of another's name would mean that other.
                is_misleading = number is None and name not in starts.get(fold(code), {name})
                if fold(code) not in taken and not is_misleading:
                    break
            codes[key] = code
            taken.add(fold(code))
        tags.append(f"{codes[key]}{'' if number is None else number}")
    return tuple(tags)


def _candidates(kind: str, is_numbered: bool) -> Iterator[str]:
    words = ["".join(filter(str.isalpha, word)) for word in fold_loosely(kind).split()]
    words = (
        [word for word in words if word and word not in _TITLES] or [*filter(None, words)] or ["x"]
    )
    first = words[0][0].upper()[0]
    if is_numbered or cell_len(first) > 1:
        yield first
    seconds = [word[0] for word in reversed(words[1:])] + list("".join(words)[1:])
    yield from (first + second for second in (*seconds, *ascii_lowercase))
    for length in count(2):
        for letters in product(ascii_lowercase, repeat=length):
            yield first + "".join(letters)


def as_ranges(labels: Iterable[str]) -> list[str]:
    """`O1`, `O2` and `O3` become `O1–3`, and likewise `Orc 1` to `Orc 3`."""
    return list(_ranges(tuple(labels)))


@lru_cache(maxsize=512)  # Each frame asks for much the same.
def _ranges(labels: tuple[str, ...]) -> tuple[str, ...]:
    def run_of(item: tuple[int, str]) -> tuple[str, int | None]:
        index, label = item
        stem = label.rstrip("0123456789")
        return (stem, int(label[len(stem) :]) - index) if stem != label else (label, None)

    ranges: list[str] = []
    for (stem, _), items in groupby(enumerate(labels), run_of):
        run = [label for _, label in items]
        ranges += [f"{run[0]}–{run[-1][len(stem) :]}"] if len(run) >= _MIN_RUN else run
    return tuple(ranges)
