"""Hidden sheets, error values and absurd dates, in workbooks as spreadsheets write them."""

import zipfile
from pathlib import Path
from typing import NamedTuple

import openpyxl
import pytest

from tests.support import written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.errors import Refusal

HEADER = ["Name", "Side", "HP", "AC", "Speed"]
WORKBOOKS = [".xlsx", ".ods"]


class Cell(NamedTuple):
    value: object  # In .xlsx.
    number_format: str
    ods_attributes: str
    shown: str


def error(text):
    attributes = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    return Cell(text, "General", f'table:formula="of:=1/0" {attributes}', text)


def duration(days):
    value = f"{'-' * (days < 0)}PT{abs(days) * 24}H00M00S"
    return Cell(days, "[h]:mm:ss", f'office:value-type="time" office:time-value="{value}"', "#FMT")


def date(days, iso):
    return Cell(days, "yyyy-mm-dd", f'office:value-type="date" office:date-value="{iso}"', iso)


def ods_cell(cell):
    if not isinstance(cell, Cell):
        is_text = isinstance(cell, str)
        kind = '"string"' if is_text else f'"float" office:value="{cell}"'
        cell = Cell(cell, "", f"office:value-type={kind}" if cell != "" else "", str(cell))
    text = f"<text:p>{cell.shown}</text:p>" if cell.shown else ""
    return f"<table:table-cell {cell.ods_attributes}>{text}</table:table-cell>"


def write_ods(path, sheets, hidden):
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{name not in hidden}">'
        + "".join(
            f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows
        )
        + "</table:table>"
        for name, rows in sheets.items()
    )
    styles = "".join(
        f'<style:style style:name="{shown}" style:family="table">'
        f'<style:table-properties table:display="{str(shown).lower()}"/></style:style>'
        for shown in (True, False)
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content><office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        )


def write_xlsx(path, sheets, hidden):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                if isinstance(cell, Cell):
                    sheet.cell(row, column, cell.value).number_format = cell.number_format
                elif cell != "":
                    sheet.cell(row, column, cell)
    book.save(path)


def book(suffix, hidden=(), **sheets):
    path = Path(f"book{suffix}")
    if suffix == ".csv":
        (rows,) = sheets.values()
        lines = [",".join(str(getattr(cell, "shown", cell)) for cell in row) for row in rows]
        return written("\n".join(lines), path)
    (write_xlsx if suffix == ".xlsx" else write_ods)(path, sheets, hidden)
    return path


def roster(path):
    return read_encounter_file(path, "d20")


def imported(path):
    return plan_import(path, find_ruleset("d20", Path()), (), False)


OLD = [[*HEADER, "Notes"], ["Old", "party", 5, 10, duration(-(10**12)), "x"]]
NEW = [HEADER, ["New", "party", 9, 12, 25]]


@pytest.mark.parametrize("suffix", WORKBOOKS)
def test_a_hidden_sheet_is_passed_over(suffix):
    path = book(suffix, ["old"], old=OLD, new=NEW)
    assert (roster(path).entries[0].basics.name, roster(path).warnings) == ("New", [])
    assert [each["name"] for each in imported(path).creatures] == ["New"]


@pytest.mark.parametrize("suffix", WORKBOOKS)
def test_the_sheet_is_named_where_there_was_a_choice(suffix):
    (warning,) = roster(book(suffix, one=NEW, two=NEW)).warnings
    assert 'The sheet "one" is read, and not "two"' in warning
    (warning,) = roster(book(suffix, ["data"], cover=[["Our band"]], data=NEW)).warnings
    assert 'The hidden sheet "data" is read' in warning


BAD_CELLS = [
    *[
        pytest.param(suffix, error(text), text, id=text + suffix)
        for suffix in (".csv", *WORKBOOKS)
        for text in ("#REF!", "#DIV/0!", "#N/A", "#NAME?", "#SPILL!", "#BEZUG!", "Err:502")
    ],
    *[
        pytest.param(suffix, cell, words, id=f"{cell.value}{suffix}")
        for suffix in WORKBOOKS
        for cell, words in [
            (duration(10**12), "duration"),
            (duration(-(10**12)), "duration"),
            (date(3_000_000, "10113-09-19"), "date"),
            (date(-693_960, "0000-01-01"), "date"),
            (Cell("=1+1", "General", 'table:formula="of:=1+1"', ""), "formula"),
        ]
    ],
]


@pytest.mark.parametrize(("suffix", "cell", "words"), BAD_CELLS)
def test_a_cell_with_no_value_is_named(suffix, cell, words):
    """The table starts at B2."""
    top = [["", "Our band"], ["", *HEADER], ["", "Ann", "party", 9, 12, cell]]
    found = roster(book(suffix, one=top))
    (warning,) = found.warnings
    assert found.entries[0].sheet.speed == 30
    assert 'The cell F3, under "Speed"' in warning and words in warning

    path = book(suffix, one=[*top, ["", "Orc", "foes", cell, 12, 30]])
    with pytest.raises(Refusal, match='line 4: Orc: The cell D4, under "HP"') as refusal:
        roster(path)
    assert words in str(refusal.value)

    plan = imported(path)
    assert ([each["name"] for each in plan.creatures], plan.warnings) == (["Ann"], [warning])
    assert "Orc is skipped. The cell D4" in plan.skipped[0]


@pytest.mark.parametrize("suffix", [".csv", *WORKBOOKS])
def test_an_error_is_no_name_and_a_row_of_errors_is_no_combatant(suffix):
    with pytest.raises(Refusal, match='The cell A3, under "Name"'):
        roster(book(suffix, one=[*NEW, [error("#N/A"), "foes", 9, 12, 30]]))
    found = roster(book(suffix, one=[*NEW, *[["", "", error("#N/A")]] * 2]))
    assert len(found.entries) == 1
    (warning,) = found.warnings
    assert "C3" in warning and "like C4" in warning


def test_a_cell_is_named_by_its_row_and_not_its_line():
    text = 'name,hp,ac,notes\nAnn,9,9,"#1 fan,\n#WINNING!"\nOrc,9,#REF!,\n'
    with pytest.raises(Refusal, match=r"^[^\n]*line 4: Orc: The cell C3[^\n]*$"):
        roster(written(text, "a.csv"))


@pytest.mark.parametrize("suffix", WORKBOOKS)
def test_a_number_that_is_shown_with_a_plus_is_a_bonus(suffix):
    plus = Cell(12, r"\+0;\-0;\+0", 'office:value-type="float" office:value="12"', "+12")
    rows = [[*HEADER[:4], "Init"], ["Ann", "party", 9, 12, plus], ["Orc", "foes", 9, 12, 12]]
    ann, orc = (each.sheet for each in roster(book(suffix, one=rows)).entries)
    assert (ann.initiative, ann.initiative_bonus, orc.initiative) == (None, 12, 12)


@pytest.mark.parametrize("suffix", WORKBOOKS)
def test_a_plus_that_the_spreadsheet_has_dropped(suffix):
    rows = [[*HEADER[:4], "Init", "STR"], ["Ann", "PC", 9, 12, 2, 3], ["Orc", "", 9, 12, -1, -1]]
    sheets = [each.sheet for each in roster(book(suffix, one=rows)).entries]
    assert [(each.initiative_bonus, each.str) for each in sheets] == [(2, 16), (-1, 8)]
