"""RoboTwin's console output: after each trial, a line of names and a running count."""

import re

from rungcheck.readers.files import File
from rungcheck.readers.names import UNNAMED, tidy
from rungcheck.readers.options import Options
from rungcheck.readers.rows import Part, Row, refusal
from rungcheck.readers.trials import logged_task

_NAMES = re.compile(r"(\S+) \| (\S+) \| (\S+) \| \S.*")
_COUNT = re.compile(r"Success rate: (\d{1,9})/(\d{1,9}) => (?:.*current seed: (\d+))?")


def parts(file: File, options: Options) -> list[Part]:
    """A task for each count that starts from 1. The log does not say how long each should be."""
    logs: list[tuple[str, str | None, int, list[bool], list[str | None]]] = []
    task, policy, successes = UNNAMED, None, 0
    with file.lines() as lines:
        for number, line in enumerate(map(tidy, lines), 1):
            if len(line) < 1000 and (names := _NAMES.fullmatch(line)):
                task, policy = names[1], f"{names[2]}/{names[3]}"
            elif count := _COUNT.search(line):
                if count[2] == "1":
                    logs.append((task, policy, number, [], []))
                    successes = 0
                gained = int(count[1]) - successes
                follows = (
                    logs
                    and logs[-1][:2] == (task, policy)
                    and len(logs[-1][3]) + 1 == int(count[2])
                )
                if not follows or gained not in (0, 1):
                    cause = "the running count does not follow from the one above it, so lines are "
                    raise refusal(
                        file.label, number, cause + "lost or mixed; give one run's whole log"
                    )
                successes += gained
                logs[-1][3].append(bool(gained))
                logs[-1][4].append(count[3])
    rows = []
    for task, policy, line_number, outcomes, seeds in logs:
        ids = seeds if None not in seeds and len(set(seeds)) == len(seeds) else range(len(seeds))
        rows.append(Row(task, logged_task(task, outcomes, ids), policy, line=line_number))
    planned = max([options.trials or 0, *(len(log[3]) for log in logs)])
    return [
        Part(file.label, "RoboTwin's console output", rows, produced=True, planned_trials=planned)
    ]
