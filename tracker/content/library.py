"""Creatures and gear by name: ours, and the GM's, which add to ours or replace them."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tracker.content.spellings import by_field, field_name
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown
from tracker.files import paths
from tracker.files.reading import read_toml
from tracker.files.writing import editing_toml, keep_earlier, toml_table, update_table
from tracker.rulesets.registry import RULESETS, ruleset_named
from tracker.text import folded, tidy

CREATURES = "creature"


class Item(NamedTuple):
    name: str
    fields: dict[str, Any]  # Checked when the item is used.
    source: str  # "book", "ours" or "yours".
    path: Path
    replaces: "Item | None"


class Library:
    """Read when first asked, since most fights need none of it."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.warnings: list[str] = []

    def shelf(self, shelf: str) -> dict[str, Item]:
        return self._shelves[shelf]

    def get(self, shelf: str, name: str) -> Item | None:
        return self.shelf(shelf).get(folded(name))

    def find(self, shelf: str, name: str) -> Item:
        if item := self.get(shelf, name):
            return item
        raise unknown(shelf, name, [item.name for item in self.shelf(shelf).values()])

    def starting_with(self, shelf: str, start: str) -> list[Item]:
        wanted = folded(start)
        found = [item for key, item in self.shelf(shelf).items() if key.startswith(wanted)]
        return sorted(found, key=lambda item: len(item.name))

    def keep(self, fields: dict[str, Any]) -> str:
        """Saves a creature in the GM's library, in place of any of that name, and says where."""
        import tomlkit

        name, path = fields["name"], self._home_of(fields["name"])
        said = f"{name} is kept in {path}{', in place of ours' * bool(self.get(CREATURES, name))}."
        with editing_toml(path) as document:
            if not any(field_name(key) == "rules" for key in document):
                document["rules"] = self.ruleset.name
            key = next((key for key in document if field_name(key) == CREATURES), CREATURES)
            creatures = document.setdefault(key, tomlkit.aot())
            if not isinstance(creatures, list):
                raise Refusal(f"{path}: Write each creature under [[creature]].")
            if old := next((each for each in creatures if _name_in(each) == folded(name)), None):
                said = f"{name} is replaced in {path}. The old file is {keep_earlier(path)}."
                update_table(old, fields)
            else:
                creatures.append(toml_table(fields, isinstance(creatures, tomlkit.items.Array)))
        self.__dict__.pop("_shelves", None)
        return said

    def _home_of(self, name: str) -> Path:
        known = self.get(CREATURES, name)
        if known and known.source == "yours":
            return known.path
        return paths.library_folder() / f"{self.ruleset.name}.toml"

    @cached_property
    def _shelves(self) -> dict[str, dict[str, Item]]:
        shelves: dict[str, dict[str, Item]] = {CREATURES: {}}
        shelves |= {gear.shelf: {} for gear in self.ruleset.gear.values()}
        self._stock(shelves, paths.SHIPPED / "library" / f"{self.ruleset.name}.toml", "ours")
        for path in paths.files_in(paths.library_folder(), ".toml"):
            try:
                self._stock(shelves, path, "yours")
            except Refusal as refusal:
                self.warnings.append(f"{refusal} The file is left out of the library.")
        return shelves

    def _stock(self, shelves: dict[str, dict[str, Item]], path: Path, owner: str) -> None:
        causes: dict[str, str] = {}
        tables = by_field(read_toml(path), causes)
        if "rules" not in tables and folded(path.stem) not in RULESETS:
            raise Refusal(f'{path}: Say which rules it is for, as in rules = "adventure".')
        try:
            if ruleset_named(str(tables.pop("rules", path.stem))) is not self.ruleset:
                return
        except Refusal as refusal:
            raise Refusal(f"{path}: {refusal}") from None
        for shelf, entries in tables.items():
            if shelf not in shelves:
                causes[shelf] = str(unknown("table", shelf, shelves))
                continue
            for index, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
                if not (key := _name_in(entry)):
                    causes[f"{shelf} {index}"] = f"{shelf} {index} has no name."
                    continue
                fields = by_field(entry, causes)
                from_book = fields.pop("source", "") == "book" and owner == "ours"
                source = "book" if from_book else owner
                name = tidy(str(fields["name"]))
                shelves[shelf][key] = Item(name, fields, source, path, shelves[shelf].get(key))
        self.warnings += [f"{path}: {cause}" for cause in causes.values()]


def _name_in(entry: object) -> str:
    return folded(str(by_field(entry, {}).get("name", ""))) if isinstance(entry, dict) else ""
