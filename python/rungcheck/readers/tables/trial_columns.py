"""A row's trials, where each has a column of its own."""

from collections.abc import Sequence
from fractions import Fraction

from rungcheck.model.errors import InputError, option
from rungcheck.model.task import Task
from rungcheck.readers.figures import Figure, figure_of, printed
from rungcheck.readers.headers import key
from rungcheck.readers.outcomes import OUTCOMES, meaning
from rungcheck.readers.rows import Fault, Result, Row, Tally
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.spread import TRIAL_HEADER
from rungcheck.readers.total_labels import strength
from rungcheck.readers.trials import logged_task


def trials_in_row(layout: Layout, row: Row, cells: Sequence[str]) -> Result:
    """The row's trials or, if it is labelled as a total, what its cells state."""
    found = {name: cells[layout.table.place[name]] for name in layout.spread}
    kinds = {name: meaning(cell, layout.options.success) for name, cell in found.items()}
    odd = [name for name, kind in kinds.items() if kind not in OUTCOMES]
    if set(kinds.values()) == {"blank"}:
        return None
    figures = [figure for figure in map(figure_of, found.values()) if figure]
    if len(figures) == len(found) and (row.total or (odd and strength(row.task))):
        return _stated(figures)
    if not odd:
        return _logged(layout, row, list(kinds.values()), cells)
    if kinds[odd[0]] == "blank":
        return Fault(f"the outcome under {odd[0]!r} is blank; fill it in")
    return Fault(
        f"{found[odd[0]][:40]!r} under {odd[0]!r} is not an outcome; name each success with "
        + option("success", "VALUE")
    )


def _stated(figures: Sequence[Figure]) -> Tally:
    """Each column's sum, added up, or the mean of each column's mean."""
    total = sum(figure.value for figure in figures)
    if not any(figure.places or figure.percent for figure in figures):
        return Tally(successes=str(total))
    mean = float(total / len(figures))
    return Tally(rate=f"{mean:.0f}%" if figures[0].percent else f"{mean:.2f}")


def _logged(layout: Layout, row: Row, kinds: Sequence[str], cells: Sequence[str]) -> Task | Fault:
    numbers = (TRIAL_HEADER.fullmatch(key(name)) for name in layout.spread)
    ids = [own[1] if own else name for own, name in zip(numbers, layout.spread, strict=True)]
    if layout.flagged("assisted", cells) or layout.flagged("crashed", cells):
        return Fault("the row does not say which trials were assisted or crashed; mark them")
    try:
        won = [kind == "success" for kind in kinds]
        crashed, assisted = kinds.count("crashed"), kinds.count("assisted")
        task = logged_task(row.task, won, ids, crashed=crashed, assisted=assisted)
    except InputError as error:
        return Fault(str(error))
    for name in layout.roles.get("stated", ()):
        stated = printed(cells[layout.table.place[name]])
        figure = figure_of(stated.successes or stated.figure) if stated else None
        own = Fraction(task.successes), task.rate, 100 * task.rate
        if figure and not any(map(figure.rounds, own)) and not strength(row.task):
            cause = f"{name!r} is not what the row's trials give; correct it, or say "
            return Fault(cause + option("ignore", name))
    return task
