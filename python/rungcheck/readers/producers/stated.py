"""The totals that a producer states beside its results."""

from rungcheck.readers.rows import Row, Tally


def stated_total(label: str, rate: object, trials: object = None, unit: str = "") -> list[Row]:
    """A row for the assembler to check, or none where the producer states nothing."""
    known = isinstance(rate, int | float | str) and rate == rate and rate != ""
    tally = Tally(trials=str(trials or ""), rate=f"{rate}{unit}" if known else "")
    return [Row(label, tally, total=True)] if known or trials else []
