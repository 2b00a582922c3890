"""Small fights, and a table at which to play them."""

import json
import os
import sys
from itertools import count
from pathlib import Path

import pytest

from tracker.commands.parser import parse_line, run_line
from tracker.commands.spec import Command
from tracker.content.encounters.files import read_encounter_file
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.views import gm
from tracker.views.lines import plain
from tracker.views.log.events import LogWriter

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
LONG = bool(os.environ.get("TRACKER_LONG_TESTS"))
TRACKER = [sys.executable, "-m", "tracker"]
_numbers = count()


def _toml(value):
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def _entry(table, name, fields):
    lines = [f"{key} = {_toml(value)}" for key, value in ({"name": name} | fields).items()]
    return "\n".join([f"[[{table}]]", *lines, ""])


def pc(name, **fields):
    """With no bonus but its level of 1. It plays `pool` if it is given `agl`."""
    return _entry("party", name, _sheet(fields))


def foe(name, **fields):
    return _entry("foes", name, {"flees_below": 0} | _sheet(fields))


def trigger(when, **fields):
    """A trigger of the encounter's own."""
    lines = [f"{key} = {_toml(value)}" for key, value in ({"when": when} | fields).items()]
    return "\n".join(["[[triggers]]", *lines, ""])


def _sheet(fields):
    return ({"str": 2, "hp": 20} if "agl" in fields else {"str": 10, "dex": 10, "lp": 20}) | fields


def on_map(rows, *entries, **options):
    """`rows` are set apart by white space."""
    drawn = "\n".join(rows.split())
    return f'map = """\n{drawn}\n"""\n' + encounter(*entries, distance=20, **options)


def encounter(*entries, distance=2, **options):
    rules = "pool" if "agl =" in "".join(entries) else "adventure"
    top = f'name = "Test"\nrules = "{rules}"\ndistance = {distance}\noptions = {_toml(options)}\n'
    return top + "\n".join(entries)


def entry(table, name, **fields):
    """With nothing but what is given."""
    return _entry(table, name, fields)


def d20_pc(name, **fields):
    return _entry("party", name, {"hp": 30, "ac": 15} | fields)


def d20_foe(name, **fields):
    return _entry("foes", name, {"hp": 30, "ac": 15} | fields)


def d20(*entries, rules="d20", **top):
    lines = [
        f"{key} = {_toml(value)}\n"
        for key, value in {"name": "Test", "rules": rules, **top}.items()
    ]
    return "".join(lines) + "\n".join(entries)


def written(text, name=None):
    path = Path(name or f"fight-{next(_numbers)}.toml").absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


BOW = {"name": "bow", "damage": 1}
DUEL = encounter(
    pc("Warrior", str=12, dex=13, lp=12, weapon="sword", armour="gambeson"),
    foe("Kobold", dex=14, lp=6, weapon="dagger"),
)
BRAWL = encounter(
    pc("Pyro", str=4, agl=2, hp=30, armour="hard leather"), foe("Mike", str=2, agl=4, hp=30)
)
SKIRMISH = encounter(
    pc("Ann", dex=13, level=2, weapon="sword", spare="dagger", armour=3, lp=14),
    pc("Bo", weapon="spear", lp=12, wounds=2),
    pc("Cy", dex=16, at=-6, ranged=BOW | {"ammo": 3}, lp=10),
    foe("Goblin", count=3, lp="2d6", flees_below=5),
    foe("Slinger", ranged="sling", at=30, cornered=True, flees_below=4, lp=6),
    foe("Wolf", nature="carnivore", move=8, at=-20, appears=3, notes="In the reeds", lp=9),
    distance=12,
    outnumbered="parry",
)
MELEE = encounter(
    pc("Ann", agl=3, str=3, weapon="knife"),
    pc("Bo", agl=2, armour=1),
    foe("Goblin", agl=3, count=3, hp=10, flees_below=4),
    foe("Wolf", agl=4, hp=9, hidden=True, nature="carnivore"),
)


