"""Nothing is cut while there is room."""

import os
import re

import pytest

from tests.support import encounter, foe, pc
from tests.tui.stage import Stage
from tracker.files import paths
from tracker.tui.drawing import width_of
from tracker.views.lines import plain

EXAMPLES = sorted((paths.BUILT_IN / "examples").glob("*.toml"))
IS_LONG = bool(os.environ.get("TRACKER_LONG_TESTS"))
CUT = re.compile(r"\S*[^\s▶]….{0,12}")


@pytest.mark.parametrize("seed", range(1, 6 if IS_LONG else 2))
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_no_word_is_cut_at_120_by_40(path, seed):
    """The long form looks at every step, and the short one at every eighth."""
    stage = Stage.of_file(path, seed)
    session = stage.session
    for step in range(1_000 if IS_LONG else 33):
        if IS_LONG or step % 8 == 0:
            lines = stage.spans()
            screen = "\n".join(map(plain, lines))
            assert not CUT.search(screen), screen
            assert session.fight.name in screen
            assert {width_of(line) for line in lines} == {120}
        if not session.question or session.fight.round > 12:
            break
        before = session.stepper
        if stage.type(" ").session.stepper is before:
            stage.type("12⏎")  # A total that a player calls out.


def test_a_note_stands_whole_above_the_prompt_on_its_bearers_turn():
    note = "Steps out from behind the cart, and calls on the party to drop their purses."
    stage = Stage.of(encounter(pc("Ann"), foe("Orc", notes=note), distance=30))
    assert "Steps out" not in stage.text((80, 24))
    shown = " ".join(" ".join(stage.type("n").lines((80, 24))[-5:-3]).split())
    assert shown == f"✎ Orc: {note}"
