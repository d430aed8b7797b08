"""`score`, `certify` and `verify` through both interfaces, on inputs of very different shapes."""

import tempfile
from pathlib import Path

from measure import RUNGCHECK, call, evaluation, process, shown, table, write_trials

import rungcheck

SHAPES = {
    "50 × 20": lambda: evaluation([20] * 50),
    "10,000 × 100": lambda: evaluation([100] * 10_000),
    "100,000 × 100": lambda: evaluation([100] * 100_000),
    "100,000 × 100, rows identical": lambda: evaluation([100] * 100_000, identical=True),
    "1 × 10,000,000": lambda: evaluation([10_000_000]),
    "100,000 × 1": lambda: evaluation([1] * 100_000),
    "1,400 different trial counts": lambda: evaluation(range(1, 1401)),
    "4,400 × 2,200": lambda: evaluation([2200] * 4400),
    "4,400 different trial counts": lambda: evaluation(range(1, 4401)),
}
CORE = "--level", "core"


def main():
    with tempfile.TemporaryDirectory() as scratch, rungcheck.Session("core") as session:
        session.certify(evaluation([1]))
        header = (
            "Input",
            "`score`",
            "`certify`",
            "Its peak",
            "`verify`",
            "Python: score, certify, verify",
        )
        table("Shapes", header, (timed(name, session, Path(scratch)) for name in SHAPES))


def timed(name, session, folder):
    results = SHAPES[name]()
    path, saved = write_trials(folder / "trials.csv", results), folder / "c.json"
    repeats = 5 if path.stat().st_size < 1 << 20 else 1
    score = process(RUNGCHECK, "score", path, repeats=repeats)
    certify = process(RUNGCHECK, "certify", path, *CORE, "-o", saved, "--force", repeats=repeats)
    verify = process(RUNGCHECK, "verify", saved, *CORE, repeats=repeats)
    calls = (
        lambda: rungcheck.score(results),
        lambda: session.certify(results),
        lambda: session.verify(saved),
    )
    return (
        name,
        shown(score.seconds),
        shown(certify.seconds),
        f"{certify.megabytes:,.0f} MB",
        shown(verify.seconds),
        ", ".join(shown(call(work, repeats)) for work in calls),
    )
