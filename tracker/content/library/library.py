"""Creatures and gear by name: ours, and the GM's, which add to ours or replace them."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tracker.content.games import game_names
from tracker.content.library import imported
from tracker.content.spellings import COMMON_SPELLINGS, spellings_of
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.ability_text import ABILITY_SPELLINGS
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.names import file_stem
from tracker.files.toml.parsing import read_toml
from tracker.text import (
    clean_text,
    fold,
    fold_loosely,
    join_words,
    keyword,
    nearest,
    quoted,
    starts_words_of,
)

CREATURES = "creature"
ABILITIES = "ability"


class LibraryItem(NamedTuple):
    name: str
    fields: dict[str, Any]  # Checked when the item is used.
    is_own: bool  # It is from a file of the GM's.
    path: Path
    replaces: "LibraryItem | None"

    @property
    def is_a_pc(self) -> bool:
        """Says whether it is a ready-made character, which a name such as `Level 5 rogue` shows."""
        return self.name.startswith("Level ") and self.name.split()[1].isdecimal()

    # It counts only where it is plainly asked for. The games from files had no library of ours
    # at first, so a GM's file may use its name for something else.
    is_on_request: bool = False


class Library:
    """A game's creatures, gear and abilities, read on first use since most fights need none."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.spellings = spellings_of(ruleset)
        self.warnings: list[str] = []

    def section(self, section: str) -> dict[str, LibraryItem]:
        return self._sections[section]

    def names(self, section: str) -> list[str]:
        return [item.name for item in self.section(section).values()]

    def get(self, section: str, name: str) -> LibraryItem | None:
        return self.section(section).get(fold(name))

    def implied_by(self, section: str, name: str) -> LibraryItem | None:
        """Returns the item from which anything of this name starts, even without `from`."""
        item = self.get(section, name)
        return None if item and item.is_on_request else item

    def find(self, section: str, name: str) -> LibraryItem:
        if exact := self.implied_by(section, name):
            return exact
        alike = [
            item
            for item in self.section(section).values()
            if fold_loosely(item.name) == fold_loosely(name)
        ]
        if len(alike := [item for item in alike if not item.is_on_request] or alike) == 1:
            return alike[0]
        if 1 < len(similar := [item.name for item in self.search(section, name)]) < 6:
            raise Refusal(
                f"Unknown {section} {quoted(name)}. Did you mean {join_words(similar, 'or')}?"
            )
        raise unknown_word(section, name, self.names(section))

    def starting_with(self, section: str, start: str) -> list[LibraryItem]:
        """Returns the items whose names have this start, the shortest name first."""
        wanted = fold(start)
        found = [item for key, item in self.section(section).items() if key.startswith(wanted)]
        return sorted(found, key=lambda item: len(item.name))

    def search(self, section: str, typed: str) -> list[LibraryItem]:
        """Finds items by any word of their names, ignoring accents, the shortest name first."""
        starts, candidates = fold_loosely(typed).split(), self._search_texts[section]
        for start in (f" {each}" for each in starts):
            candidates = [each for each in candidates if start in each[0]]
        is_settled = len(starts) == 1 and starts[0].isalpha()
        found = [item for _, item in candidates if is_settled or starts_words_of(item.name, typed)]
        return sorted(found, key=lambda item: len(item.name))

    def reload(self) -> None:
        self.__dict__.pop("_sections", None)
        self.__dict__.pop("_search_texts", None)

    def file_for(self, name: str) -> Path:
        """Returns the GM's file that holds this creature, or that would hold it."""
        known = self.get(CREATURES, name)
        if known and known.is_own:
            return known.path
        return paths.library_folder() / f"{file_stem(self.ruleset.name)}.toml"

    @cached_property
    def _search_texts(self) -> dict[str, list[tuple[str, LibraryItem]]]:
        return {
            section: [(f" {fold_loosely(item.name)}", item) for item in items.values()]
            for section, items in self._sections.items()
        }

    @cached_property
    def _sections(self) -> dict[str, dict[str, LibraryItem]]:
        sections: dict[str, dict[str, LibraryItem]] = {CREATURES: {}, ABILITIES: {}}
        sections |= {gear.section: {} for gear in self.ruleset.gear.values()}
        built_in = paths.BUILT_IN / "library" / f"{self.ruleset.name}.toml"
        is_ours = (paths.BUILT_IN / "games" / built_in.name).exists()
        if is_ours == bool(self.ruleset.definition) and built_in.exists():
            self._read_file(sections, built_in, is_own=False)
        try:
            self._add_imported(sections[CREATURES])
        except Refusal as refusal:
            self.warnings.append(f"{refusal} The file is left out of the library.")
        for path in paths.files_in(paths.library_folder(), ".toml"):
            try:
                self._read_file(sections, path, is_own=True)
            except Refusal as refusal:
                self.warnings.append(f"{refusal} The file is left out of the library.")
        return sections

    def _add_imported(self, creatures: dict[str, LibraryItem]) -> None:
        """Adds the imported creatures, which replace ours and are replaced by the GM's own."""
        found = imported.read_creatures(self.ruleset.name)
        path = imported.file_of(self.ruleset.name) if found else Path()
        usual = (keyword(self.ruleset.life_unit), "size", "resources", "not_played", "texts")
        own_names = {each: self.spellings.field_name(each) for each in usual}
        for key, fields in found.items():
            for name in imported.BOOKKEEPING:
                fields.pop(name, None)
            for name in own_names.keys() & fields.keys():
                fields[own_names[name]] = fields.pop(name)
            creatures[key] = LibraryItem(
                clean_text(fields["name"]), fields, False, path, creatures.get(key)
            )

    def _read_file(
        self, sections: dict[str, dict[str, LibraryItem]], path: Path, is_own: bool
    ) -> None:
        errors: dict[str, str] = {}
        decoding: list[str] = []
        tables = self.spellings.by_field(read_toml(path, decoding), errors)
        if not self._is_for_this_game(path, tables.pop("rules", None)):
            return
        for field, entries in tables.items():
            section = ABILITIES if field == "abilities" else field
            if section not in sections:
                errors[section] = str(unknown_word("table", section, sections))
                continue
            for index, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
                if not (key := folded_name_in(entry)):
                    errors[f"{section} {index}"] = f"{section} {index} has no name."
                    continue
                # An ability's `attack` is not a creature's `attacks`.
                spellings = ABILITY_SPELLINGS if section == ABILITIES else self.spellings
                fields = spellings.by_field(entry, errors)
                fields.pop("source", None)  # It only tells a reader where the numbers are from.
                name = clean_text(str(fields["name"]))
                is_on_request = bool(self.ruleset.definition) and not is_own
                sections[section][key] = LibraryItem(
                    name, fields, is_own, path, sections[section].get(key), is_on_request
                )
        self.warnings += [*decoding, *[f"{path}: {error}" for error in errors.values()]]

    def _is_for_this_game(self, path: Path, rules: object) -> bool:
        """Says whether a library file is for this game.

        It may be for a game whose file is elsewhere, so only a near miss is refused as a slip.
        """
        name = keyword(path.stem if rules is None else str(rules)).removesuffix(".toml")
        if name == keyword(self.ruleset.name):
            return True
        if name not in (known := game_names()) and rules is None:
            raise Refusal(f'{path}: Say which rules it is for, as in rules = "adventure".')
        if name not in known and nearest(name, known):
            raise Refusal(f"{path}: {unknown_word('ruleset', str(rules), known)}")
        return False


def folded_name_in(entry: object) -> str:
    if not isinstance(entry, dict):
        return ""
    return fold(str(COMMON_SPELLINGS.by_field(entry, {}).get("name", "")))