DOORWAY = encounter(
    pc(
        "Ann", dex=13, level=2, weapon="sword", armour=3, lp=14, abilities=["potion uses 3", "rage"]
    ),
    pc("Bo", weapon="spear", spare="dagger", lp=12, wounds=2, holds=True),
    pc("Cy", level=3, at=-3, ranged=BOW, lp=10, abilities=["fireball", "bless", "mend wounds"]),
    foe("Goblin", count=3, lp="2d6", flees_below=5, abilities=["venom"]),
    foe("Drake", at=12, abilities=["fire breath damage 2d6 recharge 4", "regenerate"]),
    foe("Wolf", move=8, at=-12, appears=3, lp=9),
    distance=6,
    frontage=2,
    tactics="formation",
)
TAVERN = encounter(
    pc("Ann", agl=3, str=3, weapon="knife", abilities=["potion", "gut punch"]),
    pc("Bo", agl=2, str=10, abilities=["war cry"]),
    pc("Cy", agl=2),
    foe("Goblin", agl=3, count=3, hp=10, flees_below=4, abilities=["sand in the eyes"]),
    foe("Drake", agl=4, hp=19, abilities=["fire breath damage 2d6 recharge 4"]),
    frontage=2,
    tactics="formation",
    large_pools="d20",
)
CELLAR = on_map(
    """
    ##########.###
    #....#.......#
    #.%..+..~~.%.#
    #....#..~~...#
    ##.###.__..#S#
    ##.........#.#
    ##############
    """,
    pc("Ann", dex=13, weapon="sword", armour=3, lp=14, at="E3", abilities=["potion uses 3"]),
    pc("Bo", weapon="spear", spare="dagger", lp=12, wounds=2),
    pc("Cy", level=3, at="B2", ranged=BOW, lp=10, abilities=["fireball", "mend wounds"]),
    foe("Goblin", count=3, lp="2d6", flees_below=5, at="L4"),
    foe("Slinger", ranged="sling", at="M2", flees_below=4, lp=6),
    foe("Wolf", nature="carnivore", move=8, at="K1", appears=3, lp=9),
    tactics="formation",
)
HOARD = d20(
    d20_pc(
        "Ann",
        hp=16,
        attacks=["sword +5 1d8+3 slashing", "bow +4 1d6 range 80"],
        abilities=["potion heal 2d4 uses 2"],
    ),
    d20_pc(
        "Bo",
        hp=12,
        initiative=9,
        conditions=["concentrating"],
        attacks=["spark +5 1d10 fire range 60"],
        at=-10,
    ),
    d20_foe("Goblin", count=3, hp="2d6", ac=12, attacks=["spear +3 1d6 piercing reach 5 range 20"]),
    d20_foe(
        "Drake",
        legendary=2,
        resists=["fire"],
        attacks=["bite +4 1d8 piercing + 1d4 fire", "tail +4 1d4 x0 reach 10 extra"],
        abilities=[
            "fire breath damage 2d6 fire range 15 area 10 save dex difficulty 12 recharge 5"
        ],
    ),
    d20_foe("Wolf", hp=9, appears=3, attacks=["bite +2 1d4"]),
    distance=30,
)
CHAPEL = d20(
    d20_pc(
        "Ann",
        at="C3",
        attacks=["sword +5 1d8+3 slashing x2"],
        resources="slot 1 = 3",
        abilities=[
            "smite when hits ask damage 2d8 radiant costs slot 1",
            "bless range 30 targets 2 test +1d4 rounds 3 concentration costs slot 1",
        ],
    ),
    d20_pc(
        "Bo",
        at="D5",
        hp=14,
        attacks=["bow +5 1d8 piercing range 20/60"],
        resources="slot 1 = 2, slot 3 = 2",
        abilities=[
            "shield when is hit action reaction range 0 ac +5 rounds 1 costs slot 1",
            "counter when enemy casts action reaction cancels save int harder costs slot 3",
            "rays attack 5 times 2 damage 1d6 fire range 60 costs slot 2 higher attack",
        ],
    ),
    d20_foe(
        "Ghoul",
        at="D4",
        count=2,
        hp=14,
        attacks=["claws +6 1d4 on hit save con difficulty 12 condition paralyzed save_ends"],
        abilities=["fortitude when drops cancels save con difficulty 5 harder"],
    ),
    d20_foe(
        "Lich",
        at="G3",
        size=2,
        legendary=2,
        attacks=["staff +5 1d6 reach 10 extra on hit condition grappled escape 12"],
        abilities=[
            "hold range 60 save wis difficulty 13 condition stunned concentration spell 4",
            "will when fails a save cancels uses 1 ask",
            "quake damage 1d4 range 60 action lair",
        ],
    ),
    map="\n".join(["............", "....~~......", "............"] * 2 + ["....%...#..."]),
    options={"turns": "full", "diagonals": "5-10-5"},
)


def preview(session, line):
    parsed = parse_line(session, line)
    return parsed.preview(session) if isinstance(parsed, Command) else None


class Table:
    def __init__(self, text, dice="table", seed=1):
        self.session = Session.start(read_encounter_file(written(text)), None, dice, seed)

    def __getitem__(self, name):
        return next(who for who in self.fight.present() if who.name == name)

    def say(self, *lines):
        for line in lines:
            run_line(self.session, str(line))
        return self

    def refuses(self, line, match):
        before, size = self.fight.copy(), self.session.journal.path.stat().st_size
        with pytest.raises(Refusal, match=match):
            run_line(self.session, line)
        assert self.fight == before
        assert self.session.journal.path.stat().st_size == size

    def restart(self):
        self.session.close()
        self.session = Session.resume(self.session.journal.path)
        return self

    @property
    def fight(self):
        return self.session.fight

    @property
    def json(self):
        return gm.fight_as_json(self.fight, self.session.ruleset)

    @property
    def at(self):
        return self.fight.round, self.json["phase"], self.json["turn"]

    @property
    def pairs(self):
        return {" ".join(pair) for pair in self.json["pairs"]}

    @property
    def squares(self):
        return {who["name"]: who["square"] for who in self.json["combatants"]}

    @property
    def names(self):
        return [who.name for who in self.fight.present()]

    @property
    def asked(self):
        """Who is asked, and for what."""
        question = self.session.question
        who = question.who if isinstance(question.who, tuple) else (question.who,)
        names = ["GM" if each is None else self.fight.combatants[each].name for each in who]
        return " ".join([*names, question.purpose])

    @property
    def log(self):
        lines = LogWriter(self.fight, self.session.ruleset).lines(self.session.history.events())
        return [" ".join(plain(line).split()) for line in lines]
