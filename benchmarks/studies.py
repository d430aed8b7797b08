"""From result files to a paper's folder, beside SciPy's `barnard_exact` on one pair's totals."""

import tempfile
from pathlib import Path

from measure import RUNGCHECK, call, evaluation, process, shown, table
from scipy.stats import barnard_exact

CORE = "--level", "core"
POLICIES, SUITES, TRIALS = 10, 4, 50


def main():
    totals = [sum(task.successes for task in run(40, seed).tasks) for seed in (0, 1)]
    scipy = call(lambda: barnard_exact([totals, [40 * TRIALS - k for k in totals]]))
    header = (
        "Policies × tasks × trials",
        "`compare -o`",
        "`report -o FOLDER/`",
        "`verify`",
        "Both, over SciPy",
    )
    title = f"A study against a baseline (SciPy takes {shown(scipy)} on one pair at 40 × 50)"
    table(title, header, (timed(tasks, scipy) for tasks in (40, 400)))


def run(tasks, seed):
    return evaluation([TRIALS] * tasks, seed=seed)


def timed(tasks, scipy):
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(POLICIES):
            rows = (
                f"suite {place % SUITES},{task.name},{trial},{won}\n"
                for place, task in enumerate(run(tasks, seed).tasks)
                for trial, won in enumerate(task.outcomes)
            )
            Path(folder, f"p{seed}.csv").write_text("suite,task,trial,success\n" + "".join(rows))
        inputs = [f"p{seed}.csv" for seed in range(POLICIES)]
        commands = (
            ("compare", *inputs, "--baseline", "p0", "-o", "s.json"),
            ("report", "s.json", "-o", "paper/"),
            ("verify", "s.json"),
        )
        times = [process(RUNGCHECK, *words, *CORE, cwd=folder).seconds for words in commands]
    ratio = f"{sum(times[:2]) / scipy:.1f}×"
    return f"{POLICIES} × {tasks} × {TRIALS}", *map(shown, times), ratio
