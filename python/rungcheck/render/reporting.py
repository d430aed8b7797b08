"""Reports on certificates, each verified first."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack, get_args

from rungcheck.certificates.claiming import PathLike
from rungcheck.model.errors import InputError, RungcheckError
from rungcheck.proving.checking import VerifyOptions, verify_file
from rungcheck.proving.lean import Lean, Level
from rungcheck.render.reports.writing import write_report

Format = Literal["html", "md", "latex", "bibtex", "svg"]


def report(
    *certificates: PathLike,
    format: Format = "html",
    level: Level | None = None,
    timeout: float | None = None,
    **options: Unpack[VerifyOptions],
) -> str:
    """Verify certificate files, with the options of `verify`, and return the text of a report.

    Bounds are at 95% unless `confidence` or a certificate's protocol says otherwise.
    """
    with Lean(level, timeout) as lean:
        return verified_report(lean, certificates, format, options)


def verified_report(
    lean: Lean, paths: Sequence[PathLike], format_: Format, options: VerifyOptions
) -> str:
    """The report, or the gravest error among the certificates, with every error's message."""
    if format_ not in get_args(Format) or not paths:
        formats = ", ".join(get_args(Format))
        raise InputError(f"a report takes one certificate or more, and a format out of {formats}")
    verified, errors = [], []
    for path in map(Path, paths):
        try:
            verified.append((path, verify_file(lean, path, default_confidence="95%", **options)))
        except RungcheckError as error:
            errors.append(error.about(path))
    if errors:
        gravest = max(errors, key=lambda error: error.exit_code)
        raise type(gravest)("\n".join(map(str, errors)))
    return write_report(lean, verified, format_)
