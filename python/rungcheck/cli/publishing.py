"""The commands that turn certificates into something to hand on: report and export."""

import sys
from argparse import Namespace
from pathlib import Path

from rungcheck.cli import arguments
from rungcheck.model.errors import InputError
from rungcheck.model.files import write_whole
from rungcheck.proving import export as exporting
from rungcheck.render.reporting import Format, verified_report
from rungcheck.render.terminal import print_line, working

_BY_ENDING: dict[str, Format] = {".md": "md", ".tex": "latex", ".bib": "bibtex", ".svg": "svg"}


def report(args: Namespace) -> None:
    output = args.output and Path(args.output)
    if output and output.resolve() in {Path(path).resolve() for path in args.certificates}:
        raise InputError(f"{output} is one of the certificates; choose another name for the report")
    format_ = args.format or _BY_ENDING.get(Path(args.output or "").suffix.lower(), "html")
    options = arguments.verifying(args)
    options["require_rung"] = arguments.required_rung(args)
    with working("Verifying"):
        content = verified_report(args.lean, args.certificates, format_, options).encode()
    if output:
        write_whole(output, content, replace=args.force)
        print_line(f"Wrote {output}")
    else:
        sys.stdout.buffer.write(content)


def export(args: Namespace) -> None:
    exporting.export(args.certificate, args.output)
    print_line(f"Wrote {args.output}. Nothing is proved until you run `lake build` there.")
