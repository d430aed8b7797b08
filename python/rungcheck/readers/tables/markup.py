"""The tables of a Markdown or HTML page, and those that a console draws with bars."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit

from rungcheck.readers.files import File
from rungcheck.readers.formats import RULE, module
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.options import Options
from rungcheck.readers.tables.heading import grid_table
from rungcheck.readers.tables.table import RawLine, Table

_BARS = str.maketrans("│┃║", "|||")
_BORDER = re.compile(r"\s*+[+┌┏╭├┡┣╞╒╘└┗╰╔╠╚][-=+:─━═┬┳╤┼╇╋╪┴┻╧┐┓╮┤┩┫╡╕╛┘┛╯╦╬╩╗╣╝]{3,}\s*")
_STYLE = re.compile(
    r"</?(b|strong|em|i|u|ins|code|span|font|mark|a|small|sub|div|center|img)\b", re.I
)
_MATH = re.compile(r"\$[^$]*[\\^_][^$]*\$|^\$[\d.]+\$")
_MARKED = re.compile(r"[*_`<\[\\&~$]")


def markup_tables(
    file: File, options: Options, ledger: Ledger, names: Sequence[str]
) -> list[Table]:
    """The page's tables, numbered in their order."""
    text = _without_comments(file, ledger).translate(_BARS)
    grids = list(_barred(text.split("\n")))
    if "<table" in text.lower():
        grids += module("tables.html").html_grids(text)
    grids.sort(key=lambda grid: grid[0][0])
    return [
        grid_table(Table(file.label, [], list, name=str(n), published=True), grid, options, names)
        for n, grid in enumerate(grids, 1)
    ]


def _without_comments(file: File, ledger: Ledger) -> str:
    first, *pieces = file.text().split("<!--")
    kept = [first]
    for piece in pieces:
        comment, closed, rest = piece.partition("-->")
        if closed:
            ledger.ignored.append(Entry(file.label, "row", comment.strip()[:60], "a comment"))
        kept += ["\n" * comment.count("\n"), rest] if closed else ["<!--", piece]
    return "".join(kept)


def _barred(lines: Sequence[str]) -> Iterator[list[RawLine]]:
    """Each table runs to the next, so that a heading or an empty line loses none of its rows."""
    rule = re.compile(RULE)
    is_rule = [bool(rule.fullmatch(line) or _BORDER.fullmatch(line)) for line in lines]
    starts = []
    for i in range(len(lines) - 1):
        if "|" in lines[i] and not is_rule[i] and is_rule[i + 1]:
            before = i - 2 if i > 1 and is_rule[i - 1] else i - 1
            # A drawn table can have a border beneath every row.
            within = before >= 0 and "|" in lines[before] and _BORDER.fullmatch(lines[i + 1])
            starts += [] if within else [i]
    for start, end in pairwise([*starts, len(lines)]):
        rows: list[RawLine] = []
        joined = True
        for i in range(start, end):
            line = lines[i].strip()
            if not is_rule[i] and "|" in line:
                cells = _cells(line)
                if joined or line.startswith("|") or len(cells) == len(rows[0][1]):
                    rows.append((i + 1, cells))
            elif line and not is_rule[i]:
                joined = False
        yield rows


def _cells(line: str) -> list[str]:
    cells = escapedSplit(line)
    cells = cells[line.startswith("|") : -1 if len(cells) > 1 and not cells[-1] else None]
    first = cells[0].strip() if cells else ""
    emphasised = first.startswith(("*", "_", "<b", "<i", "<em", "<strong"))
    if emphasised and not "".join(cells[1:]).strip():
        cells = cells[:1]
    return [_plain(cell.strip()) for cell in cells]


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark")


def _plain(cell: str) -> str:
    """A cell's text as it shows, without links, emphasis and footnote marks."""
    if len(cell) > 2000 or not _MARKED.search(cell):
        return cell
    cell = _MATH.sub(lambda found: module("tables.latex").latex_text(found[0]), cell)
    cell = re.sub(r"(?i)<sup>(?![^<]*±).*?</sup>|</?sup>", "", cell)
    pieces = []
    for token in _markdown().parseInline(cell)[0].children or ():
        if token.type == "html_inline" and re.match(r"(?i)<br\b", token.content):
            pieces.append(" ")
        elif token.type in ("text", "code_inline") or (
            token.type == "html_inline" and not _STYLE.match(token.content)
        ):
            pieces.append(token.content)
    return html.unescape("".join(pieces)).replace("**", "").strip()
