"""Reads the cells of an `.xlsx` or `.ods` workbook as text."""

import io
import re
import zipfile
import zlib
from pathlib import Path

from tracker.errors import Refusal
from tracker.files.reading import MAX_CELLS, MEGABYTE, read_bytes

_MARKUP_PER_CHARACTER = 40  # A workbook's XML is so many times as long as its text, at most.
_MAX_MARKUP_MEGABYTES = 100  # A part of it is held in memory whole.

_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c\b[^<>]*?\br=["']([A-Z]{1,3})([0-9]{1,9})["'][^<>]*(?<!/)>"""
)
_ODS_PART = re.compile(
    rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>"
)
_REPEATED = re.compile(rb"""number-(?:rows|columns)-repeated=["']([0-9]{1,12})""")


def read_sheets(path: Path, max_megabytes: int) -> list[list[list[str]]]:
    """Each sheet's rows. Their text is held to the limit that a CSV file has."""
    from python_calamine import CalamineError, CalamineWorkbook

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
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, room = [], max_megabytes * MEGABYTE
        for name in workbook.sheet_names:
            sheet, rows = workbook.get_sheet_by_name(name), list[list[str]]()
            for cells in sheet.iter_rows() if sheet.height else ():
                rows.append([_as_text(cell) for cell in cells])
                if (room := room - sum(map(len, rows[-1]))) < 0:
                    raise too_large
            sheets.append(rows)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        EOFError,
        ValueError,
    ) as error:
        raise Refusal(f"{path}: This is no workbook that can be read: {error}.") from None
    return sheets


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
