"""Rewrites as text the cells of a workbook that python-calamine would lose or fail on.

It reads an error value as an empty cell, drops the sign of a number that is formatted as `+2`, and
aborts at a duration of a billion days.
"""

import re
from collections.abc import Callable
from functools import partial
from html import unescape

from tracker.files.workbooks.cell_errors import NOT_CALCULATED, OUT_OF_RANGE

_DAYS_UNTIL_THE_YEAR_10_000 = 2_958_466
_BUILT_IN_DATE_FORMATS = (*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59))
_DATE, _SIGNED = "date", "signed"

_NUMBER_FORMAT = re.compile(rb"<(?:\w+:)?numFmt\s([^<>]*)>")
_CELL_STYLES = re.compile(rb"<(?:\w+:)?cellXfs\b")
_STYLE = re.compile(rb"<(?:\w+:)?xf\b([^<>]*)>")
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\[\]]*\]', re.IGNORECASE)
_PLUS_FIRST = re.compile(r'(?:\[[^\[\]]*\])*[\\"]?\+')
_XLSX_CELL = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c(?P<attributes>\s[^<>]*)(?<!/)>\s*"
    rb"(?P<formula><(?:\w+:)?f\b[^<>]*(?:/>|>[^<>]*</(?:\w+:)?f>)\s*)?"
    rb"(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v>(?P<value>[^<>]*)</(?:\w+:)?v>)?\s*</(?P=prefix)c>"
)
_XLSX_TYPE = re.compile(rb"""\s[st]=["'][^"']*["']""")
_ODS_CELL = re.compile(
    rb"<table:table-cell(?P<attributes>\s[^<>]*)(?<!/)>"
    rb"(?=(?:\s*<text:p>(?:<text:span\b[^<>]*>)?(?P<shown>[^<>]*))?)"
)
_ODS_VALUE = re.compile(rb"""\s(?:office|calcext):[\w-]*value[\w-]*=(?:"[^"]*"|'[^']*')""")
_ODS_ABSURD = re.compile(
    rb"""date-value=["'](?!(?!0000)[0-9]{4}-)|time-value=["'][^"'.]*?(?:[0-9]{8}|[0-9]{7}D)"""
)


def cell_rewriter(xlsx_styles: bytes) -> Callable[[bytes], bytes]:
    """Returns a function that rewrites one part of a workbook, of either format."""
    rewrite_xlsx_cell = partial(_xlsx_cell, kinds=_kinds_of_styles(xlsx_styles))
    return lambda xml: _ODS_CELL.sub(_ods_cell, _XLSX_CELL.sub(rewrite_xlsx_cell, xml))


def _attribute(name: bytes, attributes: bytes) -> bytes:
    found = re.search(rb"""(?:^|\s)%s=(?:"([^"]*)"|'([^']*)')""" % name, attributes)
    return found[1] or found[2] or b"" if found else b""


def _kinds_of_styles(styles: bytes) -> dict[bytes, str]:
    """Says, by a style's number, whether it shows a date or a plus sign."""
    by_format = {b"%d" % number: _DATE for number in _BUILT_IN_DATE_FORMATS}
    for attributes in _NUMBER_FORMAT.findall(styles):
        code = unescape(_attribute(b"formatCode", attributes)[:500].decode(errors="replace"))
        is_date = re.search("[dmyhs]", _LITERALS.sub("", code), re.IGNORECASE)
        format_id = _attribute(b"numFmtId", attributes)
        by_format[format_id] = _DATE if is_date else _SIGNED if _PLUS_FIRST.match(code) else ""
    cell_styles = _STYLE.findall(_CELL_STYLES.split(styles, maxsplit=1)[-1])
    return {
        b"%d" % number: kind
        for number, attributes in enumerate(cell_styles)
        if (kind := by_format.get(_attribute(b"numFmtId", attributes)))
    }


def _xlsx_cell(cell: re.Match[bytes], kinds: dict[bytes, str]) -> bytes:
    attributes, value, prefix = cell["attributes"], cell["value"] or b"", cell["prefix"]
    if value and not kinds and not value.startswith((b"#", b"Err")):
        return cell[0]  # Nearly all cells, so it is worth being quick.
    cell_type = _attribute(b"t", attributes)
    if cell_type == b"e":
        text = value
    elif cell_type not in (b"", b"n"):
        return cell[0]
    elif not value:
        text = NOT_CALCULATED.encode() if cell["formula"] else b""
    else:
        text = _number_as_shown(value, kinds.get(_attribute(b"s", attributes) or b"0"))
    if not text:
        return cell[0]
    opening = b'<%sc%s t="str">' % (prefix, _XLSX_TYPE.sub(b"", attributes))
    return opening + b"<%sv>%s</%sv></%sc>" % (prefix, text, prefix, prefix)


def _number_as_shown(value: bytes, kind: str | None) -> bytes:
    """Returns nothing for a number that can stay as it is."""
    if kind == _DATE and not 0 <= float(value) < _DAYS_UNTIL_THE_YEAR_10_000:
        return OUT_OF_RANGE.encode()
    return b"+" + value if kind == _SIGNED and float(value) > 0 else b""


def _ods_cell(cell: re.Match[bytes]) -> bytes:
    """A cell of the type `string` that has no value is read as the text that it shows."""
    attributes, shown = cell["attributes"], cell["shown"] or b""
    if _ODS_ABSURD.search(attributes):
        value = b' office:string-value="%s"' % OUT_OF_RANGE.encode()
    elif b'value-type="error"' in attributes or (shown[:1] == b"+" and shown[1:].isdigit()):
        value = b""
    elif b"table:formula=" in attributes and b"value-type=" not in attributes and not shown:
        value = b' office:string-value="%s"' % NOT_CALCULATED.encode()
    else:
        return cell[0]
    kept = _ODS_VALUE.sub(b"", attributes)
    return b'<table:table-cell%s office:value-type="string"%s>' % (kept, value)
