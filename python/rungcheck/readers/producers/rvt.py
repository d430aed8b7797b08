"""The console output of RVT and PerAct on RLBench, where a score of 100 is a success."""

import re
from collections import defaultdict

from rungcheck.readers.figures import figure_of
from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.names import tidy
from rungcheck.readers.options import Options
from rungcheck.readers.rows import Part, Row, refusal
from rungcheck.readers.trials import logged_task

_EPISODE = re.compile(r"Evaluating (\S+) \| Episode (\d{1,9}) \|(.*)")


def parts(file: File, _: Options) -> list[Part]:
    """A task for each name. Every task is run for the same number of episodes."""
    episodes: defaultdict[str, list[tuple[str, bool, bool]]] = defaultdict(list)
    goals: defaultdict[str, dict[str, None]] = defaultdict(dict)
    with file.lines() as lines:
        for number, line in enumerate(map(tidy, lines), 1):
            if not (found := _EPISODE.search(line)):
                continue
            stated = re.search(r"Score: *([^\s|]+) *\|", found[3])
            score = figure_of(stated[1]) if stated else None
            crashed = found[3].lstrip().startswith("Error")
            if not crashed and (score is None or score.value not in (0, 100)):
                cause = "the episode's score is neither 0 nor 100; give the log as it was printed"
                raise refusal(file.label, number, cause)
            episodes[found[1]].append((found[2], bool(score and score.value), crashed))
            goals[found[1]][found[3].partition("Lang Goal:")[2].strip()] = None
    rows = []
    with laid_out_as("RVT", file.label):
        for task, own in episodes.items():
            ids, outcomes, crashes = zip(*own, strict=True)
            trials = logged_task(task, outcomes, ids, crashed=sum(crashes))
            rows.append(Row(task, trials, texts=tuple(filter(None, goals[task]))))
    planned = max(map(len, episodes.values()), default=0)
    return [Part(file.label, "RVT's console output", rows, produced=True, planned_trials=planned)]
