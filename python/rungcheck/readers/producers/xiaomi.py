"""The LIBERO logs of Xiaomi-Robotics-0: a line an episode, with a running count."""

import re
from collections import defaultdict

from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.libero_tasks import INSTRUCTIONS
from rungcheck.readers.names import numbered
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import succeeded
from rungcheck.readers.rows import Part, Row, refusal
from rungcheck.readers.trials import logged_task

_MESSAGE = re.compile(
    r"Task suite: *(?P<suite>\S+)|Task (?P<closed>\d{1,9}) Success Rate"
    r"|Task_id (?P<task>\d{1,9}): Episode (?P<episode>\d{1,9}): (?P<outcome>\w+)"
    r".*\((?P<count>\d+/\d+)\)"
)


def parts(file: File, _: Options) -> list[Part]:
    """Each task by its suite and number. One that does not state its rate was cut off."""
    logs: defaultdict[tuple[str, int], list[tuple[bool, str]]] = defaultdict(list)
    suite, closed = "libero", set()
    with file.lines() as lines, laid_out_as("Xiaomi's LIBERO", file.label):
        for number, found in enumerate(map(_MESSAGE.search, lines), 1):
            if found and found["suite"]:
                suite = found["suite"]
            elif found and found["closed"]:
                closed.add((suite, int(found["closed"])))
            elif found:
                log = logs[suite, int(found["task"])]
                log.append((succeeded(found["outcome"], f"line {number}"), found["episode"]))
                if found["count"] != f"{sum(won for won, _ in log)}/{len(log)}":
                    cause = "the running count does not agree with the outcomes above it"
                    raise refusal(file.label, number, f"{cause}; give one run's whole log")
        rows = []
        for (suite, task), log in logs.items():
            name, texts = numbered(suite, task), INSTRUCTIONS.get(suite, [])[task : task + 1]
            trials = logged_task(name, [won for won, _ in log], (episode for _, episode in log))
            rows.append(Row(name, trials, family=suite, texts=tuple(texts)))
    how = "Xiaomi's LIBERO episodes, tasks named by suite and number"
    part = Part(file.label, how, rows, produced=True, suite="chosen")
    if cut := logs.keys() - closed:
        part.unfinished = f"the run stops in task {numbered(*min(cut))}"
    return [part]
