"""Fits what the reader has made into an entry of the game. What does not fit is named."""

from collections.abc import Collection, Iterable, Sequence

from tracker.content.entries.entry import MAX_NOT_PLAYED, MAX_TEXT
from tracker.content.importing.reading.feature import Feature, Fields, Played
from tracker.engine.combatants.abilities import MAX_ABILITIES
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_abilities import validated_ability
from tracker.errors import Refusal
from tracker.files.fields import MAX_NAME
from tracker.files.validation import validate_fields

_KINDS = {"bonus": "Bonus action", "reaction": "Reaction", "legendary": "Legendary", "lair": "Lair"}


def played_fields(played: Played, known: Collection[str]) -> Fields:
    """Returns the entry's fields, within their limits, and names in `played` what is left out."""
    attacks, abilities = list(played.attacks.values()), list(played.abilities.values())
    most = MAX_ABILITIES if "attacks" in known else 0  # Attacks have the same limit.
    played.not_played += [each["name"] for each in (*attacks[most:], *abilities[MAX_ABILITIES:])]
    fields = {key: each for key, each in played.stats.items() if key in known}
    # With no effect written, an ability would take those of the GM's own of that name.
    lists = {
        "attacks": attacks[:most],
        "abilities": [{"damage": "none"} | each for each in abilities[:MAX_ABILITIES]],
    }
    return fields | {
        key: each for key, each in (lists | {"pools": played.resources}).items() if each
    }


def drop_the_unplayable(played: Played, ruleset: Ruleset) -> None:
    """Leaves to the GM each ability, rider and attack that this game refuses."""
    for name, ability in list(played.abilities.items()):
        try:
            validated_ability(ability, ruleset)
        except Refusal:
            del played.abilities[name]
            played.leave(name)
    for name, attack in list(played.attacks.items()):
        if not _is_an_attack(attack, ruleset):
            is_in_part = bool(attack.pop("on_hit", None)) and _is_an_attack(attack, ruleset)
            played.leave(name, is_in_part)
            if not is_in_part:
                del played.attacks[name]


def _is_an_attack(attack: Fields, ruleset: Ruleset) -> bool:
    errors: dict[str, str] = {}
    validate_fields(ruleset.sheet, {"attacks": [attack]}, errors)
    return "attacks" not in errors


def names_not_played(names: Iterable[str]) -> list[str]:
    short = [each if len(each) <= MAX_NAME else f"{each[: MAX_NAME - 1]}…" for each in names]
    if len(short := list(dict.fromkeys(short))) <= MAX_NOT_PLAYED:
        return short
    return [*short[: MAX_NOT_PLAYED - 1], f"{len(short) - MAX_NOT_PLAYED + 1} others"]


def texts_of(features: Sequence[Feature]) -> dict[str, str]:
    """Returns every feature's whole text by its title. One that is too long goes on in another."""
    texts: dict[str, str] = {}
    for section, title, text, *_ in features:
        kind = _KINDS.get(section, "")
        title = f"{kind}: {title}" if not title.lower().startswith(kind.lower()) else title
        if len(title) > MAX_NAME:
            title, text = f"{title[: MAX_NAME - 1]}…", f"{title}. {text}"
        for start in range(0, len(text) or 1, MAX_TEXT):
            free = f"{title} {len(texts) + 1}" if title in texts else title
            texts[free] = text[start : start + MAX_TEXT]
    return texts
