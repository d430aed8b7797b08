"""The JSON Lines of RoboLab and Isaac Lab Arena: tables whose columns have known roles."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rungcheck.readers.found import Offer, Options
from rungcheck.readers.tables import record_offers
from rungcheck.readers.text import laid_out_as

Values = Sequence[tuple[int, Any]]


def robolab(path: Path, values: Values, options: Options) -> list[Offer]:
    """A task is an `env_name`. Several can share a `task_name`, each with its own episodes."""
    roles = {"task": "env_name", "trial": "episode", "outcome": "success", "failure": "reason"}
    first = values[0][1]
    with laid_out_as("RoboLab", path):
        fields = first[0] if first and isinstance(first, list) else first
        roles = {role: name for role, name in roles.items() if name in fields}
    return record_offers(path, values, replace(options, columns={**roles, **options.columns}))


def arena(path: Path, values: Values, options: Options) -> list[Offer]:
    """A task is a job, or else an instruction. `seed` is the whole run's, so it is no trial id."""
    # Each rebuild or rank numbers its environments and episodes from 0 again.
    worker = "".join(f"{name}/" for name in re.findall(r"(?:rebuild|rank)\d+", path.name))
    with laid_out_as("Isaac Lab Arena", path):
        rows = [
            (line, row | {"task": _task(path, row), "trial": worker + _trial(row)})
            for line, row in values
        ]
    roles = {"task": "task", "trial": "trial", "outcome": "success"}
    return record_offers(path, rows, replace(options, columns={**roles, **options.columns}))


def _task(path: Path, row: dict[str, Any]) -> object:
    return row.get("job_name") or row.get("language_instruction") or path.resolve().parent.name


def _trial(row: dict[str, Any]) -> str:
    return f"{row['env_id']}/{row['episode_in_env']}"
