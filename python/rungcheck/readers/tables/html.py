"""HTML tables."""

from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html

from rungcheck.readers.figures import whole
from rungcheck.readers.tables.spans import Cell, laid_out
from rungcheck.readers.tables.table import RawLine


def html_grids(text: str) -> Iterator[list[RawLine]]:
    """The lines of each table that holds no other."""
    try:
        parser = lxml.html.HTMLParser(encoding="utf-8")
        page: Any = lxml.html.document_fromstring(text.encode(), parser)
    except lxml.etree.ParserError:
        return
    for mark in page.xpath("//table//br | //table//sup[not(contains(., '±'))]"):
        mark.text = " " if mark.tag == "br" else ""
    for table in page.xpath("//table[not(.//table)]"):
        rows = (
            (row.sourceline, list(map(_cell, row.xpath("th | td")))) for row in table.iter("tr")
        )
        if grid := laid_out(rows):
            yield grid


def _cell(element: Any) -> Cell:
    across, down = (whole(element.get(name, "").strip()) or 1 for name in ("colspan", "rowspan"))
    return Cell(" ".join(element.text_content().split()), across, down)
