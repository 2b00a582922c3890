"""Numbers like combatants: three called Goblin become Goblin 1 to Goblin 3."""

from collections import Counter
from collections.abc import Sequence

from tracker.text import fold, split_number


def unique_names(wanted: Sequence[str], used: Sequence[str]) -> list[str]:
    """Numbers the names that are not unique. A number once used is never used again."""
    times_wanted = Counter(map(fold, wanted))
    taken = {fold(form) for name in used for form in (name, split_number(name)[0])}
    numbered_already = [
        name for name, times in times_wanted.items() if times == 1 and split_number(name)[1]
    ]
    highest: dict[str, int] = {}
    for name in (*used, *numbered_already):
        stem, number = split_number(fold(name))
        highest[stem] = max(highest.get(stem, 0), number or 1)
    names = []
    for name in wanted:
        if times_wanted[fold(name)] > 1 or fold(name) in taken:
            stem = split_number(name)[0]
            highest[fold(stem)] = highest.get(fold(stem), 0) + 1
            name = f"{stem} {highest[fold(stem)]}"
        names.append(name)
    return names
