"""The JSON of RoboTwin's leaderboard."""

import re
from typing import Any

from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.names import tidy
from rungcheck.readers.options import Options
from rungcheck.readers.producers.stated import stated_total
from rungcheck.readers.rows import Part, Row, Tally


def parts(file: File, board: dict[str, Any], _: Options) -> list[Part]:
    """Two policies for each entry, `NAME Easy` and `NAME Hard`."""
    rows: list[Row] = []
    with laid_out_as("RoboTwin leaderboard", file.label):
        protocol = re.match(r"(\d+) trials", board.get("board", {}).get("eval_protocol", ""))
        trials = protocol[1] if protocol else ""
        names = [entry["name"] for entry in board["entries"]]
        for entry in board["entries"]:
            name = entry["name"] if names.count(entry["name"]) == 1 else entry["id"]
            for level in "easy", "hard":
                own = [
                    Row(tidy(task), None if rate is None else Tally("", trials, f"{rate}%"))
                    for task, rate in zip(board["tasks"], entry[level], strict=True)
                ]
                own += stated_total(f"{level}_mean", entry.get(f"{level}_mean"), unit="%")
                rows += (row._replace(policy=tidy(f"{name} {level.title()}")) for row in own)
    return [Part(file.label, "RoboTwin's leaderboard", rows, produced=True)]
