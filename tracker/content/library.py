"""Creatures and gear by name: ours, and the GM's, which add to ours or replace them."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tracker.content.spellings import COMMON_SPELLINGS, spellings_of
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.toml import read_toml
from tracker.files.writing import back_up
from tracker.rulesets.registry import RULESETS, ruleset_named
from tracker.text import clean_text, fold

CREATURES = "creature"


class LibraryItem(NamedTuple):
    name: str
    fields: dict[str, Any]  # Checked when the item is used.
    source: str  # "book", "ours" or "yours".
    path: Path
    replaces: "LibraryItem | None"


class Library:
    """Read when first asked, since most fights need none of it."""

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

    def find(self, section: str, name: str) -> LibraryItem:
        if item := self.get(section, name):
            return item
        raise unknown_word(section, name, self.names(section))

    def starting_with(self, section: str, start: str) -> list[LibraryItem]:
        wanted = fold(start)
        found = [item for key, item in self.section(section).items() if key.startswith(wanted)]
        return sorted(found, key=lambda item: len(item.name))

    def keep(self, fields: dict[str, Any]) -> str:
        """Saves a creature in the GM's library, in place of any of that name, and says where."""
        import tomlkit

        from tracker.files.toml_editing import editing_toml, toml_table, update_table

        name, path = fields["name"], self._file_for(fields["name"])
        in_place = ", in place of ours" if self.get(CREATURES, name) else ""
        message = f"{name} is kept in {path}{in_place}."
        with editing_toml(path) as document:
            if not any(COMMON_SPELLINGS.field_name(key) == "rules" for key in document):
                document["rules"] = self.ruleset.name
            key = next(
                (key for key in document if COMMON_SPELLINGS.field_name(key) == CREATURES),
                CREATURES,
            )
            creatures = document.setdefault(key, tomlkit.aot())
            if not isinstance(creatures, list):
                raise Refusal(f"{path}: Write each creature under [[creature]].")
            if old := next((each for each in creatures if _name_in(each) == fold(name)), None):
                message = f"{name} is replaced in {path}. The old file is {back_up(path)}."
                update_table(old, fields)
            else:
                creatures.append(toml_table(fields, isinstance(creatures, tomlkit.items.Array)))
        self.__dict__.pop("_sections", None)
        return message

    def _file_for(self, name: str) -> Path:
        known = self.get(CREATURES, name)
        if known and known.source == "yours":
            return known.path
        return paths.library_folder() / f"{self.ruleset.name}.toml"

    @cached_property
    def _sections(self) -> dict[str, dict[str, LibraryItem]]:
        sections: dict[str, dict[str, LibraryItem]] = {CREATURES: {}}
        sections |= {gear.section: {} for gear in self.ruleset.gear.values()}
        built_in = paths.BUILT_IN / "library" / f"{self.ruleset.name}.toml"
        if built_in.exists():
            self._read_file(sections, built_in, "ours")
        for path in paths.files_in(paths.library_folder(), ".toml"):
            try:
                self._read_file(sections, path, "yours")
            except Refusal as refusal:
                self.warnings.append(f"{refusal} The file is left out of the library.")
        return sections

    def _read_file(
        self, sections: dict[str, dict[str, LibraryItem]], path: Path, owner: str
    ) -> None:
        errors: dict[str, str] = {}
        tables = self.spellings.by_field(read_toml(path), errors)
        if "rules" not in tables and fold(path.stem) not in RULESETS:
            raise Refusal(f'{path}: Say which rules it is for, as in rules = "adventure".')
        try:
            if ruleset_named(str(tables.pop("rules", path.stem))) is not self.ruleset:
                return
        except Refusal as refusal:
            raise Refusal(f"{path}: {refusal}") from None
        for section, entries in tables.items():
            if section not in sections:
                errors[section] = str(unknown_word("table", section, sections))
                continue
            for index, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
                if not (key := _name_in(entry)):
                    errors[f"{section} {index}"] = f"{section} {index} has no name."
                    continue
                fields = self.spellings.by_field(entry, errors)
                from_book = fields.pop("source", "") == "book" and owner == "ours"
                source = "book" if from_book else owner
                name = clean_text(str(fields["name"]))
                sections[section][key] = LibraryItem(
                    name, fields, source, path, sections[section].get(key)
                )
        self.warnings += [f"{path}: {cause}" for cause in errors.values()]


def _name_in(entry: object) -> str:
    return (
        fold(str(COMMON_SPELLINGS.by_field(entry, {}).get("name", "")))
        if isinstance(entry, dict)
        else ""
    )
