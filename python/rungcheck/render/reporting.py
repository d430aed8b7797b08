"""Reports on certificates, each verified first."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack, get_args

from rungcheck.certificates.claiming import PathLike, VerifyOptions
from rungcheck.model.errors import InputError, RungcheckError, option
from rungcheck.model.files import write_folder, write_whole
from rungcheck.model.levels import Level
from rungcheck.model.stored import stored_kind
from rungcheck.proving.lean import Lean
from rungcheck.proving.verifying import verify_file
from rungcheck.render.reports.board import Board, board_of
from rungcheck.render.reports.paper_table import paper_table
from rungcheck.render.reports.writing import write_text

Format = Literal["html", "md", "latex", "bibtex", "svg", "pdf", "png"]
_BY_ENDING: dict[str, Format] = {
    ".md": "md",
    ".tex": "latex",
    ".bib": "bibtex",
    ".svg": "svg",
    ".pdf": "pdf",
    ".png": "png",
}


def report(
    *certificates: PathLike,
    format: Format | None = None,
    output: PathLike | None = None,
    force: bool = False,
    baseline: str | None = None,
    level: Level | None = None,
    timeout: float | None = None,
    **options: Unpack[VerifyOptions],
) -> str | bytes:
    """Verify a study or certificates, with the options of `verify`, and return a report.

    It is text, or for "pdf" and "png" the bytes of the figure, and is written to any `output`. If
    that is a folder, or ends with a slash, it gets all that a paper needs, and the names of the
    files are returned, one a line. Bounds are at 95% unless `confidence` or a protocol says so.
    """
    with Lean(level, timeout) as lean:
        return verified_report(lean, certificates, format, output, force, baseline, options)


def verified_report(
    lean: Lean,
    paths: Sequence[PathLike],
    format_: Format | None,
    output: PathLike | None,
    force: bool,
    baseline: str | None,
    options: VerifyOptions,
) -> str | bytes:
    """The report, or the gravest error among the certificates, with every error's message."""
    if format_ not in (None, *get_args(Format)) or not paths:
        formats = ", ".join(get_args(Format))
        raise InputError(f"a report takes one certificate or more, and a format out of {formats}")
    if output is not None and is_folder(output):
        # Matplotlib takes longer to load than the other formats take to write.
        from rungcheck.render.reports.folder import folder_files

        if format_ is not None:
            raise InputError(f"a folder gets every format; leave {option('format', None)} out")
        signers = options.get("signers")
        board = _board(lean, paths, baseline, options, compare=True)
        files = folder_files(lean, board, Path(signers) if signers else None)
        write_folder(Path(output), files, replace=force)
        return "\n".join(files)
    if output is not None and stored_kind(Path(output)):
        raise InputError(f"{output} is a certificate; choose another name for the report")
    format_ = format_ or _BY_ENDING.get(Path(output or "").suffix.lower(), "html")
    board = _board(lean, paths, baseline, options, compare=format_ not in ("bibtex", "svg"))
    content = _content(board, format_)
    if output is not None:
        write_whole(
            Path(output), content.encode() if isinstance(content, str) else content, replace=force
        )
    return content


def is_folder(output: PathLike) -> bool:
    """Whether an output names a folder: it is one, or it ends with a slash."""
    return os.fspath(output).endswith(("/", os.sep)) or Path(output).is_dir()


def _board(
    lean: Lean,
    paths: Sequence[PathLike],
    baseline: str | None,
    options: VerifyOptions,
    *,
    compare: bool,
) -> Board:
    verified, errors = [], []
    for path in map(Path, paths):
        try:
            verified.append((path, verify_file(lean, path, default_confidence="95%", **options)))
        except RungcheckError as error:
            errors.append(error.about(path))
    if errors:
        gravest = max(errors, key=lambda error: error.exit_code)
        raise type(gravest)("\n".join(map(str, errors)))
    return board_of(lean, verified, baseline, compare=compare)


def _content(board: Board, format_: Format) -> str | bytes:
    if format_ not in ("html", "pdf", "png"):
        return write_text(board, format_)
    from rungcheck.render.reports.figure import means_figure
    from rungcheck.render.reports.pages import board_page, certificate_page

    if format_ != "html":
        return means_figure(board, paper_table(board), format_)
    if len(board.citations) == 1:
        return certificate_page(board.citations[0])
    return board_page(board, paper_table(board))
