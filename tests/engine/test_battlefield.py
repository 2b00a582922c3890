import ast

from tests.support import ROOT

MAY_READ_POSITION = {
    "engine/battlefield/grid.py",
    "engine/battlefield/line.py",
    "engine/battlefield/open_ground.py",
    "engine/battlefield/no_distances.py",
    "tui/fight/panes/line_range.py",
    "tui/fight/panes/line_labels.py",
}


def test_only_a_battlefield_and_its_pane_read_a_position():
    readers = {
        path.relative_to(ROOT / "tracker").as_posix()
        for path in (ROOT / "tracker").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr == "position"
        and isinstance(node.ctx, ast.Load)
    }
    assert readers == MAY_READ_POSITION
