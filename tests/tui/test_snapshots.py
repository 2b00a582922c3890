"""After a wanted change, look at the report and run `pytest tests/tui --snapshot-update`."""

import pytest

from tests.tui.scenes import SCENES, staged


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
@pytest.mark.parametrize("scene", SCENES)
def test_screen(snap_compare, scene, size):
    app, press = staged(scene)
    assert snap_compare(app, terminal_size=size, run_before=press)
