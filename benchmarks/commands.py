"""Every other command, as a whole process, on a small input and a large one."""

import random
import tempfile
from pathlib import Path

from measure import RUNGCHECK, evaluation, process, shown, table, write_trials

import rungcheck

CORE = "--level", "core"
BOUNDS = "--confidence", "95%"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        table("Other commands", ("Command", "Input", "Time"), rows(Path(scratch)))


def rows(folder):
    def timed(label, about, *arguments, repeats=1):
        cost = process(RUNGCHECK, *arguments, repeats=repeats, cwd=folder)
        return f"`{label}`", about, shown(cost.seconds)

    def results(name, trial_counts, seed=0):
        return write_trials(folder / f"{name}.csv", evaluation(trial_counts, seed=seed))

    usual = results("usual", [100] * 50)
    yield timed("certify", "50 × 100", "certify", usual, *CORE, repeats=7)
    yield timed("certify --confidence", "50 × 100", "certify", usual, *CORE, *BOUNDS, repeats=7)
    millions = {"10,000 × 100": [100] * 10_000, "1 × 1,000,000": [10**6]}
    for about, counts in (millions | {"1,400 different trial counts": range(1, 1401)}).items():
        path = results("million", counts)
        yield timed("certify --confidence", about, "certify", path, *CORE, *BOUNDS)

    with rungcheck.Session("core") as session:
        for seed in range(100):
            session.certify(evaluation([20] * 50, seed=seed)).save(folder / f"{seed}.json")
        session.certify(evaluation([100] * 5000)).save(folder / "large.json")
    hundred = [f"{seed}.json" for seed in range(100)]
    yield timed("verify", "100 certificates of 50 × 20", "verify", *hundred, *CORE)
    for about, name in ("50 × 20", "0"), ("5,000 × 100", "large"):
        yield timed("report", about, "report", f"{name}.json", *CORE)
        yield timed("export", about, "export", f"{name}.json", "-o", name)
    yield timed("report", "a leaderboard of 10", "report", *hundred[:10], *CORE)
    for about, counts in ("50 × 20", [20] * 50), ("10,000 × 100", [100] * 10_000):
        pair = results("a", counts, 1), results("b", counts, 2)
        yield timed("compare --paired", about, "compare", *pair, "--paired", *CORE)
    yield timed("plan", "a rate of 92% at rung 8", "plan", "--rate", "92%")

    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(3, 8))) for _ in range(500)]
    texts = list(dict.fromkeys(" ".join(rng.choices(words, k=7)) for _ in range(101_000)))
    (folder / "training.txt").write_text("\n".join(texts[1000:]))
    (folder / "t.csv").write_text("task,success\n" + "".join(f"{t},1\n" for t in texts[:1000]))
    about = "1,000 tasks, 100,000 instructions"
    yield timed("score --training", about, "score", "t.csv", "--training", "training.txt")
    yield timed("init", "100,000 tasks", "init", "training.txt")
    yield timed("digest", "100,000 tasks", "digest", "protocol.toml")

    cases = 3000
    cost = process(RUNGCHECK, "crosscheck", "-n", cases, *CORE)
    yield "`crosscheck`", f"{cases:,} cases", f"{cases / cost.seconds:.0f} cases a second"
