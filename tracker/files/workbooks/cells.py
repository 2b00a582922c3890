"""Reads the cells of an `.xlsx` or `.ods` workbook as text."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.files.reading import MAX_CELLS, MEGABYTE, read_bytes
from tracker.files.workbooks.markup import cell_rewriter

_MARKUP_PER_CHARACTER = 40  # A workbook's XML is so many times as long as its text, at most.
_MAX_MARKUP_MEGABYTES = 100  # A part of it is held in memory whole.

_XLSX_STYLES = "xl/styles.xml"
_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c\b[^<>]*?\br=["']([A-Z]{1,3})([0-9]{1,9})["'][^<>]*(?<!/)>"""
)
_ODS_PART = re.compile(
    rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>"
)
_REPEATED = re.compile(rb"""number-(?:rows|columns)-repeated=["']([0-9]{1,12})""")


class Worksheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: list[list[str]]  # From the cell A1 on.


def read_sheets(path: Path, max_megabytes: int) -> list[Worksheet]:
    """Returns every sheet. Their text is held to the limit that a CSV file has."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = read_bytes(path, max_megabytes)
    too_large = Refusal(f"{path}: Unpacked, it is larger than the limit of {max_megabytes} MB.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            unpacked = sum(part.file_size for part in parts) / MEGABYTE
            if unpacked > _MARKUP_PER_CHARACTER * max_megabytes:
                raise too_large
            if unpacked > _MAX_MARKUP_MEGABYTES:
                raise Refusal(
                    f"{path}: Unpacked, its markup is larger than the limit of "
                    f"{_MAX_MARKUP_MEGABYTES} MB. Save it as CSV."
                )
            # The reader makes room for every cell up to the last that is filled.
            if sum(_extent(archive.read(part)) for part in parts) > MAX_CELLS:
                raise Refusal(
                    f"{path}: Its cells spread over more than the limit of {MAX_CELLS:,}."
                )
            workbook = CalamineWorkbook.from_filelike(_with_cells_as_shown(archive))
        sheets, room = [], max_megabytes * MEGABYTE
        for about in workbook.sheets_metadata:
            sheet, rows = workbook.get_sheet_by_name(about.name), list[list[str]]()
            margin = [""] * (sheet.start[1] if sheet.start else 0)
            for cells in sheet.iter_rows() if sheet.height else ():
                rows.append(margin + [_as_text(cell) for cell in cells])
                if (room := room - sum(map(len, rows[-1]))) < 0:
                    raise too_large
            sheets.append(Worksheet(about.name, about.visible != SheetVisibleEnum.Visible, rows))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        EOFError,
        OverflowError,
        ValueError,
    ) as error:
        raise Refusal(f"{path}: This is no workbook that can be read: {error}.") from None
    return sheets


def _with_cells_as_shown(archive: zipfile.ZipFile) -> io.BytesIO:
    names = dict.fromkeys(archive.namelist())
    rewrite = cell_rewriter(archive.read(_XLSX_STYLES) if _XLSX_STYLES in names else b"")
    with zipfile.ZipFile(
        packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as copy:
        for name in filter(None, names):
            copy.writestr(name, rewrite(archive.read(name)))
    packed.seek(0)
    return packed


def _as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _extent(xml: bytes) -> int:
    """Rows times columns, as far as any cell is filled."""
    rows = columns = 0
    for letters, row in map(re.Match.groups, _XLSX_CELL.finditer(xml)):
        rows = max(rows, int(row))
        columns = max(
            columns, sum(26**place * (letter - 64) for place, letter in enumerate(letters[::-1]))
        )
    row = column = 0
    for kind, attributes in map(re.Match.groups, _ODS_PART.finditer(xml)):
        repeats = int(times[1]) if (times := _REPEATED.search(attributes)) else 1
        if kind == b"table":
            row = 0
        elif kind == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in attributes or not attributes.endswith(b"/"):
                rows, columns = max(rows, row), max(columns, column)
    return rows * columns
