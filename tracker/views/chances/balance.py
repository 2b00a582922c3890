"""The ways to tune a fight in words, for the shell and the builder alike."""

from tracker.balancing.ladders import edge_effects, edge_of, foes_of
from tracker.balancing.search import Balance, Kind, Way
from tracker.content.encounters.encounter import Encounter
from tracker.text import join_words
from tracker.views.lines import percent

_TRYING: dict[Kind, str] = {
    "none": "the fight as it is",
    "count": "more or fewer foes",
    "strength": "tougher or weaker foes",
    "new kind": "one more kind of foe",
}
_EFFECTS_IN_WORDS = {"test": "tests", "damage": "damage"}


def changes(before: Encounter, after: Encounter) -> list[str]:
    """Returns each difference between an encounter and its tuned version."""
    unit, found = before.ruleset.life_unit, []
    for new in after.entries[len(before.entries) :]:
        count = f" ×{new.basics.count}" if new.basics.count != 1 else ""
        found.append(f"add {new.basics.name}{count} with {new.basics.lp} {unit}")
    first = foes_of(before)[0]
    if (edge := edge_of(after.entries[first])) != edge_of(before.entries[first]):
        effects = join_words([_EFFECTS_IN_WORDS[each] for each in edge_effects(before)])
        found.append(f"all foes {edge:+} to {effects}")
    lives = []
    for old, new in zip(before.entries, after.entries, strict=False):
        was, name = old.basics, old.basics.name
        if new.basics.count != was.count:
            count = f"{name} ×{was.count} → ×{new.basics.count}"
            found.append(count if new.basics.count else f"no {name}")
        if new.basics.lp != was.lp:
            lives.append(f"{name} {was.lp} → {new.basics.lp}")
    return [*found, f"{unit}: {', '.join(lives)}"] if lives else found


def change_text(balance: Balance, way: Way) -> str:
    text = "; ".join(changes(balance.encounter, way.encounter)) or "no change"
    return text[0].upper() + text[1:]


def chances_text(way: Way) -> str:
    return f"{percent(way.chance)} to win, a PC drops in {percent(way.pc_drops)}"


def progress_text(balance: Balance) -> str:
    return f"Trying {_TRYING[balance.trying]}… {balance.fights:,} fights so far"


def closing_text(balance: Balance) -> str:
    """Says why there is no way, or why there may be more. Otherwise it returns nothing."""
    if nearest := balance.nearest:
        return (
            f"Nothing that was tried reaches {percent(balance.aim)}. "
            f"The nearest is {percent(nearest.chance)}: {change_text(balance, nearest)}."
        )
    return f"Time ran out while trying {_TRYING[balance.trying]}." * balance.ran_out_of_time
