"""A named trait or action of a stat block, and what the reader makes of all of them."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

Fields = dict[str, Any]
Section = Literal["trait", "action", "bonus", "reaction", "legendary", "lair", "other"]
_MAX_TITLE = 500
TWO_HANDED = "two-handed"  # Before a weapon's name, for the attack with it in both hands.


class Feature(NamedTuple):
    section: Section
    title: str  # With any limit, as in `Breath (Recharge 5-6)`.
    text: str
    # Some files have fields beside the text. This words them, for when the text cannot be read.
    spelled: str = ""
    listed_bonus: int | None = None

    @property
    def name(self) -> str:
        """Returns the title in lower case and without its remarks, as an ability's name."""
        return _name_in(self.title[:_MAX_TITLE])


@lru_cache(maxsize=1024)
def _name_in(title: str) -> str:
    return title.partition("(")[0].strip(" .:").lower()[:60].strip() or "attack"


@dataclass
class Played:
    """Holds the fields that a creature's features come to."""

    attacks: dict[str, Fields] = field(default_factory=dict)
    abilities: dict[str, Fields] = field(default_factory=dict)
    stats: Fields = field(default_factory=dict)
    resources: dict[str, int] = field(default_factory=dict)
    not_played: list[str] = field(default_factory=list)
    overruled: list[str] = field(default_factory=list)  # Attacks whose fields contradict the text.
    # By an attack's name: those that are the same weapon used in another way.
    variants: dict[str, list[str]] = field(default_factory=dict)
    has_magic_weapons: bool = False
    has_one_form: bool = True  # If not, some of its attacks are only for another of its forms.

    def add(self, name: str, ability: Fields) -> str:
        """Adds the ability, and returns its name, which is changed if it is taken."""
        free, number = name, 1
        while free in self.abilities or free in self.attacks:
            number += 1
            free = f"{name} ({number})"
        self.abilities[free] = ability | {"name": free}
        return free

    def leave(self, name: str, is_in_part: bool = False) -> None:
        self.not_played.append(f"{name} (in part)" if is_in_part else name)

    def attack_named(self, words: str) -> Fields | None:
        """Returns the attack that a text means, perhaps in the plural or by its last word."""
        bare = words.removesuffix("s")
        names = (words, bare, f"{words}s", f"{bare}ves", words.replace("hoof", "hoove") + "s")
        if exact := next((self.attacks[each] for each in names if each in self.attacks), None):
            return exact
        alike = [each for name, each in self.attacks.items() if name.endswith(f" {words}")]
        return alike[0] if len(alike) == 1 else None
