"""The sheets of an xlsx workbook, as their keeper sees them: merged cells and percentages too."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from io import BytesIO
from xml.etree import ElementTree

import fastexcel
import polars as pl

from rungcheck.model.errors import option
from rungcheck.readers.figures import figure_of
from rungcheck.readers.files import File
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.options import ASKED, Options
from rungcheck.readers.rows import refusal
from rungcheck.readers.tables.frames import with_rows
from rungcheck.readers.tables.heading import (
    SEARCHED_ROWS,
    expected_names,
    heading_of,
    with_heading,
)
from rungcheck.readers.tables.table import RawLine, Table

MAX_BYTES = 1 << 30
_SPARSE_AREA = 2_000_000

_FILLED = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br=["\']([A-Z]+)(\d+)["\'][^>]*(?<!/)>')
_MERGED = re.compile(rb'mergeCell ref=["\']([A-Z]+)(\d+):([A-Z]+)(\d+)')
_DAMAGED = (
    fastexcel.FastExcelError,
    zipfile.BadZipFile,
    ElementTree.ParseError,
    zlib.error,
    EOFError,
    LookupError,
    NotImplementedError,
    OSError,
    RuntimeError,
    UnicodeError,
)


def sheets(file: File, options: Options, ledger: Ledger, names: Sequence[str]) -> list[Table]:
    """A table for each sheet that shows, or for the one that is asked for."""
    data, wanted = file.data(), options.columns.get("sheet", "").casefold()
    tables = []
    try:
        archive = zipfile.ZipFile(BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise refusal(
                file.label, None, "unpacks to more than the limit of 1 GiB; save it as CSV"
            )
        book, styles = fastexcel.read_excel(data), _percent_styles(archive)
        for name, hidden, member in _listed(archive):
            asked = name.casefold() in (wanted, *wanted.split("+"))
            if options.ignore.match(name) or (hidden and not asked):
                ledger.ignored.append(
                    Entry(file.label, "table", name, "hidden" if hidden else ASKED)
                )
            elif wanted and not asked:
                tables.append(Table(file.label, [""], list, "row", name))
            elif grid := _grid(file, book, name, archive.read(member), styles):
                tables.append(_table(file, name, pl.DataFrame(grid), options, names))
    except _DAMAGED:
        cause = "is not a readable xlsx workbook; save it as xlsx or CSV"
        raise refusal(file.label, None, cause) from None
    return tables


def _table(
    file: File, name: str, grid: pl.DataFrame, options: Options, names: Sequence[str]
) -> Table:
    top: list[RawLine] = list(enumerate(grid.head(SEARCHED_ROWS).rows(), 1))
    found = heading_of(top, [*names, *expected_names(options)])
    table = with_heading(Table(file.label, [], list, "row", name), top, found, options)
    grid.columns = table.columns
    return with_rows(table, grid.slice(found.end), found.end + 1)


def _listed(archive: zipfile.ZipFile) -> Iterator[tuple[str, bool, str]]:
    """Each worksheet's name, whether it is hidden, and its file within the workbook."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        [link] = (value for field, value in sheet.attrib.items() if field.endswith("}id"))
        member = posixpath.join("xl", targets[link]).lstrip("/")
        if "chartsheets/" not in member:
            yield sheet.attrib["name"], sheet.get("state", "visible") != "visible", member


def _percent_styles(archive: zipfile.ZipFile) -> list[bytes]:
    """The numbers of the styles that show 0.9 as 90%."""
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {"9", "10"} | {
        own.attrib["numFmtId"]
        for own in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", own.attrib["formatCode"])
    }
    cells = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return [b"%d" % number for number, style in cells if style.get("numFmtId") in formats]


def _grid(
    file: File, book: fastexcel.ExcelReader, name: str, xml: bytes, styles: Sequence[bytes]
) -> list[pl.Series]:
    """The sheet's columns of text. The library fills the whole rectangle, so that is bounded."""
    filled = _FILLED.findall(xml)
    columns = [_number(letters) for letters in {letters for letters, _ in filled}]
    rows = max(map(int, {row for _, row in filled}), default=0)
    if rows * (max(columns, default=0) + 1) > max(_SPARSE_AREA, 20 * len(filled)):
        far = b"".join(max(filled, key=lambda at: (_number(at[0]) + 1) * int(at[1]))).decode()
        raise refusal(
            file.label,
            None,
            f"the sheet {name!r} has a cell far from the others, at {far}; clear it, or leave "
            f"the sheet out with {option('ignore', name)}",
        )
    grid = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    merged = _MERGED.findall(xml)
    styled = rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*? s="(?:%b)"' % b"|".join(styles)
    percentages = re.findall(styled, xml) if styles else []
    if grid.is_empty() or not (merged or percentages):
        return grid.get_columns() if grid.height else []
    cells, left = [series.to_list() for series in grid], min(columns, default=0)
    for letters, row in percentages:
        x, y = _number(letters) - left, int(row) - 1
        if 0 <= x < grid.width and y < grid.height and figure_of(text := cells[x][y] or ""):
            cells[x][y] = text if "%" in text else f"{Decimal(text.replace(',', '.')).scaleb(2):f}%"
    for first, top, last, bottom in merged:
        across = range(max(0, _number(first) - left), min(grid.width, _number(last) - left + 1))
        down = range(int(top) - 1, min(grid.height, int(bottom)))
        # A title or a heading runs across from the first column, and stays one cell.
        for x in across[:1] if across and not across[0] else across:
            cells[x][down.start : down.stop] = [cells[across[0]][y] for y in down[:1]] * len(down)
    return [pl.Series(str(x), column, pl.String) for x, column in enumerate(cells)]


def _number(letters: bytes) -> int:
    """A column's place, from 0."""
    number = 0
    for letter in letters[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
