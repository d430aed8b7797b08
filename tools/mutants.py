"""Plant bugs one at a time in a copy of the source, and require `crosscheck` to catch each."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rungcheck_bridge.cache import home
from rungcheck_bridge.library import find_library

ROOT = Path(__file__).resolve().parents[1]
CASES = 300
SCORER = "python/rungcheck_scoring/scorer.py"
BARS = "python/rungcheck_scoring/bars.py"
BLOCKS = "bridge/rungcheck_bridge/blocks.py"
STATEMENT = "bridge/rungcheck_bridge/statement.py"
SWORN = "python/rungcheck_scoring/attestations.py"

# Each bug: the file, the text that stands there once, and what replaces it.
MUTANTS = {
    "< on the task count": (SCORER, "min_tasks <= len", "min_tasks < len"),
    "< on the trial count": (SCORER, "min_trials <= fewest", "min_trials < fewest"),
    "< on the floor": (SCORER, "min_rate <= lowest", "min_rate < lowest"),
    "< on the mean": (SCORER, "min_mean <= mean", "min_mean < mean"),
    "a pooled mean": (
        SCORER,
        "    mean = mean_rate(tally)",
        "    mean = Fraction(sum(t.successes for t in tasks), sum(t.trials for t in tasks) or 1)",
    ),
    "a float mean": (
        SCORER,
        "bars.min_mean <= mean",
        "float(bars.min_mean) <= sum(float(t.rate) for t in tasks) / (len(tasks) or 1)",
    ),
    "a rounded mean": (SCORER, "min_mean <= mean", "min_mean <= round(mean, 2)"),
    "a float floor": (SCORER, "bars.min_rate <= lowest", "float(bars.min_rate) <= float(lowest)"),
    "a float rung": (BARS, "Fraction(1, 2) + Fraction(k, 20)", "Fraction(0.5 + 0.05 * k)"),
    "a rung's floor of 20%": (BARS, "min_rate=Fraction(1, 4)", "min_rate=Fraction(1, 5)"),
    "no top rung": (SCORER, "range(TOP_RUNG, -1", "range(TOP_RUNG - 1, -1"),
    "0/0 as 1": (SCORER, "if n else Fraction(0) for", "if n else Fraction(1) for"),
    "an empty mean of 1": (SCORER, "if tally else Fraction(0)", "if tally else Fraction(1)"),
    "the scorer drops a task": (SCORER, "tally = tally_of(tasks)", "tally = tally_of(tasks[1:])"),
    "an ignored denial": (SCORER, "if failed or attestations.denied", "if failed"),
    "an ignored attestation": (SWORN, "fact) for fact in FACTS)", "fact) for fact in FACTS[:2])"),
    "the serialiser drops a task": (BLOCKS, "for task in tasks:", "for task in list(tasks)[1:]:"),
    "a dropped last trial": (
        BLOCKS,
        '(task.outcomes or "0")',
        '((task.outcomes or "")[:-1] or "0")',
    ),
    "lanes in the wrong order": (BLOCKS, "for v in values)", "for v in list(values)[::-1])"),
    "lanes one bit too narrow": (BLOCKS, "total.bit_length() + 1", "total.bit_length()"),
    "swapped bars": (
        STATEMENT,
        "rational(bars.min_mean), rational(bars.min_rate)",
        "rational(bars.min_rate), rational(bars.min_mean)",
    ),
    "silence sent as attested": (
        STATEMENT,
        "attestations, fact))",
        "attestations, fact) is not False)",
    ),
}


def crosscheck(copy: Path) -> tuple[int, int]:
    """The exit code of `crosscheck` on the copy, and after how many cases it stopped."""
    settings = {
        "PYTHONPATH": os.pathsep.join([str(copy / "python"), str(copy / "bridge")]),
        "PYTHONDONTWRITEBYTECODE": "1",
        "RUNGCHECK_HOME": str(copy / "cache"),
        "RUNGCHECK_LEAN": str(find_library("core").toolchain.folder),
    }
    arguments = ["crosscheck", "-n", str(CASES), "--level", "core", "--json"]
    run = subprocess.run(
        [sys.executable, "-m", "rungcheck", *arguments],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )
    if not run.stdout:
        raise SystemExit(f"crosscheck crashed instead of comparing:\n{run.stderr}")
    return run.returncode, json.loads(run.stdout)["cases"]


def main(names: list[str]) -> int:
    """Try the named bugs, or all of them. The exit code is 1 if any goes unnoticed."""
    built = find_library("core").worker.parent
    survivors = 0
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for folder in "python", "bridge", "lean":
            unwanted = shutil.ignore_patterns("__pycache__", ".lake")
            shutil.copytree(ROOT / folder, copy / folder, ignore=unwanted)
        shutil.copy(ROOT / "lean-toolchain", copy)
        shutil.copytree(built, copy / "cache" / built.relative_to(home()))
        if crosscheck(copy)[0]:
            raise SystemExit("crosscheck fails with no bug planted")
        for name in names or MUTANTS:
            file, right, wrong = MUTANTS[name]
            source = (ROOT / file).read_text(encoding="utf-8")
            if source.count(right) != 1:
                raise SystemExit(f"{name}: {right!r} does not stand exactly once in {file}")
            (copy / file).write_text(source.replace(right, wrong), encoding="utf-8")
            code, cases = crosscheck(copy)
            (copy / file).write_text(source, encoding="utf-8")
            survivors += code != 4
            print(
                f"{'caught' if code == 4 else 'MISSED'} within {cases:3} cases: {name}", flush=True
            )
    print(f"{len(names or MUTANTS) - survivors} caught, {survivors} missed")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
