"""Starting a protocol file."""

import os
from collections.abc import Iterable
from pathlib import Path

from rungcheck.certificates.claiming import PathLike
from rungcheck.certificates.protocol_file import protocol_text
from rungcheck.model.bars import Thresholds, choose_bars
from rungcheck.model.errors import InputError
from rungcheck.model.files import write_whole
from rungcheck.model.protocol import PlannedTask, Protocol


def init_protocol(
    path: PathLike,
    tasks: PathLike | Iterable[str] | None = None,
    *,
    bars: Thresholds | None = None,
    trials: int | None = None,
    force: bool = False,
) -> None:
    """Write a commented protocol for `tasks`: their names, or a file that lists them."""
    bars = bars or choose_bars()
    trials = max(bars.min_trials, 1) if trials is None else trials
    if trials < 1:
        raise InputError(f"a task needs at least one planned trial, not {trials}")
    if isinstance(tasks, str | os.PathLike):
        from rungcheck.readers.listing import planned_tasks

        planned = planned_tasks(Path(tasks), trials)
    else:
        planned = [PlannedTask(name=name, trials=trials) for name in tasks or ()]
    if planned:
        Protocol(tasks=tuple(planned), bars=bars)  # refuses what could not be read back
    write_whole(Path(path), protocol_text(planned, bars, trials).encode(), replace=force)
