import pytest

from tests.support import written
from tracker.files.reading import read_text

NAMES = ["Zoë", "Éowyn", "Åsa", "Großmaul", "O’Hara", "Œil", "€5"]
SHAPES = ["name,str,dex,lp\n{},9,9,9\n", 'name = "{}"\n', "{}\nname,hp\nOrc,3\n", 'name = "{}"']


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_text_of_odd_or_even_length_reads_back(encoding):
    for text in (shape.format(name) + end for name in NAMES for shape in SHAPES for end in " \n"):
        for each in (text, text + " "):
            assert read_text(written(each.encode(encoding), "a.csv")) == each


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", [*NAMES, "Борис", "竜"])
def test_utf_16_needs_no_byte_order_mark(encoding, name):
    text = SHAPES[0].format(name)
    assert read_text(written(text.encode(encoding), "a.csv")) == text
