"""The `tabular` environments of a LaTeX file."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

from rungcheck.readers.figures import printed, whole
from rungcheck.readers.files import File
from rungcheck.readers.options import Options
from rungcheck.readers.rows import refusal
from rungcheck.readers.tables.heading import grid_table
from rungcheck.readers.tables.spans import Cell, laid_out
from rungcheck.readers.tables.table import Table

MAX_LENGTH = 300_000

_TABLES = {
    "tabular": "[{",
    "tabular*": "{[{",
    "tabularx": "{{",
    "tabulary": "{{",
    "longtable": "[{",
    "NiceTabular": "[{",
}
# The arguments of the macros that show their last one, and of those that show nothing.
_SHOWING = {
    "multicolumn": "{{{",
    "multirow": "[{[{[{",
    "textcolor": "[{{",
    "colorbox": "[{{",
    "href": "{{",
    "rotatebox": "[{{",
    "makecell": "[{",
    "shortstack": "[{",
    "thead": "[{",
    **dict.fromkeys(("underline", "texttt", "textsf", "mathbf", "bm", "mbox", "num"), "{"),
}
_SILENT = {
    **dict.fromkeys(("rowcolor", "cellcolor", "color", "caption", "cite", "citep"), "[[{"),
    **dict.fromkeys(("cline", "cmidrule", "hhline", "label", "footnote", "tnote"), "[{"),
    **dict.fromkeys(("citet", "phantom", "hspace", "vspace", "noalign", "textsuperscript"), "*{"),
    **dict.fromkeys(("toprule", "midrule", "bottomrule", "addlinespace"), "["),
    "specialrule": "{{{",
    "rule": "[{{",
}


@cache
def _syntax() -> Any:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "tables",
        prepend=True,
        macros=[macrospec.MacroSpec(*own) for own in (_SHOWING | _SILENT).items()],
        environments=[macrospec.EnvironmentSpec(*own) for own in _TABLES.items()],
    )
    return context


@cache
def _converter() -> Any:
    def last(node: Any, l2tobj: Any) -> Any:
        return l2tobj.nodelist_to_text(_arguments(node)[-1:])

    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, last) for name in _SHOWING]
    macros += (latex2text.MacroTextSpec(name, "") for name in _SILENT)
    context.add_context_category("tables", prepend=True, macros=macros)
    return latex2text.LatexNodes2Text(latex_context=context)


def latex_text(source: str) -> str:
    """The text that a piece of LaTeX shows."""
    return _text(_nodes(re.sub(r"(?<!\\)%", r"\\%", source)))


def _nodes(source: str) -> Any:
    return latexwalker.LatexWalker(source, latex_context=_syntax()).get_latex_nodes()[0]


def _arguments(node: Any) -> list[Any]:
    return [own for own in (node.nodeargd.argnlist if node.nodeargd else ()) if own is not None]


def _text(nodes: Sequence[Any]) -> str:
    text = " ".join(_converter().nodelist_to_text(nodes).split())
    # A spread is often set as a subscript, and a footnote as a superscript.
    return re.sub(r"_(?=\s*±)|\^[*†‡]", "", text).replace("∗", "*").strip()


def latex_tables(file: File, options: Options, names: Sequence[str]) -> list[Table]:
    """The file's tables, numbered in their order."""
    text = re.sub(r"(?<!\\)%.*", "", file.text())
    # The library knows no arguments in round brackets, which only trim a rule.
    text = re.sub(r"(\\cmidrule(\[[^\]]*\])?)\s*\([^)]*\)", r"\1", text)
    tables: list[Table] = []
    depth = start = 0
    for mark in re.finditer(rf"\\(begin|end)\{{({'|'.join(map(re.escape, _TABLES))})\}}", text):
        depth += 1 if mark[1] == "begin" else -1
        start = mark.start() if (mark[1], depth) == ("begin", 1) else start
        if (mark[1], depth) == ("end", 0):
            line = text.count("\n", 0, start) + 1
            table = Table(file.label, [], list, name=str(len(tables) + 1), published=True)
            grid = laid_out(_rows(table, text[start : mark.end()], line))
            tables.append(grid_table(table, grid, options, names))
    if depth:
        raise refusal(file.label, None, "a LaTeX table is not closed; add its \\end{tabular}")
    return tables


def _rows(table: Table, source: str, first: int) -> Iterator[tuple[int, list[Cell]]]:
    if len(source) > MAX_LENGTH:
        raise table.refusal(
            first, f"the LaTeX table is past the limit of {MAX_LENGTH:,} characters"
        )
    cells: list[list[Any]] = [[]]
    try:
        for node in [*_nodes(source)[0].nodelist, None]:
            if node is None or getattr(node, "macroname", None) in ("\\", "tabularnewline"):
                row = list(map(_cell, cells))
                if any(cell.text for cell in row):
                    yield first + source.count("\n", 0, node.pos if node else len(source)), row
                cells = [[]]
            elif getattr(node, "specials_chars", None) == "&":
                cells.append([])
            else:
                cells[-1].append(node)
    except (latexwalker.LatexWalkerError, RecursionError, AttributeError, LookupError, TypeError):
        raise table.refusal(first, "the LaTeX table is damaged; check its braces") from None


def _cell(nodes: Sequence[Any]) -> Cell:
    text = _text(nodes)
    for node in nodes:
        if getattr(node, "macroname", None) == "multicolumn":
            return Cell(text, whole(_text(_arguments(node)[:1])) or 1)
    # A macro of the author's own, such as \ours, is the only name that its row has.
    if not text and len(own := [n for n in nodes if hasattr(n, "macroname")]) > 0:
        known = own[-1].macroname in (*_SHOWING, *_SILENT, "hline", "endhead", "endfirsthead")
        text = "" if known or not own[-1].macroname.isalpha() else own[-1].macroname
    # Figures in braces side by side, as in \result{84.7}{0.9}, must not run together.
    if printed(text) and re.search(r"\d\}\s*\{\d", "".join(n.latex_verbatim() for n in nodes)):
        text = "".join(node.latex_verbatim() for node in nodes).strip()
    return Cell(text)
