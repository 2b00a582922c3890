"""Maps, games, bestiaries and workbooks give a result or a refusal, and never any other error."""

import io
import json
import zipfile
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest

from tests.busy_fights import PERCENTILE, STAT_BLOCKS, THREE_ACTIONS
from tests.content.test_importing import SHEET, WYRM, saved_as
from tests.content.test_stat_block_formats import FILES
from tests.faults.test_fuzz import SCRAPS, TIMES, mangled
from tests.support import FIXTURES, HOARD, Table, d20, d20_pc, entry, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.entries.reader import read_entry
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.content.library.library import Library
from tracker.dice.evaluation import plan_roll
from tracker.dice.formulas import parse_formula
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.loading import load_save

DUNGEON = {
    "rects": [
        {"x": 0, "y": 0, "w": 4, "h": 3},
        {"x": 4, "y": 1, "w": 1, "h": 1},
        {"x": 5, "y": -1, "w": 5, "h": 5, "rotunda": True},
    ],
    "doors": [{"x": 4, "y": 1, "type": 1}],
    "columns": [{"x": 2, "y": 1.5}],
    "water": [{"x": 7, "y": 1}],
}
PROSE = (
    "Multiattack. It makes two claw attacks and one with its bite. "
    "Claw. Melee Weapon Attack: +7 to hit, reach 10 ft. Hit: 11 (2d6 + 4) slashing damage. "
    "Bite. Ranged Weapon Attack: +3 to hit, range 20/60 ft. Hit: 4 (1d6 + 1) piercing damage "
    "plus 3 (1d6) fire damage."
)
BESTIARY = (
    "Name,AC,Hit Points,Speed,Resistances,Actions\n"
    f'Troll,15 (hide),84 (8d10 + 40),"30 ft., fly 40 ft.","cold, acid","{PROSE}"\n'
)
LISTED = {
    "name": "Imp",
    "hp": 9,
    "ac": 12,
    "speed": {"walk": 20},
    "actions": [{"name": "Slap", "desc": PROSE, "attack_bonus": 3, "damage_dice": "1d4"}],
}
ODD_VALUES = [None, True, 0, -1, 1.5, 10**30, float("nan"), float("inf"), "", [], {}, [[]], [None]]


def with_odd_values(document, random):
    """It stays valid JSON, which mangled text seldom does."""
    document = deepcopy(document)
    for _ in range(random.randint(1, 2)):
        holder, key = random.choice(list(_slots(document)))
        if isinstance(holder[key], str) and random.random() < 0.6:
            holder[key] = mangled(holder[key], random)
        else:
            holder[key] = deepcopy(random.choice(random.choice([ODD_VALUES, ODD_VALUES, SCRAPS])))
    return json.dumps(document)


def _slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def fuzz(times, attempt):
    """Both outcomes must occur, or the input is too broken or too whole to test anything."""
    random, outcomes = Random(1), set()
    for _ in range(times * TIMES):
        try:
            attempt(random)
            outcomes.add("read")
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def play(text):
    table = Table(text, "app")
    with suppress(Refusal):
        table.say("round", "round")
    table.session.close()
    assert load_save(table.session.journal.path).history.fight == table.fight


def test_formulas():
    def attempt(random):
        formula = parse_formula(mangled("max(1, (brawn)d6kh3 + target.ac / wits) * 2 - d%", random))
        values = tuple(random.choice([0, -1, 3, 1_000_000]) for _ in formula.names)
        assert isinstance(plan_roll(formula, values).typical, int)

    fuzz(1_000, attempt)


@pytest.mark.parametrize("name", ["map.txt", "map.json"])
def test_map_files(name):
    def attempt(random):
        drawn = mangled("########\n#..#..S.\n#..+.~.'\n#.%#_..#\n", random)
        written(drawn if name == "map.txt" else with_odd_values(DUNGEON, random), name)
        play(d20(pc("A"), foe("B", count=2), rules="adventure", map=name))

    fuzz(40, attempt)


@pytest.mark.parametrize("name", ["delve", "d20", "three-actions", "percentile"])
def test_game_files(name):
    game = paths.BUILT_IN / "games" / f"{name}.toml"
    fight = {"three-actions": THREE_ACTIONS, "percentile": PERCENTILE}.get(name, HOARD)
    if name == "delve":
        game = FIXTURES / "format-2" / "config" / "games" / "delve.toml"
        fight = (FIXTURES / "format-2" / "delve.toml").read_text(encoding="utf-8")
    text = game.read_text(encoding="utf-8")

    def attempt(random):
        lines = text.splitlines()
        at = random.choice([index for index, line in enumerate(lines) if " = " in line])
        key, _, value = lines[at].partition(" = ")
        is_text = value.startswith('"')  # Then what is inside the quotes, to get past the TOML.
        value = mangled(value.split('"')[1] if is_text else value, random)
        lines[at] = f"{key} = {json.dumps(value, ensure_ascii=False) if is_text else value}"
        written("\n".join(lines), "game.toml")
        play(fight.replace(f'rules = "{name}"', 'rules = "game.toml"'))

    fuzz(25, attempt)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pasted.txt", *FILES])
def test_any_stat_block_that_is_read_can_be_played(name):
    ruleset, content, random = find_ruleset("d20", Path()), FILES.get(name, STAT_BLOCKS), Random(1)
    played = 0
    for _ in range(10 * TIMES):
        text = (mangled if isinstance(content, str) else with_odd_values)(content, random)
        try:
            plan = plan_import(written(text, name), ruleset, [], False)
        except Refusal:
            continue
        assert all(line.isprintable() for line in plan.summary())
        for fields in plan.added:
            own = {key: each for key, each in fields.items() if key != "texts"}
            ann = d20_pc("Ann Example", attacks=["sword +5 1d8"])
            play(d20(ann, entry("foes", **own), distance=10, options={"turns": "full"}))
            played += 1
    assert played


@pytest.mark.parametrize("shape", ["prose", "5e-bits", "list"])
def test_what_is_imported_can_be_stored_and_read_back(shape):
    ruleset = find_ruleset("d20", Path())
    library = Library(ruleset)

    def attempt(random):
        if shape == "prose":
            path = written(mangled(BESTIARY, random), "beasts.csv")
        else:
            creature = WYRM if shape == "5e-bits" else LISTED
            path = written(with_odd_values([creature], random), "beasts.json")
        plan = plan_import(path, ruleset, [], random.random() < 0.5)
        assert all(line.isprintable() for line in plan.summary())
        for fields in plan.added:
            try:
                read_entry(json.loads(json.dumps(fields, ensure_ascii=False).encode()), library)
            except Refusal as refusal:
                pytest.fail(f"{fields}: {refusal}")

    fuzz(100, attempt)


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_workbooks(suffix):
    rows = [["name", "hp", "Habitat"], *[[row[0], 7, row[4]] for row in SHEET[2:]]]
    whole = saved_as(suffix, rows).read_bytes()
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    read_parts = [name for name in parts if "theme" not in name and "docProps" not in name]

    def attempt(random):
        path, at = Path(f"book{suffix}"), random.randrange(len(whole))
        if random.random() < 0.3:
            written(
                whole[:at] + random.randbytes(2) + whole[at + random.choice([2, 9_999]) :], path
            )
        else:
            changed = random.choice(read_parts)
            with zipfile.ZipFile(path, "w") as archive:
                for name, xml in parts.items():
                    archive.writestr(name, mangled(xml, random) if name == changed else xml)
        assert read_encounter_file(path).entries

    fuzz(80, attempt)
