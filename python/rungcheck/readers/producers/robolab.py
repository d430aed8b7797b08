"""RoboLab's `episode_results.jsonl`: a table whose columns have known roles."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.ledger import Ledger
from rungcheck.readers.options import Options
from rungcheck.readers.rows import Part
from rungcheck.readers.tables.reading import part_of
from rungcheck.readers.tables.records import Records, numbered_records, record_table


def parts(
    file: File, values: Sequence[tuple[int, Any]], options: Options, ledger: Ledger
) -> list[Part]:
    """A task is a `task_name`. Each of its backgrounds or cameras is an `env_name`."""
    records, unit = numbered_records(file, values)
    with laid_out_as("RoboLab", file.label):
        task = "task_name" if "task_name" in records[0][1] else "env_name"
        varied = any(record["env_name"] != record[task] for _, record in records)
    # Its `run` numbers the batches of one evaluation.
    roles = {"task": task, "outcome": "success", "run": ""}
    roles["trial"] = "env_name+episode" if varied else "episode"
    roles |= {"failure": "reason"} if any("reason" in record for _, record in records) else {}
    return [with_roles(file.label, records, unit, roles, options, ledger)]


def with_roles(
    source: str,
    records: Records,
    unit: str,
    roles: dict[str, str],
    options: Options,
    ledger: Ledger,
) -> Part:
    """A producer's records as a table with these roles, and any that the user gives."""
    given = replace(options, columns={**roles, **options.columns})
    part = part_of(record_table(source, records, unit), given, ledger)
    part.produced, part.hand_kept = True, False
    return part
