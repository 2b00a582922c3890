"""Triggers, shapes and sizes in the GM's files: read, written back, and their mistakes found."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import DUEL, Table, d20, encounter, entry, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.trigger_editing import AbilitySlot, with_ability, with_name_followed
from tracker.content.encounters.writer import write_encounter
from tracker.content.entries.abilities import (
    ability_as_table,
    ability_as_text,
    read_abilities,
    read_ability,
)
from tracker.content.library.library import Library
from tracker.content.parties.survivors import read_party, write_party
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.when import WHEN_EXAMPLES
from tracker.errors import Refusal
from tracker.files import paths
from tracker.rulesets.registry import ruleset_named

LIBRARY = Library(ruleset_named("adventure"))
NAMES = ["Orc", "party", "Orc 2, Ann", "Bandit*", "Range Rider", "Do Ray", "O'Hara", '"Ann, Bo"']
ORDERS = [
    "say Run, all of you; now!",
    'say He cries "halt"',
    "say “Halt”, he cries",
    "note what do say here",
    "set Orc holds false",
    "condition target prone 2",
    "paint G4:H6 wall",
    "flee",
]
WHENS = st.sampled_from(WHEN_EXAMPLES[:2]) | st.builds(
    "{} {}".format, st.sampled_from(["", *NAMES]), st.sampled_from(WHEN_EXAMPLES[2:-1])
)
ANY_USE = st.fixed_dictionaries(
    {
        "name": st.sampled_from(
            ["zap", "lay on hands", "do or die", "wounded rage", "cone breath", "when it hits"]
        ),
        "damage": st.sampled_from(["none", 3, "2d6+1"]),
    },
    optional={
        "armour": st.booleans(),
        "heal": st.just("1d6"),
        "condition": st.sampled_from(["prone", "on fire", "at bay"]),
        "effects": st.just({"test": -1, "damage": 2}),
        "helpless": st.booleans(),
        "targets": st.just(2),
        "save": st.just("dex"),
        "difficulty": st.just(4),
        "on_save": st.just("none"),
        "uses": st.integers(0, 2),
        "spell": st.just(1),
        "quick": st.booleans(),
        "do": st.lists(st.sampled_from(ORDERS), max_size=3),
    },
)
TIMING = st.sampled_from([{}, {"recharge": 5, "ready": False}, {"condition": "x", "rounds": 2}])
AREAS = st.sampled_from(
    [{}, {"range": 0}, {"range": 9, "area": 2, "lasts": 3}]
    + [{"shape": shape, "area": 9, "spares": "friends"} for shape in ("cone", "line")]
)
TRIGGERS = st.just({}) | st.builds(
    dict.__or__,
    st.fixed_dictionaries({"when": WHENS}, optional={"ask": st.booleans(), "armed": st.booleans()}),
    st.sampled_from([{}, {"at": "G5"}, {"at": "12"}, *({"on": name} for name in NAMES)]),
)


@given(ANY_USE, TIMING, AREAS, TRIGGERS)
def test_an_ability_reads_back_from_its_words_and_from_its_table(use, timing, area, trigger):
    ability = read_ability(use | timing | area | trigger, LIBRARY)
    text = ability_as_text(ability, LIBRARY)
    assert read_abilities(f"{text}, potion", LIBRARY)[:-1] == (ability,)
    assert read_ability(ability_as_table(ability), LIBRARY) == ability


@pytest.mark.parametrize(
    "name",
    [
        "lay on hands",
        "shape water",
        "wild shape",
        "do or die",
        "keep in line",
        "ask the stars",
        "what lasts forever",
        "strike when seen",
        "cold front",
        "change size",
        "armed strike",
    ],
)
def test_a_name_may_hold_the_words_of_a_trigger(name):
    wanted = (Ability(name=name, heal="1d6"),)
    if " when " not in name:
        assert read_ability(f"zap condition {name} rounds 2", LIBRARY).condition == name
    assert read_abilities(f"{name} heal 1d6", LIBRARY) == wanted
    assert Table(DUEL).say(f"add Ogre abilities {name} heal 1d6")["Ogre"].abilities == wanted


@pytest.mark.parametrize(
    "line",
    [
        "add Ogre size 2 front abilities rage when half life",
        "add Ogre abilities rage when half life front size large",
        "add Ogre front abilities potion, rage when half life, trip size 2",
        'add Ogre abilities rage when half life do "set self holds no" size 2 front',
        "add Ogre size 2 front abilities rage when half life do set self holds no",
    ],
)
def test_adding_one_with_a_size_and_a_trigger_and_keeping_it(line):
    table = Table(DUEL).say(line, "keep Ogre")
    for ogre in (table["Ogre"], Table(DUEL).say("add Ogre")["Ogre"]):
        rage = ogre.find_ability("rage")
        assert (ogre.size, ogre.front, ogre.max_life, rage.when) == (2, True, 32, "half life")
        assert rage.do == (("set self holds no",) if " do " in line else ())


@pytest.mark.parametrize("name", ["Life size statue", "Orc front rank"])
def test_a_newcomers_name_may_hold_size_or_front(name):
    who = Table(DUEL).say(f"add {name} str 9 dex 9 lp 5")[name]
    assert (who.size, who.front) == (1, False)


def test_a_roster_takes_sizes_and_triggers_and_survives_columns_of_junk():
    path = written(
        "name,side,str,dex,lp,Size,Front,abilities\n"
        'Ann,party,9,9,9,5 ft 4,left flank,"rage when half life, potion"\n'
        "Ogre,foes,9,9,9,Large,yes,roar when Ann drops do say Ha\n",
        "roster.csv",
    )
    roster = read_encounter_file(path)
    ann, ogre = (each.basics for each in roster.entries)
    assert [(each.token_size, each.at_front) for each in (ann, ogre)] == [(1, False), (2, True)]
    assert [each.when for each in ann.abilities] == ["half life", None]
    assert ogre.abilities == (Ability(name="roar", when="Ann drops", do=("say Ha",)),)
    assert len(roster.warnings) == 2


def test_in_basic_size_stays_a_stat():
    text = d20(entry("party", "Ann", hp=9, size="Large", token_size=3), rules="basic")
    path = written(text)
    write_encounter(replace(read_encounter_file(path), text=""), path)
    (ann,) = read_encounter_file(path).entries
    assert (ann.basics.token_size, ann.sheet.further_fields) == (3, {"size": "Large"})


def test_a_party_is_written_back_with_its_sizes_and_triggers_but_not_the_encounters():
    members = pc(
        "Ann", size=2, front=True, abilities=["wounded rage", "cheer when Orc drops do flee"]
    )
    trap = '[[triggers]]\nwhen = "Orc drops"\ndo = "say Ha"\n'
    den = read_encounter_file(written(f'notes = "Dark."\n{encounter(members, foe("Orc"))}{trap}'))
    write_party(replace(den, name="Bold", entries=den.party()))
    party = read_encounter_file(paths.parties_folder() / "bold.toml")
    assert (party.entries, party.triggers, party.notes) == (den.party(), (), "")
    table = Table(d20(foe("Imp"), rules="adventure", party="Bold"))
    table.say("damage Ann 10", "set Ann size 3", "party Bold")
    (ann,) = (each.basics for each in read_party(Path("Bold")).entries)
    assert (ann.token_size, ann.at_front, ann.abilities) == (
        3,
        True,
        den.entries[0].basics.abilities,
    )


TOP = 'rules = "adventure"\nmap = "doorway"\n'
ORC = '[[foes]]\nfrom = "Orc"\n'


@pytest.mark.parametrize(
    "text",
    [
        ORC + '[[triggers]]\nwhen = "round 1"\n[[triggers]]\ndo = "say a"\nWhen = "Orc flies" # !',
        ORC + '[[triggers]]\nwhen = "drops"\ndo = [\n"say [a, b]",\n"act Nobody", # !\n]',
        ORC + '[[triggers]]\nwhen = "drops"\ndo = [\n"say dance",\n"dance now", # !\n]',
        ORC + '[triggers]\nwhen = "drops"\ndamage = 1\non = "Nobody" # !',
        'triggers = [\n{ when = "drops" },\n{ when = "drops", at = "Z99" }, # !\n]\n' + ORC,
        ORC + 'abilities = [\n"war cry",\n"war when Nobody drops damage 1", # !\n]',
        ORC + 'abilities = [\n{ name = "a", when = "x" }, # !\n"rage",\n{ from = "rag" }, # !\n]',
        ORC + 'abilities = [\n"potion",\n{ from = "rage", when = "enters Z99" }, # !\n]',
        ORC + ORC + '[[foes.abilities]]\nname = "a"\nheal = 1\n[[foes.abilities]]\nname = "b"\n'
        'when = "Nobody hits" # !\ndamage = 1\non = "Noone" # !',
        'foes = [\n{ from = "Orc" },\n{ from = "Orc", ability = "a when Nobody hits" }, # !\n]',
        ORC + 'notes = """\nabilities = [\n"""\nsize = 9 # !\nabilities = "nothing known" # !',
    ],
)
def test_each_mistake_is_given_its_line(text):
    marked = [n for n, line in enumerate((TOP + text).split("\n"), 1) if line.endswith("# !")]
    with pytest.raises(Refusal) as refusal:
        read_encounter_file(written(TOP + text))
    assert sorted(map(int, re.findall(r"line (\d+):", str(refusal.value)))) == marked


DEN = """\
name = "Den"
rules = "adventure"
distance = 10
notes = "Dark." # Very.

[[foes]]
from = "Bandit"
count = 2
abilities = [
    "potion", # Stolen.
    { name = "spite", when = "drops", DMG = 2 }, # Nasty.
]

[[foes]]
from = "Bandit chief"

# The signal.
[[triggers]]
when = "Bandit 2 drops" # The lookout.
do = ["say Bandit down!", "act Bandit chief", "morale Bandit*"]

# The trap.
[[triggers]]
name = "Pit"
When = "party reaches 5"
dmg = "1d6" # Shallow.
"""


def rewritten(change):
    path = written(DEN)
    write_encounter(change(read_encounter_file(path)), path)
    return path.read_text()


def test_saving_changes_only_what_was_changed():
    def change(den):
        pit, spite = den.triggers[1], den.entries[0].basics.abilities[1]
        den = with_ability(den, AbilitySlot(None, 1), pit.changed(name="Hole"))
        return with_ability(den, AbilitySlot(0, 1), spite.changed(damage=3))

    assert rewritten(lambda den: den) == DEN
    assert rewritten(change) == DEN.replace('"Pit"', '"Hole"').replace("DMG = 2", "DMG = 3")


def test_a_removed_trigger_takes_only_its_own_comments():
    text = rewritten(lambda den: with_ability(den, AbilitySlot(None, 0)))
    assert text == DEN[: DEN.index("# The signal.")] + DEN[DEN.index("# The trap.") :]


def test_triggers_follow_a_new_name():
    def rename(den):
        entries = [den.entries[0].with_basics(name="Thug"), den.entries[1]]
        return with_name_followed(replace(den, entries=entries), "Bandit", "Thug")

    assert rewritten(rename).partition("# The signal.\n")[2].splitlines()[:3] == [
        "[[triggers]]",
        'when = "Thug 2 drops" # The lookout.',
        'do = ["say Bandit down!", "act Bandit chief", "morale Bandit*, Thug*"]',
    ]


def test_an_encounter_that_would_not_open_again_is_not_saved():
    with pytest.raises(Refusal, match=r"Not saved.*Bandit chief"):
        rewritten(lambda den: replace(den, entries=den.entries[:1]))
