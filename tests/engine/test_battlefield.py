import ast

from tests.support import ROOT

MAY_READ_POSITION = {
    "engine/battlefield/bodies.py",
    "engine/battlefield/displacing.py",
    "engine/battlefield/grid.py",
    "engine/battlefield/line.py",
    "engine/battlefield/open_ground.py",
    "tui/fight/panes/range/line.py",
    "tui/fight/panes/range/line_labels.py",
}


def readers_of(attribute):
    return {
        path.relative_to(ROOT / "tracker").as_posix()
        for path in (ROOT / "tracker").rglob("*.py")
        if f".{attribute}" in (text := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Attribute)
        and node.attr == attribute
        and isinstance(node.ctx, ast.Load)
    }


def test_only_a_battlefield_and_its_pane_read_a_position():
    assert readers_of("position") == MAY_READ_POSITION


def test_no_rule_reads_the_map():
    rules = ("rulesets/", "engine/rules/", "engine/actions/", "engine/turns/", "engine/triggers/")
    assert "views/maps.py" in (readers := readers_of("map"))
    assert not [path for path in readers if path.startswith(rules)]
