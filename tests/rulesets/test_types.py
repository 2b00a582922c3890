"""Slips in a rule are type errors."""

import shutil

from mypy import api

from tests.support import ROOT

SLIPS = {
    "fight.options.min_damge": '"AdventureOptions" has no attribute "min_damge"',
    "who.sheet.agility": '"AdventureSheet" has no attribute "agility"',
    "roll.totl": '"RollResult" has no attribute "totl"',
    "roll + 1": "No overload variant",
    'fight.options.dex_roll == "oposed"': "Non-overlapping equality check",
    'answer == "fle"': "Non-overlapping equality check",
    "any_fight.options.quarter": '"Options" has no attribute "quarter"',
    "any_fight.order[0].sheet.weapon": '"Sheet" has no attribute "weapon"',
}
RULE = """\
from typing import Literal
from tracker.engine.rules.questions import Asking, Choice, RollRequest
from tracker.engine.state import Fight
from tracker.rulesets.adventure.sheet import AdventureFight

def rule(fight: AdventureFight, any_fight: Fight, choice: Choice[Literal["flee"]]) -> Asking[None]:
    who = fight.order[0]
    roll = yield from RollRequest(who.id, "test", "2d6").ask()
    answer = yield from choice.ask()
"""


def test_each_slip_is_reported_and_the_third_game_has_none(tmp_path, monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(ROOT))
    (tmp_path / "slips.py").write_text(RULE + "".join(f"    print({slip})\n" for slip in SLIPS))
    shutil.copy(ROOT / "tests" / "third_game" / "joust.py", tmp_path)
    report, _, _ = api.run(["--strict", "--no-error-summary", "slips.py", "joust.py"])
    errors = [line for line in report.splitlines() if ": error: " in line]
    assert len(errors) == len(SLIPS), report
    for error, expected in zip(errors, SLIPS.values(), strict=True):
        assert expected in error
