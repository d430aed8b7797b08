"""Writing to the terminal: sections for people, JSON for programs, and progress."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from rungcheck.render.wording.sections import Section, Table, visible

if TYPE_CHECKING:  # rich loads only for output to people, so that `--json` starts sooner
    from rich.console import Console


def print_json(fields: dict[str, object]) -> None:
    """One object on one line."""
    print(json.dumps(fields))


def print_line(text: str) -> None:
    """One line for people."""
    print(visible(text))


def print_error(message: object) -> None:
    """One message on standard error."""
    lines = map(visible, f"rungcheck: {message}".split("\n"))
    with suppress(OSError):  # the exit code still says what happened
        print("\n".join(lines), file=sys.stderr)


def print_sections(sections: Iterable[Section]) -> None:
    """Headings, paragraphs and tables. Users' text is never read as markup or escape codes."""
    from rich.console import Console

    # A file or a pipe has no width, and a line that is not folded can be searched for.
    console = Console(width=None if sys.stdout.isatty() else 200, highlight=False)
    # Left to itself, rich exits with 1 when the reader has gone, and 1 means a false certificate.
    with console.capture() as captured:
        _lay_out(console, sections)
    print(captured.get(), end="")


def _lay_out(console: "Console", sections: Iterable[Section]) -> None:
    from rich import box, table
    from rich.text import Text

    unfolded = not console.is_terminal
    for number, section in enumerate(sections):
        if number:
            console.print()
        console.print(Text(visible(section.title), style="bold"), soft_wrap=unfolded)
        for before, part in pairwise(("", *section.parts)):
            if not isinstance(part, Table):
                console.print(Text(visible(part)), soft_wrap=unfolded)
                continue
            if isinstance(before, Table):
                console.print()
            grid = table.Table(
                box=box.SIMPLE_HEAD,
                show_edge=False,
                header_style="dim",
                padding=(0, int(not part.dense)),
            )
            for place, name in enumerate(part.header):
                words = place < part.text_columns
                grid.add_column(
                    Text(visible(name)), justify="left" if words else "right", overflow="fold"
                )
            for row in part.rows:
                grid.add_row(*(Text(visible(cell)) for cell in row))
            console.print(grid)


@contextmanager
def working(doing: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Show progress meanwhile, if a person is watching.

    The value counts one step of `total`, or with two arguments says how many of how many are done.
    """
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as shown:
        task = shown.add_task(visible(doing), total=total)

        def advance(done: int | None = None, out_of: int | None = None) -> None:
            shown.update(task, advance=int(done is None), completed=done, total=out_of)

        yield advance
